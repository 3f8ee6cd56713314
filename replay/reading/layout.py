"""Which columns of a sheet have which role, going by their headings and by what they hold.

A heading alone is not enough, since `Hand` may hold a number, `Dealer` a name and `Player` a sum.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, takewhile

from protocol.text import listed, printable
from replay.errors import ReplayError, at_line, quoted
from replay.reading.cells import FLAGS, card_cell, is_an_amount, mentions_a_move
from replay.reading.columns import (
    Named,
    Roles,
    as_option,
    candidates,
    find_named,
    likeliest,
    names_the_dealer,
    names_the_player,
)
from replay.reading.sheet import WIDEST_SPAN, Sheet, SheetRow
from replay.reading.splits import read_hands
from replay.reading.words import Unclear, joined
from replay.rules import DEALT

NAME_THE_HANDS = as_option({"player": "HEADING", "dealer": "HEADING"})
_SUMS = {str(total) for total in range(12, 22)}
_ONE_OF_SEVERAL = re.compile(r"\d|first", re.IGNORECASE)  # As in "Card 2" or "My first card".


def hand_columns(headings: Sequence[str], named: Named) -> list[int]:
    """The columns that may hold hands, if this row has headings for both sides."""
    player = [*chain(*candidates(headings, named, "player"))]
    dealer = [*chain(*candidates(headings, named, "dealer"), *candidates(headings, named, "up"))]
    return sorted({*player, *dealer}) if player and dealer else []


def hand_roles(sheet: Sheet, named: Named) -> Roles | None:
    """The columns of each side's cards, in order. None if a side has none."""
    player = _holding_cards(sheet, named, "player", least=2)
    dealer = _holding_cards(sheet, named, "dealer", least=1)
    up = _holding_cards(sheet, named, "up", least=1)
    my_draws = [] if "player" in named else likeliest(sheet.headings, named, "player draws")
    hole = [] if "dealer" in named else likeliest(sheet.headings, named, "hole")
    draws = [] if "dealer" in named else likeliest(sheet.headings, named, "dealer draws")
    is_the_card_column = player and player == likeliest(sheet.headings, named, "card")
    if is_the_card_column and _lists_both_sides(sheet, player[0], up + dealer):
        return None
    if up and not (dealer or hole or draws):
        raise at_line(
            sheet.heading_line,
            f"{quoted(sheet.headings[up[0]])} is only the dealer's first card. The dealer's hole"
            " card and draws are missing: add a column headed Dealer with the whole hand, or name"
            f" it with {as_option({'dealer': 'HEADING'})}.",
        )
    if not player or not (dealer or up):
        return None
    if dealer and (not hole or _most_cards(sheet, dealer[0]) > 1):
        dealer, up = dealer + draws, up[:1]  # The face-up card is then one of these.
    else:
        dealer, up = (up or dealer) + hole + draws, []
    return {"player": _spread(sheet, player + my_draws), "dealer": _spread(sheet, dealer), "up": up}


def who_roles(sheet: Sheet, named: Named) -> Roles | None:
    """The columns of a sheet that says whose each card is. None if it does not say."""
    headed = likeliest(sheet.headings, named, "who")
    for at in headed if "who" in named else range(len(sheet.headings)):
        names = {cell for row in sheet.first_rows if (cell := row.cells.get(at))}
        dealers = set(filter(names_the_dealer, names))
        others = names - dealers
        if dealers and (at in headed or (others and all(map(names_the_player, others)))):
            return {"who": [at], "card": sheet.card_columns}
    return None


def all_roles(sheet: Sheet, named: Named, cards: Roles, rows: Sequence[SheetRow]) -> Roles:
    """The roles of the cards' columns, and of those beside them."""
    roles = dict(cards)
    for role in "round", "bet", "staked", "result", "moves", *FLAGS:
        free = _passed_over(sheet, roles)
        roles[role] = [at for at in likeliest(sheet.headings, named, role) if at in free]
    # Beside "Round", a "#" counts the rows.
    roles["round"] = sorted(roles["round"], key=lambda at: -len(sheet.headings[at]))[:1]
    if roles["staked"] and "bet" not in named:
        roles["bet"] = []
    roles["notes"] = []
    if not roles["moves"] and "moves" not in named:
        for at in _passed_over(sheet, roles):
            if any(map(mentions_a_move, {row.cells[at] for row in rows if at in row.cells})):
                roles["notes"].append(at)
    return roles


def amounts_passed_over(sheet: Sheet, roles: Roles) -> list[str]:
    """The headings of the unused columns that hold only amounts, as a column of bets does."""
    unused = ((sheet.headings[at], _cells(sheet, at)) for at in _passed_over(sheet, roles))
    return [heading for heading, cells in unused if cells and all(map(is_an_amount, cells))]


