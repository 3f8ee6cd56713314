"""The words of a round: cards, and marks such as `double`, `$25` or `win`.

Words that are neither cards nor marks are refused, never skipped.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache, reduce
from typing import Literal, TypeVar

from protocol.cards import RANKS
from replay.errors import ReplayError, at_line, quoted
from replay.money import Money, checked
from replay.reading.cards import SUIT_SIGNS, NotACard, ranks_in
from replay.rules import UNSEEN, hand_score
from replay.written import Kind, Mark, Part

ENDINGS = ("win", "loss", "push", "bust", "dealer_bust", "split", "surrender")
"""The marks that show that a round was played to its end."""
PLAYER = "me|mine|my|myself|i|you|your|yours|player|hero"
DEALER = "dealer|dlr|house|bank|banker|croupier"
MAX_ROUNDS = 25_000
LONGEST_ROUND = 1000
"""In characters."""

_CURRENCY = "[$€£]"
NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_MONEY = rf"(?:{_CURRENCY} ?{NUMBER}|{NUMBER}{_CURRENCY}?)"
_MINUS = "-\u2212\u2013"
_WINS, _LOSES = "(?:wins?|won)", "(?:loses?|lost|loss)"
_WORDS: dict[Kind | Literal["filler"], str] = {
    "split": r"split(?:s|ted)?|spl?",
    "surrender": r"surrender(?:s|ed)?|surr?|r",
    "insurance": rf"(?:insurance|insured?|ins)(?: (?:{_WINS}|{_LOSES}))?",
    "even_money": "even money",
    "double": r"double[sd]?(?:[ -]down)?|dbld?|dd?|[x\u00d7] ?2|2[x\u00d7]",
    "blackjack": rf"(?:(?:{PLAYER}|{DEALER})(?:'s)? )?(?:black ?jack|bj|natural)(?: 3:2)?",
    "dealer_bust": rf"(?:{DEALER}) bust(?:s|ed)?",
    "bust": rf"(?:(?:{PLAYER}) )?bust(?:s|ed)?",
    "win": rf"(?:{DEALER}) {_LOSES}|(?:(?:{PLAYER}) )?{_WINS}|w",
    "loss": rf"(?:{DEALER}) {_WINS}|(?:(?:{PLAYER}) )?{_LOSES}|l",
    "push": r"push(?:ed)?|tied?|stand-?off|draw(?=\W*$)",
    "hit": r"hits?|drew|draws?",
    "filler": r"stands?|stood|stay(?:s|ed)?|and|then|both|ha[sd]|got|show(?:s|ing)|result|cards?"
    r"|dealt?|no ins(?:urance)?",
}
_MARK = re.compile(
    r"(?![ ,]|[2-9AJQK] [^$€£])(?:"  # Passing over these at once doubles the speed.
    rf"(?<![\w$€£])(?P<net>[{_MINUS}+]{_MONEY}|{_CURRENCY}[{_MINUS}+]{NUMBER})"
    rf"(?![\w{SUIT_SIGNS}])"
    rf"|(?P<bet>(?:\b(?:bet|stake|wager)|@)[ :=]*{_MONEY}"
    rf"|(?:\bat )?(?:{_CURRENCY} ?{NUMBER}|(?<!\w){NUMBER} ?{_CURRENCY}(?! ?\d))(?: bet)?)(?!\w)"
    r"|(?P<total>\( *\d+ *\)|(?:=|\btotal:?) *\d+\b)"
    r"|(?P<unseen>\?+)"
    rf"|(?<!\w)(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _WORDS.items())})(?!\w))",
    re.IGNORECASE | re.MULTILINE,
)
SPLIT = re.compile(rf"\b(?:{_WORDS['split']})\b", re.IGNORECASE)
_PRICE_AFTER = re.compile(rf"[ :]*(?:{_CURRENCY}|{NUMBER} ?{_CURRENCY})")
_NUMBERED_ACE = re.compile(r"\b11?\b")
_AMOUNT_AFTER = re.compile(rf"[ :]+({_MONEY})(?=\W*$)", re.MULTILINE)
_PUNCTUATION = re.compile(r"[-+/&():*>=\u2022\u2013\u2014\u2192]|[.!](?!\d)")
_TWO_HANDS = re.compile(r"[/|]")
_PLAIN = {spelt: rank for rank in RANKS for spelt in (rank, rank.lower())} | {"T": "10", "t": "10"}


T = TypeVar("T")


def limited(items: Iterable[T], per_round: int = 1) -> Iterator[T]:
    """The items, up to the limit on rounds. A round may take up `per_round` of them."""
    for count, item in enumerate(items):
        if count == MAX_ROUNDS * per_round:
            raise ReplayError(f"the night is longer than the limit of {MAX_ROUNDS:,} rounds")
        yield item


class Unclear(Exception):
    """Some text cannot be read. By default that is a word which is neither a card nor a mark."""

    def __init__(self, text: str, why: str = "") -> None:
        self.text = text.strip()
        self.why = why or (
            "is not clearly a card, a bet or a result. Write a round like 10 8 vs K Q or"
            " 6 5 9 vs 6 K 4 double bet 25, and put # before a remark."
        )

    def at(self, line: int) -> ReplayError:
        return at_line(line, f"{quoted(self.text)} {self.why}")


def joined(parts: Sequence[Part]) -> Part:
    return reduce(Part.then, parts) if parts else Part()


@lru_cache(maxsize=2**15)
def read_dealer(text: str) -> Part:
    """The dealer's side of a line that holds both sides. Raises Unclear."""
    hand = read_part(text)
    for mark in hand.marks:
        # People tell a round as it went, and then "10 2 vs 10 hit 7" is their own hit.
        may_be_mine = mark.kind == "hit" and mark.text.lower() != "draws"
        if may_be_mine and len(read_part(text[: text.index(mark.text)]).cards) == 1:
            raise Unclear(
                text,
                "does not say who drew. Keep each side's cards together, with yours first:"
                " 10 2 7 vs 10 9.",
            )
    return hand


