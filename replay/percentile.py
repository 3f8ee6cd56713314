"""How unusual a night's luck was, among nights with the same bets.

A night that ties with others takes the middle place among them. Mistakes change how widely luck
varies (one who never doubles has calmer nights), so each is allowed for: through the chances of
every result in a short night, and through the variance in a long one, whose luck is as good as
normal. So is the one dealer's hand that all the boxes of a round win or lose against.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from replay.casino import TENTHS, CasinoTable
from replay.endless_shoe import (
    Chances,
    covariance_of_boxes,
    gains_of_boxes,
    least_variance,
    whole_round,
)
from replay.odds import round_worth
from replay.slips import Slip

_SHORT_NIGHT = 30  # The most rounds whose every result is worked out.
_STEPS = 120  # In a short night, money counts in so many steps to the largest round's bets.
_WIDEST = 9  # A result hardly ever lies further out than this times the root of the squared bets.
_NEGLIGIBLE = 1e-9


class BoxResult(NamedTuple):
    bet: float
    gain: float
    """In tenths of a bet."""
    slips: Sequence[Slip]


RoundResult = Sequence[BoxResult]


def percentile(table: CasinoTable, night: Sequence[RoundResult]) -> float:
    """Work out the share of nights with worse luck, from 0 to 100."""
    if not night:
        return 50.0
    night = sorted(night, key=_all_bets, reverse=True)
    largest = _all_bets(night[0])
    # A night that hangs on a few large bets is short, however many small ones it has.
    if sum((_all_bets(boxes) / largest) ** 2 for boxes in night) <= _SHORT_NIGHT:
        return 100 * _rank_of_short_night(table, night[:_SHORT_NIGHT], night[_SHORT_NIGHT:])
    return 100 * _normal(*_luck_and_deviation(table, night))


def variance_of_round(table: CasinoTable, bets: Sequence[float]) -> float:
    """Work out the variance of a round with these bets on its boxes, played best."""
    squares = sum(bet**2 for bet in bets)
    variance = squares * whole_round(table).variance
    if len(bets) > 1:
        variance += (sum(bets) ** 2 - squares) * covariance_of_boxes(table)
    return variance


def _all_bets(boxes: RoundResult) -> float:
    return sum(box.bet for box in boxes)


def _luck_and_deviation(table: CasinoTable, night: Sequence[RoundResult]) -> tuple[float, float]:
    if not night:
        return 0, 0
    worth = round_worth(table)
    luck = variance = squared_bets = 0.0
    for boxes in night:
        variance += variance_of_round(table, [box.bet for box in boxes])
        for bet, gain, slips in boxes:
            luck += bet * (gain / TENTHS - worth)
            squared_bets += bet**2
            for slip in slips:
                luck += bet * slip.cost
                variance += bet**2 * (slip.taken.variance - slip.missed.variance)
    return luck, math.sqrt(max(variance, squared_bets * least_variance(table)))


def _normal(value: float, deviation: float) -> float:
    return math.erfc(-value / deviation / math.sqrt(2)) / 2 if deviation else float(value > 0)


def _rank_of_short_night(
    table: CasinoTable, large: Sequence[RoundResult], small: Sequence[RoundResult]
) -> float:
    """Turn the result into the one that best play gets with the same luck, and rank that.

    We work back from the last round. At a mistake, the result from there on has some rank among
    all that could follow that move. It is swapped for the result of the same rank after the best
    move. Whatever the player's habits, what comes out is distributed as best play's result. The
    `small` rounds only blur it, by the normal curve.
    """
    import numpy as np

    step, weights = _grid(table, large)
    luck, deviation = _luck_and_deviation(table, small)
    spread = TENTHS * math.hypot(*map(sum, weights))
    reach = math.ceil(6 * deviation / step + _WIDEST * spread)
    # Each result is spread evenly between the two edges that it is the middle of.
    edges = np.arange(-reach, reach + 2) - 0.5

    def ranks_with(ranks: Any, gains: Chances, weight: float = 1) -> Any:
        """Add one more gain to the results whose ranks are given at each edge."""
        return sum(
            chance * np.interp(edges - round(weight * gain), edges, ranks)
            for gain, chance in gains.items()
        )

    def without_slip(result: float, slip: Slip, ranks: Any, weight: float) -> float:
        rank = np.interp(result, edges, ranks_with(ranks, slip.taken.chances, weight))
        rank = np.clip(rank, _NEGLIGIBLE, 1 - _NEGLIGIBLE)  # Many results have a rank of 1.
        return float(np.interp(rank, ranks_with(ranks, slip.missed.chances, weight), edges))

    result = luck / step
    ranks = [_normal(edge * step, deviation) for edge in edges.tolist()]
    for boxes, of_boxes in zip(reversed(large), reversed(weights), strict=True):
        ranks_of_later_rounds = ranks
        for done, (box, weight) in enumerate(zip(boxes, of_boxes, strict=True), start=1):
            result += round(weight * box.gain)
            for slip in reversed(box.slips):
                result = without_slip(result, slip, ranks, weight)
            ranks = ranks_with(ranks_of_later_rounds, gains_of_boxes(table, of_boxes[:done]))
    return float(np.interp(result, edges, ranks))


def _grid(
    table: CasinoTable, night: Sequence[RoundResult]
) -> tuple[float, list[tuple[float, ...]]]:
    """Choose a step of money in which every result is whole. The first round must be the largest.

    Also give each box's weight, which turns its gain in tenths of a bet into steps.
    """
    largest = _all_bets(night[0])
    # Each bet is an even number of the smallest steps, so that half of it is whole.
    bets = [[2 * max(1, round(_STEPS / 2 * box.bet / largest)) for box in boxes] for boxes in night]
    gains = whole_round(table).chances
    common = math.gcd(
        *(round(bet * gain / TENTHS) for each in bets for bet in each for gain in gains)
    )
    weights = [tuple(bet / common / TENTHS for bet in each) for each in bets]
    return largest * common / _STEPS, weights
