"""Which part of a round each column of a sheet holds: as `--columns` says, or else by its heading.

A heading for cards counts only if cards stand under it, since `Hand` may hold a number, `Dealer` a
name and `Player` a sum.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from protocol.text import listed
from replay.errors import ReplayError, as_option, at_line, quoted
from replay.reading.cards import is_cards, limited
from replay.reading.cells import are_moves
from replay.reading.grammar import DEALER, PLAYER, cards_in, names_the_dealer
from replay.reading.sheet import Sheet

_ME, _DEALER = f"(?:{PLAYER}|p)s?", f"(?:{DEALER}|d)s?"
_CARDS = "(?:card|hand)s?"
_NTH = r"(?:(?:card)?\d|(?:first|second|third|fourth|fifth|\d[a-z]{2})card)"
_DRAWS = "(?:hits?|draws?|drawn|drew|extra|other|rest)"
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
    "player draws": [f"{_ME}{_DRAWS}(?:cards?)?"],
    "dealer draws": [f"{_DEALER}{_DRAWS}(?:cards?)?"],
    "up": [f"(?:{_DEALER})?(?:(?:face)?up|show(?:s|n|ing)?|open|visible)(?:card)?"],
    "hole": [f"(?:{_DEALER})?(?:hole|(?:face)?down|hidden)(?:card)?"],
    "card": ["(?:card|rank)s?"],
    "who": ["who|whose|to|dealtto|side|seat|player|person|owner|recipient|hand"],
    "round": ["(?:round|hand|game|deal)(?:#|n[or]|num|number|id)?", "#|n[or]?|num|number|id"],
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
_NAMEABLE = [role for role in _HEADINGS if role not in ("player draws", "dealer draws", "hole")]
_BESIDE_THE_CARDS = list(_HEADINGS)[list(_HEADINGS).index("round") :]

Named = Mapping[str, str]
"""What `--columns` gives for each role: a heading, several joined by +, or nothing."""
Roles = dict[str, list[int]]
"""The columns that have each role."""


@dataclass(frozen=True)
class ColumnsRead:
    """The headings that were used for each role, and the others."""

    used: dict[str, list[str]]
    passed_over: list[str]


def read_named(option: str | None) -> Named:
    """Read a text such as `player=Me, dealer=Up+Hole+Draws, bet=Total Bet`."""
    if option is None:
        return {}
    if not isinstance(option, str):
        raise ReplayError(f"the columns must be a string, not a {type(option).__name__}")
    named: dict[str, str] = {}
    for piece in re.split(r",(?=\s*\w+\s*=)", option):  # A heading may hold a comma.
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


def heads_cards(headings: Sequence[str], named: Named) -> bool:
    """Tell whether a row has every named heading, and one for each side or for a card column."""
    if any(_find(headings, wanted) is None for wanted in named.values()):
        return False
    # "cards, A, K" is no row of headings, though a named heading may look like a card.
    if not any(named.values()) and any(map(is_cards, headings[1:])):
        return False
    player, dealer, up, card = (
        _groups(headings, named, role) for role in ("player", "dealer", "up", "card")
    )
    return bool(card or (player and (dealer or up)))


def roles_of(sheet: Sheet, named: Named) -> Roles:
    """Give each role its columns. A sheet that shows no rounds has only the role `card`."""
    roles = ("card" not in named and _hand_roles(sheet, named)) or _card_roles(sheet, named)
    for role in _BESIDE_THE_CARDS if roles.keys() != {"card"} else ():
        taken = {*chain(*roles.values())}
        groups = ([at for at in g if at not in taken] for g in _groups(sheet.headings, named, role))
        roles[role] = next(filter(None, groups), [])
    if roles.get("staked") and "bet" not in named:
        roles["bet"] = []
    for at in [*roles.get("notes", ())] if "notes" not in named else ():
        if not are_moves({row.cells[at] for row in limited(sheet.rows(), 8) if at in row.cells}):
            roles["notes"].remove(at)
    return roles


def describe(headings: Sequence[str], roles: Roles) -> ColumnsRead:
    used = {role: each for role, each in roles.items() if each and role != "ignore"}
    taken = {*chain(*used.values())}
    return ColumnsRead(
        {role: [headings[at] for at in each] for role, each in used.items()},
        [heading for at, heading in enumerate(headings) if heading and at not in taken],
    )


def no_hands(sheet: Sheet, named: Named) -> ReplayError:
    """Make the error for a sheet in which the two hands, or a named column, cannot be found."""
    headings = f"The headings are: {listed([each for each in sheet.headings if each], most=30)}."
    for wanted in named.values():
        if _find(sheet.headings, wanted) is None:
            return at_line(sheet.heading_line, f"there is no column {quoted(wanted)}. {headings}")
    if not sheet.first_rows:
        return at_line(sheet.heading_line, "there is no round below these headings.")
    hands = [each for at, each in enumerate(sheet.headings) if each and _most_cards(sheet, at) > 1]
    if len(hands) > 1:
        hands.sort(key=names_the_dealer)
        option = as_option(player=hands[-2], dealer=hands[-1])
        advice = f"Say which holds your whole hand and which the dealer's, as in {option}."
    else:
        advice = (
            "Each hand's cards are needed, not their sum: 10 8, not 18. Name their columns with"
            f" {as_option(player='HEADING', dealer='HEADING')}, joining those of one hand with +,"
            " or add a Who column that says me or dealer."
        )
    return at_line(sheet.heading_line, f"cannot find both hands. {headings} {advice}")


def _hand_roles(sheet: Sheet, named: Named) -> Roles:
    """Find the columns of each side's cards, in order, if both sides have any."""
    player, dealer, up = (_with_cards(sheet, named, role) for role in ("player", "dealer", "up"))
    if not player or not (dealer or up):
        return {}

    def pieces(side: str, role: str) -> list[int]:
        return [] if side in named else [*chain(*_groups(sheet.headings, named, role))]

    hole, draws = pieces("dealer", "hole"), pieces("dealer", "dealer draws")
    if dealer and (not hole or _most_cards(sheet, dealer[0]) > 1):
        dealer += draws  # The face-up card is then one of these.
    else:
        dealer, up = (up or dealer) + hole + draws, []
    return {"player": player + pieces("player", "player draws"), "dealer": dealer, "up": up[:1]}


