"""Read a CSV file that staff give, as people save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import NamedTuple, TypeVar

from course.lms.people import simplified
from dealer.faults import InputError
from protocol.sheets import lines_of, possible_headings
from protocol.text import decode_file

T = TypeVar("T")

MAX_BYTES = 20 * 2**20
_TITLE_LINES = 20  # The headings must be on one of this many first lines.
_WORKBOOKS = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_INVISIBLE = "\u200b\u200e\u200f\ufeff\x1a"
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?0?[0-9])?")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:([,.'\s])[0-9]{3})+(?:[.,][0-9]{1,2})?")
# Three digits after a point or a comma could be thousands.
_DECIMAL = re.compile(r"[0-9]+([.,])[0-9]{1,2}(?:[0-9]{2,})?")


class CsvLine(NamedTuple):
    """The cells of one record, and the number of the line in the file on which it begins."""

    number: int
    cells: tuple[str, ...]

    def cell(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""


@dataclass(frozen=True)
class Spreadsheet:
    """A CSV file, split into its header and the lines below that."""

    name: str
    separator: str
    header: CsvLine
    lines: list[CsvLine]
    """Blank lines are left out."""

    def place(self, *headings: str) -> int | None:
        """Find the first column under one of `headings`, in any case, spacing and punctuation."""
        wanted = set(map(simplified, headings))
        found = map(simplified, self.header.cells)
        return next((place for place, each in enumerate(found) if each in wanted), None)

    def headed(self, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        """Find the columns whose headings match, bar any so long that matching would be slow."""
        return [
            (place, match)
            for place, heading in enumerate(self.header.cells)
            if len(heading) < 1000 and (match := pattern.fullmatch(heading))
        ]

    def cells_by_heading(self, line: CsvLine, *places: int | None) -> dict[str, str]:
        return {self.header.cell(each): line.cell(each) for each in places if each is not None}

    def decimal_mark(self) -> str:
        """Return the point or comma of the file's own numbers, or what suits its separator."""
        numbers = (_DECIMAL.fullmatch(cell) for line in self.lines for cell in line.cells)
        return next((each[1] for each in numbers if each), "," if self.separator == ";" else ".")

    def error(self, line: CsvLine, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line.number}: {problem}")


def read_spreadsheet(
    data: bytes, name: str, understand: Callable[[Spreadsheet], T | None], refusal: str
) -> T:
    """Offer `understand` each possible line of headings, and return its first result.

    If it has none, the file is refused. `refusal` says why, and ends by naming the headings.
    """
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{name} is a workbook. Save it as CSV, and give that file.")
    text = decode_file(data)
    split = cache(partial(_split, text))
    for headings in islice(possible_headings(lines_of(text)), _TITLE_LINES):
        lines, unclosed = split(headings.delimiter)
        from_here = [line for line in lines if line.number >= headings.line]
        if not from_here:
            continue
        sheet = Spreadsheet(name, headings.delimiter, from_here[0], from_here[1:])
        if (found := understand(sheet)) is not None:
            if unclosed:
                raise InputError(f"{name}, line {unclosed}: a quotation mark is not closed")
            _check_widths(sheet)
            return found
    raise InputError(f"{name} {refusal} in the first {_TITLE_LINES} lines.")


def number(text: str) -> float | None:
    """Read a cell that holds a number, with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def maximum_in(text: str) -> float | None:
    """Read a column's maximum. `1,000` is a thousand, but `12.500` could mean two things."""
    if grouped := _THOUSANDS.fullmatch(text):
        if grouped[1] == "." and "," not in text:
            return None
        text = text.replace(grouped[1], "")
    return number(text)


def _split(text: str, separator: str) -> tuple[list[CsvLine], int | None]:
    """Return the filled lines, up to any stray quotation mark, and that line's number."""
    csv.field_size_limit(MAX_BYTES)  # A Moodle worksheet can hold a whole essay in a cell.
    source = io.StringIO(text.replace("\0", "") + "\n", newline=None).readlines()
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    lines: list[CsvLine] = []
    start = 0
    for record in reader:
        # A stray quotation mark swallows the lines up to the next one. A strict reading tells.
        if any("\n" in cell for cell in record):
            try:
                next(csv.reader(source[start : reader.line_num], reader.dialect, strict=True))
            except csv.Error:
                return lines, start + 1
        cells = tuple(cell.strip().strip(_INVISIBLE) for cell in record)
        if any(cells):
            lines.append(CsvLine(start + 1, cells))
        start = reader.line_num
    return lines, None


def _check_widths(sheet: Spreadsheet) -> None:
    """Refuse a line that is wider than the header, as its cells may be in the wrong columns."""
    width = max(place for place, heading in enumerate(sheet.header.cells) if heading) + 1
    for line in sheet.lines:
        if any(line.cells[width:]):
            raise sheet.error(
                line,
                "there are more cells than headings. Put quotation marks around a cell that"
                f" holds {sheet.separator!r}.",
            )
