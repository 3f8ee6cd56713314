"""A CSV file as people save it, whose cells can be filled without changing any other byte.

The csv module cannot do that, since it forgets how each cell was quoted.
"""

import codecs
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from course.lms.people import Person, simplified
from dealer.faults import InputError
from dealer.files import read_at_most

T = TypeVar("T")

MAX_BYTES = 20 * 2**20
_TITLE_LINES = 20
_SEPARATORS = ",;\t|"
_WORKBOOKS = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_LINE_END = re.compile(r"\r\n?|\n")
_UNSEEN = "\u200b\u200e\u200f\ufeff\x1a\0"
_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?0?[0-9])?")


class CsvLine(NamedTuple):
    number: int
    cells: tuple[str, ...]
    """Without quotes, and without the spaces around them."""
    spans: tuple[tuple[int, int], ...]
    """Where each cell is in the file's text, quotes and all."""

    def cell(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""


@dataclass(frozen=True)
class Spreadsheet:
    name: str
    text: str
    encoding: str
    separator: str
    header: CsvLine
    lines: list[CsvLine]
    """Those below the header that are not blank."""

    def place(self, *headings: str) -> int | None:
        """The column under the first of `headings` that there is, however it is spaced."""
        found = [simplified(cell) for cell in self.header.cells]
        return next(
            (found.index(simplified(each)) for each in headings if simplified(each) in found), None
        )

    def headed(self, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        """The columns whose headings fit. A very long one would keep the pattern busy."""
        return [
            (place, match)
            for place, heading in enumerate(self.header.cells)
            if len(heading) < 1000 and (match := pattern.fullmatch(heading))
        ]

    def error(self, line: CsvLine, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line.number}: {problem}")

    def filled(self, cells: Mapping[CsvLine, Mapping[int, str]]) -> bytes:
        """The file with these cells replaced. Their new text must hold no quotation mark."""
        pieces: list[str] = []
        done = 0
        for line in sorted(cells):
            last = len(line.spans) - 1
            for place, value in sorted(cells[line].items()):
                gap = ""
                if place < len(line.spans):
                    start, end = line.spans[place]
                else:  # A short line gets the cells that it lacks.
                    start = end = line.spans[-1][1]
                    gap, last = self.separator * (place - last), place
                if self.separator in value or self.text.startswith('"', start, end):
                    value = f'"{value}"'
                pieces += self.text[done:start], gap, value
                done = end
        return "".join([*pieces, self.text[done:]]).encode(self.encoding, "surrogateescape")


@dataclass(eq=False, kw_only=True)
class ExportRow(Person):
    """A student in a gradebook export."""

    line: CsvLine
    groups: tuple[str, ...] = ()
    late: bool | None = None
    locked: bool = False
    """Whether the LMS will refuse a new grade."""
    caution: str | None = None
    """What staff should know before they grade this student's work."""


class Column(NamedTuple):
    place: int
    title: str
    maximum: float | None = None


@dataclass(frozen=True)
class Export:
    lms: str
    sheet: Spreadsheet
    rows: list[ExportRow]
    columns: list[Column]
    """Those that take grades."""
    worksheet: bool = False
    """Whether it is of one assignment alone, as Moodle's grading worksheet is."""


def row(line: CsvLine, name: str, *ids: str, lms: str | None = None) -> ExportRow:
    """The first of `ids` that is not blank is the row's own."""
    id, *aliases = [each for each in ids if each] or [""]
    return ExportRow(f"row/{id or name}", name or id, id or None, lms, tuple(aliases), line=line)


def read_file(path: Path) -> bytes:
    return read_at_most(path, MAX_BYTES)


def read_spreadsheet(
    data: bytes, name: str, understand: Callable[[Spreadsheet], T | None]
) -> T | None:
    """What `understand` makes of the file, given the separator and the header that it accepts."""
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{name} is a workbook. Save it as CSV, and give that file.")
    encoding, text = _decoded(data, name)
    for separator in sorted(_SEPARATORS, key=text[:10_000].count, reverse=True):
        lines, unclosed = _split(text, separator)
        for above, header in enumerate(lines[:_TITLE_LINES]):
            sheet = Spreadsheet(name, text, encoding, separator, header, lines[above + 1 :])
            if (found := understand(sheet)) is not None:
                if unclosed:
                    raise InputError(f"{name}, line {unclosed}: a quotation mark is not closed")
                _check_widths(sheet)
                return found
    return None


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _decoded(data: bytes, name: str) -> tuple[str, str]:
    """The encoding and the text, which keeps any byte-order mark so that it is written back."""
    if data.startswith(codecs.BOM_UTF16_LE) or data[1:2] == b"\0":
        encoding = "utf-16-le"
    elif data.startswith((codecs.BOM_UTF16_BE, b"\0")):
        encoding = "utf-16-be"
    else:
        encoding = "utf-8"
    try:
        return encoding, data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise InputError(f"{name} is not a text file, or is cut short") from None
    encoding = "utf-8" if data.startswith(codecs.BOM_UTF8) else "cp1252"
    return encoding, data.decode(encoding, "surrogateescape")


def _split(text: str, separator: str) -> tuple[list[CsvLine], int | None]:
    """The lines that are not blank, up to the number of one whose quotes are not closed."""
    cell = re.compile(rf'(?: *"([^"]*(?:""[^"]*)*)("?))?([^{separator}\r\n]*)')
    lines: list[CsvLine] = []
    position, number = len(text) - len(text.lstrip("\ufeff")), 1
    while position < len(text):
        start, cells, spans = position, [], []
        while match := cell.match(text, position):
            quoted, closed, rest = match.groups()
            # A stray quotation mark would otherwise swallow the lines up to the next one.
            if quoted is not None and (not closed or (rest.strip() and _LINE_END.search(quoted))):
                return lines, number
            cells.append(((quoted or "").replace('""', '"') + rest).strip().strip(_UNSEEN))
            spans.append(match.span())
            position = match.end() + 1
            if not text.startswith(separator, match.end()):
                break
        position += text.startswith("\r\n", position - 1)
        if any(cells):
            lines.append(CsvLine(number, tuple(cells), tuple(spans)))
        number += len(_LINE_END.findall(text, start, position))
    return lines, None


def _check_widths(sheet: Spreadsheet) -> None:
    """A separator that was typed within a cell would move the rest into the wrong columns."""
    width = max(place for place, heading in enumerate(sheet.header.cells) if heading) + 1
    for line in sheet.lines:
        if any(line.cells[width:]):
            raise sheet.error(
                line,
                "there are more cells than headings. Put quotation marks around a cell that"
                f" holds {sheet.separator!r}.",
            )
