"""A child process with pipes: how it ended, and nothing left running after it."""

import errno
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any, cast

from dealer import system
from dealer.faults import Fault, MachineFault, PlayerFault
from dealer.process.advice import Failure, advise
from dealer.process.guard import MAX_WRITTEN_BYTES, Guard
from dealer.process.processes import ProcessGroup, ProcessTree, watchdog
from dealer.process.stderr import Stderr
from protocol.text import quote

_SHORTAGES = errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE
_REQUESTS_TO_STOP = "SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"  # No bug raises these by itself.
_DISK_FULL = "No space left on device", "Disk quota exceeded", "not enough space on the disk"
_WRAPPER_FAILED = r"(?:bwrap|setpriv): (?!execvp|failed to execute).*"
_WINDOWS_CRASHES = range(0xC000_0000, 0xD000_0000)
_ONE_AT_A_TIME = threading.Lock()


class Child(ExitStack):
    """A running program. Stopping it ends all our later descendants, so we run one at a time.

    A child `at_terminal` shares our process group and stderr. One that `hides_signals` may exit
    with code 128 + n when signal n ends it, as the sandbox, the JVM and a shell do. If the program
    is `ours`, it is not the player's fault that it cannot be started. `options` go to Popen.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        errors: Stderr | None = None,
        guard: Guard | None = None,
        at_terminal: bool = False,
        hides_signals: bool = False,
        ours: bool = False,
        **options: Any,
    ) -> None:
        super().__init__()
        self.errors = errors or Stderr()
        self._guard = guard
        self._own_group = not at_terminal
        self._hides_signals = hides_signals and system.POSIX
        self._ours = ours
        self._is_wrapped = Path(argv[0]).name in ("bwrap", "setpriv")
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
        """Whether the child exited in that much of our running time."""
        clock = system.RunningClock()
        while not self.has_exited() and clock.read() < seconds:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(system.POLL_SECONDS)
        return self.has_exited()

    @property
    def exit_code(self) -> int:
        """The exit code, or minus the number of the signal that killed it."""
        return self._process.returncode

    @property
    def fatal_signal(self) -> str | None:
        """The name of the signal that seems to have killed it."""
        code = self.exit_code
        number = code - 128 if self._hides_signals and 128 < code < 128 + signal.NSIG else -code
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
        killed = f"was killed by signal {self.fatal_signal}"
        return f"{killed} (or {exited})" if self.exit_code > 0 else killed

    def check_caps(self) -> None:
        """Raise PlayerFault if it has broken a cap, or died of one."""
        if self._guard:
            failed = self.has_exited() and self.exit_code
            self._guard.check(self.errors.last_lines() if failed else "")

    def check_machine(self, name: str) -> None:
        """Raise MachineFault if the child's end may not be its own doing. `name` is for the text.

        No system tells us who sent a signal, so a request to stop is never held against a player.
        """
        if self.fatal_signal in _REQUESTS_TO_STOP:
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
            import tempfile

            # Anyone can print those words, so look.
            if shutil.disk_usage(folder := tempfile.gettempdir()).free < MAX_WRITTEN_BYTES:
                raise MachineFault(f"{name} failed because the disk of {folder} is full", "crashed")

    def _start(self, argv: Sequence[str], options: dict[str, Any]) -> None:
        """Start the process. Each step leaves on the stack what undoes it."""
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
                self.callback(self.errors.close)
            try:
                start = ProcessGroup if self._own_group else subprocess.Popen[bytes]
                self._process = start(argv, bufsize=0, **options)
            except OSError as error:
                raise _cannot_start(argv[0], error, self._ours) from None
            except subprocess.SubprocessError:
                raise MachineFault("cannot give the player its limits and its user") from None
        self.stdin = cast(IO[bytes], self._process.stdin)
        self.stdout = cast(IO[bytes], self._process.stdout)
        pid = self._process.pid
        try:
            watcher = self.enter_context(watchdog(-pid if self._own_group else pid))
        except OSError as error:
            self._process.kill()
            raise _cannot_start("/bin/sh", error, ours=True) from None
        self.tree = ProcessTree(pid, apart_from=watcher)
        self.callback(self._end)
        if self._guard:
            self._guard.watch(self.tree, self._kill)
            self.callback(self._guard.stop)

    def _end(self) -> None:
        self._kill()
        self._process.wait()
        self.tree.reap_orphans()
        for pipe in filter(None, (self.stdin, self.stdout)):
            pipe.close()

    def _kill(self) -> None:
        self._process.kill()
        self.tree.kill()


def _cannot_start(program: str, error: OSError, ours: bool) -> Fault:
    cause = f"cannot start {quote(program)}: {error.strerror}"
    if ours or error.errno in _SHORTAGES:
        return MachineFault(cause)
    if isinstance(error, PermissionError):
        return PlayerFault("not_started", cause)
    return PlayerFault("not_started", *advise(Failure("start"), cause))
