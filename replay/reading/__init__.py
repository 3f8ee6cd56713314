"""From text to its cards, and to its rounds if it shows them.

The text may be a sheet with a column for each side, a sheet with one card column, a plain list of
cards, or a round on each line. They are tried in that order.

The modules, from the smallest piece of text to the largest:

- `cards` and `words` read a card and a mark, and `splits` tells the hands of a split apart.
- `lines` reads a round on each line, and `turns` a record that names one side at a time.
- `files` turns a workbook into text, and `sheet` finds the headings and rows in it. `columns` and
  `layout` give each column its role, `cells` reads a cell, and `sheet_rounds` reads the rows.
- `dealing_order` reads cards that show no rounds.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, islice

from replay.errors import ReplayError, at_line
from replay.reading.cards import NotACard, TextLines
from replay.reading.columns import ColumnsRead, Named, Roles, describe, likeliest, read_named
from replay.reading.dealing_order import heads_a_list, ranks_in_column, ranks_in_list
from replay.reading.layout import NAME_THE_HANDS, hand_columns, hand_roles, no_hands, who_roles
from replay.reading.lines import each_is_two_hands, has_versus, is_a_round, read_lines, shows_rounds
from replay.reading.sheet import Sheet, any_sheet, find_sheet
from replay.reading.sheet_rounds import SheetReader
from replay.reading.splits import with_splits_joined
from replay.reading.words import limited
from replay.written import WrittenRound

MAX_CARDS = 100_000
_MAX_CARDS_IN_ROUNDS = 200_000
_FIRST_FEW = 5


@dataclass
class CardsRead:
    """What a text holds: a plain list of `ranks` in the order dealt, or else `rounds`."""

    ranks: list[str] = field(default_factory=list)
    rounds: list[WrittenRound] | None = None
    notes: list[str] = field(default_factory=list)
    """What the user should know of how the text was read."""
    columns: ColumnsRead | None = None
    """None unless it is a sheet."""


def read(
    text: str, *, rounds: bool = False, for_a_verdict: bool = False, columns: str | None = None
) -> CardsRead:
    """Text that is a plain list of cards is read as one, unless `rounds` or `for_a_verdict` is set.

    Only `rounds` says that the player's hand comes first even below headings that are not known.
    """
    if not isinstance(text, str):
        raise ReplayError(f"the cards must be one string, not a {type(text).__name__}")
    lines, named = TextLines(text), read_named(columns)
    sides = find_sheet(lines, named, lambda cells: hand_columns(cells, named))
    if sides and (roles := hand_roles(sides, named)):
        sides.check_titles(is_a_round)
        return _sheet_of_rounds(sides, named, roles)
    sheet = find_sheet(lines, named, lambda cells: likeliest(cells, named, "card"))
    if sheet and "player" not in named:
        sheet.check_titles()
        if not heads_a_list(sheet):
            return _sheet_of_cards(sheet, named, rounds or for_a_verdict)
    elif sides or named:
        if headed := sides or any_sheet(lines):
            raise no_hands(headed, named)
        raise ReplayError("--columns is for a sheet, and no row of headings was found")
    if for_a_verdict and not rounds and not shows_rounds(lines):
        _refuse_unknown_headings(lines)
    try:
        return _list_or_lines(lines, sheet.heading_line if sheet else 0, rounds or for_a_verdict)
    except ReplayError:
        _refuse_unknown_headings(lines)
        raise


def _sheet_of_rounds(sheet: Sheet, named: Named, roles: Roles) -> CardsRead:
    notes: list[str] = []
    reader = SheetReader(sheet, named, roles, notes)
    rounds = _rounds(reader.rounds(), notes)
    return CardsRead([], rounds, notes, describe(sheet.headings, reader.roles))


def _sheet_of_cards(sheet: Sheet, named: Named, rounds: bool) -> CardsRead:
    if roles := who_roles(sheet, named):
        return _sheet_of_rounds(sheet, named, roles)
    if rounds or "who" in named:
        raise at_line(
            sheet.heading_line,
            "this sheet does not say whose the cards are. For rounds it needs a column for each"
            " side, Player and Dealer, or a Who column that says me or dealer. Name other headings"
            f" with {NAME_THE_HANDS}.",
        )
    columns = describe(sheet.headings, {"card": sheet.card_columns})
    return CardsRead(_at_most(ranks_in_column(sheet), MAX_CARDS), columns=columns)


def _list_or_lines(lines: TextLines, skip: int, rounds: bool) -> CardsRead:
    if not rounds and (contents := _plain_list(lines, skip)):
        return contents
    notes: list[str] = []
    return CardsRead([], _rounds(read_lines(lines, notes), notes), notes)


def _refuse_unknown_headings(lines: TextLines) -> None:
    sheet = any_sheet(lines)
    rows = sheet.first_rows[:2] if sheet else []
    if sheet and rows and all(len(row.cells) > 1 and not has_versus(row.text) for row in rows):
        raise no_hands(sheet, {}) from None


def _rounds(found: Iterable[WrittenRound], notes: list[str]) -> list[WrittenRound]:
    rounds = with_splits_joined(limited(found), notes)
    hands = (part.cards for each in rounds for part in (*each.hands, each.dealer))
    _at_most(chain.from_iterable(hands), _MAX_CARDS_IN_ROUNDS)
    return rounds


def _plain_list(lines: TextLines, skip: int) -> CardsRead | None:
    """The cards of a plain list, or None if the lines are rounds instead."""
    try:
        ranks = _at_most(ranks_in_list(lines, skip), MAX_CARDS)
    except NotACard as error:
        if shows_rounds(lines):
            return None
        if any(is_a_round(line) for _, line in islice(lines, _FIRST_FEW)):
            raise ReplayError(f"{error} If each line is a round, add --rounds.") from None
        raise
    if not ranks:
        return None if shows_rounds(lines) else CardsRead()
    if each_is_two_hands(lines, skip):
        note = (
            "every line looks like two hands, but the cards were read in the order dealt. If each"
            " line is your hand and the dealer's, add --rounds (in Python, rounds=True)."
        )
        return CardsRead(ranks, notes=[note])
    return CardsRead(ranks)


def _at_most(found: Iterable[str], limit: int) -> list[str]:
    ranks = list(islice(found, limit + 1))
    if len(ranks) > limit:
        raise ReplayError(f"there are more than {limit:,} cards, which is the limit")
    return ranks
