"""What a child writes to stderr: taken in so that the child never blocks, and given in brief."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dealer.process.traces import last_exceptions
from protocol.text import printable, shorten

_KEPT_BYTES = 2**15
_MOST_DIVERTED_BYTES = 2**20
_KEPT_LINES = 15
_SUMMARY_LINES = 5
_SUMMARY_EXCEPTIONS = 3
_MOST_REPEATS = 3
_WIDTH = 300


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
        self._tail = b""
        self._new = b""
        self._earlier_exceptions: list[str] = []
        self._diverted: bytearray | None = None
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
        self._wait_for_the_end()
        if self._spooled:
            self._spooled.close()

    @contextmanager
    def diverted(self) -> Iterator[bytearray]:
        """Gather what the child writes meanwhile, and keep it apart from the child's own words."""
        self._read_spool()
        self._diverted = bytearray()
        try:
            yield self._diverted
            self._read_spool()
        finally:
            self._diverted = None

    def so_far(self) -> str:
        """Return all the text that is kept, without waiting for the child to end."""
        self._read_spool()
        return self._tidy(printable(_decoded(self._tail), keep="\n\t"))

    def last_lines(self) -> str:
        """Return the end of the text, with the line of its last exception."""
        self._wait_for_the_end()
        return self._brief(self._tail, _KEPT_LINES, 1, self._earlier_exceptions)

    def summary(self) -> str:
        """Return a few lines on all that a run printed, or nothing if it printed nothing."""
        self._wait_for_the_end()
        earlier = self._earlier_exceptions
        return self._brief(self._tail, _SUMMARY_LINES, _SUMMARY_EXCEPTIONS, earlier)

    def new_lines(self) -> str:
        """Return the end of what has been spooled since the last call."""
        self._read_spool()
        new = self._new
        self._new = b""
        return self._brief(new, _KEPT_LINES, 1) if new else ""

    def _brief(self, data: bytes, lines: int, errors: int, earlier: Sequence[str] = ()) -> str:
        """Keep the last `lines`, with repeats folded, and the last `errors` exceptions' lines."""
        text = _decoded(data).strip("\n")
        every = text.rstrip().split("\n")
        folded = _folded(every) if len(every) > lines else every
        shown = folded[-lines:]
        if earlier or len(folded) > lines:
            named = last_exceptions(text, errors, earlier)
            lost = [line for line in named if not any(line in each for each in shown)]
            shown = [*lost, "(lines left out)" if lost else "(earlier lines left out)", *shown]
        return "\n".join(shorten(self._tidy(printable(line, keep="\t")), _WIDTH) for line in shown)

    def _wait_for_the_end(self) -> None:
        if self._thread:
            self._thread.join(1)
        self._read_spool()

    def _read_spool(self) -> None:
        spooled = self._spooled
        if not spooled or spooled.closed:
            return
        end = os.fstat(spooled.fileno()).st_size  # The child may be writing on.
        while spooled.tell() < end and (data := spooled.read(_KEPT_BYTES)):
            if not self._divert(data):
                self._take(data)
                self._new = self._new[-_KEPT_BYTES:] + data

    def _drain(self, pipe: int) -> None:
        with open(pipe, "rb", buffering=0) as stream:
            while data := stream.read(_KEPT_BYTES):
                if self._divert(data):
                    continue
                self._take(data)
                if self._echo:
                    text = printable(_decoded(data), keep="\n\t")
                    with suppress(OSError):
                        print(text, end="", file=sys.stderr, flush=True)

    def _divert(self, data: bytes) -> bool:
        """Add data to what is being diverted, and tell whether anything is."""
        diverted = self._diverted
        if diverted is not None and len(diverted) < _MOST_DIVERTED_BYTES:
            diverted += data
        return diverted is not None

    def _take(self, data: bytes) -> None:
        tail = self._tail + data
        if len(tail) > 2 * _KEPT_BYTES:
            self._earlier_exceptions = last_exceptions(
                _decoded(tail), _SUMMARY_EXCEPTIONS, self._earlier_exceptions
            )
            tail = tail[-_KEPT_BYTES:]
            tail = tail.partition(b"\n")[2] or tail
        self._tail = tail


def _decoded(data: bytes) -> str:
    return data.decode(errors="backslashreplace").replace("\r\n", "\n")


def _folded(lines: list[str]) -> list[str]:
    """Keep only the last of a line that comes often, which also folds a cycle of several lines."""
    times = Counter(lines)
    last_place = {line: place for place, line in enumerate(lines)}
    kept = []
    for place, line in enumerate(lines):
        is_underlining = not line.strip(" ^~")
        if times[line] <= _MOST_REPEATS:
            kept.append(line)
        elif place == last_place[line] and not is_underlining:
            kept.append(f"{line} (repeated)")
    return kept
