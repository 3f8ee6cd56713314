"""A spreadsheet's text: titles, then a row of headings, then rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from protocol.text import delimiter_of
from replay.errors import ReplayError, at_line
from replay.reading.cards import LONGEST_TITLE, Lines, is_cards, is_comment, is_shuffle
from replay.reading.grammar import cards_in
from replay.reading.lines import is_a_round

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

    @cached_property
    def rows(self) -> list[Row]:
        """The rows below the headings, less remarks, shuffles and repeats of the headings."""
        rows, start, headings = [], 0, _filled(self.headings)
        ways_of_numbering: set[str] = set()

        def lines() -> Iterator[str]:
            nonlocal start
            for number, line in self.lines:
                if start:
                    # A quoted cell may run on, but one left open would swallow the rows below.
                    swallowed = line.partition('"')[0].split(self.delimiter)
                    if swallowed[1:] and any(map(is_cards, swallowed)):
                        raise csv.Error("a quotation mark seems to be left open")
                elif number <= self.heading_line or _is_no_row(line, self.delimiter):
                    continue
                else:
                    start = number
                    # "#2" is a round's number only if no row has a bare one, such as "1".
                    label = _ROW_NUMBER.match(line)
                    ways_of_numbering.update(label.groups() if label else ())
                    if len(ways_of_numbering) > 1 or (is_comment(line) and not label):
                        raise csv.Error("a remark needs a space after its #")
                yield line.rstrip(self.delimiter) + "\n"

        try:
            for row in csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True):
                if (cells := _filled(row)) and cells != headings:
                    rows.append(Row(start, cells))
                start = 0
        except csv.Error as error:
            raise at_line(start, f"cannot read this row: {error}.") from None
        return rows


def find_sheet(lines: Lines, named: Named, fits: Callable[[Sheet], bool]) -> Sheet | None:
    """Find the last headings that fit above the first cards, since a title can say `Cards` too."""
    sheet = None
    others = (each for each in lines if not is_comment(each[1]) or _HASH_HEADING.match(each[1]))
    for count, (number, line) in enumerate(others):
        if count == _MOST_TITLES:
            if sheet:
                break
            raise ReplayError(
                f"there are no headings or cards in the first {_MOST_TITLES:,} lines, which is the"
                " limit. Move them up."
            )
        delimiter = delimiter_of(line := line[:LONGEST_TITLE])
        cells = _cells(line, delimiter)
        hands = [cards for cards in map(cards_in, cells) if cards[1:] or (sheet and cards)]
        if fits(candidate := Sheet(lines, named, number, delimiter, cells)):
            sheet = candidate
        elif len(hands) >= (1 if sheet else 2) or is_cards(line) or is_a_round(line):
            break
    return sheet


def _is_no_row(line: str, delimiter: str) -> bool:
    """Tell whether a line is a remark, a shuffle, or Markdown's rule or fence."""
    if is_comment(line):
        has_space = re.match(rf'\s*"?#+["\s{delimiter}]', line + " ")
        return bool(has_space) or not any(map(cards_in, _cells(line, delimiter)))
    return is_shuffle(line) or not line.strip("-:|` ")


def _filled(cells: list[str]) -> dict[int, str]:
    stripped = enumerate(map(str.strip, cells))
    return {at: unicodedata.normalize("NFKC", cell) for at, cell in stripped if cell}


def _cells(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line[:LONGEST_TITLE]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in row]
