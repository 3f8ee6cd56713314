"""One row per student: the download matched to the gradebook, and then adjusted by staff.

Nothing is guessed. Work that fits no row, or several, keeps a row of its own that says so.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dealer.errors import InputError
from dealer.gradebook import brightspace, canvas, moodle
from dealer.gradebook.adjustments import Adjustment
from dealer.gradebook.directory import Directory, describe, plain_id
from dealer.gradebook.model import Export, Person, Row, Submission
from dealer.gradebook.roster import MAX_FILES
from dealer.gradebook.sheet import bare
from dealer.submissions.items import Item, Refusal, file_item, list_folder
from protocol.text import listed, quote


@dataclass(eq=False)
class Student:
    owner: Person | None = None
    """As the download names them."""
    work: Submission | None = None
    """A team's members share one."""
    row: Row | None = None
    note: str | None = None
    """On how the row and the work were matched, or why they were not. It is for staff alone."""
    spare: bool = False
    """Whether this seems to be more work by somebody who has a row already."""
    adjustment: Adjustment = field(default_factory=Adjustment)

    @property
    def people(self) -> list[Person]:
        """The gradebook's name for them comes first."""
        return [each for each in (self.row, self.owner) if each]

    @property
    def person(self) -> Person:
        return self.people[0]


def enrol(submissions: Sequence[Submission], export: Export | None) -> list[Student]:
    students = [Student(who, work) for work in submissions for who in (work, *work.partners)]
    if export:
        students = _matched(students, export)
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


def directory_of(students: Sequence[Student]) -> Directory[Student]:
    return Directory((person, each) for each in students for person in each.people)


def _matched(students: list[Student], export: Export) -> list[Student]:
    matcher = _Matcher(export)
    claims: dict[Row, list[Student]] = defaultdict(list)
    for student in students:
        for row in matcher.rows_for(student):
            claims[row].append(student)
    anonymous = any(each.person.lms == canvas.NAME and not each.person.id for each in students)
    enrolled, placed = [], set()
    for row in export.rows:
        rivals = claims[row]
        # What came through the LMS goes before a file that was put beside it.
        first = [each for each in rivals if each.person.lms] or rivals
        if len(first) == 1:
            enrolled.append(student := replace(first[0], row=row))
            placed.add(first[0])
            if student.work and row.late is not None:
                student.work.late |= row.late
                student.work.timed = True
        elif fitting := rivals or matcher.doubts[row]:
            which = listed([describe(each.person) for each in fitting])
            enrolled.append(Student(row=row, note=f"their work may be that of {which}"))
        elif row.name != canvas.TEST_STUDENT:
            enrolled.append(Student(row=row, note="the work is anonymous" if anonymous else None))
        for each in rivals:
            if [each] != first:
                each.spare = len(first) == 1
                each.note = f"not in the gradebook, as other work fits {describe(row)} too"
    return enrolled + [each for each in students if each not in placed]


class _Matcher:
    def __init__(self, export: Export) -> None:
        self.doubts: dict[Row, list[Student]] = defaultdict(list)
        self._lms = export.rows[0].lms
        self._directory = Directory((row, row) for row in export.rows)
        self._ids: dict[str, list[Row]] = defaultdict(list)
        self._groups: dict[str, list[Row]] = defaultdict(list)
        for row in export.rows:
            self._ids[plain_id(row.id or "")].append(row)
            for group in set(map(bare, row.groups)) - {""}:
                self._groups[group].append(row)

    def rows_for(self, student: Student) -> list[Row]:
        """One row, or a group's. If there is none, the student gets a note that says why."""
        person = student.person
        if person.lms == self._lms == moodle.NAME and (
            members := self._groups.get(bare(person.name))
        ):
            student.owner = Person(person.key, person.name, lms=person.lms)  # Not the group's id.
            return members
        same_lms = person.lms and person.lms == self._lms
        rows = self._by_own_id(student) if same_lms else self._by_other_means(student)
        if len(rows) == 1:
            return rows
        for row in rows:
            self.doubts[row].append(student)
        student.note = "not in the gradebook"
        if rows:
            student.note += f", as it fits several: {listed([describe(row) for row in rows])}"
        return []

    def _by_own_id(self, student: Student) -> list[Row]:
        person = student.person
        rows = self._ids.get(plain_id(person.id), []) if person.id else []
        if person.lms == moodle.NAME:  # The id may be a group's, and by chance a student's too.
            return [row for row in rows if _share_a_word(person.name, row.name)]
        if (
            person.lms == canvas.NAME
            and rows
            and rows[0] not in self._directory.by_name(person.name)
        ):
            student.note = f"handed in as {person.name}; if that is a team, list it under Same as"
        return rows

    def _by_other_means(self, student: Student) -> list[Row]:
        person = student.person
        # These systems' own numbers mean nothing elsewhere. A file may be named with any id.
        if person.lms not in (canvas.NAME, moodle.NAME, brightspace.NAME) and (
            rows := self._directory.by_id(person.id or person.name, *person.aliases)
        ):
            return rows
        if person.lms != brightspace.NAME:  # Which is always matched so.
            student.note = f"matched to the gradebook by the name {person.name}"
        return self._directory.by_name(person.name)


