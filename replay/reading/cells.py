"""A sheet's cells that hold no cards, put into the grammar's words."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import cast

from replay.errors import ReplayError, as_option, quoted
from replay.money import MINUS, checked, is_amount, read_amount
from replay.reading.grammar import joined, names_the_dealer, names_the_player, read_part
from replay.written import Kind, Word, Words

_YES_OR_NO = "double", "split", "surrender", "insurance"
WITH_WORDS = "bet", "staked", "result", "moves", *_YES_OR_NO, "notes"
_NOTHING = re.compile(r"[-\u2013\u2014.]*|no?|false|none|n/a|declined|\[\]", re.IGNORECASE)
_LETTERS = {"h": " hit", "s": " stand", "d": " double", "p": " split", "r": " surrender"}
_LETTERS |= {"i": "insurance", "n": "no insurance"}
_EXAMPLES = {"result": "win, loss, push or -25", "moves": "H, S, D, P, R, I or N"}


def is_nothing(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell) or re.fullmatch(r"0(?:[.,]0+)?", cell))


@lru_cache(maxsize=2**10)
def read_cell(role: str, cell: str, heading: str, is_signed: bool) -> Words:
    """Read a bet, a result, the moves, or yes or no. In a signed column, 25 means +25."""
    try:
        return () if _NOTHING.fullmatch(cell) else _read_cell(role, cell, heading, is_signed)
    except ReplayError as error:
        raise ReplayError(
            f"under {quoted(heading)}, {error}. To pass over the column, give"
            f" {as_option(ignore=heading)}."
        ) from None


def _read_cell(role: str, cell: str, heading: str, is_signed: bool) -> Words:
    text = cell.lower()
    if role in ("bet", "staked"):
        return (Word(cast(Kind, role), cell, checked(read_amount(cell, "a bet"), "a bet")),)
    if role in _YES_OR_NO and is_amount(cell):
        value = read_amount(cell, "an amount")
        return (Word(cast(Kind, role), cell, value),) if value else ()
    if role == "result" and is_amount(cell):
        kind: Kind = "net" if is_signed or re.search(f"[{MINUS}+(]", cell) else "amount"
        return (Word(kind, cell, read_amount(cell, "a result")),)
    if role in _YES_OR_NO:
        text = re.sub("^(?:y|yes|true|x|taken|[✓✔])$", role, text)
    elif role == "moves":
        text = re.sub(r"\b(?:[hsdpr]+|i|n)\b", lambda m: "".join(_LETTERS[c] for c in m[0]), text)
    elif role == "result":
        if len(text) > 1 or "winner" in heading.lower():  # Elsewhere P is a push, and D a draw.
            text = "win" if names_the_player(text) else "loss" if names_the_dealer(text) else text
        text = re.sub(r"\b[ptd]\b|^even$", "push", text)
    with suppress(ReplayError):
        cards, words = read_part(text)
        fits = role not in _YES_OR_NO or all(word.kind in (role, "even_money") for word in words)
        if fits and not cards:
            return words
    raise ReplayError(f"{quoted(cell)} is unclear. Write {_EXAMPLES.get(role, 'yes or no')}")


def are_moves(notes: set[str]) -> bool:
    """Tell whether a column's notes say no more than `doubled` or the like."""
    with suppress(ReplayError):
        cards, words = joined(map(read_part, notes))
        kinds = {word.kind for word in words}
        return (
            not cards and set() < kinds <= {*_YES_OR_NO, "even_money"} and min(map(len, notes)) > 1
        )
    return False
