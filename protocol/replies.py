"""What the player says: bytes cut into lines, and the move or the working that a line means."""

import re
from collections import deque
from collections.abc import Mapping
from functools import lru_cache

from protocol.parts import HAND, PARTS, TRAINED
from protocol.rules import HIT, QUIT, STAND, Move

MAX_LINE_BYTES = 1024

MOVES: dict[str, Move] = {"hit": HIT, "h": HIT, "stand": STAND, "s": STAND, "quit": QUIT}
_COUNTS = re.compile(r"-?[0-9]{1,18}(?: -?[0-9]{1,18}){9}")
_NUMBER_LENGTH = 90

OFFER = "answers"
"""The line by which a player that was invited says that it takes questions."""
DONE = "done"
"""The line that ends an answer which has no move."""

Working = Mapping[str, str]
"""What a player reports: the rest of each line by its first word, as in `{"sum": "17 soft"}`.

A number is kept as the player printed it: `None` or `nan` is a wrong number, and no fault.
"""

LINES_WITH_A_MOVE = frozenset(name for name, part in PARTS.items() if part.comes_with_moves)
LINES_IN_AN_ANSWER = frozenset([*PARTS, TRAINED, HAND])


@lru_cache(maxsize=256)  # The same few lines come over and over.
def parse_reply(line: bytes) -> Move | None:
    """Give the move that a line means, or None if it is not a move."""
    return MOVES.get(_tidy(line).lower())


def says(line: bytes, word: str) -> bool:
    """Tell whether a line is just this word, however it is spaced or capitalized."""
    return _tidy(line).lower() == word


@lru_cache(maxsize=256)  # The sums, the rewards and the moves come over and over.
def parse_working(line: bytes) -> tuple[str, str] | None:
    """Split a line of working into its name and its text. Give None for any other line."""
    first, *rest = _tidy(line).split() or [""]
    name = first.lower()
    if name not in LINES_IN_AN_ANSWER:
        return None
    text = " ".join(rest)
    form = PARTS[name].form if name in PARTS else "numbers"
    if form == "counts" and not _COUNTS.fullmatch(text):
        return None
    return name, text[:_NUMBER_LENGTH] if form == "number" else text


def lines_of(working: Working) -> bytes:
    """Write the lines that `parse_working` reads back as this working."""
    return "".join(f"{name} {text}\n" for name, text in working.items()).encode()


def counts_in(working: Working) -> tuple[int, ...] | None:
    """Give the reported counts, indexed like `Position.left`. A faulty one may be negative."""
    text = working.get("left")
    return (0, *map(int, text.split())) if text else None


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
