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
    """List everybody who is in the download or the export, in the order of their names."""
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
    """Find under whose id Moodle takes the feedback of each student in a worksheet, if any.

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
    """Make a student of each row, with the work that alone fits it, and add the other work."""
    matcher = _Matcher(export.rows)
    claims: dict[ExportRow, list[Student]] = defaultdict(list)
    for student in students:
        for row in matcher.rows_for(student):
            claims[row].append(student)
    anonymous = any(each.person.lms == canvas.NAME and not each.person.id for each in students)
    enrolled, placed = [], set()
    for row in export.rows:
        if len(rivals := claims[row]) == 1:
            enrolled.append(_with_row(rivals[0], row))
            placed.add(rivals[0])
        elif rivals or row.name != canvas.TEST_STUDENT:
            enrolled.append(Student(row=row, note="the work is anonymous" if anonymous else None))
            for each in rivals:
                each.candidates |= {row}
    loose = [each for each in students if each not in placed]
    for each in loose if not anonymous else ():
        each.left_out = each.note = "not in the gradebook"
    return enrolled + loose


def _with_row(student: Student, row: ExportRow) -> Student:
    """Join what the download and the export say of one student."""
    if (owner := student.person).id and owner.lms and owner.lms == row.lms:
        # A spreadsheet saves 0042 as 42, and the import must have it as the LMS wrote it.
        cells = row.import_cells
        row.import_cells = {key: owner.id if cells[key] == row.id else cells[key] for key in cells}
    if student.work and row.late is not None:
        student.work.late |= row.late
        student.work.timed = True
    note = "; ".join(filter(None, [student.note, row.caution])) or None
    return replace(student, row=row, note=note)


class _Matcher:
    """Finds the rows of an export that each student in a download may be.

    An id decides, unless the name contradicts it. A name decides only where there is no id that the
    export knows, and the download is not from the export's own LMS.
    """

    def __init__(self, rows: Sequence[ExportRow]) -> None:
        self._lms = rows[0].lms
        self._index = PersonIndex((row, row) for row in rows)
        self._words = {row: _words(row.name) for row in rows}
        self._groups: dict[str, dict[ExportRow, str]] = defaultdict(dict)
        for row in rows:
            for group in filter(simplified, row.groups):
                self._groups[simplified(group)][row] = group

    def rows_for(self, student: Student) -> list[ExportRow]:
        """Return the student's row, or a group's rows. If there is none, note the candidates."""
        person = student.person
        same_lms = bool(person.lms) and person.lms == self._lms
        rows, named = self._by_id(person), self._index.by_name(person.name)
        if same_lms and not rows & named and (members := self._members(person.name)):
            student.group = person
            student.owner = Person(person.key, person.name, lms=person.lms)  # Not the group's id.
            return members
        if same_lms and person.name == person.id:  # A username is no name to check the id by.
            named = rows
        if not rows and not same_lms:
            if len(named) == 1:
                if person.lms not in _OWN_NUMBERS:  # Those have only a name to go by.
                    student.note = f"matched to the gradebook by the name {person.name}"
                return list(named)
            words = _words(person.name)
            student.candidates = named or frozenset(r for r, w in self._words.items() if w & words)
        elif len(rows) == 1 and (rows <= named if named else _may_be(person, *rows)):
            if person.lms == canvas.NAME and not named:
                student.team = person.name
            return list(rows)
        elif rows:
            student.candidates = rows | named
        return []

    def _members(self, name: str) -> list[ExportRow]:
        """List the rows of the Moodle group that a download calls by this name."""
        rows = self._groups.get(simplified(name), {})
        if len(set(rows.values())) == 1:  # A download drops some of a name's punctuation.
            return list(rows)
        return [row for row, group in rows.items() if group.replace("_", " ") == name]

    def _by_id(self, person: Person) -> frozenset[ExportRow]:
        ids = {plain_id(each) for each in (person.id or person.name, *person.aliases)}
        rows = self._index.by_id(*ids)
        if not person.lms:  # A file may be named with any id.
            return frozenset(rows)
        if person.lms == self._lms:
            return frozenset(row for row in rows if plain_id(row.id or "") in ids)
        if self._lms in _OWN_NUMBERS:
            rows = [row for row in rows if ids & set(map(plain_id, row.aliases))]
        return frozenset(() if person.lms in _OWN_NUMBERS else rows)


def _may_be(person: Person, row: ExportRow) -> bool:
    """Tell whether somebody with a row's id, and a name that no row has, may be that student."""
    ours, theirs = _words(person.name), _words(row.name)
    if ours <= theirs or theirs <= ours:
        return True
    if person.lms == moodle.NAME:
        # The id may be a group's. Under anonymous grading, a row's name is `Participant {id}`.
        return simplified(row.name) in simplified(f"{person.name}{person.id}")
    # A student may mistype an id in another system. One who is known only by an id has no name.
    nameless = any(not each.id or each.name in (each.id, *each.aliases) for each in (person, row))
    return nameless or person.lms == row.lms


def _words(name: str) -> set[str]:
    return set(map(simplified, re.split(r"[\s,-]+", name))) - {""}
