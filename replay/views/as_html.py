"""A night's verdict, or a table's chart, as one self-contained page."""

from collections.abc import Iterator
from typing import NamedTuple

import jinja2

from protocol.text import count
from replay import strategy
from replay.money import Money, pretty, signed, to_the_cent, total, with_cents
from replay.rounds import Box, PlayedRound
from replay.verdict import Verdict
from replay.views import sentences
from replay.views.findings import Findings
from replay.views.habits import Habit, habits_of, marks_on
from replay.views.money_chart import money_chart


class _RoundRow(NamedTuple):
    number: int
    line: int
    mine: str
    theirs: str
    bets: str
    won: Money
    so_far: Money
    habits: list[Habit]
    is_priced: bool


def chart(of_the_table: strategy.Chart) -> str:
    return _render("chart.html", chart=strategy.shortened(of_the_table))


def night(findings: Findings, verdict: Verdict) -> str:
    habits = habits_of(verdict)
    of_the_table = strategy.shortened(strategy.chart_of(verdict.night.table))
    rounds = list(_rounds(verdict, habits))
    return _render(
        "night.html",
        findings=findings,
        verdict=verdict,
        review=verdict.review,
        habits=habits,
        money=money_chart(verdict.night, habits),
        chart=of_the_table,
        marks=marks_on(of_the_table, habits),
        rounds=rounds,
        round_of_line={row.line: row.number for row in rounds},
    )


def _render(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("replay.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(signed=signed, cents=with_cents, count=count)
    templates.globals.update(sentences=sentences, strategy=strategy)
    return templates.get_template(template).render(values)


def _rounds(verdict: Verdict, habits: list[Habit]) -> Iterator[_RoundRow]:
    unpriced = {each.line for each in verdict.review.unpriced}
    habits_by_line: dict[int, list[Habit]] = {}
    for habit in habits:
        for line in habit.lines:
            habits_by_line.setdefault(line, []).append(habit)
    so_far: Money = 0
    for number, played in enumerate(verdict.night.rounds, start=1):
        so_far = total([so_far, played.won])
        yield _RoundRow(
            number,
            played.line,
            mine=" / ".join(map(_as_written, played.boxes)),
            theirs=" ".join(played.dealer),
            bets=_bets(played),
            won=to_the_cent(played.won),
            so_far=to_the_cent(so_far),
            habits=habits_by_line.get(played.line, []),
            is_priced=played.line not in unpriced,
        )


def _as_written(box: Box) -> str:
    hands = (
        " ".join(hand.cards) + " double" * hand.doubled + " surrender" * hand.surrendered
        for hand in box.hands
    )
    insurance = " even money" if box.took_even_money else " insurance" * box.insured
    return " and ".join(hands) + insurance


def _bets(played: PlayedRound) -> str:
    return " / ".join(pretty(box.bet) for box in played.boxes)
