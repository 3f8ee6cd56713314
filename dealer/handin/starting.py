"""From what the user named as PLAYER to a command that plays."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dealer import built_ins, system
from dealer.built_ins import HUMAN, LADDER
from dealer.faults import Fault, InputError, MachineFault, PlayerFault, explain
from dealer.handin.languages import ARCHIVE_SUFFIXES, JAVA, PYTHON
from dealer.home import ROOT
from dealer.process.advice import Failure, SourceFacts, advise, headline
from dealer.process.child import Child
from dealer.process.workspace import BuildFailed, Command, Setup, Workspace
from player.errors import CannotPlay

BUILT_INS = (*LADDER, HUMAN)


@dataclass(frozen=True)
class PlayerChoice:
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
        from dealer.handin.source import original_suffix

        return original_suffix(str(self)) == ".txt"


@contextmanager
def started(
    player: PlayerChoice, setup: Setup, warn: Callable[[str], object]
) -> Iterator[tuple[Child, SourceFacts]]:
    """The running player, or a Fault. `warn` is told what its author or grader should know."""
    enclosed = setup.encloses and not (player.built_in or player.is_script)
    if enclosed and player.is_command:
        raise InputError(
            "--sandbox and --user copy the player, so it must be a file, folder or zip"
        )
    with Workspace(setup, warn, enclosed=enclosed) as workspace:
        try:
            command, facts = _prepare(player, workspace)
            start = _start_human if player.built_in == HUMAN else Workspace.start
            child = workspace.enter_context(start(workspace, command))
        except Fault as fault:
            fault.cause = workspace.tidy(fault.cause)
            raise
        except CannotPlay as problem:
            raise InputError(str(problem)) from None
        except OSError as problem:
            raise MachineFault(workspace.tidy(explain(problem))) from None
        yield child, facts


def _start_human(workspace: Workspace, command: Command) -> Child:
    if (keyboard := system.duplicate_stdin()) is None:
        return workspace.start(command, at_terminal=True)
    workspace.callback(os.close, keyboard)
    command = replace(command, env={**command.env, "SLACKJACK_KEYBOARD_FD": str(keyboard)})
    return workspace.start(command, at_terminal=True, pass_fds=[keyboard])


def _prepare(player: PlayerChoice, workspace: Workspace) -> tuple[Command, SourceFacts]:
    """Find, check and if need be compile the player."""
    first = player.words[0]
    if player.is_command:
        if not (program := shutil.which(first)):
            raise InputError(f"there is no command {first}")
        return Command([program, *player.words[1:]], hides_signals=True), SourceFacts(str(player))
    if player.built_in in LADDER:
        built_ins.require("the built-in players")
    if player.built_in:
        return our_module("player", first), SourceFacts()
    if not first or not os.path.exists(first):
        raise InputError(_not_found(first))
    if player.is_script:
        from player.script import read_moves

        read_moves(Path(first))
        return our_module("player", os.path.abspath(first)), SourceFacts()
    return _prepare_files(Path(first).absolute(), player.is_bundle, workspace)


def _prepare_files(
    path: Path, is_bundle: bool, workspace: Workspace
) -> tuple[Command, SourceFacts]:
    """A trusted file runs where it is, if it can. Anything else is staged, as in a class."""
    from dealer.handin.building import command_for
    from dealer.handin.source import Source, helpers_of

    entry, cwd, others = Source(path), None, []
    # Java is converted as it is compiled.
    if is_bundle or workspace.enclosed or (entry.needs_converting and entry.language is not JAVA):
        from dealer.handin.entry import Contents
        from dealer.handin.mending import mend
        from dealer.handin.staging import stage_path

        workspace.copy = copy = workspace.scratch / "submission"
        stage_path(path, copy)
        contents = Contents(copy)
        chosen = contents.entry(workspace.setup.entries) if is_bundle else copy / path.name
        if is_bundle:
            for note in contents.passed_over(chosen, helpers_too=False):
                workspace.warn(note)
            others = contents.passed_over(chosen, helpers_too=True)
        sources = [file for file in contents.files if file.is_code or file.path == chosen]
        entry = Source(mend(contents, chosen))
        cwd = entry.path.parent if is_bundle or workspace.enclosed else None
    else:
        sources = [entry, *helpers_of(entry)]

    code = "\n".join(source.code for source in sources)
    reads_input = any(source.reads_input for source in sources)
    at_home = is_bundle or (entry.path == path and path.parent.samefile(os.curdir))
    facts = SourceFacts(
        code,
        only_defines=entry.language is PYTHON and "def " in code and not reads_input,
        away_from=None if at_home else path.parent,
        not_unicode=next((each.path.name for each in sources if each.is_in_a_code_page), ""),
        other_programs=tuple(others),
    )
    try:
        return replace(command_for(entry, workspace), cwd=cwd), facts
    except BuildFailed as failed:
        errors = str(failed)
        cause = f"{entry.path.name} does not compile{headline(errors)}"
        cause, hint = advise(Failure("build", stderr=errors, source=facts), cause)
        raise PlayerFault("not_started", cause, f"{errors}\n{hint}".rstrip()) from None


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
