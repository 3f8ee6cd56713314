"""A seat for one of our own players, in this process: the same messages in, the same moves out."""

from collections.abc import Callable, Sequence

from dealer.run import Seat
from dealer.seats.transcript import Transcript
from player.loop import track_values
from protocol.messages import Message
from protocol.rules import AFTER_SHUFFLE, Move, Position


class BuiltInSeat(Seat):
    def __init__(
        self,
        strategy: Callable[[Position], Move],
        transcript: Transcript,
        show: Callable[[Message], None] | None = None,
    ) -> None:
        self._strategy = strategy
        self._transcript = transcript
        self._show = show
        self._position = AFTER_SHUFFLE

    def ask(self, messages: Sequence[Message]) -> Move:
        self._deliver(messages)
        move = self._strategy(self._position)
        self._transcript.add("<", move.encode())
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        self._deliver(messages)

    def _deliver(self, messages: Sequence[Message]) -> None:
        for message in messages:
            self._transcript.add(">", message.line)
            self._position = track_values(self._position, message)
            if self._show:
                self._show(message)
