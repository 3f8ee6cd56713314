"""How unusual a night's luck was, among nights with the same bets.

Two things would keep a plain comparison from being uniform. Short nights often tie, so a night
takes a place among its equals by lot. And mistakes change how widely luck varies (one who never
doubles has calmer nights), so each is allowed for: exactly in a short night, and through the
variance in a long one, whose luck is as good as normal.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from replay.odds import Chances, Slip, least_variance, whole_round
from replay.rules import BET, DOUBLE_BET

SHORT_NIGHT = 30
"""The most rounds that are worked out exactly."""
_STEPS = 60  # In a short night, bets count in sixtieths of the largest.


class Gamble(NamedTuple):
    bet: float
    gain: int
    """In half bets."""
    slips: tuple[Slip, ...]


def percentile(night: Sequence[Gamble], lot: float) -> float:
    """From 0, the worst luck, to 100. `lot`, from 0 to 1, is the night's place among its equals."""
    if not night:
        return 50.0
    night = sorted(night, key=lambda each: -each.bet)
    # A night that hangs on a few large bets is short, however many small ones it has.
    if sum((each.bet / night[0].bet) ** 2 for each in night) <= SHORT_NIGHT:
        return 100 * _short(night[:SHORT_NIGHT], night[SHORT_NIGHT:], lot)
    luck, deviation = _luck_and_deviation(night)
    return 100 * _normal(luck + (lot - 0.5) * night[-1].bet / BET, deviation)


def _luck_and_deviation(night: Sequence[Gamble]) -> tuple[float, float]:
    _, worth, usual = whole_round()
    luck = variance = squares = 0.0
    for bet, gain, slips in night:
        luck += bet * (gain / BET - worth)
        squares += bet**2
        for slip in slips:
            luck += bet * slip.cost
            variance += bet**2 * (slip.taken.variance - slip.missed.variance)
    return luck, math.sqrt(max(squares * usual + variance, squares * least_variance()))


def _normal(value: float, deviation: float) -> float:
    return math.erfc(-value / deviation / math.sqrt(2)) / 2 if deviation else float(value > 0)


def _short(large: Sequence[Gamble], small: Sequence[Gamble], lot: float) -> float:
    """Turn the result into the one that best play gets with the same luck, and rank that.

    We work back from the last round. At a mistake, the result from there on has some rank among
    all that could follow that move. It is swapped for the result of the same rank after the best
    move. Whatever the player's habits, what comes out is distributed as best play's result.
    """
    weights = [max(1, round(_STEPS * each.bet / large[0].bet)) for each in large]
    common = math.gcd(*weights)
    step = large[0].bet * common / _STEPS / BET  # In money. Every result is a whole number of them.
    luck, deviation = _luck_and_deviation(small)
    result, rest = luck / step + lot - 0.5, _Results.normal(deviation / step)
    for gamble, weight in zip(reversed(large), reversed(weights), strict=True):
        weight //= common
        result += weight * gamble.gain
        for slip in reversed(gamble.slips):
            rank = rest.rank_with(slip.taken.chances, weight, result)
            result = rest.result_with(slip.missed.chances, weight, rank)
        rest = rest.with_round(whole_round().chances, weight)
    return rest.rank(result)


@dataclass(frozen=True)
class _Results:
    """The results of some rounds, each spread evenly over one step so that none tie."""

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

    def rank_with(self, chances: Chances, weight: int, result: float) -> float:
        """The rank of a result that includes one more round."""
        return sum(chance * self.rank(result - weight * gain) for gain, chance in chances.items())

    def result_with(self, chances: Chances, weight: int, rank: float) -> float:
        """The inverse of `rank_with`."""
        low = self.lowest - weight * DOUBLE_BET
        high = self.lowest + len(self.below) + weight * DOUBLE_BET
        while high - low > 1e-4:
            middle = (low + high) / 2
            if self.rank_with(chances, weight, middle) < rank:
                low = middle
            else:
                high = middle
        return (low + high) / 2

    def with_round(self, chances: Chances, weight: int) -> "_Results":
        reach = weight * DOUBLE_BET
        below = [0.0] * (len(self.below) + 2 * reach)
        for gain, chance in chances.items():
            moved = [0.0] * (reach + weight * gain) + self.below + [1.0] * (reach - weight * gain)
            below = [so_far + chance * more for so_far, more in zip(below, moved, strict=True)]
        return _Results(self.lowest - reach, below)
