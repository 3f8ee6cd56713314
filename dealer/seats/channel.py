"""Bytes to and from the other side, by a deadline: over pipes, a socket, or our own stdio."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, Queue, SimpleQueue
from time import monotonic
from typing import IO, TYPE_CHECKING

from dealer import system
from dealer.system import POLL_SECONDS

if TYPE_CHECKING:
    from socket import socket

_CHUNK_BYTES = 65536
_WATCH_SECONDS = 80e-6 if system.POSIX else 0  # On Windows the clock may tick only every 16 ms.
_LONGEST_PAUSE = 255  # In reads.


class Late(Exception):
    """The deadline passed."""


class Channel:
    """Our own stdin and stdout, without deadlines: they are not ours to make non-blocking.

    The other channels keep their deadlines, each of which is a reading of the channel's `clock`.
    """

    def __init__(self) -> None:
        self.clock = system.RunningClock()

    def send(self, data: bytes, deadline: float) -> None:
        """Write all of `data` or raise Late. Writing to a side that has gone is no error."""
        with suppress(OSError):
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]

    def receive(self, deadline: float) -> bytes:
        """Return some bytes, or `b""` at the end of input, or raise Late."""
        return os.read(sys.stdin.fileno(), _CHUNK_BYTES)

    def hang_up(self, deadline: float) -> Iterator[bytes]:
        """Stop writing, and yield what still arrives until the other side closes too."""
        return iter(())

    def unread(self) -> bool:
        """Tell whether the other side is known not to have read what was sent."""
        return False


class _ClosingChannel(Channel):
    """A channel whose two directions can be closed one after the other."""

    _stop_writing: Callable[[], None]

    def hang_up(self, deadline: float) -> Iterator[bytes]:
        with suppress(OSError):
            self._stop_writing()
        with suppress(Late):
            while data := self.receive(deadline):
                yield data


class _TimedChannel(_ClosingChannel):
    """A channel on descriptors that never block. `gone` tells whether the other side has died."""

    _read: Callable[[int], bytes]
    _write: Callable[[bytes], int]

    def __init__(self, source: int, sink: int, gone: Callable[[], bool]) -> None:
        super().__init__()
        self._readable = system.readiness(source, writing=False)
        self._writable = system.readiness(sink, writing=True)
        # A player's child can hold the pipes open after the player itself has died.
        self._gone = gone
        self._pause = 0
        self._next_pause = 0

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
        # Read before waiting: on our own core, the player has usually replied during the write.
        while self.clock.read() < deadline:
            try:
                return self._read(_CHUNK_BYTES)
            except BlockingIOError:
                if not (self._arrives_at_once() or self._wait(self._readable, deadline)):
                    return b""
            except OSError:
                return b""
        raise Late

    def _arrives_at_once(self) -> bool:
        """Watch for a moment without sleeping, as waking up takes longer than most replies do.

        That saves over half of a run's time when the player is on another core. Each miss doubles
        the pause before the next try, so a slow player, or one on our core, costs next to nothing.
        """
        if self._pause:
            self._pause -= 1
            return False
        until = monotonic() + _WATCH_SECONDS
        while monotonic() < until:
            if self._readable(0):
                self._next_pause = 0
                return True
        self._pause = self._next_pause
        self._next_pause = min(2 * self._pause + 1, _LONGEST_PAUSE)
        return False

    def _wait(self, ready: Callable[[float], object], deadline: float) -> bool:
        """Wait until the channel is `ready`, or raise Late. Return False if the other has gone."""
        while (left := deadline - self.clock.read()) > 0:
            if ready(1000 * min(left, POLL_SECONDS)):
                return True
            if self._gone():
                return bool(ready(0))
        raise Late


class PipeChannel(_TimedChannel):
    def __init__(self, source: IO[bytes], sink: IO[bytes], gone: Callable[[], bool]) -> None:
        super().__init__(source.fileno(), sink.fileno(), gone)
        system.never_block(source.fileno())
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
        # Or TCP holds a short line back until the last one is acknowledged.
        with suppress(OSError):  # The socket is not TCP, or has been reset already.
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._read = connection.recv
        self._write = connection.send
        self._stop_writing = partial(connection.shutdown, socket.SHUT_WR)


class ThreadedPipeChannel(_ClosingChannel):
    """Unbuffered pipes on Windows, which cannot wait for one. A thread blocks on each instead.

    Sending never has to wait: what a player does not read stays in the queue.
    """

    def __init__(self, source: IO[bytes], sink: IO[bytes], gone: Callable[[], bool]) -> None:
        super().__init__()
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: Queue[bytes] = Queue(1)  # So that a flood has to wait in the player.
        self._gone = gone
        self._ended = False
        self._stop_writing = partial(self._outgoing.put, b"")
        threading.Thread(target=self._write_all, args=(sink,), daemon=True).start()
        threading.Thread(target=self._read_all, args=(source,), daemon=True).start()

    def send(self, data: bytes, deadline: float) -> None:
        if data:
            self._outgoing.put(data)

    def receive(self, deadline: float) -> bytes:
        was_gone = False
        while not self._ended:
            left = deadline - self.clock.read()
            if left <= 0:
                raise Late
            with suppress(Empty):
                if data := self._incoming.get(timeout=min(left, POLL_SECONDS)):
                    return data
                self._ended = True
            # Wait once more after its death, for last words that the thread has yet to pass on.
            self._ended |= was_gone
            was_gone = self._gone()
        return b""

    def _write_all(self, sink: IO[bytes]) -> None:
        with suppress(OSError, ValueError), sink:
            while data := self._outgoing.get():
                sink.write(data)

    def _read_all(self, source: IO[bytes]) -> None:
        with suppress(OSError, ValueError):
            while data := source.read(_CHUNK_BYTES):
                self._incoming.put(data)
        self._incoming.put(b"")
