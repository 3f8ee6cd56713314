"""Mistakes in taking the mean over the next cards: weighing, adding, dividing and returning.

`asked` is the position that the search started from, and `at` is the one that it has reached.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from math import floor, trunc

from dealer.check.fitting import CARDS_LEFT
from dealer.check.searches import Draw, Leaves, Method
from dealer.lab.questions import after_each_card
from protocol.cards import ACE, TEN, VALUES, sum_of
from protocol.rules import Position


def _once(_asked: Position, at: Position, value: int) -> int:
    return min(at.left[value], 1)


def _values_left(_asked: Position, at: Position) -> int:
    return sum(1 for value in VALUES if at.left[value])


def _safe_cards(_asked: Position, at: Position) -> int:
    safe = (after for after in after_each_card(at) if after.total <= at.rules.target)
    return sum(at.left[after.hand[-1].value] for after in safe) or 1


def _whole_total(worths: Sequence[float]) -> float:
    """Add up as Java's `+=` does into an int, which drops the fraction each time."""
    return reduce(lambda total, worth: trunc(total + worth), worths, 0.0)


def _or_standing(leaves: Leaves, at: Position, mean: float) -> float:
    return max(mean, Draw(leaves, at, at, at).stand)


def _without_fraction(_leaves: Leaves, _at: Position, mean: float) -> float:
    return trunc(mean)


def _zero_if_shuffled(_leaves: Leaves, at: Position, mean: float) -> float:
    return 0 if at.rules.needs_shuffle(sum_of(at.left)) else mean


# The right divisor is the number of cards left.
_DIVISORS: dict[str, Callable[[Position, Position], float]] = {
    f"the sum is not divided by {CARDS_LEFT}": lambda _asked, _at: 1,
    **{
        f"the sum is divided by {fixed}, and not by {CARDS_LEFT}": partial(
            lambda fixed, _asked, _at: fixed, fixed
        )
        for fixed in (52, 13, 11, 10)
    },
    f"the sum is divided by one fewer than {CARDS_LEFT}": (
        lambda _asked, at: max(sum(at.left) - 1, 1)
    ),
    f"the sum is divided by one more than {CARDS_LEFT}": lambda _asked, at: sum(at.left) + 1,
    "every level of the search divides by the number of cards that were left at its start, as"
    " with the sum of `left` in place of that of `counts`": lambda asked, _at: sum(asked.left),
    "the sum is divided by only those cards that do not bust the hand": _safe_cards,
    f"the sum is divided by the number of different values left, and not by {CARDS_LEFT}": (
        _values_left
    ),
}

# The right weight of a value is its count.
_WEIGHTS: dict[str, Callable[[Position, Position, int], float]] = {
    "each value counts once, however many such cards are left": _once,
    "each value's count is read after its card has been taken out, and so is one too low": (
        lambda _asked, at, value: max(at.left[value] - 1, 0)
    ),
    "every level of the search weighs a card by its count at the start, as with `left` in place"
    " of `counts`": lambda asked, at, value: at.left[value] and asked.left[value],
    "drawing a 10 counts for nothing": lambda _asked, at, value: at.left[value] * (value != TEN),
    "drawing an ace counts for nothing": lambda _asked, at, value: at.left[value] * (value != ACE),
    "the last card of a value is never drawn": (
        lambda _asked, at, value: at.left[value] * (at.left[value] > 1)
    ),
    "each card's chance is a division of whole numbers, which gives 0": (
        lambda _asked, at, value: at.left[value] * (at.left[value] == sum(at.left))
    ),
}

# The right total is the sum of the weighted worths.
_TOTALS: dict[str, Callable[[Sequence[float]], float]] = {
    "only the lowest value left counts, as when the loop returns in its first round": (
        lambda worths: worths[0]
    ),
    "only the highest value left counts, as with = in place of +=": lambda worths: worths[-1],
    "the running total is an int, which drops the fraction each time that it is added to": (
        _whole_total
    ),
}

# The right result is the mean as it is.
_RESULTS: dict[str, Callable[[Leaves, Position, float], float]] = {
    "it may stand on the hand as it is. Only a hit counts here, even a poor one": _or_standing,
    "the mean is rounded down, as by // in Python": lambda _leaves, _at, mean: floor(mean + 1e-9),
    "the fraction is dropped from the mean, as by an int in Java": _without_fraction,
    "the mean is rounded to a whole number": lambda _leaves, _at, mean: round(mean),
    "the test for the shuffle is also made in the middle of a hand, where it makes a hit worth 0."
    " The deck is shuffled only before a hand": _zero_if_shuffled,
    "a value below 0 is raised to 0": lambda _leaves, _at, mean: max(mean, 0),
    "AVERAGE is also charged for each card drawn": lambda leaves, _at, mean: mean - leaves.average,
    "the value of the deck before the card is added to the mean as well": (
        lambda leaves, at, mean: mean + leaves.deck_value(at.left)
    ),
}

_IN_SEVERAL_STEPS = {
    "it takes the best next card, and not the mean over all of them": Method(
        weight=_once, add=max, divisor=lambda _asked, _at: 1
    ),
    "all values are equally likely, however many such cards are left": Method(
        weight=_once, divisor=_values_left
    ),
    "the running total is an int, and the fraction is dropped when it is divided too": Method(
        add=_whole_total, finish=_without_fraction
    ),
}


def mistakes() -> Iterator[tuple[str, Method]]:
    yield from ((words, Method(divisor=divisor)) for words, divisor in _DIVISORS.items())
    yield from ((words, Method(weight=weight)) for words, weight in _WEIGHTS.items())
    yield from ((words, Method(finish=result)) for words, result in _RESULTS.items())
    yield from ((words, Method(add=total)) for words, total in _TOTALS.items())
    yield from _IN_SEVERAL_STEPS.items()
