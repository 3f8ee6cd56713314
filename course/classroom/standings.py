"""From the students and their runs to their rows: grades, adjustments, places and marks."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from course.classroom.copying import is_common
from course.classroom.results import Absence, CloseCall, Contender, Standing, close_calls, places_of
from course.classroom.runs import Run, unplayed
from course.lms import canvas
from course.lms.people import describe
from course.lms.students import Student
from course.lms.submission import Submission
from dealer import built_ins
from dealer.faults import Ending
from dealer.grading.lab import Lab
from dealer.grading.result import graded
from dealer.grading.scheme import Scheme
from dealer.reports import words
from dealer.system import WINDOWS_DEVICES
from protocol.text import listed

_MOST_PARTNERS = 20


@dataclass
class Ranking:
    students: Sequence[Student]
    runs: Mapping[Submission, Run]
    lab: Lab
    seed: str
    scheme: Scheme

    def __post_init__(self) -> None:
        self.teams: dict[Submission, list[Student]] = defaultdict(list)
        for student in self.students:
            if student.work:
                self.teams[student.work].append(student)
        names = Counter(each.person.name.casefold() for each in self.students)
        self._labels = {each: each.person.name for each in self.students}
        for each, name in self._labels.items():
            if names[name.casefold()] > 1:
                self._labels[each] = describe(each.person)
        self._stems = _stems(self.students)
        self._competing = [work for work, team in self.teams.items() if any(map(_competes, team))]
        scores = {
            work: self.runs[work].result.score(self.scheme.rank_by) for work in self._competing
        }
        finished = {work: score for work, score in scores.items() if score is not None}
        self._tied = places_of(finished, self.scheme)
        self._places = {work: place for place, works in self._tied.items() for work in works}
        self._marks = {work: self.runs[work].sources.marks() for work in self.teams}
        self._mark_the_same_moves()

    @property
    def places(self) -> int:
        return len(self._places)

    @property
    def provisional(self) -> bool:
        return any(self.scheme.bonuses) and any(self.runs[w].is_ours for w in self._competing)

    def standings(self) -> dict[Student, Standing]:
        """Best first, and then by name."""
        found = {student: self._standing(student) for student in self.students}

        def order(student: Student) -> tuple[bool, bool, float]:
            score = found[student].result.score(self.scheme.rank_by)
            return score is None, not student.work, -(score or 0)

        return {student: found[student] for student in sorted(found, key=order)}

    def close_calls(self) -> tuple[CloseCall, ...]:
        contenders = []
        for place, works in self._tied.items():
            names = tuple(self._labels[each] for work in works for each in self.teams[work])
            run = self.runs[works[0]]
            contenders.append(Contender(names, place.bonus, run.result, run.record))
        return close_calls(contenders, self.scheme.rank_by, built_ins.solution(self.lab.rules))

    def _standing(self, student: Student) -> Standing:
        person, work, change = student.person, student.work, student.adjustment
        absence: Absence | None
        if work:
            result = graded(self.runs[work].result, self.scheme)
            absence = "ungraded" if self.runs[work].is_ours else None
        else:
            absence = "unmatched" if student.note else "missing"
            cause = "no work was matched to this row" if student.note else "nothing was handed in"
            result = unplayed("", self.lab, self.seed, Ending("not_started", cause))
        place = self._places.get(work) if work else None
        team = self.teams[work][: _MOST_PARTNERS + 1] if work else []
        grade, reasons = self._grade(student, result.grade)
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
            rank=place.rank if place else None,
            bonus=place.bonus if place and _competes(student) else 0.0,
            partners=tuple(self._labels[each] for each in team if each is not student),
            adjustments=(*self._changes_of_work(student), *reasons),
            comment=change.comment,
            notes=tuple(notes),
            copying=tuple(self._marks[work]) if work else (),
        )

    def _grade(self, student: Student, earned: float | None) -> tuple[float | None, list[str]]:
        """The grade that counts, and each reason why it or the bonus is not what the run earned."""
        change, grade, reasons = student.adjustment, earned, []
        late = student.work and student.work.late and change.grade is None
        usual = self.lab.late_penalty if late else 0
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
        return grade, reasons + ["not eligible for a bonus"] * (not _competes(student))

    def _changes_of_work(self, student: Student) -> list[str]:
        if not (work := student.work):
            return []
        changes = {
            f"graded on the work of {work.name}": student.adjustment.same_as,
            "graded on a copy from staff": work.mended,
            f"staff chose {work.entry} as the player": work.entry,
        }
        return [change for change, made in changes.items() if made]

    def _mark_the_same_moves(self) -> None:
        alike = defaultdict(list)
        for work in self.teams:
            if (record := self.runs[work].record) and record.ending.status == "ok":
                alike[record.moves, record.hits].append(work)
        for works in alike.values():
            run = self.runs[works[0]]
            if len(works) > 1 and run.record and not is_common(run.record, run.result.check):
                names = [self._labels[self.teams[work][0]] for work in works]
                for number, work in enumerate(works):
                    others = [name for n, name in enumerate(names[:4]) if n != number][:3]
                    more = len(works) - 1 - len(others)
                    who = listed(others) + f" and {more:,} more" * bool(more)
                    self._marks[work].append(f"the same moves as {who}")


def _competes(student: Student) -> bool:
    return student.adjustment.bonus and not student.spare


def _stems(students: Sequence[Student]) -> dict[Student, str]:
    """By the download's name where it is theirs alone, so a gradebook does not rename the files."""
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
        stems[student] = "_".join(filter(None, [name[:45] or "student", id[:20] * (id != name)]))
    uses = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if uses[stem.casefold()] > 1 or WINDOWS_DEVICES.fullmatch(stem):
            digest = hashlib.sha256(ascii(people[student].key).encode()).hexdigest()
            stems[student] += f"-{digest[:8]}"
    return stems
