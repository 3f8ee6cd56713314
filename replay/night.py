"""A night in which every round's money is known, or else every question about it at once."""

from collections.abc import Sequence

from replay.casino import CasinoTable
from replay.doubts import check_amounts, check_notes
from replay.errors import Questions, ReplayError, line_numbers
from replay.rounds import PlayedRound, WrittenRound
from replay.rules import UNSEEN
from replay.settling import settle

_MAX_CARDS = 200_000


def night_of(
    rounds: Sequence[WrittenRound], table: CasinoTable, questions: Questions
) -> list[PlayedRound]:
    """Settle every round, or raise the reader's `questions` together with those found here."""
    if sum(len(part.cards) for each in rounds for part in (*each.hands, each.dealer)) > _MAX_CARDS:
        raise ReplayError(f"the rounds hold more than {_MAX_CARDS:,} cards, which is the limit")
    night, without_a_bet = [], []
    for written in rounds:
        if written.usual_bet is None and not written.said("bet", "staked"):
            without_a_bet.append(written.line)
            continue
        try:
            night.append(settle(written, table.blackjack_pays))
        except ReplayError as error:
            questions.ask(written.line, str(error))
    if without_a_bet:
        first, *others = without_a_bet
        too = f", nor on {line_numbers(others)}" if others else ""
        questions.ask(first, f"there is no bet here{too}. Give your usual one, as in --bet 10.")
    check_notes(night, questions)
    check_amounts(night, questions)
    questions.stop_if_any()
    return night


def ranks_as_dealt(night: Sequence[PlayedRound]) -> list[str]:
    """List a night's cards in the order dealt. It is a ReplayError if a round does not show it."""
    ranks: list[str] = []
    unclear = []
    for played in night:
        ranks += (cards := played.as_dealt())
        # Neither a "BJ" in place of the cards nor a second split shows which card came when.
        has_cards = played.written.hands[0].cards and played.written.dealer.cards
        if UNSEEN in cards or played.flaw or not has_cards or len(played.hands) > 2:
            unclear.append(played.line)
    if unclear:
        raise ReplayError(
            "the most money needs every card in the order dealt, which cannot be told from"
            f" {line_numbers(unclear)}"
        )
    return ranks
