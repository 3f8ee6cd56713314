"""A class's results for staff: in words for the terminal, and as one page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil, floor
from textwrap import wrap

from course.classroom.reports import feedback
from course.classroom.results.places import Lead, LeadVerdict, Place
from course.classroom.results.standings import Results, Standing
from dealer.reports import words
from dealer.reports.as_html import render
from dealer.score.result import Result
from protocol.text import count, listed, printable, shorten, table

COPYING = "Each of these is a reason to look, and not proof. No grade was changed for it."
_VERDICTS: dict[LeadVerdict, str] = {
    "clear": "",
    "noise": ", which is within noise",
    "same_step": ", but they follow the same step and only break its ties differently",
    "too_short": ", but the run is too short for an interval",
}
_TALLY = {
    "ok": "finished",
    "failed": "failed",
    "ungraded": "ungraded",
    "unmatched": "not matched to any work",
    "missing": "handed in nothing",
}
_MOST_BELOW_OPTIMUM = 2.5


@dataclass(frozen=True, kw_only=True)
class About:
    """What there is to say about a class's downloads and options, which changes no result."""

    layout: str
    ignored: Sequence[str] = ()
    """The loose files of the downloads that are not code."""
    warnings: Sequence[str] = ()


def failure(standing: Standing) -> list[str]:
    """Say why a row has no finished run. The list is empty if it has one."""
    if not (cause := words.cause(standing.result.error)):
        return []
    if standing.absence == "ungraded":
        cause = f"ungraded: {cause}"
    advice = [standing.result.staff_advice] if standing.result.staff_advice else []
    return [cause, *so_far(standing), *advice]


def so_far(standing: Standing) -> list[str]:
    """Say what a failed run's finished games are worth. The list is empty if it has none."""
    result = standing.result
    if standing.would_earn is None or not result.review:
        return []
    games = count(result.games, "finished game")
    worth = words.points(standing.would_earn)
    scores = f"average {words.figure(result.average)}, skill {words.figure(result.review.skill)}"
    doubt = "" if result.interval else ", but are too few to go by"
    return [f"its {games} ({scores}) would earn {worth}{doubt}"]


def remarks(standing: Standing) -> dict[str, list[str]]:
    """List all that there is to say about a row, under the tag that it gets for it."""
    luck = ["impossible luck"] if standing.is_suspicious else []
    comment = standing.student.adjustment.comment
    return {
        "late": ["late"] if standing.late else [],
        "team": [f"with {listed(standing.partners)}"] if standing.partners else [],
        "warning": [*luck, *standing.result.warnings, *standing.notes],
        "step's mark": [mark] if (mark := words.mark_that_counts(standing.result)) else [],
        "adjusted": [*standing.adjustments, *([f"comment: {comment}"] if comment else [])],
        "no place": [f"no place: {standing.no_place}"] if standing.no_place else [],
        "look": list(standing.copying),
    }


def tally(results: Results) -> str:
    """Sum up the class, as in `12 rows: 9 finished, 2 failed, 1 handed in nothing`."""
    statuses = (each.status for each in results.standings)
    kinds = Counter(status if status in _TALLY else "failed" for status in statuses)
    parts = [f"{kinds[kind]:,} {name}" for kind, name in _TALLY.items() if kinds[kind]]
    return f"{count(len(results.standings), 'row')}: {', '.join(parts)}"


def notes(results: Results, about: About) -> list[str]:
    """Say what there is to know about the class as a whole."""
    scheme = results.terms.scheme
    found = [scheme.note] if scheme.note else []
    if results.provisional:
        found.append(
            "The bonuses are provisional, as ungraded work may earn one. If it cannot be run, give"
            " it Bonus no in --adjust."
        )
    if any(each.is_suspicious for each in results.standings):
        found.append(f"Where flagged, {words.SUSPICIOUS}. It keeps its grade, but takes no place.")
    if len(results.standings) == 1:
        found.append(
            "Only one submission was found. If it holds the whole class, make it the PATH."
        )
    if about.ignored:
        found.append(f"Not graded, as they are not code: {listed(about.ignored, 50)}")
    return found


def leaderboard(results: Results) -> str:
    rows = [("Rank", "Name", "Average", "Skill", "Grade", "Bonus", "")]
    for each in results.standings:
        result = each.result
        said = remarks(each)
        if each.copying:
            said["look"] = ["look for copying"]
        status = "" if each.absence else f"{result.status}: "
        causes = [status + "; ".join(failure(each))] if result.error else []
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
    return "\n".join(table(rows, right=(0, 2, 3, 4, 5)))


