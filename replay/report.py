"""A night's verdict as one self-contained HTML page."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

import jinja2

from protocol.cards import VALUE_OF_RANK
from protocol.text import count
from replay import views
from replay.endless_shoe import whole_round
from replay.errors import line_numbers
from replay.money import Money, in_cents, pretty, signed, total, with_cents
from replay.odds import round_worth
from replay.rounds import PlayedRound
from replay.rules import hand_score
from replay.verdict import Mistake, Verdict

_ORDINARY = 1.036  # Standard deviations, from the 15th percentile of luck to the 85th.
_MOST_DOTS = 60


class _Lesson(NamedTuple):
    """One mistake, and each time that it was made."""

    position: str
    times: list[Mistake]
    """The costliest first."""
    cost: Money


_Point = tuple[float, float]
"""A place in the chart, in percent from its top left."""


class _MoneyChart(NamedTuple):
    yours: list[_Point]
    expected: list[_Point]
    ordinary: list[_Point]
    """The outline of the band in which ordinary luck keeps best play."""
    mistakes: list[_Point]
    money_ticks: list[tuple[float, str]]
    round_ticks: list[tuple[float, str]]


def as_html(replay: views.Findings, verdict: Verdict) -> str:
    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(signed=signed, cents=with_cents, pretty=pretty, count=count)
    page = templates.from_string((files("replay") / "report.html").read_text(encoding="utf-8"))
    return page.render(
        views=views,
        line_numbers=line_numbers,
        replay=replay,
        verdict=verdict,
        review=verdict.review,
        most_dots=_MOST_DOTS,
        chart=_chart(verdict),
        lessons=_lessons(verdict.lessons),
        rounds=_rounds(verdict),
    )


def _lessons(mistakes: Sequence[Mistake]) -> list[_Lesson]:
    alike = defaultdict(list)
    for mistake in mistakes:
        alike[_position(mistake), mistake.move, mistake.better].append(mistake)
    lessons = [
        _Lesson(position, times, total(each.cost for each in times))
        for (position, _, _), times in alike.items()
    ]
    return sorted(lessons, key=lambda lesson: lesson.cost, reverse=True)


def _position(mistake: Mistake) -> str:
    """Name a position as a strategy chart does, so that 10 6 and 9 7 against a king are one."""
    if mistake.move == "insurance":
        return "Insurance against an ace"
    points, soft = hand_score(mistake.hand)
    if "split" in (mistake.move, mistake.better):
        hand = f"A pair of {_value(mistake.hand[0])}s"
    else:
        hand = f"{'Soft' if soft else 'Hard'} {points}"
    upcard = _value(mistake.dealer)
    return f"{hand} against {'an' if upcard in ('ace', '8') else 'a'} {upcard}"


def _value(rank: str) -> str:
    return "ace" if rank == "A" else str(VALUE_OF_RANK[rank])


def _rounds(verdict: Verdict) -> Iterator[tuple[PlayedRound, str | None, Money, Money]]:
    """Give each round, with a word on its play, what it won, and the night's result so far."""
    words = {each.line: "not priced" for each in verdict.review.unpriced}
    words |= {mistake.line: "mistake" for mistake in verdict.lessons}
    so_far: Money = 0
    for played in verdict.night:
        so_far = total([so_far, played.won])
        yield played, words.get(played.line), in_cents([(played.won, 1)]), in_cents([(so_far, 1)])


def _chart(verdict: Verdict) -> _MoneyChart:
    table, rounds = verdict.table, verdict.night
    bets = [float(played.bet) for played in rounds]
    yours = [0, *accumulate(float(each.won) for each in rounds)]
    expected = [0, *accumulate(bet * round_worth(table) for bet in bets)]
    variances = [0, *accumulate(bet**2 * whole_round(table).variance for bet in bets)]
    reach = [_ORDINARY * math.sqrt(variance) for variance in variances]
    above = [middle + way for middle, way in zip(expected, reach, strict=True)]
    below = [middle - way for middle, way in zip(expected, reach, strict=True)]

    lowest, highest = min(yours + below), max(yours + above)
    step = _round_step((highest - lowest) / 6)
    bottom, top = math.floor(lowest / step), math.ceil(highest / step)

    def place(number: int, money: float) -> _Point:
        height = (top - money / step) / (top - bottom)
        return round(100 * number / len(rounds), 2), round(100 * height, 2)

    def line(amounts: Sequence[float]) -> list[_Point]:
        return [place(number, money) for number, money in enumerate(amounts)]

    dotted = {mistake.line for mistake in verdict.lessons[:_MOST_DOTS]}
    every = max(1, int(_round_step(len(rounds) / 6)))
    return _MoneyChart(
        yours=line(yours),
        expected=line(expected),
        ordinary=line(above) + line(below)[::-1],
        mistakes=[place(n, yours[n]) for n, each in enumerate(rounds, 1) if each.line in dotted],
        money_ticks=[
            (place(0, tick * step)[1], f"{tick * step:+,.10g}" if tick else "0")
            for tick in range(bottom, top + 1)
        ],
        round_ticks=[(place(n, 0)[0], f"{n:,}") for n in range(every, len(rounds) + 1, every)],
    )


def _round_step(least: float) -> float:
    """Round up to 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)