def _share_a_word(one: str, other: str) -> bool:
    words = [set(map(bare, re.split(r"[\s,-]+", name))) - {""} for name in (one, other)]
    return bool(words[0] & words[1]) or bare(other) in bare(one)


def adjust(students: list[Student], adjustments: Sequence[Adjustment], path: Path) -> list[Student]:
    """Give each their adjustment and the work that it names. `path` is the download.

    Work that had fitted no row loses its own once it is given to somebody.
    """
    directory = directory_of(students)
    partners: dict[Student, Student] = {}
    for adjustment in adjustments:
        student = directory.one(adjustment.student, adjustment.where)
        if student.adjustment.where:
            raise InputError(
                f"{adjustment.where}: {quote(adjustment.student)} is also in"
                f" {student.adjustment.where}. Put both on one line."
            )
        student.adjustment = adjustment
        if adjustment.same_as:
            partners[student] = directory.one(adjustment.same_as, adjustment.where)

    loose = {path.resolve() / each.owner.key: each for each in students if each.owner}
    given = set()
    for student in students:
        _mend(student)
        if (files := student.adjustment.files) and (other := loose.get(files.resolve())):
            given |= {other} - {student}
    for student in partners:
        source = _source_of(student, partners)
        student.work, student.note = source.work, None
        if source.row:  # Staff have seen to the team, which is all that its note can ask.
            source.note = None
        if student.row and not source.row and not source.adjustment.where:
            given.add(source)
    return [each for each in students if each not in given or each.row]


def _mend(student: Student) -> None:
    """`Files` and `Entry` change the work, and so they hold for a whole team."""
    change = student.adjustment
    if change.files and not student.work:
        student.work, student.note = Submission(student.person.key, student.person.name), None
    if not (change.files or change.entry):
        return
    if not (work := student.work):
        raise InputError(f"{change.where}: {quote(change.student)} has no work for Entry to be in")
    for theirs, ours in (work.mended, change.files), (work.entry, change.entry):
        if theirs and ours and theirs != ours:
            raise InputError(f"{change.where}: a partner's line gives other Files or another Entry")
    work.entry = change.entry or work.entry
    if change.files:
        work.mended, work.items = change.files, _items_at(change.files, change.where)
        work.notes, work.doubt = [], None


def _items_at(path: Path, where: str) -> list[Item]:
    try:
        return list_folder(path, MAX_FILES) if path.is_dir() else [file_item(path)]
    except Refusal as refusal:
        raise InputError(f"{where}: cannot read {path}: {refusal}") from None


def _source_of(student: Student, partners: dict[Student, Student]) -> Student:
    """Follow `Same as` to whoever's own work it is."""
    where, seen = student.adjustment.where, set()
    while student in partners:
        if student in seen:
            raise InputError(
                f"{where}: Same as leads in a circle. Leave it empty for whoever handed in."
            )
        seen.add(student)
        student = partners[student]
    if not student.work:
        raise InputError(f"{where}: Same as names {quote(student.person.name)}, who has no work")
    return student
