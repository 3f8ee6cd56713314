"""From the students and the runs of their work to the results: grades, places and flags.

`results_of` reads no earlier result, no clock and no disk.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Literal

from course.classroom.results.copying import copying_flags
from course.classroom.results.counting import (
    Played,
    about_attempts,
    adjusted_grade,
    changes_of_work,
    counting_work,
    played_of,
)
from course.classroom.results.places import Contest, Entrant, Place
from course.classroom.results.run import Run, unplayed, with_warnings
from course.classroom.results.students import Student
from course.classroom.results.work import Candidates, Work
from dealer.faults import Ending
from dealer.lab.scheme import LAB, Scheme
from dealer.lab.settings import Lab
from dealer.record import Record
from dealer.reports.words import points
from dealer.score.comparison import Shuffles
from dealer.score.result import Result, graded

Absence = Literal["missing", "unmatched", "ungraded"]
"""Nothing was handed in; it is not known which work is theirs; or the failure may be our fault."""

_MOST_PARTNERS = 20
_ROUNDING = 1e-9  # Equal skill scores can differ by this much, as they are summed in two ways.
_GARBLED = "the zip does not say how its names are encoded, so they may be garbled"


@dataclass(frozen=True, kw_only=True)
class Terms:
    """All that a class is graded by."""

    title: str
    seed: str
    lab: Lab
    scheme: Scheme
    starter_score: float
    """What the starter scores on these cards, by the measure that places go by."""
    shuffles_of: Callable[[Record], Shuffles]
    """Gives a run's score in each shuffle, by that measure."""

    @property
    def top_grade(self) -> float:
        """The lab's own, since a mark that too few games cannot place drops out of the scheme."""
        return max(grade for _, grade in self.lab.scale or LAB.scale)


@dataclass(frozen=True, eq=False, kw_only=True)
class Standing:
    """One student's row."""

    student: Student
    run: Run
    """The run that gives the grade."""
    result: Result
    """That run's, with the grade that it earned before any penalty or adjustment."""
    late: bool = False
    absence: Absence | None = None
    grade: float | None
    would_earn: float | None = None
    """For a run that failed midway, the grade that its finished games are worth."""
    adjustments: tuple[str, ...]
    """Each reason why the grade is not simply what the student's own work earned."""
    notes: tuple[str, ...]
    """Remarks that only staff see."""
    newest_run: Run | None = None
    """The run of the newest work that they handed in, whether or not that counts."""
    no_place: str | None = None
    """Why a finished run does not compete for the bonuses."""
    place: Place | None = None
    partners: tuple[str, ...] = ()
    copying: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.student.label

    @property
    def status(self) -> str:
        return self.absence or self.result.status

    @property
    def is_suspicious(self) -> bool:
        return _is_suspicious(self.result)

    @property
    def rank(self) -> int | None:
        return self.place.rank if self.place else None

    @property
    def bonus(self) -> float:
        return self.place.bonus if self.place else 0.0


@dataclass(frozen=True)
class Results:
    terms: Terms
    standings: tuple[Standing, ...]
    """Best first, and then by name."""
    provisional: bool
    """Whether work that we failed to run could still take a bonus."""

    @cached_property
    def places(self) -> list[Place]:
        """The places in the contest, best first."""
        by_rank = {each.place.rank: each.place for each in self.standings if each.place}
        return [by_rank[rank] for rank in sorted(by_rank)]

    @property
    def bonus_places(self) -> list[Place]:
        return [place for place in self.places if place.bonus]


def results_of(
    terms: Terms,
    candidates: Mapping[Student, Candidates],
    runs: Mapping[Work, Run],
    settled_places: frozenset[tuple[str, str]] = frozenset(),
) -> Results:
    """Give each student their row. `settled_places` is as in `Facts`."""
    standings = {}
    teams: dict[Hashable, list[Student]] = defaultdict(list)
    contestants: dict[Hashable, dict[Student, Run]] = defaultdict(dict)
    for student, theirs in candidates.items():
        on_time = played_of(theirs.on_time, runs, terms.scheme)
        late = played_of(theirs.late, runs, terms.scheme)
        counting = counting_work(on_time, late, terms.lab.late_penalty)
        if not (counting and theirs.newest):
            standings[student] = _without_work(student, terms)
            continue
        standing = _standing(student, counting, runs[theirs.newest], terms)
        teams[counting.team].append(student)

        # Work that was on time keeps its place, even if late work gives the grade.
        entered = on_time if on_time and not student.adjustment.bonus else counting
        if entered.result.status != "ok":
            entered = counting
        exclusion = _why_excluded(standing, entered, terms, settled_places)
        if not exclusion:
            contestants[entered.team][student] = entered.run
        elif entered.result.status == "ok" and any(terms.scheme.bonuses):
            standing = replace(standing, no_place=exclusion)
        standings[student] = standing

    places = _places(list(contestants.values()), terms)
    rows = [standings[student] for student in standings if not student.attempts]
    works = [standings[team[0]] for team in teams.values()]
    flags = copying_flags([each.run.sources for each in works], [each.label for each in works])
    for team, copying in zip(teams.values(), flags, strict=True):
        for student in team:
            partners = [each.label for each in team[: _MOST_PARTNERS + 1] if each is not student]
            row = replace(standings[student], partners=tuple(partners), copying=tuple(copying))
            rows.append(replace(row, place=places.get(student)))

    by_name = {student: number for number, student in enumerate(candidates)}
    rows.sort(key=lambda each: (*_merit(each, terms.scheme), by_name[each.student]))
    is_waiting = any(run.is_ungraded for team in contestants.values() for run in team.values())
    return Results(terms, tuple(rows), provisional=is_waiting and any(terms.scheme.bonuses))


