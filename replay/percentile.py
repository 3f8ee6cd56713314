"""How unusual a night's luck was, among nights with the same bets.

A night that ties with others takes the middle place among them. Mistakes change how widely luck
varies (one who never doubles has calmer nights), so each is allowed for: through the chances of
every result in a short night, and through the variance in a long one, whose luck is as good as
normal.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from replay.casino import TENTHS, CasinoTable
from replay.endless_shoe import Chances, least_variance, whole_round
from replay.odds import Slip, round_worth

_SHORT_NIGHT = 30  # The most rounds whose every result is worked out.
_STEPS = 120  # In a short night, money counts in so many steps to the largest bet.
_WIDEST = 9  # A result hardly ever lies further out than this times the root of the squared bets.
_NEGLIGIBLE = 1e-9


class RoundResult(NamedTuple):
    bet: float
    gain: float
    """In tenths of a bet."""
    slips: Sequence[Slip]


def percentile(table: CasinoTable, night: Sequence[RoundResult]) -> float:
    """Work out the share of nights with worse luck, from 0 to 100."""
    if not night:
        return 50.0
    night = sorted(night, key=lambda each: -each.bet)
    # A night that hangs on a few large bets is short, however many small ones it has.
    if sum((each.bet / night[0].bet) ** 2 for each in night) <= _SHORT_NIGHT:
        return 100 * _short(table, night[:_SHORT_NIGHT], night[_SHORT_NIGHT:])
    return 100 * _normal(*_luck_and_deviation(table, night))


def _luck_and_deviation(table: CasinoTable, night: Sequence[RoundResult]) -> tuple[float, float]:
    worth, usual = round_worth(table), whole_round(table).variance
    luck = variance = squares = 0.0
    for bet, gain, slips in night:
        luck += bet * (gain / TENTHS - worth)
        squares += bet**2
        for slip in slips:
            luck += bet * slip.cost
            variance += bet**2 * (slip.taken.variance - slip.missed.variance)
    return luck, math.sqrt(max(squares * usual + variance, squares * least_variance(table)))


def _normal(value: float, deviation: float) -> float:
    return math.erfc(-value / deviation / math.sqrt(2)) / 2 if deviation else float(value > 0)


def _short(table: CasinoTable, large: Sequence[RoundResult], small: Sequence[RoundResult]) -> float:
    """Turn the result into the one that best play gets with the same luck, and rank that.

    We work back from the last round. At a mistake, the result from there on has some rank among
    all that could follow that move. It is swapped for the result of the same rank after the best
    move. Whatever the player's habits, what comes out is distributed as best play's result.
    """
    import numpy as np

    chances = whole_round(table).chances
    # Each bet is an even number of steps, so that half of it is whole.
    bets = [2 * max(1, round(_STEPS / 2 * each.bet / large[0].bet)) for each in large]
    common = math.gcd(*(round(bet * gain / TENTHS) for bet in bets for gain in chances))
    step = large[0].bet * common / _STEPS  # In money. Every result is a whole number of them.
    luck, deviation = _luck_and_deviation(table, small)
    # Each result is spread evenly between the two edges that it is the middle of.
    reach = math.ceil(6 * deviation / step + _WIDEST * math.hypot(*bets) / common)
    edges = np.arange(-reach, reach + 2) - 0.5

    def with_round(ranks: Any, gains: Chances, weight: float) -> Any:
        """Add a round to the results whose ranks are given at each edge."""
        return sum(
            chance * np.interp(edges - round(weight * gain), edges, ranks)
            for gain, chance in gains.items()
        )

    result, ranks = luck / step, [_normal(edge * step, deviation) for edge in edges.tolist()]
    for played, bet in zip(reversed(large), reversed(bets), strict=True):
        weight = bet / common / TENTHS
        result += round(weight * played.gain)
        for slip in reversed(played.slips):
            rank = np.interp(result, edges, with_round(ranks, slip.taken.chances, weight))
            rank = np.clip(rank, _NEGLIGIBLE, 1 - _NEGLIGIBLE)  # Many results have a rank of 1.
            result = np.interp(rank, with_round(ranks, slip.missed.chances, weight), edges)
        ranks = with_round(ranks, chances, weight)
    return float(np.interp(result, edges, ranks))
