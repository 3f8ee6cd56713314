"""The file that `--adjust` names: what staff have decided for single students."""

import difflib
import os
from dataclasses import dataclass
from pathlib import Path

from course.lms.sheet import Line, Sheet, bare, number, read_sheet
from dealer.faults import InputError
from protocol.text import printable, quote

HEADINGS = "Student", "Grade", "Penalty", "Bonus", "Entry", "Files", "Same as", "Comment"
_YES, _NO = {"", "yes", "y", "true"}, {"no", "n", "false", "none", "0"}


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    where: str = ""
    """The file and the line, for messages."""
    student: str = ""
    grade: float | None = None
    penalty: float | None = None
    """It takes the place of the late penalty, so 0 waives that."""
    bonus: bool = True
    entry: str = ""
    files: Path | None = None
    same_as: str = ""
    comment: str = ""


def read_adjustments(data: bytes, path: Path) -> tuple[list[Adjustment], list[str]]:
    """The rows, and notes on what was not read. Paths in `Files` start from `path`'s folder."""
    sheet = read_sheet(data, str(path), lambda s: s if s.place("Student") is not None else None)
    if sheet is None:
        raise InputError(
            f"{path} has no Student column. Its first line must hold that heading, and any of"
            f" {', '.join(HEADINGS[1:])}."
        )
    notes = _check_headings(sheet)
    places = {heading: sheet.place(heading) for heading in HEADINGS}
    return [_adjustment(sheet, line, places, path.parent) for line in sheet.lines], notes


def _check_headings(sheet: Sheet) -> list[str]:
    """Staff may keep columns of their own, but a misspelt one would lose its adjustments."""
    known, seen, notes = {bare(each): each for each in HEADINGS}, set(), []
    for place, heading in enumerate(sheet.header.cells):
        if bare(heading) in known:
            if bare(heading) in seen:
                raise sheet.error(sheet.header, f"there are two columns {quote(heading)}")
            seen.add(bare(heading))
        elif any(line.cell(place) for line in sheet.lines):
            absent = [each for each in known if sheet.place(each) is None]
            if close := difflib.get_close_matches(bare(heading)[:50], absent, 1, 0.7):
                problem = f"there is no column {quote(heading)}. Did you mean {known[close[0]]}?"
                raise sheet.error(sheet.header, problem)
            which = quote(heading) if heading else place + 1
            notes.append(f"Column {which} of {sheet.name} is no adjustment, and was not read.")
    return notes


def _adjustment(sheet: Sheet, line: Line, places: dict[str, int | None], home: Path) -> Adjustment:
    cells = {heading: line.cell(place) for heading, place in places.items()}

    def points(heading: str) -> float | None:
        text = cells[heading]
        value = number(text)
        if text and (value is None or value < 0):
            raise sheet.error(
                line, f"{heading} is {quote(text)}, but must be a number of points, 0 or more"
            )
        return value

    if not cells["Student"]:
        raise sheet.error(line, "Student is empty")
    if cells["Bonus"].casefold() not in _YES | _NO:
        raise sheet.error(line, f'Bonus is {quote(cells["Bonus"])}, but must be "no" or empty')
    if cells["Same as"] and (cells["Files"] or cells["Entry"]):
        raise sheet.error(
            line, "Same as takes the partner's work, so put Files and Entry on theirs"
        )
    files = home / os.path.expanduser(cells["Files"].replace("\\", "/")) if cells["Files"] else None
    if files and not os.path.exists(files):
        raise sheet.error(line, f"Files names {printable(str(files))}, which does not exist")
    return Adjustment(
        where=f"{sheet.name}, line {line.number}",
        student=cells["Student"],
        grade=points("Grade"),
        penalty=points("Penalty"),
        bonus=cells["Bonus"].casefold() in _YES,
        entry=cells["Entry"],
        files=files,
        same_as=cells["Same as"],
        comment=" ".join(cells["Comment"].split()),
    )
