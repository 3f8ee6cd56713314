"""Read any LMS's export, and find an assignment's columns in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from course.lms.export import Column, Export
from course.lms.interface import SYSTEMS
from course.lms.people import simplified
from course.lms.spreadsheet import Spreadsheet, read_spreadsheet
from dealer.faults import InputError
from protocol.text import listed, quote

_UNKNOWN = (
    "is not a gradebook that Slackjack knows. Give the CSV file that Canvas, Blackboard,"
    " Brightspace or Moodle exports, with its headings"
)


@dataclass(frozen=True)
class Gradebook:
    """An LMS's export, and the columns in it for this assignment's grades and bonuses."""

    export: Export
    column: Column
    bonus_column: Column

    @property
    def shows_bonuses(self) -> bool:
        """If not, their column may be yet to be made, or may only be left out of this export."""
        return self.bonus_column.place is not None

    def check_column(self, titles: Iterable[str]) -> None:
        """Refuse the column if the lab or a download has a title that is not the column's."""
        title = quote(self.column.title)
        others = [quote(each) for each in titles if not titles_agree(each, self.column.title)]
        if others and self.column.is_named_by_the_lms:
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
    column = export.grade_column(assignment, insist=insist)
    if column.unfit:
        raise InputError(f"{quote(column.title)} in {name} cannot take points. {column.unfit}")
    return Gradebook(export, column, export.bonus_column(f"{column.title} bonus"))


def titles_agree(one: str, other: str) -> bool:
    """Tell whether two titles agree, as `Lab_04` and `Lab 4: Cards` do, but not `Lab 4.1`."""
    short, long = sorted((_words(one), _words(other)), key=len)
    next_word = "".join(long[len(short) :][:1])
    return long[: len(short)] == short and not next_word.isdigit()


def _words(title: str) -> list[str]:
    return [simplified(word).lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", title)]


def _understand(sheet: Spreadsheet) -> Export | None:
    # Moodle's reader comes late, since it takes a worksheet in any language by its shape alone.
    return next(filter(None, (system.read_export(sheet) for system in reversed(SYSTEMS))), None)
