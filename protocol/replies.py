"""What the player says: bytes cut into lines, and the move or the working that a line means."""

import re
from collections import deque
from functools import lru_cache
from typing import Any, NamedTuple

from protocol.rules import HIT, QUIT, STAND, Move

MAX_LINE_BYTES = 1024

MOVES: dict[str, Move] = {"hit": HIT, "h": HIT, "stand": STAND, "s": STAND, "quit": QUIT}
_COUNTS = re.compile(r"-?[0-9]{1,18}(?:\s+-?[0-9]{1,18}){9}")
_NUMBER_LENGTH = 80

OFFER = "answers"
"""The line by which a player that was invited says that it takes questions."""
DONE = "done"
"""The line that ends an answer which has no move."""
NUMBERS = "sum", "pays", "mean", "search", "deck"
"""The lines of working that hold one number."""


class Working(NamedTuple):
    """What a player reports before a move. Each field but `soft` is named after its line.

    A number is kept as the player printed it: `None` or `nan` is a wrong number, and no fault.
    """

    sum: str | None = None
    soft: bool | None = None
    left: tuple[int, ...] | None = None
    """Indexed like `Position.left`. A faulty count may be negative."""
    pays: str | None = None
    mean: str | None = None
    search: str | None = None
    deck: str | None = None

    def lines(self) -> bytes:
        """Write the lines that `parse_working` reads back as this."""
        kind = {True: " soft", False: " hard", None: ""}[self.soft]
        values = {
            "sum": None if self.sum is None else self.sum + kind,
            "left": self.left and " ".join(map(str, self.left[1:])),
            "pays": self.pays,
            "mean": self.mean,
            "search": self.search,
            "deck": self.deck,
        }
        said = (f"{word} {value}\n" for word, value in values.items() if value is not None)
        return "".join(said).encode()


NO_WORKING = Working()


@lru_cache(maxsize=256)  # The same few lines come over and over.
def parse_reply(line: bytes) -> Move | None:
    """Give the move that a line means, or None if it is not a move."""
    return MOVES.get(_tidy(line).lower())


def says(line: bytes, word: str) -> bool:
    """Tell whether a line is just this word, however it is spaced or capitalized."""
    return _tidy(line).lower() == word


def parse_working(line: bytes, before: Working) -> Working | None:
    """Add what a line reports to `before`. Give None if it is not working, or comes twice."""
    word, fields = _working_in(line)
    return before._replace(**fields) if fields and getattr(before, word) is None else None


@lru_cache(maxsize=256)  # The sums, the rewards and the moves come over and over.
def _working_in(line: bytes) -> tuple[str, dict[str, Any]]:
    """Give a line's first word, and the fields of Working that it gives, if any."""
    word, *rest = _tidy(line).split() or [""]
    word = word.lower()
    fields: dict[str, Any] = {}
    if word == "sum" and rest and rest[-1].lower() in ("soft", "hard"):
        fields["soft"] = rest.pop().lower() == "soft"
    if word in NUMBERS:
        fields[word] = " ".join(rest)[:_NUMBER_LENGTH]
    elif word == "left" and _COUNTS.fullmatch(" ".join(rest)):
        fields[word] = (0, *map(int, rest))
    return word, fields


def _tidy(line: bytes) -> str:
    return line.decode(errors="replace").strip().removeprefix("\ufeff").strip()


class Lines(deque[bytes]):
    """A queue of the lines in some bytes, however those were split on the way.

    Blank lines are dropped. A line that passes MAX_LINE_BYTES is queued at once, without waiting
    for its end, and whoever takes it must refuse it.
    """

    unfinished = b""

    def feed(self, data: bytes) -> None:
        """Take more bytes. `b""` is the end of input, which also ends an unfinished line."""
        *whole, self.unfinished = (self.unfinished + (data or b"\n")).split(b"\n")
        if len(self.unfinished.removesuffix(b"\r")) > MAX_LINE_BYTES:
            whole.append(self.unfinished)
            self.unfinished = b""
        lines = (line.removesuffix(b"\r") for line in whole if line)
        self.extend(line for line in lines if len(line) > MAX_LINE_BYTES or _tidy(line))
