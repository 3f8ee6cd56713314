"""Cards in the order dealt, without rounds: a plain list, or a sheet's one column of cards."""

import re
from collections.abc import Iterator
from functools import lru_cache

from protocol.cards import RANKS
from replay.errors import ReplayError, quoted
from replay.reading.cards import (
    TextLines,
    is_cards,
    is_shuffle,
    not_a_card,
    ranks_in,
    without_comment,
)
from replay.reading.sheet import FOOTER, Sheet, SheetRow

_MORE_CARDS = re.compile(r".*(player|dealer).*cards?|cards? ?[0-9]")


def heads_a_list(sheet: Sheet) -> bool:
    """Whether the heading is just the word "Cards", with any number of them on each line below."""
    return not any(sheet.headings[1:]) and _name(sheet.headings[0]).endswith("s")


def ranks_in_list(lines: TextLines, heading_line: int) -> Iterator[str]:
    for number, line in lines:
        if number > heading_line and not is_shuffle(text := without_comment(line)):
            yield from ranks_in(text, number)


def ranks_in_column(sheet: Sheet) -> Iterator[str]:
    for row in sheet.rows():
        _check_the_other_cells(sheet, row)
        first, *others = (_ranks_in_cell(sheet, row, at) for at in sheet.card_columns)
        if any(other != first for other in others):
            names = " and ".join(quoted(sheet.headings[at]) for at in sheet.card_columns)
            raise ReplayError(f"line {row.line}, column 1: {names} disagree; keep only one")
        yield from first


def _check_the_other_cells(sheet: Sheet, row: SheetRow) -> None:
    """Refuse a row that is a footer, or that seems to hold cards in other columns too."""
    if FOOTER.fullmatch(_name(first := row.cells.get(0, ""))):
        raise ReplayError(
            f"line {row.line}, column 1: {quoted(first)} looks like a footer; put # before it"
        )
    for at, cell in row.cells.items():
        heading = _name(sheet.heading(at))
        stray = _MORE_CARDS.fullmatch(heading) if heading else at > sheet.columns[0]
        if stray and is_cards(cell):
            raise ReplayError(
                f"line {row.line}, column {_start_of(sheet, row, at)}: {quoted(cell)} is outside"
                " the card column. Put all the cards in that one column, in the order dealt."
            )


def _ranks_in_cell(sheet: Sheet, row: SheetRow, at: int) -> list[str]:
    cell = without_comment(row.cells.get(at, ""))
    if cell in RANKS:
        return [cell]
    column = _start_of(sheet, row, at)
    ranks = list(ranks_in(cell, row.line, column))
    if not ranks:
        raise ReplayError(f"line {row.line}, column {column}: this row has no card")
    if len(ranks) > 1 and cell.isdigit():  # 25 under "rank" is a slip, not a 2 and a 5.
        raise not_a_card(cell, row.line, column)
    return ranks


def _start_of(sheet: Sheet, row: SheetRow, at: int) -> int:
    """Where cell `at` starts in its line, in characters."""
    cell = f'(?: *"[^"]*(?:""[^"]*)*")?[^{sheet.delimiter}]*[{sheet.delimiter}]'
    before = re.match(f'(?:{cell}){{0,{at}}}[ "]*', row.text)
    return before.end() + 1 if before else 1


@lru_cache(maxsize=256)
def _name(heading: str) -> str:
    """A heading in small letters, without any remark. "Card #" is a heading of its own."""
    return re.sub(r"#\s+\S.*", "", heading).strip(" :'").lower()
