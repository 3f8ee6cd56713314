"""From what the user named as PLAYER to a command that plays."""

import os
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dealer import built_ins, system
from dealer.built_ins import HUMAN, LADDER
from dealer.faults import Fault, InputError, MachineFault, explain
from dealer.files import names_in
from dealer.home import ROOT
from dealer.process.advice import SourceFacts
from dealer.process.child import Child
from dealer.process.workspace import Command, Setup, Workspace

if TYPE_CHECKING:
    from dealer.handin.current_folder import CurrentFolder

BUILT_INS = (*LADDER, HUMAN)


@dataclass(frozen=True)
class PlayerChoice:
    """A built-in's name or a path, or, if `is_command`, a whole command line."""

    words: tuple[str, ...]
    is_command: bool = False

    def __str__(self) -> str:
        return system.quote(self.words) if self.is_command else self.words[0]

    @property
    def built_in(self) -> str | None:
        return str(self) if not self.is_command and str(self) in BUILT_INS else None

    @property
    def is_bundle(self) -> bool:
        """Whether it is a folder or an archive, as a student hands in."""
        if self.is_command or self.built_in:
            return False
        from dealer.handin.source import archive_suffix

        return os.path.isdir(str(self)) or bool(archive_suffix(str(self)))

    @property
    def is_script(self) -> bool:
        """Whether it is a list of moves, and not code that an editor has saved as text."""
        if self.is_command or self.is_bundle or not str(self).lower().endswith(".txt"):
            return False
        from dealer.handin.source import original_suffix

        return original_suffix(str(self)) == ".txt"


class Program(Workspace):
    """A player that is built once, and may be started again whenever its last run has stopped."""

    def __init__(self, player: PlayerChoice, setup: Setup) -> None:
        if player.built_in or player.is_script:  # Our own code needs no caps.
            setup = Setup(show_stderr=setup.show_stderr, spool_stderr=setup.spool_stderr)
        super().__init__(setup, is_hand_in=player.is_bundle)
        self.player = player
        self.facts = SourceFacts()
        """What its files show, from the first start on."""
        self._current_folder: CurrentFolder | None = None

    def start(self, *, in_copy: bool = False) -> Child:
        """Start the player, or raise a Fault. The first call also stages and builds it.

        A contained player always starts in a fresh copy of its files. A trusted file runs in the
        user's current folder, or with `in_copy` in a fresh copy of that.
        """
        try:
            if self.player.built_in == HUMAN:
                return self._start_human()
            command = self._command
            if in_copy and self._current_folder:
                command = self._current_folder.in_copy(command, self.scratch / "current")
            return self.start_player(command, needs_no_watchdog=bool(self.player.built_in))
        except Fault as fault:
            fault.cause = self.tidy(fault.cause)
            raise
        except OSError as problem:
            raise MachineFault(self.tidy(explain(problem))) from None

    def _start_human(self) -> Child:
        """Start the human, and lend it our stdin to read. Without that it opens the terminal."""
        command = our_module("player", HUMAN)
        if not (system.POSIX and sys.stdin):
            return self.start_player(command, at_terminal=True)
        keyboard = os.dup(0)
        self.callback(os.close, keyboard)
        command = command._replace(env={**command.env, "SLACKJACK_KEYBOARD_FD": str(keyboard)})
        return self.start_player(command, at_terminal=True, pass_fds=[keyboard])

    @cached_property
    def _command(self) -> Command:
        player = self.player
        first = self.player.words[0]
        if player.built_in:
            built_ins.require("the built-in players")
            return our_module("player", first)
        if player.is_command:
            if self.is_contained:
                raise InputError(
                    "--sandbox and --user copy the player, so it must be a file, folder or zip"
                )
            program = system.find_program(first)
            if not program:
                raise InputError(f"there is no command {first}")
            self.facts = SourceFacts(str(player))
            return Command([program, *player.words[1:]], hides_signals=True, is_the_players=True)
        if not os.path.exists(first):
            raise InputError(_not_found(first))
        if player.is_script:
            return _script(Path(first))
        from dealer.handin.building import prepare
        from dealer.handin.current_folder import CurrentFolder

        command, self.facts = prepare(Path(first).absolute(), player.is_bundle, self)
        if not self.is_contained:
            self._current_folder = CurrentFolder(self.facts.code)
        return command


def _script(path: Path) -> Command:
    """Read a list of moves before it is played, since a mistake in it is the user's."""
    from player.errors import CannotPlay
    from player.script import read_moves

    try:
        read_moves(path)
    except CannotPlay as problem:
        raise InputError(str(problem)) from None
    return our_module("player", str(path.absolute()))


def our_module(*arguments: str) -> Command:
    """Run `python -m` from our own folder, or a student's player.py would be the one it finds."""
    env = {"PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))}
    if cache := os.environ.get("SLACKJACK_CACHE"):
        env["SLACKJACK_CACHE"] = os.path.abspath(os.path.expanduser(cache))
    folder = ROOT if ROOT.is_dir() else Path(sys.prefix)  # Nothing can run inside the kit's zip.
    return Command([sys.executable, "-m", *arguments], folder, env)


def _not_found(name: str) -> str:
    from difflib import get_close_matches

    problem = f'there is no file or built-in player named "{name}"'
    folder = os.path.dirname(name)
    files = [os.path.join(folder, file) for file in names_in(folder or ".")]
    choices = {each.lower(): each for each in (*files, *BUILT_INS)}
    if close := get_close_matches(name.lower(), choices, n=1, cutoff=0.7):
        return f'{problem}. Did you mean "{choices[close[0]]}"?'
    return f"{problem}. `slackjack players` lists the built-ins; put -- before a command."
