"""Which role a heading stands for: the one that `--columns` gives it, or else its ordinary one."""

import re
import unicodedata
from itertools import chain

from replay.errors import ReplayError, checked_text, quoted
from replay.reading.sheet import Named, Sheet
from replay.reading.words import DEALER, PLAYER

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
_NAMEABLE = [role for role in _HEADINGS if role not in ("player draws", "dealer draws", "hole")]
BESIDE_THE_CARDS = list(_HEADINGS)[list(_HEADINGS).index("round") :]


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


def heads_notes(heading: str) -> bool:
    return bool(re.fullmatch(_HEADINGS["notes"][0], squeezed(heading)))


def columns_for(sheet: Sheet, role: str) -> list[list[int]]:
    """List the groups of columns that could have this role, the likeliest first."""
    if role in sheet.named:
        return [found] if (found := named_columns(sheet, sheet.named[role])) else []
    taken = {at for wanted in sheet.named.values() for at in named_columns(sheet, wanted) or ()}
    names = {at: squeezed(h) for at, h in enumerate(sheet.headings) if h and at not in taken}
    groups = ([at for at in names if re.fullmatch(p, names[at])] for p in _HEADINGS[role])
    return list(filter(None, groups))


def named_columns(sheet: Sheet, wanted: str) -> list[int] | None:
    """Find the columns that one role of `--columns` names, or None if one is not there."""
    folded = [_folded(heading) for heading in sheet.headings]
    names = [_folded(wanted)] if _folded(wanted) in folded else map(_folded, wanted.split("+"))
    places = [[at for at, each in enumerate(folded) if name and each == name] for name in names]
    return [*chain(*places)] if all(places) or not wanted else None


def _folded(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).casefold().split())


def squeezed(heading: str) -> str:
    """Make `Dealer's up-card (first)`, `dealer_up_card` and `DealerUpCard` the same."""
    if heading == "+/-":
        return heading
    return re.sub(r"#\s+\S.*|\(.*\)|['\u2019]s\b|[^\w#]|_", "", _folded(heading[:100]))
