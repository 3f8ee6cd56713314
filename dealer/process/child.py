"""A child process with pipes: its stderr, how it ended, and nothing left running after it."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any, cast

from dealer import system
from dealer.faults import Fault, MachineFault, PlayerFault
from dealer.process.advice import Failure, advise
from dealer.process.guard import MAX_WRITTEN_BYTES, Guard
from dealer.process.processes import ProcessGroup, ProcessTree, watchdog
from protocol.text import printable, quote, shorten

_KEPT_BYTES = 4096
_KEPT_LINES = 15
_WIDTH = 300
_SHORTAGES = errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE
_REQUESTS_TO_STOP = "SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"  # No bug raises these by itself.
_DISK_FULL = "No space left on device", "Disk quota exceeded", "not enough space on the disk"
_WINDOWS_CRASHES = range(0xC000_0000, 0xD000_0000)
_ONE_AT_A_TIME = threading.Lock()


class Stderr:
    """Takes in a child's stderr so that the child never blocks, and keeps the end of it.

    It comes through a pipe, which a thread drains, or else goes to a `spool` file. Only a file
    shows just what was written before a reply. All text is made printable and `tidy`.
    """

    def __init__(
        self, *, echo: bool = False, spool: Path | None = None, tidy: Callable[[str], str] = str
    ) -> None:
        self._echo = echo
        self._spool = spool
        self._tidy = tidy
        self._tail = b""
        self._taken = 0
        self._thread: threading.Thread | None = None

    def open(self) -> IO[bytes]:
        """The end to give to the child."""
        if self._spool:
            return self._spool.open("wb")
        ours, theirs = os.pipe()
        self._thread = threading.Thread(target=self._drain, args=(ours,), daemon=True)
        self._thread.start()
        return open(theirs, "wb")

    def finish(self) -> None:
        """Wait for what the child wrote before it died."""
        if self._thread:
            self._thread.join(1)

    def last_lines(self) -> str:
        self.finish()
        return self._shown((self._spooled(0)[0] if self._spool else self._tail).strip())

    def new_lines(self) -> str:
        """The last lines of what has been spooled since the last call."""
        start = self._taken
        data, self._taken = self._spooled(start)
        cut = self._taken - start > len(data) or len(data.splitlines()) > _KEPT_LINES
        return f"(earlier lines left out)\n{self._shown(data)}" if cut else self._shown(data)

    def _shown(self, data: bytes) -> str:
        lines = (
            self._tidy(printable(line, keep="\t")) for line in data.splitlines()[-_KEPT_LINES:]
        )
        return "\n".join(shorten(line, _WIDTH) for line in lines)

    def _spooled(self, start: int) -> tuple[bytes, int]:
        """The last bytes after `start`, and where they end."""
        with suppress(FileNotFoundError):
            if self._spool and (end := self._spool.stat().st_size) > start:
                with self._spool.open("rb") as file:
                    return file.read(end - file.seek(max(start, end - _KEPT_BYTES))), end
        return b"", start

    def _drain(self, pipe: int) -> None:
        with open(pipe, "rb", buffering=0) as stream:
            while data := stream.read(65536):
                self._tail = (self._tail + data)[-_KEPT_BYTES:]
                if self._echo:
                    text = printable(data.replace(b"\r\n", b"\n"), keep="\n\t")
                    with suppress(OSError):
                        print(text, end="", file=sys.stderr, flush=True)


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
        self._is_sandbox = Path(argv[0]).name == "bwrap"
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
        if self._is_sandbox and re.fullmatch(r"bwrap: (?!execvp).*", errors):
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
                self.callback(self.errors.finish)
            try:
                start = ProcessGroup if self._own_group else subprocess.Popen[bytes]
                self._process = start(argv, bufsize=0, **options)
            except OSError as error:
                raise _cannot_start(argv[0], error, self._ours) from None
        self.stdin = cast(IO[bytes], self._process.stdin)
        self.stdout = cast(IO[bytes], self._process.stdout)
        pid = self._process.pid
        try:
            watcher = self.enter_context(watchdog(-pid if self._own_group else pid))
        except OSError as error:
            self._process.kill()
            raise _cannot_start("/bin/sh", error, ours=True) from None
        self.tree = ProcessTree(pid, apart_from=watcher, measured=self._guard is not None)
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
        self.tree.kill()  # First, as only on Linux can we find orphans.
        self._process.kill()


def _cannot_start(program: str, error: OSError, ours: bool) -> Fault:
    cause = f"cannot start {quote(program)}: {error.strerror}"
    if ours or error.errno in _SHORTAGES:
        return MachineFault(cause)
    if isinstance(error, PermissionError):
        return PlayerFault("not_started", cause)
    return PlayerFault("not_started", *advise(Failure("start"), cause))
