"""The file that `--adjust` names: what staff have decided for single students."""

import difflib
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from course.lms.people import simplified
from course.lms.roster import MAX_FILES
from course.lms.spreadsheet import CsvLine, Spreadsheet, number, read_spreadsheet
from course.lms.students import Adjustment, Student, index_of
from course.lms.submission import Submission
from dealer.faults import InputError
from dealer.handin.items import Item, Refusal, file_item, list_folder
from protocol.text import printable, quote

HEADINGS = "Student", "Grade", "Penalty", "Late", "Bonus", "Entry", "Files", "Same as", "Comment"
_YES, _NO = {"yes", "y", "true", "1"}, {"no", "n", "false", "none", "0"}


def read_adjustments(data: bytes, path: Path) -> tuple[list[Adjustment], list[str]]:
    """Read the adjustments, and give notes on the columns that were not read."""
    refusal = f"has no Student column. Put that heading, and any of {', '.join(HEADINGS[1:])},"
    sheet = read_spreadsheet(data, str(path), _with_students, refusal)
    notes = _check_headings(sheet)
    return [_adjustment(sheet, line, path.parent) for line in sheet.lines], notes


def _with_students(sheet: Spreadsheet) -> Spreadsheet | None:
    return None if sheet.place("Student") is None else sheet


def _check_headings(sheet: Spreadsheet) -> list[str]:
    """Note the columns that staff keep for themselves, and refuse one that looks misspelt."""
    known, notes = {simplified(each): each for each in HEADINGS}, []
    absent = [each for each in known if sheet.place(each) is None]
    for place, heading in enumerate(sheet.header.cells):
        if simplified(heading) in known:
            if sheet.place(heading) != place:
                raise sheet.error(sheet.header, f"there are two columns {quote(heading)}")
        elif any(line.cell(place) for line in sheet.lines):
            if close := difflib.get_close_matches(simplified(heading)[:50], absent, 1, 0.7):
                problem = f"there is no column {quote(heading)}. Did you mean {known[close[0]]}?"
                raise sheet.error(sheet.header, problem)
            which = quote(heading) if heading else place + 1
            notes.append(f"Column {which} of {sheet.name} is no adjustment, and was not read.")
    return notes


def _adjustment(sheet: Spreadsheet, line: CsvLine, home: Path) -> Adjustment:
    """Read one line. A path in `Files` starts from `home`."""
    cells = {heading: line.cell(sheet.place(heading)) for heading in HEADINGS}
    error = partial(sheet.error, line)

    def points(heading: str) -> float | None:
        value = number(text := cells[heading])
        if text and (value is None or value < 0):
            raise error(f"{heading} is {quote(text)}, but must be a number of points, 0 or more")
        return value

    def yes_or_no(heading: str) -> bool | None:
        if (text := cells[heading].casefold()) and text not in _YES | _NO:
            raise error(f"{heading} is {quote(text)}, but must be yes, no or empty")
        return text in _YES if text else None

    if not cells["Student"]:
        raise error("Student is empty")
    if cells["Same as"] and (cells["Files"] or cells["Entry"]):
        raise error("Same as takes the partner's work, so put Files and Entry on theirs")
    files = home / os.path.expanduser(cells["Files"].replace("\\", "/")) if cells["Files"] else None
    if files and not os.path.exists(files):
        raise error(f"Files names {printable(str(files))}, which does not exist")
    return Adjustment(
        where=f"{sheet.name}, line {line.number}",
        student=cells["Student"],
        grade=points("Grade"),
        penalty=points("Penalty"),
        late=yes_or_no("Late"),
        bonus=yes_or_no("Bonus"),
        entry=cells["Entry"],
        files=files,
        same_as=cells["Same as"],
        comment=" ".join(cells["Comment"].split()),
    )


def adjust(students: list[Student], adjustments: Sequence[Adjustment], path: Path) -> list[Student]:
    """Give each their adjustment and the work that it names. `path` is the download.

    Work that had fitted no row loses its own once it is given to somebody.
    """
    index = index_of(students)
    partners: dict[Student, Student] = {}
    for adjustment in adjustments:
        student = index.one(adjustment.student, adjustment.where, lambda each: each.row)
        if student.adjustment.where:
            raise InputError(
                f"{adjustment.where}: {quote(adjustment.student)} is also in"
                f" {student.adjustment.where}. Put both on one line."
            )
        student.adjustment = adjustment
        if adjustment.same_as:
            partners[student] = index.one(adjustment.same_as, adjustment.where, lambda s: s.work)

    loose = {path.resolve() / each.owner.key: each for each in students if each.owner}
    given = set()
    for student in students:
        _change_work(student)
        if (files := student.adjustment.files) and (other := loose.get(files.resolve())):
            given |= {other} - {student}
    for student in partners:
        source = _source_of(student, partners)
        student.work, student.note = source.work, None
        source.team = None
        if student.row and not source.row and not source.adjustment.where:
            given.add(source)
    for student in students:
        if student.work and student.adjustment.late is not None:
            student.work.late, student.work.timed = student.adjustment.late, True
    return [each for each in students if each not in given or each.row]


def _change_work(student: Student) -> None:
    """Apply `Files` and `Entry` to the student's work, which is their whole team's."""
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
        work.notes, work.doubt, work.run_only = [], None, False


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
