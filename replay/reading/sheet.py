"""A spreadsheet's text: titles, then a row of headings, then rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from protocol.sheets import cells_of, possible_headings
from replay.errors import ReplayError, Unclear, at_line
from replay.reading.cards import Lines, is_cards, is_comment, is_shuffle
from replay.reading.looks import looks_like_a_round
from replay.reading.words import cards_in

TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|count|sum|average|net)\b", re.IGNORECASE)
"""How the first cell of a row of totals begins."""
TOO_MANY_CELLS = Unclear(
    "the row has more cells than there are headings",
    "Put quotation marks around a cell that holds a comma, such as a time or an amount.",
)
_HASH_HEADING = re.compile(r'\s*"?#"? *[,;\t|]')  # It heads the rounds' numbers, and is no remark.
_ROW_NUMBER = re.compile(r'\s*"?(#?)\d+"? *[,;\t|]')
_MOST_TITLES = 1000
_SAMPLE = 50  # So many rows show what a column holds.

Named = Mapping[str, str]
"""What `--columns` gives for each role: a heading, several joined by +, or nothing."""


class Row(NamedTuple):
    line: int
    cells: dict[int, str]
    """Those that hold anything, by column."""
    width: int
    """How many cells it has, with the empty ones."""


@dataclass
class Sheet:
    lines: Lines
    named: Named
    heading_line: int
    delimiter: str
    headings: list[str]

    def heading(self, at: int) -> str:
        return self.headings[at] if at < len(self.headings) else ""

    def sample(self, at: int) -> list[str]:
        """List the cells of a column's first rows that hold anything."""
        return [row.cells[at] for row in self.rows[:_SAMPLE] if at in row.cells]

    def is_too_wide(self, row: Row) -> bool:
        return row.width > len(self.headings)

    @cached_property
    def rows(self) -> list[Row]:
        """The rows below the headings, less remarks, shuffles and repeats of the headings."""
        source = _RowLines(self)
        headings = _filled(self.headings)
        rows = []
        try:
            for row in csv.reader(source, delimiter=self.delimiter, skipinitialspace=True):
                if (cells := _filled(row)) and cells != headings:
                    rows.append(Row(source.row_start, cells, len(row) + source.empty_at_the_end))
                source.row_start = 0
        except csv.Error as error:
            raise at_line(source.row_start, f"cannot read this row: {error}.") from None
        return rows


class _RowLines:
    """Feeds a sheet's lines to `csv.reader`, and knows on which line the current row began."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._ways_of_numbering: set[str] = set()
        self.row_start = 0
        """The reader sets this to 0 when a row ends."""
        self.empty_at_the_end = 0

    def __iter__(self) -> Iterator[str]:
        delimiter = self._sheet.delimiter
        for number, line in self._sheet.lines:
            if self.row_start:
                self._check_that_it_goes_on_a_cell(line)
            elif number <= self._sheet.heading_line or _is_no_row(line, delimiter):
                continue
            else:
                self.row_start = number
                self._check_that_it_is_no_remark(line)
            # A workbook's row may end in thousands of empty cells, which are slow to read.
            filled = line.rstrip(delimiter)
            self.empty_at_the_end = len(line) - len(filled)
            yield filled + "\n"

    def _check_that_it_goes_on_a_cell(self, line: str) -> None:
        """A quoted cell may run over several lines, but one left open would swallow the rows."""
        swallowed = line.partition('"')[0].split(self._sheet.delimiter)
        if swallowed[1:] and any(map(is_cards, swallowed)):
            raise csv.Error("a quotation mark seems to be left open")

    def _check_that_it_is_no_remark(self, line: str) -> None:
        """`#2` is a round's number only if no row has a bare one, such as `1`."""
        label = _ROW_NUMBER.match(line)
        if label:
            self._ways_of_numbering.add(label[1])
        if len(self._ways_of_numbering) > 1 or (is_comment(line) and not label):
            raise csv.Error("a remark needs a space after its #")


def find_sheet(lines: Lines, named: Named, fits: Callable[[Sheet], bool]) -> Sheet | None:
    """Find the last headings that fit above the first cards, since a title can say `Cards` too."""
    sheet = None
    others = (each for each in lines if not is_comment(each[1]) or _HASH_HEADING.match(each[1]))
    for count, headings in enumerate(possible_headings(others)):
        if count == _MOST_TITLES:
            if sheet:
                break
            raise ReplayError(
                f"there are no headings or cards in the first {_MOST_TITLES:,} lines, which is the"
                " limit. Move them up."
            )
        candidate = Sheet(lines, named, headings.line, headings.delimiter, headings.cells)
        if fits(candidate):
            sheet = candidate
        elif _holds_cards(headings.text, candidate.headings, is_below_headings=sheet is not None):
            break
    return sheet


def _holds_cards(line: str, cells: list[str], *, is_below_headings: bool) -> bool:
    """Above any headings it takes two hands to tell, since a title may hold a number."""
    sizes = [len(cards_in(cell)) for cell in cells]
    has_cards = any(sizes) if is_below_headings else sum(size > 1 for size in sizes) > 1
    return has_cards or is_cards(line) or looks_like_a_round(line)


def _is_no_row(line: str, delimiter: str) -> bool:
    """Tell whether a line is a remark, a shuffle, or Markdown's rule or fence."""
    if is_comment(line):
        has_space = re.match(rf'\s*"?#+["\s{delimiter}]', line + " ")
        return bool(has_space) or not any(map(cards_in, cells_of(line, delimiter)))
    return is_shuffle(line) or not line.strip("-:|` ")


def _filled(cells: list[str]) -> dict[int, str]:
    stripped = enumerate(map(str.strip, cells))
    return {at: unicodedata.normalize("NFKC", cell) for at, cell in stripped if cell}
