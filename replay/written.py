"""A round as somebody wrote it down: two hands, and marks such as `double`, `$25` or `win`.

Nothing here knows whether the rules allow the round. Words that are neither cards nor marks are
refused, never skipped.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from protocol.cards import RANKS
from replay.errors import ReplayError, at_line, quoted
from replay.money import Money, checked
from replay.notation import NotACard, ranks_in
from replay.rules import UNSEEN, hand_score

Kind = Literal[
    "double", "hit", "blackjack", "bust", "dealer_bust", "win", "loss", "push",
    "bet", "net", "amount", "total", "other_move", "remark",
]  # fmt: skip
ENDINGS = ("win", "loss", "push", "bust", "dealer_bust", "other_move")
"""The marks that say how a round ended."""


class Mark(NamedTuple):
    """`net` is money won, or lost if negative. `amount` is the same with its sign left out."""

    kind: Kind
    text: str
    value: Money = 0


class Part(NamedTuple):
    """Some of a round's text: one side of a line, or a cell."""

    cards: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()

    def then(self, more: "Part") -> "Part":
        if not self.cards and not self.marks:
            return more
        return Part(self.cards + more.cards, self.marks + more.marks)


class Written(NamedTuple):
    line: int
    player: Part
    dealer: Part
    marks: tuple[Mark, ...] = ()
    """Those that stand apart from both hands."""
    number: str = ""
    may_be_cut_short: bool = False
    """Whether it ends a record in dealing order, which can stop in the middle of a round."""


PLAYER = r"me|mine|my|myself|i|you|yours?|player|hero"
DEALER = r"dealer|dlr|house|bank|banker|croupier"
MAX_ROUNDS = 25_000
LONGEST_ROUND = 1000
"""In characters."""

_CURRENCY = "[$€£]"
NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_MONEY = rf"(?:{_CURRENCY} ?{NUMBER}|{NUMBER}{_CURRENCY}?)"
_MINUS = "-\u2212\u2013"
_WINS, _LOSES = "(?:wins?|won)", "(?:loses?|lost|loss)"
_WORDS: dict[Kind | Literal["filler"], str] = {
    "other_move": r"split(?:s|ted)?|surr(?:ender(?:s|ed)?)?|insur(?:ance|ed)|even money",
    "double": r"double[sd]?(?:[ -]down)?|dbld?|dd|[x\u00d7] ?2|2[x\u00d7]",
    "blackjack": rf"(?:(?:{PLAYER}|{DEALER})(?:'s)? )?(?:black ?jack|bj|natural)(?: 3:2)?",
    "dealer_bust": rf"(?:{DEALER}) bust(?:s|ed)?",
    "bust": rf"(?:(?:{PLAYER}) )?bust(?:s|ed)?",
    "win": rf"(?:{DEALER}) {_LOSES}|(?:(?:{PLAYER}) )?{_WINS}|w",
    "loss": rf"(?:{DEALER}) {_WINS}|(?:(?:{PLAYER}) )?{_LOSES}|l",
    "push": r"push(?:ed)?|tied?|stand-?off|draw(?=\W*$)",
    "hit": r"hits?|drew|draws?",
    "filler": r"stands?|stood|stay(?:s|ed)?|and|then|ha[sd]|got|show(?:s|ing)|result|cards?|dealt?",
}
_MARK = re.compile(
    r"(?![ ,]|[2-9AJQK] [^$€£])(?:"  # Passing over these at once doubles the speed.
    rf"(?<![\w$€£])(?P<net>[{_MINUS}+]{_MONEY}|{_CURRENCY}[{_MINUS}+]{NUMBER})(?!\w)"
    rf"|(?P<bet>(?:\b(?:bet|stake|wager)|@)[ :=]*{_MONEY}"
    rf"|(?:\bat )?(?:{_CURRENCY} ?{NUMBER}|(?<!\w){NUMBER} ?{_CURRENCY}(?! ?\d))(?: bet)?)(?!\w)"
    r"|(?P<total>\( *\d+ *\)|(?:=|\btotal:?) *\d+\b)"
    r"|(?P<unseen>\?+)"
    rf"|(?<!\w)(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _WORDS.items())})(?!\w))",
    re.IGNORECASE,
)
OTHER_MOVE = re.compile(rf"\b(?:{_WORDS['other_move']})\b", re.IGNORECASE)
_AMOUNT_AFTER = re.compile(rf"[ :]+({_MONEY})(?=\W*$)")
_PUNCTUATION = re.compile(r"[-+/&():*>=\u2022\u2013\u2014\u2192]|[.!](?!\d)")
_TWO_HANDS = re.compile(r"[/|]")
_PLAIN = {spelt: rank for rank in RANKS for spelt in (rank, rank.lower())} | {"T": "10", "t": "10"}


