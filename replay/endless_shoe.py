"""How a round may end with an endless shoe, in which every rank always has chance 1/13.

The puzzle's moves are priced so. At a casino's table the prices come from `full_shoe`, and this
gives only the spread of results that the percentile needs.

A move is made seeing only the dealer's first card, knowing that the dealer has no Blackjack, and
with best play afterwards. Cards are their values, with an ace as 1.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, TypeVar

from protocol.cards import ACE, RANKS, TEN, TWENTY_ONE, VALUE_OF_RANK, add_value
from replay.casino import HALF_BET, TENTHS, CasinoTable, Move
from replay.rules import BUST, against_dealer, score

_SHOE = {value: n / len(RANKS) for value, n in Counter(VALUE_OF_RANK.values()).items()}

T = TypeVar("T")
Chances = Mapping[int, float]
_Finishes = Mapping[tuple[int, int], float]
"""The chance of each final sum of a hand, with its stake in tenths of a bet."""


class Prospect(NamedTuple):
    """How a round may yet end."""

    chances: Chances
    """Of each gain, in tenths of a bet."""
    worth: float
    """The mean gain, in bets."""
    variance: float
    """In bets squared."""


def prospect(table: CasinoTable, hand: Sequence[int], upcard: int, move: Move) -> Prospect:
    if move == "surrender":
        return _prospect({-HALF_BET: 1.0})
    if move == "split":
        return _split_once(table, hand[0], upcard)
    return _one_hand(table, *score(hand), upcard, move)


def before_the_look(table: CasinoTable, hand: Sequence[int], *, insured: bool) -> Prospect:
    """Find a hand's prospect against an ace, before the dealer looks for Blackjack."""
    return _prospect(_dealt(table, hand, ACE, HALF_BET if insured else 0))


@cache
def whole_round(table: CasinoTable) -> Prospect:
    """Find the prospect before the deal, for a player who makes no mistake."""
    return _prospect(_mix(_deals(table)))


@cache
def least_variance(table: CasinoTable) -> float:
    """Work out the variance that the deal alone brings, however the round is then played."""
    mean = whole_round(table).worth
    return sum(chance * (_prospect(ends).worth - mean) ** 2 for chance, ends in _deals(table))


@cache
def _deals(table: CasinoTable) -> list[tuple[float, Chances]]:
    """List the chance of each deal, with the chances of its gains under best play."""
    return [
        (len({a, b}) * _SHOE[a] * _SHOE[b] * _SHOE[upcard], _dealt(table, (a, b), upcard))
        for a, b, upcard in product(_SHOE, repeat=3)
        if a <= b  # Two different cards come in two orders.
    ]


def _dealt(table: CasinoTable, hand: Sequence[int], upcard: int, insurance: int = 0) -> Chances:
    if score(hand)[0] == TWENTY_ONE:
        played: Chances = {table.blackjack_pays: 1.0}
        beaten = 0
    else:
        played = prospect(table, hand, upcard, _best_move(table, hand, upcard)).chances
        beaten = -TENTHS
    safe = 1 - {ACE: _SHOE[TEN], TEN: _SHOE[ACE]}.get(upcard, 0)
    played = {gain - insurance: chance for gain, chance in played.items()}
    return _mix([(safe, played), (1 - safe, {beaten + 2 * insurance: 1.0})])


def _best_move(table: CasinoTable, hand: Sequence[int], upcard: int, hands: int = 1) -> Move:
    return max(table.moves(hand, hands), key=lambda m: prospect(table, hand, upcard, m).worth)


@cache
def _one_hand(table: CasinoTable, total: int, soft: bool, upcard: int, move: Move) -> Prospect:
    finishes = _finishes(table, total, soft, upcard, move)
    dealer = _dealer_showing(table, upcard)
    return _prospect(_mix((chance, _paid(finishes, end)) for end, chance in dealer.items()))


@cache
def _split_once(table: CasinoTable, value: int, upcard: int) -> Prospect:
    """Find a split's prospect. Splitting again is left out, as it hardly changes the spread."""

    def played_best(hand: Sequence[int]) -> _Finishes:
        move = _best_move(table, hand, upcard, hands=table.most_hands)
        return _finishes(table, *score(hand), upcard, move)

    finishes = _mix((chance, played_best((value, second))) for second, chance in _SHOE.items())
    gains: dict[int, float] = defaultdict(float)
    for end, chance in _dealer_showing(table, upcard).items():
        for (first, p), (second, q) in product(_paid(finishes, end).items(), repeat=2):
            gains[first + second] += chance * p * q
    return _prospect(dict(gains))


@cache
def _finishes(table: CasinoTable, total: int, soft: bool, upcard: int, move: Move) -> _Finishes:
    if move == "stand":
        return {(min(total, BUST), TENTHS): 1.0}
    hands = [(chance, add_value(total, soft, value)) for value, chance in _SHOE.items()]
    if move == "double":
        return _mix((p, {(min(hand[0], BUST), 2 * TENTHS): 1.0}) for p, hand in hands)
    return _mix((p, _played_on(table, *hand, upcard)) for p, hand in hands)


@cache
def _played_on(table: CasinoTable, total: int, soft: bool, upcard: int) -> _Finishes:
    moves: list[Move] = ["stand", "hit"] if total < TWENTY_ONE else ["stand"]
    best = max(moves, key=lambda move: _one_hand(table, total, soft, upcard, move).worth)
    return _finishes(table, total, soft, upcard, best)


def _paid(finishes: _Finishes, dealer: int) -> Chances:
    gains: dict[int, float] = defaultdict(float)
    for (total, stake), chance in finishes.items():
        gains[stake * against_dealer(total, dealer)] += chance
    return gains


@cache
def _dealer_showing(table: CasinoTable, upcard: int) -> Chances:
    """Work out the chance of each final sum of the dealer's, given no Blackjack."""
    holes = {hole: p for hole, p in _SHOE.items() if score((upcard, hole))[0] != TWENTY_ONE}
    safe = sum(holes.values())
    return _mix((p / safe, _dealer_holding(table, *score((upcard, v)))) for v, p in holes.items())


@cache
def _dealer_holding(table: CasinoTable, total: int, soft: bool) -> Chances:
    if not table.dealer_draws(total, soft):
        return {min(total, BUST): 1.0}
    return _mix((p, _dealer_holding(table, *add_value(total, soft, v))) for v, p in _SHOE.items())


def _mix(branches: Iterable[tuple[float, Mapping[T, float]]]) -> Mapping[T, float]:
    mixed: dict[T, float] = defaultdict(float)
    for weight, chances in branches:
        for end, chance in chances.items():
            mixed[end] += weight * chance
    return dict(mixed)


def _prospect(chances: Chances) -> Prospect:
    worth = sum(chance * gain / TENTHS for gain, chance in chances.items())
    variance = sum(chance * (gain / TENTHS - worth) ** 2 for gain, chance in chances.items())
    return Prospect(chances, worth, variance)
