"""Drain a child's stderr so that it never blocks, and keep the end of it."""

import codecs
import re
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO

from protocol.text import harmless, shorten

_KEPT_BYTES = 4096
_KEPT_LINES = 15
_WIDTH = 300
_JAVAC_ERROR = re.compile(r"^.*\.java:[0-9]+: error: .*", re.MULTILINE)
_EXCEPTION = re.compile(
    r'^(?:Exception in thread ".*?" )?([\w.]*(?:Error|Exception)\b.*)', re.MULTILINE
)


def headline(errors: str) -> str:
    """The compiler's first error or the last exception, in brackets, to add to a one-line cause."""
    found = _JAVAC_ERROR.findall(errors)[:1] or _EXCEPTION.findall(errors)[-1:]
    return f" ({shorten(harmless(found[0]), 120)})" if found else ""


def _last_lines(data: bytes) -> str:
    lines = data.splitlines()[-_KEPT_LINES:]
    return "\n".join(shorten(harmless(line, keep="\t"), _WIDTH) for line in lines)


class Spool:
    """Stderr in a file. Unlike a drained pipe, it shows just what was written before a reply."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._taken = 0

    def open(self) -> IO[bytes]:
        return self._path.open("wb")

    def new_lines(self) -> str:
        """The last lines of what has come since the last call."""
        start, self._taken = self._taken, self._path.stat().st_size
        data = self._read(start, self._taken)
        cut = self._taken - start > len(data) or len(data.splitlines()) > _KEPT_LINES
        return "(earlier lines left out)\n" * cut + _last_lines(data)

    def last_lines(self) -> str:
        return _last_lines(self._read(0, self._path.stat().st_size).strip())

    def finish(self) -> None:
        pass

    def _read(self, start: int, end: int) -> bytes:
        if start == end:
            return b""
        with self._path.open("rb") as file:
            return file.read(end - file.seek(max(start, end - _KEPT_BYTES)))


class Drain:
    def __init__(self, stream: IO[bytes], *, echo: bool) -> None:
        self._tail = b""
        self._thread = threading.Thread(target=self._drain, args=(stream, echo), daemon=True)
        self._thread.start()

    def last_lines(self) -> str:
        self.finish()
        return _last_lines(self._tail.strip())

    def finish(self) -> None:
        """Wait for what the child wrote before it died."""
        self._thread.join(1)

    def _drain(self, stream: IO[bytes], echo: bool) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        with stream:
            while data := stream.read(65536):
                self._tail = (self._tail + data)[-_KEPT_BYTES:]
                if echo:
                    text = decoder.decode(data).replace("\r\n", "\n")
                    with suppress(OSError):
                        print(harmless(text, keep="\n\t"), end="", file=sys.stderr, flush=True)
