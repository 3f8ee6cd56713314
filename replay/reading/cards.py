"""Cards as people write them. What is not clearly cards is refused, never skipped or guessed."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from protocol.cards import RANKS, SUIT_SYMBOLS
from replay.errors import ReplayError, quoted

T = TypeVar("T")

LONGEST_TITLE = 2000
_MAX_ROUNDS = 25_000
_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANK_OF = {
    **dict(zip(_WORDS.split(), RANKS, strict=True)),
    **{rank.lower(): rank for rank in RANKS},
    "t": "10",
}

_BETWEEN = r"""\s,;|"'\u2018\u2019\u201c\u201d\[\]\u200b\ufeff\x1a"""
_RANK = "(?a:10|[2-9atjqk])"
RANK_WORD = f"(?a:{'|'.join(_WORDS.split())})"
SUIT_SIGNS = "".join(SUIT_SYMBOLS.values()) + "♧♢♡♤"
_SYMBOL = f"(?:[{SUIT_SIGNS}][\ufe0e\ufe0f]?)"
_SUIT_WORD = f"(?:{'|'.join(suit + '?' for suit in SUIT_SYMBOLS)})"
_SUIT_AFTER = rf"(?:(?:\s+of)?\s+(?:{_SUIT_WORD}|{_SYMBOL})|{_SYMBOL})"
_ENDS = f"(?![^{_BETWEEN}])"

_TOKEN = re.compile(
    rf"(?:(?P<one>{_RANK}|{RANK_WORD}){_SUIT_AFTER}?{_ENDS}|(?P<run>[^{_BETWEEN}]+))?[{_BETWEEN}]*",
    re.IGNORECASE,
)
# A spreadsheet's error value starts with # too, but stands where a card or a row was.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,12}[!?])")
# Each letter could be a card, but "a king" and "Kat" are more likely not two or three.
_PROSE = re.compile(rf"(?:a +(?i:{RANK_WORD})|[ATJQK][atjqk]{{2,}}){_ENDS}")
_CONTENT = re.compile(r"[^ \t\n,;|]")
_ORNAMENT = r'[-=*_()\[\],;|"\s.!]*'
_SHUFFLE = re.compile(
    rf"{_ORNAMENT}(?:(?:dealer |deck |shoe )?(?:re-?)?shuffle[ds]?|new (?:shoe|deck)){_ORNAMENT}",
    re.IGNORECASE,
)
_IN_A_RUN = re.compile(rf"(?P<rank>{_RANK})(?P<letter>[cdhs])?|{_SYMBOL}|.", re.IGNORECASE)


class NotACard(ReplayError):
    word: str


class TextLines:
    """A text's lines with their numbers, less those that hold only spaces and separators."""

    def __init__(self, text: str) -> None:
        text = text.removeprefix("\ufeff").replace("\0", " ")
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") + "\n"

    def __iter__(self) -> Iterator[tuple[int, str]]:
        # Searching for the next content makes millions of empty rows cost little.
        text, number, end = self.text, 1, 0
        while content := _CONTENT.search(text, end):
            start = text.rfind("\n", 0, content.start()) + 1
            number += text.count("\n", end, start)
            end = text.index("\n", start)
            yield number, text[start:end]


def limited(items: Iterable[T], per_round: int = 1) -> Iterator[T]:
    """Pass on the items, up to the limit on rounds. A round may take up `per_round` of them."""
    for count, item in enumerate(items):
        if count == _MAX_ROUNDS * per_round:
            raise ReplayError(f"the night is longer than the limit of {_MAX_ROUNDS:,} rounds")
        yield item


def without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0] if "#" in text else text


def is_comment(line: str) -> bool:
    return "#" in line and bool(_COMMENT.match(line.lstrip().removeprefix('"')))


def is_shuffle(line: str) -> bool:
    """Tell whether a line or a row says only that the cards were shuffled."""
    return len(line) < LONGEST_TITLE and bool(_SHUFFLE.fullmatch(line))


def is_cards(text: str) -> bool:
    try:
        return bool(list(ranks_in(without_comment(text[:LONGEST_TITLE]), 0)))
    except ReplayError:
        return False


def count_cards(text: str) -> int:
    """Count the words of any text that read as cards."""
    return sum(map(is_cards, re.split(r"[\s,;|]+", text[:LONGEST_TITLE])))


def ranks_in(text: str, line: int, column: int = 1) -> Iterator[str]:
    """Read the ranks in a piece of one line, which begins at `column`."""
    for token in _TOKEN.finditer(text):
        if words := _PROSE.match(text, token.start()):
            raise _not_a_card(words[0], line, column + token.start())
        if token["one"]:
            yield _RANK_OF[token["one"].lower()]
        elif token["run"]:
            yield from _run(token["run"], line, column + token.start())


def _run(word: str, line: int, column: int) -> Iterator[str]:
    """Read cards with nothing between them, as in `A10KJ` or `AsTh`."""
    lettered: set[bool] = set()
    ranks = symbols = 0
    for part in _IN_A_RUN.finditer(word):
        if part["rank"]:
            ranks += 1
            lettered.add(bool(part["letter"]))
            yield _RANK_OF[part["rank"].lower()]
        elif re.fullmatch(_SYMBOL, part[0]):
            symbols += 1
        else:
            offset = part.start() if ranks > 3 else 0  # In a long run, point at the very spot.
            raise _not_a_card(word[offset:], line, column + offset)
    # Suit letters on only some cards is what words look like: "Task" is not T, As, K.
    if symbols > ranks or (len(lettered) > 1 and not symbols):
        raise _not_a_card(word, line, column)


def _not_a_card(word: str, line: int, column: int) -> NotACard:
    error = NotACard(
        f"line {line}, column {column}: {quoted(word)} is not clearly a card. Write A, 2 to 10,"
        " J, Q or K, and put # before a remark."
    )
    error.word = word
    return error
