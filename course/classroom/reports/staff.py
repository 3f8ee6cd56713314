"""A class's results for staff: in words for the terminal, and as one page."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import ceil, floor

from course.classroom.reports import feedback
from course.classroom.results import ClassResult, CloseCall, Standing
from dealer.grading.result import Result
from dealer.reports import words
from dealer.reports.as_html import render
from protocol.text import count, listed, printable, shorten

COPYING = "Each of these is a reason to look, and not proof. No grade was changed for it."
_AXIS_BELOW_OPTIMUM = 2.5  # At most.


def failure(standing: Standing) -> list[str]:
    cause = words.cause(standing.result.error)
    ours = "not the student's fault: " * (standing.absence == "ungraded")
    return [ours + cause] if cause else []


def warnings(standing: Standing) -> list[str]:
    result = standing.result
    suspicious = bool(result.review and result.review.suspicious)
    return [*["impossible luck"] * suspicious, *result.warnings, *standing.notes]


def adjustments(standing: Standing) -> list[str]:
    return [*standing.adjustments, *[f"comment: {standing.comment}"] * bool(standing.comment)]


def remarks(standing: Standing) -> dict[str, list[str]]:
    """All that there is to say about a row, under the mark that it gets for it."""
    found = {
        "late": ["late"] * standing.late,
        "team": [f"with {listed(standing.partners)}"] * bool(standing.partners),
        "warning": warnings(standing),
        "adjusted": adjustments(standing),
        "look": list(standing.copying),
    }
    return {mark: said for mark, said in found.items() if said}


def tally(results: ClassResult) -> str:
    """`12 students: 9 finished, 2 failed, 1 handed in nothing`."""
    kinds: Counter[str] = Counter(
        each.absence or ("ok" if each.result.status == "ok" else "failed")
        for each in results.standings
    )
    names = {
        "ok": "finished",
        "failed": "failed",
        "ungraded": "could not be run",
        "unmatched": "not matched to any work",
        "missing": "handed in nothing",
    }
    parts = [f"{kinds[kind]:,} {name}" for kind, name in names.items() if kinds[kind]]
    return f"{count(len(results.standings), 'row')}: {', '.join(parts)}"


def notes(results: ClassResult) -> list[str]:
    found = [results.scheme.note] if results.scheme.note else []
    if results.provisional:
        found.append("The bonuses are provisional, as work that could not be run may earn one.")
    if results.close_calls:
        advice = " --rank-by skill takes out the luck." * (results.scheme.rank_by == "average")
        lines = [f"These bonus places are within noise, so other cards could swap them.{advice}"]
        found.append("\n  ".join(lines + list(map(_close_call, results.close_calls))))
    if any(each.result.review and each.result.review.suspicious for each in results.standings):
        found.append(f"Where marked, {words.SUSPICIOUS}. No grade was changed for it.")
    if len(results.standings) == 1:
        found.append(
            "Only one submission was found. If it holds the whole class, make it the PATH."
        )
    if results.ignored:
        found.append(f"Not graded, as they are not code: {listed(results.ignored, 50)}")
    return found


def leaderboard(results: ClassResult) -> str:
    rows = [("Rank", "Name", "Average", "Skill", "Grade", "Bonus", "")]
    for each in results.standings:
        result, said = each.result, remarks(each)
        said |= {"look": ["look for copying"]} if "look" in said else {}
        causes = [f"{result.status}: " * (not each.absence) + cause for cause in failure(each)]
        rows.append(
            (
                str(each.rank or "-"),
                shorten(printable(each.label), 40),
                words.figure(result.score("average")),
                words.figure(result.score("skill")),
                words.points(each.grade),
                words.points(each.bonus or None),
                printable("; ".join(chain(causes, *said.values()))),
            )
        )
    width = max(len(row[1]) for row in rows)
    layout = f"{{:>4}}  {{:<{width}}}  {{:>7}}  {{:>7}}  {{:>6}}  {{:>5}}  {{}}"
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def copying(results: ClassResult) -> list[str]:
    lines = [
        printable(f"  {each.label}: {'; '.join(each.copying)}")
        for each in results.standings
        if each.copying
    ]
    return ["\n".join([f"Copying? {COPYING}", *lines])] if lines else []


def _close_call(call: CloseCall) -> str:
    gap, interval, games = call.difference
    pair = f"{listed(call.ahead, 3)} over {listed(call.behind, 3)}: ahead by {gap:.4f}"
    bounds = f" (95% interval {interval[0]:+.4f} to {interval[1]:+.4f})" if interval else ""
    return pair + bounds + (f"; about --games {games} would settle it" if games else "")


def class_page(results: ClassResult) -> str:
    scored = [each for each in results.standings if each.result.status == "ok"]
    reviews = [each.result.review for each in scored if each.result.review]
    optimum = reviews[0].optimum if reviews else None
    low, high = _axis([each.result for each in scored], optimum or 0)
    return render(
        "class.html",
        __package__,
        results=results,
        scored=scored,
        unscored=[each for each in results.standings if each.result.status != "ok"],
        tally=tally(results),
        notes=notes(results),
        remarks=remarks,
        failure=failure,
        not_proof=COPYING,
        path_of=feedback.path_of,
        optimum=optimum,
        axis=(low, high),
        across=lambda score: f"{min(max((score - low) / (high - low), 0), 1):.2%}",
    )


def _axis(results: Sequence[Result], optimum: float) -> tuple[float, float]:
    """In half points. Stragglers fall off its left, or the others' error bars would vanish."""
    averages = sorted(result.average or 0 for result in results) or [optimum]
    lower_quartile = max(averages[len(averages) // 4], optimum - _AXIS_BELOW_OPTIMUM)
    low, high = min(lower_quartile, optimum) - 0.1, max(averages[-1], optimum) + 0.2
    return floor(2 * low) / 2, ceil(2 * high) / 2
