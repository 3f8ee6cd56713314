"""From text to its rounds, or to its cards in the order dealt if it shows no rounds.

`grammar` states how a round is written, and `cards` how a card is. `lines` reads a round from each
line, and `dealing_order` reads a plain list. For a sheet, `files` turns a workbook into text,
`sheet` finds the rows, `columns` gives each column its role, `sheet_rounds` and `cells` read the
rows by the grammar, and `bets` asks if it is unclear which column holds the bets.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from replay.errors import Questions, ReplayError
from replay.reading.bets import check_the_bets
from replay.reading.cards import TextLines, count_cards, is_cards, limited
from replay.reading.columns import (
    ColumnsRead,
    Named,
    describe,
    heads_cards,
    no_hands,
    read_named,
    roles_of,
)
from replay.reading.dealing_order import ranks_in_column, ranks_in_list
from replay.reading.lines import read_lines, says_round, shows_rounds
from replay.reading.sheet import Sheet, find_sheet
from replay.reading.sheet_rounds import SheetReader
from replay.written import WrittenRound

_MAX_CARDS = 100_000


@dataclass
class CardsRead:
    """What a text holds: a plain list of `ranks` in the order dealt, or else `rounds`."""

    ranks: list[str] = field(default_factory=list)
    rounds: list[WrittenRound] | None = None
    questions: Questions = field(default_factory=Questions)
    """About the lines that could not be read, and so are not among the rounds."""
    columns: ColumnsRead | None = None
    """None unless it is a sheet."""


def read(text: str, *, rounds: bool = False, columns: str | None = None) -> CardsRead:
    """Read a sheet, lines of rounds, or a plain list of cards. With `rounds`, a list is refused."""
    if not isinstance(text, str):
        raise ReplayError(f"the cards must be one string, not a {type(text).__name__}")
    lines, named, found = TextLines(text), read_named(columns), CardsRead()
    sheet = find_sheet(lines, lambda cells: heads_cards(cells, named))
    # Below the lone word "Cards", a line may hold any number of them, or a round.
    if sheet and (
        any(sheet.headings[1:]) or not sheet.headings[0].lower().rstrip(":").endswith("s")
    ):
        return _read_sheet(sheet, named, rounds)
    if not sheet:
        _refuse_unknown_headings(lines, named)
    if rounds or shows_rounds(lines):
        found.rounds = list(limited(read_lines(lines, found.questions)))
    else:
        found.ranks = _at_most(ranks_in_list(lines, sheet.heading_line if sheet else 0))
    return found


def has_headings(text: str, columns: str | None) -> bool:
    """Tell whether a text is a sheet with cards in it."""
    named = read_named(columns)
    return find_sheet(TextLines(text), lambda cells: heads_cards(cells, named)) is not None


def _read_sheet(sheet: Sheet, named: Named, rounds: bool) -> CardsRead:
    found, roles = CardsRead(), roles_of(sheet, named)
    if roles.keys() != {"card"}:
        found.rounds = list(limited(SheetReader(sheet, roles).rounds(found.questions)))
        if "bet" not in named and not roles["staked"]:
            check_the_bets(sheet, roles, found.rounds, found.questions)
    elif rounds:
        raise no_hands(sheet, named)
    else:
        found.ranks = _at_most(ranks_in_column(sheet, roles["card"]))
    found.columns = describe(sheet.headings, roles)
    return found


def _refuse_unknown_headings(lines: TextLines, named: Named) -> None:
    """Refuse a sheet whose headings are not known, since they may put the dealer first."""

    def is_words(cells: list[str]) -> bool:
        filled = list(filter(None, cells))
        is_data = (count_cards(c) > 1 or is_cards(c) or c[0].isdigit() for c in filled)
        return len(filled) > 1 and not any(is_data)

    sheet = find_sheet(lines, is_words)
    rows = [row.cells.values() for row in sheet.first_rows[:2]] if sheet else []
    is_a_table = rows and all(len(row) > 1 and not any(map(says_round, row)) for row in rows)
    if sheet and (named or is_a_table):
        raise no_hands(sheet, named)
    if named:
        raise ReplayError("--columns is for a sheet, and no row of headings was found")


def _at_most(found: Iterable[str]) -> list[str]:
    ranks = list(islice(found, _MAX_CARDS + 1))
    if len(ranks) > _MAX_CARDS:
        raise ReplayError(f"there are more than {_MAX_CARDS:,} cards, which is the limit")
    return ranks
