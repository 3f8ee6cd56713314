"""How a round may end with an endless shoe, in which every rank always has chance 1/13.

The puzzle's moves are priced so. At a casino's table the prices come from `full_shoe`, and this
gives only the spread of results that the percentile needs.

We first find a hand's gains for one given `end` of the dealer's: a final sum, a bust or a
Blackjack. Given that, the hands of a round are independent. A move is made seeing only the face-up
card, with best play afterwards. Cards are their values, with an ace as 1.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple, TypeVar

from protocol.cards import ACE, RANKS, TWENTY_ONE, VALUE_OF_RANK, VALUES, add_value
from replay.casino import HALF_BET, TENTHS, CasinoTable, Move
from replay.rules import BUST, DEALERS_BLACKJACK, against_dealer, score

CHANCE_OF_VALUE = {value: n / len(RANKS) for value, n in Counter(VALUE_OF_RANK.values()).items()}
# Two different cards come in two orders.
_FIRST_TWO_CARDS = {
    hand: len(set(hand)) * CHANCE_OF_VALUE[hand[0]] * CHANCE_OF_VALUE[hand[1]]
    for hand in combinations_with_replacement(VALUES, 2)
}

T = TypeVar("T")
Chances = Mapping[int, float]
_Finishes = Mapping[tuple[int, int], float]
"""The chance of each final sum of a hand, with its stake in tenths of a bet."""


class Prospect(NamedTuple):
    """How a box's round may yet end."""

    chances: Chances
    """Of each gain, in tenths of a bet."""
    worth: float
    """The mean gain, in bets."""
    variance: float
    """In bets squared."""


@cache
def prospect(table: CasinoTable, hand: tuple[int, ...], upcard: int, move: Move) -> Prospect:
    """Find a move's prospect. With a hole card, the dealer is then known to have no Blackjack."""
    ends = _dealer_in_play(table, upcard)
    return _prospect(_mix((ends[end], _gains(table, hand, upcard, move, end)) for end in ends))


def against_an_ace(table: CasinoTable, hand: Sequence[int], *, insured: bool) -> Prospect:
    """Find the prospect of a first two cards at the moment when insurance is offered."""
    branches = []
    for end, chance in _dealer_showing(table, ACE).items():
        insurance = TENTHS if end == DEALERS_BLACKJACK else -HALF_BET
        gains = _gains_of_deal(table, tuple(hand), ACE, end)
        branches.append((chance, _add_up(gains, {insurance if insured else 0: 1.0})))
    return _prospect(_mix(branches))


@cache
def whole_round(table: CasinoTable) -> Prospect:
    """Find the prospect before the deal, for a player who makes no mistake."""
    return _prospect(_mix(by_dealers_hand(table)))


@cache
def covariance_of_boxes(table: CasinoTable) -> float:
    """Work out how much two boxes' gains vary together, since they face one dealer's hand."""
    mean = whole_round(table).worth
    branches = by_dealers_hand(table)
    return sum(chance * (_prospect(gains).worth - mean) ** 2 for chance, gains in branches)


@cache
def least_variance(table: CasinoTable) -> float:
    """Work out the variance that the deal alone brings, however the round is then played."""
    mean = whole_round(table).worth
    variance = 0.0
    for hand, upcard in product(_FIRST_TWO_CARDS, VALUES):
        ends = _dealer_showing(table, upcard)
        gains = _mix((ends[end], _gains_of_deal(table, hand, upcard, end)) for end in ends)
        chance = _FIRST_TWO_CARDS[hand] * CHANCE_OF_VALUE[upcard]
        variance += chance * (_prospect(gains).worth - mean) ** 2
    return variance


def _add_up(first: Chances, second: Chances) -> Chances:
    """Find the chances of the sum of two independent gains."""
    sums: dict[int, float] = defaultdict(float)
    for one, other in product(first, second):
        sums[one + other] += first[one] * second[other]
    return sums


@cache
def by_dealers_hand(table: CasinoTable) -> list[tuple[float, Chances]]:
    """List the chance of each face-up card and end, with a box's gains there under best play."""
    branches = []
    for upcard in VALUES:
        for end, chance in _dealer_showing(table, upcard).items():
            deals = _FIRST_TWO_CARDS.items()
            gains = _mix((p, _gains_of_deal(table, hand, upcard, end)) for hand, p in deals)
            branches.append((CHANCE_OF_VALUE[upcard] * chance, gains))
    return branches


@cache
def _gains_of_deal(table: CasinoTable, hand: tuple[int, ...], upcard: int, end: int) -> Chances:
    """Find the gains of a first two cards under best play."""
    if score(hand)[0] == TWENTY_ONE:
        return {0 if end == DEALERS_BLACKJACK else table.blackjack_pays: 1.0}
    if end == DEALERS_BLACKJACK and table.hole_card:
        return {-TENTHS: 1.0}
    return _gains(table, hand, upcard, _best_move(table, hand, upcard), end)


