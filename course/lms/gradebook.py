"""Finding the assignment's column in an LMS's export, and writing the file that imports grades.

An LMS takes each cell of an import as an order, and an export goes out of date. So the import holds
only the students whom we graded, and only the columns that name them and the ones that we fill.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from course.lms import blackboard, brightspace, canvas, moodle
from course.lms.people import simplified
from course.lms.spreadsheet import (
    Export,
    ExportRow,
    GradeColumn,
    Spreadsheet,
    number,
    read_spreadsheet,
)
from dealer.faults import InputError
from protocol.text import count, listed, quote

_GRADE = re.compile(r"[0-9]|^(?:[A-F][+-]?|(?:in)?complete|pass|fail)$", re.IGNORECASE)
_EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Gradebook:
    """An LMS's export, and the columns in it that this assignment's marks go into."""

    export: Export
    column: GradeColumn
    bonus_column: GradeColumn | None
    """The column named `{assignment} bonus`, if there is one."""

    def check_column(self, titles: Iterable[str]) -> list[str]:
        """Warn if the work has a title that is not the column's. Refuse if that has grades."""
        ours = _words(self.column.title)
        others = [quote(each) for each in titles if not _begin_alike(_words(each), ours)]
        if self.export.is_worksheet or not others:
            return []
        problem = (
            f"{self.export.sheet.name} would get the grades in {quote(self.column.title)}, but the"
            f" lab or the download is called {listed(list(dict.fromkeys(others)))}."
        )
        remedy = "Export the right column, or name this one with --assignment."
        if _has_grades(self.export, self.column):
            raise InputError(f"{problem} That column has grades already. {remedy}")
        return [f"{problem} {remedy}"]

    def is_excused(self, row: ExportRow) -> bool:
        return _is_excused(row, self.column)

    def import_file(
        self, grades: Mapping[ExportRow, float], bonuses: Mapping[ExportRow, float]
    ) -> tuple[bytes, list[str]]:
        """The file that gives these students these marks, and what to know before importing it."""
        export, warnings = self.export, []
        rows = [row for row in export.rows if row in grades and not self.is_excused(row)]
        filled = {self.column: grades}
        if self.bonus_column and any(bonuses.values()):
            filled[self.bonus_column] = bonuses

        headings = [export.sheet.header.cell(column.place) for column in filled]
        table = [[*export.rows[0].import_cells, *headings, *export.closing_cells]]
        for row in rows:
            marks = [self._cell(row, column, points[row]) for column, points in filled.items()]
            table.append(
                [*map(_as_text, row.import_cells.values()), *marks, *export.closing_cells.values()]
            )
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL if export.quote_all else csv.QUOTE_MINIMAL)
        writer.writerows(table)

        if excused := [row.name for row in grades if self.is_excused(row)]:
            warnings.append(f"Excused in the gradebook, and so left out: {listed(excused)}.")
        if locked := [row.name for row in rows if row.locked]:
            warnings.append(
                f"{export.lms} will skip those whose grade cannot be changed: {listed(locked)}."
                " Unlock it, or take off its override, before you import."
            )
        for column, points in filled.items():
            warnings += self._warnings(column, {row: round(points[row], 2) for row in rows})
        return text.getvalue().encode("utf-8-sig"), warnings

    def _cell(self, row: ExportRow, column: GradeColumn, points: float) -> str:
        if _is_excused(row, column):  # Excused from the bonus only, which a blank would undo.
            return row.line.cell(column.place)
        return f"{points:.2f}".rstrip("0").rstrip(".").replace(".", self.export.decimal_mark)

    def _warnings(self, column: GradeColumn, points: Mapping[ExportRow, float]) -> list[str]:
        found, title = [], quote(column.title)
        replaced = [
            f"{row.name} (was {before})"
            for row, new in points.items()
            if _GRADE.search(before := row.line.cell(column.place)) and number(before) != new
        ]
        if replaced:
            found.append(
                f"Importing it replaces {count(len(replaced), 'grade')} in {title}:"
                f" {listed(replaced)}."
            )
        most = column.maximum
        if above := [row.name for row, new in points.items() if most and new > most]:
            fate = ", which Moodle skips without a word" if self.export.is_worksheet else ""
            option = "a --scale that fits" if column == self.column else "--bonuses that fit"
            found.append(
                f"{count(len(above), 'grade')} in {title} above its maximum of {most:g}{fate}:"
                f" {listed(above)}. Raise the maximum, or give {option} it."
            )
        return found


def read_gradebook(data: bytes, name: str, assignment: str, *, insist: bool) -> Gradebook:
    """Find the column `assignment`. Without `insist`, the only column will do if it is empty."""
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


def _column(export: Export, assignment: str, insist: bool) -> GradeColumn:
    name, headings = export.sheet.name, export.sheet.header.cells
    found = export.columns if export.is_worksheet else _titled(export, assignment)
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


def _has_grades(export: Export, column: GradeColumn) -> bool:
    return any(_GRADE.search(row.line.cell(column.place)) for row in export.rows)


def _is_excused(row: ExportRow, column: GradeColumn) -> bool:
    return simplified(row.line.cell(column.place)) in _EXCUSED


def _words(title: str) -> list[str]:
    return [simplified(word).lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", title)]


def _begin_alike(one: list[str], other: list[str]) -> bool:
    """Whether two titles agree, as `Lab_04` and `Lab 4: Cards` do, but not `Lab 4.1`."""
    short, long = sorted((one, other), key=len)
    return long[: len(short)] == short and not "".join(long[len(short) :][:1]).isdigit()


def _titled(export: Export, title: str) -> list[GradeColumn]:
    """The columns of this title, in any case and spacing. Lab 1.1 is not Lab 11, though."""

    def plain(text: str) -> str:
        return "".join(unicodedata.normalize("NFKC", text).casefold().split())

    headings = export.sheet.header.cells
    return [
        each
        for each in export.columns
        if plain(title) in map(plain, (each.title, headings[each.place]))
    ]


def _as_text(cell: str) -> str:
    """`cell`, marked as text if it starts like a formula. A lone dash is Moodle's blank."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) and cell != "-" else cell
