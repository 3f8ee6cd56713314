"""Slackjack's rules: what a hand pays, when the deck is shuffled, and what a player can know."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, Literal, NamedTuple

from protocol.cards import DECK, TEN, TWENTY_ONE, Card, add_value

Move = Literal["hit", "stand", "quit"]
HIT: Final = "hit"
STAND: Final = "stand"
QUIT: Final = "quit"

BUST_REWARD = -10
TWENTY_ONE_REWARD = 42

# Every (sum, soft) at which a player can be asked to move.
LIVE_HANDS = (
    *((total, False) for total in range(2, TWENTY_ONE + 1)),
    *((total, True) for total in range(11, TWENTY_ONE + 1)),
)


def reward(total: int) -> int:
    """What a finished hand pays."""
    if total < TWENTY_ONE:
        return total
    return TWENTY_ONE_REWARD if total == TWENTY_ONE else BUST_REWARD


def needs_shuffle(sum_left: int) -> bool:
    """Whether to shuffle before a hand, given the sum of the cards left with aces as 1."""
    return sum_left <= TWENTY_ONE


_build = tuple.__new__  # Half the cost of a NamedTuple's own constructor, paid on every card.


class Position(NamedTuple):
    """All that a player who remembers every card can know."""

    hand: tuple[Card, ...]
    total: int
    """The hand's sum, with one ace as 11 if that stays at or below 21."""
    soft: bool
    """Whether an ace counts 11."""
    left: tuple[int, ...]
    """`left[value]` cards of each value, 1 to 10, are still in the deck. `left[0]` is 0."""

    def draw(self, card: Card) -> Position:
        """The position once `card` has gone from the deck to the hand."""
        hand, total, soft, left = self
        value = card.value
        total, soft = add_value(total, soft, value)
        counts = [*left]
        counts[value] -= 1
        return _build(Position, (hand + (card,), total, soft, tuple(counts)))  # noqa: RUF005

    def discard(self) -> Position:
        """The position once the hand is over and put aside."""
        return _build(Position, ((), 0, False, self.left))


FULL_DECK = tuple(sum(card.value == value for card in DECK) for value in range(TEN + 1))
AFTER_SHUFFLE = Position((), 0, False, FULL_DECK)

Strategy = Callable[[Position], str]
"""Chooses "hit" or "stand"."""
