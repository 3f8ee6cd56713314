"""A chart's scales, ticks and lines, as numbers for an SVG template to draw."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from math import ceil, floor, log10

Range = tuple[float, float]

_MOST_TICKS = 5


@dataclass
class Chart:
    """Sizes are in SVG units. The usual ones are narrow, so that labels can be read on a phone."""

    xs: Range
    ys: Range
    x_title: str
    x_ticks: Mapping[float, str]
    y_format: str = "g"
    caption: str = ""
    shapes: list[tuple[str, str]] = field(default_factory=list)
    """Each one's CSS class and its points."""
    width: int = 400
    height: int = 210

    @property
    def y_ticks(self) -> dict[float, str]:
        return {y: format(y, self.y_format) for y in ticks(*self.ys)}

    def x(self, value: float) -> float:
        return round((value - self.xs[0]) / (self.xs[1] - self.xs[0]) * self.width, 1)

    def y(self, value: float) -> float:
        return round((self.ys[1] - value) / (self.ys[1] - self.ys[0]) * self.height, 1)

    def add(self, style: str, points: Iterable[tuple[float, float]]) -> None:
        self.shapes.append((style, " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)))


def ticks(low: float, high: float) -> list[float]:
    """List round numbers between the two, a step of 1, 2 or 5 times a power of ten apart."""
    powers = count(floor(log10((high - low) / _MOST_TICKS)))
    steps = (digit * 10.0**power for power in powers for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= _MOST_TICKS)
    return [step * number for number in range(ceil(low / step), floor(high / step) + 1)]


def whole_ticks(last: int) -> dict[float, str]:
    """Label round whole numbers from 0 to `last`, as for a count of games."""
    return {x: f"{x:,.0f}" for x in ticks(0, last) if x == int(x)}
