"""A spreadsheet's export: titles, then a heading row with a `card` or `rank` column, then rows."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from replay.errors import ReplayError, quoted
from replay.notation import is_comment, not_a_card, ranks_in, without_comment

_HEADINGS = ("card", "cards", "rank", "ranks")
_MORE_CARDS = re.compile(r".*(player|dealer).*cards?|cards? ?[0-9]")
_FOOTER = re.compile(r"(grand |sub)?totals?|count|sum|average")
_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_LONGEST_TITLE = 10_000


@dataclass(frozen=True)
class Sheet:
    lines: list[str]
    heading_line: int
    delimiter: str
    headings: list[str]
    columns: list[int]
    """Those with a card heading."""

    @property
    def is_a_list(self) -> bool:
        """Just a line that says "Cards", with any number of them on each line below."""
        return not any(self.headings[1:]) and _name(self.headings[0]).endswith("s")

    def ranks(self) -> Iterator[str]:
        """If there are both `card` and `rank`, one may number the rows. Else they must agree."""
        columns = [at for at in self.columns if not self._numbers_the_rows(at)] or self.columns
        for line, cells in self._rows():
            self._check_the_rest(line, cells)
            first, *others = (self._cell_ranks(line, cells, at) for at in columns)
            if any(other != first for other in others):
                names = " and ".join(quoted(self.headings[at]) for at in columns)
                raise ReplayError(f"line {line}, column 1: {names} disagree; keep only one")
            yield from first

    def _check_the_rest(self, line: int, cells: list[str]) -> None:
        """Refuse a row that is a footer, or that seems to hold cards in other columns too."""
        if _FOOTER.fullmatch(_name(cells[0])):
            raise ReplayError(
                f"line {line}, column 1: {quoted(cells[0])} looks like a footer; put # before it"
            )
        for at, cell in enumerate(cells):
            heading = _name(self.headings[at]) if at < len(self.headings) else ""
            stray = _MORE_CARDS.fullmatch(heading) if heading else at > self.columns[0]
            if stray and _is_cards(cell):
                raise ReplayError(
                    f"line {line}, column {self._column(line, at)}: {quoted(cell)} is outside the"
                    " card column. Put all the cards in that one column, in the order dealt."
                )

    def _cell_ranks(self, line: int, cells: list[str], at: int) -> list[str]:
        cell = without_comment(cells[at]) if at < len(cells) else ""
        column = self._column(line, at)
        ranks = list(ranks_in(cell, line, column))
        if not ranks:
            raise ReplayError(f"line {line}, column {column}: this row has no card")
        if len(ranks) > 1 and cell.isdigit():  # 25 under "rank" is a slip, not a 2 and a 5.
            raise not_a_card(cell, line, column)
        return ranks

    def _column(self, line: int, at: int) -> int:
        """Where cell `at` starts in its line, in characters."""
        cell = f'(?: *"[^"]*(?:""[^"]*)*")?[^{self.delimiter}]*[{self.delimiter}]'
        before = re.match(f'(?:{cell}){{0,{at}}}[ "]*', self.lines[line - 1])
        return before.end() + 1 if before else 1

    def _numbers_the_rows(self, at: int) -> bool:
        rows = enumerate(islice(self._rows(), _TITLE_LINES), start=1)
        return all(cells[at : at + 1] == [str(count)] for count, (_, cells) in rows)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, with its line. A quoted cell may run over several."""
        start = 0

        def lines() -> Iterator[str]:
            nonlocal start
            for number in range(self.heading_line + 1, len(self.lines) + 1):
                line = self.lines[number - 1]
                if start or not is_comment(line):
                    start = start or number
                    yield line + "\n"
                elif re.match(r'\s*"?#\S', line) and self.has_card(line):
                    raise ReplayError(
                        f"line {number}, column 1: is {quoted(line)} a row or a remark?"
                        " Take the # away, or put a space after it."
                    )

        try:
            for row in csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True):
                cells = [cell.strip() for cell in row]
                # An unclosed quotation mark would swallow the rows below without a word.
                if any(self._hides_a_row(cell) for cell in row if "\n" in cell):
                    raise csv.Error("a quotation mark seems to be left open")
                if any(cells) and cells != self.headings:
                    yield start, cells
                start = 0
        except csv.Error as error:
            raise ReplayError(f"line {start}, column 1: cannot read this row: {error}") from None

    def _hides_a_row(self, cell: str) -> bool:
        return any(self.delimiter in line and self.has_card(line) for line in cell.split("\n")[1:])

    def has_card(self, line: str) -> bool:
        cells = _cells(line, self.delimiter)
        return any(_is_cards(cells[at]) for at in self.columns if at < len(cells))


def find_sheet(lines: list[str]) -> Sheet | None:
    """By the last heading row before the cards begin, since a title can say "Cards" too."""
    sheet = None
    for number, line in enumerate(lines[:_TITLE_LINES], start=1):
        if found := _headed_at(lines, number):
            sheet = found
        elif sheet and not is_comment(line) and sheet.has_card(line):
            break
    for number, title in enumerate(lines[: sheet.heading_line - 1] if sheet else (), start=1):
        if _is_cards(title):
            raise ReplayError(
                f"line {number}, column 1: {quoted(title)} is above the heading but reads as cards."
                " Move it down, or put # before it."
            )
    return sheet


def _headed_at(lines: list[str], number: int) -> Sheet | None:
    line = lines[number - 1]
    if is_comment(line) and not re.match(rf'\s*"?#"? *[{_DELIMITERS}]', line):  # A "#" column.
        return None
    for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
        cells = _cells(line, delimiter)
        columns = [at for at, cell in enumerate(cells) if _name(cell) in _HEADINGS]
        if columns and not any(map(_is_cards, cells[columns[0] :])):  # Not "cards, A, K".
            return Sheet(lines, number, delimiter, cells, columns)
    return None


def _name(heading: str) -> str:
    """A remark after it is dropped, but "Card #" is a heading of its own."""
    return re.sub(r"#\s+\S.*", "", heading).strip(" :'").lower()


def _is_cards(text: str) -> bool:
    try:
        return bool(list(ranks_in(without_comment(text[:_LONGEST_TITLE]), 0)))
    except ReplayError:
        return False


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        row = next(csv.reader([line[:_LONGEST_TITLE]], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in row]
