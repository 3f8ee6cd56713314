"""From the students and their runs to their rows: grades, adjustments, places and flags."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from course.classroom.copying import copying_flags
from course.classroom.formats import RollEntry
from course.classroom.places import Contest, Place
from course.classroom.runs import Run
from course.lms.imports import Written
from course.lms.students import Student
from course.lms.submission import Submission
from dealer.answers import Answers
from dealer.faults import Ending
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from dealer.reports import words
from dealer.score.marks import score_of
from dealer.score.result import graded
from dealer.system import WINDOWS_DEVICES

Absence = Literal["missing", "unmatched", "ungraded"]
"""Nothing was handed in; it is not known which work is theirs; or the failure may be our fault."""

_MOST_PARTNERS = 20
_ROUNDING = 1e-9  # Equal skill scores can differ by this much, as they are summed in two ways.
_GARBLED = "the zip does not say how its names are encoded, so they may be garbled"


@dataclass(kw_only=True)
class ClassResult:
    """All that the reports of one class say."""

    title: str
    layout: str
    seed: str
    lab: Lab
    scheme: Scheme
    answers: Answers
    ignored: Sequence[str] = ()
    """The loose files of the download that are not code."""
    warnings: Sequence[str] = ()
    standings: list["Standing"] = field(default_factory=list)
    """Best first, and then by name."""

    def rank(
        self,
        students: Sequence[Student],
        runs: Mapping[Submission, Run],
        before: Mapping[Student, RollEntry],
    ) -> None:
        """Give each student their row. A team has one run, and so takes one place."""
        teams: dict[Run, list[Standing]] = defaultdict(list)
        names = defaultdict(list)
        for student, stem in _stems(students).items():
            run = runs[student.work] if student.work else self._without_work(student)
            self.standings.append(each := Standing(student, stem, run, before.get(student), self))
            if student.work:
                teams[run].append(each)
            if each.score is not None and not each.exclusion:
                names[run].append(each.label)

        places = Contest(self.scheme, self.answers).places(names)
        owners = [team[0].label for team in teams.values()]
        flags = copying_flags([run.sources for run in teams], owners)
        for (run, team), copying in zip(teams.items(), flags, strict=True):
            shown = team[: _MOST_PARTNERS + 1]
            for each in team:
                each.place = None if each.exclusion else places.get(run)
                each.partners = [other.label for other in shown if other is not each]
                each.copying = copying
        self.standings.sort(
            key=lambda each: (each.score is None, not each.student.work, -(each.score or 0))
        )

    @cached_property
    def places(self) -> list[Place]:
        """The places in the contest, best first."""
        return list({each.rank: each.place for each in self.standings if each.place}.values())

    @cached_property
    def provisional(self) -> bool:
        """Whether work that we failed to run could still take a bonus."""
        waiting = (each.run.is_ungraded and not each.exclusion for each in self.standings)
        return any(self.scheme.bonuses) and any(waiting)

    @property
    def bonus_places(self) -> list[Place]:
        return [place for place in self.places if place.bonus]

    def _without_work(self, student: Student) -> Run:
        cause = "no work was matched to this row" if student.note else "nothing was handed in"
        return Run.unplayed("", self.lab, self.seed, Ending("not_started", cause))


class Standing:
    """One student's row. `ClassResult.rank` adds the place, the partners and the flags."""

    def __init__(
        self, student: Student, stem: str, run: Run, was: RollEntry | None, results: ClassResult
    ) -> None:
        work, scheme = student.work, results.scheme
        self.student, self.run, self.label = student, run, student.label
        self.name, self.id = student.person.name, student.person.id
        self.stem = stem
        """The name of their files without a suffix."""
        self.late, self.comment = bool(work and work.late), student.adjustment.comment
        self.absence: Absence | None = "ungraded" if run.is_ungraded else None
        if not work:
            self.absence = "unmatched" if student.note else "missing"
        self.notes = [student.note] if student.note else []
        """Remarks that only staff see."""
        if work and any(item.guessed_name for item in work.items):
            self.notes.append(_GARBLED)

        # An old folder's roll has a run's fingerprint in place of the work's version.
        versions = (work.version, run.fingerprint or work.version) if work else ("",)
        self.was = was
        """Their entry on the last roll."""
        self.same = was if was and was.version in (None, *versions) else None
        """That entry, if their work has not changed since."""
        self.written = was.written if was else Written()
        """What our imports have put in their cells."""

        self.result = result = graded(run.result, scheme)
        self.status = self.absence or result.status
        self.is_suspicious = bool(result.review and result.review.suspicious)
        self.score = result.score(scheme.rank_by)
        midway = result.status != "ok" and result.games
        self.would_earn = graded(replace(result, status="ok"), scheme).grade if midway else None
        """For a run that failed midway, the grade that its finished games are worth."""
        self.adjustments = _changes_of_work(student)
        self.grade = self._adjusted_grade(results.lab.late_penalty)
        self.exclusion = self._exclusion(results)
        # That is said only of a finished run, and where there are bonuses.
        self.no_place = self.exclusion if result.status == "ok" and any(scheme.bonuses) else None
        self.place: Place | None = None
        self.partners: list[str] = []
        self.copying: list[str] = []

    @property
    def rank(self) -> int | None:
        return self.place.rank if self.place else None

    @property
    def bonus(self) -> float:
        return self.place.bonus if self.place else 0.0

    def _adjusted_grade(self, late_penalty: float) -> float | None:
        """Return the grade that counts, and note each reason why it is not what the run earned."""
        change, grade, note = self.student.adjustment, self.result.grade, self.adjustments.append
        if change.grade is not None:
            instead = "" if grade is None else f", in place of {words.points(grade)}"
            note(f"grade set to {words.points(change.grade)} by staff{instead}")
            grade = change.grade
        usual = late_penalty if self.late and change.grade is None else 0
        penalty = usual if change.penalty is None else change.penalty
        if penalty and grade is not None:
            kind = "late penalty" if change.penalty is None else "penalty"
            note(f"{kind} of {words.points(penalty)} taken off {words.points(grade)}")
            grade = round(max(grade - penalty, min(grade, 0)), 6)
        elif change.penalty:
            note(f"penalty of {words.points(penalty)}, but no grade to take it off")
        elif usual and not penalty:
            note("late penalty waived")
        return grade

    def _exclusion(self, results: ClassResult) -> str | None:
        """Say why the student is out of the contest for the bonuses, if they are."""
        student, measure = self.student, results.scheme.rank_by
        if student.adjustment.bonus is not None:
            return None if student.adjustment.bonus else "staff have decided so"
        if self.grade == 0 and self.result.grade != 0:
            return "the grade was lowered to 0"
        if self.same and self.same.keeps_place:
            return None
        starter = score_of(results.answers, measure, "starter", results.seed, results.lab.games)
        is_no_better = self.score is not None and self.score <= starter + _ROUNDING
        reasons = {
            student.left_out: student.left_out,
            "the work was late": self.late,
            "it does not beat the starter": is_no_better,
            "its grade is 0": self.grade == 0,
            "its luck is beyond what fair play gives": self.is_suspicious,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)


