"""Cards as people write them. What is not clearly cards is refused, never skipped or guessed."""

import re
from collections.abc import Iterator

from protocol.cards import RANKS, SUIT_SYMBOLS
from replay.errors import ReplayError, quoted

_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANK_OF = {
    **dict(zip(_WORDS.split(), RANKS, strict=True)),
    **{rank.lower(): rank for rank in RANKS},
    "t": "10",
}

_BETWEEN = r"""\s,;|"'\u2018\u2019\u201c\u201d\[\]\u200b\ufeff\x1a"""
_RANK = "(?a:10|[2-9atjqk])"
_RANK_WORD = f"(?a:{'|'.join(_WORDS.split())})"
_SYMBOL = f"(?:[{''.join(SUIT_SYMBOLS.values())}♧♢♡♤][\ufe0e\ufe0f]?)"
_SUIT_WORD = f"(?:{'|'.join(suit + '?' for suit in SUIT_SYMBOLS)})"
_SUIT_AFTER = rf"(?:(?:\s+of)?\s+(?:{_SUIT_WORD}|{_SYMBOL})|{_SYMBOL})"
_ENDS = f"(?![^{_BETWEEN}])"

_TOKEN = re.compile(
    rf"(?P<one>{_RANK}|{_RANK_WORD}){_SUIT_AFTER}?{_ENDS}|[^{_BETWEEN}]+", re.IGNORECASE
)
# A spreadsheet's error value starts with # too, but stands where a card or a row was.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,12}[!?])")
# Each letter could be a card, but "a king" and "Kat" are more likely not two or three.
_PROSE = re.compile(rf"(?:a +(?i:{_RANK_WORD})|[ATJQK][atjqk]{{2,}}){_ENDS}")
_IN_A_RUN = re.compile(rf"(?P<rank>{_RANK})(?P<letter>[cdhs])?|{_SYMBOL}|.", re.IGNORECASE)


def without_comment(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0]


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line.lstrip().removeprefix('"')))


def ranks_in(text: str, line: int, column: int = 1) -> Iterator[str]:
    """The ranks in a piece of one line, which begins at `column`."""
    for token in _TOKEN.finditer(text):
        if words := _PROSE.match(text, token.start()):
            raise not_a_card(words[0], line, column + token.start())
        if token["one"]:
            yield _RANK_OF[token["one"].lower()]
        else:
            yield from _run(token[0], line, column + token.start())


def _run(word: str, line: int, column: int) -> Iterator[str]:
    """Cards with nothing between them, as in `A10KJ` or `AsTh`."""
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
            raise not_a_card(word[offset:], line, column + offset)
    # Suit letters on only some cards is what words look like: "Task" is not T, As, K.
    if symbols > ranks or (len(lettered) > 1 and not symbols):
        raise not_a_card(word, line, column)


def not_a_card(text: str, line: int, column: int) -> ReplayError:
    return ReplayError(
        f"line {line}, column {column}: {quoted(text)} is not clearly a card. Write A, 2 to 10,"
        " J, Q or K, and put # before a remark."
    )