@cache
def _best_move(table: CasinoTable, hand: tuple[int, ...], upcard: int, hands: int = 1) -> Move:
    def worth(move: Move) -> float:
        if move in ("split", "surrender"):
            return prospect(table, hand, upcard, move).worth
        return _worth_of_one_hand(table, *score(hand), upcard, move)

    return max(table.moves(hand, upcard, hands), key=worth)


def _gains(table: CasinoTable, hand: Sequence[int], upcard: int, move: Move, end: int) -> Chances:
    if move == "surrender":
        return {-HALF_BET: 1.0}
    if move == "split":  # Splitting again is left out, as it hardly changes the spread.
        each_hand = _paid(_finishes_of_split_hand(table, hand[0], upcard), end)
        return _add_up(each_hand, each_hand)
    return _paid(_finishes(table, *score(hand), upcard, move), end)


@cache
def _worth_of_one_hand(
    table: CasinoTable, total: int, soft: bool, upcard: int, move: Move
) -> float:
    finishes = _finishes(table, total, soft, upcard, move)
    return (
        sum(
            chance * stake * _worth_of_standing(table, final, upcard)
            for (final, stake), chance in finishes.items()
        )
        / TENTHS
    )


@cache
def _worth_of_standing(table: CasinoTable, total: int, upcard: int) -> float:
    ends = _dealer_in_play(table, upcard)
    return sum(chance * against_dealer(total, end) for end, chance in ends.items())


@cache
def _finishes_of_split_hand(table: CasinoTable, value: int, upcard: int) -> _Finishes:
    branches = []
    for second, chance in CHANCE_OF_VALUE.items():
        move = _best_move(table, (value, second), upcard, hands=table.most_hands)
        branches.append((chance, _finishes(table, *score((value, second)), upcard, move)))
    return _mix(branches)


@cache
def _finishes(table: CasinoTable, total: int, soft: bool, upcard: int, move: Move) -> _Finishes:
    if move == "stand":
        return {(min(total, BUST), TENTHS): 1.0}
    hands = [(chance, add_value(total, soft, value)) for value, chance in CHANCE_OF_VALUE.items()]
    if move == "double":
        return _mix((chance, {(min(hand[0], BUST), 2 * TENTHS): 1.0}) for chance, hand in hands)
    return _mix((chance, _finishes_after_hit(table, *hand, upcard)) for chance, hand in hands)


@cache
def _finishes_after_hit(table: CasinoTable, total: int, soft: bool, upcard: int) -> _Finishes:
    moves: list[Move] = ["stand", "hit"] if total < TWENTY_ONE else ["stand"]
    best = max(moves, key=lambda move: _worth_of_one_hand(table, total, soft, upcard, move))
    return _finishes(table, total, soft, upcard, best)


def _paid(finishes: _Finishes, end: int) -> Chances:
    gains: dict[int, float] = defaultdict(float)
    for (total, stake), chance in finishes.items():
        gains[stake * against_dealer(total, end)] += chance
    return gains


@cache
def _dealer_in_play(table: CasinoTable, upcard: int) -> Chances:
    """Work out the chance of each end of the dealer's, given that the player gets to move."""
    ends = dict(_dealer_showing(table, upcard))
    ruled_out = ends.pop(DEALERS_BLACKJACK, 0) if table.hole_card else 0
    return {end: chance / (1 - ruled_out) for end, chance in ends.items()}


@cache
def _dealer_showing(table: CasinoTable, upcard: int) -> Chances:
    """Work out the chance of each end of the dealer's."""
    branches = []
    for second, chance in CHANCE_OF_VALUE.items():
        total, soft = score((upcard, second))
        is_blackjack = total == TWENTY_ONE
        ends = {DEALERS_BLACKJACK: 1.0} if is_blackjack else _dealer_holding(table, total, soft)
        branches.append((chance, ends))
    return _mix(branches)


@cache
def _dealer_holding(table: CasinoTable, total: int, soft: bool) -> Chances:
    if not table.dealer_draws(total, soft):
        return {min(total, BUST): 1.0}
    return _mix(
        (chance, _dealer_holding(table, *add_value(total, soft, value)))
        for value, chance in CHANCE_OF_VALUE.items()
    )


def _mix(branches: Iterable[tuple[float, Mapping[T, float]]]) -> Mapping[T, float]:
    """Add up the chances of several branches, each multiplied by the chance of its branch."""
    mixed: dict[T, float] = defaultdict(float)
    for weight, chances in branches:
        for outcome, chance in chances.items():
            mixed[outcome] += weight * chance
    return dict(mixed)


def _prospect(chances: Chances) -> Prospect:
    worth = sum(chance * gain / TENTHS for gain, chance in chances.items())
    variance = sum(chance * (gain / TENTHS - worth) ** 2 for gain, chance in chances.items())
    return Prospect(chances, worth, variance)
