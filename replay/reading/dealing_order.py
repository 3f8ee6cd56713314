"""Cards in the order dealt, without rounds: a plain list, or a sheet's one column of cards."""

import re
from collections.abc import Iterator, Sequence

from replay.errors import at_line, quoted
from replay.reading.cards import (
    NotACard,
    TextLines,
    is_cards,
    is_shuffle,
    ranks_in,
    without_comment,
)
from replay.reading.sheet import TOTALS, Sheet

_MORE_CARDS = re.compile(r".*(player|dealer).*cards?|cards? ?[0-9]", re.IGNORECASE)


def ranks_in_list(lines: TextLines, heading_line: int = 0) -> Iterator[str]:
    for number, line in lines:
        if number > heading_line and not is_shuffle(text := without_comment(line)):
            yield from ranks_in(text, number)


def ranks_in_column(sheet: Sheet, columns: Sequence[int]) -> Iterator[str]:
    """Read the cards under `columns`, which must agree if there are several."""
    for line, cells in sheet.rows():
        if TOTALS.fullmatch(first := cells.get(0, "").rstrip(":")):
            raise at_line(line, f"{quoted(first)} looks like a footer. Put # before it.")
        for at, cell in cells.items():
            heading = sheet.heading(at)
            if (_MORE_CARDS.fullmatch(heading) if heading else at > columns[0]) and is_cards(cell):
                raise at_line(
                    line,
                    f"{quoted(cell)} is outside the card column. Put all the cards in that one"
                    " column, in the order dealt.",
                )
        ranks, *others = (_ranks_in_cell(line, cells.get(at, "")) for at in columns)
        if any(other != ranks for other in others):
            names = " and ".join(quoted(sheet.headings[at]) for at in columns)
            raise at_line(line, f"{names} disagree. Keep only one.")
        yield from ranks


def _ranks_in_cell(line: int, cell: str) -> list[str]:
    try:
        ranks = list(ranks_in(without_comment(cell), line))
    except NotACard:
        ranks = []
    if not ranks or (ranks[1:] and cell.isdigit()):  # 25 under "rank" is a slip, not a 2 and a 5.
        problem = f"{quoted(cell)} is not clearly a card" if cell else "this row has no card"
        raise at_line(line, f"{problem}. Write A, 2 to 10, J, Q or K.")
    return ranks
