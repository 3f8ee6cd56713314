"""The money that a written round won or lost.

`boxes` turns what is written into hands and bets, and `flaws` says whether those can be a round.
`endings` lists every way in which the round can have ended, which is more than one only if a card
is unseen. `settle` keeps those that agree with the written result. If they all pay the same, the
money is known. `ledger` says what each written amount claims that its round won.

The cards give the money. An amount only checks them, or chooses among their endings, unless the
user has said to trust it.
"""

from collections.abc import Sequence
from dataclasses import replace

from replay.casino import SIX_TO_FIVE, TENTHS, THREE_TO_TWO, CasinoTable
from replay.errors import Unclear, quoted
from replay.money import Money, pretty, share, sign_of, signed, total
from replay.rounds import Hand, PlayedRound, Word
from replay.rules import BUST, DEALER_STANDS, DEALERS_BLACKJACK, UNSEEN, hand_score
from replay.settling.endings import RESULTS, SIGNS, Ending, all_endings, endings_as_told
from replay.settling.flaws import check_that_it_can_be_a_round

_FOR_THE_NIGHT = (
    "Or say once what the amounts are: --amounts running for a running total, paid if they include"
    " the stake, won to trust them over the cards, or ignore."
)


class WrongAmount(Unclear):
    """A written amount is not what the round's cards give."""


def settle(played: PlayedRound, table: CasinoTable, amount: Word | None) -> PlayedRound:
    """Find a round's money from its cards, or raise Unclear. `amount` is what it is said to win."""
    check_that_it_can_be_a_round(played, table)
    endings = endings_as_told(played, table)
    if not endings:
        raise _wrong_result(played, table)
    if amount:
        endings = _paying(amount.value, played, endings)
        if not endings:
            raise wrong_amount(played, table, amount)
    return _settled_as(played, endings)


def settle_at_the_amount(played: PlayedRound, amount: Word, doubt: Unclear) -> PlayedRound:
    """Count a round that its cards do not settle at its written amount, unless that is in doubt."""
    written = played.written
    signs = {SIGNS[word.kind] for word in written.said(*SIGNS)}
    if len(signs) == 1 and sign_of(amount.value) not in signs:
        raise Unclear("the result and the amount disagree", "Correct one.", quoted(amount.text))
    with_amounts = sum(hand.says("net", "amount") for hand in written.hands)
    if 0 < with_amounts < len(written.hands) and not written.dealer.says("net", "amount"):
        raise Unclear(
            "only some of the hands have an amount",
            "Write the whole round's amount after the dealer's cards.",
        )
    gain = TENTHS * float(amount.value) / float(total(box.bet for box in played.boxes))
    return replace(played, won=amount.value, gains=[gain] * len(played.boxes), flaw=doubt.reason)


def wrong_amount(played: PlayedRound, table: CasinoTable, amount: Word) -> WrongAmount:
    """Ask about an amount that the cards do not give, and name any word that would explain it."""

    def explains(reading: PlayedRound, at_table: CasinoTable = table) -> bool:
        return bool(_paying(amount.value, reading, endings_as_told(reading, at_table)))

    said = quoted(amount.text)
    for pays, word in {SIX_TO_FIVE: "6:5", THREE_TO_TWO: "3:2"}.items():
        if explains(played, table._replace(blackjack_pays=pays)):
            advice = f"If it did, make {word} one of the table's words. {_FOR_THE_NIGHT}"
            return WrongAmount(f"the amount fits a Blackjack that paid {word}", advice, said)
    if len(played.hands) == 1:
        (box,) = played.boxes
        cards = box.hands[0].cards
        others = {}
        if len(cards) == 3:
            others["double"] = box._replace(hands=(Hand(cards, doubled=True),))
        if len(cards) == 2:
            others["surrender"] = box._replace(hands=(Hand(cards, surrendered=True),))
        if played.dealer[0] == "A":
            others["insurance"] = box._replace(insured=True)
        for move, other in others.items():
            if explains(replace(played, boxes=(other,))):
                advice = f"Write {move} after your hand if you made that move. {_FOR_THE_NIGHT}"
                return WrongAmount(f"the amount fits an unwritten {move}", advice, said)
        if box.insured and explains(replace(played, boxes=(box._replace(insured=False),))):
            advice = f"Count that in. {_FOR_THE_NIGHT}"
            return WrongAmount("the amount leaves out the insurance", advice, said)
    return WrongAmount(
        "the amount is not what the cards give",
        f"Correct the cards, the bet or the amount. {_FOR_THE_NIGHT}",
        f"{said}, where {_what_the_cards_give(played, table)}",
    )


def _wrong_result(played: PlayedRound, table: CasinoTable) -> Unclear:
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


def _what_the_cards_give(played: PlayedRound, table: CasinoTable) -> str:
    amounts = sorted({end.won for end in all_endings(played, table)})
    bets = " and ".join(pretty(box.bet) for box in played.boxes)
    return f"a bet of {bets} gives {' or '.join(map(signed, amounts))}"


def _paying(amount: Money, played: PlayedRound, endings: Sequence[Ending]) -> list[Ending]:
    """Keep the endings that win this amount in money, or if none does, in bets."""
    in_money = [end for end in endings if end.won == amount]
    return in_money or [end for end in endings if share(1, sum(end.boxes), TENTHS) == amount]


def _settled_as(played: PlayedRound, endings: Sequence[Ending]) -> PlayedRound:
    """Count a round that had one of these endings, and note what they have in common."""
    first = endings[0]
    if any(end.won != first.won for end in endings):
        raise Unclear(
            "who won hangs on a card that is not written",
            "Add it, or add the result: win, push, loss, or an amount like -25.",
        )
    played.won = first.won
    played.gains = first.boxes
    played.dealer_had_blackjack = all(end.dealer == DEALERS_BLACKJACK for end in endings)
    hands = [(box, hand) for box in played.boxes for hand in box.hands]
    for at, (box, hand) in enumerate(hands):
        is_bust = all(end.totals[at] == BUST for end in endings)
        if not (is_bust or hand.surrendered or box.has_blackjack):
            played.dealer_played = True
        # No move follows the card of a double or of a bust.
        moved_on = hand.cards[:-1] if is_bust or hand.doubled else hand.cards
        if UNSEEN in moved_on:
            played.hides_a_move = True
    if not played.dealer_played:
        played.dealer = played.dealer[:2]
    if _may_hide_a_bust(played):
        played.flaw = "a card is left out, and may be yours"
    return played


def _may_hide_a_bust(played: PlayedRound) -> bool:
    """A dealer who stopped short on two cards lacks a card, or else the player hit and bust."""
    stopped_short = len(played.written.dealer.cards) == 2 < len(played.dealer)
    if not stopped_short or played.won >= 0:
        return False
    return any(hand_score(hand.cards)[0] < DEALER_STANDS for hand in played.hands)
