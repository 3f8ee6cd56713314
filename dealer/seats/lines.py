"""A seat for a player that speaks the protocol's lines, on any channel."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from textwrap import indent
from time import monotonic, sleep

from dealer.faults import Fault, PlayerFault
from dealer.loop import Dealing, Seat
from dealer.seats.channel import Channel, Late
from dealer.seats.transcript import Transcript
from protocol.messages import TELL_LEFT, TELL_WORKING, Message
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
_PARTING_SECONDS = 1
_FLOOD_BYTES_PER_SECOND = 1e6
_USE_STDERR = "Only moves belong on stdout: print debug output to stderr."
ONE_READER = (
    "If it has read all its input, check that it makes only one Scanner or reader: each new one"
    " takes several lines at once, and loses those that it does not return."
)


@dataclass(frozen=True)
class TimeLimits:
    """In seconds. Here as everywhere, no limit is `inf`."""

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
        self._patience = limits.timeout + START_SECONDS
        self._closing_time = inf
        self._last_lines: list[str] = []
        self._surplus = False
        self._may_tell = False

    def join(self, table: Dealing) -> None:
        self._table = table

    def ask(self, messages: Sequence[Message]) -> Move:
        data = b"".join([message.line for message in messages])
        now = monotonic()
        if (deadline := now + self._patience) > self._closing_time:
            deadline = self._closing_time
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
        self._note_the_end()
        self._hang_up(messages)

    def _hear_working(self, line: bytes, deadline: float) -> bytes:
        """Pass the working that begins with `line` to the table, and return the line after it."""
        working = NO_WORKING
        while more := parse_working(line, working):
            working, line = more, self._next_line(deadline)
        if working != NO_WORKING:
            self._table.hear(working)
        return line

    def _note_the_end(self) -> None:
        self._last_lines = self._transcript.last_lines()
        self._look_for_surplus()

    def _hang_up(self, messages: Sequence[Message]) -> None:
        data = b"".join(message.line for message in messages)
        self._transcript.add(">", data)
        deadline = monotonic() + _PARTING_SECONDS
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
        return (warning,) if self._surplus else ()

    def _start_clock(self) -> None:
        self._started = True
        self._patience = self._limits.timeout
        self._closing_time = monotonic() + self._limits.time_limit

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
            raise PlayerFault("invalid", cause, _USE_STDERR) from None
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
        advice, words = _USE_STDERR, line.lower().split()
        if words == [b"stay"]:
            advice = 'Say "stand".'
        elif self._may_tell and words[:1] == [b"left"]:
            advice = 'A reply may have one "left" line before it, with ten whole numbers.'
        elif self._may_tell and words[:1] in ([b"sum"], [b"pays"], [b"mean"], [b"search"]):
            advice = f"Each line of working may come once before a reply. {_USE_STDERR}"
        elif line.startswith(b"Listening for transport"):
            advice = "That is Java's debug agent. Give it quiet=y, or debug with `slackjack serve`."
        cause = f"the player replied {quote(line)}, which is not hit or stand"
        return PlayerFault("invalid", cause, advice)

    def _left_early(self) -> Fault:
        return PlayerFault("crashed", "the player hung up while a reply was needed")

    def _too_slow(self) -> PlayerFault:
        cause = f"the run passed its time limit of {self._limits.time_limit:g} s"
        return PlayerFault("timeout", cause, "--time-limit raises it.", "time_limit")

    def _timed_out(self, deadline: float, *, stopped_reading: bool) -> PlayerFault:
        if deadline == self._closing_time:
            return self._too_slow()
        cause = f"no reply within {self._patience:g} s"
        if stopped_reading:
            cause = f"the player stopped reading its input for {self._patience:g} s"
            advice = 'Read every line, and reply only to "hit or stand?".'
        elif self._lines.unfinished.strip():
            advice = f"It sent {quote(self._lines.unfinished)} but no line break after it."
        elif self._channel.unread():
            cause += "; the player is not reading its input"
            advice = "Read each line as it comes, and flush the output after each reply."
        else:
            advice = "Does it flush its output after each reply? Blank lines are not replies."
            advice += f"\n{ONE_READER}"
        advice += "\n--timeout raises the limit, and 0 turns it off."
        return PlayerFault("timeout", cause, advice, "timeout")


def _slow_a_flood(useless: bytes) -> None:
    """Skipping junk holds the interpreter lock, which the other players on a server need."""
    if len(useless) > MAX_LINE_BYTES:
        sleep(len(useless) / _FLOOD_BYTES_PER_SECOND)
