"""The lines exchanged with a player: the last few in memory, and all of them in a log."""

from collections import deque
from typing import TextIO

from protocol.text import printable, shorten

_LAST_LINES = 8
_WIDTH = 100


class Transcript:
    def __init__(self, log: TextIO | None = None) -> None:
        self._log = log
        self._log_error: OSError | None = None
        self._recent: deque[tuple[str, bytes]] = deque(maxlen=_LAST_LINES)

    def add(self, direction: str, lines: bytes) -> None:
        """Record lines from the dealer (`>`) or from the player (`<`)."""
        self._recent.append((direction, lines))
        if self._log and not self._log_error:
            try:
                self._log.writelines(f"{line}\n" for line in _with_direction(direction, lines))
            except OSError as error:  # A full disk should not cost the run.
                self._log_error = error

    def close_log(self) -> OSError | None:
        """What kept the log from being written whole, if anything."""
        try:
            if self._log:
                self._log.close()
        except OSError as error:
            return error
        return self._log_error

    def last_lines(self) -> list[str]:
        lines = [line for entry in self._recent for line in _with_direction(*entry)]
        return [shorten(line, _WIDTH) for line in lines[-_LAST_LINES:]]


def _with_direction(direction: str, lines: bytes) -> list[str]:
    return [f"{direction} {printable(line)}" for line in lines.removesuffix(b"\n").split(b"\n")]
