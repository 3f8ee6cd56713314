"""The 52 cards, and how their values add up."""

from collections.abc import Sequence
from typing import NamedTuple

ACE = 1
TEN = 10
TWENTY_ONE = 21
SOFT_BONUS = 10  # What an ace adds by counting 11.

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_SYMBOLS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
VALUES = range(ACE, TEN + 1)
VALUE_OF_RANK = {rank: min(number, TEN) for number, rank in enumerate(RANKS, start=ACE)}


class Card(NamedTuple):
    """One card. An ace's `value` is 1."""

    rank: str
    suit: str
    value: int


# Shuffles permute this order, so changing it would change the cards that every seed deals.
DECK = tuple(Card(rank, suit, VALUE_OF_RANK[rank]) for suit in SUIT_SYMBOLS for rank in RANKS)


def counts_of(values: Sequence[int]) -> tuple[int, ...]:
    """Count cards by value. Item 1 of the result is the aces, item 10 the tens, and item 0 is 0."""
    return tuple(map(values.count, range(TEN + 1)))


def sum_of(counts: Sequence[int]) -> int:
    """Add up a deck that is given as counts by value, with aces as 1."""
    return sum(value * counts[value] for value in VALUES)


FULL_DECK = counts_of([card.value for card in DECK])
"""`FULL_DECK[value]` is how many cards have that value."""


def add_value(total: int, soft: bool, value: int, target: int = TWENTY_ONE) -> tuple[int, bool]:
    """Give a hand's sum after one more card, and whether it is then soft (an ace counts 11)."""
    hard = total + value - SOFT_BONUS if soft else total + value
    if (soft or value == ACE) and hard + SOFT_BONUS <= target:
        return hard + SOFT_BONUS, True
    return hard, False
