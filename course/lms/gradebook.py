"""Read an LMS's export, and find the columns of an assignment in it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from course.lms import blackboard, brightspace, canvas, moodle
from course.lms.people import simplified
from course.lms.spreadsheet import Export, GradeColumn, Spreadsheet, number, read_spreadsheet
from dealer.faults import InputError
from dealer.reports.words import points
from protocol.text import listed, quote

_GRADE = re.compile(r"[0-9]|^(?:[A-F][+-]?|(?:in)?complete|pass|fail)$", re.IGNORECASE)
# Canvas writes N/A for a student who is not assigned the work, and discards a grade there.
_EXCUSED = {"ex", "excused", "exempt", "na"}
_UNKNOWN = (
    "is not a gradebook that Slackjack knows. Give the CSV file that Canvas, Blackboard,"
    " Brightspace or Moodle exports, with its headings"
)


@dataclass(frozen=True)
class Gradebook:
    """An LMS's export, and the columns in it for this assignment's grades and bonuses."""

    export: Export
    column: GradeColumn
    bonus_column: GradeColumn
    """It is named `{assignment} bonus`, and has no place if the import is to create it."""

    def check_column(self, titles: Iterable[str]) -> None:
        """Refuse the column if the work has a title that is not the column's."""
        ours, title = _words(self.column.title), quote(self.column.title)
        others = [quote(each) for each in titles if not _begin_alike(_words(each), ours)]
        if others and not self.export.is_worksheet:
            raise InputError(
                f"{self.export.sheet.name} would get the grades in {title}, but the lab or the"
                f" download is called {listed(list(dict.fromkeys(others)))}. Export the right"
                f" column, or give --assignment {title}."
            )


def read_gradebook(data: bytes, name: str, assignment: str, *, insist: bool) -> Gradebook:
    """Find the column `assignment`. Without `insist`, the only column will do if it is empty."""
    export = read_spreadsheet(data, name, _understand, _UNKNOWN)
    first_line: dict[str, int] = {}
    for row in export.rows:
        if (first := first_line.setdefault(row.key, row.line.number)) != row.line.number:
            who = quote(row.id or row.name)
            raise export.sheet.error(row.line, f"{who} is also on line {first}")
    if not export.rows:
        raise InputError(f"{name} lists no students")
    column = _column(export, assignment, insist)
    title = f"{assignment if export.is_worksheet else column.title} bonus"
    new = GradeColumn(None, export.new_heading.format(title), title, export.new_maximum)
    bonus = next(iter(_titled(export, title)), new)
    for each in column, bonus:
        if each.unfit:
            raise InputError(f"{quote(each.title)} in {name} cannot take points. {each.unfit}")
    return Gradebook(export, column, bonus)


def grade_in(cell: str) -> str:
    """Return the grade that a cell holds, or "". Blackboard may write `Needs Grading(85.00)`."""
    amount = number(cell.rpartition("(")[2].removesuffix(")"))
    return points(amount) or (cell if _GRADE.search(cell) else "")


def is_excused(cell: str) -> bool:
    return simplified(cell) in _EXCUSED


def _understand(sheet: Spreadsheet) -> Export | None:
    readers = canvas, brightspace, blackboard, moodle
    return next(filter(None, (system.read_export(sheet) for system in readers)), None)


def _column(export: Export, assignment: str, insist: bool) -> GradeColumn:
    name = export.sheet.name
    usable = [each for each in export.columns if not each.unfit]
    found = export.columns if export.is_worksheet else _titled(export, assignment)
    if not found and not insist and len(usable) == 1:
        is_empty = not any(grade_in(row.line.cell(usable[0].place)) for row in export.rows)
        found = usable if is_empty else []
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{name} has {len(found)} columns for {quote(assignment)}. Give --assignment the whole"
            f" heading of one: {listed([each.heading for each in found])}"
        )
    if not usable:
        make = f"Make the assignment in {export.lms}, and export its grades as points."
        remedy = export.columns[0].unfit if export.columns else make
        raise InputError(f"{name} has no column that takes points. {remedy}")
    titles = listed([quote(each.title) for each in usable], most=40)
    raise InputError(
        f"{name} has no column for {quote(assignment)}. Give --assignment one of: {titles}"
    )


def _words(title: str) -> list[str]:
    return [simplified(word).lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", title)]


def _begin_alike(one: list[str], other: list[str]) -> bool:
    """Tell whether two titles agree, as `Lab_04` and `Lab 4: Cards` do, but not `Lab 4.1`."""
    short, long = sorted((one, other), key=len)
    return long[: len(short)] == short and not "".join(long[len(short) :][:1]).isdigit()


def _titled(export: Export, title: str) -> list[GradeColumn]:
    """Find the columns of this title, in any case and spacing. Lab 1.1 is not Lab 11, though."""

    def plain(text: str) -> str:
        return "".join(unicodedata.normalize("NFKC", text).casefold().split())

    # In Moodle's "Lab 4: Cards (Real)", the words before the colon may be part of the name.
    wanted = plain(title), plain(f"{title} (Real)")
    found = [c for c in export.columns if plain(c.title) in wanted or plain(c.heading) in wanted]
    # Moodle can export one item in several ways at once.
    return [each for each in found if not each.unfit] or found[:1]
