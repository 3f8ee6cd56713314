"""The money that a written round won or lost.

`boxes` turns what is written into hands and bets, and `flaws` says whether those can be a round.
`endings` lists every way in which the round can have ended, which is more than one only if a card
is unseen. `settle` keeps those that agree with the written result. If they all pay the same, the
money is known. `ledger` says what each written amount claims that its round won, and `mismatch`
words the question when the cards give something else.

The cards give the money. An amount only checks them, or chooses among their endings, unless the
user has said to trust it.
"""

from collections.abc import Sequence
from dataclasses import replace

from replay.casino import TENTHS, CasinoTable
from replay.errors import Unclear, quoted
from replay.money import sign_of, total
from replay.rounds import MONEY_WON, PlayedRound, Word
from replay.rules import BUST, DEALER_STANDS, DEALERS_BLACKJACK, UNSEEN, hand_score
from replay.settling.endings import SIGNS, Ending, endings_as_told, paying
from replay.settling.flaws import check_that_it_can_be_a_round
from replay.settling.mismatch import wrong_amount, wrong_result


def settle(played: PlayedRound, table: CasinoTable, amount: Word | None) -> PlayedRound:
    """Find a round's money from its cards, or raise Unclear. `amount` is what it is said to win."""
    check_that_it_can_be_a_round(played, table)
    endings = endings_as_told(played, table)
    if not endings:
        raise wrong_result(played, table)
    if amount:
        endings = paying(amount.value, endings)
        if not endings:
            raise wrong_amount(played, table, amount)
    return _settled_as(played, endings)


def settle_at_the_amount(played: PlayedRound, amount: Word, doubt: Unclear) -> PlayedRound:
    """Count a round that its cards do not settle at its written amount, unless that is in doubt."""
    written = played.written
    signs = {SIGNS[word.kind] for word in written.said(*SIGNS)}
    if len(signs) == 1 and sign_of(amount.value) not in signs:
        raise Unclear("the result and the amount disagree", "Correct one.", quoted(amount.text))
    with_amounts = sum(hand.says(*MONEY_WON) for hand in written.hands)
    if 0 < with_amounts < len(written.hands) and not written.dealer.says(*MONEY_WON):
        raise Unclear(
            "only some of the hands have an amount",
            "Write the whole round's amount after the dealer's cards.",
        )
    gain = TENTHS * float(amount.value) / float(total(box.bet for box in played.boxes))
    return replace(played, won=amount.value, gains=[gain] * len(played.boxes), flaw=doubt.reason)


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
