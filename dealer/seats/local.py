"""A seat for a strategy function, in the dealer's own process."""

from collections.abc import Sequence

from dealer.errors import PlayerFault
from dealer.run import Seat
from dealer.table import Table
from protocol.messages import Message
from protocol.replies import MOVES
from protocol.rules import Move, Strategy
from protocol.text import harmless, shorten


class StrategySeat(Seat):
    """A function that is given the position, in place of the messages that would reveal it."""

    def __init__(self, strategy: Strategy, table: Table) -> None:
        self._strategy = strategy
        self._table = table

    def ask(self, messages: Sequence[Message]) -> Move:
        reply = self._strategy(self._table.position)
        if isinstance(reply, str) and (
            move := MOVES.get(reply) or MOVES.get(reply.strip().lower())
        ):
            return move
        returned = shorten(harmless(repr(reply)), 60)
        raise PlayerFault("invalid", f'the strategy returned {returned}, not "hit" or "stand"')
