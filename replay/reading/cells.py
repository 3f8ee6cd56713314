"""One cell of a sheet that holds no cards: a bet, a result, the moves, or yes or no."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import cast

from replay.errors import ReplayError, Unclear, columns_option, quoted
from replay.money import MINUS, checked, is_amount, read_amount
from replay.reading.grammar import names_the_dealer, names_the_player
from replay.reading.prose import is_nothing
from replay.reading.words import read_part
from replay.rounds import Kind, Word, Words

_YES_OR_NO = ("double", "split", "surrender", "insurance")
WORD_ROLES = ("bet", "staked", "result", "moves", *_YES_OR_NO, "notes")
"""The roles of the columns that `read_cell` reads."""
# A letter is clear here, where its column says that it is a move.
_MOVE_OF_LETTER = {
    "h": "hit",
    "s": "stand",
    "d": "double",
    "p": "split",
    "r": "surrender",
    "i": "insurance",
    "n": "no insurance",
}
_EXAMPLES = {
    "bet": "an amount",
    "staked": "an amount",
    "result": "win, loss, push or -25",
    "moves": "words, or H, S, D, P, R, I or N",
    "notes": "only moves",
}


@lru_cache(maxsize=2**10)  # A column holds the same few cells many times over.
def read_cell(role: str, cell: str, heading: str, is_signed: bool) -> Words:
    """Read a cell of a column with this role, or raise Unclear. If it `is_signed`, 25 means +25."""
    advice = (
        f"Write {_EXAMPLES.get(role, 'yes or no')}. To pass over the column, give"
        f" {columns_option(ignore=heading)}."
    )
    try:
        words = _amount(role, cell, is_signed) if is_amount(cell) else _words(role, cell, heading)
    except ReplayError as error:
        raise Unclear(f"under {quoted(heading)}, {error}", advice) from None
    if words is None:
        raise Unclear(f"a cell under {quoted(heading)} is unclear", advice, quoted(cell))
    return words


def is_negative(cell: str) -> bool:
    return is_amount(cell) and bool(re.match(rf"\D*[{MINUS}(]", cell))


def _amount(role: str, cell: str, is_signed: bool) -> Words | None:
    amount = read_amount(cell, "an amount")
    if role == "result":
        has_a_sign = is_signed or "+" in cell[:2] or is_negative(cell)
        return (Word("net" if has_a_sign else "amount", cell, amount),)
    if role in ("bet", "staked"):
        return (Word(cast(Kind, role), cell, checked(amount, "a bet")),)
    if not amount:
        return ()
    return (Word(cast(Kind, role), cell, amount),) if role in _YES_OR_NO else None


def _words(role: str, cell: str, heading: str) -> Words | None:
    if is_nothing(cell):
        return ()
    if role in ("bet", "staked"):
        return None
    with suppress(Unclear):
        cards, words = read_part(_spelled_out(role, cell.lower(), heading))
        fits = role not in _YES_OR_NO or all(word.kind in (role, "even_money") for word in words)
        if fits and not cards:
            return words
    return None


def _spelled_out(role: str, text: str, heading: str) -> str:
    """Put a column's short forms into the words of a round."""
    if role in _YES_OR_NO:
        return re.sub(f"^(?:y|yes|true|x|taken|[✓✔]|{role[0]})$", role, text)
    if role == "moves":
        return re.sub(r"\b(?:[hsdpr]+|i|n)\b", _moves_of_letters, text)
    if role != "result":
        return text
    if len(text) > 1 or "winner" in heading.lower():  # Elsewhere P is a push, and D a draw.
        if names_the_player(text):
            return "win"
        if names_the_dealer(text):
            return "loss"
    return re.sub(r"\b[ptd]\b|^even$", "push", text)


def _moves_of_letters(letters: re.Match[str]) -> str:
    if letters[0] == "dd":  # It is "double down", and not two doubles.
        return "double"
    return " ".join(_MOVE_OF_LETTER[letter] for letter in letters[0])
