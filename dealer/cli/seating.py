"""What the commands that take a PLAYER share: its run on the screen, and how to see it again."""

import os
from dataclasses import replace

from dealer.cli import output
from dealer.cli.options import LabChoice
from dealer.game.loop import play
from dealer.game.record import Record
from dealer.game.table import Table
from dealer.home import IN_KIT
from dealer.lab.examiner import Examiner
from dealer.launch.programs import HUMAN, Entrant
from dealer.launch.workspace import Setup
from dealer.reports.words import ShowCommand
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript


def play_program(
    examiner: Examiner,
    table: Table,
    entrant: Entrant,
    setup: Setup,
    transcript: Transcript | None = None,
    *,
    bar: bool = True,
) -> Record:
    lab = examiner.lab
    if entrant.built_in and os.path.exists(entrant.built_in):
        output.warn(
            f"{entrant} is the built-in player, which hides your own file or folder of that name."
            f" Write {os.path.join(os.curdir, str(entrant))} for yours."
        )
    setup = replace(setup, memory=lab.memory)
    seat = ProgramSeat(entrant, setup, lab.time_limits, transcript or Transcript())
    ready = examiner.ready(seat, solved=entrant.built_in == "optimal" and not IN_KIT)
    shown = bar and entrant.built_in != HUMAN and not setup.show_stderr
    with output.progress("Playing", table.games, lambda: table.played, shown=shown):
        return play(table, ready)


def way_to_show(entrant: Entrant, seed: str, choice: LabChoice, setup: Setup) -> ShowCommand | None:
    if entrant.built_in == HUMAN:
        return None
    options = ["--seed", seed, *choice.again]
    if setup.python:
        options += "--python", setup.python
    if setup.sandbox != "off":  # Code that was not trusted stays so.
        options += "--sandbox", setup.sandbox
    if setup.user:
        options += "--user", setup.user
    options += (word for name in setup.entries for word in ("--entry", name))

    def command(game: int) -> str:
        which = [*options, "--game", str(game)]
        if entrant.is_command or str(entrant).startswith("-"):
            return output.command_line("show", *which, "--", *entrant.words)
        return output.command_line("show", *entrant.words, *which)

    return command
