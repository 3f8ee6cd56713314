"""Mistakes in storing results: a key that two different positions share."""

from collections.abc import Callable, Hashable, Iterator

from dealer.check.searches import Method
from protocol.rules import Position

# What the key holds, what it fails to tell apart, and the key itself.
_KEYS: list[tuple[str, str, Callable[[Position], Hashable]]] = [
    ("the hand's sum", "the cards left", lambda at: at.total),
    ("the hand's sum and softness", "the cards left", lambda at: (at.total, at.soft)),
    ("the sum of the hand's values", "the cards left", lambda at: sum(_values(at))),
    (
        "the hand's sum and the number of cards",
        "which cards are left",
        lambda at: (at.total, sum(at.left)),
    ),
    ("the number of cards", "which cards are left", lambda at: sum(at.left)),
    (
        "the set of values in the hand",
        "how many of each it holds",
        lambda at: frozenset(_values(at)),
    ),
    ("the last card", "all the cards left", lambda at: at.hand[-1:] if len(at.hand) > 1 else at),
]


def mistakes() -> Iterator[tuple[str, Method]]:
    for held, missed, key in _KEYS:
        words = f"results are stored under {held} alone. The key must also tell apart {missed}"
        yield words, Method(key=key)


def _values(at: Position) -> list[int]:
    return [card.value for card in at.hand]
