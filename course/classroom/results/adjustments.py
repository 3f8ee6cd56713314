"""The file that `--adjust` names: what staff have decided for single students."""

import difflib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from course.lms.download import Files
from course.lms.people import simplified
from course.lms.spreadsheet import CsvLine, Spreadsheet, number, read_spreadsheet
from protocol.text import printable, quote

HEADINGS = (
    *("Student", "Grade", "Penalty", "Extra", "Late", "Bonus"),
    *("Entry", "Files", "Same as", "Comment"),
)
_YES = {"yes", "y", "true", "1"}
_NO = {"no", "n", "false", "none", "0"}


@dataclass(frozen=True)
class StaffCopy:
    """Files that staff want graded in place of a student's."""

    name: str
    files: Files


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    """One line of the file. Each field but `where` is named after its column."""

    where: str = ""
    """The file and the line, for messages."""
    student: str = ""
    grade: float | None = None
    penalty: float = 0
    extra: float = 0
    late: bool | None = None
    bonus: bool | None = None
    entry: str = ""
    files: StaffCopy | None = None
    same_as: str = ""
    comment: str = ""


def read_adjustments(
    data: bytes, path: Path, files_at: Callable[[Path], Files]
) -> tuple[list[Adjustment], list[str]]:
    """Read the adjustments, and give notes on the columns that were not read."""
    refusal = f"has no Student column. Put that heading, and any of {', '.join(HEADINGS[1:])},"
    sheet = read_spreadsheet(data, path.name, _with_students, refusal)
    notes = _check_headings(sheet)
    return [_adjustment(sheet, line, path.parent, files_at) for line in sheet.lines], notes


def _with_students(sheet: Spreadsheet) -> Spreadsheet | None:
    return None if sheet.place("Student") is None else sheet


def _check_headings(sheet: Spreadsheet) -> list[str]:
    """Note the columns that staff keep for themselves, and refuse one that looks misspelt."""
    known = {simplified(each): each for each in HEADINGS}
    notes = []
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


def _adjustment(
    sheet: Spreadsheet, line: CsvLine, home: Path, files_at: Callable[[Path], Files]
) -> Adjustment:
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
    path = home / os.path.expanduser(cells["Files"].replace("\\", "/")) if cells["Files"] else None
    if path and not os.path.exists(path):
        raise error(f"Files names {printable(str(path))}, which does not exist")
    return Adjustment(
        where=f"{sheet.name}, line {line.number}",
        student=cells["Student"],
        grade=points("Grade"),
        penalty=points("Penalty") or 0,
        extra=points("Extra") or 0,
        late=yes_or_no("Late"),
        bonus=yes_or_no("Bonus"),
        entry=cells["Entry"],
        files=StaffCopy(path.name, files_at(path)) if path else None,
        same_as=cells["Same as"],
        comment=" ".join(cells["Comment"].split()),
    )
