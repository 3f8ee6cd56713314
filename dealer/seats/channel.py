"""Bytes to and from the other side, by a deadline: over pipes, a socket, or our own stdio."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import IO, TYPE_CHECKING

from dealer import system

if TYPE_CHECKING:
    from socket import socket

_CHUNK_BYTES = 65536
_GLANCE_MS = 100  # How often a wait looks up to see whether the other side is still there.
_WATCH_SECONDS = 80e-6 if system.POSIX else 0  # On Windows the clock may tick only every 16 ms.
_LONGEST_PAUSE = 255  # In reads.


class Late(Exception):
    """The deadline passed."""


class Channel:
    """Our own stdin and stdout, without deadlines: they are not ours to make non-blocking."""

    def send(self, data: bytes, deadline: float) -> None:
        """Write all of `data` or raise Late. Writing to a side that has gone is no error."""
        with suppress(OSError):
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]

    def receive(self, deadline: float) -> bytes:
        """Some bytes, `b""` at the end of input, or raise Late."""
        return os.read(sys.stdin.fileno(), _CHUNK_BYTES)

    def hang_up(self, deadline: float) -> Iterator[bytes]:
        """Stop writing, and yield what still arrives until the other side closes too."""
        return iter(())

    def unread(self) -> bool:
        """Whether the other side is known not to have read what was sent."""
        return False


class _TimedChannel(Channel):
    _read: Callable[[int], bytes]
    _write: Callable[[bytes], int]
    _stop_writing: Callable[[], None]

    def __init__(self, source: int, sink: int, gone: Callable[[], bool]) -> None:
        self._readable = system.readiness(source, writing=False)
        self._writable = system.readiness(sink, writing=True)
        # A player's child can hold the pipes open after the player itself has died.
        self._gone = gone
        self._pause = self._next_pause = 0

    def send(self, data: bytes, deadline: float) -> None:
        while data:
            try:
                data = data[self._write(data) :]
            except BlockingIOError:
                if not self._wait(self._writable, deadline):
                    return
            except OSError:
                return

    def receive(self, deadline: float) -> bytes:
        while self._arrives_at_once(deadline) or self._wait(self._readable, deadline):
            try:
                return self._read(_CHUNK_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                break
        return b""

    def hang_up(self, deadline: float) -> Iterator[bytes]:
        with suppress(OSError):
            self._stop_writing()
        with suppress(Late):
            while data := self.receive(deadline):
                yield data

    def _arrives_at_once(self, deadline: float) -> bool:
        """Watch for a moment without sleeping, as waking up takes longer than most replies do.

        Each miss doubles the pause before the next try, so a slow player or a busy machine
        costs next to nothing. So does a player that shares our core, and cannot reply meanwhile.
        """
        if self._pause:
            self._pause -= 1
            return False
        until = min(monotonic() + _WATCH_SECONDS, deadline)
        while monotonic() < until:
            if self._readable(0):
                self._next_pause = 0
                return True
        self._pause = self._next_pause
        self._next_pause = min(2 * self._pause + 1, _LONGEST_PAUSE)
        return False

    def _wait(self, ready: Callable[[float], object], deadline: float) -> bool:
        while (left := (deadline - monotonic()) * 1000) > 0:
            if ready(_GLANCE_MS if left > _GLANCE_MS else left):
                return True
            if self._gone():
                return bool(ready(0))
        raise Late


class PipeChannel(_TimedChannel):
    def __init__(self, source: IO[bytes], sink: IO[bytes], gone: Callable[[], bool]) -> None:
        super().__init__(source.fileno(), sink.fileno(), gone)
        system.never_block(sink.fileno())
        self._sink = sink
        self._read = partial(os.read, source.fileno())
        self._write = partial(os.write, sink.fileno())
        self._stop_writing = sink.close

    def unread(self) -> bool:
        return system.has_unread_input(self._sink.fileno())


class SocketChannel(_TimedChannel):
    def __init__(self, connection: socket, gone: Callable[[], bool] = lambda: False) -> None:
        import socket

        super().__init__(connection.fileno(), connection.fileno(), gone)
        connection.setblocking(False)
        _send_at_once(connection)
        self._read = connection.recv
        self._write = connection.send
        self._stop_writing = partial(connection.shutdown, socket.SHUT_WR)


def _send_at_once(connection: socket) -> None:
    """Or TCP holds a short line back until the last one is acknowledged."""
    import socket

    with suppress(OSError):  # Not TCP, or reset already.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)


def bridged(source: IO[bytes], sink: IO[bytes], gone: Callable[[], bool]) -> Channel:
    """Unbuffered pipes behind a socket pair, for Windows, which cannot wait on a pipe."""
    import socket

    near, far = socket.socketpair()
    _send_at_once(far)

    def to_player() -> None:
        with suppress(OSError, ValueError), sink:
            while data := far.recv(_CHUNK_BYTES):
                sink.write(data)

    def from_player() -> None:
        with suppress(OSError, ValueError):
            while data := source.read(_CHUNK_BYTES):
                far.sendall(data)
            far.shutdown(socket.SHUT_WR)

    for pump in to_player, from_player:
        threading.Thread(target=pump, daemon=True).start()
    return SocketChannel(near, gone)
