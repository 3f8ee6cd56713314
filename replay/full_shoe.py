"""The exact worth of each move, from a full shoe less the hand and the dealer's face-up card.

Three facts keep this quick:

1. The order of a hand's cards changes neither its sum nor its chance. So a hand is a count of each
   value, and there are only about 3,000 that are not bust.
2. The chance of a draw is a product over its cards. In logarithms that is a sum, so one matrix
   product gives the chance of every draw of the dealer's from every shoe.
3. The hole card is as likely to be any card whether it is dealt first or last. We deal it last, and
   count a round in which it makes a Blackjack as 0. Dividing by the chance that it does not then
   gives the worth of a move after the dealer has looked.

Worths are in bets. In an array of counts, the last axis runs from the aces to the tens.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from protocol.cards import ACE, SOFT_BONUS, TEN, TWENTY_ONE, VALUES, add_value
from replay.casino import TENTHS, CasinoTable, Move
from replay.rules import BUST, DEALER_STANDS, score

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

_DEALERS_ENDS = np.arange(DEALER_STANDS, BUST + 1)
_ONE_CARD = np.eye(len(VALUES), dtype=np.int64)
_BITS = 5  # A hand's key packs its counts into one integer, with this many bits for each.
_KEY = {value: 1 << _BITS * (value - ACE) for value in VALUES}
_SHOES_AT_ONCE = 128  # Their chances then stay in the processor's cache.
_THREADS = ThreadpoolController()
_CLEARLY_WORSE = 0.02


def _key(hand: Sequence[int]) -> int:
    return sum(_KEY[value] for value in hand)


def _counts(keys: Sequence[int]) -> Counts:
    shifts = _BITS * np.arange(len(VALUES))
    counts: Counts = (np.array(keys, dtype=np.int64)[:, None] >> shifts) % 2**_BITS
    return counts


def _totals(hands: Counts) -> Counts:
    hard: Counts = hands @ np.array(VALUES)
    soft = (hands[:, 0] > 0) & (hard + SOFT_BONUS <= TWENTY_ONE)
    return np.where(soft, hard + SOFT_BONUS, hard)


class _AllHands(NamedTuple):
    """Every hand that is not bust, from no cards upwards."""

    row: dict[int, int]
    """By key."""
    counts: Counts
    after: Counts
    """The row that each further card leads to, or -1 for a bust."""
    by_hard_sum: list[Counts]
    """The rows with each sum, counting aces as 1."""


@cache
def _all_hands() -> _AllHands:
    with_sum: list[list[int]] = [[0]] + [[] for _ in range(TWENTY_ONE)]
    for value in VALUES:
        for hard in range(value, TWENTY_ONE + 1):
            with_sum[hard] += [key + _KEY[value] for key in with_sum[hard - value]]
    keys = [key for level in with_sum for key in level]
    row = {key: at for at, key in enumerate(keys)}
    after = np.array([[row.get(key + card, -1) for card in _KEY.values()] for key in keys])
    levels = [np.array([row[key] for key in level]) for level in with_sum]
    return _AllHands(row, _counts(keys), after, levels)


def _play_out(
    starts: Sequence[Sequence[int]], draws: Callable[[int, int, bool], bool]
) -> dict[int, int]:
    """Find the hands that `starts` can end as, by key, and in how many orders each is drawn.

    `draws` says from a hand's key, sum and softness whether it takes another card.
    """
    ended: dict[int, int] = defaultdict(int)
    playing = {(_key(hand), *score(hand)): 1 for hand in starts}
    while playing:
        drawn: dict[tuple[int, int, bool], int] = defaultdict(int)
        for (key, total, soft), orders in playing.items():
            if total < TWENTY_ONE and draws(key, total, soft):
                for card, more, still_soft in _next_cards(total, soft):
                    drawn[key + card, more, still_soft] += orders
            else:
                ended[key] += orders
        playing = drawn
    return ended


@cache
def _next_cards(total: int, soft: bool) -> list[tuple[int, int, bool]]:
    return [(_KEY[value], *add_value(total, soft, value)) for value in VALUES]


class _Draws:
    """Some sets of cards, and the chance of drawing each, in one given order, from any shoe."""

    def __init__(self, counts: Counts) -> None:
        # Each factor of a chance is a count less the cards already drawn: of one value above the
        # line, and of the whole shoe, in an eleventh column, below it.
        needed = np.column_stack([counts, counts.sum(axis=1)])
        factors = [(at, gone) for at, most in enumerate(needed.max(axis=0)) for gone in range(most)]
        self._column, self._gone = np.array(factors).T
        below = self._column == len(VALUES)
        self._powers = ((needed[:, self._column] > self._gone) * np.where(below, -1.0, 1.0)).T
        self._least = np.where(below, 1, 1e-30)  # The latter stands for 0, which has no logarithm.

    def chances(self, shoes: Counts) -> Floats:
        """Work out the chances, with a row for each shoe and a column for each set."""
        left = np.column_stack([shoes, shoes.sum(axis=1)])[:, self._column] - self._gone
        logarithms: Floats = np.log(np.maximum(left, self._least)) @ self._powers
        return np.exp(logarithms, out=logarithms)


class FullShoeOdds:
    """The worth of every move on every hand, against one face-up card."""

    def __init__(self, table: CasinoTable, shoe: Sequence[int], upcard: int) -> None:
        self._table = table
        self._shoe = np.array(shoe) - _ONE_CARD[upcard - ACE]
        self._makes_blackjack = np.array(
            [score((upcard, hole))[0] == TWENTY_ONE for hole in VALUES], dtype=np.int64
        )
        starts = [(upcard, hole) for hole in VALUES if not self._makes_blackjack[hole - ACE]]
        ended = _play_out(starts, lambda _, total, soft: table.dealer_draws(total, soft))
        dealers = _counts(list(ended))
        self._dealers_draws = _Draws(dealers - _ONE_CARD[upcard - ACE])
        ends_on = np.minimum(_totals(dealers), BUST)[:, None] == _DEALERS_ENDS
        self._orders_by_end = ends_on * np.array(list(ended.values()), dtype=float)[:, None]
        self._worths = self._unsplit_worths()
        hits = self._worths["hit"] > self._worths["stand"]
        self._hits = set(compress(_all_hands().row, hits.tolist()))
        self._splits: dict[tuple[int, int], float] = {}

    def worth(self, hand: Sequence[int], move: Move, most_hands: int = 2) -> float:
        """Price a move, given no dealer's Blackjack. A split goes on to `most_hands` if it can."""
        if move == "surrender":
            return -0.5
        if move == "split":
            if (hand[0], most_hands) not in self._splits:
                self._splits[hand[0], most_hands] = self._split(hand[0], most_hands)
            worth = self._splits[hand[0], most_hands]
        else:
            worth = self._worths[move][_all_hands().row[_key(hand)]]
        return float(worth) / self.chance_of_no_blackjack(hand)

    def chance_of_no_blackjack(self, hand: Sequence[int]) -> float:
        return float(self._no_blackjack(self._shoe - _counts([_key(hand)]))[0])

    def whole_round(self) -> float:
        """Price a round before the player's cards are dealt, with best play and no insurance."""
        hands = list(combinations_with_replacement(VALUES, 2))
        chances = _Draws(_counts([_key(hand) for hand in hands])).chances(self._shoe[None])[0]
        worth = 0.0
        for hand, chance in zip(hands, chances, strict=True):
            safe = self.chance_of_no_blackjack(hand)
            if score(hand)[0] == TWENTY_ONE:
                gain = safe * self._table.blackjack_pays / TENTHS
            else:
                gain = safe * self._best(hand) - (1 - safe)
            orders = 1 if hand[0] == hand[1] else 2
            worth += orders * chance * gain
        return float(worth)

    def _best(self, hand: Sequence[int]) -> float:
        worths = {move: self.worth(hand, move) for move in self._table.moves(hand)}
        # Splitting again cannot rescue a split that is clearly wrong, and is slow to price.
        if "split" in worths and worths["split"] > max(worths.values()) - _CLEARLY_WORSE:
            worths["split"] = self.worth(hand, "split", self._table.most_hands_from(hand[0]))
        return max(worths.values())

    def _no_blackjack(self, shoes: Counts) -> Floats:
        chance: Floats = 1 - (shoes @ self._makes_blackjack) / np.maximum(shoes.sum(axis=-1), 1)
        return chance

    def _standing(self, shoes: Counts, totals: Counts) -> Floats:
        """Price ending on each sum, when the dealer draws from the shoe beside it."""
        worths = -self._no_blackjack(shoes)
        alive = np.flatnonzero(totals <= TWENTY_ONE)
        for start in range(0, len(alive), _SHOES_AT_ONCE):
            rows = alive[start : start + _SHOES_AT_ONCE]
            # On a busy machine, threads make these small products ten times slower.
            with _THREADS.limit(limits=1, user_api="blas"):
                ends = self._dealers_draws.chances(shoes[rows]) @ self._orders_by_end
            gains = np.where(_DEALERS_ENDS == BUST, 1, np.sign(totals[rows, None] - _DEALERS_ENDS))
            worths[rows] = (ends * gains).sum(axis=1)
        return worths

    def _unsplit_worths(self) -> dict[Move, Floats]:
        hands = _all_hands()
        shoes, totals = self._shoe - hands.counts, _totals(hands.counts)
        next_card = np.maximum(shoes, 0) / np.maximum(shoes.sum(axis=1, keepdims=True), 1)
        busting = -self._no_blackjack(shoes[:, None] - _ONE_CARD)

        def after_a_card(rows: Counts, worths: Floats) -> Floats:
            after = hands.after[rows]
            each = next_card[rows] * np.where(after < 0, busting[rows], worths[after])
            mean: Floats = each.sum(axis=1)
            return mean

        stand = self._standing(shoes, totals)
        hit, best = np.zeros_like(stand), stand.copy()
        for rows in reversed(hands.by_hard_sum):
            hit[rows] = after_a_card(rows, best)
            may_hit = rows[totals[rows] < TWENTY_ONE]
            best[may_hit] = np.maximum(stand[may_hit], hit[may_hit])
        double = 2 * after_a_card(np.arange(len(stand)), stand)
        return {"stand": stand, "hit": hit, "double": double}

    def _split(self, value: int, most_hands: int) -> float:
        """Add up the split hands' worths, over each way in which their second cards can fall.

        Cards that another hand draws leave this hand's mean unchanged, unless we know something
        about them. All that we know is which second cards paired again, and which did not.
        """
        unpaired, paired = self._one_split_hand(value, most_taken=2 * (most_hands - 2))

        def beside(worths: Floats, pairs: int, others: int) -> float:
            # A card that does not pair is any card, less the case that it pairs.
            if not others:
                return float(worths[pairs])
            return beside(worths, pairs, others - 1) - beside(worths, pairs + 1, others - 1)

        def dealt_on(pairs: int, others: int) -> float:
            waiting = 2 + pairs - others
            if waiting and 2 + pairs < most_hands:
                return dealt_on(pairs + 1, others) + dealt_on(pairs, others + 1)
            worth = 0.0
            if others:
                worth += others * beside(unpaired, pairs, others - 1)
            if waiting:
                worth += waiting * beside(unpaired + paired, pairs, others)
            return worth

        return dealt_on(0, 0)

    def _one_split_hand(self, value: int, most_taken: int) -> tuple[Floats, Floats]:
        """Price a split hand in two parts: where its second card does not pair, and where it does.

        Entry n is for n more cards of the pair's value going to other hands, times that chance.
        """
        card = _ONE_CARD[value - ACE]
        taken = np.arange(most_taken + 1)[:, None] * card
        shoe = self._shoe - 2 * card
        chances_taken = _Draws(np.vstack([taken, card])).chances(shoe[None])[0, :-1]
        others = [second for second in VALUES if second != value]
        parts = []
        for seconds in others, [value]:
            stakes = self._split_hands_ends(value, seconds)
            hands = _counts(list(stakes))
            chances = _Draws(hands - card).chances(shoe - taken)
            shoes = (shoe - taken)[:, None] - (hands - card)
            totals = np.tile(_totals(hands), len(taken))
            worths = self._standing(shoes.reshape(-1, TEN), totals).reshape(chances.shape)
            parts.append(chances_taken * ((chances * worths) @ np.array(list(stakes.values()))))
        return parts[0], parts[1]

    def _split_hands_ends(self, value: int, seconds: Sequence[int]) -> dict[int, int]:
        """Find what a split hand can end as, each with its orders of drawing times its stake.

        It is played as the unsplit hand of the same cards would be, as far as the table allows.
        """
        row = _all_hands().row
        stakes: dict[int, int] = defaultdict(int)
        played_on = []
        for hand in ((value, second) for second in seconds):
            moves = self._table.moves(hand, hands=self._table.most_hands)
            move = max(moves, key=lambda move: self._worths[move][row[_key(hand)]])
            if move == "hit":
                played_on.append(hand)
            elif move == "stand":
                stakes[_key(hand)] += 1
            else:
                for card in _KEY.values():
                    stakes[_key(hand) + card] += 2
        for key, orders in _play_out(played_on, lambda key, *_: key in self._hits).items():
            stakes[key] += orders
        return stakes


@lru_cache(maxsize=100)
def against(table: CasinoTable, upcard: int) -> FullShoeOdds:
    return FullShoeOdds(table, table.shoe, upcard)


@cache
def whole_round(table: CasinoTable) -> float:
    """Price a shoe's first round, played best."""
    cards = sum(table.shoe)
    return sum(
        count / cards * against(table, upcard).whole_round()
        for upcard, count in zip(VALUES, table.shoe, strict=True)
    )
