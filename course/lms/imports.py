"""The files that take grades back into an LMS: which students they hold, and in what points.

An LMS takes each cell of an import as an order, and staff also change grades there by hand. So a
student is in the import only if their cell is empty in an export that was just given, or their
result has changed. A grade that Slackjack did not write is replaced only when staff say so.
"""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

from course.lms.gradebook import Gradebook, grade_in, is_excused
from course.lms.spreadsheet import ExportRow, GradeColumn
from course.lms.students import Student
from dealer.reports.words import points
from protocol.text import count, quote

GRADEBOOK, BONUSES = "gradebook.csv", "bonuses.csv"

Age = Literal["new", "same", "remembered"]
"""The export differs from the last run's, was given again unchanged, or was not given."""

_QUESTIONS = {
    "edited": "The import would replace what Slackjack did not write: {}. Give --keep STUDENT to"
    " leave what the LMS has, or --replace STUDENT to import ours.",
    "missed": "The last import was not uploaded for these, or was undone: {}. Give --replace"
    " STUDENT to import it again, or --keep STUDENT to leave what the LMS has.",
    "lost": "These were given a grade before, and now have none: {}. Give them a Grade or Files in"
    " --adjust, or give --keep STUDENT to leave what the LMS has.",
    "locked": "The LMS would skip these, whose grades are locked or overridden: {}. Unlock them and"
    " export again, or give --keep STUDENT to leave what it has.",
    "above": "These are above their column's maximum: {}. Lower the Grade in --adjust, or raise the"
    " maximum of the bonuses and export again. If the LMS is set to take more, give --replace"
    " STUDENT.",
}


@dataclass(frozen=True)
class Written:
    """What a student's two cells may hold because of our imports, with the latest last.

    An import may never be uploaded, so the points before it count until an export shows it.
    """

    grade: tuple[str, ...] = ()
    bonus: tuple[str, ...] = ()


class _Cell(NamedTuple):
    text: str
    """What to write if the row is imported, if only for its other cell. A blank would erase."""
    is_due: bool
    history: tuple[str, ...]


class Import:
    """Decides each student's cells, and writes the files."""

    def __init__(self, book: Gradebook, age: Age, factor: float) -> None:
        """`factor` turns the scale's points into the column's."""
        self.book, self.age, self._factor = book, age, factor
        self._cells: dict[ExportRow, dict[GradeColumn, _Cell]] = {}
        self._doubts: dict[str, list[str]] = defaultdict(list)

    def add(self, student: Student, grade: float | None, bonus: float, was: Written) -> Written:
        """Decide a student's row, and return what to remember of it."""
        row, book = student.row, self.book
        assert row
        held = row.line.cell(book.column.place)
        first = self._cell(student, book.column, held, grade, was.grade)
        if book.export.is_worksheet:  # It shows no bonus, so that is taken to go with the grade.
            held = "".join(was.bonus[-1:]) if grade_in(held) else ""
        else:
            held = row.line.cell(book.bonus_column.place)
        second = self._cell(student, book.bonus_column, held, bonus, was.bonus)
        self._cells[row] = {book.column: first, book.bonus_column: second}
        return Written(first.history, second.history)

    def questions(self) -> list[str]:
        return [_QUESTIONS[kind].format("; ".join(names)) for kind, names in self._doubts.items()]

    def files(self) -> dict[str, bytes]:
        return {name: self._as_csv(columns) for name, columns in self._columns().items()}

    def summary(self) -> str:
        files = self._columns().items()
        sizes = [f"{name} has {count(len(self._due(*each)), 'row')}" for name, each in files]
        title, lms = quote(self.book.column.title), self.book.export.lms
        scaled = f" Points are multiplied by {self._factor:g} to fit." if self._factor != 1 else ""
        return f"The import for {title} in {lms}: {', and '.join(sizes)}.{scaled}"

    def steps(self) -> list[str]:
        """Say what to upload, in order."""
        export, bonus = self.book.export, self.book.bonus_column
        has_rows = self._due(*self._columns()[GRADEBOOK])
        steps = [f"Upload {GRADEBOOK}: {export.how}"] if has_rows else []
        if self._due(bonus) and bonus.place is None:
            upload = f"Upload {BONUSES}: " if export.is_worksheet else ""
            steps.append(upload + export.how_to_add.format(quote(bonus.title)))
        return steps

    def _cell(
        self,
        student: Student,
        column: GradeColumn,
        text: str,
        amount: float | None,
        history: tuple[str, ...],
    ) -> _Cell:
        """Decide a cell that holds `text` in the export, and in which we would write `amount`."""
        if is_excused(text):
            return _Cell(text, False, history)
        is_grade, held = column is self.book.column, grade_in(text)
        ours = "" if amount is None else points(amount * self._factor)
        nothing = "" if is_grade else "0"
        last = history[-1] if history else nothing
        if self.age == "new" and history and held == last:
            history = (last,)
        is_theirs = held not in ("", ours, *history)

        doubt = None
        if ours != last:
            is_due = True
            doubt = "lost" if not ours else "edited" if is_theirs and held != "0" else None
        elif not held:
            is_due = self.age != "remembered" and ours != nothing
        else:
            is_due = self.age != "remembered" and held != ours and not is_theirs
            doubt = "missed" if is_due and self.age == "new" else None
        if is_due and ours:
            if is_grade and student.row and student.row.locked:
                doubt = "locked"
            elif self.book.export.caps and column.maximum and float(ours) > column.maximum:
                doubt = "above"

        if not is_due or (doubt and student.answer == "keep"):
            left = held if is_theirs or (held and self.age == "new") else last
            return _Cell(left, False, ((ours,) if ours else ()) if is_due else history)
        if doubt and not (ours and student.answer == "replace"):
            which = "" if is_grade else "bonus "
            change = f"{which}{held or (last if not ours else '') or 'none'} -> {ours or 'none'}"
            self._doubts[doubt].append(f"{student.label} ({change})")
        return _Cell(ours, True, (*sorted({*history, held} - {"", ours}), ours))

    def _due(self, *columns: GradeColumn) -> list[ExportRow]:
        """List the rows that have something to import into one of these columns."""
        rows = [row for row in self.book.export.rows if row in self._cells]
        return [row for row in rows if any(self._cells[row][each].is_due for each in columns)]

    def _columns(self) -> dict[str, list[GradeColumn]]:
        """Name the files to write, with the columns of points in each."""
        book, files = self.book, {GRADEBOOK: [self.book.column]}
        if self._due(book.bonus_column):
            name = BONUSES if book.export.is_worksheet else GRADEBOOK
            files.setdefault(name, []).append(book.bonus_column)
        return files

    def _as_csv(self, columns: list[GradeColumn]) -> bytes:
        export, text = self.book.export, io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL if export.quote_all else csv.QUOTE_MINIMAL)
        by_account = self.book.column not in columns
        names = {row: row.account_cells if by_account else row.import_cells for row in export.rows}
        closing = export.closing_cells
        writer.writerow([*names[export.rows[0]], *(each.heading for each in columns), *closing])
        for row in self._due(*columns):
            cells = [self._cells[row][c].text.replace(".", export.decimal_mark) for c in columns]
            writer.writerow([*map(_as_text, names[row].values()), *cells, *closing.values()])
        return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """Put an apostrophe before what starts like a formula. A lone dash is Moodle's blank."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) and cell != "-" else cell
