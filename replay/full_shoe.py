"""The exact worth of each move, from a full shoe less the hand and the dealer's face-up card.

Everything comes from `pair_chances`: the chance that the player gets one hand and the dealer
another. Three facts keep this quick.

1. A dealer's hand has the same chance whichever of its cards is face up. So one pass over all pairs
   of hands serves all ten face-up cards.
2. We add up the *payback* of a stake: 2 for a win, 1 for a push and 0 for a loss. A player's bust
   is then 0, and a dealer's bust is whatever chance the dealer's other hands leave. Neither has to
   be listed.
3. A split hand is an unsplit hand, beside a few cards of which we know only whether they pair.

A payback is kept as its mean times the chance of the hand and the face-up card. The payback of a
hit is then the plain sum of those after each card. In an array, a row is a hand of `hand_graph`,
and a column is a face-up card, from the ace to the ten.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from protocol.cards import ACE, TEN, TWENTY_ONE, VALUES
from replay.casino import TENTHS, CasinoTable, Move
from replay.hand_graph import (
    AFTER,
    BY_HARD_SUM,
    HANDS,
    IS_SOFT,
    TOTALS,
    Floats,
    Integers,
    play_out,
    row_of,
)
from replay.pair_chances import MOST_CARDS, NO_FACTOR, Factor, PairChances
from replay.rules import DEALER_STANDS

_WIN = 2  # The payback of a win.
_EVERY_HAND = np.arange(HANDS)
_UPCARDS = [row_of([value]) for value in VALUES]
_BLACKJACK = row_of([ACE, TEN])
_THREADS = ThreadpoolController()


class _Dealer:
    """What the dealer's cards mean for any hand of the player's, against each face-up card."""

    def __init__(self, table: CasinoTable, shoe: Sequence[int]) -> None:
        face_up = np.zeros((HANDS, len(VALUES)))
        face_up[_UPCARDS] = np.eye(len(VALUES))
        scores = zip(TOTALS.tolist(), IS_SOFT.tolist(), strict=True)
        draws = np.array([table.dealer_draws(total, soft) for total, soft in scores])
        orders = play_out(face_up, draws[:, None])

        deals = np.array([*_UPCARDS, _BLACKJACK])
        self._deals = PairChances(shoe, deals)
        self._dealt = face_up[deals]
        self._unbeaten = face_up[deals] - orders[deals]
        self._in_play = self._unbeaten if table.hole_card else self._dealt

        ends = np.flatnonzero((face_up + orders).any(axis=1))
        self._ends = PairChances(shoe, ends)
        self._paybacks = {}
        for total in range(DEALER_STANDS - 1, TWENTY_ONE + 1):  # All sums below 17 fare alike.
            less_than_a_win = 1 + np.sign(TOTALS[ends] - total)
            less_than_a_win[ends == _BLACKJACK] = _WIN
            self._paybacks[total] = _WIN * face_up[ends] - less_than_a_win[:, None] * orders[ends]

    def chance_dealt(self, hands: Integers) -> Floats:
        return self._deals.weighted_sums(hands, self._dealt)

    def chance_without_blackjack(self, hands: Integers) -> Floats:
        return self._deals.weighted_sums(hands, self._unbeaten)

    def chance_in_play(self, hands: Integers, factor: Factor = NO_FACTOR) -> Floats:
        """Find the chance of each hand in a round that no Blackjack ends before the first move."""
        return self._deals.weighted_sums(hands, self._in_play, factor)

    def payback_of_standing(self, hands: Integers, factor: Factor = NO_FACTOR) -> Floats:
        paybacks = np.empty((len(hands), len(VALUES)))
        totals = np.maximum(TOTALS[hands], DEALER_STANDS - 1)
        # On a busy machine, threads make these small products ten times slower.
        with _THREADS.limit(limits=1, user_api="blas"):
            for total, weights in self._paybacks.items():
                if (alike := totals == total).any():
                    paybacks[alike] = self._ends.weighted_sums(hands[alike], weights, factor)
        return paybacks


class FullShoeOdds:
    """The worth of every move on every hand, against every face-up card."""

    def __init__(self, table: CasinoTable, shoe: Sequence[int]) -> None:
        self._table = table
        self._shoe = shoe
        self._dealer = _Dealer(table, shoe)
        self._in_play = self._dealer.chance_in_play(_EVERY_HAND)
        self._worths = self._unsplit_worths()
        self._splits: dict[tuple[int, int], Floats] = {}

    def worth(self, hand: Sequence[int], upcard: int, move: Move, most_hands: int = 2) -> float:
        """Price a move in bets. A split goes on to `most_hands` if it can."""
        if move == "surrender":
            return -0.5
        if move != "split":
            return float(self._worths[move][row_of(hand), upcard - ACE])
        if (hand[0], most_hands) not in self._splits:
            self._splits[hand[0], most_hands] = self._split_worths(hand[0], most_hands)
        return float(self._splits[hand[0], most_hands][upcard - ACE])

    def chance_in_play(self, hand: Sequence[int], upcard: int) -> float:
        """Find the chance of these cards, in one order, and of getting to move on them."""
        return float(self._in_play[row_of(hand), upcard - ACE])

    def chance_of_no_blackjack(self, hand: Sequence[int], upcard: int) -> float:
        """Find the chance that the dealer has no Blackjack, given these cards."""
        row = np.array([row_of(hand)])
        chances = self._dealer.chance_without_blackjack(row) / self._dealer.chance_dealt(row)
        return float(chances[0, upcard - ACE])

    def whole_round(self) -> float:
        """Price the shoe's first round before the deal, with best play and no insurance."""
        worth = 0.0
        for hand in combinations_with_replacement(VALUES, 2):
            row = np.array([row_of(hand)])
            if row[0] == _BLACKJACK:
                pays = self._table.blackjack_pays / TENTHS
                gains = pays * self._dealer.chance_without_blackjack(row)
            else:
                best = [self._best(hand, upcard) for upcard in VALUES]
                lost_at_once = self._dealer.chance_dealt(row) - self._in_play[row]
                gains = self._in_play[row] * best - lost_at_once
            orders = len(set(hand))
            worth += orders * float(gains.sum())
        return worth

    def _best(self, hand: Sequence[int], upcard: int) -> float:
        most_hands = self._table.most_hands_from(hand[0])
        moves = self._table.moves(hand, upcard)
        return max(self.worth(hand, upcard, move, most_hands) for move in moves)

    def _unsplit_worths(self) -> dict[Move, Floats]:
        stand = np.zeros((HANDS + 1, len(VALUES)))  # The last row is for the busts.
        stand[:HANDS] = self._dealer.payback_of_standing(_EVERY_HAND)
        hit = np.zeros((HANDS, len(VALUES)))
        best = stand.copy()
        for rows in reversed(BY_HARD_SUM):
            hit[rows] = best[AFTER[rows]].sum(axis=1)
            may_hit = rows[TOTALS[rows] < TWENTY_ONE]
            best[may_hit] = np.maximum(stand[may_hit], hit[may_hit])
        after_one_card = stand[AFTER].sum(axis=1)
        return {
            "stand": _ratio(stand[:HANDS], self._in_play) - 1,
            "hit": _ratio(hit, self._in_play) - 1,
            "double": 2 * (_ratio(after_one_card, self._in_play) - 1),
        }

    def _split_worths(self, value: int, most_hands: int) -> Floats:
        """Add up the gains of the split hands whose second card pairs, and of the others."""
        not_pairing = [second for second in VALUES if second != value]
        unpaired, paired = _split_hands_expected(self._shoe, value, most_hands)
        gains = self._split_gains(value, not_pairing, unpaired)
        gains += self._split_gains(value, [value], paired)
        return _ratio(gains, self._in_play[row_of([value, value])])

    def _split_gains(self, value: int, seconds: Sequence[int], expected: Factor) -> Floats:
        """Find the payback less the stakes of split hands with one of these second cards.

        Each is played as the unsplit hand of the same cards would be, as far as the table allows.
        """
        hands = [(value, second) for second in seconds]
        firsts = np.array([row_of(hand) for hand in hands])
        moves = np.array([[self._split_move(hand, upcard) for upcard in VALUES] for hand in hands])
        hitting = np.zeros((HANDS + 1, len(VALUES)))  # The last row is for the busts.
        ending = np.zeros_like(hitting)  # The orders in which a hand is the last, times its stake.
        ending[firsts] = moves == "stand"
        for rows_after in AFTER[firsts].T:
            hitting[rows_after] += moves == "hit"
            ending[rows_after] += 2 * (moves == "double")
        hits = (self._worths["hit"] > self._worths["stand"]) & (TOTALS < TWENTY_ONE)[:, None]
        ending = ending[:HANDS] + play_out(hitting[:HANDS], hits)

        lasts = np.flatnonzero(ending.any(axis=1))
        paybacks = ending[lasts] * self._dealer.payback_of_standing(lasts, expected)
        stakes = (1 + (moves == "double")) * self._dealer.chance_in_play(firsts, expected)
        gains: Floats = paybacks.sum(axis=0) - stakes.sum(axis=0)
        return gains

    def _split_move(self, hand: Sequence[int], upcard: int) -> Move:
        moves = self._table.moves(hand, upcard, hands=self._table.most_hands)
        return max(moves, key=lambda move: self.worth(hand, upcard, move))


