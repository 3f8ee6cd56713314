"""The moves of a round that were not the best, and what each cost."""

from functools import lru_cache
from typing import NamedTuple

from protocol.cards import VALUE_OF_RANK
from replay import endless_shoe
from replay.casino import CasinoTable, Move
from replay.endless_shoe import Prospect
from replay.odds import Values, insurance_worth, move_worths, split_once_worth
from replay.rounds import Box, Hand, PlayedRound, choices
from replay.rules import UNSEEN, Ranks, values_of


class Slip(NamedTuple):
    """A move that was not the best. Its `cost` is in bets."""

    held: Ranks
    move: str
    better: str
    cost: float
    taken: Prospect
    missed: Prospect
    may_split: bool = False


def slips(table: CasinoTable, played: PlayedRound, box: Box) -> list[Slip]:
    """Find the mistakes among the moves of one box, all of which the table must allow."""
    found = []
    if box.insured and UNSEEN not in box.first_two_cards:
        found.append(_insurance(table, box.first_two_cards))
    had_no_move = table.hole_card and played.dealer_had_blackjack
    if not had_no_move:
        found += _slips_in(table, box.hands, VALUE_OF_RANK[played.dealer[0]])
    return found


@lru_cache(maxsize=2**10)
def _insurance(table: CasinoTable, held: Ranks) -> Slip:
    """From a full shoe, insurance always loses on average."""
    hand = values_of(held)
    taken = endless_shoe.against_an_ace(table, hand, insured=True)
    missed = endless_shoe.against_an_ace(table, hand, insured=False)
    return Slip(held, "insurance", "no insurance", -insurance_worth(table, hand), taken, missed)


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _slips_in(table: CasinoTable, hands: tuple[Hand, ...], upcard: int) -> list[Slip]:
    found = []
    for held, move, hands_then in choices(hands):
        slip = _slip(table, tuple(values_of(held)), upcard, move, hands_then)
        if slip:
            found.append(slip._replace(held=held))
    return found


@lru_cache(maxsize=2**14)
def _slip(table: CasinoTable, hand: Values, upcard: int, move: Move, hands: int) -> Slip | None:
    """Judge a move by its cards' values, in a box with so many hands. The slip has no ranks yet."""
    if len(table.moves(hand, upcard, hands)) == 1:
        return None
    worths = move_worths(table, hand, upcard, hands)
    if "split" in worths:
        # A wrong split is not charged for the further splits that it might have led to.
        worths["split"] = max(worths["split"], split_once_worth(table, hand, upcard))
    better = max(worths, key=worths.__getitem__)
    if better == move:
        return None
    return Slip(
        held=(),
        move=move,
        better=better,
        cost=worths[better] - worths[move],
        taken=endless_shoe.prospect(table, hand, upcard, move),
        missed=endless_shoe.prospect(table, hand, upcard, better),
        may_split="split" in worths,
    )
