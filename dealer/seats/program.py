"""A seat for a program, which can also say how it died and what it wrote to stderr."""

from collections.abc import Sequence
from contextlib import ExitStack
from math import inf
from textwrap import indent

from dealer import system
from dealer.built_ins import HUMAN
from dealer.faults import Fault, MachineFault, PlayerFault
from dealer.handin.starting import Program
from dealer.loop import Dealing
from dealer.process.advice import Failure, advise
from dealer.process.one_core import GAMES_PER_LOOK, OneCore
from dealer.process.traces import (
    a_thread_raised,
    headline,
    last_exception,
    last_stack,
    the_main_thread_raised,
)
from dealer.seats.channel import Channel, PipeChannel, ThreadedPipeChannel
from dealer.seats.lines import LineSeat
from dealer.seats.timed_lines import TimeLimits
from dealer.seats.transcript import Transcript
from dealer.table import Table
from protocol.messages import Ask, Message
from protocol.rules import QUIT, Move
from protocol.text import listed

_EXIT_SECONDS = 1
_STACK_SECONDS = 0.2


class ProgramSeat(LineSeat):
    """Starts a player as a child process. However the run goes, no process is left after it.

    A start that only asks the player something is `in_copy`, so that it leaves nothing behind in
    the user's folder.
    """

    def __init__(
        self,
        program: Program,
        limits: TimeLimits,
        transcript: Transcript,
        questions: Sequence[Ask] = (),
        *,
        in_copy: bool = False,
    ) -> None:
        human = program.player.built_in == HUMAN
        super().__init__(Channel(), TimeLimits() if human else limits, transcript)
        self.questions = questions
        self.peak_memory = 0
        """In bytes, once the player has been dismissed. It is 0 if that is not known."""
        self._program = program
        self._in_copy = in_copy
        self._running = ExitStack()

    def join(self, table: Dealing) -> None:
        super().join(table)
        child = self._running.enter_context(self._program.start(in_copy=self._in_copy))
        self._child = child
        self._source = self._program.facts
        self._core = OneCore(child.tree)
        self._running.callback(self._core.release)
        # A class keeps every core busy, so there confining gains nothing and could crowd one core.
        self._next_look = inf if self._program.setup.asks_for_containment else 0
        self._last_game = table.games - 1 if isinstance(table, Table) else None
        connect = PipeChannel if system.POSIX else ThreadedPipeChannel
        self._lines.channel = connect(child.stdout, child.stdin, self._is_gone)

    def ask(self, messages: Sequence[Message]) -> Move:
        move = super().ask(messages)
        played = self._table.played
        if played >= self._next_look:
            self._next_look = played + GAMES_PER_LOOK
            self._core.look()
        if played == self._last_game:
            self._check_caps()  # Or a late breach would count only if the guard was quick.
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        self._core.release()
        self.peak_memory = self._child.tree.peak_memory()
        super().dismiss(messages)
        self._child.close()

    def leave(self) -> None:
        self._running.close()

    def evidence(self) -> str:
        stderr = indent(self._child.errors.last_lines(), "  ")
        return super().evidence() + (stderr and f"\nEnd of the player's stderr:\n{stderr}")

    def printed(self) -> str:
        return self._child.errors.summary()

    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*super().warnings(), *self._program.notes)))

    def _is_gone(self) -> bool:
        """Tell whether the player has exited. The channel asks when a reply is long in coming."""
        self._core.release()
        return self._child.has_exited()

    def _start_clock(self) -> None:
        self._check_caps()  # A short run can be over before the guard first looks.
        super()._start_clock()

    def _check_caps(self) -> None:
        """Raise the fault for a cap that was broken, with advice if that was the cap on memory."""
        try:
            self._child.check_caps()
        except PlayerFault as breach:
            if breach.status == "memory":
                errors = self._child.stack + self._child.errors.so_far()
                failure = self._failure("memory", b"")
                failure = failure._replace(stderr=errors, memory_cap=self._program.memory)
                breach.cause, breach.detail = advise(failure, breach.cause)
            raise

    def _fell_silent(self, failure: Failure, cause: str) -> PlayerFault:
        """Look at what a silent player is doing. Its threads may only have outlived a crash."""
        child = self._child
        is_computing = child.tree.is_computing()
        errors = child.errors.so_far()
        if the_main_thread_raised(errors) or (a_thread_raised(errors) and not is_computing):
            cause = "an exception stopped the player's replies, while other threads kept it alive"
            return self._crashed(cause, errors)
        child.ask_for_its_stack(_STACK_SECONDS)
        errors = child.stack + child.errors.so_far()
        failure = failure._replace(stderr=errors, is_computing=is_computing)
        return super()._fell_silent(failure, cause)

    def _left_early(self) -> Fault:
        """Find why the player's output ended. A fault that is not the player's own is raised."""
        child = self._child
        exited = child.wait(_EXIT_SECONDS)
        self._check_caps()
        if not exited:
            return PlayerFault("crashed", "the player closed its output while a reply was needed")
        child.check_machine("the player")
        errors = child.errors.last_lines()
        if last_stack(child.errors.so_far()).frames:  # The last lines alone would lack the frames.
            errors = child.errors.so_far()
        cause = f"the player {child.describe_exit()} while a reply was needed"
        return self._crashed(cause, errors, child.fatal_signal())

    def _crashed(self, cause: str, errors: str, signal: str | None = None) -> PlayerFault:
        self._check_python(errors)
        failure = self._failure("exit", b"")._replace(stderr=errors, signal=signal)
        return PlayerFault("crashed", *advise(failure, cause + headline(errors)))

    def _check_python(self, errors: str) -> None:
        """Raise MachineFault if the --python is broken, or an import failed that may be allowed.

        Only an installed package can say which modules it brings, as scikit-learn brings sklearn
        and scipy. So while one of the lab's is missing, no failed import is the player's fault.
        """
        from dealer.process.interpreters import describe_python, lacking_packages

        setup = self._program.setup
        python = self._program.python
        isolated = self._program.hides_users_packages
        if setup.python and self._source.language == "Python":
            describe_python(python(), isolated=isolated)
        if not last_exception(errors).startswith("ModuleNotFoundError"):
            return
        if lacking := lacking_packages(setup.packages, python(), isolated=isolated):
            raise MachineFault(
                f"an import failed{headline(errors)}, and the lab allows {listed(lacking)},"
                " which the player's Python lacks. Install that, or give --python.",
                "crashed",
            )


class StderrKeepingSeat(ProgramSeat):
    """A program's seat that keeps what the player wrote to stderr around its last moves.

    The program's setup must have `spool_stderr`.
    """

    def __init__(self, program: Program, limits: TimeLimits, moves_kept: int) -> None:
        super().__init__(program, limits, Transcript())
        self._moves_kept = moves_kept
        self.said: dict[int, str] = {}
        """The player's stderr, by the number of moves made before."""
        self._moves = 0

    def ask(self, messages: Sequence[Message]) -> Move:
        move = super().ask(messages)
        self.said[self._moves] = self._child.errors.new_lines()
        self.said.pop(self._moves - self._moves_kept, None)
        if move != QUIT:
            self._moves += 1
        return move

    def dismiss(self, messages: Sequence[Message]) -> None:
        super().dismiss(messages)
        self.said[self._moves] = self.said.get(self._moves, "") + self._child.errors.new_lines()
