"""What the player says: a stream of bytes cut into lines, and the move that a line means."""

import re
from collections import deque

from protocol.rules import HIT, QUIT, STAND, Move

MAX_LINE_BYTES = 1024

MOVES: dict[str, Move] = {"hit": HIT, "h": HIT, "stand": STAND, "s": STAND, "quit": QUIT}
_PLAIN = {word.encode(): move for word, move in MOVES.items()}
_COUNTS = re.compile(r"left(?:\s+-?[0-9]{1,18}){10}", re.IGNORECASE)


class LineTooLong(Exception):
    """A line passed the limit. `start` is how it began."""

    def __init__(self, start: bytes) -> None:
        super().__init__(start)
        self.start = start


def parse_reply(line: bytes) -> Move | None:
    """The move that a line means, or None if it is not a move."""
    return _PLAIN.get(line) or MOVES.get(_tidy(line).lower())


def parse_counts(line: bytes) -> tuple[int, ...] | None:
    """What a `left` line says, indexed like `Position.left`. A faulty count may be negative."""
    text = _tidy(line)
    return (0, *map(int, text.split()[1:])) if _COUNTS.fullmatch(text) else None


def counts_line(left: tuple[int, ...]) -> bytes:
    return f"left {' '.join(map(str, left[1:]))}\n".encode()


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
