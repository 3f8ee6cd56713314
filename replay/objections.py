"""Why a table cannot price the moves of a round, and what its sign would have to say instead."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from protocol.cards import ACE, TWENTY_ONE, VALUE_OF_RANK
from replay.casino import MOST_HANDS, PUZZLE, THREE_TO_TWO, CasinoTable
from replay.rounds import Box, Choice, Hand, PlayedRound, choices
from replay.rules import DEALER_STANDS, UNSEEN, Ranks, hand_score, values_of
from replay.sign import short_sign, with_words


class Objection(NamedTuple):
    reason: str
    remedy: str = ""
    """The word of a sign that would mend it, if any would."""


def objections(table: CasinoTable, played: PlayedRound) -> list[Objection]:
    """List the objections to a round. If no sign would mend some of them, list only those."""
    found = list(_to_the_round(table, played))
    return [objection for objection in found if not objection.remedy] or found


def table_needed(table: CasinoTable, found: Iterable[Objection]) -> str | None:
    """Write the sign of a table that would mend these objections, if any can be mended."""
    words = [objection.remedy for objection in found if objection.remedy]
    nearest = CasinoTable() if table == PUZZLE else table
    return short_sign(with_words(nearest, words)) if words else None


def _to_the_round(table: CasinoTable, played: PlayedRound) -> Iterator[Objection]:
    if played.flaw or played.dealer[0] == UNSEEN:
        yield Objection(played.flaw or "the dealer's face-up card, which comes first, is unseen")
        return
    for box in played.boxes:
        yield from _to_the_box(table, played, box)
    if played.dealer_played and "A" in played.dealer:
        yield from _to_soft_17(table, played.dealer)
    cards = sum((hand.cards for hand in played.hands), played.dealer)
    if not table.holds(cards):
        yield Objection("the shoe does not hold so many cards of one value", "8 decks")


def _to_the_box(table: CasinoTable, played: PlayedRound, box: Box) -> Iterator[Objection]:
    if table.hole_card and played.dealer_had_blackjack and not box.made_no_move:
        yield Objection("you drew before the dealer looked for Blackjack", "no hole card")
    yield from _to_the_moves(table, box.hands, VALUE_OF_RANK[played.dealer[0]])
    if box.insured and table == PUZZLE:
        yield Objection("these rules have no insurance", "6 decks")
    if box.took_even_money and table.blackjack_pays != THREE_TO_TWO:
        yield Objection("even money is offered only where a Blackjack pays 3:2", "3:2")


def _to_soft_17(table: CasinoTable, dealer: Ranks) -> Iterator[Objection]:
    for held in range(2, len(dealer) + 1):
        if UNSEEN not in dealer[:held] and hand_score(dealer[:held]) == (DEALER_STANDS, True):
            drew = held < len(dealer)
            if drew and not table.hits_soft_17:
                yield Objection("the dealer hit soft 17", "H17")
            if not drew and table.hits_soft_17:
                yield Objection("the dealer stood on soft 17", "S17")


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _to_the_moves(table: CasinoTable, hands: tuple[Hand, ...], upcard: int) -> list[Objection]:
    return [
        objection
        for choice in choices(hands)
        if choice.move not in table.moves(values_of(choice.held), upcard, choice.hands)
        for objection in _to_a_move(table, choice, upcard)
    ]


def _to_a_move(table: CasinoTable, choice: Choice, upcard: int) -> Iterator[Objection]:
    """Say why the table does not allow this move."""
    is_split = choice.hands > 1
    on_split_aces = is_split and choice.held[0] == "A"
    if choice.move == "split":
        if choice.hands >= table.most_hands:
            what = f"split to {choice.hands + 1} hands" if is_split else "split"
            remedy = "split to 4" if choice.hands < MOST_HANDS else ""
            yield Objection(f"these rules have no {what}", remedy)
        if on_split_aces:
            yield Objection("these rules do not split aces again", "RSA")
    elif hand_score(choice.held)[0] >= TWENTY_ONE:
        yield Objection("you played on at 21")
    elif choice.move == "surrender":
        if is_split or len(choice.held) > 2:
            yield Objection("a surrender must be the round's first move")
        if upcard == ACE and not table.hole_card:
            yield Objection("without a hole card, there is no surrender against an ace")
        yield Objection("these rules have no surrender", "surrender")
    elif on_split_aces:
        yield Objection("split aces get one card each")
    else:
        if hand_score(choice.held) not in table.doubles:
            yield Objection(f"these rules have no double on {' '.join(choice.held)}", "double any")
        if is_split and not table.double_after_split:
            yield Objection("these rules have no double after a split", "DAS")
