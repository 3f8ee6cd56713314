"""How unusual a night's luck was, among nights with the same bets.

A night that ties with others takes the middle place among them. Mistakes change how widely luck
varies (one who never doubles has calmer nights), so each is allowed for: through the chances of
every result in a short night, and through the variance in a long one, whose luck is as good as
normal.
"""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from replay.casino import TENTHS, CasinoTable
from replay.endless_shoe import Chances, least_variance, whole_round
from replay.odds import Slip, round_worth

_SHORT_NIGHT = 30  # The most rounds whose every result is worked out.
_STEPS = 120  # In a short night, money counts in so many steps to the largest bet.
_NEGLIGIBLE = 1e-9


class RoundResult(NamedTuple):
    bet: float
    gain: float
    """In tenths of a bet."""
    slips: tuple[Slip, ...]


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
    chances = whole_round(table).chances
    # Each bet is an even number of steps, so that half of it is whole.
    bets = [2 * max(1, round(_STEPS / 2 * each.bet / large[0].bet)) for each in large]
    common = math.gcd(*(round(bet * gain / TENTHS) for bet in bets for gain in chances))
    step = large[0].bet * common / _STEPS  # In money. Every result is a whole number of them.
    luck, deviation = _luck_and_deviation(table, small)
    result, rest = luck / step, _Results.normal(deviation / step)
    for played, bet in zip(reversed(large), reversed(bets), strict=True):
        weight = bet / common / TENTHS
        result += round(weight * played.gain)
        for slip in reversed(played.slips):
            rank = rest.rank_with(_in_steps(slip.taken.chances, weight), result)
            result = rest.result_with(_in_steps(slip.missed.chances, weight), rank)
        rest = rest.with_round(_in_steps(chances, weight))
    return rest.rank(result)


_Steps = list[tuple[int, float]]
"""A round's gains in steps, each with its chance."""


def _in_steps(chances: Chances, weight: float) -> _Steps:
    return sorted((round(weight * gain), chance) for gain, chance in chances.items())


@dataclass(frozen=True)
class _Results:
    """The results of some rounds, each spread evenly over the step that it is the middle of."""

    lowest: float
    below: list[float]
    """`below[i]` is the chance of less than `lowest + i`."""

    @classmethod
    def normal(cls, deviation: float) -> "_Results":
        reach = math.ceil(6 * deviation)
        return cls(-reach - 0.5, [_normal(i - 0.5, deviation) for i in range(-reach, reach + 2)])

    def rank(self, result: float) -> float:
        at, part = divmod(result - self.lowest, 1)
        if not 0 <= at < len(self.below) - 1:
            return float(at >= 0)
        return (1 - part) * self.below[int(at)] + part * self.below[int(at) + 1]

    def rank_with(self, gains: _Steps, result: float) -> float:
        """The rank of a result that includes one more round."""
        return sum(chance * self.rank(result - gain) for gain, chance in gains)

    def result_with(self, gains: _Steps, rank: float) -> float:
        """The result that has this rank, when it includes one more round."""
        low = self.lowest + gains[0][0]
        high = self.lowest + len(self.below) + gains[-1][0]
        while high - low > 1e-4:
            middle = (low + high) / 2
            if self.rank_with(gains, middle) < rank:
                low = middle
            else:
                high = middle
        return (low + high) / 2

    def with_round(self, gains: _Steps) -> "_Results":
        least, most = gains[0][0], gains[-1][0]
        below = [0.0] * (len(self.below) + most - least)
        for gain, chance in gains:
            moved = [0.0] * (gain - least) + self.below + [1.0] * (most - gain)
            below = [so_far + chance * more for so_far, more in zip(below, moved, strict=True)]
        start = max(0, bisect(below, _NEGLIGIBLE) - 1)
        end = bisect(below, 1 - _NEGLIGIBLE) + 1
        return _Results(self.lowest + least + start, below[start:end])
