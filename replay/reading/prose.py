"""Text that is no round: a line that names the table or sets the bet, a title, or a remark."""

import re
from contextlib import suppress
from typing import NamedTuple

from replay.errors import Unclear, quoted
from replay.money import CURRENCY, Money
from replay.reading.cards import count_cards, is_cards
from replay.reading.grammar import SIDE, VERSUS
from replay.reading.words import DEALER, LONGEST_ROUND, MONEY, WORD, amount_in
from replay.sign import THE_WORDS, rules_of, split_into_pieces

_BET = "(?:bet|bets|betting|stakes?|wagers?)"
_CHANGED = r"(?:upp?(?:ed|ing)?|(?:rais|lower|increas|reduc|dropp?|press|bump|switch)\w*|back|down)"
_EACH = "(?:an?|per|each) (?:hand|round|box)"
MENTIONS = {
    "a double": r"doubl|dbl|\bdd\b|\bx ?2\b|\b2x\b|extra bet",
    "a split": r"split|\bspl?\b",
    "a surrender": r"surr|\bsur\b|gave up|half (?:\w+ ){0,2}back",
    "insurance": r"insur|\bins\b|even money",
    "a hit": r"(?:^|\bi |then )(?:hit|drew) (?:an? )?(?:10|[2-9jqk]|ace|ten|jack|queen|king)\b",
    "a bet": rf"(?<!side )\b{_BET}\b\D{{0,20}}\d|\b{_CHANGED}\b(?: it| up| down)? to {CURRENCY}?\d"
    rf"|\d{CURRENCY}? (?:{_EACH}|flat|{_BET}\b)|{CURRENCY}\d+ table",
}
"""How free text in lower case may tell of something that changes a round's money."""

_SMALL_WORDS = "i|am|my|the|new|now|flat|usual|base|start(?:ed|ing)?|play(?:ed|ing)|at|to|with"
_BEFORE_A_BET = rf"(?:(?:{_SMALL_WORDS}|{_CHANGED}) )*"
_BEFORE_ITS_AMOUNT = rf"(?: (?:size|is|was|now|goes|to|at|of|{_CHANGED}))*[ :=]*"
_NEW_BET = re.compile(
    rf"{_BEFORE_A_BET}(?:{_BET}{_BEFORE_ITS_AMOUNT}(?P<last>{MONEY})"
    rf"|(?P<first>{MONEY}) (?:(?:flat )?{_BET}|{_EACH}))"
    rf"(?: (?:now|again|each|flat|{_EACH}|from (?:here|now)(?: on)?|all night))*",
    re.IGNORECASE,
)
_MAY_BE_A_RULE = re.compile(
    r"deck|\b[hs]17\b|soft 17|\b17s\b|\bpays\b|\b[1-7] ?(?::|to) ?[1-5]\b|hole.?card|peek|\bn?das\b"
    r"|\brsa\b|surrender|re-?split|european",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(
    r"\b\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b|\b\d{1,2}:\d\d\b|\b\d{1,2} ?[ap]m\b"
    r"|\b\d{1,2} (?=(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec))",
    re.IGNORECASE,
)
BANKROLL = re.compile(
    r"(?:bought in|buy[- ]?in|(?:start(?:ed|ing)?|end(?:ed|ing)?|final|left|finished)"
    r"(?: with| balance| bankroll| money| stack)|bankroll|balance|cash(?:ed)?[- ]?out)"
    rf"(?: for| with| at)?[ :=]*{MONEY}",
    re.IGNORECASE,
)
"""Money in the pocket, which is no bet."""
_LIMIT = r"(?:table )?(?:min(?:imum)?|max(?:imum)?|limits?)(?: bets?)?"
_LIMITS = re.compile(
    rf"(?:{MONEY} {_LIMIT}|{_LIMIT}[ :]+{MONEY}(?: ?(?:-|to) ?{MONEY})?|\s)+", re.I
)
_NOTHING = re.compile(r"[-\u2013\u2014.]*|0(?:[.,]0+)?|no?|false|none|n/a|declined|\[\]", re.I)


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
    """Tell whether a piece gives the table's limits, or says what holds at every table."""
    is_a_sentence = rules_of(piece) == [] and len(piece.split()) > 2
    return is_a_sentence or bool(_LIMITS.fullmatch(piece.rstrip(".")))


def not_a_rule(text: str) -> Unclear:
    advice = f"{THE_WORDS} Put a comma between a rule and any other words, and # before a remark."
    return Unclear("this is not clearly a rule of a table", advice, quoted(text))


def is_a_title(text: str) -> bool:
    """Tell whether a text tells of no hand, no side, no move and no result."""
    text = text[:LONGEST_ROUND].lower()
    has_a_date = _DATE_OR_TIME.search(text) or BANKROLL.search(text)
    text = BANKROLL.sub(" ", _DATE_OR_TIME.sub(" ", text))
    text = re.sub(rf"{MONEY} table", " ", text)
    has_words = re.search(r"[^\W\d]{3}", WORD.sub(" ", text))
    if not (has_words or has_a_date) or count_cards(text) > 1:
        return False
    kinds = {word.lastgroup for word in WORD.finditer(text)}
    told = "|".join([*MENTIONS.values(), VERSUS.pattern, SIDE.pattern, rf"\b(?:{DEALER})\b"])
    return kinds <= {"filler", "blackjack", "box"} and not re.search(told, text)


def bet_told_of(text: str) -> Money | None:
    """Find the amount of the bet that a text tells of. In `raised from 10 to 25`, that is 25."""
    text = re.sub(r"from \S+ ", "", text[:LONGEST_ROUND].lower())
    mention = re.search(MENTIONS["a bet"], text)
    if not mention:
        return None
    # A mention holds at least one digit of its amount.
    numbers = re.finditer(r"\d(?:[\d.,]*\d)?", text)
    number = next(number[0] for number in numbers if number.end() > mention.start())
    with suppress(Unclear):
        return amount_in(number)
    return None


def may_change_the_bet(text: str) -> Unclear:
    return Unclear(
        "this may change the bet",
        "Write the bet from there on, changed or not, on a line of its own, like bet 25. It may"
        " replace that line, or follow it if that begins with #.",
        quoted(text),
    )


def is_nothing(cell: str) -> bool:
    """Tell whether a cell is empty, or holds only a 0, a dash or a no."""
    return bool(_NOTHING.fullmatch(cell))
