"""What free text may tell of. It is never read into a round, and can only raise a question."""

import re
from contextlib import suppress

from replay.errors import Unclear, quoted
from replay.money import CURRENCY, Money, pretty
from replay.reading.cards import count_cards
from replay.reading.grammar import SIDE, VERSUS
from replay.reading.words import DEALER, LONGEST_ROUND, MONEY, WORD, amount_in

BET_WORD = "(?:bet|bets|betting|stakes?|wagers?)"
CHANGED = (
    r"(?:upp?(?:ed|ing)?|(?:rais|lower|increas|reduc|dropp?|press|bump|switch)\w*"
    r"|back|down|going|went)"
)
EACH_HAND = "(?:an?|per|each) (?:hand|round|box)"
FROM_NOW_ON = "from (?:here|now)(?: on)?|all night|onwards?"
_TELLS_OF_A_BET = (
    rf"(?<!side )\b{BET_WORD}\b\D{{0,20}}\d",  # my bet is now 25
    rf"\b{CHANGED}\b(?: it| up| down)? to {CURRENCY}?\d",  # upped to 25
    rf"\b(?:{CHANGED}|doubl\w+|halv\w+) (?:my|the) {BET_WORD}\b",  # raised my bet
    rf"\d{CURRENCY}? (?:{EACH_HAND}|{FROM_NOW_ON}|flat|{BET_WORD}\b)",  # 25 a hand
    rf"{CURRENCY}\d+ (?:table|chips)|\bplaying\D{{0,20}}{CURRENCY}\d",  # the $25 table
)
MENTIONS = {
    "a double": r"doubl(?!\w+ (?:my|the) bet)|dbl|\bdd\b|\bx ?2\b|\b2x\b|extra bet",
    "a split": r"split|\bspl?\b",
    "a surrender": r"surr|\bsur\b|gave up|half (?:\w+ ){0,2}back",
    "insurance": r"insur|\bins\b|even money",
    "a hit": r"(?:^|\bi |then )(?:hit|drew) (?:an? )?(?:10|[2-9jqk]|ace|ten|jack|queen|king)\b",
    "a bet": "|".join(_TELLS_OF_A_BET),
}
"""How free text in lower case may tell of something that changes a round's money."""

_MONTH = "(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
_DATE_OR_TIME = re.compile(
    rf"\b\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}\b|\b\d\d?(?::\d\d\b| ?[ap]m\b| (?={_MONTH}))", re.I
)
BANKROLL = re.compile(
    r"(?:bought in|buy[- ]?in|(?:start(?:ed|ing)?|end(?:ed|ing)?|final|left|finished)"
    r"(?: with| balance| bankroll| money| stack)|bankroll|balance|cash(?:ed)?[- ]?out)"
    rf"(?: for| with| at)?[ :=]*{MONEY}",
    re.IGNORECASE,
)
"""Money in the pocket, which is no bet."""
BACK_TO = re.compile(rf"back (?:down |up )?to {MONEY}[.!]?", re.IGNORECASE)
"""It sets the bet only if that has stood at this amount before. Or else it may be the balance."""
_NUMBERS_THAT_ARE_NO_MONEY = (
    r"\b(?:table(?: of)?|night|day|session|shoe|seat|week|trip|visit|no\.?|number) *#?\d+|#\d+",
    r"\w+[^\W\d]\d+",  # In a name, such as Bet365.
    rf"\b(?:19|20)\d\d\b|\d+(?:st|nd|rd|th)\b|\b\d\d?[./]\d\d?\b|\b{_MONTH}[a-z]*\.? \d\d?\b",
)
_NO_MONEY = re.compile("|".join(_NUMBERS_THAT_ARE_NO_MONEY), re.IGNORECASE)
_NOTHING = re.compile(r"[-\u2013\u2014.]*|0(?:[.,]0+)?|no?|false|none|n/a|declined|\[\]", re.I)


def is_a_title(text: str) -> bool:
    """Tell whether a text tells of no hand, no side, no move and no result."""
    text = text[:LONGEST_ROUND].lower()
    has_a_date = _DATE_OR_TIME.search(text) or BANKROLL.search(text)
    text = BANKROLL.sub(" ", _DATE_OR_TIME.sub(" ", text))
    has_words = re.search(r"[^\W\d]{3}", WORD.sub(" ", text))
    if not (has_words or has_a_date) or count_cards(text) > 1:
        return False
    kinds = {word.lastgroup for word in WORD.finditer(text)}
    moves = [pattern for what, pattern in MENTIONS.items() if what != "a bet"]
    told = "|".join([*moves, VERSUS.pattern, SIDE.pattern, rf"\b(?:{DEALER})\b"])
    return kinds <= {"filler", "blackjack", "box", "bet"} and not re.search(told, text)


def bet_told_of(text: str) -> Money | None:
    """Find the bet that a remark tells of: None if there is none, and 0 if it has no amount."""
    text = re.sub(r"from \W?\d\S* ", "", text[:LONGEST_ROUND].lower())  # As in "from 10 to 25".
    mention = re.search(MENTIONS["a bet"], text)
    return _first_amount(text, after=mention.start()) if mention else None


def bet_in_title(text: str) -> Money | None:
    """Find what may be the bet in a title. In any language, that is an amount with no other use."""
    if (bet := bet_told_of(text)) is not None:
        return bet
    text = text[:LONGEST_ROUND]
    for other_use in _DATE_OR_TIME, BANKROLL, _NO_MONEY:
        text = other_use.sub(" ", text)
    return _first_amount(text, after=0) or None


def _first_amount(text: str, after: int) -> Money:
    for number in re.finditer(r"\d(?:[\d.,]*\d)?", text):
        if number.end() > after:
            with suppress(Unclear):
                return amount_in(number[0])
    return 0


def may_change_the_bet(text: str, bet: Money | None) -> Unclear:
    return Unclear(
        "this may change the bet",
        "If it does, write it on a line of its own, like bet 25. If not, make it a remark with #,"
        " and write the bet that holds on a line below it.",
        f"{quoted(text)} for bet {pretty(bet)}" if bet else quoted(text),
    )


def is_nothing(cell: str) -> bool:
    """Tell whether a cell is empty, or holds only a 0, a dash or a no."""
    return bool(_NOTHING.fullmatch(cell))
