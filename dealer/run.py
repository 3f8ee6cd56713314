"""One run: carry messages and moves between a table and a seat until either is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dealer.errors import Limit, PlayerFault, Status
from dealer.grading.tally import Tally
from protocol.messages import Error, Message
from protocol.rules import QUIT, Move


class Dealing(Protocol):
    """A table, here or across a socket."""

    tally: Tally
    over: bool

    def start(self) -> Sequence[Message]: ...

    def play(self, move: Move) -> Sequence[Message]: ...


class Seat:
    """Where a player sits."""

    def ask(self, messages: Sequence[Message]) -> Move:
        """Deliver messages that end in a question and return the reply, or raise PlayerFault."""
        raise NotImplementedError

    def dismiss(self, messages: Sequence[Message]) -> None:
        """Deliver the last messages. Nothing that the player does now can fail the run."""

    def evidence(self) -> str:
        """What would help the player's author to find a fault."""
        return ""

    def warnings(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class Ending:
    """How a run ended. The first line of `error` stands on its own."""

    status: Status
    error: str | None = None
    warnings: tuple[str, ...] = ()
    limit: Limit | None = None
    blameless: bool = False
    """The run failed for want of something on our side, such as a compiler."""


INTERRUPTED = Ending("quit", "interrupted")


def run(table: Dealing, seat: Seat) -> Ending:
    """Play to the end. Ctrl-C gives INTERRUPTED, so that the games so far can be reported."""
    try:
        messages = table.start()
        while not table.over:
            move = seat.ask(messages)
            if move == QUIT:
                seat.dismiss([Error("quit")])
                return Ending("quit", f"game {table.tally.games + 1}: the player quit")
            messages = table.play(move)
    except PlayerFault as fault:
        seat.dismiss([Error(f"{fault.status}: {fault.cause}")])
        parts = [f"game {table.tally.games + 1}: {fault.cause}", fault.detail, seat.evidence()]
        return Ending(fault.status, "\n".join(filter(None, parts)), limit=fault.limit)
    except KeyboardInterrupt:
        seat.dismiss([Error("interrupted")])
        return INTERRUPTED
    seat.dismiss(messages)
    return Ending("ok", warnings=seat.warnings())
