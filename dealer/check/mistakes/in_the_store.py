"""Mistakes in storing results: a key that two positions share, or the wrong number stored."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial

from dealer.check.searches import Method
from dealer.lab.questions import Deck
from protocol.cards import sum_of
from protocol.rules import Position

# Within one search: what the key holds, what it fails to tell apart, and the key itself.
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

# A lasting store's key has a part for the hand and a part for the deck. Either can be poor.
_POOR_KEYS_OF_A_HAND: dict[str, Callable[[Position], Hashable]] = {
    "does not say whether the hand is soft": lambda at: at.total,
    "holds nothing of the hand": lambda _at: None,
    "does not say whether the hand has an ace": lambda at: sum(_values(at)),
    "does not say how many of each value the hand holds": lambda at: frozenset(_values(at)),
}
_RIGHT_KEYS_OF_A_HAND: list[Callable[[Position], Hashable]] = [
    lambda at: (at.total, at.soft),
    lambda at: tuple(sorted(_values(at))),
    lambda at: tuple(_values(at)),
]
_POOR_KEYS_OF_A_DECK: dict[str, Callable[[Deck], Hashable]] = {
    "holds nothing of the cards left": lambda _deck: None,
    "leaves out the count of tens": lambda deck: deck[:-1],
    "leaves out the count of aces": lambda deck: deck[2:],
    "does not say which value has which count": lambda deck: tuple(sorted(deck)),
    "holds only the number of cards left, and not which they are": sum,
    "holds only the sum of the cards left, and not which they are": sum_of,
    "says which values are left, and not how many of each": lambda deck: tuple(map(bool, deck)),
}
_UNDIVIDED = "the total is stored before it is divided, so a result is wrong when it is looked up"


def mistakes() -> Iterator[tuple[str, Method]]:
    """Yield the mistakes of a store that lasts for one search."""
    for held, missed, key in _KEYS:
        words = f"results are stored under {held} alone. The key must also tell apart {missed}"
        yield words, Method(key=key)
    yield from _undivided()


def lasting_mistakes() -> Iterator[tuple[str, Method]]:
    """Yield the mistakes of a store that lasts from one question to the next."""
    yield from _undivided()
    for flaw, of_the_hand in _POOR_KEYS_OF_A_HAND.items():
        key = partial(_key, of_the_hand, tuple)
        yield f"results are stored under a key that {flaw}", Method(key=key)
    for flaw, of_the_deck in _POOR_KEYS_OF_A_DECK.items():
        for of_the_hand in _RIGHT_KEYS_OF_A_HAND:
            key = partial(_key, of_the_hand, of_the_deck)
            yield f"results are stored under a key that {flaw}", Method(key=key)
        key = partial(_key_of_whole_decks, of_the_deck)
        yield f"the values of decks are stored under a key that {flaw}", Method(key=key)


def _undivided() -> Iterator[tuple[str, Method]]:
    """Try each right key, as the key decides which results are looked up."""
    for of_the_hand in _RIGHT_KEYS_OF_A_HAND:
        key = partial(_key, of_the_hand, tuple)
        yield _UNDIVIDED, Method(key=key, kept=lambda at, result: result * sum(at.left))


def _key(
    of_the_hand: Callable[[Position], Hashable],
    of_the_deck: Callable[[Deck], Hashable],
    at: Position,
) -> Hashable:
    return of_the_hand(at), of_the_deck(at.left)


def _key_of_whole_decks(of_the_deck: Callable[[Deck], Hashable], at: Position) -> Hashable:
    """Give the right key within a hand, and the poor one before its first card."""
    return at[1:] if at.hand else ("deck", of_the_deck(at.left))


def _values(at: Position) -> list[int]:
    return [card.value for card in at.hand]
