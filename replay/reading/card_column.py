"""A plain list of cards, from the one column of a sheet that holds them."""

import re
from collections.abc import Iterator
from contextlib import suppress

from replay.errors import at_line, quoted
from replay.reading.cards import NotACard, is_cards, ranks_in, without_comment
from replay.reading.sheet import TOTALS, Row, Sheet

_HEADS_MORE_CARDS = re.compile(r".*(player|dealer).*cards?|cards? ?[0-9]", re.IGNORECASE)


def ranks_in_column(sheet: Sheet, column: int) -> Iterator[str]:
    for row in sheet.rows:
        _check_the_other_cells(sheet, row, column)
        cell = row.cells.get(column, "")
        ranks = []
        with suppress(NotACard):
            ranks = list(ranks_in(without_comment(cell)))
        if not ranks or (ranks[1:] and cell.isdigit()):  # 25 is a slip, and not a 2 and a 5.
            problem = f"{quoted(cell)} is not clearly a card" if cell else "this row has no card"
            raise at_line(row.line, f"{problem}. Write A, 2 to 10, J, Q or K.")
        yield from ranks


def _check_the_other_cells(sheet: Sheet, row: Row, column: int) -> None:
    first = row.cells.get(0, "").rstrip(":")
    if TOTALS.fullmatch(first):
        raise at_line(row.line, f"{quoted(first)} looks like a footer. Put # before it.")
    for at, cell in row.cells.items():
        heading = sheet.heading(at)
        may_hold_cards = _HEADS_MORE_CARDS.fullmatch(heading) if heading else at > column
        if may_hold_cards and is_cards(cell):
            raise at_line(
                row.line,
                f"{quoted(cell)} is outside the card column. Put all the cards in that one column,"
                " in the order dealt.",
            )
