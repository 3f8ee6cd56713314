"""Where a sheet's headings may be. People put titles above them, and save with any delimiter."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

LONGEST_HEADINGS = 2000
"""In characters. The time that finding a delimiter takes grows with the square of the length."""
_DELIMITERS = "\t;,|"
_CONTENT = re.compile(r"[^ \t\n,;|]")


class Headings(NamedTuple):
    """One line, taken as the headings of the lines below it."""

    line: int
    text: str
    delimiter: str

    @property
    def cells(self) -> list[str]:
        return cells_of(self.text, self.delimiter)


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Number a text's lines, and leave out those that hold only spaces and delimiters."""
    text = text.removeprefix("\ufeff").replace("\0", " ")
    text = text.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    number = 1
    end = 0
    # Searching for the next content makes millions of empty rows cost little.
    while content := _CONTENT.search(text, end):
        start = text.rfind("\n", 0, content.start()) + 1
        number += text.count("\n", end, start)
        end = text.index("\n", start)
        yield number, text[start:end]


def possible_headings(lines: Iterable[tuple[int, str]]) -> Iterator[Headings]:
    """Offer each line in turn with its own delimiter. The caller knows which headings it needs."""
    for number, line in lines:
        text = line[:LONGEST_HEADINGS]
        yield Headings(number, text, delimiter_of(text))


def delimiter_of(headings: str) -> str:
    """Find the tab, semicolon, comma or bar that divides a sheet's line of headings.

    The lines around the headings would mislead: titles have no delimiter, and rows are ragged.
    """
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_DELIMITERS, key=headings.count, reverse=True)
    try:
        return sniffer.sniff(headings[:LONGEST_HEADINGS], _DELIMITERS).delimiter
    except csv.Error:  # There is only one column.
        return ","


def cells_of(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line[:LONGEST_HEADINGS]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]
