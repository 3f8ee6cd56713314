"""What each column of a sheet of rounds is for, and what those beside the hands say."""

import re
from contextlib import suppress
from functools import lru_cache

from replay.errors import at_line, quoted
from replay.notation import is_cards, without_comment
from replay.spreadsheet import Row, Sheet, name
from replay.written import (
    DEALER,
    LONGEST_ROUND,
    NUMBER,
    OTHER_MOVE,
    PLAYER,
    Mark,
    Unclear,
    read_number,
    read_part,
)

_ME, _THEM = f"(?:{PLAYER}|p)s?", f"(?:{DEALER}|d)s?"
_CARDS = "(?: ?(?:final |full )?(?:cards?|hands?))"
_NTH = "(?: (?:card )?[1-9]| (?:first|second|third|fourth|fifth|[1-5] (?:st|nd|rd|th)) card)"
_DRAWS = "(?:hits?|draws?|drawn|drew|extra|other|rest)"
_UP = "(?:face ?up|up|show(?:s|ing|n)?|open|visible)"
# A column's role, by its heading. Hands are pieced together in this order.
_ROLES = {
    role: re.compile(heading)
    for role, heading in {
        "player": f"{_ME}{_CARDS}",
        "me": _ME,
        "player_card": f"{_ME}{_NTH}",
        "cards": "cards?|ranks?",
        "card": "card [1-9]",
        "hand": "hands?",
        "player_draws": f"{_ME} {_DRAWS}{_CARDS}?|{_DRAWS}{_CARDS}",
        "up": f"(?:{_THEM} ?)?{_UP}{_CARDS}?",
        "hole": f"(?:{_THEM} ?)?(?:hole|face ?down|down|hidden){_CARDS}?",
        "dealer": f"{_THEM}{_CARDS}",
        "them": _THEM,
        "dealer_card": f"{_THEM}{_NTH}",
        "dealer_draws": f"{_THEM} {_DRAWS}{_CARDS}?",
        "number": "(?:hand|round|game|deal) ?(?:no|nr|num|number|id|#)?|no|nr|n|num|number|#",
        "bet": "(?:my |initial |base |amount )?(?:bet|stake|wager)(?:s|e?d)?(?: size| amount)?",
        "result": "results?|outcome|winner|net(?: result| win)?|profit(?: loss)?|gain|winnings"
        "|w l(?: p)?|wi?o?n los[st]|win lose|p l|pnl",
        "moves": "(?:my |player )?(?:moves?|actions?|plays?|decisions?)",
        "flag": "double[ds]?(?: down)?|dbl|dd|split|surrender(?:ed)?|insurance|insured",
        "aside": ".*(?:date|time|day|total|score|sum|count|balance|bankroll|money|chips|shoe|table"
        "|seat|value|suit|note|comment|remark|session|casino).*",
    }.items()
}
is_player, is_dealer = _ROLES["me"].fullmatch, _ROLES["them"].fullmatch
_NOTHING = re.compile(r"[-\u2013\u2014.]*|no?|false|none|n/a", re.IGNORECASE)
_YES = re.compile(r"y|yes|true|x|1|[✓✔]", re.IGNORECASE)
_LETTERS = {"h": "hit", "s": "stand", "d": "double", "p": "split", "r": "surrender"}
_REMEDIES = {"bet": "an amount like 25, 2.50 or 1,000", "flag": "yes or no"}
_RESULTS = {"p": "push", "t": "push", "d": "push", "even": "push"}
_AMOUNT = re.compile(r"([-+\u2212\u2013(]?) ?[$€£]? ?(-?)([\d.,]+) ?[$€£]?\)?")


@lru_cache(maxsize=256)
def role_of(heading: str) -> str:
    """`Dealer's up-card`, `dealer_up` and `DealerUp` are the same."""
    if heading.strip() == "+/-":
        return "result"
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", heading[:100])
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"\(.*\)|['\u2019]s\b", "", name(text))))
    return next((role for role, known in _ROLES.items() if known.fullmatch(words)), "")


