"""How much luck some rounds had, and how widely luck varies over such rounds.

Mistakes change the spread: one who never doubles has calmer nights. So do several boxes, which all
win or lose against one hand of the dealer's.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from replay.casino import TENTHS, CasinoTable
from replay.endless_shoe import covariance_of_boxes, least_variance, whole_round
from replay.odds import round_worth
from replay.slips import Slip


class BoxResult(NamedTuple):
    bet: float
    gain: float
    """In tenths of a bet."""
    slips: Sequence[Slip]


RoundResult = Sequence[BoxResult]


class Luck(NamedTuple):
    """Both are in money."""

    amount: float
    deviation: float


def luck_of(table: CasinoTable, rounds: Sequence[RoundResult]) -> Luck:
    if not rounds:
        return Luck(0, 0)
    worth = round_worth(table)
    amount = 0.0
    variance = 0.0
    squared_bets = 0.0
    for boxes in rounds:
        variance += variance_of_round(table, [box.bet for box in boxes])
        for bet, gain, slips in boxes:
            amount += bet * (gain / TENTHS - worth)
            squared_bets += bet**2
            for slip in slips:
                amount += bet * slip.cost
                variance += bet**2 * (slip.taken.variance - slip.missed.variance)
    return Luck(amount, math.sqrt(max(variance, squared_bets * least_variance(table))))


def variance_of_round(table: CasinoTable, bets: Sequence[float]) -> float:
    """Work out the variance of a round with these bets on its boxes, played best."""
    squares = sum(bet**2 for bet in bets)
    variance = squares * whole_round(table).variance
    if len(bets) > 1:
        variance += (sum(bets) ** 2 - squares) * covariance_of_boxes(table)
    return variance


def all_bets(boxes: RoundResult) -> float:
    return sum(box.bet for box in boxes)


def normal_rank(amount: float, deviation: float) -> float:
    """Give the share of a normal curve around 0 that lies below an amount."""
    return math.erfc(-amount / deviation / math.sqrt(2)) / 2 if deviation else float(amount > 0)
