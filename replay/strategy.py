"""A table's basic strategy as a chart: the best first move for each sum and each pair.

A pair has its own row, so a sum's row is for its other two-card hands, each by its chance.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from protocol.cards import ACE, TEN
from replay.casino import CasinoTable, Move
from replay.odds import Position, Values, mean_worths, two_card_hands
from replay.rules import score

UPCARDS = (*range(2, TEN + 1), ACE)
"""The columns, in the order of every printed chart."""
LEGEND = {
    "H": "hit",
    "S": "stand",
    "P": "split",
    "Dh": "double, or else hit",
    "Ds": "double, or else stand",
    "Rh": "surrender, or else hit",
    "Rs": "surrender, or else stand",
    "Rp": "surrender, or else split",
}
_LETTERS: dict[Move, str] = {
    "hit": "H",
    "stand": "S",
    "double": "D",
    "split": "P",
    "surrender": "R",
}

Section = Literal["hard", "soft", "pairs"]


class Row(NamedTuple):
    """What to do on the sums from `lowest` to `highest`, or on a pair of that one value."""

    lowest: int
    highest: int
    cells: tuple[str, ...]
    """A key of `LEGEND` for each of `UPCARDS`."""


class Chart(NamedTuple):
    table: CasinoTable
    sections: dict[Section, list[Row]]
    """Each has a row for every sum or pair. A table without splits has no pairs."""


def chart_of(table: CasinoTable) -> Chart:
    sections: dict[Section, list[Row]] = {
        "hard": [_row_of_sum(table, total, soft=False) for total in range(5, 20)],
        "soft": [_row_of_sum(table, total, soft=True) for total in range(13, 21)],
    }
    if table.most_hands > 1:
        sections["pairs"] = [_row(table, value, [(value, value)]) for value in UPCARDS]
    return Chart(table, sections)


def shortened(chart: Chart) -> Chart:
    """Join the lowest hard sums that are played alike, and the highest, so that it fits a card."""
    rows = chart.sections["hard"]
    low = list(takewhile(lambda row: row.cells == rows[0].cells, rows))
    high = list(takewhile(lambda row: row.cells == rows[-1].cells, reversed(rows)))
    lowest = low[0]._replace(highest=low[-1].highest)
    highest = high[0]._replace(lowest=high[-1].lowest)
    hard = [lowest, *rows[len(low) : -len(high)], highest]
    return chart._replace(sections={**chart.sections, "hard": hard})


def legend_of(chart: Chart) -> dict[str, str]:
    """Give the part of `LEGEND` that a chart uses."""
    used = {cell for rows in chart.sections.values() for row in rows for cell in row.cells}
    return {cell: meaning for cell, meaning in LEGEND.items() if cell in used}


def row_for(chart: Chart, hand: Sequence[int], *, may_split: bool) -> tuple[Section, Row]:
    """Find where a hand is looked up. A sum beyond the chart's belongs to its nearest row."""
    if may_split:
        return "pairs", chart.sections["pairs"][UPCARDS.index(hand[0])]
    total, soft = score(hand)
    section: Section = "soft" if soft else "hard"
    rows = chart.sections[section]
    return section, next((row for row in rows if total <= row.highest), rows[-1])


def name_of_value(value: int) -> str:
    return "A" if value == ACE else str(value)


def as_dicts(chart: Chart) -> dict[str, dict[str, dict[str, str]]]:
    """Give the cells by section, then by sum or by the pair's card, and then by face-up card."""
    upcards = [name_of_value(upcard) for upcard in UPCARDS]
    return {
        section: {
            name_of_value(row.lowest): dict(zip(upcards, row.cells, strict=True)) for row in rows
        }
        for section, rows in chart.sections.items()
    }


def _row_of_sum(table: CasinoTable, total: int, *, soft: bool) -> Row:
    hands = [hand for hand in two_card_hands(total, soft=soft) if hand[0] != hand[1]]
    return _row(table, total, hands)


def _row(table: CasinoTable, number: int, hands: Sequence[Values]) -> Row:
    return Row(number, number, tuple(_cell(table, Position(hands, upcard)) for upcard in UPCARDS))


def _cell(table: CasinoTable, position: Position) -> str:
    """Write the best move. A double or a surrender is followed by the best move without them."""
    moves = list(mean_worths(table, position))
    otherwise = next(move for move in moves if move not in ("double", "surrender"))
    if moves[0] == otherwise:
        return _LETTERS[otherwise]
    if moves[0] == "double" and otherwise == "split":  # No chart has a sign for this.
        otherwise = next(move for move in moves if move in ("hit", "stand"))
    return _LETTERS[moves[0]] + _LETTERS[otherwise].lower()