class OtherColumns:
    """The columns beside the hands: a number, a bet, a result, the moves, and notes."""

    def __init__(self, sheet: Sheet, taken: set[int], notes: list[str]) -> None:
        self._sheet, self._notes = sheet, notes
        self._unread: set[str] = set()
        self._roles = {at: role_of(text) for at, text in enumerate(sheet.headings) if text}
        self._bet = next((at for at, role in self._roles.items() if role == "bet"), None)
        numbers = [
            at for at, role in self._roles.items() if role in ("number", "hand") and at not in taken
        ]
        self._taken = {*taken, *numbers}
        # Beside "Round", a "#" counts the rows.
        self._number = max(numbers, key=lambda at: len(sheet.headings[at]), default=-1)

    def number(self, row: Row) -> str:
        return row.cells.get(self._number, "")

    def check_bet(self, row: Row) -> None:
        """An empty cell could also mean "the same again"."""
        if self._bet is not None and self._bet not in row.cells:
            self._notes.append(
                f"line {row.line} has no bet. It and any like it count at the usual bet (--bet)."
            )
            self._bet = None

    def marks(self, row: Row) -> tuple[Mark, ...]:
        marks: tuple[Mark, ...] = ()
        for at, cell in row.cells.items():
            if at not in self._taken:
                if (role := self._roles.get(at)) in ("bet", "result", "moves", "flag"):
                    marks += self._marks(row, role, self._sheet.headings[at], cell)
                else:
                    marks += self._remark(row, at, cell)
        return marks

    def _marks(self, row: Row, role: str, heading: str, cell: str) -> tuple[Mark, ...]:
        try:
            return _marks(role, heading, cell)
        except Unclear:
            # The cards show the result and the moves anyway, but for these few.
            if move := OTHER_MOVE.search(cell):
                return (Mark("other_move", move[0]),)
            if role in ("bet", "flag") or "doubl" in cell.lower():
                remedy = _REMEDIES.get(role, "just double, if you doubled")
                raise at_line(
                    row.line, f"{quoted(cell)} under {quoted(heading)} is unclear. Write {remedy}."
                ) from None
            self._say_once(heading, f"line {row.line}: {quoted(cell)} under {quoted(heading)}")
            return ()

    def _say_once(self, heading: str, what: str) -> None:
        if heading not in self._unread:
            self._unread.add(heading)
            self._notes.append(f"{what} was not understood, and was passed over.")

    def _remark(self, row: Row, at: int, cell: str) -> tuple[Mark, ...]:
        heading = self._sheet.heading(at)
        if not heading and at > self._sheet.columns[0] and is_cards(cell):
            raise at_line(
                row.line,
                f"{quoted(cell)} is in a column with no heading. Keep each hand in one cell, with"
                " spaces between its cards, and give every column a heading.",
            )
        if heading and not self._roles[at] and (_AMOUNT.fullmatch(cell) or is_cards(cell)):
            self._say_once(heading, f"the column {quoted(heading)}")
        with suppress(Unclear):  # A note that says just "doubled" means it.
            cards, marks = read_part(cell[:LONGEST_ROUND])
            if not cards and (moves := [m for m in marks if m.kind in ("double", "other_move")]):
                return tuple(moves)
        return (Mark("remark", cell),)


@lru_cache(maxsize=2**10)
def _marks(role: str, heading: str, cell: str) -> tuple[Mark, ...]:
    """What a cell under a bet's, a result's or a move's heading says. Raises Unclear."""
    text = without_comment(cell[:LONGEST_ROUND]).strip().lower()
    if _NOTHING.fullmatch(text):
        return ()
    amount = _AMOUNT.fullmatch(re.sub(r"\s(?=\d{3}\b)|\s(?=\D)", "", text))  # 1 000 €
    if role == "flag":
        if amount and not read_number(text):
            return ()
        text = re.sub(r"[\W_]+", " ", heading) if amount or _YES.fullmatch(text) else text
    elif amount and role != "moves":
        sign, digits = amount[1] + amount[2], re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", amount[3])
        if not re.fullmatch(NUMBER, digits) or (role == "bet" and sign):
            raise Unclear(cell)
        value = read_number("-" * (sign not in ("", "+")) + digits)
        return (Mark("bet" if role == "bet" else "net" if sign else "amount", cell, value),)
    if role == "moves":
        text = re.sub(r"\b[hsdpr]+\b", lambda run: " ".join(_LETTERS[c] for c in run[0]), text)
    elif role == "result":
        text = text if name(heading) == "winner" else _RESULTS.get(text, text)
        text = "win" if is_player(text) else text
        text = "loss" if is_dealer(text) else text
    cards, marks = read_part(text)
    if cards:
        raise Unclear(cell)
    return marks
