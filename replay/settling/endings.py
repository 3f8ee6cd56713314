"""Every way in which a round can have ended, given the cards that were seen."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from protocol.cards import VALUES, add_value
from replay.casino import HALF_BET, TENTHS, CasinoTable
from replay.money import Money, share, sign_of, total
from replay.rounds import Box, Hand, Kind, PlayedRound
from replay.rules import (
    BUST,
    DEALER_STANDS,
    DEALERS_BLACKJACK,
    UNSEEN,
    against_dealer,
    hand_score,
    is_blackjack,
)

SIGNS: dict[Kind, int] = {"win": 1, "push": 0, "loss": -1}
RESULTS: tuple[Kind, ...] = (*SIGNS, "blackjack", "bust", "dealer_bust")


class Ending(NamedTuple):
    """One way in which a round can have ended. Gains are in tenths of a bet."""

    totals: tuple[int, ...]
    """Of each hand."""
    dealer: int
    hands: list[list[int]]
    """The gains of each box's hands."""
    boxes: list[int]
    """The gain of each box, with any insurance."""
    won: Money


def all_endings(played: PlayedRound, table: CasinoTable) -> list[Ending]:
    ways = product(_possible_totals(played.hands), _dealers_ends(played, table))
    return [_ending(played, table, totals, dealer) for totals, dealer in ways]


def endings_as_told(played: PlayedRound, table: CasinoTable) -> list[Ending]:
    """List the endings that agree with the words for the result, such as `win` and `bust`."""
    endings = all_endings(played, table)
    if not played.written.says(*RESULTS):
        return endings
    return [end for end in endings if _fits_signs(played, end) and _fits_events(played, end)]


def paying(amount: Money, endings: Sequence[Ending]) -> list[Ending]:
    """Keep the endings that win this amount in money, or if none does, in bets."""
    in_money = [end for end in endings if end.won == amount]
    return in_money or [end for end in endings if share(1, sum(end.boxes), TENTHS) == amount]


def _ending(
    played: PlayedRound, table: CasinoTable, totals: tuple[int, ...], dealer: int
) -> Ending:
    next_total = iter(totals)
    of_hands = []
    of_boxes = []
    amounts = []
    for box in played.boxes:
        gains = [_gain_of_hand(table, box, hand, next(next_total), dealer) for hand in box.hands]
        gain = _with_insurance(box, sum(gains), dealer)
        of_hands.append(gains)
        of_boxes.append(gain)
        amounts.append(share(box.bet, gain, TENTHS))
    return Ending(totals, dealer, of_hands, of_boxes, total(amounts))


def _gain_of_hand(table: CasinoTable, box: Box, hand: Hand, points: int, dealer: int) -> int:
    if box.has_blackjack:
        return 0 if dealer == DEALERS_BLACKJACK else table.blackjack_pays
    if hand.surrendered:
        return -HALF_BET
    return TENTHS * hand.stake * against_dealer(points, dealer)


def _with_insurance(box: Box, gain: int, dealer: int) -> int:
    if box.took_even_money:
        return TENTHS
    if box.insured:
        return gain + (TENTHS if dealer == DEALERS_BLACKJACK else -HALF_BET)
    return gain


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def _possible_totals(hands: tuple[Hand, ...]) -> list[tuple[int, ...]]:
    """List the sums that the hands can have, with any below 17 as 16 and any bust as BUST."""
    totals = []
    for hand in hands:
        scores = {hand_score(hand.cards)}
        for _ in range(hand.cards.count(UNSEEN)):
            scores = {add_value(*score, value) for score in scores for value in VALUES}
        totals.append({min(max(points, DEALER_STANDS - 1), BUST) for points, _ in scores})
    return list(product(*totals))


def _dealers_ends(played: PlayedRound, table: CasinoTable) -> list[int]:
    """List the dealer's possible final sums. A `?` there stands for any number of cards."""
    dealer = played.dealer
    if UNSEEN not in dealer:
        return [DEALERS_BLACKJACK if is_blackjack(dealer) else min(hand_score(dealer)[0], BUST)]
    ends = list(range(DEALER_STANDS, BUST + 1))
    cards_allow_blackjack = len(dealer) == 2 and hand_score(dealer)[0] in (0, 10, 11)
    moves_allow_blackjack = not table.hole_card or all(box.made_no_move for box in played.boxes)
    if cards_allow_blackjack and moves_allow_blackjack:
        ends.append(DEALERS_BLACKJACK)
    return ends


def _fits_signs(played: PlayedRound, end: Ending) -> bool:
    """Check each `win`, `push` and `loss`, which may be of a hand, of a box or of the round."""
    written = played.written
    for parts, gains, with_insurance in zip(written.boxes, end.hands, end.boxes, strict=True):
        for part, gain in zip(parts, gains, strict=True):
            told = [SIGNS[word.kind] for word in part.said(*SIGNS)]
            fitting = {sign_of(gain), sign_of(sum(gains)), sign_of(with_insurance)}
            if not (set(told) <= fitting or told == list(map(sign_of, gains))):
                return False
    told = [SIGNS[word.kind] for word in written.dealer.said(*SIGNS)]
    of_hands = [gain for gains in end.hands for gain in gains]
    if set(told) <= {sign_of(end.won), sign_of(sum(of_hands))}:
        return True
    return told in (list(map(sign_of, of_hands)), list(map(sign_of, end.boxes)))


def _fits_events(played: PlayedRound, end: Ending) -> bool:
    """Check each `bust`, `dealer busts` and `BJ`."""
    written = played.written
    # A "bust" may be the dealer's, unless it may as well stand for a card left out of your hand.
    may_be_the_dealers = written.dealer.says("bust") and written.dealer.cards == played.dealer
    has_blackjack = any(is_blackjack(hand.cards) for hand in played.hands)
    happened: dict[Kind, bool] = {
        "bust": BUST in end.totals or (may_be_the_dealers and end.dealer == BUST),
        "dealer_bust": end.dealer == BUST,
        "blackjack": has_blackjack or end.dealer == DEALERS_BLACKJACK,
    }
    return all(happened[word.kind] for word in written.said(*happened))
