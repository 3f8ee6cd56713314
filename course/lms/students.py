"""One row per student: the download matched to the gradebook, and then adjusted by staff.

Nothing is guessed. Work that does not fit exactly one row belongs to nobody until staff say.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from course.lms import brightspace, canvas, moodle
from course.lms.people import Person, PersonIndex, describe, plain_id, simplified
from course.lms.spreadsheet import Export, ExportRow
from course.lms.submission import Submission
from dealer.faults import InputError
from protocol.text import listed

# These systems number their users themselves, and the numbers mean nothing elsewhere.
_OWN_NUMBERS = canvas.NAME, moodle.NAME, brightspace.NAME

Answer = Literal["keep", "replace"]


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    """What staff have decided for one student, on one line of the file of adjustments."""

    where: str = ""
    """The file and the line, for messages."""
    student: str = ""
    grade: float | None = None
    penalty: float | None = None
    """Points taken off in place of the late penalty, so 0 waives that."""
    late: bool | None = None
    bonus: bool | None = None
    entry: str = ""
    files: Path | None = None
    same_as: str = ""
    comment: str = ""


@dataclass(eq=False)
class Student:
    """One row of the results: a person in the download, in the gradebook or in both."""

    owner: Person | None = None
    """The student as the download names them."""
    work: Submission | None = None
    """Their submission, which a team's members share."""
    row: ExportRow | None = None
    group: Person | None = None
    """The Moodle group, with its id, if the download names their work after that."""
    team: str | None = None
    """The name that Canvas gives their work, if that is not theirs and staff list no partner."""
    note: str | None = None
    """For staff alone: how the row and the work were matched, or why they were not."""
    candidates: frozenset[ExportRow] = frozenset()
    """For work that has no row, the rows of those who may have handed it in."""
    left_out: str | None = None
    """Why the student is not being graded, if they are not."""
    label: str = ""
    """Their name, with an id if a namesake needs telling apart."""
    answer: Answer | None = None
    """The option of that name, if this command gives it for them."""
    adjustment: Adjustment = field(default_factory=Adjustment)

    @property
    def people(self) -> list[Person]:
        """The student as the gradebook names them, and then as the download does."""
        return [each for each in (self.row, self.owner) if each]

    @property
    def person(self) -> Person:
        return self.people[0]


def enrol(submissions: Sequence[Submission], export: Export | None) -> list[Student]:
    """Everybody who is in the download or the export, in the order of their names."""
    students = [Student(who, work) for work in submissions for who in (work, *work.partners)]
    if export:
        students = _matched(students, export)
    for each in students:
        if simplified(each.person.name) == simplified(canvas.TEST_STUDENT):
            each.left_out = "this is Canvas's test student"
    return sorted(students, key=lambda each: (each.person.name.casefold(), each.person.key))


def label(students: Sequence[Student]) -> None:
    uses = Counter(each.person.name.casefold() for each in students)
    for each in students:
        person = each.person
        each.label = describe(person) if uses[person.name.casefold()] > 1 else person.name


def check_fit(students: Sequence[Student], export: Export) -> None:
    """Refuse an export that has nothing to do with the download."""
    new = [each for each in students if each.work and not each.work.is_kept]
    if len(new) > 1 and not any(each.row or each.candidates or not each.left_out for each in new):
        nameless = all(row.name == row.id for row in export.rows)
        raise InputError(
            f"nobody in the download ({listed([each.person.name for each in new], 3)}) is in"
            f" {export.sheet.name}. "
            + ("Export it with the students' names." if nameless else "Is it this course's latest?")
            + " If these are teams, list their members under Same as, in --adjust."
        )


def index_of(students: Sequence[Student]) -> PersonIndex[Student]:
    return PersonIndex((person, each) for each in students for person in each.people)


def moodle_recipients(students: Iterable[Student], export: Export) -> dict[Student, Person | None]:
    """Under whose id Moodle takes the feedback of each student in a worksheet, if that is known.

    In a team assignment, a newer Moodle looks up only the ids of groups, which the worksheet lacks.
    A participant's id would reach whichever group has the same number.
    """
    enrolled = [each for each in students if each.row]
    by_group = any(each.group for each in enrolled)
    if not any(each.owner and each.owner.lms == moodle.NAME for each in enrolled):
        by_group = export.sheet.place("Group") is not None  # The download does not show which.
    if by_group:
        return {each: each.group if each.group and each.group.id else None for each in enrolled}
    return {each: each.row for each in enrolled}


