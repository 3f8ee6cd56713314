"""One run: carry messages and moves between a table and a seat until either is done."""

from collections.abc import Sequence
from typing import Protocol

from dealer.faults import INTERRUPTED, Ending, Fault
from dealer.record import Answer, Record
from dealer.table import Table
from protocol.messages import Error, Message
from protocol.replies import Working
from protocol.rules import QUIT, Move, Position
from protocol.text import printable


class Dealing(Protocol):
    """A table, here or across a socket."""

    played: int
    over: bool

    @property
    def position(self) -> Position: ...

    def start(self) -> Sequence[Message]: ...

    def hear(self, working: Working) -> None: ...

    def play(self, move: Move) -> Sequence[Message]: ...


class Seat:
    """Where a player sits."""

    answers: Sequence[Answer] = ()
    """What the player said to the questions that the seat put to it after the last game."""

    def join(self, table: Dealing) -> None:
        """Get the player ready, or raise Fault."""

    def ask(self, messages: Sequence[Message]) -> Move:
        """Deliver messages that end in a question and return the reply, or raise Fault."""
        raise NotImplementedError

    def dismiss(self, messages: Sequence[Message]) -> None:
        """Deliver the last messages. Nothing that the player does now can fail the run."""

    def leave(self) -> None:
        """Undo `join`, however far it got."""

    def evidence(self) -> str:
        """Give what would help the player's author to find a fault."""
        return ""

    def printed(self) -> str:
        """Sum up what the player wrote to stderr."""
        return ""

    def warnings(self) -> tuple[str, ...]:
        return ()


def play(table: Table, seat: Seat) -> Record:
    """Play a run to its end, whatever that is. This is where every record is made."""
    ending = run(table, seat)
    return Record(
        rules=table.rules,
        seed=table.seed,
        games=table.games,
        ending=ending,
        moves=table.moves,
        hits=bytes(table.hits),
        working=table.working,
        answers=tuple(seat.answers),
        printed=seat.printed() if ending.status == "ok" else "",
        sums=table.sums if table.over else b"",
    )


def run(table: Dealing, seat: Seat) -> Ending:
    """Play until the run ends. Ctrl-C gives INTERRUPTED, so the games so far can be reported."""
    try:
        seat.join(table)
        return _converse(table, seat, table.start())
    except Fault as fault:
        return ending_of(fault, warnings=seat.warnings())
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        seat.leave()


def ending_of(
    fault: Fault, where: str = "", evidence: str = "", warnings: tuple[str, ...] = ()
) -> Ending:
    lines = filter(None, [where + printable(fault.cause), fault.detail, evidence])
    return Ending(fault.status, "\n".join(lines), warnings, fault.staff_advice, fault.blame)


def _converse(table: Dealing, seat: Seat, messages: Sequence[Message]) -> Ending:
    try:
        while not table.over:
            move = seat.ask(messages)
            if move == QUIT:
                seat.dismiss([Error("quit")])
                return Ending("quit", f"game {table.played + 1}: the player quit", blame="player")
            messages = table.play(move)
    except Fault as fault:
        seat.dismiss([Error(f"{fault.status}: {printable(fault.cause)}")])
        return ending_of(fault, f"game {table.played + 1}: ", seat.evidence(), seat.warnings())
    except KeyboardInterrupt:
        seat.dismiss([Error("interrupted")])
        raise
    seat.dismiss(messages)
    return Ending("ok", warnings=seat.warnings())
