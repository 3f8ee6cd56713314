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

from protocol.cards import VALUES, add_value
from protocol.rules import BUST_REWARD, LIVE_HANDS, reward

LANE_VALUES = VALUES[:3]
"""The card values whose counts pick a deck's lane in its block."""

HAND_NUMBER = {hand: number for number, hand in enumerate(LIVE_HANDS)}
"""Each (sum, soft) hand's number, which is also its bit in a deck's word of best moves."""
BUST = len(LIVE_HANDS)
"""The number shared by all bust hands."""
REWARDS = (*(reward(total) for total, _ in LIVE_HANDS), BUST_REWARD)
"""What each numbered hand pays."""


def _after_draw(total: int, soft: bool) -> tuple[int, ...]:
    return tuple(HAND_NUMBER.get(add_value(total, soft, value), BUST) for value in VALUES)


AFTER_DRAW = tuple(_after_draw(*hand) for hand in LIVE_HANDS)
"""The hand that each live hand becomes on drawing an ace, a two, ... a ten."""
AFTER_FIRST_CARD = _after_draw(0, False)


class Layout:
    """For the decks that can be left of `full`, which is counts by value like `Position.left`."""

    def __init__(self, full: Sequence[int]) -> None:
        self.full = tuple(full)
        radixes = [count + 1 for count in full]
        self.lanes = prod(radixes[value] for value in LANE_VALUES)
        self.strides = (
            0,
            *(prod(radixes[1:value]) + self.lanes * (value in LANE_VALUES) for value in VALUES),
        )
        self.size = self.index(full) + 1
        self.blocks = self.size // self.lanes

    def index(self, left: Sequence[int]) -> int:
        return sum(map(mul, left, self.strides))
