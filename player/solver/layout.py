"""How decks and hands are numbered in the solved table.

A deck is its counts by value, and its index is the sum of count * stride. With plain mixed-radix
strides, the deck with one ace fewer would be the very previous entry, and no two neighbours could
be worked out together. So the strides of the three lowest values are each lengthened by a block,
which keeps indexes unique and makes every draw lead to an earlier block. All decks of a block can
then be solved at once, in vector lanes.
"""

from collections.abc import Sequence
from math import prod
from operator import mul

from protocol.cards import VALUES, sum_of
from protocol.rules import LAB_RULES, NO_CARDS, Hand, Rules

LANE_VALUES = VALUES[:3]
"""The card values whose counts pick a deck's lane in its block."""


class Layout:
    """For the decks that can be left of `full`, which is counts by value like `Position.left`."""

    def __init__(self, full: Sequence[int], rules: Rules = LAB_RULES) -> None:
        self.rules = rules
        self.full = tuple(full)
        self.total = sum_of(full)
        radixes = [count + 1 for count in full]
        self.lanes = prod(radixes[value] for value in LANE_VALUES)
        strides = [0, *(prod(radixes[1:value]) for value in VALUES)]
        for value in LANE_VALUES:
            strides[value] += self.lanes
        self.strides = tuple(strides)
        self.size = self.index(full) + 1
        self.blocks = self.size // self.lanes

        live = rules.live_hands
        self.hand_number = {hand: number for number, hand in enumerate(live)}
        """A live hand's number is also its bit in a deck's word. All bust hands share the next."""
        self.rewards = (*(rules.reward(total) for total, _ in live), rules.bust)
        self.after_draw = tuple(map(self._after_draw, live))
        """The hand that each live hand becomes on drawing an ace, a two, ... a ten."""
        self.after_first_card = self._after_draw(NO_CARDS)

    def index(self, left: Sequence[int]) -> int:
        return sum(map(mul, left, self.strides))

    def _after_draw(self, hand: Hand) -> tuple[int, ...]:
        bust = len(self.hand_number)
        return tuple(self.hand_number.get(each, bust) for each in self.rules.after_draw[hand][1:])
