"""Which part of a round each column of a sheet holds: as `--columns` says, or else by its heading.

A heading for cards counts only if cards stand under it, since `Hand` may hold a number, `Dealer` a
name and `Player` a sum.
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from protocol.text import listed
from replay.errors import ReplayError, at_line, checked_text, columns_option, line_numbers, quoted
from replay.reading.cards import Lines, count_cards, is_cards
from replay.reading.found import ColumnsRead
from replay.reading.grammar import joined, names_the_dealer
from replay.reading.lines import says_round
from replay.reading.sheet import TOO_MANY_CELLS, Named, Sheet, find_sheet
from replay.reading.words import DEALER, PLAYER, cards_in, read_part

_ME = f"(?:{PLAYER}|p)s?"
_DEALER = f"(?:{DEALER}|d)s?"
_CARDS = "(?:card|hand)s?"
_NTH = r"(?:(?:card)?\d|(?:first|second|third|fourth|fifth|\d[a-z]{2})card)"
_DRAWS = "(?:hits?|draws?|drawn|drew|extra|other|rest)"
_NUMBER = "(?:#|n[or]|num|number|id)?"
_BET = "(?:bets?|stakes?|wagers?)(?:size|amount)?"
# Each role's ordinary headings, without spaces. Where a sheet has several, the earlier one wins.
_HEADINGS = {
    "player": [
        f"{_ME}(?:final|full)(?:{_CARDS})?",
        _ME + _CARDS,
        _ME + _NTH,
        _ME,
        "(?:card|rank)s?",
        r"card\d",
        "hands?",
    ],
    "dealer": [
        f"{_DEALER}(?:final|full)(?:{_CARDS})?",
        _DEALER + _CARDS,
        f"(?:{_DEALER}|deal){_NTH}",
        _DEALER,
    ],
    "boxes": [r"(?:my)?(?:box|spot)\d(?:cards)?"],
    "player draws": [f"{_ME}{_DRAWS}(?:cards?)?"],
    "dealer draws": [f"{_DEALER}{_DRAWS}(?:cards?)?"],
    "up": [f"(?:{_DEALER})?(?:(?:face)?up|show(?:s|n|ing)?|open|visible)(?:card)?"],
    "hole": [f"(?:{_DEALER})?(?:hole|(?:face)?down|hidden)(?:card)?"],
    "card": ["(?:card|rank)s?"],
    "who": ["who|whose|to|dealtto|side|seat|player|person|name|owner|recipient|hand"],
    "round": [
        f"round{_NUMBER}",
        f"(?:hand|deal){_NUMBER}",
        f"game{_NUMBER}",
        "#|n[or]?|num|number|id",
    ],
    # A seat is someone else's unless the user says so, or another column has the names.
    "person": [
        f"(?:player|user|guest|member|customer|account)(?:name|{_NUMBER})|(?:nick)?name|person|who",
        f"(?:seat|position){_NUMBER}",
    ],
    "box": [f"(?:box|spot){_NUMBER}", f"(?:seat|position){_NUMBER}"],
    "bet": [
        f"(?:my|initial|base|amount)?{_BET}",
        f"total{_BET}|(?:total|amount)?(?:stak|wager)ed(?:size)?",
    ],
    "staked": [],
    "result": [
        "results?|outcome|winner|winnings|wlp?|pn?l|(?:amount)?w[io]n(?:or)?los[set]{1,2}"
        r"|net(?:result|win|amount)?|(?:net)?(?:profit(?:loss)?|gain|change)|\+/-"
    ],
    "moves": [f"(?:{_ME})?(?:move|action|play|decision)s?(?:taken)?"],
    "double": ["(?:double[sd]?(?:down)?|dbl|dd)(?:bet|amount)?"],
    "split": ["split"],
    "surrender": ["surrender(?:ed)?"],
    "insurance": [f"insured|ins|evenmoney|insurance(?:{_BET}|amount|taken)?"],
    "notes": ["(?:note|comment|remark)s?"],
    "ignore": [],
}
_SUM = re.compile(r"(?:soft |hard )?([0-9]{1,9})", re.IGNORECASE)
_NAMEABLE = [role for role in _HEADINGS if role not in ("player draws", "dealer draws", "hole")]
_BESIDE_THE_CARDS = list(_HEADINGS)[list(_HEADINGS).index("round") :]

Roles = dict[str, list[int]]
"""The columns that have each role."""


def read_named(option: str | None) -> Named:
    """Read a text such as `player=Me, dealer=Up+Hole+Draws, bet=Total Bet`."""
    named: dict[str, str] = {}
    if option is None:
        return named
    # A heading may hold a comma.
    for piece in re.split(r",(?=\s*\w+\s*=)", checked_text(option, "the columns")):
        role, equals, heading = piece.partition("=")
        role = role.strip().lower()
        if not equals or role not in _NAMEABLE:
            raise ReplayError(
                f"{quoted(piece.strip())} does not name a column. Write --columns like"
                f' "player=My cards,dealer=House". The roles are {", ".join(_NAMEABLE)}.'
            )
        if role == "ignore" and role in named:
            heading = f"{named[role]}+{heading}"
        elif role in named:
            raise ReplayError(f"--columns names {role} twice. Join its columns with +.")
        named[role] = heading.strip()
    return named


def heads_cards(sheet: Sheet) -> bool:
    """Tell whether there is every named heading, and one for each side or for a card column."""
    if any(_find(sheet, wanted) is None for wanted in sheet.named.values()):
        return False
    # "cards, A, K" is no row of headings, though a named heading may look like a card.
    if not any(sheet.named.values()) and any(map(is_cards, sheet.headings[1:])):
        return False
    has_player = _groups(sheet, "player") or _groups(sheet, "boxes")
    has_dealer = _groups(sheet, "dealer") or _groups(sheet, "up")
    return bool(_groups(sheet, "card") or (has_player and has_dealer))


def heads_notes(heading: str) -> bool:
    return bool(re.fullmatch(_HEADINGS["notes"][0], _squeezed(heading)))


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
    for role in _BESIDE_THE_CARDS:
        taken = set(chain(*roles.values()))
        if role == "person" and role not in sheet.named:
            taken |= {at for at in range(len(sheet.headings)) if _is_my_sum(sheet, at)}
        groups = ([at for at in group if at not in taken] for group in _groups(sheet, role))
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
        if _find(sheet, wanted) is None:
            return at_line(sheet.heading_line, f"there is no column {quoted(wanted)}. {headings}")
    if not sheet.rows:
        return at_line(sheet.heading_line, "there is no round below these headings.")
    if too_wide := [row.line for row in sheet.rows if sheet.is_too_wide(row)]:
        return ReplayError(f"{line_numbers(too_wide)}: {TOO_MANY_CELLS}")
    hands = [each for at, each in enumerate(sheet.headings) if each and _most_cards(sheet, at) > 1]
    if len(hands) > 1:
        hands.sort(key=names_the_dealer)
        option = columns_option(player=hands[-2], dealer=hands[-1])
        advice = f"Say which holds your whole hand and which the dealer's, as in {option}."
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
        return [] if side in sheet.named else [*chain(*_groups(sheet, role))]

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
    if "player" in sheet.named or not (cards := [*chain(*_groups(sheet, "card"))]):
        raise no_hands(sheet)
    if len(cards) > 1:
        raise _which_column(sheet, "may hold the cards", "card", cards[-1])
    for at in chain(*_groups(sheet, "who")):
        if "who" in sheet.named or any(map(names_the_dealer, sheet.sample(at))):
            return {"who": [at], "card": cards}
    return {"card": cards}


def _with_cards(sheet: Sheet, role: str) -> list[int]:
    """Find the first group of a role's columns that holds enough cards for it."""
    for group in _groups(sheet, role):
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
    return _squeezed(sheet.headings[at]) == "player" and _holds_sums(sheet, at)


