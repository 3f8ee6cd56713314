"""What to ask when a written result or amount is not what the round's cards give."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from replay.casino import SIX_TO_FIVE, THREE_TO_TWO, CasinoTable
from replay.errors import Unclear, quoted
from replay.money import pretty, signed
from replay.rounds import Box, Hand, PlayedRound, Word
from replay.rules import BUST
from replay.settling.endings import RESULTS, all_endings, endings_as_told, paying

_FOR_THE_NIGHT = (
    "Or say once what the amounts are: --amounts running for a running total, paid if they include"
    " the stake, won to trust them over the cards, or ignore."
)


class WrongAmount(Unclear):
    """A written amount is not what the round's cards give."""


class _Explanation(NamedTuple):
    """The round and its table with one word changed, and what to say if the amount fits those."""

    played: PlayedRound
    table: CasinoTable
    problem: str
    advice: str


def wrong_amount(played: PlayedRound, table: CasinoTable, amount: Word) -> WrongAmount:
    """Ask about an amount that the cards do not give, and name any word that would explain it."""
    for each in _explanations(played, table):
        if paying(amount.value, endings_as_told(each.played, each.table)):
            return WrongAmount(each.problem, f"{each.advice} {_FOR_THE_NIGHT}", quoted(amount.text))
    return WrongAmount(
        "the amount is not what the cards give",
        f"Correct the cards, the bet or the amount. {_FOR_THE_NIGHT}",
        f"{quoted(amount.text)}, where {_what_the_cards_give(played, table)}",
    )


def wrong_result(played: PlayedRound, table: CasinoTable) -> Unclear:
    """Ask about words such as `win` that no ending of the cards agrees with."""
    written = played.written
    may_be_the_dealers = any(end.dealer == BUST for end in all_endings(played, table))
    if written.dealer.says("bust") and may_be_the_dealers:
        return Unclear(
            "bust does not say whose",
            "If the dealer's, write dealer busts. If yours, add the card that you bust with.",
        )
    told = " ".join(word.text for word in written.said(*RESULTS))
    return Unclear(
        "the result is not what the cards give",
        "Correct one of them, with ? for a card that you missed.",
        f"{quoted(told)}, where {_what_the_cards_give(played, table)}",
    )


def _explanations(played: PlayedRound, table: CasinoTable) -> Iterator[_Explanation]:
    for pays, word in {SIX_TO_FIVE: "6:5", THREE_TO_TWO: "3:2"}.items():
        problem = f"the amount fits a Blackjack that paid {word}"
        advice = f"If it did, make {word} one of the table's words."
        yield _Explanation(played, table._replace(blackjack_pays=pays), problem, advice)
    if len(played.hands) > 1:
        return
    (box,) = played.boxes
    for move, other in _with_another_move(box, upcard=played.dealer[0]):
        problem = f"the amount fits an unwritten {move}"
        advice = f"Write {move} after your hand if you made that move."
        yield _Explanation(replace(played, boxes=(other,)), table, problem, advice)
    if box.insured:
        uninsured = replace(played, boxes=(box._replace(insured=False),))
        yield _Explanation(
            uninsured, table, "the amount leaves out the insurance", "Count that in."
        )


def _with_another_move(box: Box, upcard: str) -> Iterator[tuple[str, Box]]:
    """Go through the moves that a box of one hand may have made without its cards showing it."""
    cards = box.hands[0].cards
    if len(cards) == 3:
        yield "double", box._replace(hands=(Hand(cards, doubled=True),))
    if len(cards) == 2:
        yield "surrender", box._replace(hands=(Hand(cards, surrendered=True),))
    if upcard == "A":
        yield "insurance", box._replace(insured=True)


def _what_the_cards_give(played: PlayedRound, table: CasinoTable) -> str:
    amounts = sorted({end.won for end in all_endings(played, table)})
    bets = " and ".join(pretty(box.bet) for box in played.boxes)
    return f"a bet of {bets} gives {' or '.join(map(signed, amounts))}"
