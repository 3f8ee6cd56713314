"""Slackjack's rules as a value, and what a player can know under them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache, cached_property
from typing import Any, ClassVar, Final, Literal, NamedTuple

from protocol.cards import ACE, DECK, FULL_DECK, SOFT_BONUS, TWENTY_ONE, VALUES, Card, add_value

Move = Literal["hit", "stand", "quit"]
HIT: Final = "hit"
STAND: Final = "stand"
QUIT: Final = "quit"

Hand = tuple[int, bool]
"""A hand's sum, and whether it is soft."""
NO_CARDS: Hand = (0, False)


@dataclass(frozen=True, init=False)
class Rules:
    """The four numbers that a course may change. The defaults are the lab's."""

    target: int
    """Above this sum a hand busts."""
    exactly: int
    """The reward at the target."""
    bust: int
    """The reward above it."""
    shuffle_at: int
    """Before a hand, cards that sum to this or less are shuffled back. By default, the target."""

    def __init__(
        self,
        target: int = TWENTY_ONE,
        exactly: int = 42,
        bust: int = -10,
        shuffle_at: int | None = None,
    ) -> None:
        self._set("target", target, 15, TWENTY_ONE)
        self._set("exactly", exactly, target, 100)
        self._set("bust", bust, -100, 0)
        self._set("shuffle_at", target if shuffle_at is None else shuffle_at, target, 170)

    def _set(self, name: str, value: object, low: int, high: int) -> None:
        if type(value) is not int or not low <= value <= high:
            raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
        object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, astuple(self)  # Without the tables cached below.

    def reward(self, total: int) -> int:
        """Give what a finished hand pays."""
        if total < self.target:
            return total
        return self.exactly if total == self.target else self.bust

    def needs_shuffle(self, sum_left: int) -> bool:
        """Tell whether to shuffle before a hand, from the sum of the cards left with aces as 1."""
        return sum_left <= self.shuffle_at

    def position(self, values: Sequence[int], left: tuple[int, ...]) -> Position:
        """Make the position of a hand with these card values. The suits are of no account."""
        hand = NO_CARDS
        for value in values:
            hand = add_value(*hand, value, self.target)
        return self.position_class(tuple(DECK[value - 1] for value in values), *hand, left)

    @cached_property
    def live_hands(self) -> tuple[Hand, ...]:
        """Every hand on which a player can be asked to move."""
        hard = ((total, False) for total in range(2, self.target + 1))
        soft = ((total, True) for total in range(ACE + SOFT_BONUS, self.target + 1))
        return (*hard, *soft)

    @cached_property
    def after_draw(self) -> Mapping[Hand, tuple[Hand, ...]]:
        """`after_draw[hand][value]` is what a live or empty hand becomes with one more card."""
        return {
            hand: (hand, *(add_value(*hand, value, self.target) for value in VALUES))
            for hand in (NO_CARDS, *self.live_hands)
        }

    @cached_property
    def gains(self) -> Mapping[Hand, tuple[int, ...]]:
        """`gains[hand][value]` is what drawing that card adds to the hand's reward."""
        return {
            hand: tuple(self.reward(total) - self.reward(hand[0]) for total, _ in after)
            for hand, after in self.after_draw.items()
        }

    @cached_property
    def position_class(self) -> type[Position]:
        """The kind of Position whose `rules` are these."""
        return _position_class(self)

    @cached_property
    def after_shuffle(self) -> Position:
        """No cards in the hand, and all in the deck."""
        return self.position_class((), 0, False, FULL_DECK)


LAB_RULES = Rules()


class _Fields(NamedTuple):
    hand: tuple[Card, ...]
    total: int
    """The hand's sum, with one ace as 11 if that stays at or below the target."""
    soft: bool
    """Whether an ace counts 11."""
    left: tuple[int, ...]
    """`left[value]` cards of each value, 1 to 10, are still in the deck. `left[0]` is 0."""


class Position(_Fields):
    """All that a player who remembers every card can know.

    The rules travel with it, so a strategy needs no second argument. They are not a fifth field,
    which would break code that unpacks four: other rules have a subclass of their own.
    """

    __slots__ = ()
    rules: ClassVar[Rules] = LAB_RULES

    def draw(self, card: Card) -> Position:
        """Give the position once `card` has gone from the deck to the hand."""
        hand, total, soft, left = self
        value = card.value
        total, soft = add_value(total, soft, value, self.rules.target)
        counts = [*left]
        counts[value] -= 1
        return type(self)((*hand, card), total, soft, tuple(counts))

    def __reduce__(self) -> tuple[Any, ...]:
        return _position, (self.rules, tuple(self))  # Pickle cannot find a subclass by name.


@cache
def _position_class(rules: Rules) -> type[Position]:
    if rules == LAB_RULES:
        return Position
    return type("Position", (Position,), {"__slots__": (), "rules": rules})


def _position(rules: Rules, fields: tuple[Any, ...]) -> Position:
    return _position_class(rules)(*fields)


Strategy = Callable[[Position], str]
"""Chooses "hit" or "stand"."""
