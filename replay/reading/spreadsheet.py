"""A spreadsheet's export: titles, then a heading row, then rows.

A sheet with one `card` or `rank` column in the order dealt is read here too.
"""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from protocol.cards import RANKS
from replay.errors import ReplayError, quoted
from replay.reading.cards import (
    LONGEST_TITLE,
    TextLines,
    is_cards,
    is_comment,
    is_shuffle,
    not_a_card,
    ranks_in,
    without_comment,
)
from replay.reading.columns import likeliest

FOOTER = re.compile(r"(grand |sub)?totals?|count|sum|average")
FIRST_LINES = 50
"""The heading row is among this many, and as many rows show what a column holds."""
WIDEST_SPAN = 12
"""The most columns that one heading may stand over."""
_MORE_CARDS = re.compile(r".*(player|dealer).*cards?|cards? ?[0-9]")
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
class Spreadsheet:
    lines: TextLines
    heading_line: int
    delimiter: str
    headings: list[str]
    columns: list[int]
    """Those whose headings say that they hold cards."""

    @property
    def is_a_list(self) -> bool:
        """Whether it is just the word "Cards", with any number of them on each line below."""
        return not any(self.headings[1:]) and _name(self.headings[0]).endswith("s")

    @cached_property
    def first_rows(self) -> list[SheetRow]:
        return list(islice(self.rows(), FIRST_LINES))

    @cached_property
    def card_columns(self) -> list[int]:
        """The card columns, less one such as `Card` beside `Rank` that only numbers the rows."""
        return [at for at in self.columns if not self._numbers_the_rows(at)] or self.columns

    def ranks(self) -> Iterator[str]:
        for row in self.rows():
            self._check_the_rest(row)
            first, *others = (self._cell_ranks(row, at) for at in self.card_columns)
            if any(other != first for other in others):
                names = " and ".join(quoted(self.headings[at]) for at in self.card_columns)
                raise ReplayError(f"line {row.line}, column 1: {names} disagree; keep only one")
            yield from first

    def heading(self, at: int) -> str:
        return self.headings[at] if at < len(self.headings) else ""

    def _check_the_rest(self, row: SheetRow) -> None:
        """Refuse a row that is a footer, or that seems to hold cards in other columns too."""
        if FOOTER.fullmatch(_name(first := row.cells.get(0, ""))):
            raise ReplayError(
                f"line {row.line}, column 1: {quoted(first)} looks like a footer; put # before it"
            )
        for at, cell in row.cells.items():
            heading = _name(self.heading(at))
            stray = _MORE_CARDS.fullmatch(heading) if heading else at > self.columns[0]
            if stray and is_cards(cell):
                raise ReplayError(
                    f"line {row.line}, column {self._column(row, at)}: {quoted(cell)} is outside"
                    " the card column. Put all the cards in that one column, in the order dealt."
                )

    def _cell_ranks(self, row: SheetRow, at: int) -> list[str]:
        cell = without_comment(row.cells.get(at, ""))
        if cell in RANKS:
            return [cell]
        column = self._column(row, at)
        ranks = list(ranks_in(cell, row.line, column))
        if not ranks:
            raise ReplayError(f"line {row.line}, column {column}: this row has no card")
        if len(ranks) > 1 and cell.isdigit():  # 25 under "rank" is a slip, not a 2 and a 5.
            raise not_a_card(cell, row.line, column)
        return ranks

    def _column(self, row: SheetRow, at: int) -> int:
        """Where cell `at` starts in its line, in characters."""
        cell = f'(?: *"[^"]*(?:""[^"]*)*")?[^{self.delimiter}]*[{self.delimiter}]'
        before = re.match(f'(?:{cell}){{0,{at}}}[ "]*', row.text)
        return before.end() + 1 if before else 1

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


def find_sheet(lines: TextLines, find_columns: ColumnFinder) -> Spreadsheet | None:
    """The sheet below the last heading row before the cards, since a title can say "Cards" too."""
    sheet = None
    for number, line in takewhile(lambda each: each[0] <= FIRST_LINES, lines):
        line = line[:LONGEST_TITLE]
        if found := _headed_at(lines, number, line, find_columns):
            sheet = found
        elif sheet and not is_comment(line) and sheet.has_card(line):
            break
    return sheet


def any_sheet(lines: TextLines) -> Spreadsheet | None:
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
) -> Spreadsheet | None:
    if is_comment(line) and not re.match(rf'\s*"?#"? *[{_DELIMITERS}]', line):  # A "#" column.
        return None
    for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
        cells = _cells(line, delimiter)
        columns = find_columns(cells)
        if columns and not any(map(is_cards, filter(None, cells[columns[0] :]))):  # "cards, A, K"
            return Spreadsheet(lines, number, delimiter, cells, columns)
    return None


@lru_cache(maxsize=256)
def _name(heading: str) -> str:
    """A heading in small letters, without any remark. "Card #" is a heading of its own."""
    return re.sub(r"#\s+\S.*", "", heading).strip(" :'").lower()


def _is_no_row(line: str) -> bool:
    """Whether a line is a shuffle, or the rule under the headings of a Markdown table."""
    return is_shuffle(line) or ("---" in line and not line.strip("-:| "))


def _filled(cells: list[str]) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(map(str.strip, cells)) if cell}


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        row = next(csv.reader([line[:LONGEST_TITLE]], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in row]
