"""The running average at a fixed number of points along a run, for a chart."""

from typing import NamedTuple

from dealer.grading.estimate import Interval
from dealer.grading.tally import Tally
from dealer.table import Game

_POINTS = 200


class Point(NamedTuple):
    games: int
    average: float
    interval: Interval | None


class History:
    """A table's watcher. It thins its points as the run grows, since a run may stop at any time."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._points: list[Point] = []
        self._step = 1

    def __call__(self, game: Game) -> None:
        if game.number % self._step == 0:
            self._points.append(self._now())
            if len(self._points) == _POINTS:
                self._points = self._points[1::2]
                self._step *= 2

    def points(self) -> list[Point]:
        return self._points + ([self._now()] if self._tally.games % self._step else [])

    def _now(self) -> Point:
        return Point(self._tally.games, self._tally.mean, self._tally.interval())
