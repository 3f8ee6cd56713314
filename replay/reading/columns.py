"""Which part of a round each column of a sheet holds, by its heading and its cells.

A heading for cards counts only if cards stand under it, since `Hand` may hold a number, `Dealer` a
name and `Player` a sum.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from protocol.text import listed
from replay.errors import ReplayError, at_line, columns_option, line_numbers, quoted
from replay.reading.cards import Lines, count_cards, is_cards
from replay.reading.found import ColumnsRead
from replay.reading.grammar import joined, names_the_dealer
from replay.reading.headings import BESIDE_THE_CARDS, columns_for, named_columns, squeezed
from replay.reading.looks import says_round
from replay.reading.sheet import TOO_MANY_CELLS, Named, Sheet, find_sheet
from replay.reading.words import cards_in, read_part

_SUM = re.compile(r"(?:soft |hard )?([0-9]{1,9})", re.IGNORECASE)
Roles = dict[str, list[int]]
"""The columns that have each role."""


def heads_cards(sheet: Sheet) -> bool:
    """Tell whether there is every named heading, and one for each side or for a card column."""
    if any(named_columns(sheet, wanted) is None for wanted in sheet.named.values()):
        return False
    # "cards, A, K" is no row of headings, though a named heading may look like a card.
    if not any(sheet.named.values()) and any(map(is_cards, sheet.headings[1:])):
        return False
    has_player = columns_for(sheet, "player") or columns_for(sheet, "boxes")
    has_dealer = columns_for(sheet, "dealer") or columns_for(sheet, "up")
    return bool(columns_for(sheet, "card") or (has_player and has_dealer))


def refuse_unknown_headings(lines: Lines, named: Named) -> None:
    """Refuse a sheet whose headings are not known, since they may put the dealer first."""

    def is_words(sheet: Sheet) -> bool:
        filled = list(filter(None, sheet.headings))
        is_data = (count_cards(c) > 1 or is_cards(c) or c[0].isdigit() for c in filled)
        return len(filled) > 1 and not any(is_data)

    if sheet := find_sheet(lines, named, is_words):
        rows = [list(row.cells.values()) for row in sheet.rows[:2]]
        has_rows = rows and all(len(row) > 1 and not says_round(" ".join(row)) for row in rows)
        if named or has_rows:
            raise no_hands(sheet)
    elif named:
        raise ReplayError("--columns is for a sheet, and no row of headings was found")


def roles_of(sheet: Sheet) -> Roles:
    """Give each role its columns. A sheet that shows no rounds has only the role `card`."""
    roles = ("card" not in sheet.named and _hand_roles(sheet)) or _card_roles(sheet)
    if roles.keys() == {"card"}:
        return roles
    for role in BESIDE_THE_CARDS:
        taken = set(chain(*roles.values()))
        if role == "person" and role not in sheet.named:
            taken |= {at for at in range(len(sheet.headings)) if _is_my_sum(sheet, at)}
        groups = ([at for at in group if at not in taken] for group in columns_for(sheet, role))
        roles[role] = next(filter(None, groups), [])
    if roles["staked"] and "bet" not in sheet.named:
        roles["bet"] = []
    if "notes" not in sheet.named:
        roles["notes"] = [at for at in roles["notes"] if _holds_only_moves(sheet, at)]
    return roles


def describe(headings: Sequence[str], roles: Roles) -> ColumnsRead:
    used = {role: each for role, each in roles.items() if each and role != "ignore"}
    taken = set(chain(*used.values()))
    return ColumnsRead(
        {role: [headings[at] for at in each] for role, each in used.items()},
        [heading for at, heading in enumerate(headings) if heading and at not in taken],
    )


def no_hands(sheet: Sheet) -> ReplayError:
    """Make the error for a sheet in which the two hands, or a named column, cannot be found."""
    headings = f"The headings are: {listed([each for each in sheet.headings if each], most=30)}."
    for wanted in sheet.named.values():
        if named_columns(sheet, wanted) is None:
            return at_line(sheet.heading_line, f"there is no column {quoted(wanted)}. {headings}")
    if not sheet.rows:
        return at_line(sheet.heading_line, "there is no round below these headings.")
    if too_wide := [row.line for row in sheet.rows if sheet.is_too_wide(row)]:
        return ReplayError(f"{line_numbers(too_wide)}: {TOO_MANY_CELLS}")
    hands = [each for at, each in enumerate(sheet.headings) if each and _most_cards(sheet, at) > 1]
    if len(hands) > 1:
        hands.sort(key=names_the_dealer)
        option = columns_option(player=hands[-2], dealer=hands[-1])
        or_boxes = " (or boxes=ONE+OTHER for several)" if len(hands) > 2 else ""
        advice = (
            f"Say which holds your whole hand{or_boxes} and which the dealer's, as in {option}."
        )
    else:
        advice = (
            "Each hand's cards are needed, not their sum: 10 8, not 18. Name their columns with"
            f" {columns_option(player='HEADING', dealer='HEADING')}, joining those of one hand"
            " with +, or add a Who column that says me or dealer."
        )
    return at_line(sheet.heading_line, f"cannot find both hands. {headings} {advice}")


def _hand_roles(sheet: Sheet) -> Roles:
    """Find the columns of each side's cards, in order, if both sides have any."""
    boxes = [] if "player" in sheet.named else _with_cards(sheet, "boxes")
    player = [] if boxes else _with_cards(sheet, "player")
    dealer = _with_cards(sheet, "dealer")
    up = _with_cards(sheet, "up")
    if not (player or boxes) or not (dealer or up):
        return {}

    def pieces(side: str, role: str) -> list[int]:
        return [] if side in sheet.named else [*chain(*columns_for(sheet, role))]

    hole = pieces("dealer", "hole")
    draws = pieces("dealer", "dealer draws")
    if dealer and (not hole or _most_cards(sheet, dealer[0]) > 1):
        dealer += draws  # The face-up card is then one of these.
    else:
        dealer = (up or dealer) + hole + draws
        up = []
    player += pieces("player", "player draws")
    return {"player": player, "boxes": boxes, "dealer": dealer, "up": up[:1]}


