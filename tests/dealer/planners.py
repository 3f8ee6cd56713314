"""Players of steps 4 and 5 with one bug each, typed over the worked solutions."""

from course.assignment.solutions import solution
from tests.support import ADVANCED_RULES

SEARCH = """
def search_after_hit(cards, counts):
    paid = 0
    for value in range(1, 11):
        if count := counts[value]:
            longer, rest = [*cards, value], counts[:]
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


def planner(old="", new="", language="python"):
    """Step 5 for the last five cards, with `old` changed to `new`."""
    source = changed(solution(language, "5", ADVANCED_RULES), "LAST_CARDS = 9", "LAST_CARDS = 5")
    return changed(source, old, new)
