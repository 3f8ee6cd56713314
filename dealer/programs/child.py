"""A child process with pipes, which leaves nothing running once it is stopped."""

import errno
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from subprocess import PIPE
from typing import IO, Any, cast

from dealer import system
from dealer.faults import Fault, MachineFault, PlayerFault
from dealer.programs.family import Family
from dealer.programs.group import Group
from dealer.programs.guard import Guard
from dealer.programs.stderr import Stderr
from protocol.text import quote

_SCRIPT_ADVICE = "A script needs a first line like #!/bin/sh, with Unix line ends."
_SHORTAGES = errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE
_WINDOWS_CRASHES = range(0xC000_0000, 0xD000_0000)
_ONE_AT_A_TIME = threading.Lock()


class Child(ExitStack):
    """A process can have only one, since stopping it ends all our descendants from its birth on.

    A child `at_terminal` shares our process group and stderr. One that is `wrapped` runs the real
    program and reports its death by signal n as exit code 128 + n. If the program is `ours`, it is
    not the player's fault that it cannot be started. `options` go to Popen.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        errors: Stderr | None = None,
        guard: Guard | None = None,
        at_terminal: bool = False,
        wrapped: bool = False,
        ours: bool = False,
        **options: Any,
    ) -> None:
        super().__init__()
        self.errors = errors or Stderr()
        self._guard = guard
        self._own_group = not at_terminal
        self.wrapped = wrapped
        self._ours = ours
        try:
            with system.interrupts_held():
                self._start(argv, {"stdin": PIPE, "stdout": PIPE} | options)
        except BaseException:  # Ctrl-C: by now the child may have children of its own.
            self.stop()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        with system.interrupts_held():
            super().__exit__(None, None, None)

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def wait(self, seconds: float) -> bool:
        """Whether the child exited in time."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self.has_exited()

    @property
    def exit_code(self) -> int:
        """Negative for death by a signal."""
        return self._process.returncode

    @property
    def fatal_signal(self) -> str | None:
        """The name of the signal that seems to have killed it."""
        code = self.exit_code
        number = code - 128 if self.wrapped and 128 < code < 128 + signal.NSIG else -code
        if number <= 0:  # Windows has a signal 0.
            return None
        with suppress(ValueError):
            return signal.Signals(number).name
        return str(number)

    def describe_exit(self) -> str:
        if self.exit_code in _WINDOWS_CRASHES:
            return f"crashed with Windows error 0x{self.exit_code:X}"
        exited = f"exited with code {self.exit_code}"
        if not self.fatal_signal:
            return exited
        return f"was killed by signal {self.fatal_signal}" + f" (or {exited})" * (
            self.exit_code > 0
        )

    def check_caps(self) -> None:
        """Raise PlayerFault if it has broken a cap, or died of one."""
        if self._guard:
            failed = self.has_exited() and self.exit_code
            self._guard.check(self.errors.last_lines() if failed else "")

    def _start(self, argv: Sequence[str], options: dict[str, Any]) -> None:
        """Each step leaves on the stack what undoes it."""
        if not _ONE_AT_A_TIME.acquire(blocking=False):
            raise RuntimeError(
                "a process can run only one player at a time: stop the first, or start the second"
                " from another process"
            )
        self.callback(_ONE_AT_A_TIME.release)
        system.adopt_orphans()
        with ExitStack() as handed_over:
            if self._own_group:
                options["stderr"] = handed_over.enter_context(self.errors.open())
                self.callback(self.errors.finish)
            try:
                start = Group if self._own_group else subprocess.Popen[bytes]
                self._process = start(argv, bufsize=0, **options)
            except OSError as error:
                raise _cannot_start(argv[0], error, self._ours) from None
        self.stdin = cast(IO[bytes], self._process.stdin)
        self.stdout = cast(IO[bytes], self._process.stdout)
        self.family = Family(self._process.pid, measured=self._guard is not None)
        self.callback(self._end)
        if self._guard:
            self._guard.watch(self.family, self._kill)
            self.callback(self._guard.stop)

    def _end(self) -> None:
        self._kill()
        self._process.wait()
        self.family.bury()
        for pipe in filter(None, (self.stdin, self.stdout)):
            pipe.close()

    def _kill(self) -> None:
        self.family.kill()  # First, as only on Linux can we find orphans.
        self._process.kill()


def _cannot_start(program: str, error: OSError, ours: bool) -> Fault:
    cause = f"cannot start {quote(program)}: {error.strerror}"
    if ours or error.errno in _SHORTAGES:
        return MachineFault(cause)
    advice = "" if isinstance(error, PermissionError) else _SCRIPT_ADVICE
    return PlayerFault("not_started", cause, advice)
