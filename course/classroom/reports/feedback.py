"""What a student of a class is told, as text and as a page.

It holds no seed, since late work plays the same cards, and no flag for copying. Nor does it state
a grade that staff have overruled, in the adjustments or in the LMS.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from course.classroom.results.standings import Results, Standing
from dealer.answers import Answers
from dealer.reports import as_html, as_text, words
from dealer.score.result import Result
from protocol.text import count, listed, printable

_WITHOUT_A_RUN = {
    "missing": "Nothing was found that you handed in.",
    "unmatched": "It is not yet known which of the work that was handed in is yours.",
    "ungraded": "We could not run your work to the end, and the fault may be on our side.",
}
_IN_THE_GRADEBOOK = "Your grade is in the gradebook"


@dataclass(frozen=True, kw_only=True)
class Letter:
    """All that one student's or one group's feedback says."""

    lab: str
    names: tuple[str, ...]
    is_late: bool
    verdict: str
    grade: float | None
    """None if there is none, or if it is not to be stated."""
    remarks: tuple[str, ...]
    """The place, the team and what staff changed."""
    comment: str
    fingerprint: str
    """That of the run which it is about."""
    result: Result
    has_a_run: bool

    @property
    def title(self) -> str:
        late = " (late)" if self.is_late else ""
        return printable(f"{self.lab} feedback for {listed(self.names)}{late}")

    @property
    def lines(self) -> list[str]:
        """What stands between the verdict and the report on the run."""
        comment = [f"Comment from staff: {self.comment}"] if self.comment else []
        return [printable(each) for each in (*self.remarks, *comment)]

    @cached_property
    def text(self) -> str:
        lines = map(words.filled, self.lines)
        parts = ["\n".join([self.title, self.verdict, *lines])]
        if self.has_a_run:
            parts.append(as_text.full(replace(self.result, grade=self.grade)))
        return "\n\n".join(parts) + "\n"


def path_of(standing: Standing, kind: str) -> str:
    return f"feedback/{standing.student.stem}.{kind}"


def letter_of(
    standing: Standing,
    results: Results,
    *,
    is_grade_overruled: bool = False,
    is_bonus_overruled: bool = False,
) -> Letter:
    """The two flags say that the LMS holds other points than the results do."""
    student = standing.student
    result = replace(standing.result, seed=None)
    if standing.absence:  # Whatever was played before we failed says nothing about their work.
        result = replace(result, error=None, warnings=(), games=0, review=None, check=None)
    if is_grade_overruled or student.adjustment.grade is not None:
        result = _without_a_grade(result)
    remarks = [_WITHOUT_A_RUN[standing.absence]] if standing.absence else []
    if not is_bonus_overruled:
        remarks += _about_the_contest(standing, results)
    if standing.partners:
        remarks.append(f"You worked with {listed(standing.partners)}.")
    if standing.adjustments and not is_grade_overruled:
        remarks.append(f"Adjusted: {'; '.join(standing.adjustments)}.")
    return Letter(
        lab=results.terms.title,
        names=(student.person.name,),
        is_late=standing.late,
        verdict=_IN_THE_GRADEBOOK if is_grade_overruled else _verdict(standing),
        grade=None if is_grade_overruled else standing.grade,
        remarks=tuple(remarks),
        comment=student.adjustment.comment,
        fingerprint=standing.run.fingerprint,
        result=result,
        has_a_run=not standing.absence,
    )


def shared_letter(letters: Sequence[Letter]) -> Letter | None:
    """Keep what all of these say alike, for a group that reads one copy. It needs one run."""
    first, *others = letters
    if not others:
        return first
    if any(each.fingerprint != first.fingerprint for each in others):
        return None
    is_one_grade = all(
        (each.verdict, each.result.grade) == (first.verdict, first.result.grade) for each in others
    )
    return replace(
        first,
        names=tuple(name for each in letters for name in each.names),
        is_late=all(each.is_late for each in letters),
        verdict=first.verdict if is_one_grade else _IN_THE_GRADEBOOK,
        grade=first.grade if is_one_grade else None,
        remarks=tuple(r for r in first.remarks if all(r in each.remarks for each in others)),
        comment=first.comment if all(each.comment == first.comment for each in others) else "",
        result=first.result if is_one_grade else _without_a_grade(first.result),
    )


def as_page(letter: Letter, answers: Answers) -> str:
    return as_html.run_page(
        letter.result,
        answers=answers,
        template="feedback.html",
        package=__package__,
        title=letter.title,
        verdict=letter.verdict,
        terms=letter.lines,
    )


def _without_a_grade(result: Result) -> Result:
    return replace(result, grade=None, grade_note=None, step_mark=None)


def _verdict(standing: Standing) -> str:
    if standing.grade is not None:
        return f"Grade {words.points(standing.grade)}"
    return "No grade yet" if standing.absence else "No grade: the run did not finish"


def _about_the_contest(standing: Standing, results: Results) -> list[str]:
    """Name a place only to those who win a bonus."""
    if standing.no_place:
        return [f"No place in the contest for the bonuses: {standing.no_place}."]
    place = standing.place
    if not (place and place.bonus):
        return []
    shared = f", shared with {count(place.entrants - 1, 'other')}" if place.entrants > 1 else ""
    provisional = " (provisional)" if results.provisional else ""
    return [
        f"Place {place.rank} by {results.terms.scheme.rank_by}{shared},"
        f" with a bonus of {words.points(place.bonus)}{provisional}."
    ]
