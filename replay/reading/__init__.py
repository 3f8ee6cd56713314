"""From text to its rounds, or to its cards in the order dealt if it shows no rounds.

`cards` states how a card is written, and `grammar` how a round is. `lines` reads a round from each
line. For a sheet, `files` turns a workbook into text, `sheet` finds the rows, `columns` gives each
column its role, `rows` reads the cells by the grammar, and `bets` asks which column holds the bets.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from replay.errors import Questions, ReplayError, checked_text
from replay.money import Money
from replay.reading.bets import check_the_bets
from replay.reading.cards import Lines, lines_of, ranks_in_list
from replay.reading.columns import (
    ColumnsRead,
    describe,
    heads_cards,
    no_hands,
    read_named,
    refuse_unknown_headings,
    roles_of,
)
from replay.reading.lines import read_lines, shows_rounds
from replay.reading.rows import SheetReader, ranks_in_column
from replay.reading.sheet import find_sheet
from replay.rounds import WrittenRound

T = TypeVar("T")
_LIMITS = {"cards": 100_000, "rounds": 25_000, "lines": 500_000}


@dataclass
class Reading:
    """What a text holds: a plain list of `ranks` in the order dealt, or else `rounds`."""

    ranks: list[str] = field(default_factory=list)
    rounds: list[WrittenRound] | None = None
    questions: Questions = field(default_factory=Questions)
    """About the lines that could not be read, and so are not among the rounds."""
    columns: ColumnsRead | None = None
    """None unless it is a sheet."""


def read(
    text: str, bet: Money | None = None, *, rounds: bool = False, columns: str | None = None
) -> Reading:
    """Read a sheet, lines of rounds, or a plain list of cards. With `rounds`, a list is refused."""
    lines, named, found = _lines(checked_text(text, "the cards")), read_named(columns), Reading()
    sheet = find_sheet(lines, named, heads_cards)
    if not sheet:
        refuse_unknown_headings(lines, named)
    # Below the lone word "Cards", a line may hold any number of them, or a round.
    elif not any(sheet.headings[1:]) and sheet.headings[0].lower().rstrip(":").endswith("s"):
        lines, sheet = [each for each in lines if each[0] != sheet.heading_line], None
    if not sheet:
        if rounds or shows_rounds(lines):
            found.rounds = _limited(read_lines(lines, bet, found.questions), "rounds")
        else:
            found.ranks = _limited(ranks_in_list(lines), "cards")
        return found
    roles = roles_of(sheet)
    if roles.keys() != {"card"}:
        found.rounds = _limited(SheetReader(sheet, roles).rounds(bet, found.questions), "rounds")
        check_the_bets(sheet, roles, found.rounds, found.questions)
    elif rounds:
        raise no_hands(sheet)
    else:
        found.ranks = _limited(ranks_in_column(sheet, roles["card"][0]), "cards")
    found.columns = describe(sheet.headings, roles)
    return found


def has_headings(text: str, columns: str | None) -> bool:
    """Tell whether a text is a sheet with cards in it."""
    return find_sheet(_lines(text), read_named(columns), heads_cards) is not None


def _lines(text: str) -> Lines:
    return _limited(lines_of(text), "lines")


def _limited(items: Iterable[T], noun: str) -> list[T]:
    found = list(islice(items, _LIMITS[noun] + 1))
    if len(found) > _LIMITS[noun]:
        raise ReplayError(f"there are more than {_LIMITS[noun]:,} {noun}, which is the limit")
    return found
