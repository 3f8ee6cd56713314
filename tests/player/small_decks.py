"""Decks small enough for a plain recursion to solve."""

from protocol.rules import Rules
from tests.support import OTHER_RULES

ONE_SUIT = (0, *[1] * 9, 4)
TWO_SUITS = (0, *[2] * 9, 8)
UNEVEN = (0, 3, 0, 2, 1, 0, 2, 1, 0, 1, 3)
UNUSUAL = [
    (OTHER_RULES, UNEVEN),
    (Rules(target=15, exactly=15, bust=-100), UNEVEN),
    (Rules(target=15, exactly=100, bust=0), (0, 4, 2, 1, 0, 1, 0, 0, 1, 0, 3)),
    (Rules(target=21, exactly=21, bust=0, shuffle_at=40), UNEVEN),
    (Rules(target=21, exactly=100, bust=-100, shuffle_at=170), (0, 2, 1, 1, 0, 1, 0, 0, 2, 2, 16)),
]
"""Rules from the corners of what is allowed, each with a small deck."""