def no_hands(sheet: Sheet, named: Named) -> ReplayError:
    """The error for a sheet in which the two hands, or a named column, cannot be found."""
    headings = f"The headings are: {listed([each for each in sheet.headings if each], most=30)}."
    for wanted in named.values():
        if find_named(sheet.headings, wanted) is None:
            return at_line(sheet.heading_line, f"there is no column {quoted(wanted)}. {headings}")
    if not sheet.first_rows:
        return at_line(sheet.heading_line, "there is no round below these headings.")
    hands = [each for at, each in enumerate(sheet.headings) if each and _most_cards(sheet, at) > 1]
    if len(hands) > 1:
        option = as_option({"player": hands[-2], "dealer": hands[-1]})
        advice = f"Say which holds your whole hand and which the dealer's, as in {option}."
    else:
        advice = (
            "Each hand's cards are needed, not their sum: 10 8, not 18. If they are there, name"
            f" their columns with {NAME_THE_HANDS}, and join those of one hand with +."
        )
    return at_line(sheet.heading_line, printable(f"cannot find both hands. {headings} {advice}"))


def _passed_over(sheet: Sheet, roles: Roles) -> list[int]:
    taken = {*chain(*roles.values())}
    return [at for at, heading in enumerate(sheet.headings) if heading and at not in taken]


def _holding_cards(sheet: Sheet, named: Named, role: str, least: int) -> list[int]:
    """The likeliest columns for a role that hold `least` cards between them."""
    groups = candidates(sheet.headings, named, role)
    if role in named:
        return [] if any(_holds_sums(sheet, at) for at in groups[0]) else groups[0]
    if sum(map(len, groups)) == 1 and not likeliest(sheet.headings, named, "card"):
        least = 1  # With no rival, a column of 98 and 55 is hands.
    for group in groups:
        columns = [at for at in group if _most_cards(sheet, at) or not _cells(sheet, at)]
        whole = [at for at in columns if _cards_under(sheet, [at]) > 1]
        if whole and not any(_ONE_OF_SEVERAL.search(sheet.headings[at]) for at in columns):
            columns = whole
        if columns and _cards_under(sheet, columns) >= least:
            if len(columns) > 1 and any(_most_cards(sheet, at) > 1 for at in columns):
                raise at_line(
                    sheet.heading_line,
                    "more than one column holds a whole hand for the same side. Choose one, as in"
                    f" {printable(as_option({role: sheet.headings[columns[0]]}))}.",
                )
            return sorted(columns, key=lambda at: re.findall(r"\d", sheet.headings[at]))
    return []


def _cards_under(sheet: Sheet, columns: list[int]) -> int:
    return sum(_most_cards(sheet, at) for at in _spread(sheet, columns))


def _cells(sheet: Sheet, at: int) -> list[str]:
    """The cells of a column's first rows that say anything."""
    return [cell for row in sheet.first_rows if (cell := card_cell(row.cells.get(at, "")))]


def _holds_sums(sheet: Sheet, at: int) -> bool:
    cells = _cells(sheet, at)
    return 2 * sum(cell.isdigit() for cell in cells) > len(cells) and not _SUMS.isdisjoint(cells)


def _most_cards(sheet: Sheet, at: int) -> int:
    """The most in one cell of a column's first rows. A number such as 22 is not taken for two."""
    if _holds_sums(sheet, at):
        return 0
    hands = [_cards(cell)[:1] if cell.isdigit() else _cards(cell) for cell in _cells(sheet, at)]
    return max(map(len, hands), default=0)


def _cards(cell: str) -> tuple[str, ...]:
    with suppress(Unclear):
        return joined(read_hands(cell, numbered_aces=True)).cards
    return ()


def _lists_both_sides(sheet: Sheet, cards: int, upcards: list[int]) -> bool:
    """Whether `cards` has each round's cards as dealt, and `upcards` repeat the face-up one."""
    for row in sheet.first_rows:
        dealt, *shown = (_cards(card_cell(row.cells.get(at, ""))) for at in (cards, *upcards))
        if len(dealt) < DEALT or any(card != dealt[1:2] for card in shown):
            return False
    return True


def _spread(sheet: Sheet, columns: list[int]) -> list[int]:
    """These columns, and the unheaded ones that the last heading spans, with one card in each."""
    if _most_cards(sheet, columns[-1]) > 1:
        return columns
    after = range(columns[-1] + 1, min(len(sheet.headings), columns[-1] + WIDEST_SPAN))
    return [*columns, *takewhile(lambda at: not sheet.headings[at], after)]
