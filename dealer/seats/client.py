"""A table across a socket, whose rewards are rebuilt from the lines it sends."""

import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import get_args

from dealer.faults import InputError, PlayerFault, Status
from dealer.seats.channel import Channel, Late, SocketChannel
from dealer.seats.server import show_address, why_not
from player.loop import Tracker
from protocol.messages import (
    GREETING,
    QUESTION,
    SHUFFLE,
    End,
    Error,
    Message,
    Note,
    Reward,
    parse_message,
)
from protocol.replies import MAX_LINE_BYTES, Lines, Working, lines_of
from protocol.rules import QUIT, Move, Position
from protocol.text import printable, quote

_CONNECT_SECONDS = 10
_DEALER_SECONDS = 30
_MAX_LINES_PER_TURN = 1000


class RemoteTable(ExitStack):
    """The table connects only at `start`, so that no dealer waits while a player is compiled."""

    _channel: Channel

    def __init__(self, host: str, port: int) -> None:
        super().__init__()
        self.rewards: list[list[int]] = []
        """For each shuffle, the rewards of its finished games."""
        self._tracker = Tracker()
        self.played = 0
        self.over = False
        self.notes: list[str] = []
        self._working = b""
        self._endpoint = host, port
        self._address = show_address(host, port)
        self._lines = Lines()

    @property
    def position(self) -> Position:
        return self._tracker.position()

    def start(self) -> Sequence[Message]:
        self._connect()
        try:
            first = self._next(self._channel.clock.read() + _DEALER_SECONDS)
        except PlayerFault as fault:
            raise InputError(f"{self._address} is not a Slackjack dealer: {fault.cause}") from None
        if first != GREETING:
            raise InputError(
                f'{self._address} does not speak "{GREETING}": it said {quote(str(first))}'
            )
        return [first, *self._turn()]

    def hear(self, working: Working) -> None:
        self._working = lines_of(working)

    def play(self, move: Move) -> Sequence[Message]:
        reply = self._working + f"{move}\n".encode()
        self._working = b""
        with suppress(Late):  # Then no lines will come either, which `_turn` reports.
            self._channel.send(reply, self._channel.clock.read() + _DEALER_SECONDS)
        return self._turn()

    def quit(self) -> None:
        """Tell the dealer that the player left by choice. Otherwise it sees a hang-up."""
        if self.rewards:
            with suppress(Late):
                self._channel.send(f"{QUIT}\n".encode(), self._channel.clock.read())

    def _connect(self) -> None:
        try:
            connection = socket.create_connection(self._endpoint, _CONNECT_SECONDS)
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"cannot connect to {self._address}: {why_not(error)}"
                " (is `slackjack serve` running there?)"
            ) from None
        self._channel = SocketChannel(self.enter_context(connection))

    def _turn(self) -> list[Message]:
        deadline = self._channel.clock.read() + _DEALER_SECONDS
        messages = []
        for _ in range(_MAX_LINES_PER_TURN):
            message = self._next(deadline)
            messages.append(message)
            if message is QUESTION:
                return messages
            self._tracker.hear(message)
            if type(message) is Reward:
                if not self.rewards:
                    raise PlayerFault("invalid", "the dealer paid a hand before it shuffled")
                self.rewards[-1].append(message.points)
                self.played += 1
            elif message is SHUFFLE:
                self.rewards.append([])
            elif type(message) is Note:
                self.notes.append(message.text)
            elif type(message) is End:
                if message != End(self.played, sum(map(sum, self.rewards))):
                    raise PlayerFault("invalid", f'the dealer\'s "{message}" does not add up')
                self.over = True
                return messages
            elif type(message) is Error:
                raise _fault(message.text)
        raise PlayerFault("invalid", "the dealer sends lines without end and asks nothing")

    def _next(self, deadline: float) -> Message:
        while not self._lines:
            try:
                chunk = self._channel.receive(deadline)
            except Late:
                silence = f"the dealer was silent for {_DEALER_SECONDS} s"
                raise PlayerFault("timeout", silence) from None
            if not chunk and not self._lines.unfinished:
                raise PlayerFault("crashed", "the dealer closed the connection")
            self._lines.feed(chunk)
        line = self._lines.popleft()
        if len(line) > MAX_LINE_BYTES:
            raise PlayerFault("invalid", "the dealer sent an overlong line")
        return parse_message(line)


def _fault(text: str) -> PlayerFault:
    """Make the fault that an `error` line reports. Only our dealers begin one with a status."""
    word, _, rest = printable(text).partition(": ")
    statuses: tuple[Status, ...] = get_args(Status)
    for status in statuses:
        if status == word != "ok":
            return PlayerFault(status, f"the dealer stopped the run: {rest or word}")
    return PlayerFault("crashed", f"the dealer stopped the run: {printable(text)}")
