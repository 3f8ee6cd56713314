"""One row per student: the download matched to the gradebook, and then adjusted by staff.

Nothing is guessed. Work that fits no row, or several, keeps a row of its own that says so.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from course.lms import brightspace, canvas, moodle
from course.lms.people import Person, PersonIndex, describe, plain_id, simplified
from course.lms.spreadsheet import Export, ExportRow
from course.lms.submission import Submission
from dealer.faults import InputError
from protocol.text import listed

# These systems number their users themselves, and the numbers mean nothing elsewhere.
_OWN_NUMBERS = canvas.NAME, moodle.NAME, brightspace.NAME


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    """What staff have decided for one student, on one line of the file of adjustments."""

    where: str = ""
    """The file and the line, for messages."""
    student: str = ""
    grade: float | None = None
    penalty: float | None = None
    """Points taken off in place of the late penalty, so 0 waives that."""
    bonus: bool = True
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
    note: str | None = None
    """For staff alone: how the row and the work were matched, or why they were not."""
    spare: bool = False
    """Whether this is Canvas's test student, or more work by somebody who has a row already."""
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
        each.spare |= simplified(each.person.name) == simplified(canvas.TEST_STUDENT)
    return sorted(students, key=lambda each: (each.person.name.casefold(), each.person.key))


def check_fit(students: Sequence[Student], export: Export) -> None:
    """Refuse an export that has nothing to do with the download."""
    loose = [each.person.name for each in students if not each.row]
    if len(loose) > 1 and not any(each.work or each.note for each in students if each.row):
        nameless = all(row.name == row.id for row in export.rows)
        raise InputError(
            f"nobody in the download ({listed(loose, 3)}) is in {export.sheet.name}. "
            + ("Export it with the students' names." if nameless else "Is it this course's?")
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
    doubts = matcher.explain_doubts()
    anonymous = any(each.person.lms == canvas.NAME and not each.person.id for each in students)
    enrolled, placed = [], set()
    for row in export.rows:
        rivals = claims[row]
        # What came through the LMS goes before a file that was put beside it.
        first = [each for each in rivals if each.person.lms] or rivals
        if len(first) == 1:
            enrolled.append(student := replace(first[0], row=row))
            placed.add(first[0])
            if (owner := first[0].person).id and owner.lms and owner.lms == row.lms:
                row.respell_id(owner.id)
            student.note = "; ".join(filter(None, [student.note, row.caution])) or None
            if student.work and row.late is not None:
                student.work.late |= row.late
                student.work.timed = True
        elif rivals or row in doubts:
            which = _described(each.person for each in rivals) or listed(doubts[row])
            enrolled.append(Student(row=row, note=f"their work may be that of {which}"))
        elif row.name != canvas.TEST_STUDENT:
            enrolled.append(Student(row=row, note="the work is anonymous" if anonymous else None))
        for each in rivals:
            if [each] != first:
                each.spare = len(first) == 1
                each.note = f"not in the gradebook, as other work fits {describe(row)} too"
    return enrolled + [each for each in students if each not in placed]


class _Matcher:
    """Finds the rows of an export that each student in a download may be."""

    def __init__(self, export: Export) -> None:
        self._undecided: dict[frozenset[ExportRow], list[Student]] = defaultdict(list)
        self._lms = export.rows[0].lms
        self._index = PersonIndex((row, row) for row in export.rows)
        self._ids: dict[str, list[ExportRow]] = defaultdict(list)
        self._groups: dict[str, dict[ExportRow, str]] = defaultdict(dict)
        for row in export.rows:
            self._ids[plain_id(row.id or "")].append(row)
            for group in filter(simplified, row.groups):
                self._groups[simplified(group)][row] = group

    def rows_for(self, student: Student) -> list[ExportRow]:
        """The student's row, or the rows of a group. Others are kept for `explain_doubts`."""
        person = student.person
        if person.lms == self._lms == moodle.NAME and (members := self._members(person)):
            student.group = person
            student.owner = Person(person.key, person.name, lms=person.lms)  # Not the group's id.
            return members
        same_lms = person.lms and person.lms == self._lms
        rows = self._by_own_id(student) if same_lms else self._by_other_means(student)
        if len(rows) == 1:
            return list(rows)
        self._undecided[rows].append(student)
        return []

    def explain_doubts(self) -> dict[ExportRow, list[str]]:
        """Note why each student got no row, and give the work that each row may have."""
        doubts = defaultdict(list)
        for rows, students in self._undecided.items():  # Once for all who share a name.
            why = f", as it fits several: {_described(rows)}" if rows else ""
            for student in students:
                student.note = f"not in the gradebook{why}"
            which = _described(each.person for each in students)
            for row in rows:
                doubts[row].append(which)
        return doubts

    def _members(self, person: Person) -> list[ExportRow]:
        """The rows of the Moodle group that `person` stands for, if they are not a student."""
        name = simplified(person.name)
        if any(simplified(row.name) == name for row in self._ids.get(person.id or "", ())):
            return []
        rows = self._groups.get(name, {})
        if len(set(rows.values())) == 1:  # A download drops some of a name's punctuation.
            return list(rows)
        return [row for row, group in rows.items() if group.replace("_", " ") == person.name]

    def _by_own_id(self, student: Student) -> frozenset[ExportRow]:
        person = student.person
        rows = frozenset(self._ids.get(plain_id(person.id), ()) if person.id else ())
        if person.lms == moodle.NAME:  # The id may be a group's, and by chance a student's too.
            rows = frozenset(row for row in rows if _is_named_like(person, row))
        if person.lms != canvas.NAME:
            return rows if person.name == person.id else self._checked_by_name(student, rows)
        if not rows <= self._index.by_name(person.name):
            student.note = f"handed in as {person.name}; if that is a team, list it under Same as"
        return rows

    def _by_other_means(self, student: Student) -> frozenset[ExportRow]:
        person = student.person
        ids = () if person.lms in _OWN_NUMBERS else (person.id or person.name, *person.aliases)
        rows = frozenset(self._index.by_id(*ids))
        if person.lms and self._lms in _OWN_NUMBERS:  # A file may be named with any id, though.
            theirs = set(map(plain_id, ids))
            rows = frozenset(row for row in rows if theirs & set(map(plain_id, row.aliases)))
        if rows:
            return self._checked_by_name(student, rows)
        if person.lms not in (brightspace.NAME, moodle.NAME):  # These have only a name to go by.
            student.note = f"matched to the gradebook by the name {person.name}"
        return self._index.by_name(person.name)

    def _checked_by_name(
        self, student: Student, rows: frozenset[ExportRow]
    ) -> frozenset[ExportRow]:
        """The rows that the student's id fits, and any other that their name fits instead."""
        person = student.person
        named = self._index.by_name(person.name)
        if len(rows) != 1 or rows <= named:
            return rows
        (row,) = rows
        ours, theirs = _words(person.name), _words(row.name)
        both_named = person.id and person.name not in (person.id, *person.aliases)
        if both_named and row.name != row.id and not (ours <= theirs or theirs <= ours):
            student.note = f"handed in as {describe(person)}: the id fits, but the name does not"
        return rows | named


def _described(people: Iterable[Person]) -> str:
    return listed(sorted(map(describe, people)))


def _words(name: str) -> set[str]:
    return set(map(simplified, re.split(r"[\s,-]+", name))) - {""}


def _is_named_like(person: Person, row: ExportRow) -> bool:
    """Whether the names share a word. Under anonymous grading, a row's is `Participant {id}`."""
    shared = _words(person.name) & _words(row.name)
    return bool(shared) or simplified(row.name) in simplified(f"{person.name}{person.id}")
