"""The lines exchanged with a player: the last few in memory, and all of them in a log."""

from collections import deque
from typing import TextIO

from protocol.text import printable, shorten

_LAST_LINES = 8
_WIDTH = 100

Entry = tuple[str, bytes]
"""Some lines, after `>` if they are the dealer's or `<` if they are the player's."""


class Transcript(deque[Entry]):
    """The latest entries of a run."""

    def __init__(self) -> None:
        super().__init__(maxlen=_LAST_LINES)

    def last_lines(self) -> list[str]:
        lines = [line for entry in self for line in _with_direction(*entry)]
        return [shorten(line, _WIDTH) for line in lines[-_LAST_LINES:]]


class Log(Transcript):
    """A transcript that also writes every entry to a file."""

    def __init__(self, file: TextIO) -> None:
        super().__init__()
        self._file = file
        self._error: OSError | None = None

    def append(self, entry: Entry) -> None:
        super().append(entry)
        if not self._error:
            try:
                self._file.writelines(f"{line}\n" for line in _with_direction(*entry))
            except OSError as error:  # A full disk should not cost the run.
                self._error = error

    def close(self) -> OSError | None:
        """Close the file, and return what kept it from being written whole, if anything."""
        try:
            self._file.close()
        except OSError as error:
            return error
        return self._error


def _with_direction(direction: str, lines: bytes) -> list[str]:
    return [f"{direction} {printable(line)}" for line in lines.removesuffix(b"\n").split(b"\n")]
