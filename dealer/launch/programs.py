"""From what the user named as PLAYER to a command that plays."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dealer import system
from dealer.errors import InputError, MachineFault, explain
from dealer.game.ending import PlayerFault
from dealer.grading.handout import LADDER
from dealer.home import IN_KIT, ROOT
from dealer.launch.child import Child
from dealer.launch.stderr import Spool
from dealer.launch.workspace import Command, Setup, Workspace, find_tool, is_bundle
from player.errors import CannotPlay

HUMAN = "human"
BUILT_INS = (*LADDER, HUMAN)


@dataclass(frozen=True)
class Entrant:
    """A built-in's name or a path, or, if `is_command`, a whole command line."""

    words: tuple[str, ...]
    is_command: bool = False

    def __str__(self) -> str:
        return shlex.join(self.words) if self.is_command else self.words[0]

    @property
    def built_in(self) -> str | None:
        return str(self) if not self.is_command and str(self) in BUILT_INS else None

    @property
    def is_bundle(self) -> bool:
        """Whether it is a folder or an archive, as a student hands in."""
        return not (self.is_command or self.built_in) and is_bundle(Path(self.words[0]))

    @property
    def is_script(self) -> bool:
        named = not self.is_command and str(self).lower().endswith(".txt")
        return named and not os.path.isdir(str(self))


@contextmanager
def started(entrant: Entrant, setup: Setup, warn: Callable[[str], object]) -> Iterator[Child]:
    """The running player, or a Fault. `warn` is told what its author or grader should know."""
    with _workspace(entrant, setup, warn) as workspace:
        try:
            child = _start(_prepare(entrant, workspace), workspace, entrant.built_in == HUMAN)
        except PlayerFault as fault:
            fault.cause = workspace.tidy(fault.cause)
            raise
        except CannotPlay as problem:
            raise InputError(str(problem)) from None
        except OSError as problem:
            raise MachineFault(explain(problem)) from None
        with child:
            yield child


def _workspace(entrant: Entrant, setup: Setup, warn: Callable[[str], object]) -> Workspace:
    ours = entrant.built_in or entrant.is_script
    if ours or (setup.trusted and setup.sandbox == "off" and not setup.user):
        return Workspace(setup)
    if entrant.is_command:
        raise InputError(
            "--sandbox and --user copy the player, so it must be a file, folder or zip"
        )
    from dealer.launch.enclosure import Enclosure
    from dealer.launch.sandbox import use_sandbox

    return Enclosure(setup, use_sandbox(setup.sandbox, warn))


def _start(command: Command, workspace: Workspace, human: bool) -> Child:
    keyboard = system.lend_stdin() if human else None
    if workspace.setup.spool_stderr and not human:
        return workspace.start(command, spool=Spool(workspace.scratch / "stderr"))
    if keyboard is None:
        return workspace.start(command, at_terminal=human)
    try:
        lent = replace(command, env={**command.env, "SLACKJACK_KEYBOARD_FD": str(keyboard)})
        return workspace.start(lent, at_terminal=True, pass_fds=[keyboard])
    finally:
        os.close(keyboard)


def _prepare(entrant: Entrant, workspace: Workspace) -> Command:
    """Find, check and if need be compile the player."""
    first = entrant.words[0]
    if entrant.is_command:
        if not (program := shutil.which(first)):
            raise InputError(f"there is no command {first}")
        return Command([program, *entrant.words[1:]])
    if IN_KIT and entrant.built_in in LADDER:
        raise InputError("the student kit does not include the built-in players")
    if entrant.built_in:
        return our_module("player", first)
    if not first or not os.path.exists(first):
        raise InputError(_not_found(first))
    if entrant.is_script:
        from player.script import read_moves

        read_moves(Path(first))
        return our_module("player", os.path.abspath(first))
    entry, cwd = workspace.admit(Path(first))
    return replace(_LANGUAGES.get(entry.suffix.lower(), _executable)(entry, workspace), cwd=cwd)


def our_module(*arguments: str) -> Command:
    """`python -m`, from our own folder, or a student's player.py would be the one it finds."""
    env = {"PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))}
    if cache := os.environ.get("SLACKJACK_CACHE"):
        env["SLACKJACK_CACHE"] = os.path.abspath(os.path.expanduser(cache))
    return Command(
        [sys.executable, "-m", *arguments], ROOT if ROOT.is_dir() else Path(sys.prefix), env
    )


def _not_found(name: str) -> str:
    from difflib import get_close_matches

    problem = f'there is no file or built-in player named "{name}"'
    folder = os.path.dirname(name)
    files = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    choices = {
        each.lower(): each for each in (*(os.path.join(folder, f) for f in files), *BUILT_INS)
    }
    if close := get_close_matches(name.lower(), choices, n=1, cutoff=0.7):
        return f'{problem}. Did you mean "{choices[close[0]]}"?'
    return f"{problem}. `slackjack players` lists the built-ins; put -- before a command."


def _python(entry: Path, workspace: Workspace) -> Command:
    argv = [workspace.python(), "-u", str(entry)]
    above = [str(folder) for folder in entry.parents[1:] if workspace.holds(folder)]
    if not above:
        return Command(argv)
    # Deep in a submission, it may import by its package's name, or relative to that package.
    if re.search(rb"^[ \t]*from[ \t]+\.", entry.read_bytes(), re.MULTILINE):
        argv[-1:] = "-m", f"{entry.parent.name}.{entry.stem}"
    return Command(argv, env={"PYTHONPATH": os.pathsep.join(above)})


def _java(entry: Path, workspace: Workspace) -> Command:
    from dealer.launch.java import compile_java

    return Command(compile_java(entry, workspace))


def _jar(entry: Path, workspace: Workspace) -> Command:
    from dealer.launch.java import java_command

    return Command([*java_command(workspace), "-jar", str(entry)])


def _javascript(entry: Path, _workspace: Workspace) -> Command:
    return Command([find_tool("node", "a JavaScript player needs Node.js"), str(entry)])


def _executable(entry: Path, _workspace: Workspace) -> Command:
    if not os.access(entry, os.X_OK):
        raise InputError(
            f"cannot run {entry.name}: it is not executable, nor a .txt, {', '.join(_LANGUAGES)}"
            " file. To name its interpreter, put -- before the whole command."
        )
    return Command([str(entry)])


_LANGUAGES: dict[str, Callable[[Path, Workspace], Command]] = {
    ".py": _python,
    ".java": _java,
    ".jar": _jar,
    ".js": _javascript,
}
