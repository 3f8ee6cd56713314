"""Seats in the dealer's own process."""

from collections.abc import Callable, Sequence

from dealer.faults import Fault, PlayerFault
from dealer.loop import Dealing, Seat
from dealer.seats.transcript import Transcript
from protocol.messages import Message
from protocol.replies import MOVES
from protocol.rules import HIT, STAND, Move, Strategy
from protocol.text import printable, shorten


class StrategySeat(Seat):
    """A function that is given the position, in place of the messages that would reveal it."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy

    def join(self, table: Dealing) -> None:
        self._table = table

    def ask(self, messages: Sequence[Message]) -> Move:
        reply = self._strategy(self._table.position)
        if reply is HIT:  # The usual two, at a third of the cost of looking them up.
            return HIT
        if reply is STAND:
            return STAND
        if isinstance(reply, str) and (move := MOVES.get(reply.strip().lower())):
            return move
        returned = shorten(printable(repr(reply)), 60)
        raise PlayerFault("invalid", f'the strategy returned {returned}, not "hit" or "stand"')


class WatchedSeat(StrategySeat):
    """A function whose run is logged, and whose messages may be shown to a person."""

    def __init__(
        self,
        strategy: Strategy,
        transcript: Transcript,
        show: Callable[[Message], None] | None = None,
    ) -> None:
        super().__init__(strategy)
        self._transcript = transcript
        self._show = show

    def ask(self, messages: Sequence[Message]) -> Move:
        self._deliver(messages)
        move = super().ask(messages)
        self._transcript.append(("<", move.encode()))
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        self._deliver(messages)

    def _deliver(self, messages: Sequence[Message]) -> None:
        for message in messages:
            self._transcript.append((">", message.line))
            if self._show:
                self._show(message)


class EmptySeat(Seat):
    """For a player that a fault has kept from the table. Its run still gets a record."""

    def __init__(self, fault: Fault) -> None:
        self._fault = fault

    def join(self, table: Dealing) -> None:
        raise self._fault
