"""What each move is worth in bets, and which of a round's moves were not the best.

A casino's table is priced by `full_shoe`, and the puzzle by `endless_shoe`. The former is imported
only when it is needed, because NumPy takes longer to load than a plain list takes to replay.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from protocol.cards import TEN, VALUE_OF_RANK
from replay import endless_shoe
from replay.casino import CasinoTable, Move
from replay.endless_shoe import Prospect
from replay.rounds import Choice, Hand, PlayedRound, choices
from replay.rules import UNSEEN, Ranks, values_of


class Slip(NamedTuple):
    """A move that was not the best. Its `cost` is in bets."""

    held: Ranks
    move: str
    better: str
    cost: float
    taken: Prospect
    missed: Prospect


def round_worth(table: CasinoTable) -> float:
    """Work out the mean gain of a whole round, played best."""
    if not table.decks:
        return endless_shoe.whole_round(table).worth
    from replay import full_shoe

    return full_shoe.whole_round(table)


def move_worths(
    table: CasinoTable, hand: Sequence[int], upcard: int, hands: int = 1
) -> dict[Move, float]:
    """Price each legal move, for a player with `hands` hands who splits whenever allowed."""
    moves = table.moves(hand, hands)
    if not table.decks:
        return {move: endless_shoe.prospect(table, hand, upcard, move).worth for move in moves}
    from replay import full_shoe

    most_hands = table.most_hands_from(hand[0]) - (hands - 1)
    return {move: full_shoe.against(table, upcard).worth(hand, move, most_hands) for move in moves}


def split_once_worth(table: CasinoTable, hand: Sequence[int], upcard: int) -> float:
    """Price a split whose hands are not split again."""
    from replay import full_shoe

    return full_shoe.against(table, upcard).worth(hand, "split")


def insurance_worth(table: CasinoTable, hand: Sequence[int]) -> float:
    """Price insurance: half a bet, which pays 2 to 1 if the dealer's hole card is a ten."""
    ten = (table.shoe[-1] - hand.count(TEN)) / (sum(table.shoe) - len(hand) - 1)
    return (2 * ten - (1 - ten)) / 2


def slips(table: CasinoTable, played: PlayedRound) -> list[Slip]:
    """Find the mistakes among a round's moves, all of which the table must allow."""
    found = []
    if played.insured and UNSEEN not in (held := played.as_dealt()[:3:2]):
        # From a full shoe, insurance always loses on average.
        taken = endless_shoe.before_the_look(table, values_of(held), insured=True)
        missed = endless_shoe.before_the_look(table, values_of(held), insured=False)
        cost = -insurance_worth(table, values_of(held))
        found.append(Slip(held, "insurance", "no insurance", cost, taken, missed))
    if not played.dealer_had_blackjack:  # Or else there was no move to make.
        found += _slips_in(table, played.hands, VALUE_OF_RANK[played.dealer[0]])
    return found


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _slips_in(table: CasinoTable, hands: tuple[Hand, ...], upcard: int) -> list[Slip]:
    return [slip for choice in choices(hands) if (slip := _slip(table, choice, upcard))]


@lru_cache(maxsize=2**14)
def _slip(table: CasinoTable, choice: Choice, upcard: int) -> Slip | None:
    hand = values_of(choice.held)
    if len(table.moves(hand, choice.hands)) == 1:
        return None
    worths = move_worths(table, hand, upcard, choice.hands)
    if "split" in worths:
        # A wrong split is not charged for the further splits that it might have led to.
        worths["split"] = max(worths["split"], split_once_worth(table, hand, upcard))
    better = max(worths, key=worths.__getitem__)
    if better == choice.move:
        return None
    taken = endless_shoe.prospect(table, hand, upcard, choice.move)
    missed = endless_shoe.prospect(table, hand, upcard, better)
    cost = worths[better] - worths[choice.move]
    return Slip(choice.held, choice.move, better, cost, taken, missed)
