"""Send messages to a player and read its lines, each by a deadline, and keep the transcript.

This file knows nothing of what a line means. `lines.py` does.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import sleep
from typing import NamedTuple

from dealer.faults import Fault, PlayerFault
from dealer.process.advice import Kind
from dealer.seats.channel import Channel, Late
from dealer.seats.transcript import Transcript
from protocol.messages import Message
from protocol.replies import MAX_LINE_BYTES, Lines, parse_reply
from protocol.text import quote

START_SECONDS = 30
"""Added to the first reply's time, for a player that is slow to start."""

_WHOLE_MOVES = {b"hit\n", b"stand\n"}
_HANG_UP_SECONDS = 1
_FLOOD_BYTES_PER_SECOND = 1e6


@dataclass(frozen=True)
class TimeLimits:
    """A player's limits, in seconds of the dealer's running time. No limit is `inf`."""

    timeout: float = inf
    """For one reply."""
    time_limit: float = inf
    """For the whole run after the first reply."""
    first_reply: float | None = None
    """By default, START_SECONDS more than `timeout`."""


class NoReply(NamedTuple):
    """Why no usable reply came."""

    kind: Kind
    cause: str = ""
    written: bytes = b""
    """What the player wrote in its place."""


class TimedLines:
    """`fault_for` makes the fault to raise, as only the seat can look at its player."""

    def __init__(
        self,
        channel: Channel,
        limits: TimeLimits,
        transcript: Transcript,
        fault_for: Callable[[NoReply], Fault],
    ) -> None:
        self.channel = channel
        self.is_clock_running = False
        self.has_extra_moves = False
        """Whether a move was among the lines that nobody asked for."""
        self._limits = limits
        self._transcript = transcript
        self._fault_for = fault_for
        self._unread = Lines()
        self._reply_seconds = limits.first_reply or limits.timeout + START_SECONDS
        self._reply_deadline = inf
        self._start_time = inf
        self._run_deadline = inf

    def start_clock(self) -> None:
        """Start the run's time limit, and give each later reply only the usual time."""
        self.is_clock_running = True
        self._reply_seconds = self._limits.timeout
        self._start_time = self.channel.clock.read()
        self._run_deadline = self._start_time + self._limits.time_limit

    def seconds_used(self) -> float:
        return max(self.channel.clock.read() - self._start_time, 0)

    def send(self, messages: Sequence[Message]) -> None:
        """Send messages that need a reply. Every line of that reply has the same deadline."""
        data = b"".join([message.line for message in messages])
        now = self.channel.clock.last_reading  # When the last reply came, which was just now.
        if (deadline := now + self._reply_seconds) > self._run_deadline:
            deadline = self._run_deadline
            if now > deadline:
                raise self._too_slow()
        self._reply_deadline = deadline
        try:
            self.channel.send(data, deadline)
        except Late:
            raise self._timed_out(stopped_reading=True) from None
        finally:
            self._transcript.append((">", data))

    def read(self) -> bytes:
        """Give the player's next line, or raise Fault."""
        unread = self._unread
        while not unread:
            try:
                chunk = self.channel.receive(self._reply_deadline)
            except Late:
                raise self._timed_out(stopped_reading=False) from None
            # Nearly always it is one whole move, which need not be cut into lines.
            if chunk in _WHOLE_MOVES and not unread.unfinished:
                self._transcript.append(("<", chunk))
                return chunk
            unread.feed(chunk)
            if not unread:
                if not chunk:
                    raise self._fault_for(NoReply("exit"))
                _slow_a_flood(chunk)
        line = unread.popleft()
        start = line[:MAX_LINE_BYTES]
        self._transcript.append(("<", start))
        if line != start:
            cause = f"the player sent a line of over {MAX_LINE_BYTES:,} bytes: {quote(start)}"
            raise self._fault_for(NoReply("bad_reply", cause, start))
        return line

    def drop_unread(self) -> None:
        self.has_extra_moves = self.has_extra_moves or any(map(parse_reply, self._unread))
        self._unread.clear()

    def hang_up(self, messages: Sequence[Message]) -> None:
        """Send the last messages, and drop whatever the player still writes."""
        data = b"".join([message.line for message in messages])
        self._transcript.append((">", data))
        deadline = self.channel.clock.read() + _HANG_UP_SECONDS
        with suppress(Late):
            self.channel.send(data, deadline)
        for chunk in self.channel.hang_up(deadline):
            self._unread.feed(chunk)
            self.drop_unread()
            _slow_a_flood(chunk)

    def _too_slow(self) -> PlayerFault:
        cause = f"the run passed its time limit of {self._limits.time_limit:g} s"
        return PlayerFault("timeout", cause, staff_advice="--time-limit raises the limit.")

    def _timed_out(self, *, stopped_reading: bool) -> Fault:
        if self._reply_deadline == self._run_deadline:
            return self._too_slow()
        kind: Kind = "no_reply"
        cause = f"no reply within {self._reply_seconds:g} s"
        unfinished = self._unread.unfinished
        if stopped_reading:
            kind = "input_full"
            cause = f"the player stopped reading its input for {self._reply_seconds:g} s"
        elif self.channel.unread() and not unfinished.strip():
            kind = "input_unread"
            cause += "; the player is not reading its input"
        return self._fault_for(NoReply(kind, cause, unfinished))


def _slow_a_flood(useless: bytes) -> None:
    """Pause after junk. Skipping it holds the interpreter lock, which a server's others need."""
    if len(useless) > MAX_LINE_BYTES:
        sleep(len(useless) / _FLOOD_BYTES_PER_SECOND)
