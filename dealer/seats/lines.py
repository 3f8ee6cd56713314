"""A seat for a player that speaks the protocol's lines, on any channel."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from textwrap import indent
from time import sleep

from dealer.faults import Fault, PlayerFault
from dealer.loop import Dealing, Seat
from dealer.process.advice import Failure, Kind, SourceFacts, advise
from dealer.seats.channel import Channel, Late
from dealer.seats.transcript import Transcript
from protocol.messages import TELL_LEFT, TELL_WORKING, End, Message
from protocol.replies import (
    MAX_LINE_BYTES,
    NO_WORKING,
    Lines,
    LineTooLong,
    parse_reply,
    parse_working,
)
from protocol.rules import Move
from protocol.text import quote

START_SECONDS = 30
"""Added to the first reply's time, for a player that is slow to start."""

_WHOLE_MOVES = {b"hit\n": b"hit", b"stand\n": b"stand"}
_HANG_UP_SECONDS = 1
_FLOOD_BYTES_PER_SECOND = 1e6


@dataclass(frozen=True)
class TimeLimits:
    """A player's limits, in seconds of the dealer's running time. No limit is `inf`."""

    timeout: float = inf
    """For one reply."""
    time_limit: float = inf
    """For the whole run after the first reply."""


class LineSeat(Seat):
    def __init__(self, channel: Channel, limits: TimeLimits, transcript: Transcript) -> None:
        self._channel = channel
        self._limits = limits
        self._transcript = transcript
        self._lines = Lines()
        self._started = False
        self._reply_seconds = limits.timeout + START_SECONDS
        self._run_deadline = inf
        self._last_lines: list[str] = []
        self._finished = self._surplus = False
        self._may_tell = False
        self._source = SourceFacts()

    def join(self, table: Dealing) -> None:
        self._table = table

    def ask(self, messages: Sequence[Message]) -> Move:
        data = b"".join([message.line for message in messages])
        now = self._channel.clock.last_reading  # When the last reply came, which was just now.
        if (deadline := now + self._reply_seconds) > self._run_deadline:
            deadline = self._run_deadline
            if now > deadline:
                raise self._too_slow()
        try:
            self._channel.send(data, deadline)
        except Late:
            raise self._timed_out(deadline, stopped_reading=True) from None
        finally:
            self._transcript.add(">", data)
        if not self._started:
            self._may_tell = TELL_LEFT in messages or TELL_WORKING in messages
        line = self._next_line(deadline)
        if self._may_tell:
            line = self._hear_working(line, deadline)
        move = parse_reply(line)
        if move is None:
            raise self._not_a_move(line)
        if not self._started:
            self._start_clock()
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        self._note_the_end(messages)
        self._hang_up(messages)

    def _hear_working(self, line: bytes, deadline: float) -> bytes:
        """Pass the working that begins with `line` to the table, and return the line after it."""
        working = NO_WORKING
        while more := parse_working(line, working):
            working, line = more, self._next_line(deadline)
        if working != NO_WORKING:
            self._table.hear(working)
        return line

    def _note_the_end(self, messages: Sequence[Message]) -> None:
        self._last_lines = self._transcript.last_lines()
        # After a fault the player still owes a reply, so a late move is not one too many.
        self._finished = isinstance(messages[-1], End)
        self._look_for_surplus()

    def _hang_up(self, messages: Sequence[Message]) -> None:
        data = b"".join(message.line for message in messages)
        self._transcript.add(">", data)
        deadline = self._channel.clock.read() + _HANG_UP_SECONDS
        with suppress(Late):
            self._channel.send(data, deadline)
        looking = self._look_for_surplus()
        for chunk in self._channel.hang_up(deadline):
            if looking:
                self._lines.feed(chunk)
                looking = self._look_for_surplus()
            _slow_a_flood(chunk)

    def evidence(self) -> str:
        lines = indent("\n".join(self._last_lines), "  ")
        return lines and f"Last lines (> dealer, < player):\n{lines}"

    def warnings(self) -> tuple[str, ...]:
        warning = (
            "the player sent more moves than it was asked for, so it is probably out of step:"
            ' reply once to each "hit or stand?" and to nothing else'
        )
        return (warning,) if self._finished and self._surplus else ()

    def _start_clock(self) -> None:
        self._started = True
        self._reply_seconds = self._limits.timeout
        self._run_deadline = self._channel.clock.read() + self._limits.time_limit

    def _next_line(self, deadline: float) -> bytes:
        try:
            line = self._lines.pop()
            while line is None:
                chunk = self._channel.receive(deadline)
                # Nearly always it is one whole move, which need not be cut into lines.
                if not self._lines.unfinished and (line := _WHOLE_MOVES.get(chunk)):
                    break
                self._lines.feed(chunk)
                line = self._lines.pop()
                if line is None:
                    if not chunk:
                        raise self._left_early()
                    _slow_a_flood(chunk)
        except Late:
            raise self._timed_out(deadline, stopped_reading=False) from None
        except LineTooLong as error:
            self._transcript.add("<", error.start)
            cause = f"the player sent a line of over {MAX_LINE_BYTES:,} bytes: {quote(error.start)}"
            raise PlayerFault("invalid", *self._advise("bad_reply", cause, error.start)) from None
        self._transcript.add("<", line)
        return line

    def _look_for_surplus(self) -> bool:
        """Note a move among the lines left over. True while it is worth reading on."""
        try:
            while not self._surplus and (line := self._lines.pop()):
                self._surplus = parse_reply(line) is not None
        except LineTooLong:
            return False
        return not self._surplus

    def _not_a_move(self, line: bytes) -> PlayerFault:
        cause = f"the player replied {quote(line)}, which is not hit or stand"
        return PlayerFault("invalid", *self._advise("bad_reply", cause, line))

    def _left_early(self) -> Fault:
        return PlayerFault("crashed", "the player hung up while a reply was needed")

    def _too_slow(self) -> PlayerFault:
        cause = f"the run passed its time limit of {self._limits.time_limit:g} s"
        return PlayerFault("timeout", cause, "--time-limit raises it.", "time_limit")

    def _timed_out(self, deadline: float, *, stopped_reading: bool) -> PlayerFault:
        if deadline == self._run_deadline:
            return self._too_slow()
        kind: Kind = "no_reply"
        cause, unfinished = f"no reply within {self._reply_seconds:g} s", self._lines.unfinished
        if stopped_reading:
            kind = "input_full"
            cause = f"the player stopped reading its input for {self._reply_seconds:g} s"
        elif self._channel.unread() and not unfinished.strip():
            kind = "input_unread"
            cause += "; the player is not reading its input"
        cause, hint = self._advise(kind, cause, unfinished)
        hint += "\n--timeout raises the limit, and 0 turns it off."
        return PlayerFault("timeout", cause, hint, "timeout")

    def _advise(self, kind: Kind, cause: str, stdout: bytes) -> tuple[str, str]:
        failure = Failure(
            kind,
            stdout,
            source=self._source,
            asked_for_working=self._may_tell,
            has_replied=self._started,
        )
        return advise(failure, cause)


def _slow_a_flood(useless: bytes) -> None:
    """Pause after junk. Skipping it holds the interpreter lock, which a server's others need."""
    if len(useless) > MAX_LINE_BYTES:
        sleep(len(useless) / _FLOOD_BYTES_PER_SECOND)
