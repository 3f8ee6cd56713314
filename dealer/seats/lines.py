"""A seat for a player that speaks the protocol's lines, on any channel."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from textwrap import indent
from time import sleep

from dealer.faults import Fault, PlayerFault
from dealer.loop import Dealing, Seat
from dealer.process.advice import Failure, Kind, SourceFacts, advise
from dealer.record import Answer
from dealer.seats.channel import Channel, Late
from dealer.seats.transcript import Transcript
from protocol.messages import Ask, End, Invitation, Message
from protocol.replies import (
    DONE,
    LINES_IN_AN_ANSWER,
    LINES_WITH_A_MOVE,
    MAX_LINE_BYTES,
    OFFER,
    Lines,
    Working,
    parse_reply,
    parse_working,
    says,
)
from protocol.rules import QUIT, Move
from protocol.text import printable, quote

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


class LineSeat(Seat):
    questions: Sequence[Ask] = ()
    """These are put after the last game, if the player takes questions."""
    takes_questions = False
    """Whether the player has offered to answer them."""
    only_waits_for_the_offer = False
    """Whether the run ends as soon as the player offers to take questions."""
    seconds = 0.0
    """How much of the time limit the player had used when it was dismissed."""

    def __init__(self, channel: Channel, limits: TimeLimits, transcript: Transcript) -> None:
        self._channel = channel
        self._limits = limits
        self._transcript = transcript
        self._lines = Lines()
        self._started = False
        self._reply_seconds = limits.first_reply or limits.timeout + START_SECONDS
        self._start_time = inf
        self._run_deadline = inf
        self._last_lines: list[str] = []
        self._finished = self._surplus = False
        self._may_tell = False
        self._source = SourceFacts()

    def join(self, table: Dealing) -> None:
        self._table = table

    def ask(self, messages: Sequence[Message]) -> Move:
        deadline = self._send(messages)
        if not self._started:
            self._may_tell = any(isinstance(message, Invitation) for message in messages)
        line = self._next_line(deadline)
        if self._may_tell:
            if self.only_waits_for_the_offer and says(line, OFFER):
                self.takes_questions = True
                return QUIT
            working, line = self._working_from(line, deadline, LINES_WITH_A_MOVE)
            if working:
                self._table.hear(working)
        move = parse_reply(line)
        if move is None:
            raise self._not_a_move(line)
        if not self._started:
            self._start_clock()
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        self.seconds = max(self._channel.clock.read() - self._start_time, 0)
        if self.only_waits_for_the_offer and self.takes_questions:
            return  # It may still be thinking about its move, which nobody waits for.
        self._hang_up(self._finish(messages))

    def _send(self, messages: Sequence[Message]) -> float:
        """Send messages that need a reply, and return the deadline for that reply."""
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
            self._transcript.append((">", data))
        return deadline

    def _working_from(
        self, line: bytes, deadline: float, allowed: Collection[str]
    ) -> tuple[Working, bytes]:
        """Read the working that begins with `line`. Return it, and the line that follows it."""
        working: dict[str, str] = {}
        while True:
            name, text = parse_working(line) or ("", "")
            if name in allowed and name not in working:
                working[name] = text
            elif says(line, OFFER):
                self.takes_questions = True
            else:
                return working, line
            line = self._next_line(deadline)

    def _finish(self, messages: Sequence[Message]) -> Sequence[Message]:
        """Put the questions if the run is complete. Return the messages that are still to go."""
        self._last_lines = self._transcript.last_lines()
        # After a fault the player still owes a reply, so a late move is not one too many.
        self._finished = isinstance(messages[-1], End)
        self._note_surplus()
        if not (self._finished and self.takes_questions):
            return messages
        self.answers = list(self._put_questions(messages[:-1]))
        return messages[-1:] if self.answers else messages

    def _put_questions(self, before: Sequence[Message]) -> Iterator[Answer]:
        """Send `before`, and then ask until the questions run out or the player fails."""
        unwritten = set()
        for question in self.questions:
            if question.part in unwritten:
                continue
            try:
                deadline = self._send([*before, question])
                first_line = self._next_line(deadline)
                working, line = self._working_from(first_line, deadline, LINES_IN_AN_ANSWER)
                move = parse_reply(line)
                if not (move or says(line, DONE)):
                    raise PlayerFault("invalid", f"the player replied {quote(line)}")
            except PlayerFault as fault:
                yield Answer(question, failure=printable(fault.cause))
                return
            if not (move or working.get(question.part)):
                unwritten.add(question.part)
            yield Answer(question, working, move)
            if not self._started:
                self._start_clock()
            before = ()

    def _hang_up(self, messages: Sequence[Message]) -> None:
        data = b"".join([message.line for message in messages])
        self._transcript.append((">", data))
        deadline = self._channel.clock.read() + _HANG_UP_SECONDS
        with suppress(Late):
            self._channel.send(data, deadline)
        for chunk in self._channel.hang_up(deadline):
            self._lines.feed(chunk)
            self._note_surplus()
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
        self._start_time = self._channel.clock.read()
        self._run_deadline = self._start_time + self._limits.time_limit

    def _next_line(self, deadline: float) -> bytes:
        lines = self._lines
        while not lines:
            try:
                chunk = self._channel.receive(deadline)
            except Late:
                raise self._timed_out(deadline, stopped_reading=False) from None
            # Nearly always it is one whole move, which need not be cut into lines.
            if chunk in _WHOLE_MOVES and not lines.unfinished:
                self._transcript.append(("<", chunk))
                return chunk
            lines.feed(chunk)
            if not lines:
                if not chunk:
                    raise self._left_early()
                _slow_a_flood(chunk)
        line = lines.popleft()
        start = line[:MAX_LINE_BYTES]
        self._transcript.append(("<", start))
        if line != start:
            cause = f"the player sent a line of over {MAX_LINE_BYTES:,} bytes: {quote(start)}"
            raise PlayerFault("invalid", *advise(self._failure("bad_reply", start), cause))
        return line

    def _note_surplus(self) -> None:
        """Empty the lines that nobody asked for, and note whether a move is among them."""
        self._surplus = self._surplus or any(map(parse_reply, self._lines))
        self._lines.clear()

    def _not_a_move(self, line: bytes) -> PlayerFault:
        cause = f"the player replied {quote(line)}, which is not hit or stand"
        return PlayerFault("invalid", *advise(self._failure("bad_reply", line), cause))

    def _left_early(self) -> Fault:
        return PlayerFault("crashed", "the player hung up while a reply was needed")

    def _too_slow(self) -> PlayerFault:
        cause = f"the run passed its time limit of {self._limits.time_limit:g} s"
        return PlayerFault("timeout", cause, staff_advice="--time-limit raises the limit.")

    def _timed_out(self, deadline: float, *, stopped_reading: bool) -> PlayerFault:
        if deadline == self._run_deadline:
            return self._too_slow()
        kind: Kind = "no_reply"
        cause = f"no reply within {self._reply_seconds:g} s"
        unfinished = self._lines.unfinished
        if stopped_reading:
            kind = "input_full"
            cause = f"the player stopped reading its input for {self._reply_seconds:g} s"
        elif self._channel.unread() and not unfinished.strip():
            kind = "input_unread"
            cause += "; the player is not reading its input"
        return self._fell_silent(self._failure(kind, unfinished), cause)

    def _fell_silent(self, failure: Failure, cause: str) -> PlayerFault:
        """Make the fault for a reply that did not come. A program's seat first looks at it."""
        raising = "--timeout raises the limit, and 0 turns it off."
        return PlayerFault("timeout", *advise(failure, cause), staff_advice=raising)

    def _failure(self, kind: Kind, stdout: bytes) -> Failure:
        return Failure(
            kind,
            stdout,
            source=self._source,
            asked_for_working=self._may_tell,
            has_replied=self._started,
        )


def _slow_a_flood(useless: bytes) -> None:
    """Pause after junk. Skipping it holds the interpreter lock, which a server's others need."""
    if len(useless) > MAX_LINE_BYTES:
        sleep(len(useless) / _FLOOD_BYTES_PER_SECOND)
