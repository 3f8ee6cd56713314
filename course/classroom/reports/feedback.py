"""What one student of a class is told, as text and as a page.

It holds nothing that is for staff: no seed, since late work plays the same cards, no flag for
copying, and none of the options that only staff can give.
"""

import re
from dataclasses import replace
from textwrap import fill

from course.classroom.places import Place
from course.classroom.standings import ClassResult, Standing
from dealer.reports import as_html, as_text, words
from dealer.score.result import Result
from protocol.text import count, listed, printable

_OPTION = r"--(?:entry|timeout|time-limit|memory|python|sandbox|user|adjust)\b"
_ASIDE = re.compile(rf" \({_OPTION}[^()]*\)")
_SENTENCE_END = re.compile(r"(?<=\.) ")
_WITHOUT_A_RUN = {
    "missing": "Nothing was found that you handed in.",
    "unmatched": "It is not yet known which of the work that was handed in is yours.",
    "ungraded": "We could not run your work to the end, and the fault may be on our side.",
}


def path_of(standing: Standing, kind: str) -> str:
    return f"feedback/{standing.stem}.{kind}"


def as_plain_text(standing: Standing, results: ClassResult) -> str:
    terms = [
        fill(line, words.WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in _terms(standing, results)
    ]
    parts = ["\n".join([_title(standing, results), _verdict(standing), *terms])]
    if not standing.absence:
        parts.append(as_text.full(replace(_for_students(standing.result), grade=standing.grade)))
    return "\n\n".join(parts) + "\n"


def as_page(standing: Standing, results: ClassResult) -> str:
    result = _for_students(standing.result)
    if standing.absence:  # Whatever was played before we failed says nothing about their work.
        result = replace(result, error=None, warnings=(), games=0, review=None, check=None)
    return as_html.run_page(
        result,
        answers=results.answers,
        template="feedback.html",
        package=__package__,
        title=_title(standing, results),
        verdict=_verdict(standing),
        terms=_terms(standing, results),
    )


def _title(standing: Standing, results: ClassResult) -> str:
    late = " (late)" if standing.late else ""
    return printable(f"{results.title} feedback for {standing.name}{late}")


def _verdict(standing: Standing) -> str:
    if standing.grade is not None:
        return f"Grade {words.points(standing.grade)}"
    return "No grade yet" if standing.absence else "No grade: the run did not finish"


def _terms(standing: Standing, results: ClassResult) -> list[str]:
    """Write the lines below the grade: the place, the team, and what staff changed or said."""
    lines = [_WITHOUT_A_RUN[standing.absence]] if standing.absence else []
    if standing.place:
        lines.append(_place(standing.place, results))
    elif standing.no_place:
        lines.append(f"No place in the contest for the bonuses: {standing.no_place}.")
    if standing.partners:
        lines.append(f"You worked with {listed(standing.partners)}.")
    if standing.adjustments:
        lines.append(f"Adjusted: {'; '.join(standing.adjustments)}.")
    if standing.comment:
        lines.append(f"Comment from staff: {standing.comment}")
    return list(map(printable, lines))


def _place(place: Place, results: ClassResult) -> str:
    ranked = sum(each.runs for each in results.places)
    shared = f", shared with {count(place.runs - 1, 'other')}" if place.runs > 1 else ""
    provisional = " (provisional)" if results.provisional else ""
    return (
        f"Place {place.rank} of {ranked} by {results.scheme.rank_by}{shared},"
        f" with a bonus of {words.points(place.bonus)}{provisional}."
    )


def _for_students(result: Result) -> Result:
    error = result.error and _without_options(result.error)
    return replace(
        result, seed=None, error=error, warnings=tuple(map(_without_options, result.warnings))
    )


def _without_options(message: str) -> str:
    """Take out of a message its advice about options that only staff can give.

    Its first line is the cause and its indented lines are the player's own words, so those stay.
    """
    cause, *rest = _ASIDE.sub("", message).split("\n")
    lines = [cause]
    for line in rest:
        kept = [each for each in _SENTENCE_END.split(line) if not re.search(_OPTION, each)]
        if line.startswith(" "):
            lines.append(line)
        elif kept:
            lines.append(" ".join(kept))
    return "\n".join(lines)
