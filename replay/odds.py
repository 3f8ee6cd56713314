"""What each move is worth in bets, and which of a round's moves were not the best.

A casino's table is priced by `full_shoe`, and the puzzle by `endless_shoe`. The former is imported
only when it is needed, because NumPy takes longer to load than a plain list takes to replay.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from protocol.cards import TEN
from replay import endless_shoe
from replay.casino import CasinoTable, Move
from replay.endless_shoe import Prospect
from replay.played import PlayedHand
from replay.rules import UNSEEN, values_of


class Choice(NamedTuple):
    """A move that the player made."""

    held: tuple[str, ...]
    move: Move
    hands: int
    """How many hands the player had then."""


class Slip(NamedTuple):
    """A move that was not the best. Its `cost` is in bets."""

    held: tuple[str, ...]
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


def first_two(hands: Sequence[PlayedHand]) -> tuple[str, ...]:
    """Find the cards that the player was dealt."""
    return hands[0].cards[:2] if len(hands) == 1 else (hands[0].cards[0], hands[1].cards[0])


def choices(hands: Sequence[PlayedHand]) -> list[Choice]:
    """List the moves that finished hands show, bar those that were made on an unseen card."""
    made = [
        Choice((hands[0].cards[0], hand.cards[0]), "split", so_far)
        for so_far, hand in enumerate(hands[1:], start=1)
    ]
    for cards, doubled, surrendered in hands:
        if doubled:
            made.append(Choice(cards[:2], "double", len(hands)))
        else:
            made += [Choice(cards[:held], "hit", len(hands)) for held in range(2, len(cards))]
            made.append(Choice(cards, "surrender" if surrendered else "stand", len(hands)))
    return [choice for choice in made if UNSEEN not in choice.held]


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def slips(table: CasinoTable, hands: tuple[PlayedHand, ...], upcard: int) -> tuple[Slip, ...]:
    """Find the mistakes among these hands' moves, all of which the table must allow."""
    found = (_slip(table, choice, upcard) for choice in choices(hands))
    return tuple(slip for slip in found if slip)


def insurance_slip(table: CasinoTable, held: tuple[str, ...]) -> Slip:
    """Price taking insurance, which from a full shoe always loses on average."""
    hand = values_of(held)
    taken = endless_shoe.before_the_look(table, hand, insured=True)
    missed = endless_shoe.before_the_look(table, hand, insured=False)
    return Slip(held, "insurance", "no insurance", -insurance_worth(table, hand), taken, missed)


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
