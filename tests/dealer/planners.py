"""Players of steps 4 and 5 with one bug each, typed over the worked solutions."""

from functools import cache

from course.assignment.solutions import solution
from dealer.answers.solved import solved_answers
from dealer.check.linear import error_of, least_squares
from dealer.lab.questions import SAMPLE_DECK
from dealer.starters import with_weights
from dealer.training import true_values
from tests.support import ADVANCED_RULES

SEARCH = """
def search_after_hit(cards, counts):
    paid = 0
    for value in range(1, 11):
        if count := counts[value]:
            longer = [*cards, value]
            rest = counts[:]
            rest[value] -= 1
            best = reward(hand_sum(longer))
            if hand_sum(longer) < TARGET:
                best = max(best, search_after_hit(longer, rest))
            paid += count * best
    return paid / sum(counts)
"""
REMEMBERED = """
known, plain_search = {}, search_after_hit
def search_after_hit(cards, counts):
    if (key := KEY) not in known:
        known[key] = plain_search(cards, counts)
    return known[key]
"""


def changed(source, old, new):
    assert old in source
    return source.replace(old, new)


def searcher(old="", new="", more=""):
    """Step 4, as a plain recursion with `old` changed to `new`."""
    function = changed(SEARCH, old, new) + more
    return changed(
        solution("python", "4", ADVANCED_RULES), "if __name__", f"{function}\nif __name__"
    )


@cache
def _trained():
    """Weights from least squares, which are as good as training's and take no time."""
    truth = true_values(ADVANCED_RULES, solved_answers(ADVANCED_RULES))
    values = list(truth.values())
    weights, _ = least_squares([_features(deck) for deck in truth], values)
    error = error_of(weights, [_features(deck) for deck in truth], values)
    return weights, [error, *_features(SAMPLE_DECK)]


def _features(deck):
    return [1, *(count / 4 for count in deck[1:10]), deck[10] / 16]


def learner(old="", new="", language="python"):
    """Step 5c, with exact values for the last five cards, and with `old` changed to `new`."""
    source = changed(solution(language, "5c", ADVANCED_RULES), "LAST_CARDS = 9", "LAST_CARDS = 5")
    return changed(with_weights(source, *_trained()), old, new)


def planner(old="", new="", language="python"):
    """Step 5 for the last five cards, with `old` changed to `new`."""
    source = changed(solution(language, "5", ADVANCED_RULES), "LAST_CARDS = 9", "LAST_CARDS = 5")
    return changed(source, old, new)
