"""Mistakes in moving the next card from the deck to the hand."""

from collections.abc import Callable, Iterator

from dealer.check.searches import Method
from protocol.cards import ACE, DECK, SOFT_BONUS
from protocol.rules import Position


def _drawn(at: Position, value: int) -> Position:
    return at.draw(DECK[value - 1])


def _not_taken_out(_asked: Position, at: Position, value: int) -> Position:
    return _drawn(at, value)._replace(left=at.left)


def _added_to_the_first_hand(asked: Position, at: Position, value: int) -> Position:
    return _drawn(asked, value)._replace(left=_drawn(at, value).left)


def _taken_from_the_first_deck(asked: Position, at: Position, value: int) -> Position:
    return _drawn(at, value)._replace(left=_drawn(asked, value).left)


def _not_added(_asked: Position, at: Position, value: int) -> Position:
    return at._replace(left=_drawn(at, value).left)


def _with_ace_as_1(_asked: Position, at: Position, value: int) -> Position:
    return _drawn(at, value)._replace(total=at.total + value, soft=False)


def _with_ace_as_11(_asked: Position, at: Position, value: int) -> Position:
    worth = ACE + SOFT_BONUS if value == ACE else value
    return _drawn(at, value)._replace(total=at.total + worth, soft=False)


_DRAWS: dict[str, Callable[[Position, Position, int], Position]] = {
    "a card that is drawn is not taken out of the counts, so it can be drawn again": _not_taken_out,
    "each card is added to the hand that the search started from, as with `hand` in place of"
    " `cards`": _added_to_the_first_hand,
    "each card is taken out of the counts that the search started from, so earlier cards come"
    " back": _taken_from_the_first_deck,
    "a card that is drawn does not join the hand": _not_added,
    "a card is simply added to the sum, so a new ace counts 1 and a soft hand can bust": (
        _with_ace_as_1
    ),
    "a card is simply added to the sum, with a new ace as 11": _with_ace_as_11,
}


def mistakes() -> Iterator[tuple[str, Method]]:
    for words, draw in _DRAWS.items():
        yield words, Method(draw=draw)