@lru_cache(maxsize=2**15)  # A night holds the same few hands many times over.
def read_part(text: str, numbered_aces: bool = False) -> Part:
    """The cards and the marks in a piece of text. Raises Unclear.

    With `numbered_aces`, and in any [list], 1 and 11 are aces.
    """
    if len(text) > LONGEST_ROUND:
        raise Unclear(text)
    if plain := _plain_ranks(text):
        return Part(tuple(plain))
    numbered_aces = numbered_aces or "[" in text
    cards: list[str] = []
    marks: list[Mark] = []
    at = 0
    while found := _MARK.search(text, at):
        cards += _cards(text[at : found.start()], cards, numbered_aces)
        kind, at = found.lastgroup, found.end()
        if kind == "unseen":
            cards.append(UNSEEN)
        elif kind != "filler":
            marks += _marks(found, tuple(cards))
        if kind == "insurance" and _PRICE_AFTER.match(text, at):
            raise Unclear(text, "has a price for insurance, which is half the bet. Leave it out.")
        if kind in ("win", "loss", "push") and (amount := _AMOUNT_AFTER.match(text, at)):
            marks.append(Mark("amount", amount[1], read_number(amount[1])))
            at = amount.end()
    cards += _cards(text[at:], cards, numbered_aces)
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
    """The ranks of a text that has only spaces or commas between them. Else none."""
    words = text.replace(",", " ").split()
    return [_PLAIN[word] for word in words] if _PLAIN.keys() >= set(words) else []


def _cards(text: str, before: list[str], numbered_aces: bool) -> list[str]:
    if numbered_aces:
        text = _NUMBERED_ACE.sub("A", text)
    if (plain := _plain_ranks(text)) or not text.strip():
        return plain
    hands = [_ranks(hand) for hand in _TWO_HANDS.split(text)]
    cards = [rank for hand in hands for rank in hand]
    if sum(len(hand) > 1 for hand in hands) > 1:
        raise Unclear(text)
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
