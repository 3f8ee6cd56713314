"""What each column of a sheet is for: as `--columns` says, or else by its heading."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

from replay.errors import ReplayError, quoted
from replay.reading.cards import in_plain_letters
from replay.reading.words import DEALER, PLAYER

# The ordinary headings of each role. Where a sheet has several, those on an earlier line win.
_HEADINGS = {
    "player": [
        "ME final CARDS, ME full CARDS, ME final",
        "ME CARDS",
        "ME N, ME card N, ME NTH card",
        "ME",
        "card, cards, rank, ranks",
        "card N",
        "hand, hands",
    ],
    "dealer": [
        "DEALER final CARDS, DEALER full CARDS, DEALER final",
        "DEALER CARDS",
        "DEALER N, DEALER card N, DEALER NTH card, deal card N",
        "DEALER",
    ],
    "player draws": ["ME DRAWS, ME DRAWS CARDS, DRAWS CARDS"],
    "dealer draws": ["DEALER DRAWS, DEALER DRAWS CARDS"],
    "up": ["UP, UP CARDS, DEALER UP, DEALER UP CARDS"],
    "hole": ["HOLE, HOLE CARDS, DEALER HOLE, DEALER HOLE CARDS"],
    "card": ["card, cards, rank, ranks"],
    "who": ["who, whose, to, dealt to, side, seat, player, person, owner, recipient, hand"],
    "round": ["ROUND, ROUND NUMBER, hands, NUMBER, n"],
    "bet": [
        "BET, BET SIZE, WHICH BET, WHICH BET SIZE",
        "total BET, total BET SIZE",
    ],
    "staked": [],
    "result": [
        "result, results, outcome, winner, net, net result, net win, profit, profit loss, gain,"
        " winnings, w l, w l p, WON LOST, p l, pnl, +/-"
    ],
    "moves": ["MOVES, my MOVES, player MOVES, MOVES taken"],
    "double": ["double, doubles, doubled, double down, doubled down, dbl, dd"],
    "split": ["split"],
    "surrender": ["surrender, surrendered"],
    "insurance": ["insurance, insured"],
}
# A word in capitals above stands for any of these.
_ANY_OF = {
    "ME": [name + s for name in (*PLAYER.split("|"), "p") for s in ("", "s")],
    "DEALER": [name + s for name in (*DEALER.split("|"), "d") for s in ("", "s")],
    "CARDS": ["card", "cards", "hand", "hands"],
    "N": list("123456789"),
    "NTH": ["first", "second", "third", "fourth", "fifth", "1st", "2nd", "3rd", "4th", "5th"],
    "DRAWS": ["hit", "hits", "draw", "draws", "drawn", "drew", "extra", "other", "rest"],
    "UP": ["up", "faceup", "show", "shows", "showing", "shown", "open", "visible"],
    "HOLE": ["hole", "down", "facedown", "hidden"],
    "ROUND": ["round", "hand", "game", "deal"],
    "NUMBER": ["#", "no", "nr", "num", "number", "id"],
    "BET": ["bet", "bets", "stake", "stakes", "staked", "wager", "wagers", "wagered"],
    "SIZE": ["size", "amount"],
    "WHICH": ["my", "initial", "base", "amount"],
    "WON": ["win", "won"],
    "LOST": ["loss", "lost", "lose"],
    "MOVES": ["move", "moves", "action", "actions", "play", "plays", "decision", "decisions"],
}
_PIECES = ("player draws", "dealer draws", "hole")
_NAMEABLE = [role for role in _HEADINGS if role not in _PIECES]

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
    """The roles in a text such as `player=Me, dealer=Up+Hole+Draws, bet=Total Bet`."""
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
        if role in named:
            raise ReplayError(f"--columns names {role} twice. Join its columns with +.")
        named[role] = heading.strip()
    return named


def as_option(named: Named) -> str:
    """`--columns` as it would be typed."""
    text = ",".join(f"{role}={heading}" for role, heading in named.items())
    return "--columns " + (shlex.quote(text) if re.search(r'[$`"!\\]', text) else f'"{text}"')


def find_named(headings: Sequence[str], wanted: str) -> list[int] | None:
    """The columns that one role of `--columns` names, or None if one is not there."""
    places: dict[str, list[int]] = {}
    for at, heading in enumerate(headings):
        places.setdefault(_folded(heading), []).append(at)
    if not wanted:
        return []
    names = [wanted] if _folded(wanted) in places else wanted.split("+")
    if all(name.strip() and _folded(name) in places for name in names):
        return [at for name in names for at in places[_folded(name)]]
    return None


def _has_all(headings: Sequence[str], named: Named) -> bool:
    return all(find_named(headings, wanted) is not None for wanted in named.values())


def candidates(headings: Sequence[str], named: Named, role: str) -> list[list[int]]:
    """The groups of columns that could have this role, the likeliest first.

    There are none in a row that lacks a named heading, since that is not the heading row.
    """
    if not _has_all(headings, named):
        return []
    if role in named:
        return [find_named(headings, named[role]) or []]
    taken = {at for wanted in named.values() for at in find_named(headings, wanted) or ()}
    groups: dict[int, list[int]] = {}
    for at, heading in enumerate(headings):
        if heading and at not in taken and (line := _line_of(heading, role)) is not None:
            groups.setdefault(line, []).append(at)
    return [groups[line] for line in sorted(groups)]


def likeliest(headings: Sequence[str], named: Named, role: str) -> list[int]:
    return next(iter(candidates(headings, named, role)), [])


def describe(headings: Sequence[str], roles: Roles) -> ColumnsRead:
    used = {role: [headings[at] for at in each if headings[at]] for role, each in roles.items()}
    taken = {at for columns in roles.values() for at in columns}
    return ColumnsRead(
        {role: names for role, names in used.items() if names},
        [heading for at, heading in enumerate(headings) if heading and at not in taken],
    )


def names_the_player(text: str) -> bool:
    return text.lower() in _ANY_OF["ME"]


def names_the_dealer(text: str) -> bool:
    return text.lower() in _ANY_OF["DEALER"]


def _folded(heading: str) -> str:
    return " ".join(in_plain_letters(heading).casefold().split())


@lru_cache(maxsize=2**10)
def _line_of(heading: str, role: str) -> int | None:
    """`Dealer's up-card (first)`, `dealer_up_card` and `DealerUpCard` are the same heading."""
    if heading != "+/-":
        heading = re.sub(r"#\s+\S.*|\(.*\)|['\u2019]s\b|[^\w#]|_", "", heading[:100].lower())
    return _spellings(role).get(heading)


@cache
def _spellings(role: str) -> dict[str, int]:
    """Each heading of a role, without its spaces, and its line in the table."""
    spellings: dict[str, int] = {}
    for line, phrases in enumerate(_HEADINGS[role]):
        for phrase in phrases.split(","):
            for words in product(*(_ANY_OF.get(word, [word]) for word in phrase.split())):
                spellings.setdefault("".join(words), line)
    return spellings
