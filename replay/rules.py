"""Sums of hands, and every way in which the puzzle's rules let a round be played.

Cards are their values, with an ace as 1. Money is in half bets, the smallest step it can take.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from protocol.cards import TWENTY_ONE, VALUE_OF_RANK, VALUES, add_value

Ranks = tuple[str, ...]
Outcome = Literal[
    "blackjack", "win", "dealer_bust", "push", "loss", "bust", "dealer_blackjack", "unfinished"
]
Finish = Literal["stand", "double", "hit"]

BET = 2
DOUBLE_BET = 2 * BET
BLACKJACK_PAYS = 3
DEALT = 4
UNSEEN = "?"
DEALER_STANDS = 17
BUST = TWENTY_ONE + 1
"""It stands for any sum above 21."""
DEALERS_BLACKJACK = 0
"""It stands in the place of the dealer's final sum."""
DOUBLES = frozenset({(10, False), (11, False), (20, True)})
"""The first two cards that may be doubled, as `score` gives them."""


class Way(NamedTuple):
    """One way to play a round."""

    end: int
    """The index of the next round's first card."""
    gain: int
    outcome: Outcome
    draws: int = 0
    """The cards that the player took after the deal."""
    finish: Finish | None = None
    """The player's last move. A "hit" is one that bust or found no card."""

    @property
    def stake(self) -> int:
        """The money that the player must have."""
        return DOUBLE_BET if self.finish == "double" else BET


def score(values: Sequence[int]) -> tuple[int, bool]:
    """Add up a hand, and tell whether an ace counts 11 in it."""
    hand = (0, False)
    for value in values:
        hand = add_value(*hand, value)
    return hand


# Looking these up takes a tenth off the replay of a long list.
_FIRST_TWO = {(first, second): score((first, second)) for first in VALUES for second in VALUES}


def values_of(ranks: Sequence[str]) -> list[int]:
    """List the values of the ranks that were seen."""
    return [VALUE_OF_RANK[rank] for rank in ranks if rank != UNSEEN]


@lru_cache(maxsize=2**14)  # A night holds the same few hands many times over.
def hand_score(ranks: Ranks) -> tuple[int, bool]:
    """Add up the ranks that were seen, and tell whether an ace counts 11 among them."""
    return score(values_of(ranks))


@lru_cache(maxsize=2**14)
def is_blackjack(ranks: Ranks) -> bool:
    return len(ranks) == 2 and hand_score(ranks)[0] == TWENTY_ONE


def against_dealer(total: int, dealer: int) -> int:
    """Give 1 if a finished hand with this sum wins, 0 if it pushes, and -1 if it loses."""
    if total > TWENTY_ONE or dealer == DEALERS_BLACKJACK:
        return -1
    if dealer > TWENTY_ONE:
        return 1
    return (total > dealer) - (total < dealer)


def ways(cards: Sequence[int], start: int) -> list[Way]:
    """List the ways to play the round dealt from `start` with any money, the plainer ones first."""
    last = len(cards)
    at = start + DEALT
    if at > last:
        return [Way(last, 0, "unfinished")]
    total, soft = _FIRST_TWO[cards[start], cards[start + 2]]
    dealer = _FIRST_TWO[cards[start + 1], cards[start + 3]]
    if total == TWENTY_ONE == dealer[0]:
        return [Way(at, 0, "push")]
    if total == TWENTY_ONE:
        return [Way(at, BLACKJACK_PAYS, "blackjack")]
    if dealer[0] == TWENTY_ONE:
        return [Way(at, -BET, "dealer_blackjack")]

    may_double = (total, soft) in DOUBLES
    found = []
    for draws in range(last - at + 1):
        end, gain, outcome = _showdown(cards, at + draws, total, *dealer)
        found.append(Way(end, gain, outcome, draws, "stand"))
        if may_double and draws == 1:
            found.append(Way(end, 2 * gain, outcome, draws, "double"))
        if total == TWENTY_ONE:
            break
        if at + draws == last:
            found.append(Way(last, 0, "unfinished", draws, "hit"))
            if may_double and not draws:
                found.append(Way(last, 0, "unfinished", draws, "double"))
            break
        total, soft = add_value(total, soft, cards[at + draws])
        if total > TWENTY_ONE:
            found.append(Way(at + draws + 1, -BET, "bust", draws + 1, "hit"))
            break
    return found


def _showdown(
    cards: Sequence[int], at: int, player: int, dealer: int, soft: bool
) -> tuple[int, int, Outcome]:
    while dealer < DEALER_STANDS:
        if at == len(cards):
            return at, 0, "unfinished"
        dealer, soft = add_value(dealer, soft, cards[at])
        at += 1
    if dealer > TWENTY_ONE:
        return at, BET, "dealer_bust"
    if dealer == player:
        return at, 0, "push"
    return (at, BET, "win") if player > dealer else (at, -BET, "loss")
