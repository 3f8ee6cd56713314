"""From what the user named as PLAYER to a command that plays."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from dealer.errors import InputError
from dealer.home import ROOT
from dealer.launch.workspace import Command, Workspace, find_tool
from player.strategies import STRATEGIES

HUMAN = "human"
BUILT_INS = (*STRATEGIES, HUMAN)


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
    def is_script(self) -> bool:
        named = not self.is_command and str(self).lower().endswith(".txt")
        return named and not os.path.isdir(str(self))


def prepare(entrant: Entrant, workspace: Workspace) -> Command:
    """Find, check and if need be compile the player."""
    first = entrant.words[0]
    if entrant.is_command:
        if not (program := shutil.which(first)):
            raise InputError(f"there is no command {first}")
        return Command([program, *entrant.words[1:]])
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
    return Command([sys.executable, "-m", *arguments], ROOT, env)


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
