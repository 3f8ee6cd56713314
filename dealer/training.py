"""Train the weights of a student's learn.py, and measure them against the true values of decks.

The learning is passive: the simulated hands are always played as step 3b plays them. The arithmetic
of the update is the student's to write, so only its results for a few cases are here.
"""

from collections.abc import Callable, Iterator
from itertools import count, islice
from operator import mul
from random import Random
from typing import NamedTuple

from dealer.answers import Answers
from dealer.lab.questions import SAMPLE_DECK, Deck, practice_decks
from protocol.cards import DECK, FULL_DECK
from protocol.rules import NO_CARDS, Rules

Numbers = list[float]


class Learner(NamedTuple):
    """What a learn.py defines, under the names that it has there."""

    features: Callable[[list[int]], Numbers]
    td_update: Callable[[Numbers, Numbers, float, Numbers, float], Numbers]
    HANDS: int
    STEP_SIZE: float


class Case(NamedTuple):
    """A tiny test of the update. Each adds one thing to the case before it."""

    about: str
    arguments: tuple[Numbers, Numbers, float, Numbers, float]
    td_error: float
    right: Numbers


CASES = (
    Case("a reward alone", ([0], [1], 10, [0], 0.5), 10, [5]),
    Case("an estimate before", ([4], [1], 10, [0], 0.5), 6, [7]),
    Case("an estimate after", ([4], [1], 10, [2], 0.5), 14, [11]),
    Case("a larger feature", ([4], [3], 10, [0], 0.5), -2, [1]),
    Case("two weights", ([1, 2], [2, 1], 3, [1, 3], 0.25), 6, [4, 3.5]),
)


def train(
    learner: Learner, rules: Rules, average: float, dice: Random
) -> Iterator[tuple[int, Numbers]]:
    """Give the number of hands and the weights after 10, 20, 50, 100 ... hands, and at the end."""
    features, update, hands, step_size = learner
    full = features(list(FULL_DECK))
    weights = [0.0] * len(full)
    before = full
    stops = (digit * 10**power for power in count(1) for digit in (1, 2, 5))
    stop = next(stops)
    for done, (reward, left) in enumerate(islice(_hands(rules, dice), hands), start=1):
        after = features(left) if left else [0.0] * len(full)
        step = step_size * (1 - (done - 1) / hands)
        # The update gets copies, since the features are used again and it may change them.
        weights = update(weights, before[:], reward - average, after[:], step)
        before = after if left else full
        if done in (stop, hands):
            yield done, weights
            stop = next(stops)


def _hands(rules: Rules, dice: Random) -> Iterator[tuple[int, list[int] | None]]:
    """Play for ever. Give each hand's reward and the deck left, or None if a shuffle follows."""
    values = [card.value for card in DECK]
    after_draw = rules.after_draw
    gains = rules.gains
    while True:
        dice.shuffle(values)
        left = list(FULL_DECK)
        sum_left = sum(values)
        hand = NO_CARDS
        for value in values:
            hand = after_draw[hand][value]
            left[value] -= 1
            sum_left -= value
            if hand[0] > rules.target or sum(map(mul, left, gains[hand])) <= 0:
                is_last = rules.needs_shuffle(sum_left)
                yield rules.reward(hand[0]), None if is_last else left[:]
                hand = NO_CARDS
                if is_last:
                    break


def true_values(rules: Rules, answers: Answers) -> dict[Deck, float]:
    return {deck: answers.deck_value(deck) for deck in practice_decks(rules)}


def found_by_training(learner: Learner, error: float) -> Numbers:
    """Give what is saved in a player as TRAINED: the error, and the sample deck's features."""
    return [error, *learner.features(list(SAMPLE_DECK))]
