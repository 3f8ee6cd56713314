"""The dealer on TCP: one run per connection, each in its own thread."""

import errno
import socket
import threading
from collections.abc import Callable, Iterable, Sequence
from time import monotonic, sleep

from dealer.faults import Fault, InputError, MachineFault
from dealer.seats.channel import SocketChannel
from dealer.seats.lines import LineSeat
from dealer.seats.timed_lines import TimeLimits
from dealer.seats.transcript import Transcript
from dealer.system import interrupts_held
from protocol.messages import GREETING, Error, Message, Note
from protocol.rules import Move

Handler = Callable[["ClientSeat", str], Iterable[str]]
"""Plays a run with a seated client, whose address is given, and returns the notes to send it."""

_POLL_SECONDS = 0.2
_SHUTDOWN_SECONDS = 2
_COMMON_ERRORS = {  # Windows has a long sentence for each.
    errno.ECONNREFUSED: "connection refused",
    errno.EADDRINUSE: "address already in use",
}


class ClientSeat(LineSeat):
    """A client's seat. It holds the last line back, as notes on the run must come before that."""

    def __init__(
        self, connection: socket.socket, limits: TimeLimits, closing: threading.Event
    ) -> None:
        super().__init__(SocketChannel(connection, closing.is_set), limits, Transcript())
        self._closing = closing
        self._last_messages: Sequence[Message] = ()

    def ask(self, messages: Sequence[Message]) -> Move:
        if self._closing.is_set():
            raise self._left_early()
        return super().ask(messages)

    def dismiss(self, messages: Sequence[Message]) -> None:
        self._last_messages = self._finish(messages)

    def send_notes_and_hang_up(self, notes: Iterable[str]) -> None:
        last = self._last_messages
        self._lines.hang_up([*last[:-1], *map(Note, notes), *last[-1:]])

    def _left_early(self) -> Fault:
        if self._closing.is_set():
            return MachineFault("the server was shut down", "quit")
        return super()._left_early()


def show_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def why_not(error: OSError | UnicodeError) -> str:
    """Put a socket error in plain words."""
    if isinstance(error, UnicodeError | socket.gaierror):
        return "no such host"
    # os.strerror knows no socket's errors on Windows. The brackets hold an address that we repeat.
    said = (error.strerror or str(error)).partition(" (")[0].lower()
    return _COMMON_ERRORS.get(error.errno or 0, said)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        where = show_address(host, port)
        raise InputError(
            f"cannot listen on {where}: {why_not(error)} (--port 0 picks a free port)"
        ) from None


def serve(
    listener: socket.socket, handle: Handler, limits: TimeLimits, max_connections: int
) -> None:
    """Accept connections until interrupted."""
    playing: list[threading.Thread] = []
    refusing: list[threading.Thread] = []
    closing = threading.Event()

    def attend(connection: socket.socket, peer: str, handler: Handler) -> threading.Thread:
        def converse() -> None:
            with connection:
                seat = ClientSeat(connection, limits, closing)
                seat.send_notes_and_hang_up(handler(seat, peer))

        thread = threading.Thread(target=converse, daemon=True)
        thread.start()
        return thread

    listener.settimeout(_POLL_SECONDS)  # Windows delivers Ctrl-C only between calls.
    try:
        while True:
            try:
                connection, address = listener.accept()
            except TimeoutError:
                continue
            except OSError:  # Out of file descriptors, or the client has left already.
                sleep(_POLL_SECONDS)
                continue
            peer = show_address(*address[:2])
            playing = [thread for thread in playing if thread.is_alive()]
            refusing = [thread for thread in refusing if thread.is_alive()]
            with interrupts_held():  # Or a run that has started might not be waited for.
                if len(playing) < max_connections:
                    playing.append(attend(connection, peer, handle))
                elif len(refusing) < max_connections:
                    refusing.append(attend(connection, peer, _refuse))
                else:
                    connection.close()
    finally:
        closing.set()
        deadline = monotonic() + _SHUTDOWN_SECONDS
        for thread in playing:
            thread.join(max(0, deadline - monotonic()))


def _refuse(seat: ClientSeat, _peer: str) -> Iterable[str]:
    seat.dismiss([GREETING, Error("not_started: the server is full; try again later")])
    return ()