def _split_hands_expected(
    shoe: Sequence[int], value: int, most_hands: int
) -> tuple[Factor, Factor]:
    """Weigh a split hand by how many such hands a split has: unpaired ones, and paired ones.

    The cards that other hands draw leave this hand's mean unchanged, unless we know something about
    them. All that we know is the pair's other card, and which second cards paired again. So we go
    through each way in which those can fall, with its chance once this hand and the dealer's are
    out of the shoe.
    """
    gone = np.arange(MOST_CARDS + 1)
    cards_left = sum(shoe) - gone[None, :]
    pairing_left = shoe[value - ACE] - gone[:, None]

    def chance(resplits: int, others: int) -> Floats:
        ways = [pairing_left - drawn for drawn in range(1 + resplits)]
        ways += [cards_left - pairing_left - drawn for drawn in range(others)]
        product = np.ones((len(gone), len(gone)))
        for drawn, cards in enumerate(ways):
            product *= np.maximum(cards, 0) / np.maximum(cards_left - drawn, 1)
        return product

    unpaired = np.zeros((len(gone), len(gone)))
    paired = np.zeros_like(unpaired)
    falls = [(0, 0)]  # How many second cards have paired so far, and how many have not.
    while falls:
        resplits, others = falls.pop()
        waiting = 2 + resplits - others
        if waiting and 2 + resplits < most_hands:
            falls += [(resplits + 1, others), (resplits, others + 1)]
            continue
        # No more may be split, so a hand that still waits for its second card takes any.
        any_second_card = waiting * chance(resplits, others)
        paired += any_second_card
        unpaired += any_second_card + others * chance(resplits, others - 1)
    return Factor(value, unpaired), Factor(value, paired)


def _ratio(paybacks: Floats, chances: Floats) -> Floats:
    """Divide by the chances, bar those of hands that the shoe cannot make."""
    return paybacks / np.where(chances > 0, chances, 1)
