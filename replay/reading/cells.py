"""What one cell of a sheet says: cards, a bet, a result, the moves, or yes or no."""

import re
from contextlib import suppress
from functools import lru_cache

from replay.money import difference
from replay.reading.cards import without_comment
from replay.reading.columns import names_the_dealer, names_the_player
from replay.reading.words import LONGEST_ROUND, NUMBER, Unclear, read_number, read_part
from replay.written import Kind, Mark

FLAGS: tuple[Kind, ...] = ("double", "split", "surrender", "insurance")
"""The moves that change the money. Each may have a column of yes and no."""
_NOTHING = re.compile(r"[-\u2013\u2014.]*|no?|false|none|n/a", re.IGNORECASE)
_YES = re.compile(r"y|yes|true|x|[✓✔]", re.IGNORECASE)
_AMOUNT = re.compile(r"([-+\u2212\u2013(]?) ?[$€£]? ?(-?)([\d.,]+) ?[$€£]?\)?")
_LETTERS = {"h": "hit", "s": "stand", "d": "double", "p": "split", "r": "surrender"}
_LETTERS |= {"i": "insurance", "n": "no insurance"}
_MOVE = re.compile("doubl|dbl|split|surr|insur", re.IGNORECASE)
_PUSHES = ("p", "t", "d", "even")
_NEXT_HAND = re.compile(r"\] *, *\[|/|\band\b")

Marks = tuple[Mark, ...]


@lru_cache(maxsize=2**15)
def card_cell(cell: str) -> str:
    """The text of a cell for cards. It is empty for a 0 or a dash, which stand for no card."""
    text = without_comment(cell).removesuffix(".0")
    return "" if text == "0" or _NOTHING.fullmatch(text) else text


def is_an_amount(cell: str) -> bool:
    """Whether a cell holds only a number without a sign, as a bet does."""
    with suppress(Unclear):
        amount = _amount(cell[:LONGEST_ROUND])
        return amount is not None and amount.kind == "amount"
    return False


def mentions_a_move(cell: str) -> bool:
    """Whether a cell speaks of a move that changes the money."""
    return bool(_MOVE.search(cell) or _moves_alone(cell))


@lru_cache(maxsize=2**10)
def read_cell(role: str, heading: str, cell: str, hands: int) -> tuple[Marks, ...]:
    """The cell's marks: for each of `hands` hands if it lists as many, or else for the round.

    Raises Unclear.
    """
    text = without_comment(cell[:LONGEST_ROUND]).strip().lower()
    if role == "notes":
        return (_moves_alone(cell) or (Mark("remark", cell),),)
    if _NOTHING.fullmatch(text):
        return ((),)
    if role == "moves":
        each = _NEXT_HAND.split(text)
        return tuple(map(_moves, each if len(each) == hands else [text]))
    amount = _amount(text)
    if role == "result":
        return ((amount,) if amount else _result(heading, text),)
    if role in ("bet", "staked"):
        if amount and amount.kind == "amount":
            return ((Mark("bet" if role == "bet" else "staked", cell, amount.value),),)
        marks = () if amount else _words(text)
        if not marks:
            raise Unclear(cell)
        return (marks,)
    flag = next(kind for kind in FLAGS if kind == role)
    if amount:
        return ((Mark(flag, cell, amount.value),) if amount.value else (),)
    return ((Mark(flag, cell),) if _YES.fullmatch(text) else _words(text),)


def _amount(text: str) -> Mark | None:
    """A cell that is only an amount: `25`, `$1,000`, `1 000,50 €`, `-10` or `(10.00)`."""
    found = _AMOUNT.fullmatch(re.sub(r"\s(?=\d{3}\b)|\s(?=\D)", "", text))
    if not found:
        return None
    sign, digits = found[1] + found[2], re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", found[3])
    if not re.fullmatch(NUMBER, digits):
        raise Unclear(text)
    value = read_number(digits)
    if not sign:
        return Mark("amount", text, value)
    return Mark("net", text, value if sign == "+" else difference(0, value))


@lru_cache(maxsize=2**10)
def _moves_alone(cell: str) -> Marks:
    """The moves of a note that says no more than `doubled` or the like."""
    with suppress(Unclear):
        if len(cell) > 1:  # A lone D is more likely a suit or an initial.
            return tuple(
                m for m in _words(cell[:LONGEST_ROUND]) if m.kind in (*FLAGS, "even_money")
            )
    return ()


def _moves(text: str) -> Marks:
    def in_words(letters: re.Match[str]) -> str:
        return " ".join(_LETTERS[letter] for letter in letters[0])

    return _words(re.sub(r"\b(?:[hsdpr]+|i|n)\b", in_words, text))


def _result(heading: str, text: str) -> Marks:
    if text in _PUSHES and heading.strip(" :").lower() != "winner":
        return (Mark("push", text),)
    if names_the_player(text):
        return (Mark("win", text),)
    if names_the_dealer(text):
        return (Mark("loss", text),)
    return _words(re.sub(r"\b[ptd]\b", "push", text))


def _words(text: str) -> Marks:
    cards, marks = read_part(text)
    if cards:
        raise Unclear(text)
    return marks
