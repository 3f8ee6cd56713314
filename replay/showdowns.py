"""The ways in which a round can have ended, and what each pays. Only unseen cards make several."""

from itertools import product
from typing import NamedTuple

from protocol.cards import VALUES, add_value
from replay.casino import HALF_BET, TENTHS
from replay.played import PlayedHand, PlayedRound, Ranks
from replay.rules import BUST, DEALER_STANDS, UNSEEN, against_dealer, hand_score, is_blackjack

BLACKJACK = 0  # In place of the dealer's final sum.


class Showdown(NamedTuple):
    """One way in which a round can have ended. Gains are in tenths of a bet."""

    totals: tuple[int, ...]
    dealer: int
    gains: tuple[int, ...]
    """Of each hand."""
    gain: int
    """Of the round, with any insurance."""


def showdowns_of(played: PlayedRound, pays: int) -> list[Showdown]:
    """List every ending that the seen cards allow. A Blackjack `pays` so many tenths of a bet."""
    found = []
    finishes = product(*(_possible_totals(hand.cards) for hand in played.hands))
    for totals, end in product(finishes, _dealers_ends(played)):
        if played.has_blackjack:
            gains = [0 if end == BLACKJACK else pays]
        else:
            gains = [_gain(*each, end) for each in zip(played.hands, totals, strict=True)]
        insurance = (TENTHS if end == BLACKJACK else -HALF_BET) if played.insured else 0
        found.append(Showdown(totals, end, tuple(gains), sum(gains) + insurance))
    return found


def _possible_totals(cards: Ranks) -> set[int]:
    """List the sums that a player's hand can have, with any below 17 as 16 and any bust as BUST."""
    hands = {hand_score(cards)}
    for _ in range(cards.count(UNSEEN)):
        hands = {add_value(*hand, value) for hand in hands for value in VALUES}
    return {min(max(total, DEALER_STANDS - 1), BUST) for total, _ in hands}


def _dealers_ends(played: PlayedRound) -> tuple[int, ...]:
    """List the dealer's possible final sums. A `?` there stands for any number of cards."""
    hands, dealer = played.hands, played.dealer
    if UNSEEN not in dealer:
        return (BLACKJACK if is_blackjack(dealer) else min(hand_score(dealer)[0], BUST),)
    ends = tuple(range(DEALER_STANDS, BUST + 1))
    # A Blackjack would have ended the round at once. Against most hands it pays as 21 does.
    no_move = len(hands) == 1 and hands[0] == PlayedHand(hands[0].cards[:2])
    may_be_one = len(dealer) == 2 and hand_score(dealer)[0] in (0, 10, 11)
    if no_move and may_be_one and (played.insured or played.has_blackjack):
        return (*ends, BLACKJACK)
    return ends


def _gain(hand: PlayedHand, total: int, dealer: int) -> int:
    if hand.surrendered:
        return -HALF_BET
    if dealer == BLACKJACK:
        return -TENTHS
    return TENTHS * hand.stake * against_dealer(total, dealer)
