"""Rounds in a spreadsheet: a column for each side, or a `Who,Card` sheet."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from replay.columns import OtherColumns, is_dealer, is_player, role_of
from replay.errors import at_line, quoted
from replay.notation import Lines, is_shuffle, without_comment
from replay.round_lines import is_a_round
from replay.rules import DEALT
from replay.spreadsheet import FOOTER, WIDEST_SPAN, Row, Sheet, find_sheet, name
from replay.turns import Turn, rounds_of
from replay.written import (
    ENDINGS,
    LONGEST_ROUND,
    OTHER_MOVE,
    Mark,
    Part,
    Unclear,
    Written,
    limited,
    read_part,
)

_PLAYERS = ("player", "player_card", "me", "cards", "card", "hand")
_DEALERS = ("dealer", "dealer_card", "them")
_HAND_ROLES = (*_PLAYERS, *_DEALERS, "player_draws", "up", "hole", "dealer_draws")
_NO_HAND = Part()
_TOTALS = re.compile(rf"(?:{FOOTER.pattern}|net)\b", re.IGNORECASE)
_WHO = re.compile(r"who|whose|to|dealt to|side|seat|player|person|owner|recipient|hand")


def _hand_columns(cells: list[str]) -> list[int]:
    roles = {at: role_of(cell) for at, cell in enumerate(cells) if cell}
    if {*roles.values()} & {*_PLAYERS} and {*roles.values()} & {*_DEALERS, "up"}:
        return [at for at, role in roles.items() if role in _HAND_ROLES]
    return []


class _Sides(NamedTuple):
    """The columns of each hand, in the order of its cards."""

    player: list[int]
    dealer: list[int]
    up: int | None = None
    """A column that repeats one of the dealer's cards: the one dealt face up."""


def read_two_sided(lines: Lines, notes: list[str]) -> Iterator[Written] | None:
    """The rounds of a sheet with a column for each side, or None if it is no such sheet."""
    sheet = find_sheet(lines, _hand_columns)
    if not sheet or not (sides := _sides(sheet)):
        return None
    sheet.check_titles(is_a_round)
    return _two_sided_rounds(sheet, sides, notes)


def _sides(sheet: Sheet) -> _Sides | None:
    columns = _columns_with_cards(sheet)
    player = next((columns[role] for role in _PLAYERS if columns[role]), [])
    dealer = next((columns[role] for role in _DEALERS if columns[role]), [])
    up, rest = columns["up"], columns["hole"] + columns["dealer_draws"]
    listed = [at for at in sheet.columns if role_of(sheet.headings[at]) == "cards"]
    if player and player == listed and _lists_whole_rounds(sheet, player[0], up + dealer):
        return None
    if up and not dealer and not rest:
        raise at_line(
            sheet.heading_line,
            f"{quoted(sheet.headings[up[0]])} is only the dealer's first card. The dealer's hole"
            " card and draws are missing: add a column headed Dealer with the whole hand.",
        )
    if not player or not (dealer or up):
        if listed:
            return None
        if not sheet.first_rows:
            raise at_line(sheet.heading_line, "there is no round below these headings.")
        raise at_line(
            sheet.first_rows[0].line,
            f"found no hands for {'the dealer' if player else 'you'}. Write all of a side's cards,"
            " not their sum, in one cell: 10 8 under Player and K Q under Dealer.",
        )
    for hand in player, dealer:
        if len(hand) > 1 and any(_most_cards(sheet, at) > 1 for at in hand):
            raise at_line(
                sheet.heading_line,
                "more than one column holds a whole hand for the same side. Keep only one for you"
                " and one for the dealer.",
            )
    player = _in_order(sheet, player) + columns["player_draws"]
    if dealer and (not columns["hole"] or _most_cards(sheet, dealer[0]) > 1):
        whole = _in_order(sheet, dealer) + columns["dealer_draws"]
        return _Sides(player, whole, up[0] if up else None)
    return _Sides(player, (up or dealer) + rest)


def _columns_with_cards(sheet: Sheet) -> dict[str, list[int]]:
    """By role. The cells count too, since `Hand` may be a number and `Dealer` a name."""
    least = dict.fromkeys(("player", "me", "cards", "hand"), 2) | {"dealer": 1, "them": 1, "up": 1}
    if sum(role_of(sheet.headings[at]) in _PLAYERS for at in sheet.columns) == 1:
        least |= {"player": 1, "me": 1}  # With no rival, a column of 98 and 55 is hands.
    columns: dict[str, list[int]] = {role: [] for role in _HAND_ROLES}
    for at in sheet.columns:
        role = role_of(sheet.headings[at])
        if sum(_most_cards(sheet, n) for n in _with_spill(sheet, [at])) >= least.get(role, 0):
            columns[role].append(at)
    return columns


def _most_cards(sheet: Sheet, at: int) -> int:
    """In any cell of a column. A number such as 22 is not taken for two."""
    cells = [row.cells.get(at, "") for row in sheet.first_rows]
    return max((min(len(_cards_in(c)), 1 if c.isdigit() else 99) for c in cells), default=0)


def _lists_whole_rounds(sheet: Sheet, cards: int, upcards: list[int]) -> bool:
    """Whether `cards` has both sides' cards as dealt, and the others repeat the face-up one."""
    for row in sheet.first_rows:
        dealt, *shown = (_cards_in(row.cells.get(at, "")) for at in (cards, *upcards))
        if len(dealt) < DEALT or any(card != dealt[1:2] for card in shown):
            return False
    return True


