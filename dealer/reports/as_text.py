"""Results and comparisons as plain text, for a terminal or a feedback file."""

from __future__ import annotations

from textwrap import indent
from typing import TYPE_CHECKING

from dealer.reports import words
from dealer.reports.words import ShowCommand
from dealer.score.result import Result
from protocol.rules import LAB_RULES
from protocol.text import count, printable, table

if TYPE_CHECKING:
    from dealer.score.comparison import Comparison
    from dealer.score.review import SkillReview

_ENDINGS = {"ok": "", "quit": ", then quit", "not_started": ", as it did not start"}


def summary(result: Result, show: ShowCommand | None = None) -> str:
    """Give the figures, the steps and the review. The seed is shown if the result has one."""
    rows = []
    if result.average is not None:
        rows += [("Average", f"{result.average:.3f}  ({words.interval(result.interval)})")]
    if result.status != "ok":
        rows += [("Grade", "none, as the run did not finish")]
    elif result.grade is not None:
        by_skill = "  (by skill)" if result.scheme.grade_by == "skill" else ""
        rows += [("Grade", words.points(result.grade) + by_skill)]
    if result.games:
        rows += [("Busts", f"{result.busts / result.games:.1%}")]
        rows += [(f"{result.rules.target}s", f"{result.twenty_ones / result.games:.1%}")]
    parts = [*_opening(result, rows, show), *_steps(result, show), _printed(result)]
    if result.review and result.games and result.status in ("ok", "quit"):
        parts += _review(result.review, show)
    return words.paragraphs(*parts)


def checked(result: Result, show: ShowCommand | None, guaranteed: float | None) -> str:
    """Give the steps alone. `guaranteed` is the grade that they earn, if the scale names steps."""
    verdict = []
    if result.status != "ok":
        verdict.append("No step can hold until the player finishes its run.")
    elif result.check and result.check.passes:
        verdict.append("All steps hold.")
    if guaranteed is not None:
        verdict.append(
            f"The steps that hold earn a grade of at least {words.points(guaranteed)}, if they also"
            " hold on the graded cards."
        )
    found = _steps(result, show, always_working=True)
    return words.paragraphs(*_opening(result, [], show), *found, verdict, _printed(result))


def remarks(result: Result) -> list[str]:
    """List the error and the warnings."""
    suspicious = [words.SUSPICIOUS] if result.review and result.review.suspicious else []
    errors = [f"Error: {result.error}"] if result.error else []
    return errors + [f"Warning: {printable(each)}" for each in (*result.warnings, *suspicious)]


def full(result: Result, show: ShowCommand | None = None) -> str:
    return "\n\n".join([*remarks(result), summary(result, show)])


def one_line(result: Result) -> str:
    if result.status == "ok":
        outcome = (
            f"{count(result.games, 'game')}, average {words.figure(result.average)}"
            f" ({words.interval(result.interval)}), grade {words.points(result.grade) or 'unknown'}"
        )
    else:
        outcome = f"{result.status}, {words.cause(result.error)}"
    reached = []
    if result.check and result.status == "ok":
        from dealer.reports import steps

        reached.append(steps.in_brief(result.check))
    parts = [outcome, *reached, *result.warnings, f"seed {printable(result.seed or '')}"]
    return f"{printable(result.player)}: {'; '.join(parts)}"


def compared(comparison: Comparison, shows: tuple[ShowCommand | None, ShowCommand | None]) -> str:
    names = [_heading(comparison.a), _heading(comparison.b)]
    for at, result in enumerate((comparison.a, comparison.b)):
        if comparison.skills:
            names[at] += f", skill {comparison.skills[at]:.3f}, average {result.average:.3f}"
    rows = [("A", names[0]), ("B", names[1])]
    if comparison.difference is not None:
        bounds = comparison.interval
        interval = f"95% interval {bounds[0]:+.4f} to {bounds[1]:+.4f}" if bounds else "no interval"
        rows.append(("A less B", f"{comparison.difference:+.4f} in skill  ({interval})"))
    partings = ["Where they first part"] if comparison.partings else []
    for each in comparison.partings:
        partings += [
            f"  With {words.ranks(each.hand)} ({words.hand(each.total, each.soft)}),"
            f" A {words.did(each.moves[0])} in its game {each.games[0]} and"
            f" B {words.did(each.moves[1])} in its game {each.games[1]}.",
            f"    hit is worth {each.hit_worth:.2f}, stand {each.stand_worth:.2f}",
            f"    cards left: {words.cards_left(each.left)}",
            *(f"    {show(game)}" for show, game in zip(shows, each.games, strict=True) if show),
        ]
    return words.paragraphs([comparison.verdict, *_aligned(rows + _terms(comparison.a))], partings)


def _heading(result: Result) -> str:
    stopped = _ENDINGS.get(result.status, f", then failed ({result.status})")
    return f"{printable(result.player)}: {count(result.games, 'game')}{stopped}"


def _terms(result: Result) -> list[tuple[str, str]]:
    rules = [("Rules", words.rules(result.rules))] if result.rules != LAB_RULES else []
    return rules + ([("Seed", printable(result.seed))] if result.seed is not None else [])


def _opening(
    result: Result, figures: list[tuple[str, str]], show: ShowCommand | None
) -> list[list[str]]:
    lines = [_heading(result), *_aligned(figures + _terms(result))]
    if (result.error or "").startswith("game "):
        lines += words.to_see(result.games + 1, show)
    return [lines, words.wrapped(result.grade_note)]


def _steps(result: Result, show: ShowCommand | None, **options: bool) -> list[list[str]]:
    if not result.check:
        return []
    from dealer.reports.steps import explained  # A plain run would lose a tenth of its start.

    said = explained(result.check, result, show, **options)
    tables = ("Steps", said.steps), ("Working", said.working)
    parts = [[title, *table(rows, indent="  ")] for title, rows in tables if rows]
    return [*parts, said.finding, *map(words.wrapped, said.conclusions)]


def _printed(result: Result) -> list[str]:
    return ["It printed this to stderr", indent(result.printed, "  ")] if result.printed else []


def _review(review: SkillReview, show: ShowCommand | None) -> list[list[str]]:
    interval = words.interval(review.skill_interval, review.rough)
    excused = words.by_the_handout(review.handout_mistakes, review.mistakes)
    rows = [
        ("Skill", f"{words.figure(review.skill)}  ({interval})"),
        ("Optimum", words.figure(review.optimum)),
        ("Luck", f"{review.luck:+.3f}  (average minus skill)"),
        ("Mistakes", f"{review.mistakes:,}{excused}"),
    ]
    parts = [["Review", f"  {words.STRONGER}", *_aligned(rows)]]
    if review.mistakes:
        parts += [["Costliest habits", *(f"  {words.habit(habit)}" for habit in review.habits)]]
        parts += [["Worst moves"]]
    for move in review.worst_moves:
        parts[-1] += [
            f"  game {move.game}: {words.mistake(move)} ({words.ranks(move.hand)});"
            f" {move.better} was better by {move.cost:.2f}",
            f"    cards left: {words.cards_left(move.left)}",
            *([f"    {show(move.game)}"] if show else []),
        ]
    return parts


def _aligned(rows: list[tuple[str, str]]) -> list[str]:
    return table(((label.ljust(8), value) for label, value in rows), indent="  ")
