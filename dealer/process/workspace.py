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
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from dealer import system
from dealer.faults import MachineFault, PlayerFault
from dealer.files import MB, copy_folder, empty_folder, scratch_folder
from dealer.process.advice.on_exits import NOT_EXECUTABLE
from dealer.process.child import Child
from dealer.process.guard import Guard
from dealer.process.stderr import Stderr
from dealer.process.traces import headline
from protocol.text import quote

if TYPE_CHECKING:
    from dealer.process.users import User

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
    signal_for_stack: int = 0
    """The signal at which it writes its stack to stderr, if there is one."""


class ToolRun(NamedTuple):
    succeeded: bool
    stderr: str


@dataclass(frozen=True)
class Setup:
    """The user's choices about how players are run."""

    python: str | None = None
    packages: Sequence[str] | None = None
    """All that a Python player may import besides the standard library, or None for no rule."""
    show_stderr: bool = False
    spool_stderr: bool = False
    """Keep stderr in a file, so that `Stderr.new_lines` can place it between the moves."""
    entries: Sequence[str] = ()
    """Names of the file to start, in a submission that has several."""
    memory: float | None = None
    """The cap in bytes. The default is no cap, or DEFAULT_MEMORY for a contained player."""
    sandbox: Sandbox = "off"
    user: str | None = None
    """Compile and run the player as this user. For root, the default is one that nobody has."""
    trusted: bool = True
    """A player that is not trusted is contained, even without the sandbox."""
    previews_grading: bool = False
    """Find what works here but may not in a class: an import of our packages, or a new Java."""
    secrets: tuple[Path, ...] = ()
    """What the sandbox must hide even if it lies in a folder that the interpreter needs."""

    @property
    def asks_for_containment(self) -> bool:
        return not self.trusted or self.sandbox == "on" or bool(self.user)


class Workspace(ExitStack):
    """A temporary folder for what gets built, and the way that programs are started.

    A trusted player runs in the user's own folder and environment. A contained one gets a scratch
    copy, a bare environment and caps, and the sandbox if the setup asks for it. A hand-in, which
    is a folder or an archive, is always contained, so that it runs at home as it will in a class.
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

    @property
    def hides_users_packages(self) -> bool:
        """Whether the player cannot reach packages in our user's home folder or PYTHONPATH."""
        return self.setup.sandbox == "on" or self._user is not None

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
        if "scratch" not in vars(self):  # It has not been made yet.
            return text
        supplied = os.path.join("supplied", "talk_to_dealer")
        for folder in "submission", "current", "sources", supplied, "":
            text = text.replace(os.path.join(self.scratch, folder, ""), "")
        return text

    def start_player(self, command: Command, **options: Any) -> Child:
        """Start the player, until it is closed or the workspace is. `options` go to Child."""
        if self.is_contained:
            self._restore_scratch()
        spool = self._new_folder() / "stderr" if self.setup.spool_stderr else None
        errors = Stderr(echo=self.setup.show_stderr, spool=spool, tidy=self.tidy)
        return self.enter_context(self._start(command, self.memory, errors=errors, **options))

    def run_tool(self, command: Command) -> ToolRun:
        """Run a tool such as a compiler to its end."""
        memory = max(self.memory, DEFAULT_MEMORY)  # A low cap is meant for the player.
        errors = Stderr(tidy=self.tidy)
        with self._start(command, memory, errors=errors, stdout=subprocess.DEVNULL) as tool:
            tool.stdin.close()
            if not tool.wait(_BUILD_SECONDS):
                raise PlayerFault("not_started", f"compiling took over {_BUILD_SECONDS} s")
            if tool.has_failed():
                tool.check_caps()
                tool.check_machine(Path(command.argv[0]).name)
                return ToolRun(False, errors.last_lines())
        return ToolRun(True, errors.so_far())

    def verify(self, trial: Command, needed_for: str) -> None:
        """Raise MachineFault if a tool fails a trivial task, as the stubs of macOS do."""
        succeeded, errors = self.run_tool(trial)
        if not succeeded:
            said = headline(errors) or (errors and f" ({errors.splitlines()[0]})")
            raise MachineFault(f"`{Path(trial.argv[0]).name}` does not work{said}: {needed_for}")

    def compile(self, attempts: Sequence[Command], trial: Command, needed_for: str) -> str:
        """Try each way to compile until one works, and return what the compiler said then.

        If none does although the compiler passes its `trial`, raise BuildFailed for the first.
        """
        failures = []
        for attempt in attempts:
            succeeded, said = self.run_tool(attempt)
            if succeeded:
                return said
            failures.append(said)
        self.verify(trial, needed_for)
        raise BuildFailed(failures[0])

    @cached_property
    def _user(self) -> "User | None":
        if not self.is_contained:
            return None
        from dealer.process.users import player_user

        return player_user(self.setup.user)

    def _restore_scratch(self) -> None:
        """Put the scratch folder back as it was built, so that no start can affect a later one."""
        if self._as_built:
            empty_folder(self.scratch)
            copy_folder(self._as_built, self.scratch)
        else:
            self._as_built = self.enter_context(scratch_folder())
            copy_folder(self.scratch, self._as_built)

    def _start(self, command: Command, memory: float, **options: Any) -> Child:
        options["hides_signals"] = command.hides_signals or self.setup.sandbox == "on"
        options["signal_for_stack"] = command.signal_for_stack
        start = self._start_contained if self.is_contained else _start_trusted
        try:
            return start(command, memory, **options)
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

    def _start_contained(self, command: Command, memory: float, **options: Any) -> Child:
        from dealer.process import users

        argv = command.argv
        cwd = command.cwd or self.scratch
        home = self._new_folder()
        user = self._user
        wrappers = 0
        if user:
            user.give([self.scratch, *self.scratch.rglob("*")])
        if self.setup.sandbox == "on":
            from dealer.process import sandbox

            secrets = self.setup.secrets
            argv = sandbox.wrap(argv, self.scratch, home, cwd, self.python(), secrets, user)
            wrappers = sandbox.OWN_PROCESSES
        elif user and not self.setup.user:
            argv = users.through_closed_folders(argv, self.scratch, user)
        if system.POSIX:
            is_wrapped = argv != command.argv  # Then the wrapper changes the user itself.
            options["preexec_fn"] = partial(users.restrict, user, become=not is_wrapped)
        env = {**_BARE_ENVIRONMENT, **system.minimal_environment(home), **command.env}
        guard = Guard(memory, self.scratch, wrappers)
        return Child(argv, cwd=cwd, env=env, guard=guard, wrappers=wrappers, **options)

    def _new_folder(self) -> Path:
        """Make a folder with a name that no file of the player's can have."""
        from tempfile import mkdtemp

        return Path(mkdtemp(dir=self.scratch))


def _start_trusted(command: Command, memory: float, **options: Any) -> Child:
    # We read UTF-8, and on Windows Python would write to a pipe in a code page.
    env = {"PYTHONIOENCODING": "utf-8", **os.environ, **command.env}
    guard = Guard(memory) if memory < inf else None
    return Child(command.argv, cwd=command.cwd, env=env, guard=guard, **options)


def find_python(name: str | None) -> str:
    if name is None:
        return system.without_dots(sys.executable)
    if python := system.find_program(name):
        return python
    raise MachineFault(f"--python: there is no program {name}")


def find_tool(needed_for: str, *names: str) -> str:
    """Find the first of `names` that is installed, or raise MachineFault."""
    for name in names:
        if tool := system.find_program(name):
            return tool
    raise MachineFault(f"`{names[0]}` is not installed, or not on PATH: {needed_for}")