def _matched(students: list[Student], export: Export) -> list[Student]:
    matcher = _Matcher(export)
    claims: dict[ExportRow, list[Student]] = defaultdict(list)
    for student in students:
        for row in matcher.rows_for(student):
            claims[row].append(student)
    anonymous = any(each.person.lms == canvas.NAME and not each.person.id for each in students)
    enrolled, placed = [], set()
    for row in export.rows:
        if len(rivals := claims[row]) == 1:
            enrolled.append(student := replace(rivals[0], row=row))
            placed.add(rivals[0])
            if (owner := rivals[0].person).id and owner.lms and owner.lms == row.lms:
                row.respell_id(owner.id)
            student.note = "; ".join(filter(None, [student.note, row.caution])) or None
            if student.work and row.late is not None:
                student.work.late |= row.late
                student.work.timed = True
        elif rivals or row.name != canvas.TEST_STUDENT:
            enrolled.append(Student(row=row, note="the work is anonymous" if anonymous else None))
            for each in rivals:
                each.candidates |= {row}
    loose = [each for each in students if each not in placed]
    for each in loose if not anonymous else ():
        each.left_out = each.note = "not in the gradebook"
    return enrolled + loose


class _Matcher:
    """Finds the rows of an export that each student in a download may be."""

    def __init__(self, export: Export) -> None:
        self._lms = export.rows[0].lms
        self._index = PersonIndex((row, row) for row in export.rows)
        self._ids: dict[str, list[ExportRow]] = defaultdict(list)
        self._words: dict[str, list[ExportRow]] = defaultdict(list)
        self._groups: dict[str, dict[ExportRow, str]] = defaultdict(dict)
        for row in export.rows:
            self._ids[plain_id(row.id or "")].append(row)
            for word in _words(row.name):
                self._words[word].append(row)
            for group in filter(simplified, row.groups):
                self._groups[simplified(group)][row] = group

    def rows_for(self, student: Student) -> list[ExportRow]:
        """Return the student's row, or a group's rows. If there is none, note the candidates."""
        person = student.person
        if person.lms == self._lms == moodle.NAME and (members := self._members(person)):
            student.group = person
            student.owner = Person(person.key, person.name, lms=person.lms)  # Not the group's id.
            return members
        same_lms = person.lms and person.lms == self._lms
        rows, named = self._by_id(person), self._index.by_name(person.name)
        if same_lms and person.name == person.id:  # A username is no name to check the id by.
            named = rows
        if not rows and not same_lms:
            if len(named) != 1:
                alike = (row for word in _words(person.name) for row in self._words[word])
                student.candidates = named or frozenset(alike)
                return []
            if person.lms not in _OWN_NUMBERS:  # Those have only a name to go by.
                student.note = f"matched to the gradebook by the name {person.name}"
            return list(named)
        if len(rows) != 1 or (named and not rows <= named):
            student.candidates = rows and rows | named
            return []
        (row,) = rows
        if named:
            return [row]
        # A student may mistype an id. Moodle's may be a group's, and by chance a student's too.
        ours, theirs = _words(person.name), _words(row.name)
        if not same_lms and not (ours <= theirs or theirs <= ours or _has_no_name(person, row)):
            student.candidates = rows
            return []
        if person.lms == moodle.NAME and not _is_named_like(person, row):
            return []
        if person.lms == canvas.NAME:
            student.team = person.name
        return [row]

    def _members(self, person: Person) -> list[ExportRow]:
        """The rows of the Moodle group that `person` stands for, if they are not a student."""
        name = simplified(person.name)
        if any(simplified(row.name) == name for row in self._ids.get(person.id or "", ())):
            return []
        rows = self._groups.get(name, {})
        if len(set(rows.values())) == 1:  # A download drops some of a name's punctuation.
            return list(rows)
        return [row for row, group in rows.items() if group.replace("_", " ") == person.name]

    def _by_id(self, person: Person) -> frozenset[ExportRow]:
        if person.lms and person.lms == self._lms:
            return frozenset(self._ids.get(plain_id(person.id), ()) if person.id else ())
        ids = () if person.lms in _OWN_NUMBERS else (person.id or person.name, *person.aliases)
        rows = frozenset(self._index.by_id(*ids))
        if person.lms and self._lms in _OWN_NUMBERS:  # A file may be named with any id, though.
            theirs = set(map(plain_id, ids))
            rows = frozenset(row for row in rows if theirs & set(map(plain_id, row.aliases)))
        return rows


def _has_no_name(*people: Person) -> bool:
    """Whether one of these is known only by an id, as a file that is named with one is."""
    return any(not each.id or each.name in (each.id, *each.aliases) for each in people)


def _words(name: str) -> set[str]:
    return set(map(simplified, re.split(r"[\s,-]+", name))) - {""}


def _is_named_like(person: Person, row: ExportRow) -> bool:
    """Whether the names share a word. Under anonymous grading, a row's is `Participant {id}`."""
    shared = _words(person.name) & _words(row.name)
    return bool(shared) or simplified(row.name) in simplified(f"{person.name}{person.id}")