def paragraphs(results: Results, about: About) -> list[list[str]]:
    """Write what follows the leaderboard: the notes, the bonuses and the flags for copying."""
    found = [[note] for note in notes(results, about)]
    if results.bonus_places:
        lines = wrap(f"Bonuses. {bonus_rule(results)}", words.WIDTH)
        found.append(lines)
        for place in results.bonus_places:
            bonus = words.points(place.bonus) + (" each" if len(place.names) > 1 else "")
            lines.append(f"  Place {place.rank}, bonus {bonus}: {listed(place.names, 5)}")
            lines += [f"    {reason}" for reason in reasons_for(place)]
    if flagged := [each for each in results.standings if each.copying]:
        flags = [f"  {each.label}: {'; '.join(each.copying)}" for each in flagged]
        found.append([f"Copying? {COPYING}", *flags])
    return found


def bonus_rule(results: Results) -> str:
    """Say how the places were decided, and what would make them surer."""
    scheme = results.terms.scheme
    doubts = {each.lead.verdict for each in results.places if each.lead}
    said = [f"The places go by {scheme.rank_by}."]
    if scheme.ties == "exact":
        said.append("Only players with equal scores share a place.")
    else:
        said.append(words.SHARED_PLACES)
    if "too_short" in doubts:
        said.append("Where a run is too short for an interval, the higher score wins.")
    if scheme.ties == "exact" and doubts & {"noise", "same_step"}:
        said.append("Some of these places rest on luck. With --ties noise they would be shared.")
    if scheme.rank_by == "average" and (scheme.ties == "noise" or "noise" in doubts):
        said.append("--rank-by skill takes out most of the luck.")
    return " ".join(said)


def reasons_for(place: Place) -> list[str]:
    """Write the figures that a place rests on as sentences."""
    reasons = []
    if place.spread:
        reasons.append(f"The best of them leads the worst by {_lead(place.spread)}.")
    if place.lead:
        games = place.lead.games_to_settle if place.lead.verdict == "noise" else None
        settle = f" About --games {games} would settle it." if games else ""
        reasons.append(f"Ahead of the next place by {_lead(place.lead)}.{settle}")
    return reasons


def _lead(lead: Lead) -> str:
    interval = lead.interval
    bounds = f" (95% interval {interval[0]:+.4f} to {interval[1]:+.4f})" if interval else ""
    verdict = _VERDICTS[lead.verdict]
    if lead.verdict == "noise" and not interval:
        verdict = ", which is within noise: they differ in too few shuffles for an interval"
    return f"{lead.difference:.4f}{bounds}{verdict}"


def class_page(results: Results, about: About) -> str:
    scored = [each for each in results.standings if each.result.status == "ok"]
    reviews = [each.result.review for each in scored if each.result.review]
    optimum = reviews[0].optimum if reviews else None
    low, high = _axis([each.result for each in scored], optimum or 0)
    return render(
        "class.html",
        __package__,
        results=results,
        about=about,
        terms=results.terms,
        scored=scored,
        unscored=[each for each in results.standings if each.result.status != "ok"],
        tally=tally(results),
        notes=notes(results, about),
        remarks=lambda each: {tag: said for tag, said in remarks(each).items() if said},
        so_far=so_far,
        not_proof=COPYING,
        bonus_rule=bonus_rule(results),
        reasons_for=reasons_for,
        path_of=feedback.path_of,
        optimum=optimum,
        axis=(low, high),
        across=lambda score: f"{min(max((score - low) / (high - low), 0), 1):.2%}",
    )


def _axis(results: Sequence[Result], optimum: float) -> tuple[float, float]:
    """Choose the ends of the leaderboard's chart, in whole half points.

    The weakest players are left off it, or the error bars of the others would be too small to see.
    """
    averages = sorted(result.average or 0 for result in results) or [optimum]
    lower_quartile = max(averages[len(averages) // 4], optimum - _MOST_BELOW_OPTIMUM)
    low = min(lower_quartile, optimum) - 0.1
    high = max(averages[-1], optimum) + 0.2
    return floor(2 * low) / 2, ceil(2 * high) / 2
