"""A spreadsheet's text: titles, then a heading row, then rows."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from replay.errors import ReplayError, quoted
from replay.reading.cards import (
    LONGEST_TITLE,
    TextLines,
    in_plain_letters,
    is_cards,
    is_comment,
    is_shuffle,
    ranks_in,
)
from replay.reading.columns import Named, likeliest

FOOTER = re.compile(r"(grand |sub)?totals?|count|sum|average")
FIRST_LINES = 50
"""The heading row is among this many, and as many rows show what a column holds."""
WIDEST_SPAN = 12
"""The most columns that one heading may stand over."""
_DELIMITERS = ",;\t|"

ColumnFinder = Callable[[list[str]], list[int]]
"""Which of a row's cells head a column of cards."""


class SheetRow(NamedTuple):
    line: int
    text: str
    """The row's first line."""
    cells: dict[int, str]
    """Those that hold anything, by column."""


@dataclass(frozen=True)
class Sheet:
    lines: TextLines
    heading_line: int
    delimiter: str
    headings: list[str]
    columns: list[int]
    """Those whose headings say that they hold cards."""

    @cached_property
    def first_rows(self) -> list[SheetRow]:
        return list(islice(self.rows(), FIRST_LINES))

    @cached_property
    def card_columns(self) -> list[int]:
        """The card columns, less one such as `Card` beside `Rank` that only numbers the rows."""
        return [at for at in self.columns if not self._numbers_the_rows(at)] or self.columns

    def heading(self, at: int) -> str:
        return self.headings[at] if at < len(self.headings) else ""

    def _numbers_the_rows(self, at: int) -> bool:
        return all(row.cells.get(at) == str(n) for n, row in enumerate(self.first_rows, start=1))

    def rows(self) -> Iterator[SheetRow]:
        """Each row that holds anything. A quoted cell may run over several lines."""
        start, first_line = 0, ""
        headings = _filled(self.headings)
        has_hands = self.columns != likeliest(self.headings, {}, "card")
        numbered = re.compile(rf'\s*"?#\d+"? *[{self.delimiter}]')
        # Any more empty cells than this also lead past the last heading, only more slowly.
        gap = self.delimiter * (max(headings) + 1 + WIDEST_SPAN)
        wider_gap = re.compile(f"{re.escape(gap)}+")

        def lines() -> Iterator[str]:
            nonlocal start, first_line
            for number, line in self.lines:
                if number <= self.heading_line or (not start and _is_no_row(line)):
                    continue
                if start or not is_comment(line) or (has_hands and numbered.match(line)):
                    if not start:
                        start, first_line = number, line
                    yield (wider_gap.sub(gap, line) if gap in line else line) + "\n"
                elif re.match(r'\s*"?#\S', line) and self.has_card(line):
                    raise ReplayError(
                        f"line {number}, column 1: is {quoted(line)} a row or a remark?"
                        " Take the # away, or put a space after it."
                    )

        try:
            for row in csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True):
                cells = _filled(row)
                # An unclosed quotation mark would swallow the rows below without a word.
                if '"' in first_line and any(self._hides_a_row(row[at]) for at in cells):
                    raise csv.Error("a quotation mark seems to be left open")
                if cells and cells != headings:
                    yield SheetRow(start, first_line, cells)
                start = 0
        except csv.Error as error:
            raise ReplayError(f"line {start}, column 1: cannot read this row: {error}") from None

    def _hides_a_row(self, cell: str) -> bool:
        return any(self.delimiter in line and self.has_card(line) for line in cell.split("\n")[1:])

    def has_card(self, line: str) -> bool:
        cells = _cells(line, self.delimiter)
        return any(is_cards(cells[at]) for at in self.columns if at < len(cells))

    def check_titles(self, holds_cards: Callable[[str], bool] = is_cards) -> None:
        for number, title in takewhile(lambda each: each[0] < self.heading_line, self.lines):
            if holds_cards(title):
                raise ReplayError(
                    f"line {number}, column 1: {quoted(title)} is above the heading but reads as"
                    " cards. Move it down, or put # before it."
                )


def find_sheet(lines: TextLines, named: Named, find_columns: ColumnFinder) -> Sheet | None:
    """The sheet below the last heading row before the cards, since a title can say "Cards" too."""

    def headed(cells: list[str]) -> list[int]:
        columns = find_columns(cells)
        # "cards, A, K" is no heading row, but a heading that the user names may look like a card.
        after = filter(None, cells[columns[0] :]) if columns and not any(named.values()) else ()
        return [] if any(map(is_cards, after)) else columns

    sheet = None
    for number, line in takewhile(lambda each: each[0] <= FIRST_LINES, lines):
        line = line[:LONGEST_TITLE]
        if found := _headed_at(lines, number, line, headed):
            sheet = found
        elif sheet and not is_comment(line) and sheet.has_card(line):
            break
    return sheet


def any_sheet(lines: TextLines) -> Sheet | None:
    """The sheet below the widest row of mere words that comes before any cards."""

    def words(cells: list[str]) -> list[int]:
        filled = _filled(cells)
        return list(filled) if len(filled) > 1 and not any(map(_is_data, filled.values())) else []

    found = []
    for number, line in takewhile(lambda each: each[0] <= FIRST_LINES, lines):
        if sheet := _headed_at(lines, number, line[:LONGEST_TITLE], words):
            found.append(sheet)
        elif not is_comment(line) and (is_cards(line) or (found and found[-1].has_card(line))):
            break
    return max(found, key=lambda sheet: len(sheet.columns), default=None)


def _is_data(cell: str) -> bool:
    """Whether a cell is a number or shows cards, as a heading such as `Karte 2` does not."""
    words = filter(is_cards, re.findall(r"[^\W_]+", cell))
    cards = [rank for word in words for rank in ranks_in(word, 0)]
    return cell.isdigit() or is_cards(cell) or len(cards) > 1


def _headed_at(
    lines: TextLines, number: int, line: str, find_columns: ColumnFinder
) -> Sheet | None:
    if is_comment(line) and not re.match(rf'\s*"?#"? *[{_DELIMITERS}]', line):  # A "#" column.
        return None
    for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
        cells = _cells(line, delimiter)
        if columns := find_columns(cells):
            return Sheet(lines, number, delimiter, cells, columns)
        if delimiter not in line:  # Nor is any later one, so they would all give this one cell.
            break
    return None


def _is_no_row(line: str) -> bool:
    """Whether a line is a shuffle, or the rule under the headings of a Markdown table."""
    return is_shuffle(line) or ("---" in line and not line.strip("-:| "))


def _filled(cells: list[str]) -> dict[int, str]:
    return {at: in_plain_letters(cell) for at, cell in enumerate(map(str.strip, cells)) if cell}


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        row = next(csv.reader([line[:LONGEST_TITLE]], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in row]
