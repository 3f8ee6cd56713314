"""A line that is no round, but names the table or sets the bet: `6 decks, H17, $25 a hand`."""

import re
from typing import NamedTuple

from replay.errors import Unclear, quoted
from replay.money import CURRENCY, Money
from replay.reading.cards import is_cards
from replay.reading.prose import BET_WORD, CHANGED, EACH_HAND, FROM_NOW_ON
from replay.reading.words import LONGEST_ROUND, MONEY, amount_in
from replay.sign import THE_WORDS, rules_of, split_into_pieces

_SMALL_WORDS = "i|am|my|the|new|now|flat|usual|base|start(?:ed|ing)?|play(?:ed|ing)|at|to|with"
_BEFORE_A_BET = rf"(?:(?:{_SMALL_WORDS}|{CHANGED}) )*"
_BEFORE_ITS_AMOUNT = rf"(?: (?:size|is|was|now|goes|to|at|of|{CHANGED}))*[ :=]*"
_NEW_BET = re.compile(
    rf"{_BEFORE_A_BET}(?:{BET_WORD}{_BEFORE_ITS_AMOUNT}(?P<last>{MONEY})"
    rf"|(?P<first>{MONEY}) (?:(?:flat )?{BET_WORD}|{EACH_HAND}|each))"
    rf"(?: (?:now|again|each|flat|{EACH_HAND}|{FROM_NOW_ON}))*",
    re.IGNORECASE,
)
_SIGNS_OF_A_RULE = (
    r"deck|\b[hs]17\b|soft 17|\b17s\b",
    r"\bpays\b|\b[1-7] ?(?::|to) ?[1-5]\b|(?<![\d/])6/5(?![\d/])",
    r"hole.?card|peek|european",
    r"\bn?das\b|\brsa\b|surrender|re-?split",
    r"spanish 21|pontoon|free ?bet|blackjack switch|exposure",  # These are other games.
)
_MAY_BE_A_RULE = re.compile("|".join(_SIGNS_OF_A_RULE), re.IGNORECASE)
_LIMIT = r"(?:table )?(?:min(?:imum)?|max(?:imum)?|limits?)(?: bets?)?"
_LIMITS = re.compile(
    rf"(?:{MONEY} {_LIMIT}|{_LIMIT}[ :]+{MONEY}(?: ?(?:-|to) ?{MONEY})?|\s)+", re.I
)
_BOXES = re.compile(r"(?:playing )?(?:[1-7]|one|two|three) (?:box|boxes|spots?)(?: now)?", re.I)


class Setting(NamedTuple):
    """What a line that is no round says."""

    sign: list[str]
    """The words for any rules of the table."""
    bet: Money | None
    rest: str
    """Whatever else the line holds."""


def read_setting(text: str) -> Setting:
    """Take the rules and the bet out of a line. What looks like a rule, but is none, is Unclear."""
    text = text[:LONGEST_ROUND].strip(" \t-=*_[]")
    if re.fullmatch(f"(?=.*{CURRENCY}){MONEY}", text):
        return Setting([], amount_in(text), "")
    if is_cards(text):  # Or else 6 5 would be what a Blackjack pays.
        return Setting([], None, text)
    sign = []
    bets = set()
    rest = []
    for piece in split_into_pieces(text):
        label, _, after_label = piece.rpartition(": ")
        if label and not _is_a_setting(piece) and _is_a_setting(after_label):
            rest.append(label)  # As in "Bellagio: 6 decks".
            piece = after_label
        if bet := _NEW_BET.fullmatch(piece.strip(" .!")):
            bets.add(amount_in(bet["first"] or bet["last"]))
        elif rules := rules_of(piece):
            sign += rules
        elif piece.strip():
            rest.append(piece.strip())
    if sign:  # Beside rules, "insurance pays 2 to 1" and "Blackjack" are more of the felt.
        rest = [piece for piece in rest if rules_of(piece) is None]
    for piece in rest:
        if _MAY_BE_A_RULE.search(piece) and rules_of(piece) is None:
            raise not_a_rule(piece)
    if len(bets) > 1:
        raise Unclear("this line sets two bets", "Write each above its rounds, like bet 25.")
    rest = [piece for piece in rest if not _is_small_print(piece)]
    return Setting(sign, bets.pop() if bets else None, ", ".join(rest))


def _is_a_setting(piece: str) -> bool:
    return bool(rules_of(piece) or _NEW_BET.fullmatch(piece.strip(" .!")))


def _is_small_print(piece: str) -> bool:
    """Tell whether a piece gives the table's limits, counts the boxes, or holds at every table."""
    is_a_sentence = rules_of(piece) == [] and len(piece.split()) > 2
    return is_a_sentence or any(each.fullmatch(piece.rstrip(".:")) for each in (_LIMITS, _BOXES))


def not_a_rule(text: str) -> Unclear:
    advice = f"{THE_WORDS} Put a comma between a rule and any other words, and # before a remark."
    return Unclear("this is not clearly a rule of a table", advice, quoted(text))
