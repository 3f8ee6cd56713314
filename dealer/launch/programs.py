"""From what the user named as PLAYER to a command that plays."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dealer import system
from dealer.errors import InputError, MachineFault, explain
from dealer.game.ending import Fault
from dealer.grading.handout import LADDER
from dealer.home import IN_KIT, ROOT
from dealer.launch.child import Child
from dealer.launch.post_mortem import Clues
from dealer.launch.workspace import Command, Setup, Workspace
from dealer.submissions import ARCHIVE_SUFFIXES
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
        if self.is_command or self.built_in:
            return False
        return os.path.isdir(str(self)) or str(self).lower().endswith(ARCHIVE_SUFFIXES)

    @property
    def is_script(self) -> bool:
        """Whether it is a list of moves, and not code that an editor has saved as text."""
        if self.is_command or self.is_bundle or not str(self).lower().endswith(".txt"):
            return False
        from dealer.submissions.source import language_of

        return language_of(str(self)) == ".txt"


@contextmanager
def started(
    entrant: Entrant, setup: Setup, warn: Callable[[str], object]
) -> Iterator[tuple[Child, Clues]]:
    """The running player, or a Fault. `warn` is told what its author or grader should know."""
    enclosed = setup.encloses and not (entrant.built_in or entrant.is_script)
    if enclosed and entrant.is_command:
        raise InputError(
            "--sandbox and --user copy the player, so it must be a file, folder or zip"
        )
    with Workspace(setup, warn, enclosed=enclosed) as workspace:
        try:
            command, clues = _prepare(entrant, workspace, warn)
            start = _start_human if entrant.built_in == HUMAN else Workspace.start
            child = workspace.enter_context(start(workspace, command))
        except Fault as fault:
            fault.cause = workspace.tidy(fault.cause)
            raise
        except CannotPlay as problem:
            raise InputError(str(problem)) from None
        except OSError as problem:
            raise MachineFault(workspace.tidy(explain(problem))) from None
        yield child, clues


def _start_human(workspace: Workspace, command: Command) -> Child:
    if (keyboard := system.lend_stdin()) is None:
        return workspace.start(command, at_terminal=True)
    workspace.callback(os.close, keyboard)
    lent = replace(command, env={**command.env, "SLACKJACK_KEYBOARD_FD": str(keyboard)})
    return workspace.start(lent, at_terminal=True, pass_fds=[keyboard])


def _prepare(
    entrant: Entrant, workspace: Workspace, warn: Callable[[str], object]
) -> tuple[Command, Clues]:
    """Find, check and if need be compile the player."""
    first = entrant.words[0]
    if entrant.is_command:
        if not (program := shutil.which(first)):
            raise InputError(f"there is no command {first}")
        return Command([program, *entrant.words[1:]]), Clues(str(entrant))
    if IN_KIT and entrant.built_in in LADDER:
        raise InputError("the student kit does not include the built-in players")
    if entrant.built_in:
        return our_module("player", first), Clues()
    if not first or not os.path.exists(first):
        raise InputError(_not_found(first))
    if entrant.is_script:
        from player.script import read_moves

        read_moves(Path(first))
        return our_module("player", os.path.abspath(first)), Clues()
    return _prepare_files(Path(first).absolute(), entrant.is_bundle, workspace, warn)


def _prepare_files(
    path: Path, is_bundle: bool, workspace: Workspace, warn: Callable[[str], object]
) -> tuple[Command, Clues]:
    """A trusted file runs where it is, if it can. Anything else is staged, as in a class."""
    from dealer.launch.languages import command_for
    from dealer.submissions.source import Source, helpers_of

    entry, cwd, doubts = path, None, []
    if is_bundle or workspace.enclosed or Source(path).is_misencoded:
        from dealer.submissions.entry import Contents
        from dealer.submissions.mending import mend
        from dealer.submissions.staging import stage_path

        workspace.copy = copy = workspace.scratch / "submission"
        stage_path(path, copy)
        contents = Contents(copy)
        entry = contents.entry(workspace.setup.entries) if is_bundle else copy / path.name
        if is_bundle:
            for note in contents.passed_over(entry, helpers_too=False):
                warn(note)
            doubts = contents.passed_over(entry, helpers_too=True)
        sources = [file for file in contents.files if file.is_code or file.path == entry]
        entry = mend(contents, entry)
        cwd = entry.parent if is_bundle or workspace.enclosed else None
    else:
        sources = [Source(each) for each in (path, *helpers_of(path))]

    code = "\n".join(source.text for source in sources)
    is_deaf = not any(source.reads_input for source in sources)
    at_home = is_bundle or (entry == path and path.parent.samefile(os.curdir))
    clues = Clues(
        code,
        only_defines=is_deaf and Source(entry).language == ".py" and "def " in code,
        away_from=None if at_home else path.parent,
        doubts=tuple(doubts),
    )
    return replace(command_for(entry, workspace), cwd=cwd), clues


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
