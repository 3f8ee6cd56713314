"""An LMS's gradebook export: reading it, and filling in one assignment's grades."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from course.lms import blackboard, brightspace, canvas, moodle
from course.lms.people import simplified
from course.lms.spreadsheet import Column, Export, ExportRow, Spreadsheet, number, read_spreadsheet
from dealer.faults import InputError
from protocol.text import count, listed, quote

_DECIMAL = re.compile(r"[0-9]+([.,])[0-9]{1,2}(?:[0-9]{2,})?")
_GRADE = re.compile(r"[0-9]|^(?:[A-F][+-]?|(?:in)?complete|pass|fail)$", re.IGNORECASE)
_EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Gradebook:
    export: Export
    column: Column
    bonus_column: Column | None
    """The one named `{assignment} bonus`."""

    def check_column(self, titles: Iterable[str]) -> list[str]:
        """`titles` are the work's. If one is not the column's, warn, or refuse to lose grades."""
        ours = _words(self.column.title)
        others = [quote(each) for each in titles if not _begin_alike(_words(each), ours)]
        if self.export.worksheet or not others:
            return []
        problem = (
            f"{self.export.sheet.name} would get the grades in {quote(self.column.title)}, but the"
            f" lab or the download is called {listed(list(dict.fromkeys(others)))}."
        )
        remedy = "Export the right column, or name this one with --assignment."
        if _has_grades(self.export, self.column):
            raise InputError(f"{problem} That column has grades already. {remedy}")
        return [f"{problem} {remedy}"]

    def filled(self, marks: Mapping[ExportRow, tuple[float, float]]) -> tuple[bytes, list[str]]:
        """The file with these grades and bonuses in it, and what to know before importing it."""
        sheet, column = self.export.sheet, self.column
        point = _decimal_point(self.export)
        cells, excused, replaced, above = {}, [], [], []
        for row, (grade, bonus) in marks.items():
            before = row.line.cell(column.place)
            if simplified(before) in _EXCUSED:
                excused.append(row.name)
                continue
            cells[row.line] = {column.place: _written(grade, point)}
            if self.bonus_column:
                cells[row.line][self.bonus_column.place] = _written(bonus, point)
            if number(before) not in (None, round(grade, 2)):
                replaced.append(f"{row.name} (was {before})")
            if column.maximum and round(grade, 2) > column.maximum:
                above.append(row.name)
        notes = []
        if excused:
            notes.append(f"Excused in the gradebook, and left so: {listed(excused)}.")
        if locked := [row.name for row in marks if row.locked]:
            notes.append(
                f"{self.export.lms} will skip those whose grade cannot be changed:"
                f" {listed(locked)}. Unlock it, or take off its override, before you import."
            )
        if replaced:
            notes.append(
                f"Importing it replaces {count(len(replaced), 'grade')}: {listed(replaced)}."
            )
        if above:
            fate = ", which Moodle skips without a word" * (self.export.lms == moodle.NAME)
            notes.append(
                f"{count(len(above), 'grade')} above the column's maximum of {column.maximum:g}"
                f"{fate}: {listed(above)}. Raise the maximum, or give a --scale that fits it."
            )
        return sheet.filled(cells), notes


def read_gradebook(data: bytes, name: str, assignment: str, *, insist: bool) -> Gradebook:
    """Unless we `insist` on `assignment`, an export's only column will do, if it is empty."""
    export = read_spreadsheet(data, name, _understand)
    if export is None:
        raise InputError(
            f"{name} is not a gradebook that Slackjack knows. Give the CSV file that Canvas,"
            " Blackboard or Brightspace exports, or Moodle's grading worksheet, with its headings."
        )
    first: dict[str, ExportRow] = {}
    for row in export.rows:
        if (other := first.setdefault(row.key, row)) is not row:
            who = quote(row.id or row.name)
            raise export.sheet.error(row.line, f"{who} is also on line {other.line.number}")
    if not export.rows:
        raise InputError(f"{name} lists no students")
    column = _column(export, assignment, insist)
    bonus = _titled(export, f"{column.title} bonus")
    return Gradebook(export, column, bonus[0] if len(bonus) == 1 else None)


def _understand(sheet: Spreadsheet) -> Export | None:
    readers = canvas, brightspace, blackboard, moodle
    return next(filter(None, (system.read_export(sheet) for system in readers)), None)


def _column(export: Export, assignment: str, insist: bool) -> Column:
    name, headings = export.sheet.name, export.sheet.header.cells
    found = export.columns if export.worksheet else _titled(export, assignment)
    if not found and not insist and len(export.columns) == 1:
        found = [column for column in export.columns if not _has_grades(export, column)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{name} has {len(found)} columns for {quote(assignment)}. Give --assignment the whole"
            f" heading of one: {listed([headings[each.place] for each in found])}"
        )
    if not export.columns:
        raise InputError(
            f"{name} has no column that takes points. Make the assignment in {export.lms}, and"
            " export its grades as points."
        )
    titles = listed([quote(each.title) for each in export.columns], most=40)
    raise InputError(
        f"{name} has no column for {quote(assignment)}. Give --assignment one of: {titles}"
    )


def _has_grades(export: Export, column: Column) -> bool:
    return any(_GRADE.search(row.line.cell(column.place)) for row in export.rows)


def _words(title: str) -> list[str]:
    return [simplified(word).lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", title)]


def _begin_alike(one: list[str], other: list[str]) -> bool:
    """As `Lab_04` and `Lab 4: Blackjack` do. `Lab 4` and `Lab 4.1` do not."""
    short, long = sorted((one, other), key=len)
    return long[: len(short)] == short and not "".join(long[len(short) :][:1]).isdigit()


def _titled(export: Export, title: str) -> list[Column]:
    """Punctuation counts, since Lab 1.1 is not Lab 11. Case and spacing do not."""

    def plain(text: str) -> str:
        return "".join(unicodedata.normalize("NFKC", text).casefold().split())

    headings = export.sheet.header.cells
    return [
        each
        for each in export.columns
        if plain(title) in map(plain, (each.title, headings[each.place]))
    ]


def _decimal_point(export: Export) -> str:
    """The one that the file uses. An LMS may take the other for a thousands separator."""
    start = min(column.place for column in export.columns)
    for line in export.sheet.lines:
        for cell in line.cells[start:]:
            if match := _DECIMAL.fullmatch(cell):
                return match[1]
    return "," if export.sheet.separator == ";" else "."


def _written(points: float, point: str) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".").replace(".", point)