def _bare_sample(sheet: Sheet, at: int) -> list[str]:
    """List a column's first cells without their remarks, and 10.0 as 10."""
    return [re.sub(r"\.0$|\s#\s.*", "", cell) for cell in sheet.sample(at)]


def _groups(sheet: Sheet, role: str) -> list[list[int]]:
    """List the groups of columns that could have this role, the likeliest first."""
    if role in sheet.named:
        return [found] if (found := _find(sheet, sheet.named[role])) else []
    taken = {at for wanted in sheet.named.values() for at in _find(sheet, wanted) or ()}
    names = {at: _squeezed(h) for at, h in enumerate(sheet.headings) if h and at not in taken}
    groups = ([at for at in names if re.fullmatch(p, names[at])] for p in _HEADINGS[role])
    return list(filter(None, groups))


def _find(sheet: Sheet, wanted: str) -> list[int] | None:
    """Find the columns that one role of `--columns` names, or None if one is not there."""
    folded = [_folded(heading) for heading in sheet.headings]
    names = [_folded(wanted)] if _folded(wanted) in folded else map(_folded, wanted.split("+"))
    places = [[at for at, each in enumerate(folded) if name and each == name] for name in names]
    return [*chain(*places)] if all(places) or not wanted else None


def _folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())


def _squeezed(heading: str) -> str:
    """Make `Dealer's up-card (first)`, `dealer_up_card` and `DealerUpCard` the same."""
    if heading == "+/-":
        return heading
    return re.sub(r"#\s+\S.*|\(.*\)|['\u2019]s\b|[^\w#]|_", "", _folded(heading[:100]))
