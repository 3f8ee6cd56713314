"""Where a player's programs are built and run."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from dealer import system
from dealer.faults import MachineFault, PlayerFault
from dealer.files import MB, scratch_folder
from dealer.process.child import Child
from dealer.process.error_lines import headline
from dealer.process.guard import MAX_THREADS, MAX_WRITTEN_BYTES, Guard
from dealer.process.stderr import Stderr

if TYPE_CHECKING:
    from dealer.process.users import User

Sandbox = Literal["auto", "on", "off"]
DEFAULT_MEMORY = 1024 * MB

_BUILD_SECONDS = 120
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


@dataclass(frozen=True)
class Command:
    argv: list[str]
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to the workspace's environment."""
    hides_signals: bool = False
    """Whether it may exit with code 128 + n when signal n ends it, as the JVM and a shell do."""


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
    foresees_class: bool = False
    """Find what may work here but not in a class: an import of our packages, or a new Java."""
    secrets: tuple[Path, ...] = ()
    """What the sandbox must hide even if it lies in a folder that the interpreter needs."""

    @property
    def encloses(self) -> bool:
        return not self.trusted or self.sandbox != "off" or bool(self.user)


class Workspace(ExitStack):
    """A temporary folder for what gets built, and the way that programs are started.

    A trusted player runs in the user's own folder and environment. An `enclosed` one gets a
    scratch copy, a bare environment and caps, and the sandbox if the setup asks for it.
    """

    def __init__(self, setup: Setup, warn: Callable[[str], object]) -> None:
        super().__init__()
        self.setup = setup
        self.warn = warn
        self.enclosed = setup.encloses
        self.memory = setup.memory or (DEFAULT_MEMORY if self.enclosed else inf)
        self.copy: Path | None = None
        """Where the submission has been staged, if it has."""
        self._has_played = False
        self._sandboxed = False
        if setup.sandbox != "off":
            from dealer.process.sandbox import use_sandbox

            self._sandboxed = use_sandbox(setup.sandbox)

    @cached_property
    def scratch(self) -> Path:
        return self.enter_context(scratch_folder())

    def python(self) -> str:
        python = find_python(self.setup.python)
        if self.enclosed and self.setup.python:
            from dealer.process.interpreters import describe_python

            # A version manager's shim would not work in the bare environment.
            return describe_python(python).executable
        return python

    def holds(self, path: Path) -> bool:
        """Whether `path` is in the copy of a submission, all of which belongs to the player."""
        return self.copy is not None and path.is_relative_to(self.copy)

    def tidy(self, text: str) -> str:
        """`text` without the temporary folder's name, which differs on every run."""
        if "scratch" in vars(self):
            for folder in f"submission{os.sep}", f"sources{os.sep}", "":
                text = text.replace(f"{self.scratch}{os.sep}{folder}", "")
        return text

    def start(self, command: Command, **options: Any) -> Child:
        """Start the player. `options` go to Child."""
        spool = self._new_folder() / "stderr" if self.setup.spool_stderr else None
        errors = Stderr(echo=self.setup.show_stderr, spool=spool, tidy=self.tidy)
        child = self._start(command, self.memory, errors=errors, **options)
        self._has_played = True
        return child

    def build(self, command: Command) -> str | None:
        """Run a tool such as a compiler to its end. Its errors if it fails, or else None."""
        memory = max(self.memory, DEFAULT_MEMORY)  # A low cap is meant for the player.
        errors = Stderr(tidy=self.tidy)
        with self._start(command, memory, errors=errors, stdout=subprocess.DEVNULL) as tool:
            tool.stdin.close()
            if not tool.wait(_BUILD_SECONDS):
                raise PlayerFault("not_started", f"compiling took over {_BUILD_SECONDS} s")
            if not tool.exit_code:
                return None
            tool.check_caps()
            tool.check_machine(Path(command.argv[0]).name)
            return errors.last_lines()

    def verify(self, trial: Command, needed_for: str) -> None:
        """Raise MachineFault if a tool fails a trivial task, as the stubs of macOS do."""
        if (errors := self.build(trial)) is not None:
            said = headline(errors) or (errors and f" ({errors.splitlines()[0]})")
            raise MachineFault(f"`{Path(trial.argv[0]).name}` does not work{said}: {needed_for}")

    def _start(self, command: Command, memory: float, **options: Any) -> Child:
        options["hides_signals"] = command.hides_signals or self._sandboxed
        if not self.enclosed:
            guard = Guard(memory) if memory < inf else None
            env = {**system.UTF8_PIPES, **os.environ, **command.env}
            return Child(command.argv, cwd=command.cwd, env=env, guard=guard, **options)

        from dealer.process.users import player_user

        setup, argv, cwd, wrappers = self.setup, command.argv, command.cwd or self.scratch, 0
        home, user = self._new_folder(), player_user(setup.user)
        if user:
            user.give([home] if self._has_played else [self.scratch, *self.scratch.rglob("*")])
        if self._sandboxed:
            from dealer.process import sandbox

            argv = sandbox.wrap(argv, self.scratch, home, cwd, self.python(), setup.secrets, user)
            wrappers = sandbox.OWN_PROCESSES
        elif user and not setup.user:
            argv = [*self._keep_reading(Path(argv[0]), user), *argv]
        # A file may grow just past the guard's cap, so that the guard names the cause.
        lower_limits = system.lower_limits(MAX_WRITTEN_BYTES + MB, MAX_THREADS if user else None)

        def prepare() -> None:
            lower_limits()
            if user:
                user.take_streams()
                if argv == command.argv:  # Or else the words before it change the user.
                    user.become()

        return Child(
            argv,
            ours=not Path(argv[0]).is_relative_to(self.scratch),
            cwd=cwd,
            env={**_BARE_ENVIRONMENT, **system.minimal_environment(home), **command.env},
            guard=Guard(memory, self.scratch, wrappers),
            preexec_fn=prepare if system.POSIX else None,
            **options,
        )

    def _keep_reading(self, program: Path, user: "User") -> list[str]:
        """Return the words that let `user` read a program in a folder such as /root, if any."""
        from dealer.process.users import closed_folder, reading_command

        closed = closed_folder(
            {*self.scratch.parents, *program.parents, *program.resolve().parents} - {self.scratch}
        )
        return reading_command(user, closed) if closed else []

    def _new_folder(self) -> Path:
        """Make a folder with a name that an earlier run of the player cannot have taken."""
        from tempfile import mkdtemp

        return Path(mkdtemp(dir=self.scratch))


def find_python(name: str | None) -> str:
    if name is None:
        return sys.executable
    if found := shutil.which(os.path.expanduser(name)):
        return os.path.abspath(found)
    raise MachineFault(f"--python: there is no program {name}")


def find_tool(needed_for: str, *names: str) -> str:
    """The path of the first of `names` that is installed, or MachineFault."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return os.path.abspath(found)
    raise MachineFault(f"`{names[0]}` is not installed, or not on PATH: {needed_for}")
