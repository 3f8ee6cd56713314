"""What the commands that take a PLAYER share: its run on the screen, and how to see it again."""

import os
from dataclasses import replace

from dealer.built_ins import HUMAN
from dealer.cli import output
from dealer.cli.options import LabChoice
from dealer.examiner import Examiner
from dealer.faults import INTERRUPTED
from dealer.handin.starting import PlayerChoice
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.reports.words import ShowCommand
from dealer.score.result import Result
from dealer.seats.program import ProgramSeat
from dealer.seats.transcript import Transcript
from dealer.table import Table

_GAMES_FOR_WORKING = 2000
_SECONDS_FOR_WORKING = 30


def play_program(
    examiner: Examiner,
    table: Table,
    player: PlayerChoice,
    setup: Setup,
    transcript: Transcript | None = None,
    *,
    bar: bool = True,
) -> Record:
    lab = examiner.lab
    if player.built_in and os.path.exists(player.built_in):
        output.warn(
            f"{player} is the built-in player, which hides your own file or folder of that name."
            f" Write {os.path.join(os.curdir, str(player))} for yours."
        )
    setup = replace(setup, memory=lab.memory, packages=lab.packages)
    seat = ProgramSeat(player, setup, lab.time_limits, transcript or Transcript())
    ready = examiner.ready(seat, solved=player.built_in == "optimal")
    shown = bar and player.built_in != HUMAN and not setup.show_stderr
    with output.progress("Playing", table.games, lambda: table.played, shown=shown):
        return play(table, ready)


def with_working(
    result: Result, record: Record, examiner: Examiner, player: PlayerChoice, setup: Setup
) -> Result:
    """If a step fails, play again and ask for the working, to name the same cause as `check`.

    The graded run is not asked for it, since reporting takes time and could cost a grade.
    """
    failed = result.check and result.check.evidence
    if not failed or result.status != "ok" or player.built_in or player.is_script:
        return result
    lab = examiner.lab
    games = min(lab.games, max(_GAMES_FOR_WORKING, failed.game))
    shorter = Examiner(replace(lab, games=games, time_limit=_SECONDS_FOR_WORKING), grade=False)
    table = shorter.table(record.seed, ask_working=True)
    again = play_program(shorter, table, player, replace(setup, show_stderr=False))
    if again.ending == INTERRUPTED or not again.working or not record.begins_with(again):
        return result
    return examiner.checked_again(result, replace(record, working=again.working))


def way_to_show(
    player: PlayerChoice, seed: str, choice: LabChoice, setup: Setup
) -> ShowCommand | None:
    if player.built_in == HUMAN:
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
        if player.is_command or str(player).startswith("-"):
            return output.command_line("show", *which, "--", *player.words)
        return output.command_line("show", *player.words, *which)

    return command
