"""From text to its rounds, or to its cards in the order dealt if it shows no rounds.

| Module | Reads |
| --- | --- |
| `cards`, `words`, `grammar` | A card; the words beside the cards; a whole round |
| `setting`, `prose` | A line that names the table or the bet; a title or a remark |
| `lines` | A night with a round on each line, helped by `bare_lines` and `looks` |
| `files`, `workbook` | A file, as text |
| `sheet`, `headings`, `columns` | A sheet's rows; what a heading means; each column's role |
| `rows` | A sheet's rounds: `seats` groups the rows, and `row_hands` and `cells` read them |
| `card_column` | A sheet that only lists cards |
| `position` | The question of `--odds` |

The readers fill in one `found.Reading`. Whether its rounds are possible is for `replay.settling`.
"""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from protocol.sheets import lines_of
from replay.errors import ReplayError, checked_text
from replay.money import Money
from replay.reading.card_column import ranks_in_column
from replay.reading.cards import Lines, is_comment, ranks_in_list
from replay.reading.columns import (
    describe,
    heads_cards,
    no_hands,
    refuse_unknown_headings,
    roles_of,
)
from replay.reading.found import Reading
from replay.reading.headings import read_named
from replay.reading.lines import read_lines, shows_rounds
from replay.reading.looks import is_a_round_put_aside
from replay.reading.rows import read_rows
from replay.reading.sheet import Named, Sheet, find_sheet

__all__ = ["Reading", "has_headings", "read"]

T = TypeVar("T")
_LIMITS = {"cards": 100_000, "rounds": 25_000, "lines": 500_000}


def read(
    text: str,
    bet: Money | None = None,
    *,
    rounds: bool = False,
    columns: str | None = None,
    player: str | None = None,
) -> Reading:
    """Read a sheet, lines of rounds, or a plain list of cards. With `rounds`, a list is refused."""
    lines = _lines(checked_text(text, "the cards"))
    lines, sheet = _as_a_sheet(lines, read_named(columns))
    reading = Reading(bet)
    if player is not None:
        reading.person = checked_text(player, "the player")
    if sheet:
        _read_sheet(sheet, reading, needs_rounds=rounds)
    elif player is not None:
        raise ReplayError("--player is for a sheet of several people, and this is no sheet")
    elif rounds or shows_rounds(lines):
        reading.rounds = _limited(read_lines(lines, reading), "rounds")
    else:
        reading.ranks = _limited(ranks_in_list(lines), "cards")
        reading.is_a_list = True
    if reading.rounds:
        # A round that is put aside with a # says nothing of the others.
        reading.remarks = [
            each for each in lines if is_comment(each[1]) and not is_a_round_put_aside(each[1])
        ]
    return reading


def has_headings(text: str, columns: str | None) -> bool:
    """Tell whether a text is a sheet with cards in it."""
    return find_sheet(_lines(text), read_named(columns), heads_cards) is not None


def _as_a_sheet(lines: Lines, named: Named) -> tuple[Lines, Sheet | None]:
    """Find the sheet that the lines make. If they make none, give those that are to be read."""
    sheet = find_sheet(lines, named, heads_cards)
    if not sheet:
        refuse_unknown_headings(lines, named)
        return lines, None
    first, *others = sheet.headings
    # Below the lone word "Cards", a line may hold any number of them, or a round.
    if not any(others) and first.lower().rstrip(":").endswith("s"):
        return [each for each in lines if each[0] != sheet.heading_line], None
    return lines, sheet


def _read_sheet(sheet: Sheet, reading: Reading, *, needs_rounds: bool) -> None:
    roles = roles_of(sheet)
    reading.columns = describe(sheet.headings, roles)
    if roles.keys() != {"card"}:
        reading.rounds = _limited(read_rows(sheet, roles, reading), "rounds")
    elif needs_rounds:
        raise no_hands(sheet)
    else:
        reading.ranks = _limited(ranks_in_column(sheet, roles["card"][0]), "cards")
        reading.is_a_list = True


def _lines(text: str) -> Lines:
    return _limited(lines_of(text), "lines")


def _limited(items: Iterable[T], noun: str) -> list[T]:
    found = list(islice(items, _LIMITS[noun] + 1))
    if len(found) > _LIMITS[noun]:
        raise ReplayError(f"there are more than {_LIMITS[noun]:,} {noun}, which is the limit")
    return found
