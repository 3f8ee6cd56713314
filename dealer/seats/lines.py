"""A seat for a player that speaks the protocol: its moves, its working, and then its answers."""

from collections.abc import Collection, Iterator, Sequence
from textwrap import indent

from dealer.faults import Fault, PlayerFault
from dealer.loop import Dealing, Seat
from dealer.process.advice import Failure, Kind, SourceFacts, advise
from dealer.record import Answer
from dealer.seats.channel import Channel
from dealer.seats.timed_lines import NoReply, TimedLines, TimeLimits
from dealer.seats.transcript import Transcript
from protocol.messages import Ask, End, Invitation, Message
from protocol.replies import (
    DONE,
    LINES_IN_AN_ANSWER,
    LINES_WITH_A_MOVE,
    OFFER,
    Working,
    parse_reply,
    parse_working,
    says,
)
from protocol.rules import QUIT, Move
from protocol.text import printable, quote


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
        self._lines = TimedLines(channel, limits, transcript, self._fault_for)
        self._transcript = transcript
        self._last_lines: list[str] = []
        self._is_finished = False
        self._is_invited = False
        """Whether the dealer has asked for more than moves."""
        self._source = SourceFacts()

    # The games.

    def join(self, table: Dealing) -> None:
        self._table = table

    def ask(self, messages: Sequence[Message]) -> Move:
        lines = self._lines
        lines.send(messages)
        if not lines.is_clock_running:
            self._is_invited = any(isinstance(message, Invitation) for message in messages)
        line = lines.read()
        if self._is_invited:
            if self.only_waits_for_the_offer and says(line, OFFER):
                self.takes_questions = True
                return QUIT
            working, line = self._read_working(line, LINES_WITH_A_MOVE)
            if working:
                self._table.hear(working)
        move = parse_reply(line)
        if move is None:
            cause = f"the player replied {quote(line)}, which is not hit or stand"
            raise self._fault_for(NoReply("bad_reply", cause, line))
        if not lines.is_clock_running:
            self._start_clock()
        return move

    def _read_working(self, line: bytes, allowed: Collection[str]) -> tuple[Working, bytes]:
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
            line = self._lines.read()

    def _start_clock(self) -> None:
        self._lines.start_clock()

    # After the games.

    def dismiss(self, messages: Sequence[Message]) -> None:
        self.seconds = self._lines.seconds_used()
        if self.only_waits_for_the_offer and self.takes_questions:
            return  # It may still be thinking about its move, which nobody waits for.
        self._lines.hang_up(self._finish(messages))

    def _finish(self, messages: Sequence[Message]) -> Sequence[Message]:
        """Put the questions if the run is complete. Return the messages that are still to go."""
        self._last_lines = self._transcript.last_lines()
        self._is_finished = isinstance(messages[-1], End)
        self._lines.drop_unread()
        if not (self._is_finished and self.takes_questions):
            return messages
        self.answers = list(self._put_questions(before=messages[:-1]))
        return messages[-1:] if self.answers else messages

    def _put_questions(self, before: Sequence[Message]) -> Iterator[Answer]:
        """Ask until the player fails. A part that it has not written is asked for only once."""
        unwritten = set()
        for question in self.questions:
            if question.part in unwritten:
                continue
            answer = self._answer_to(question, before)
            yield answer
            if answer.failure:
                return
            if not (answer.move or answer.working.get(question.part)):
                unwritten.add(question.part)
            if not self._lines.is_clock_running:
                self._start_clock()
            before = ()

    def _answer_to(self, question: Ask, before: Sequence[Message]) -> Answer:
        try:
            self._lines.send([*before, question])
            working, line = self._read_working(self._lines.read(), LINES_IN_AN_ANSWER)
        except PlayerFault as fault:
            return Answer(question, failure=printable(fault.cause))
        move = parse_reply(line)
        if not (move or says(line, DONE)):
            return Answer(question, failure=printable(f"the player replied {quote(line)}"))
        return Answer(question, working, move)

    # What went wrong.

    def evidence(self) -> str:
        lines = indent("\n".join(self._last_lines), "  ")
        return lines and f"Last lines (> dealer, < player):\n{lines}"

    def warnings(self) -> tuple[str, ...]:
        warning = (
            "the player sent more moves than it was asked for, so it is probably out of step:"
            ' reply once to each "hit or stand?" and to nothing else'
        )
        # After a fault the player still owes a reply, so a late move is not one too many.
        return (warning,) if self._is_finished and self._lines.has_extra_moves else ()

    def _fault_for(self, no_reply: NoReply) -> Fault:
        if no_reply.kind == "exit":
            return self._left_early()
        failure = self._failure(no_reply.kind, no_reply.written)
        if no_reply.kind == "bad_reply":
            return PlayerFault("invalid", *advise(failure, no_reply.cause))
        return self._fell_silent(failure, no_reply.cause)

    def _left_early(self) -> Fault:
        return PlayerFault("crashed", "the player hung up while a reply was needed")

    def _fell_silent(self, failure: Failure, cause: str) -> PlayerFault:
        """Make the fault for a reply that did not come. A program's seat first looks at it."""
        raising = "--timeout raises the limit, and 0 turns it off."
        return PlayerFault("timeout", *advise(failure, cause), staff_advice=raising)

    def _failure(self, kind: Kind, stdout: bytes) -> Failure:
        return Failure(
            kind,
            stdout,
            source=self._source,
            asked_for_working=self._is_invited,
            has_replied=self._lines.is_clock_running,
        )
