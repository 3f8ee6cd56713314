"""Take in a child's stderr so that it never blocks, and keep the end of it."""

import codecs
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from protocol.text import printable, shorten

_KEPT_BYTES = 4096
_KEPT_LINES = 15
_WIDTH = 300
_COMPILER_ERROR = re.compile(r"^.*:[0-9]+: (?:fatal )?error: .*", re.MULTILINE)
_LINKER_ERROR = re.compile(
    r"(?:multiple definition of|duplicate symbol|undefined (?:reference to|symbol:)) [^;\n]*"
)
_EXCEPTION = re.compile(
    r'^(?:Exception in thread ".*?" )?([\w.]*(?:Error|Exception)\b.*)', re.MULTILINE
)


def headline(errors: str) -> str:
    """A build's first error or the last exception, in brackets, to add to a one-line cause."""
    found = (
        _COMPILER_ERROR.findall(errors)
        or _EXCEPTION.findall(errors)[-1:]
        or _LINKER_ERROR.findall(errors)
    )
    return f" ({shorten(printable(found[0]), 120)})" if found else ""


class Stderr:
    """It comes through a pipe, which a thread drains, or else goes to a `spool` file.

    Only a file shows just what was written before a reply. All text is made printable and `tidy`.
    """

    def __init__(
        self, *, echo: bool = False, spool: Path | None = None, tidy: Callable[[str], str] = str
    ) -> None:
        self._echo = echo
        self._spool = spool
        self._tidy = tidy
        self._tail = b""
        self._taken = 0
        self._thread: threading.Thread | None = None

    def open(self) -> IO[bytes]:
        """The end to give to the child."""
        if self._spool:
            return self._spool.open("wb")
        ours, theirs = os.pipe()
        self._thread = threading.Thread(target=self._drain, args=(ours,), daemon=True)
        self._thread.start()
        return open(theirs, "wb")

    def finish(self) -> None:
        """Wait for what the child wrote before it died."""
        if self._thread:
            self._thread.join(1)

    def last_lines(self) -> str:
        self.finish()
        return self._shown((self._spooled(0)[0] if self._spool else self._tail).strip())

    def new_lines(self) -> str:
        """The last lines of what has been spooled since the last call."""
        start = self._taken
        data, self._taken = self._spooled(start)
        cut = self._taken - start > len(data) or len(data.splitlines()) > _KEPT_LINES
        return "(earlier lines left out)\n" * cut + self._shown(data)

    def _shown(self, data: bytes) -> str:
        lines = (
            self._tidy(printable(line, keep="\t")) for line in data.splitlines()[-_KEPT_LINES:]
        )
        return "\n".join(shorten(line, _WIDTH) for line in lines)

    def _spooled(self, start: int) -> tuple[bytes, int]:
        """The last bytes after `start`, and where they end."""
        with suppress(FileNotFoundError):
            if self._spool and (end := self._spool.stat().st_size) > start:
                with self._spool.open("rb") as file:
                    return file.read(end - file.seek(max(start, end - _KEPT_BYTES))), end
        return b"", start

    def _drain(self, pipe: int) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        with open(pipe, "rb", buffering=0) as stream:
            while data := stream.read(65536):
                self._tail = (self._tail + data)[-_KEPT_BYTES:]
                if self._echo:
                    text = decoder.decode(data).replace("\r\n", "\n")
                    with suppress(OSError):
                        print(printable(text, keep="\n\t"), end="", file=sys.stderr, flush=True)