def _card_roles(sheet: Sheet) -> Roles:
    """Find the card column, and any column that says whose each card is."""
    if "player" in sheet.named or not (cards := [*chain(*columns_for(sheet, "card"))]):
        raise no_hands(sheet)
    if len(cards) > 1:
        raise _which_column(sheet, "may hold the cards", "card", cards[-1])
    for at in chain(*columns_for(sheet, "who")):
        if "who" in sheet.named or any(map(names_the_dealer, sheet.sample(at))):
            return {"who": [at], "card": cards}
    return {"card": cards}


def _with_cards(sheet: Sheet, role: str) -> list[int]:
    """Find the first group of a role's columns that holds enough cards for it."""
    for group in columns_for(sheet, role):
        most = {at: _most_cards(sheet, at) for at in group}
        if sum(most.values()) < (2 if role in ("player", "boxes") else 1):
            continue
        if role in sheet.named or role == "boxes":
            return group
        if max(most.values()) > 1:  # Beside a column of whole hands, one of sums adds nothing.
            group = [at for at in group if not _holds_sums(sheet, at)]
        cells = [cell for at in group for cell in sheet.sample(at)]
        if len(group) > 1 and 2 * sum(len(cards_in(cell)) > 1 for cell in cells) >= len(cells):
            raise _which_column(sheet, "holds a whole hand for the same side", role, group[0])
        return sorted(group, key=lambda at: re.findall(r"\d", sheet.headings[at]))
    return []


def _which_column(sheet: Sheet, doubt: str, role: str, at: int) -> ReplayError:
    option = columns_option(**{role: sheet.headings[at]})
    return at_line(sheet.heading_line, f"more than one column {doubt}. Choose one, as in {option}.")


def _holds_only_moves(sheet: Sheet, at: int) -> bool:
    """Tell whether a column of notes says no more than `doubled` or the like."""
    notes = {row.cells[at] for row in sheet.rows if at in row.cells}
    with suppress(ReplayError):
        cards, words = joined(map(read_part, notes))
        kinds = {word.kind for word in words}
        are_moves = kinds <= {"double", "split", "surrender", "insurance", "even_money"}
        return bool(kinds) and are_moves and not cards
    return False


def _most_cards(sheet: Sheet, at: int) -> int:
    """Count the most cards in one cell of a column's first rows. A column of sums has none."""
    if _holds_sums(sheet, at):
        return 0
    cells = _bare_sample(sheet, at)
    return max((len(cards_in(cell)) or 2 * (cell.upper() == "BJ") for cell in cells), default=0)


def _holds_sums(sheet: Sheet, at: int) -> bool:
    cells = _bare_sample(sheet, at)
    numbers = [found[1] for cell in cells if (found := _SUM.fullmatch(cell))]
    return 2 * len(numbers) > len(cells) and any(12 <= int(number) < 30 for number in numbers)


def _is_my_sum(sheet: Sheet, at: int) -> bool:
    """Tell whether a column headed `Player` holds the hand's sum, and not who played it."""
    return squeezed(sheet.headings[at]) == "player" and _holds_sums(sheet, at)


def _bare_sample(sheet: Sheet, at: int) -> list[str]:
    """List a column's first cells without their remarks, and 10.0 as 10."""
    return [re.sub(r"\.0$|\s#\s.*", "", cell) for cell in sheet.sample(at)]
