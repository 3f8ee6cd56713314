"""The night's money round by round, beside what best play expects."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from protocol.charts import Chart, whole_ticks
from replay.night import Night
from replay.odds import round_worth
from replay.percentile.luck import variance_of_round
from replay.views.habits import Habit

_ORDINARY = 1.036  # Standard deviations, from the 15th percentile of luck to the 85th.
_SIZE = 10_000  # The page stretches the chart, and places its labels by hundredths of a percent.
_MOST_DOTS = 40


class Dot(NamedTuple):
    """A round with a mistake. `habit` is the costliest one in it."""

    round: int
    money: float
    habit: Habit


class MoneyChart(NamedTuple):
    chart: Chart
    dots: dict[int, Dot]
    """By line. A long night has them only for its costliest habits."""


def money_chart(night: Night, habits: Sequence[Habit]) -> MoneyChart:
    bets = [[float(box.bet) for box in played.boxes] for played in night.rounds]
    worth = round_worth(night.table)
    yours = [0, *accumulate(float(played.won) for played in night.rounds)]
    expected = [0, *accumulate(sum(each) * worth for each in bets)]
    variances = [0, *accumulate(variance_of_round(night.table, each) for each in bets)]
    reaches = [_ORDINARY * math.sqrt(variance) for variance in variances]
    above = [middle + reach for middle, reach in zip(expected, reaches, strict=True)]
    below = [middle - reach for middle, reach in zip(expected, reaches, strict=True)]

    rounds = len(night.rounds)
    heights = (min(yours + below), max(yours + above))
    chart = Chart(
        (0, rounds), heights, "round", whole_ticks(rounds), "+,.10g", width=_SIZE, height=_SIZE
    )
    chart.add("ordinary", [*enumerate(above), *reversed(list(enumerate(below)))])
    chart.add("expected", enumerate(expected))
    chart.add("yours", enumerate(yours))

    round_of_line = {played.line: number for number, played in enumerate(night.rounds, start=1)}
    dots: dict[int, Dot] = {}
    for habit in habits:
        for line in habit.lines:
            if line not in dots and len(dots) < _MOST_DOTS:
                dots[line] = Dot(round_of_line[line], yours[round_of_line[line]], habit)
    return MoneyChart(chart, dots)