def _changes_of_work(student: Student) -> list[str]:
    """Say how staff changed what is run for a student."""
    if not (work := student.work):
        return []
    changes = {
        f"graded on the work of {work.name}": student.adjustment.same_as,
        "graded on a copy from staff": work.mended,
        f"staff chose {work.entry} as the player": work.entry,
    }
    return [change for change, made in changes.items() if made]


def _stems(students: Sequence[Student]) -> dict[Student, str]:
    """Name each student's files, safely and distinctly on any file system.

    A name comes from the download where it can, so that adding a gradebook does not change it.
    """
    owners = Counter(each.owner for each in students)
    people = {
        each: each.owner if each.owner and owners[each.owner] == 1 else each.person
        for each in students
    }
    stems = {}
    for student, person in people.items():
        name, id = (
            re.sub(r"[^\w-]+", "_", text).strip("_-") for text in (person.name, person.id or "")
        )
        stem = name[:45] or "student"
        stems[student] = f"{stem}_{id[:20]}" if id and id != name else stem
    uses = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if uses[stem.casefold()] > 1 or WINDOWS_DEVICES.fullmatch(stem):
            digest = hashlib.sha256(ascii(people[student].key).encode()).hexdigest()
            stems[student] += f"-{digest[:8]}"
    return stems