def _standing(student: Student, counting: Played, newest: Run, terms: Terms) -> Standing:
    attempt = counting.candidate.attempt
    is_late = counting.candidate.is_late
    result = counting.result
    if not student.team_adjustment.files:
        result = with_warnings(result, [*attempt.notes, *about_attempts(student, counting)])
    failed_midway = result.status != "ok" and result.games
    would_earn = graded(replace(result, status="ok"), terms.scheme).grade if failed_midway else None
    grade, changes = adjusted_grade(result.grade, student, terms.lab.late_penalty if is_late else 0)
    notes = [student.note] if student.note else []
    if any(file.guessed_name for file in attempt.files):
        notes.append(_GARBLED)
    if student.adjustment.grade is not None and result.grade is not None:
        notes.append(f"the run earned {points(result.grade)}")
    return Standing(
        student=student,
        run=counting.run,
        result=result,
        late=is_late,
        absence="ungraded" if counting.run.is_ungraded else None,
        grade=grade,
        would_earn=would_earn,
        adjustments=(*changes_of_work(student, counting), *changes),
        notes=tuple(notes),
        newest_run=newest,
    )


def _without_work(student: Student, terms: Terms) -> Standing:
    cause = "no work was matched to this row" if student.note else "nothing was handed in"
    result = unplayed(terms.lab.rules, terms.seed, Ending("not_started", cause))
    grade, changes = adjusted_grade(None, student, late_penalty=0)
    return Standing(
        student=student,
        run=Run(result),
        result=graded(result, terms.scheme),
        absence="unmatched" if student.note else "missing",
        grade=grade,
        adjustments=tuple(changes),
        notes=(student.note,) if student.note else (),
    )


def _why_excluded(
    standing: Standing, entered: Played, terms: Terms, settled: frozenset[tuple[str, str]]
) -> str | None:
    """Say why a student is out of the contest for the bonuses, if they are."""
    student = standing.student
    if student.adjustment.bonus is not None:
        return None if student.adjustment.bonus else "staff have decided so"
    if standing.grade == 0 and standing.result.grade != 0:
        return "the grade was lowered to 0"
    if (entered.candidate.attempt.senders[0].key, entered.run.fingerprint) in settled:
        return None
    score = entered.result.score(terms.scheme.rank_by)
    is_no_better = score is not None and score <= terms.starter_score + _ROUNDING
    work = "it" if entered.run is standing.run else "the work that was on time"
    reasons = {
        student.left_out: student.left_out,
        "the work was late": entered.candidate.is_late,
        f"{work} does not beat the starter": is_no_better,
        "its grade is 0": standing.grade == 0,
        "its luck is beyond what fair play gives": _is_suspicious(entered.result),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _places(teams: list[dict[Student, Run]], terms: Terms) -> dict[Student, Place]:
    """Hold the contest, in which a team takes one place."""
    members = {}
    for team in teams:
        run = next(iter(team.values()))
        if run.result.score(terms.scheme.rank_by) is not None:
            members[Entrant(run, tuple(each.label for each in team))] = team
    places = Contest(terms.scheme, terms.shuffles_of).places(list(members))
    return {student: places[entrant] for entrant, team in members.items() for student in team}


def _is_suspicious(result: Result) -> bool:
    return bool(result.review and result.review.suspicious)


def _merit(standing: Standing, scheme: Scheme) -> tuple[float, bool]:
    """Sort the best score first, then the failed runs, and then those without work."""
    score = standing.result.score(scheme.rank_by)
    return (inf if score is None else -score), not standing.student.attempts
