"""A child process with pipes: how it ended, and nothing left running after it."""

import os
import re
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from subprocess import PIPE
from time import sleep
from typing import IO, Any, cast

from dealer import system
from dealer.faults import MachineFault, PlayerFault
from dealer.process.guard import MAX_WRITTEN_BYTES, Guard
from dealer.process.processes import ProcessGroup, ProcessTree, watchdog
from dealer.process.stderr import Stderr
from protocol.text import printable

_REQUESTS_TO_STOP = "SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"  # No bug raises these by itself.
_DISK_FULL = "No space left on device", "Disk quota exceeded", "not enough space on the disk"
_WRAPPER_FAILED = r"(?:bwrap|setpriv): (?!execvp|failed to execute).*"
_WINDOWS_CRASHES = range(0xC000_0000, 0xD000_0000)
_SECONDS_OVER_THE_CAP = 0.05
_ONE_AT_A_TIME = threading.Lock()


class Child(ExitStack):
    """A running program. Closing it ends all our later descendants, so we run one at a time.

    A child `at_terminal` shares our process group and stderr. One that starts no other and ends
    with its input `needs_no_watchdog`. `hides_signals` and `signal_for_stack` are a `Command`'s.
    `wrappers` is how many processes the sandbox starts before the program itself. `options` go to
    Popen, which may raise OSError.
    """

    def __init__(
        self,
        argv: Sequence[str],
        errors: Stderr | None = None,
        guard: Guard | None = None,
        *,
        at_terminal: bool = False,
        needs_no_watchdog: bool = False,
        hides_signals: bool = False,
        signal_for_stack: int = 0,
        wrappers: int = 0,
        **options: Any,
    ) -> None:
        super().__init__()
        self.errors = errors or Stderr()
        self._guard = guard
        self._hides_signals = hides_signals and system.POSIX
        self.stack = ""
        """What it wrote when it was asked for its stack."""
        self._signal_for_stack = signal_for_stack
        self._wrappers = wrappers
        self._is_wrapped = Path(argv[0]).name in ("bwrap", "setpriv")
        options = {"stdin": PIPE, "stdout": PIPE} | options
        try:
            with system.interrupts_held():
                self._start(argv, at_terminal, needs_no_watchdog, options)
        except BaseException:  # At a Ctrl-C, the child may already have children of its own.
            self.close()
            raise

    def __exit__(self, *_: object) -> None:
        with system.interrupts_held():
            super().__exit__(None, None, None)

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def wait(self, seconds: float) -> bool:
        """Tell whether the child exits in that much of our running time."""
        clock = system.RunningClock()
        while not self.has_exited() and clock.read() < seconds:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(system.POLL_SECONDS)
        return self.has_exited()

    def has_failed(self) -> bool:
        return bool(self._process.poll())

    def describe_exit(self) -> str:
        code = self._process.returncode
        if code in _WINDOWS_CRASHES:
            return f"crashed with Windows error 0x{code:X}"
        name = self.fatal_signal()
        if not name:
            return f"exited with code {code}"
        if code > 0:
            return f"was killed by signal {name} (or exited with code {code})"
        return f"was killed by signal {name}"

    def ask_for_its_stack(self, seconds: float) -> None:
        """Give a child that has failed some time to say where it is, if it is able to."""
        programs = self.tree.members()[self._wrappers :]
        if not (self._signal_for_stack and programs):
            return
        with self.errors.diverted() as answer, suppress(OSError):
            os.kill(programs[0].pid, self._signal_for_stack)
            sleep(seconds)
        self.stack = printable(bytes(answer), keep="\n\t")

    def check_caps(self) -> None:
        """Raise PlayerFault if it has broken a cap, or died of one."""
        if self._guard:
            self._guard.check(self.errors.last_lines() if self.has_failed() else "")

    def check_machine(self, name: str) -> None:
        """Raise MachineFault if the child's end may not be its own doing. `name` is for the text.

        No system tells us who sent a signal, so a request to stop is never held against a player.
        """
        if self.fatal_signal() in _REQUESTS_TO_STOP:
            raise MachineFault(
                f"{name} {self.describe_exit()}, and we cannot tell whose doing that was. It may"
                " have come from outside, as when this machine runs out of memory. If every run"
                " ends at the same place, look in the player's code.",
                "crashed",
            )
        errors = self.errors.last_lines()
        if self._is_wrapped and re.fullmatch(_WRAPPER_FAILED, errors):
            raise MachineFault(f"the sandbox could not be set up ({errors})")
        if any(words in errors for words in _DISK_FULL):
            from shutil import disk_usage
            from tempfile import gettempdir

            folder = gettempdir()
            # Any player can print those words, so the disk must bear them out.
            if disk_usage(folder).free < MAX_WRITTEN_BYTES:
                raise MachineFault(f"{name} failed because the disk of {folder} is full", "crashed")

    def fatal_signal(self) -> str | None:
        """Name the signal that seems to have killed it, if any."""
        code = self._process.returncode
        is_hidden = self._hides_signals and 128 < code < 128 + signal.NSIG
        number = code - 128 if is_hidden else -code
        names = {each.value: each.name for each in signal.Signals}
        return names.get(number, str(number)) if number > 0 else None  # Windows has a signal 0.

    def _start(
        self,
        argv: Sequence[str],
        at_terminal: bool,
        needs_no_watchdog: bool,
        options: dict[str, Any],
    ) -> None:
        """Start the process. Each step registers a callback that undoes it."""
        if not _ONE_AT_A_TIME.acquire(blocking=False):
            raise RuntimeError("a process can run only one player at a time: stop the first")
        self.callback(_ONE_AT_A_TIME.release)
        self.callback(self.errors.close)
        if not needs_no_watchdog:
            system.adopt_orphans()
        start = subprocess.Popen[bytes] if at_terminal else ProcessGroup
        with nullcontext() if at_terminal else self.errors.open() as stderr:
            process = start(argv, bufsize=0, stderr=stderr, **options)
        self._process = process
        self.stdin = cast(IO[bytes], process.stdin)
        self.stdout = cast(IO[bytes], process.stdout)
        self.callback(process.kill)  # In case no watchdog can be started.
        target = process.pid if at_terminal else -process.pid
        watcher = None if needs_no_watchdog else self.enter_context(watchdog(target))
        self.tree = ProcessTree(process.pid, apart_from=watcher)
        self.callback(self._end)
        if self._guard:
            self.enter_context(self._guard.watching(self.tree, self._stop_for_a_breach))

    def _stop_for_a_breach(self, breach: PlayerFault) -> None:
        if breach.status == "memory":  # Endless recursion is one way to run out of it.
            self.ask_for_its_stack(_SECONDS_OVER_THE_CAP)
        self._kill()

    def _end(self) -> None:
        self._kill()
        self._process.wait()
        self.tree.reap_orphans()
        for pipe in filter(None, (self.stdin, self.stdout)):
            pipe.close()

    def _kill(self) -> None:
        self._process.kill()
        self.tree.kill()
