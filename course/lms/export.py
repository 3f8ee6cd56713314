"""A gradebook's export, and what goes back. Each LMS's module has a subclass of `Export`."""

import csv
import io
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from course.lms.download import Attempt, ReadFile
from course.lms.people import Person, plain_id, simplified
from course.lms.spreadsheet import CsvLine, Spreadsheet, number
from dealer.faults import InputError
from dealer.reports.words import points
from protocol.text import listed, quote

GRADEBOOK = "gradebook.csv"
BONUSES = "bonuses.csv"

_GRADE = re.compile(r"[0-9]|^(?:[A-F][+-]?|(?:in)?complete|pass|fail)$", re.IGNORECASE)
# Canvas writes N/A for a student who is not assigned the work, and discards a grade there.
_EXCUSED = {"ex", "excused", "exempt", "na"}


@dataclass(frozen=True, eq=False, kw_only=True)
class ExportRow(Person):
    """A student in a gradebook's export."""

    line: CsvLine
    import_cells: Mapping[str, str] = field(default_factory=dict)
    """By heading, the cells by which the LMS's import knows the student."""
    groups: tuple[str, ...] = ()
    late: bool | None = None
    """Whether their latest attempt was late, if the export says."""
    tells_lateness: bool = False
    """Whether a later export could say so."""
    locked: bool = False
    """Whether the LMS will refuse a new grade."""
    caution: str | None = None
    """What staff should know before they grade this student's work."""
    is_staff: bool = False
    """Whether it is an account with which staff see the course as a student does."""

    @classmethod
    def of(cls, line: CsvLine, name: str, *ids: str, **more: Any) -> "ExportRow":
        """Make a row. The first of `ids` that is not blank is its id, and the rest are aliases."""
        id, *aliases = [each for each in ids if each] or [""]
        key = f"row/{id or name}"
        return cls(key, name or id, id or None, aliases=tuple(aliases), line=line, **more)

    @property
    def lasting_key(self) -> str:
        """A key that stays the same even if a spreadsheet saves the id 0042 as 42."""
        return plain_id(self.id or self.name)


class Column(NamedTuple):
    """A column of points. One that is not in the export has no `place`."""

    place: int | None
    heading: str
    title: str
    maximum: float | None = None
    unfit: str = ""
    """What staff must change, if points cannot be imported into it."""
    is_named_by_the_lms: bool = True
    """Whether the export gives its title. Otherwise that is the lab's."""

    def grade_of(self, row: ExportRow) -> str:
        """Return the grade in a row, or "". Blackboard may write `Needs Grading(85.00)`."""
        cell = row.line.cell(self.place)
        amount = number(cell.rpartition("(")[2].removesuffix(")"))
        return points(amount) or (cell if _GRADE.search(cell) else "")

    def excuses(self, row: ExportRow) -> bool:
        return simplified(row.line.cell(self.place)) in _EXCUSED


@dataclass(frozen=True, kw_only=True)
class Reader:
    """A student who is to get feedback."""

    row: ExportRow
    sender: Person | None
    """The student or their group, as the download of this LMS names them."""
    attempt: Attempt | None
    """That sender's latest attempt."""
    is_in_a_group: bool
    has_a_grade_from_staff: bool
    """Whether their cell in the LMS holds a grade that Slackjack did not write."""


@dataclass(frozen=True, kw_only=True)
class Feedback:
    """The feedback for one student, or for all who share one address in the LMS."""

    reader: Reader
    text: str
    page: Callable[[], str]


@dataclass(frozen=True, kw_only=True)
class Upload:
    """All that is to go into the LMS."""

    column: Column
    bonus_column: Column
    grades: Mapping[ExportRow, str]
    bonuses: Mapping[ExportRow, str]
    feedback: Sequence[Feedback]
    late: Sequence[ExportRow]
    """Those with a grade here whose latest attempt was late, if the lab has a late penalty."""


@dataclass(frozen=True)
class Export(ABC):
    """A gradebook's export, which knows how its LMS wants the results back."""

    sheet: Spreadsheet
    rows: Sequence[ExportRow]
    columns: Sequence[Column]

    lms: ClassVar[str]
    caps_grades: ClassVar[bool] = False
    """Whether the LMS cuts down, skips or refuses a grade above the column's maximum."""
    imports_feedback_with_grades: ClassVar[bool] = False

    def grade_column(self, assignment: str, *, insist: bool) -> Column:
        """Find an assignment's column. Without `insist`, an only column will do if it is empty."""
        name = self.sheet.name
        usable = [each for each in self.columns if not each.unfit]
        found = self.titled(assignment)
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"{name} has {len(found)} columns for {quote(assignment)}. Give --assignment the"
                f" whole heading of one: {listed([each.heading for each in found])}"
            )
        if not insist and len(usable) == 1 and not any(map(usable[0].grade_of, self.rows)):
            return usable[0]
        if not usable:
            make = f"Make the assignment in {self.lms}, and export its grades as points."
            remedy = self.columns[0].unfit if self.columns else make
            raise InputError(f"{name} has no column that takes points. {remedy}")
        titles = listed([quote(each.title) for each in usable], most=40)
        raise InputError(
            f"{name} has no column for {quote(assignment)}. Give --assignment one of: {titles}"
        )

    def bonus_column(self, title: str) -> Column:
        """Find the column for the bonuses, or describe the one that staff are to make."""
        return next(iter(self.titled(title)), Column(None, title, title))

    def titled(self, title: str) -> list[Column]:
        """Find the columns of a title, in any case and spacing. Lab 1.1 is not Lab 11, though."""
        # In Moodle's "Lab 4: Cards (Real)", the words before the colon may be part of the name.
        wanted = {_unspaced(title), _unspaced(f"{title} (Real)")}
        found = [c for c in self.columns if wanted & {_unspaced(c.title), _unspaced(c.heading)}]
        # Moodle can export one item in several ways at once.
        return [each for each in found if not each.unfit] or found[:1]

    def write_grades(self, upload: Upload) -> bytes:
        return self.write_points(upload.column, upload.grades)

    def write_bonuses(self, upload: Upload) -> bytes | None:
        """Write the import of the bonuses, unless the LMS could not tell whose they are."""
        return self.write_points(upload.bonus_column, upload.bonuses)

    def write_points(self, column: Column, amounts: Mapping[ExportRow, str]) -> bytes:
        """Write an import of one column. It has no blank cell, since that would erase a grade."""
        headings = [*self.rows[0].import_cells, column.heading]
        return as_csv(headings, ([*row.import_cells.values(), amounts[row]] for row in amounts))

    @abstractmethod
    def feedback_addresses(self, readers: Sequence[Reader]) -> list[str | None]:
        """Say where the LMS would put each reader's feedback, or None if it cannot take it.

        Readers with the same address all see the same feedback.
        """

    @abstractmethod
    def write_feedback(self, upload: Upload, read: ReadFile) -> dict[str, bytes]:
        """Write the file that takes the feedback back, under its name."""

    @abstractmethod
    def steps(self, upload: Upload) -> list[str]:
        """Say what to upload and how, in order."""


def as_csv(
    headings: Sequence[str], lines: Iterable[Sequence[str]], *, quote_all: bool = False
) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerow(headings)
    writer.writerows(map(_as_text, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """Put an apostrophe before what starts like a formula. A lone dash is Moodle's blank."""
    is_formula = cell.startswith(("=", "+", "-", "@")) and cell != "-" and number(cell) is None
    return f"'{cell}" if is_formula else cell


def _unspaced(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
