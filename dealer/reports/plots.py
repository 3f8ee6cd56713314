"""A run's charts, as shapes for `chart.html` to draw. Line styles carry the meaning, not colour."""

from collections.abc import Collection, Mapping, Sequence
from math import floor, log10

from dealer.lab.scheme import Scheme
from dealer.reports import words
from dealer.score.result import Point
from protocol.charts import Chart, Range, whole_ticks
from protocol.rules import Rules


def running_average(points: Sequence[Point], scheme: Scheme, optimum: float | None) -> Chart:
    levels = [("mark", score) for score, _ in scheme.scale]
    levels += [] if optimum is None else [("best", optimum)]
    # The first games swing too widely to set the range.
    heights = [point.average for point in points[len(points) // 20 :]] + [y for _, y in levels]
    games = points[-1].games
    chart = Chart((0, games), _around(heights), "games", whole_ticks(games))
    known = [(point.games, point.interval) for point in points if point.interval]
    chart.add("band", [(x, y[0]) for x, y in known] + [(x, y[1]) for x, y in reversed(known)])
    for style, level in levels:
        chart.add(style, [(0, level), (games, level)])
    # With its first point twice, the line of a single game is drawn as a dot.
    chart.add("line", [(point.games, point.average) for point in (points[0], *points)])

    marks = [f"{round(score, 2):g} earns {words.points(grade)}" for score, grade in scheme.scale]
    sentences = ["The band is the 95% interval."] if known else []
    sentences += [f"The dashed lines are the marks: {', '.join(marks)}."] if marks else []
    sentences += [] if optimum is None else [f"The dotted line is the optimum, {optimum:.2f}."]
    chart.caption = " ".join(sentences)
    return chart


def reward_spread(rewards: Mapping[int, int], rules: Rules) -> Chart:
    shares = {reward: games / sum(rewards.values()) for reward, games in rewards.items()}
    # A bust and the target stand beside the sums, rather than far off at their rewards.
    places: dict[float, float] = {rules.bust: -1, rules.exactly: rules.target + 2}
    sums: dict[float, str] = {total: str(total) for total in range(2, rules.target, 2)}
    ticks = sums | {place: str(reward) for reward, place in places.items()}
    chart = Chart((-2, rules.target + 3), (0, max(shares.values())), "reward", ticks, ".0%")
    for reward, share in shares.items():
        left, right = (places.get(reward, reward) + side for side in (-0.4, 0.4))
        chart.add("bar", [(left, 0), (left, share), (right, share), (right, 0)])
    return chart


def learning_curve(averages: Mapping[int, float]) -> Chart:
    """Chart the average after so many hands of training."""
    hands, last = max(averages.items())
    chart = _over_training(averages, _around(averages.values()))
    chart.caption = f"The average reward is {last:.2f} after {hands:,} hands."
    return chart


def error_curve(errors: Mapping[int, float]) -> Chart:
    """Chart the error after so many hands of training, beside the error after none."""
    first = errors[0]
    hands, last = max(errors.items())
    # An error that has overflowed, or is no number, is drawn as leaving the top.
    drawn = {x: y if y < 20 * first else 20 * first for x, y in errors.items()}
    chart = _over_training(drawn, (0, 2 * first))
    chart.add("mark", [(x, first) for x in chart.xs])
    chart.caption = f"The error is {last:,.1f} after {hands:,} hands."
    return chart


def _over_training(heights: Mapping[int, float], ys: Range) -> Chart:
    """Draw a line over the hands of training, with a tick at each power of ten."""
    points = [(log10(hands or 1), heights[hands]) for hands in sorted(heights)]
    powers = range(floor(points[0][0]), floor(points[-1][0]) + 2)
    units = "", "k", "M", "G", "T"
    ticks: dict[float, str] = {x: f"{10 ** (x % 3)}{units[x // 3]}" for x in powers}
    chart = Chart((powers[0], powers[-1]), ys, "hands of training", ticks)
    chart.add("line", [points[0], *points])
    return chart


def _around(heights: Collection[float]) -> Range:
    return min(heights) - 0.5, max(heights) + 0.5