def _in_order(sheet: Sheet, columns: list[int]) -> list[int]:
    """`Card 2` comes after `Card 1`, wherever it stands."""
    return sorted(columns, key=lambda at: re.findall(r"\d", sheet.headings[at]))


def _cards_in(cell: str) -> tuple[str, ...]:
    with suppress(Unclear):
        return read_part(without_comment(cell[:LONGEST_ROUND])).cards
    return ()


def _two_sided_rounds(sheet: Sheet, sides: _Sides, notes: list[str]) -> Iterator[Written]:
    player, dealer = _with_spill(sheet, sides.player), _with_spill(sheet, sides.dealer)
    hands = {*player, *dealer}
    others = OtherColumns(sheet, {*sheet.columns, *hands} - _numbers(sheet, hands), notes)
    for row in limited(sheet.rows(), per_round=2):
        if _is_no_round(row):
            continue
        try:
            marks = others.marks(row)
            mine, theirs = _hand(row, player), _hand(row, dealer)
            if sides.up is not None:
                theirs = _upcard_first(row, theirs, read_part(row.cells.get(sides.up, "")))
        except Unclear as error:
            if not (move := OTHER_MOVE.search(row.text)):
                raise error.at(row.line) from None
            mine, theirs, marks = Part(), Part(), (Mark("other_move", move[0]),)
        if any(mine + theirs) or any(mark.kind in ENDINGS for mark in marks):
            others.check_bet(row)
            yield Written(row.line, mine, theirs, marks, others.number(row))


def _numbers(sheet: Sheet, hands: set[int]) -> set[int]:
    return {at for at in sheet.columns if at not in hands and role_of(sheet.headings[at]) == "hand"}


def _with_spill(sheet: Sheet, columns: list[int]) -> list[int]:
    """A heading that spans several cells, one card in each, leaves the others blank."""
    at = columns[-1] + 1
    if _most_cards(sheet, columns[-1]) > 1:
        return columns
    while at < min(len(sheet.headings), columns[-1] + WIDEST_SPAN) and not sheet.headings[at]:
        at += 1
    return [*columns, *range(columns[-1] + 1, at)]


def _is_no_round(row: Row) -> bool:
    """A row of totals, or one that says only `shuffle` after its number."""
    first = next(iter(row.cells.values()))
    if _TOTALS.match(first):
        return True
    return len(row.cells) == 2 and first.isdigit() and is_shuffle(row.cells[max(row.cells)])


def _hand(row: Row, columns: Sequence[int]) -> Part:
    hand = _NO_HAND
    for at in columns:
        if cell := row.cells.get(at):
            if len(cell) > LONGEST_ROUND:
                raise Unclear(cell)
            hand = hand.then(read_part(without_comment(cell)))
    return hand


def _upcard_first(row: Row, dealer: Part, up: Part) -> Part:
    cards = list(dealer.cards)
    if up.cards and cards:
        if len(up.cards) > 1 or up.cards[0] not in cards[:2]:
            raise at_line(
                row.line,
                "the dealer's face-up card is not among the first two of the dealer's hand."
                " Write the whole hand there, with that card first.",
            )
        cards.remove(up.cards[0])
    return Part((*up.cards, *cards), dealer.marks)


def read_who_sheet(sheet: Sheet, notes: list[str]) -> Iterator[Written] | None:
    """The rounds of a sheet that says whose each card is, or None if it does not say."""
    for at, heading in enumerate(sheet.headings):
        names = {cell.lower() for row in sheet.first_rows if (cell := row.cells.get(at))}
        dealers = set(filter(is_dealer, names))
        players = set(filter(is_player, names))
        if dealers and (_WHO.fullmatch(name(heading)) or (players and names == dealers | players)):
            return rounds_of(list(limited(_turns(sheet, at, notes), per_round=6)))
    return None


def _turns(sheet: Sheet, who: int, notes: list[str]) -> Iterator[Turn]:
    others = OtherColumns(sheet, {who, *sheet.columns}, notes)
    seats: dict[str, str] = {}  # By each name that the column has held.
    side = number = ""
    for row in sheet.rows():
        if _is_no_round(row):
            continue
        side, number = row.cells.get(who, side), others.number(row) or number
        if side not in seats:
            low = side.lower()
            seats[side] = "dealer" if is_dealer(low) else "me" if is_player(low) else low
            if not side or len({*seats.values()} - {"dealer"}) > 1:
                names = " and ".join(quoted(each) for each in seats if seats[each] != "dealer")
                raise at_line(
                    row.line,
                    f"the replay knows one seat, but cards go to {names}. Keep only your rows and"
                    " the dealer's."
                    if side
                    else "this row does not say whose card it is.",
                )
        try:
            part = _cards_of(sheet, row)
            if marks := others.marks(row):
                part = part.then(Part((), marks))
        except Unclear as error:
            raise error.at(row.line) from None
        yield Turn(row.line, seats[side] == "dealer", part, number)


def _cards_of(sheet: Sheet, row: Row) -> Part:
    first, *more = sheet.card_columns
    part = _hand(row, (first,))
    if part == _NO_HAND or (more and any(_hand(row, (at,)).cards != part.cards for at in more)):
        raise at_line(row.line, "this row needs one cell that says which card it is.")
    return part
