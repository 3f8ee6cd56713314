"""From the students and their runs to their rows: grades, adjustments, places and marks."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from course.classroom.copying import copying_marks
from course.classroom.places import FinishedRun, Place, places_of
from course.classroom.results import Absence, Standing
from course.classroom.runs import Run, unplayed
from course.lms import canvas
from course.lms.people import describe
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
    ) -> None:
        self._students, self._runs = students, runs
        self._lab, self._seed, self._scheme = lab, seed, scheme
        self._labels, self._stems = _labels(students), _stems(students)
        self._teams: dict[Submission, list[Student]] = defaultdict(list)
        for student in students:
            if student.work:
                self._teams[student.work].append(student)
        self._results = {work: graded(runs[work].result, scheme) for work in self._teams}
        marks = copying_marks(
            [runs[work] for work in self._teams],
            [self._labels[team[0]] for team in self._teams.values()],
        )
        self._marks = dict(zip(self._teams, marks, strict=True))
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
            names = tuple(self._labels[each] for each in team if self._competes(each))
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
        if exclusion := self._why_no_bonus(student):
            reasons.append(exclusion)
        notes = [student.note] if student.note else []
        if work and any(item.guessed_name for item in work.items):
            notes.append("the zip does not say how its names are encoded, so they may be garbled")
        in_canvas = [each.id for each in student.people if each.lms == canvas.NAME]
        return Standing(
            name=person.name,
            label=self._labels[student],
            id=person.id,
            canvas_id=in_canvas[0] if in_canvas else None,
            stem=self._stems[student],
            late=bool(work and work.late),
            result=result,
            absence=absence,
            grade=grade,
            place=self._places.get(work) if work and not exclusion else None,
            partners=tuple(self._labels[each] for each in team if each is not student),
            adjustments=(*_changes_of_work(student), *reasons),
            comment=student.adjustment.comment,
            notes=tuple(notes),
            copying=tuple(self._marks[work]) if work else (),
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
        """Why a student is out of the contest, if they are."""
        if not student.adjustment.bonus or student.spare:
            return "not eligible for a bonus"
        # A run that earned its 0 keeps its place, as it does in the original lab.
        is_adjusted = student.adjustment.grade is not None or self._earned(student) != 0
        if is_adjusted and self._grade(student)[0] == 0:
            return "not eligible for a bonus with a grade of 0"
        return None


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


def _labels(students: Sequence[Student]) -> dict[Student, str]:
    """Each student's name, with an id where two have the same name."""
    uses = Counter(each.person.name.casefold() for each in students)
    return {
        each: describe(each.person) if uses[each.person.name.casefold()] > 1 else each.person.name
        for each in students
    }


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