T = TypeVar("T")


def limited(items: Iterable[T], per_round: int = 1) -> Iterator[T]:
    """Stops at the limit, given how many of these a round may take up."""
    for count, item in enumerate(items):
        if count == MAX_ROUNDS * per_round:
            raise ReplayError(f"the night is longer than the limit of {MAX_ROUNDS:,} rounds")
        yield item


class Unclear(Exception):
    """Carries a word that is neither a card nor a mark."""

    def at(self, line: int) -> ReplayError:
        return at_line(
            line,
            f"{quoted(self.args[0])} is not clearly a card, a bet or a result. Write a round like"
            " 10 8 vs K Q or 6 5 9 vs 6 K 4 double bet 25, and put # before a remark.",
        )


@lru_cache(maxsize=2**15)  # A night holds the same few hands many times over.
def read_part(text: str) -> Part:
    """The cards and the marks in a piece of text. Raises Unclear."""
    if plain := _plain_ranks(text):
        return Part(tuple(plain))
    cards: list[str] = []
    marks: list[Mark] = []
    at = 0
    while found := _MARK.search(text, at):
        cards += _cards(text[at : found.start()], cards)
        kind, at = found.lastgroup, found.end()
        if kind == "unseen":
            cards.append(UNSEEN)
        elif kind != "filler":
            marks += _marks(found, tuple(cards))
        if kind in ("win", "loss", "push") and (amount := _AMOUNT_AFTER.match(text, at)):
            marks.append(Mark("amount", amount[1], read_number(amount[1])))
            at = amount.end()
    cards += _cards(text[at:], cards)
    return Part(tuple(cards), tuple(marks))


def _marks(found: re.Match[str], cards: tuple[str, ...]) -> list[Mark]:
    kind: Kind = found.lastgroup  # type: ignore[assignment]  # The groups are named so.
    text = found[0]
    if kind not in ("net", "bet", "total"):
        return [Mark(kind, text)]
    value = read_number(text)
    if kind == "total":  # Only a wrong one is kept.
        total, soft = hand_score(cards)
        if value in (total, total - 10 * soft) or UNSEEN in cards:
            return []
    return [Mark(kind, text, value)]


@lru_cache(maxsize=256)
def read_number(text: str) -> Money:
    """The amount in `text`, which has exactly one, with its sign. Raises Unclear."""
    digits = re.search(NUMBER, text)
    if not digits or re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits[0]):  # A thousand, in Europe.
        raise Unclear(text)
    sign = "-" if any(minus in text for minus in _MINUS) else ""
    try:
        size = checked(Decimal(digits[0].replace(",", "")), "an amount")
    except ReplayError:
        raise Unclear(text) from None
    return size if not sign else -size if isinstance(size, int) else size.copy_negate()


def _plain_ranks(text: str) -> list[str]:
    """The quick way, for nothing but ranks with spaces or commas between them."""
    words = text.replace(",", " ").split()
    return [_PLAIN[word] for word in words] if _PLAIN.keys() >= set(words) else []


def _cards(text: str, before: list[str]) -> list[str]:
    if (plain := _plain_ranks(text)) or not text.strip():
        return plain
    hands = [_ranks(hand) for hand in _TWO_HANDS.split(text)]
    cards = [rank for hand in hands for rank in hand]
    if sum(len(hand) > 1 for hand in hands) > 1:
        raise Unclear(text.strip())
    # 98 alone is a nine and an eight. Beside other cards it is more likely a sum or a bet.
    for word in re.findall(r"\b(?!10\b)\d{2,}\b", text):
        if before or len(_ranks(word)) < len(cards):
            raise Unclear(word)
    return cards


def _ranks(text: str) -> list[str]:
    text = _PUNCTUATION.sub(" ", text)
    try:
        return list(ranks_in(text, 0))
    except NotACard as error:
        raise Unclear(error.word) from None
