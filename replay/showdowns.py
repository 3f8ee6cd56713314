"""The ways in which a round can have ended, and what each pays. Only unseen cards make several."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from protocol.cards import VALUES, add_value
from replay.casino import HALF_BET, TENTHS
from replay.played import PlayedHand, PlayedRound, Ranks
from replay.rules import BUST, DEALER_STANDS, UNSEEN, against_dealer, hand_score, is_blackjack

BLACKJACK = 0  # In place of the dealer's final sum.


class _Finish(NamedTuple):
    """All that decides the money of one of the player's hands."""

    totals: tuple[int, ...]
    """The sums that it can have. All that lose to any dealer who stands count as 16."""
    stake: int
    surrendered: bool
    is_blackjack: bool


class Showdown(NamedTuple):
    """One way in which a round can have ended."""

    totals: tuple[int, ...]
    dealer: int
    gains: tuple[int, ...]
    """Of each hand."""
    gain: int
    """Of the round, with any insurance."""
    dealer_played: bool


def showdowns_of(played: PlayedRound, pays: int) -> list[Showdown]:
    """Every ending that the seen cards allow. A Blackjack `pays` so many tenths of a bet."""
    return _showdowns(_finishes(played.hands), _dealers_ends(played), played.insured, pays)


@lru_cache(maxsize=2**14)
def _finishes(hands: tuple[PlayedHand, ...]) -> tuple[_Finish, ...]:
    return tuple(
        _Finish(
            possible_totals(h.cards),
            h.stake,
            h.surrendered,
            len(hands) == 1 and is_blackjack(h.cards),
        )
        for h in hands
    )


def possible_totals(cards: Ranks) -> tuple[int, ...]:
    """The sums that a player's hand can have, with any below 17 as 16 and any bust as BUST."""
    hands = {hand_score(cards)}
    for _ in range(cards.count(UNSEEN)):
        hands = {add_value(*hand, value) for hand in hands for value in VALUES}
    return tuple({min(max(total, DEALER_STANDS - 1), BUST) for total, _ in hands})


def _dealers_ends(played: PlayedRound) -> tuple[int, ...]:
    """A `?` of the dealer's stands for any number of cards."""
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


@lru_cache(maxsize=2**10)
def _showdowns(
    hands: tuple[_Finish, ...], dealers_ends: tuple[int, ...], insured: bool, pays: int
) -> list[Showdown]:
    found = []
    for totals, end in product(product(*(hand.totals for hand in hands)), dealers_ends):
        each = list(zip(hands, totals, strict=True))
        waits = any(total < BUST and not (h.surrendered or h.is_blackjack) for h, total in each)
        if end == BLACKJACK or end >= DEALER_STANDS or not waits:
            gains = tuple(_gain(hand, total, end, pays) for hand, total in each)
            insurance = (TENTHS if end == BLACKJACK else -HALF_BET) if insured else 0
            found.append(Showdown(totals, end, gains, sum(gains) + insurance, waits))
    return found


def _gain(hand: _Finish, total: int, dealer: int, pays: int) -> int:
    if hand.surrendered:
        return -HALF_BET
    if hand.is_blackjack:
        return 0 if dealer == BLACKJACK else pays
    if dealer == BLACKJACK:
        return -TENTHS
    return TENTHS * hand.stake * against_dealer(total, dealer)
