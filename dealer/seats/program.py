"""A seat for a program, which can also say how it died and what it wrote to stderr."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from math import inf
from textwrap import indent

from dealer import system
from dealer.game.ending import Fault
from dealer.game.loop import Dealing
from dealer.game.table import Table
from dealer.launch.child import Child
from dealer.launch.one_core import GAMES_PER_LOOK, OneCore
from dealer.launch.post_mortem import Clues, why_it_left
from dealer.launch.programs import HUMAN, Entrant, started
from dealer.launch.workspace import Setup
from dealer.seats.channel import Bridge, Channel, PipeChannel
from dealer.seats.lines import LineSeat, TimeLimits
from dealer.seats.transcript import Transcript
from protocol.messages import Message
from protocol.rules import QUIT, Move

_OVERHEARD_MOVES = 30  # More than the longest hand has.


class ProgramSeat(LineSeat):
    """However the run goes, no process is left after it."""

    _child: Child

    def __init__(
        self, entrant: Entrant, setup: Setup, limits: TimeLimits, transcript: Transcript
    ) -> None:
        human = entrant.built_in == HUMAN
        super().__init__(Channel(), TimeLimits() if human else limits, transcript)
        self._entrant = entrant
        self._setup = setup
        self._notes: list[str] = []
        self._clues = Clues()
        self._running = ExitStack()

    def join(self, table: Dealing) -> None:
        super().join(table)
        starting = started(self._entrant, self._setup, self._notes.append)
        child, self._clues = self._running.enter_context(starting)
        self._child = child
        self._core = OneCore(child.family, self._clues.code)
        self._running.callback(self._core.release)
        # A class keeps every core busy, so there confining gains nothing and could crowd one core.
        self._next_look = inf if self._setup.encloses else 0
        self._last_game = table.games - 1 if isinstance(table, Table) else None
        connect = PipeChannel if system.POSIX else Bridge
        self._channel = connect(child.stdout, child.stdin, self._is_gone)

    def ask(self, messages: Sequence[Message]) -> Move:
        move = super().ask(messages)
        played = self._table.played
        if played >= self._next_look:
            self._next_look = played + GAMES_PER_LOOK
            self._core.look()
        if played == self._last_game:
            self._child.check_caps()  # Or a late breach would count only if the guard was quick.
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        self._core.release()
        super().dismiss(messages)
        self._child.stop()

    def leave(self) -> None:
        self._running.close()

    def evidence(self) -> str:
        stderr = indent(self._child.errors.last_lines(), "  ")
        return super().evidence() + (stderr and f"\nEnd of the player's stderr:\n{stderr}")

    def warnings(self) -> tuple[str, ...]:
        doubts = () if self._table.played else self._clues.doubts  # It may be the wrong file.
        return tuple(dict.fromkeys((*super().warnings(), *self._notes, *doubts)))

    def _is_gone(self) -> bool:
        """The channel asks when a reply is long in coming."""
        self._core.release()
        return self._child.has_exited()

    def _start_clock(self) -> None:
        self._child.check_caps()  # A short run can be over before the guard first looks.
        super()._start_clock()

    def _left_early(self) -> Fault:
        return why_it_left(self._child, self._clues)


class OverheardSeat(ProgramSeat):
    """It keeps what the player wrote to stderr around its last moves."""

    def __init__(self, entrant: Entrant, setup: Setup, limits: TimeLimits) -> None:
        super().__init__(entrant, replace(setup, spool_stderr=True), limits, Transcript())
        self.said: dict[int, str] = {}
        """By the number of moves made before."""
        self._moves = 0

    def ask(self, messages: Sequence[Message]) -> Move:
        move = super().ask(messages)
        self.said[self._moves] = self._child.errors.new_lines()
        self.said.pop(self._moves - _OVERHEARD_MOVES, None)
        self._moves += move != QUIT
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        super().dismiss(messages)
        self.said[self._moves] = self.said.get(self._moves, "") + self._child.errors.new_lines()
