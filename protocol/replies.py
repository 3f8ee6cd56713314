"""What the player says: bytes cut into lines, and the move or the working that a line means."""

import re
from collections import deque
from functools import lru_cache
from typing import Any, NamedTuple

from protocol.rules import HIT, QUIT, STAND, Move

MAX_LINE_BYTES = 1024

MOVES: dict[str, Move] = {"hit": HIT, "h": HIT, "stand": STAND, "s": STAND, "quit": QUIT}
_PLAIN = {word.encode(): move for word, move in MOVES.items()}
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
        """The lines that `parse_working` reads back as this."""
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


class LineTooLong(Exception):
    """A line passed the limit. `start` is how it began."""

    def __init__(self, start: bytes) -> None:
        super().__init__(start)
        self.start = start


def parse_reply(line: bytes) -> Move | None:
    """The move that a line means, or None if it is not a move."""
    return _PLAIN.get(line) or MOVES.get(_tidy(line).lower())


def says(line: bytes, word: str) -> bool:
    """Whether a line is just this word, however it is spaced or capitalized."""
    return _tidy(line).lower() == word


def parse_working(line: bytes, before: Working) -> Working | None:
    """`before`, with what the line adds. None if the line is not working, or comes twice."""
    word, fields = _working_in(line)
    return before._replace(**fields) if fields and getattr(before, word) is None else None


@lru_cache(maxsize=256)  # The sums, the rewards and the moves come over and over.
def _working_in(line: bytes) -> tuple[str, dict[str, Any]]:
    """A line's first word, and the fields of Working that it gives, if any."""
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


class Lines:
    """Cuts bytes into lines however they were split on the way, dropping the blank ones."""

    def __init__(self) -> None:
        self._whole: deque[bytes] = deque()
        self.unfinished = b""

    def feed(self, data: bytes) -> None:
        """Take more bytes. `b""` is the end of input, which also ends an unfinished line."""
        lines = (self.unfinished + (data or b"\n")).split(b"\n")
        self.unfinished = lines.pop()
        self._whole += lines

    def pop(self) -> bytes | None:
        """The next line that is not blank, or None until more is fed."""
        while self._whole:
            line = self._whole.popleft()
            if line in _PLAIN:
                return line
            line = _within_limit(line)
            if line and _tidy(line):
                return line
        if self.unfinished:
            _within_limit(self.unfinished)
        return None


def _within_limit(line: bytes) -> bytes:
    line = line.removesuffix(b"\r")
    if len(line) > MAX_LINE_BYTES:
        raise LineTooLong(line[:MAX_LINE_BYTES])
    return line
