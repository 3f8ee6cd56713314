"""Why a table cannot price the moves of a round, and what its sign would have to say instead."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from protocol.cards import ACE, TWENTY_ONE
from replay.casino import MOST_HANDS, PUZZLE, SIX_TO_FIVE, CasinoTable
from replay.rounds import Choice, Hand, PlayedRound, choices
from replay.rules import DEALER_STANDS, UNSEEN, hand_score, values_of

Objection = tuple[str, str]
"""The reason, and the word of a sign that would mend it, which is empty if none would."""


def objections(table: CasinoTable, played: PlayedRound) -> list[Objection]:
    """List the objections to a round. If no sign would mend some of them, list only those."""
    found = list(_to_the_round(table, played))
    return [(reason, word) for reason, word in found if not word] or found


def table_needed(table: CasinoTable, found: Iterable[Objection]) -> str | None:
    """Write the sign of a table that would mend these objections, if any can be mended."""
    words = [word for _, word in found if word]
    nearest = CasinoTable() if table == PUZZLE else table
    return nearest.with_words(words).sign(in_full=False) if words else None


def _to_the_round(table: CasinoTable, played: PlayedRound) -> Iterator[Objection]:
    dealer = played.dealer
    if played.flaw or dealer[0] == UNSEEN:
        yield played.flaw or "the dealer's face-up card, which comes first, is unseen", ""
        return
    if played.dealer_had_blackjack and len(played.hands[0].cards) > 2:
        yield "you drew before the dealer looked for Blackjack", ""
    yield from _to_the_moves(table, played.hands)
    if played.insured and table == PUZZLE:
        yield "these rules have no insurance", "6 decks"
    for held in range(2, len(dealer) + 1) if played.dealer_played and "A" in dealer else ():
        if UNSEEN not in dealer[:held] and hand_score(dealer[:held]) == (DEALER_STANDS, True):
            if held < len(dealer) and not table.hits_soft_17:
                yield "the dealer hit soft 17", "H17"
            if held == len(dealer) and table.hits_soft_17:
                yield "the dealer stood on soft 17", "S17"
    is_paid_otherwise = played.blackjack_pays != table.blackjack_pays
    if is_paid_otherwise and played.has_blackjack and not played.dealer_had_blackjack:
        word = "6:5" if played.blackjack_pays == SIX_TO_FIVE else "3:2"
        yield f"a Blackjack was paid at {word}", word
    if not table.holds(sum((hand.cards for hand in played.hands), dealer)):
        yield "the shoe does not hold so many cards of one value", "8 decks"


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _to_the_moves(table: CasinoTable, hands: tuple[Hand, ...]) -> list[Objection]:
    return [
        objection
        for choice in choices(hands)
        if choice.move not in table.moves(values_of(choice.held), choice.hands)
        for objection in _to_a_move(table, choice)
    ]


def _to_a_move(table: CasinoTable, choice: Choice) -> Iterator[Objection]:
    """Say why the table does not allow this move."""
    hand, is_split = values_of(choice.held), choice.hands > 1
    on_split_aces = is_split and hand[0] == ACE
    if choice.move == "split":
        if choice.hands >= table.most_hands:
            what = f"split to {choice.hands + 1} hands" if is_split else "split"
            yield f"these rules have no {what}", "split to 4" if choice.hands < MOST_HANDS else ""
        if on_split_aces:
            yield "these rules do not split aces again", "RSA"
    elif hand_score(choice.held)[0] >= TWENTY_ONE:
        yield "you played on at 21", ""
    elif choice.move == "surrender":
        if is_split or len(hand) > 2:
            yield "a surrender must be the round's first move", ""
        yield "these rules have no surrender", "surrender"
    elif on_split_aces:
        yield "split aces get one card each", ""
    else:
        if hand_score(choice.held) not in table.doubles:
            yield f"these rules have no double on {' '.join(choice.held)}", "double any"
        if is_split and not table.double_after_split:
            yield "these rules have no double after a split", "DAS"
