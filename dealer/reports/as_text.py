"""Results and comparisons as plain text, for a terminal or a feedback file."""

from __future__ import annotations

from math import inf
from textwrap import indent
from typing import TYPE_CHECKING, NamedTuple

from dealer.reports import words
from dealer.reports.words import Finding, ShowCommand
from dealer.score.result import Result
from protocol.rules import LAB_RULES
from protocol.text import count, printable, table

if TYPE_CHECKING:
    from dealer.check.findings import Check
    from dealer.lab.settings import Lab
    from dealer.score.comparison import Comparison
    from dealer.score.review import SkillReview

_MB = 2**20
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


def checked(result: Result, show: ShowCommand | None, said_before: Finding) -> str:
    """Give the steps alone. A finding that was `said_before` the run is not given again."""
    verdict = []
    check = result.check
    if result.status != "ok":
        verdict.append("No step can hold until the player finishes its run.")
    elif check and check.passes and not check.steps_that("unjudged"):
        verdict.append(_progress(check))
    if check and (mark := result.scheme.best_step_mark(check.reached)) and not result.step_mark:
        verdict.append(
            f"The steps that it has reached earn a grade of at least {words.points(mark[1])}, if"
            " it also reaches them on the graded cards."
        )
    found = _steps(result, show, always_working=True, said_before=said_before)
    lines = [line for sentence in verdict for line in words.wrapped(sentence)]
    return words.paragraphs(*_opening(result, [], show), *found, lines, _printed(result))


def _progress(check: Check) -> str:
    if not check.steps_that("open", "outscores"):
        return "All steps hold."
    still_open = check.steps_that("open")
    to_come = f" Still to do: step {', '.join(still_open)}." if still_open else ""
    return f"No bug was found.{to_come}"


class Usage(NamedTuple):
    """What a program took for its run."""

    seconds: float
    peak_memory: int
    """In bytes. It is 0 if that is not known."""


def usage(used: Usage, lab: Lab) -> str:
    """Set the time and the memory that a run took beside the lab's limits."""
    time = _against_a_limit(f"{used.seconds:.1f}", lab.time_limits.time_limit, "s")
    memory = _against_a_limit(f"{used.peak_memory / _MB:.0f}", (lab.memory or inf) / _MB, "MB")
    rows = [("Time", time), *([("Memory", f"{memory}, at its peak")] if used.peak_memory else [])]
    return "\n".join(["On this computer", *_aligned(rows)])


def _against_a_limit(figure: str, limit: float, unit: str) -> str:
    return f"{figure} {unit}" + (f" of the {limit:g} {unit} allowed" if limit < inf else "")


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
        from dealer.reports.explanation import in_brief

        reached.append(in_brief(result.check))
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
        lines += words.lines_of(words.to_see(result.games + 1, show))
    return [lines, words.wrapped(words.mark_that_counts(result)), words.wrapped(result.grade_note)]


def _steps(
    result: Result,
    show: ShowCommand | None,
    *,
    always_working: bool = False,
    said_before: Finding | None = None,
) -> list[list[str]]:
    if not result.check:
        return []
    # Imported on use, as a plain run would lose a tenth of its start to it.
    from dealer.reports.explanation import explained

    said = explained(result.check, result, show, always_working=always_working)
    tables = ("Steps", said.steps), ("Working", said.working)
    parts = [[title, *table(rows, indent="  ")] for title, rows in tables if rows]
    # The heading counts the wrong answers, and questions after the run can add to those.
    if said.finding and said_before and said.finding[1:] == said_before[1:]:
        parts.append(["The first wrong part is explained above."])
    else:
        parts.append(words.lines_of(said.finding))
    parts += map(words.wrapped, said.conclusions)
    if said.gap:
        parts.append([words.GAP, *table(said.gap, right=range(4), indent="  ")])
    return parts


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