def _card_roles(sheet: Sheet, named: Named) -> Roles:
    """Find the card column, and any column that says whose each card is."""
    if "player" in named or not (cards := [*chain(*_groups(sheet.headings, named, "card"))]):
        raise no_hands(sheet, named)
    counting = [str(n) for n in range(1, len(sheet.first_rows) + 1)]
    cards = [at for at in cards if sheet.sample(at) != counting] or cards  # As in "Card,Rank".
    for at in chain(*_groups(sheet.headings, named, "who")):
        if "who" in named or any(map(names_the_dealer, sheet.sample(at))):
            return {"who": [at], "card": cards}
    return {"card": cards}


def _with_cards(sheet: Sheet, named: Named, role: str) -> list[int]:
    """Find the first group of a role's columns that holds enough cards for it."""
    for group in _groups(sheet.headings, named, role):
        if sum(_most_cards(sheet, at) for at in group) < (2 if role == "player" else 1):
            continue
        if role in named:
            return group
        cells = [cell for at in group for cell in sheet.sample(at)]
        if len(group) > 1 and 2 * sum(len(cards_in(cell)) > 1 for cell in cells) >= len(cells):
            raise at_line(
                sheet.heading_line,
                "more than one column holds a whole hand for the same side. Choose one, as in"
                f" {as_option(**{role: sheet.headings[group[0]]})}.",
            )
        return sorted(group, key=lambda at: re.findall(r"\d", sheet.headings[at]))
    return []


def _most_cards(sheet: Sheet, at: int) -> int:
    """Count the most cards in one cell of a column's first rows. A column of sums has none."""
    cells = [re.sub(r"\.0$|\s#\s.*", "", cell) for cell in sheet.sample(at)]
    numbers = [cell for cell in cells if cell.isdigit()]
    if 2 * len(numbers) > len(cells) and any(re.fullmatch(r"1[2-9]|2\d", n) for n in numbers):
        return 0
    return max((len(cards_in(cell)) or 2 * (cell.upper() == "BJ") for cell in cells), default=0)


def _groups(headings: Sequence[str], named: Named, role: str) -> list[list[int]]:
    """List the groups of columns that could have this role, the likeliest first."""
    if role in named:
        return [found] if (found := _find(headings, named[role])) else []
    taken = {at for wanted in named.values() for at in _find(headings, wanted) or ()}
    names = {at: _squeezed(each) for at, each in enumerate(headings) if each and at not in taken}
    groups = ([at for at in names if re.fullmatch(p, names[at])] for p in _HEADINGS[role])
    return list(filter(None, groups))


def _find(headings: Sequence[str], wanted: str) -> list[int] | None:
    """Find the columns that one role of `--columns` names, or None if one is not there."""
    folded = [_folded(heading) for heading in headings]
    names = [_folded(wanted)] if _folded(wanted) in folded else map(_folded, wanted.split("+"))
    places = [[at for at, each in enumerate(folded) if name and each == name] for name in names]
    return [*chain(*places)] if all(places) or not wanted else None


def _folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())


@lru_cache(maxsize=2**10)
def _squeezed(heading: str) -> str:
    """Make `Dealer's up-card (first)`, `dealer_up_card` and `DealerUpCard` the same."""
    if heading == "+/-":
        return heading
    return re.sub(r"#\s+\S.*|\(.*\)|['\u2019]s\b|[^\w#]|_", "", _folded(heading[:100]))
