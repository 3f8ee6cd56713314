"""Where a player's programs are built and run."""

import errno
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dealer import system
from dealer.faults import MachineFault, PlayerFault
from dealer.files import MB, copy_folder, empty_folder, scratch_folder
from dealer.process.advice import NOT_EXECUTABLE
from dealer.process.child import Child
from dealer.process.guard import Guard
from dealer.process.stderr import Stderr, headline
from protocol.text import quote

Sandbox = Literal["on", "off"]
DEFAULT_MEMORY = 1024 * MB

_BUILD_SECONDS = 120
_SHORTAGES = errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE
_BARE_ENVIRONMENT = {
    "USER": "player",
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",  # The same for Windows, which pays no heed to LANG.
    "PYTHONHASHSEED": "0",  # Or the order of a set, and so a result, could differ between runs.
    "PYTHONDONTWRITEBYTECODE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class BuildFailed(Exception):
    """The player does not compile. The message is the compiler's errors."""


class Command(NamedTuple):
    argv: list[str]
    cwd: Path | None = None
    env: Mapping[str, str] = {}
    """Added to the workspace's environment."""
    hides_signals: bool = False
    """Whether it may exit with code 128 + n when signal n ends it, as the JVM and a shell do."""
    is_the_players: bool = False
    """Whether it came with the player, which is then at fault if it cannot be started."""


@dataclass(frozen=True)
class Setup:
    """The user's choices about how players are run."""

    python: str | None = None
    packages: Sequence[str] = ()
    """The Python packages that the lab allows."""
    show_stderr: bool = False
    spool_stderr: bool = False
    """Keep stderr in a file, so that `Stderr.new_lines` can place it between the moves."""
    entries: Sequence[str] = ()
    """Names of the file to start, in a submission that has several."""
    memory: float | None = None
    """The cap in bytes. The default is no cap, or DEFAULT_MEMORY for an enclosed player."""
    sandbox: Sandbox = "off"
    user: str | None = None
    """Compile and run the player as this user. For root, the default is one that nobody has."""
    trusted: bool = True
    """An untrusted player gets a scratch copy, a bare environment and caps, sandbox or not."""
    previews_grading: bool = False
    """Find what may work here but not in a class: an import of our packages, or a new Java."""
    secrets: tuple[Path, ...] = ()
    """What the sandbox must hide even if it lies in a folder that the interpreter needs."""

    @property
    def asks_for_containment(self) -> bool:
        return not self.trusted or self.sandbox != "off" or bool(self.user)


class Workspace(ExitStack):
    """A temporary folder for what gets built, and the way that programs are started.

    A trusted player runs in the user's own folder and environment. An enclosed one gets a
    scratch copy, a bare environment and caps, and the sandbox if the setup asks for it.
    """

    def __init__(self, setup: Setup, *, is_hand_in: bool) -> None:
        super().__init__()
        self.setup = setup
        self.is_contained = is_hand_in or setup.asks_for_containment
        self.memory = setup.memory or (DEFAULT_MEMORY if self.is_contained else inf)
        self.notes: list[str] = []
        """What the player's author or grader should know."""
        self.copy: Path | None = None
        """Where the submission has been staged, if it has."""
        self._as_built: Path | None = None

    @cached_property
    def scratch(self) -> Path:
        return self.enter_context(scratch_folder())

    def python(self) -> str:
        python = find_python(self.setup.python)
        if self.is_contained and self.setup.python:
            from dealer.process.interpreters import describe_python

            # A version manager's shim would not work in the bare environment.
            return describe_python(python).executable
        return python

    def holds(self, path: Path) -> bool:
        """Tell whether `path` is in the copy of a submission, all of which is the player's."""
        return self.copy is not None and path.is_relative_to(self.copy)

    def tidy(self, text: str) -> str:
        """Take the temporary folder's name, which differs on every run, out of a text."""
        if "scratch" in vars(self):
            for folder in f"submission{os.sep}", f"current{os.sep}", f"sources{os.sep}", "":
                text = text.replace(f"{self.scratch}{os.sep}{folder}", "")
        return text

    def start_player(self, command: Command, **options: Any) -> Child:
        """Start the player, until it is closed or the workspace is. `options` go to Child."""
        if self.is_contained:
            self._restore_scratch()
        spool = self._new_folder() / "stderr" if self.setup.spool_stderr else None
        errors = Stderr(echo=self.setup.show_stderr, spool=spool, tidy=self.tidy)
        return self.enter_context(self._start(command, self.memory, errors=errors, **options))

    def build(self, command: Command) -> str | None:
        """Run a tool such as a compiler to its end. Return its errors if it fails, or else None."""
        memory = max(self.memory, DEFAULT_MEMORY)  # A low cap is meant for the player.
        errors = Stderr(tidy=self.tidy)
        with self._start(command, memory, errors=errors, stdout=subprocess.DEVNULL) as tool:
            tool.stdin.close()
            if not tool.wait(_BUILD_SECONDS):
                raise PlayerFault("not_started", f"compiling took over {_BUILD_SECONDS} s")
            if not tool.has_failed():
                return None
            tool.check_caps()
            tool.check_machine(Path(command.argv[0]).name)
            return errors.last_lines()

    def verify(self, trial: Command, needed_for: str) -> None:
        """Raise MachineFault if a tool fails a trivial task, as the stubs of macOS do."""
        if (errors := self.build(trial)) is not None:
            said = headline(errors) or (errors and f" ({errors.splitlines()[0]})")
            raise MachineFault(f"`{Path(trial.argv[0]).name}` does not work{said}: {needed_for}")

    def compile(self, attempts: Sequence[Command], trial: Command, needed_for: str) -> None:
        """Try each way to compile until one works, or raise BuildFailed with the first errors."""
        errors = self.build(attempts[0])
        if errors is not None and all(self.build(each) is not None for each in attempts[1:]):
            self.verify(trial, needed_for)
            raise BuildFailed(errors)

    def _restore_scratch(self) -> None:
        """Put the scratch folder back as it was built, so that no start can affect a later one."""
        if self._as_built:
            empty_folder(self.scratch)
            copy_folder(self._as_built, self.scratch)
        else:
            self._as_built = self.enter_context(scratch_folder())
            copy_folder(self.scratch, self._as_built)

    def _start(self, command: Command, memory: float, **options: Any) -> Child:
        options["hides_signals"] = command.hides_signals or self.setup.sandbox != "off"
        try:
            if self.is_contained:
                return self._start_enclosed(command, memory, **options)
            # We read UTF-8, and on Windows Python would write to a pipe in a code page.
            env = {"PYTHONIOENCODING": "utf-8", **os.environ, **command.env}
            guard = Guard(memory) if memory < inf else None
            return Child(command.argv, cwd=command.cwd, env=env, guard=guard, **options)
        except subprocess.SubprocessError:
            raise MachineFault("cannot give the player its limits and its user") from None
        except OSError as error:
            program = str(error.filename or command.argv[0])
            cause = f"cannot start {quote(self.tidy(program))}: {error.strerror}"
            is_its_own = command.is_the_players and program == command.argv[0]
            if error.errno in _SHORTAGES or not is_its_own:
                raise MachineFault(cause) from None
            hint = "" if isinstance(error, PermissionError) else NOT_EXECUTABLE
            raise PlayerFault("not_started", cause, hint) from None

    def _start_enclosed(self, command: Command, memory: float, **options: Any) -> Child:
        from dealer.process import users

        setup, argv, cwd, wrappers = self.setup, command.argv, command.cwd or self.scratch, 0
        home, user = self._new_folder(), users.player_user(setup.user)
        if user:
            user.give([self.scratch, *self.scratch.rglob("*")])
        if setup.sandbox != "off":
            from dealer.process import sandbox

            argv = sandbox.wrap(argv, self.scratch, home, cwd, self.python(), setup.secrets, user)
            wrappers = sandbox.OWN_PROCESSES
        elif user and not setup.user:  # The program may lie in a folder such as /root.
            program = Path(argv[0])
            way_there = {*self.scratch.parents, *program.parents, *program.resolve().parents}
            if closed := users.closed_folder(way_there - {self.scratch}):
                argv = [*users.reading_command(user, closed), *argv]
        if system.POSIX:  # Any words that were put before the command change the user themselves.
            options["preexec_fn"] = partial(users.restrict, user, become=argv == command.argv)
        env = {**_BARE_ENVIRONMENT, **system.minimal_environment(home), **command.env}
        return Child(argv, cwd=cwd, env=env, guard=Guard(memory, self.scratch, wrappers), **options)

    def _new_folder(self) -> Path:
        """Make a folder with a name that an earlier run of the player cannot have taken."""
        from tempfile import mkdtemp

        return Path(mkdtemp(dir=self.scratch))


def find_python(name: str | None) -> str:
    if python := (sys.executable if name is None else system.find_program(name)):
        return python
    raise MachineFault(f"--python: there is no program {name}")


def find_tool(needed_for: str, *names: str) -> str:
    """Find the first of `names` that is installed, or raise MachineFault."""
    if found := next(filter(None, map(system.find_program, names)), None):
        return found
    raise MachineFault(f"`{names[0]}` is not installed, or not on PATH: {needed_for}")
