"""What each move is worth in bets, at any table. Cards are their values, with an ace as 1.

A casino's table is priced by `full_shoe`, and the puzzle by `endless_shoe`.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

from protocol.cards import ACE, TEN, TWENTY_ONE, VALUES
from replay import endless_shoe
from replay.casino import TENTHS, CasinoTable, Move
from replay.rules import Ranks, score

if TYPE_CHECKING:
    from replay.full_shoe import FullShoeOdds

Values = tuple[int, ...]


class Position(NamedTuple):
    """A question about a move: one hand, or several of one sum, against a face-up card."""

    hands: Sequence[Values]
    upcard: int


class WrittenPosition(NamedTuple):
    """A position, with the ranks in which it was written. A sum has no ranks for its hand."""

    position: Position
    ranks: Ranks | None
    upcard: str


@cache
def round_worth(table: CasinoTable) -> float:
    """Work out the mean gain of a whole round, played best."""
    if not table.decks:
        return endless_shoe.whole_round(table).worth
    return _full_shoe(table).whole_round()


def move_worths(table: CasinoTable, hand: Values, upcard: int, hands: int = 1) -> dict[Move, float]:
    """Price each legal move, for a box with `hands` hands that is split whenever it may be."""
    moves = table.moves(hand, upcard, hands)
    if not table.decks:
        return {move: endless_shoe.prospect(table, hand, upcard, move).worth for move in moves}
    most_hands = table.most_hands_from(hand[0]) - (hands - 1)
    return {move: _full_shoe(table).worth(hand, upcard, move, most_hands) for move in moves}


def mean_worths(table: CasinoTable, position: Position) -> dict[Move, float]:
    """Price the moves that all of a position's hands allow, the best first.

    Each hand counts by its chance. A Blackjack can only stand, and is worth what it pays.
    """
    hands, upcard = position
    if len(hands[0]) == 2 and score(hands[0])[0] == TWENTY_ONE:
        return {"stand": _blackjack_worth(table, hands[0], upcard)}
    each = [move_worths(table, hand, upcard) for hand in hands]
    shares = _shares(table, position)
    means = {
        move: sum(share * worths[move] for share, worths in zip(shares, each, strict=True))
        for move in each[0]
        if all(move in worths for worths in each)
    }
    return dict(sorted(means.items(), key=lambda item: -item[1]))


def two_card_hands(total: int, *, soft: bool) -> list[Values]:
    """List the first two cards that have this sum, each with its higher card first."""
    hands = combinations_with_replacement(reversed(VALUES), 2)
    return [hand for hand in hands if score(hand) == (total, soft)]


def split_once_worth(table: CasinoTable, hand: Sequence[int], upcard: int) -> float:
    """Price a split whose hands are not split again."""
    return _full_shoe(table).worth(hand, upcard, "split")


def insurance_worth(table: CasinoTable, hand: Sequence[int]) -> float:
    """Price insurance: half a bet, which pays 2 to 1 if the dealer's second card is a ten."""
    ten = (table.shoe[-1] - hand.count(TEN)) / (sum(table.shoe) - len(hand) - 1)
    return (2 * ten - (1 - ten)) / 2


def insurance_on(table: CasinoTable, position: Position) -> float | None:
    """Price insurance in a position, or give None if it is not offered there."""
    hands, upcard = position
    if not table.decks or upcard != ACE or len(hands[0]) != 2:
        return None
    shares = _shares(table, position)
    return sum(
        share * insurance_worth(table, hand) for share, hand in zip(shares, hands, strict=True)
    )


def _shares(table: CasinoTable, position: Position) -> list[float]:
    """Find how often each of a position's hands is the one that is held."""
    if len(position.hands) == 1:
        return [1]
    chances = [_chance(table, hand, position.upcard) for hand in position.hands]
    return [chance / sum(chances) for chance in chances]


def _blackjack_worth(table: CasinoTable, hand: Values, upcard: int) -> float:
    """Without a hole card, the dealer may still draw a Blackjack too, which makes a push."""
    pays = table.blackjack_pays / TENTHS
    if table.hole_card:
        return pays
    return pays * _full_shoe(table).chance_of_no_blackjack(hand, upcard)


def _chance(table: CasinoTable, hand: Values, upcard: int) -> float:
    """Find a number in proportion to the chance of moving on these first two cards."""
    orders = len(set(hand))
    if table.decks:
        return orders * _full_shoe(table).chance_in_play(hand, upcard)
    return orders * endless_shoe.CHANCE_OF_VALUE[hand[0]] * endless_shoe.CHANCE_OF_VALUE[hand[1]]


@lru_cache(maxsize=16)  # Each takes a few megabytes.
def _full_shoe(table: CasinoTable) -> "FullShoeOdds":
    # It needs NumPy, which takes longer to load than a plain list of cards takes to replay.
    from replay.full_shoe import FullShoeOdds

    return FullShoeOdds(table, table.shoe)
