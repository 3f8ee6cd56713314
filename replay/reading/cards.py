"""Cards as people write them. What is not clearly cards is refused, never skipped or guessed."""

import re
from collections.abc import Iterator

from protocol.cards import RANKS, SUIT_SYMBOLS
from replay.errors import ReplayError, quoted

Lines = list[tuple[int, str]]
"""Some of a text's lines, each with its number."""

LONGEST_TITLE = 2000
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
_ORNAMENT = r'[-=*_()\[\],;|"\s.!]*'
_SHUFFLE = re.compile(
    rf"{_ORNAMENT}(?:(?:dealer |deck |shoe )?(?:re-?)?shuffle[ds]?|new (?:shoe|deck|dealer)"
    rf"|shoe #?\d+:?){_ORNAMENT}",
    re.IGNORECASE,
)
_IN_A_RUN = re.compile(rf"(?P<rank>{_RANK})(?P<letter>[cdhs])?|{_SYMBOL}|.", re.IGNORECASE)


class NotACard(Exception):
    """A word is not clearly cards. `column` is where it begins, counted from 1."""

    def __init__(self, word: str, column: int) -> None:
        super().__init__(word, column)
        self.word = word
        self.column = column


def without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0] if "#" in text else text


def is_comment(line: str) -> bool:
    return "#" in line and bool(_COMMENT.match(line.lstrip().removeprefix('"')))


def is_shuffle(line: str) -> bool:
    """Tell whether a line or a row says only that the cards, or the dealer, are fresh."""
    return len(line) < LONGEST_TITLE and bool(_SHUFFLE.fullmatch(line))


def is_cards(text: str) -> bool:
    try:
        return bool(list(ranks_in(without_comment(text[:LONGEST_TITLE]))))
    except NotACard:
        return False


def count_cards(text: str) -> int:
    """Count the words of any text that read as cards."""
    return sum(map(is_cards, re.split(r"[\s,;|]+", text[:LONGEST_TITLE])))


def ranks_in_list(lines: Lines) -> Iterator[str]:
    """Read a plain list of cards."""
    for number, line in lines:
        text = without_comment(line)
        if is_shuffle(text):
            continue
        try:
            yield from ranks_in(text)
        except NotACard as error:
            raise ReplayError(
                f"line {number}, column {error.column}: {quoted(error.word)} is not clearly a card."
                " Write A, 2 to 10, J, Q or K, and put # before a remark."
            ) from None


def ranks_in(text: str) -> Iterator[str]:
    """Read the ranks in one line, or raise NotACard."""
    for token in _TOKEN.finditer(text):
        if words := _PROSE.match(text, token.start()):
            raise NotACard(words[0], 1 + token.start())
        if token["one"]:
            yield _RANK_OF[token["one"].lower()]
        elif token["run"]:
            yield from _run(token["run"], 1 + token.start())


def _run(word: str, column: int) -> Iterator[str]:
    """Read cards with nothing between them, as in `A10KJ` or `AsTh`."""
    has_suit_letter: set[bool] = set()
    ranks = 0
    symbols = 0
    for part in _IN_A_RUN.finditer(word):
        if part["rank"]:
            ranks += 1
            has_suit_letter.add(bool(part["letter"]))
            yield _RANK_OF[part["rank"].lower()]
        elif re.fullmatch(_SYMBOL, part[0]):
            symbols += 1
        else:
            offset = part.start() if ranks > 3 else 0  # In a long run, point at the very spot.
            raise NotACard(word[offset:], column + offset)
    # Suit letters on only some cards is what words look like: "Task" is not T, As, K.
    if symbols > ranks or (len(has_suit_letter) > 1 and not symbols):
        raise NotACard(word, column)
