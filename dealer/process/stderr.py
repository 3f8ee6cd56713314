"""What a child writes to stderr: taken in so that it never blocks, and searched for its errors.

A player writes all that is searched here, so each pattern must take time in proportion to the text.
"""

import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from protocol.text import printable, shorten

_KEPT_BYTES = 2**15
_KEPT_LINES = 15
_SUMMARY_LINES, _SUMMARY_EXCEPTIONS = 5, 3
_MOST_REPEATS = 3
_WIDTH = 300

_COMPILER_ERROR = r"(?m)^.*:[0-9]+: (?:fatal )?error: .*"
_LINKER_ERROR = (
    r"(?:multiple definition of|duplicate symbol|undefined (?:reference to|symbol:)) [^;\n]*"
)
# It is known by its name, or by its place: before Java's and Node's frames, or after Python's.
_EXCEPTION = (
    r'(?m)^(?:Exception in thread ".*?" |Caused by: |\t)?'
    r"((?:[\w.$]*(?:Error|Exception)\b|(?<!\t)(?=\w.*\n[ \t]+at )).*)"
    r'|^  File ".*\n(?:    .*\n){0,9}(\w.*)'
)


class Stderr:
    """Keeps the end of a child's stderr, and the lines that name its last exceptions.

    It comes through a pipe, which a thread drains, or else goes to a `spool` file. Only a file
    shows just what was written before a reply. All text is made printable and `tidy`.
    """

    def __init__(
        self, *, echo: bool = False, spool: Path | None = None, tidy: Callable[[str], str] = str
    ) -> None:
        self._echo = echo
        self._spool = spool
        self._tidy = tidy
        self._tail = self._new = b""
        self._earlier_exceptions: list[str] = []
        self._thread: threading.Thread | None = None
        self._spooled: IO[bytes] | None = None

    def open(self) -> IO[bytes]:
        """Return the end to give to the child."""
        if self._spool:
            sink = self._spool.open("xb")
            self._spooled = self._spool.open("rb")  # Now, before the child can move the file.
            return sink
        ours, theirs = os.pipe()
        self._thread = threading.Thread(target=self._drain, args=(ours,), daemon=True)
        self._thread.start()
        return open(theirs, "wb")

    def close(self) -> None:
        """Take in the last words of a child that has ended."""
        self._catch_up()
        if self._spooled:
            self._spooled.close()

    def last_lines(self) -> str:
        """Return the end of the text, with the line of its last exception."""
        self._catch_up()
        return self._brief(self._tail, _KEPT_LINES, 1, self._earlier_exceptions)

    def summary(self) -> str:
        """Return a few lines on all that a run printed, or nothing if it printed nothing."""
        self._catch_up()
        earlier = self._earlier_exceptions
        return self._brief(self._tail, _SUMMARY_LINES, _SUMMARY_EXCEPTIONS, earlier)

    def new_lines(self) -> str:
        """Return the end of what has been spooled since the last call."""
        self._catch_up()
        new, self._new = self._new, b""
        return self._brief(new, _KEPT_LINES, 1) if new else ""

    def _brief(self, data: bytes, lines: int, errors: int, earlier: Sequence[str] = ()) -> str:
        """Keep the last `lines`, with repeats folded, and the last `errors` exceptions' lines."""
        text = _decoded(data).strip("\n")
        every = text.rstrip().split("\n")
        folded = _folded(every) if len(every) > lines else every
        shown = folded[-lines:]
        if earlier or len(folded) > lines:
            named = _last_exceptions(text, errors, earlier)
            lost = [line for line in named if not any(line in each for each in shown)]
            shown = [*lost, "(lines left out)" if lost else "(earlier lines left out)", *shown]
        return "\n".join(shorten(self._tidy(printable(line, keep="\t")), _WIDTH) for line in shown)

    def _catch_up(self) -> None:
        if self._thread:
            self._thread.join(1)
        elif (spooled := self._spooled) and not spooled.closed:
            end = os.fstat(spooled.fileno()).st_size  # The child may be writing on.
            while spooled.tell() < end and (data := spooled.read(_KEPT_BYTES)):
                self._take(data)
                self._new = self._new[-_KEPT_BYTES:] + data

    def _drain(self, pipe: int) -> None:
        with open(pipe, "rb", buffering=0) as stream:
            while data := stream.read(_KEPT_BYTES):
                self._take(data)
                if self._echo:
                    text = printable(_decoded(data), keep="\n\t")
                    with suppress(OSError):
                        print(text, end="", file=sys.stderr, flush=True)

    def _take(self, data: bytes) -> None:
        tail = self._tail + data
        if len(tail) > 2 * _KEPT_BYTES:
            self._earlier_exceptions = _last_exceptions(
                _decoded(tail), _SUMMARY_EXCEPTIONS, self._earlier_exceptions
            )
            tail = tail[-_KEPT_BYTES:]
            tail = tail.partition(b"\n")[2] or tail
        self._tail = tail


def last_exception(stderr: str) -> str:
    """Find the last line that names an exception, such as `KeyError: 'x'`, if there is one."""
    return "".join(_last_exceptions(stderr, 1))


def headline(stderr: str) -> str:
    """Put a build's first error or the last exception in brackets, to add to a one-line cause."""
    found = (
        re.findall(_COMPILER_ERROR, stderr)
        or _last_exceptions(stderr, 1)
        or re.findall(_LINKER_ERROR, stderr)
    )
    return f" ({shorten(printable(found[0]), 120)})" if found else ""


def _last_exceptions(stderr: str, most: int, earlier: Sequence[str] = ()) -> list[str]:
    """List the last different lines that name an exception, among `earlier` ones and in a text."""
    lines = [*earlier, *map("".join, re.findall(_EXCEPTION, stderr))]
    latest_first = list(dict.fromkeys(reversed(lines)))
    return latest_first[:most][::-1]


def _decoded(data: bytes) -> str:
    return data.decode(errors="backslashreplace").replace("\r\n", "\n")


def _folded(lines: list[str]) -> list[str]:
    """Keep only the last of a line that comes often, which also folds a cycle of several lines."""
    times = Counter(lines)
    last = {line: place for place, line in enumerate(lines)}
    return [
        line if times[line] <= _MOST_REPEATS else f"{line} (repeated)"
        for place, line in enumerate(lines)
        if times[line] <= _MOST_REPEATS or (place == last[line] and line.strip(" ^~"))
    ]
