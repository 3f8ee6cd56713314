"""A run's charts, as SVG to put inline. Line styles and labels carry the meaning, not colour."""

import io
from collections.abc import Mapping, Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from dealer.grading.result import Point
from dealer.grading.scheme import Scheme
from dealer.reports import words
from protocol.rules import Rules

_INK, _GREY = "#14532d", "#555555"
_SIZE = 4.6, 2.9  # Inches: narrow, so that the labels can still be read on a phone.


def running_average(points: Sequence[Point], scheme: Scheme, optimum: float | None) -> str:
    axes = _axes()
    axes.plot(
        [point.games for point in points],
        [point.average for point in points],
        color=_INK,
        marker="o" if len(points) == 1 else "",
        label="average so far",
    )
    if known := [(point.games, *point.interval) for point in points if point.interval]:
        games, lows, highs = zip(*known, strict=True)
        axes.fill_between(games, lows, highs, color=_INK, alpha=0.18, lw=0, label="95% interval")
    if optimum is not None:
        axes.axhline(optimum, color="black", lw=1, ls=":", label=f"optimum, {optimum:.2f}")
    for place, (score, grade) in enumerate(reversed(scheme.scale)):
        style = "-." if place else "--"
        label = f"{round(score, 2):g} earns {words.points(grade)}"
        axes.axhline(score, color=_GREY, lw=0.9, ls=style, label=label)
    # The first games swing too widely to set the range.
    heights = [point.average for point in points[len(points) // 20 :]]
    heights += [score for score, _ in scheme.scale] + ([] if optimum is None else [optimum])
    axes.set(
        xlabel="games", xlim=(0, points[-1].games), ylim=(min(heights) - 0.5, max(heights) + 0.5)
    )
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.legend(
        loc="lower center",
        bbox_to_anchor=(0.47, 1),
        ncols=3,
        frameon=False,
        fontsize=8.5,
        columnspacing=1,
    )
    return _svg(axes, "running-average")


def reward_spread(rewards: Mapping[int, int], rules: Rules) -> str:
    games = sum(rewards.values())
    # A bust and the target stand beside the sums, rather than far off at their rewards.
    places: dict[float, float] = {rules.bust: -0.5, rules.exactly: rules.target + 1.5}
    axes = _axes()
    axes.bar([places.get(r, r) for r in rewards], [n / games for n in rewards.values()], color=_INK)
    sums = range(2, rules.target, 2)
    ends = f"{rules.bust}\nbust", f"{rules.exactly}\nfor {rules.target}"
    axes.set_xticks([*places.values(), *sums], [*ends, *map(str, sums)])
    axes.set(xlabel="reward", ylabel="share of games", xlim=(-1.5, rules.target + 2.5))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _svg(axes, "reward-spread")


def _axes() -> Axes:
    axes = Figure(figsize=_SIZE, layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _svg(axes: Axes, name: str) -> str:
    text = io.StringIO()
    figure = axes.figure
    assert isinstance(figure, Figure)
    # A fixed salt makes the same run give the same page, and keeps two charts' ids apart.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    svg = text.getvalue()
    return svg[svg.index("<svg") :]
