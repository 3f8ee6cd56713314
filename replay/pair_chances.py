"""The chance that the player gets one hand and the dealer another, each in a given order.

It is the ways to draw each value's cards, divided by the ways to draw so many cards at all. It does
not matter who draws first. Hands are rows of `hand_graph`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from protocol.cards import ACE, TWENTY_ONE, VALUES
from replay.hand_graph import COUNTS, SIZES, Floats, Integers

MOST_CARDS = 2 * TWENTY_ONE
"""In two hands together."""
_HANDS_AT_ONCE = 32  # Their chances then stay in the processor's cache.


class Factor(NamedTuple):
    """Something to multiply each chance by, which depends on the cards of one value."""

    value: int
    by_count_and_size: Floats
    """By how many cards of that value both hands hold, and how many they hold in all."""


NO_FACTOR = Factor(ACE, np.ones((MOST_CARDS + 1, MOST_CARDS + 1)))


class _Table(NamedTuple):
    """One part of every chance. Hands that are alike in that part share a row."""

    rows: Floats
    row_of_hand: Integers

    def of(self, hands: Integers | slice) -> Floats:
        return self.rows[self.row_of_hand[hands]]


class PairChances:
    """The chances of the player's hands, with each of some hands of the dealer's.

    There are millions of pairs. But few hands differ in their aces and twos, or in their other
    cards, or in their size. So each chance is the product of entries from three small tables.
    """

    def __init__(self, shoe: Sequence[int], dealers: Integers) -> None:
        self._shoe = shoe
        self._dealers = dealers
        self._low = self._ways_to_draw(VALUES[:2])
        self._high = self._ways_to_draw(VALUES[2:])

    def weighted_sums(self, hands: Integers, weights: Floats, factor: Factor = NO_FACTOR) -> Floats:
        """Multiply the matrix of chances by `weights`, which has a row for each dealer's hand."""
        by_size = self._by_size(hands, factor)
        sums = np.empty((len(hands), weights.shape[1]))
        for start in range(0, len(hands), _HANDS_AT_ONCE):
            block = slice(start, start + _HANDS_AT_ONCE)
            chances = by_size.of(block)
            chances *= self._low.of(hands[block])
            chances *= self._high.of(hands[block])
            sums[block] = chances @ weights
        return sums

    def _ways_to_draw(self, values: Sequence[int]) -> _Table:
        """Count the ways to draw both hands' cards of these values."""
        columns = [value - ACE for value in values]
        held, row_of_hand = _distinct(COUNTS[:, columns])
        rows = np.ones((len(held), len(self._dealers)))
        for counts, column in zip(held.T, columns, strict=True):
            together = np.arange(counts.max() + 1)[:, None] + COUNTS[self._dealers, column]
            rows *= _ordered_draws(self._shoe[column])[together][counts]
        return _Table(rows, row_of_hand)

    def _by_size(self, hands: Integers, factor: Factor) -> _Table:
        """Divide `factor` by the ways to draw both hands' cards, for each of `hands` in turn."""
        column = factor.value - ACE
        held, row_of_hand = _distinct(np.column_stack([COUNTS[hands, column], SIZES[hands]]))
        # Where the shoe is too small for both hands, the other tables make the chance 0.
        divided = factor.by_count_and_size / np.maximum(_ordered_draws(sum(self._shoe)), 1)
        theirs = COUNTS[self._dealers, column] * len(divided) + SIZES[self._dealers]
        mine = held[:, 0] * len(divided) + held[:, 1]
        return _Table(divided.ravel()[mine[:, None] + theirs], row_of_hand)


def _ordered_draws(cards: int) -> Floats:
    """Count the ordered ways to draw none, one, two and so on from so many cards."""
    left = np.maximum(cards - np.arange(MOST_CARDS), 0)
    return np.concatenate([[1.0], np.cumprod(left, dtype=float)])


def _distinct(counts: Integers) -> tuple[Integers, Integers]:
    """Find the distinct rows of some counts, and each row's place among those."""
    keys = counts @ MOST_CARDS ** np.arange(counts.shape[1], dtype=np.int64)
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return counts[first], places
