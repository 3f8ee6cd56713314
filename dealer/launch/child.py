"""A child process with pipes, which leaves nothing running once it is stopped."""

import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from subprocess import PIPE
from typing import IO, TYPE_CHECKING, Any, cast

from dealer import system
from dealer.game.ending import PlayerFault
from dealer.launch.guard import Caps, Guard
from dealer.launch.stderr import Drain, Spool
from protocol.text import quote

if TYPE_CHECKING:
    from dealer.launch.family import Family

_SCRIPT_ADVICE = "A script needs a first line like #!/bin/sh, with Unix line ends."


class Child:
    """`options` go to Popen.

    A child `at_terminal` shares our process group and stderr. One that is `wrapped` runs the real
    program and reports its death by signal n as exit code 128 + n.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        show_stderr: bool = False,
        at_terminal: bool = False,
        caps: Caps | None = None,
        wrapped: bool = False,
        spool: Spool | None = None,
        tidy: Callable[[str], str] = str,
        **options: Any,
    ) -> None:
        self._tidy = tidy
        self._own_group = not at_terminal
        self._wrapped = wrapped
        self._stopped = False
        self._drain: Drain | Spool | None = spool
        self._guard: Guard | None = None
        options = {"stdin": PIPE, "stdout": PIPE, "stderr": None if at_terminal else PIPE} | options
        system.adopt_orphans()
        try:
            with spool.open() if spool else nullcontext(options.pop("stderr")) as errors:
                options["stderr"] = errors
                self._process = subprocess.Popen(
                    argv, bufsize=0, start_new_session=self._own_group, **options
                )
        except OSError as error:
            cause = f"cannot start {quote(argv[0])}: {error.strerror}"
            advice = "" if isinstance(error, PermissionError) else _SCRIPT_ADVICE
            raise PlayerFault("not_started", cause, advice) from None
        self.stdin = cast(IO[bytes], self._process.stdin)
        self.stdout = cast(IO[bytes], self._process.stdout)
        try:
            if stderr := cast(IO[bytes] | None, self._process.stderr):
                self._drain = Drain(stderr, echo=show_stderr)
            family = self._family
            self._guard = Guard(family, caps, self._kill) if caps else None
        except BaseException:  # Ctrl-C: by now the child may have children of its own.
            self.stop()
            raise

    @cached_property
    def _family(self) -> "Family":
        # Imported here so that psutil loads while the child starts up.
        from dealer.launch.family import Family

        return Family(self._process.pid)

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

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

    def describe_exit(self) -> str:
        code = self.exit_code
        if code < 0:
            return f"was killed by signal {_signal_name(-code)}"
        if self._wrapped and 128 < code < 128 + signal.NSIG:
            return f"was killed by signal {_signal_name(code - 128)} (or exited with code {code})"
        return f"exited with code {code}"

    def last_errors(self) -> str:
        """The end of its stderr, made harmless."""
        return self._tidy(self._drain.last_lines()) if self._drain else ""

    def new_errors(self) -> str:
        """What it has written to stderr since the last call, if that is spooled."""
        return self._tidy(self._drain.new_lines()) if isinstance(self._drain, Spool) else ""

    def check_caps(self) -> None:
        """Raise PlayerFault if it has broken a cap, or died of one."""
        if self._guard:
            self._guard.check(self.last_errors() if self.has_exited() and self.exit_code else "")

    def stop(self) -> None:
        if self._stopped:
            return
        try:
            if self._guard:
                self._guard.stop()
            self._family.kill()  # First, as only on Linux can we find orphans.
        finally:
            self._kill()
        self._process.wait()
        self._family.bury()
        self.stdin.close()
        if self.stdout:
            self.stdout.close()
        if self._drain:
            self._drain.finish()
        self._stopped = True

    def _kill(self) -> None:
        if self._own_group:
            system.kill_group(self._process.pid)
        self._process.kill()


def _signal_name(number: int) -> str:
    with suppress(ValueError):
        return signal.Signals(number).name
    return str(number)
