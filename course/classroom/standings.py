"""From the students and their runs to their rows: grades, adjustments, places and flags."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from course.classroom.copying import copying_flags
from course.classroom.places import FinishedRun, Place, places_of
from course.classroom.results import Absence, Standing
from course.classroom.runs import Run, unplayed
from course.lms.students import Student
from course.lms.submission import Submission
from dealer.answers.solved import solved_answers
from dealer.faults import Ending
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from dealer.reports import words
from dealer.score.result import graded
from dealer.system import WINDOWS_DEVICES

_MOST_PARTNERS = 20


class Ranking:
    """Works out each student's row. A team has one run, and so takes one place."""

    def __init__(
        self,
        students: Sequence[Student],
        runs: Mapping[Submission, Run],
        lab: Lab,
        seed: str,
        scheme: Scheme,
        starter: float,
        placed_before: Collection[Student],
    ) -> None:
        """`starter` is the score to beat. `placed_before` keep what an earlier release gave."""
        self._starter, self._placed_before = starter, placed_before
        self._students, self._runs = students, runs
        self._lab, self._seed, self._scheme = lab, seed, scheme
        self._stems = _stems(students)
        self._teams: dict[Submission, list[Student]] = defaultdict(list)
        for student in students:
            if student.work:
                self._teams[student.work].append(student)
        self._results = {work: graded(runs[work].result, scheme) for work in self._teams}
        flags = copying_flags(
            [runs[work].sources for work in self._teams],
            [team[0].label for team in self._teams.values()],
        )
        self._flags = dict(zip(self._teams, flags, strict=True))
        self._places = places_of(self._finished_runs(), scheme, solved_answers(lab.rules))

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple({place.rank: place for place in self._places.values()}.values())

    @property
    def provisional(self) -> bool:
        """Whether work that we failed to run could still take a bonus."""
        return any(self._scheme.bonuses) and any(
            self._runs[work].is_ungraded and any(map(self._competes, team))
            for work, team in self._teams.items()
        )

    def standings(self) -> dict[Student, Standing]:
        """Best first, and then by name."""
        found = {student: self._standing(student) for student in self._students}

        def order(student: Student) -> tuple[bool, bool, float]:
            score = found[student].result.score(self._scheme.rank_by)
            return score is None, not student.work, -(score or 0)

        return {student: found[student] for student in sorted(found, key=order)}

    def _finished_runs(self) -> dict[Submission, FinishedRun]:
        finished = {}
        for work, team in self._teams.items():
            names = tuple(each.label for each in team if self._competes(each))
            if names and self._results[work].score(self._scheme.rank_by) is not None:
                finished[work] = FinishedRun(names, self._results[work], self._runs[work].record)
        return finished

    def _standing(self, student: Student) -> Standing:
        person, work = student.person, student.work
        absence: Absence | None
        if work:
            result = self._results[work]
            absence = "ungraded" if self._runs[work].is_ungraded else None
        else:
            absence = "unmatched" if student.note else "missing"
            cause = "no work was matched to this row" if student.note else "nothing was handed in"
            result = unplayed("", self._lab, self._seed, Ending("not_started", cause))
        team = self._teams[work][: _MOST_PARTNERS + 1] if work else []
        grade, reasons = self._grade(student)
        exclusion = self._why_no_bonus(student)
        competed = result.status == "ok" and any(self._scheme.bonuses)
        midway = result.status != "ok" and result.games
        notes = [student.note] if student.note else []
        if work and any(item.guessed_name for item in work.items):
            notes.append("the zip does not say how its names are encoded, so they may be garbled")
        return Standing(
            name=person.name,
            label=student.label,
            id=person.id,
            stem=self._stems[student],
            late=bool(work and work.late),
            result=result,
            absence=absence,
            grade=grade,
            place=self._places.get(work) if work and not exclusion else None,
            no_place=exclusion if competed else None,
            would_earn=graded(replace(result, status="ok"), self._scheme).grade if midway else None,
            partners=tuple(each.label for each in team if each is not student),
            adjustments=(*_changes_of_work(student), *reasons),
            comment=student.adjustment.comment,
            notes=tuple(notes),
            copying=tuple(self._flags[work]) if work else (),
        )

    def _earned(self, student: Student) -> float | None:
        return self._results[student.work].grade if student.work else None

    def _grade(self, student: Student) -> tuple[float | None, list[str]]:
        """The grade that counts, and each reason why it is not what the run earned."""
        change, earned, reasons = student.adjustment, self._earned(student), []
        late = student.work and student.work.late and change.grade is None
        usual = self._lab.late_penalty if late else 0
        grade = earned
        if change.grade is not None:
            grade = change.grade
            instead = "" if earned is None else f", in place of {words.points(earned)}"
            reasons.append(f"grade set to {words.points(grade)} by staff{instead}")
        penalty = usual if change.penalty is None else change.penalty
        if penalty and grade is not None:
            kind = "late penalty" if change.penalty is None else "penalty"
            reasons.append(f"{kind} of {words.points(penalty)} taken off {words.points(grade)}")
            grade = round(max(grade - penalty, min(grade, 0)), 6)
        elif change.penalty:
            reasons.append(f"penalty of {words.points(penalty)}, but no grade to take it off")
        elif usual and not penalty:
            reasons.append("late penalty waived")
        return grade, reasons

    def _competes(self, student: Student) -> bool:
        return not self._why_no_bonus(student)

    def _why_no_bonus(self, student: Student) -> str | None:
        """Say why a student is out of the contest, if they are."""
        work, allowed = student.work, student.adjustment.bonus
        if allowed is not None or not work:
            return None if allowed else "staff have decided so"
        result = self._results[work]
        score, grade = result.score(self._scheme.rank_by), self._grade(student)[0]
        if grade == 0 and result.grade != 0:
            return "the grade was lowered to 0"
        reasons = {
            student.left_out: student.left_out,
            "the work was late": work.late,
            "it does not beat the starter": score is not None and score <= self._starter,
            "its grade is 0": grade == 0,
            "its luck is beyond what fair play gives": result.review and result.review.suspicious,
        }
        found = (reason for reason, holds in reasons.items() if holds)
        return None if student in self._placed_before else next(found, None)


def _changes_of_work(student: Student) -> list[str]:
    """How staff changed what is run for this student."""
    if not (work := student.work):
        return []
    changes = {
        f"graded on the work of {work.name}": student.adjustment.same_as,
        "graded on a copy from staff": work.mended,
        f"staff chose {work.entry} as the player": work.entry,
    }
    return [change for change, made in changes.items() if made]


def _stems(students: Sequence[Student]) -> dict[Student, str]:
    """A name for each student's files.

    It comes from the download where it can, so that adding a gradebook does not rename the files.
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
