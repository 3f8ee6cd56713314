"""What the commands that take a PLAYER share: its run on the screen, and how to see it again."""

import os
from dataclasses import replace

from dealer.built_ins import HUMAN
from dealer.cli import output
from dealer.cli.options import LabChoice
from dealer.examiner import Examiner
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.programs import play_and_ask, program_of
from dealer.record import Record
from dealer.reports.words import ShowCommand
from dealer.seats.program import StderrKeepingSeat
from dealer.seats.transcript import Transcript
from dealer.table import Table
from protocol.messages import TELL_LEFT, TELL_WORKING


def play_program(
    examiner: Examiner,
    seed: str,
    player: PlayerChoice,
    setup: Setup,
    transcript: Transcript | None = None,
    *,
    bar: bool = True,
) -> Record:
    if player.built_in and os.path.exists(player.built_in):
        output.warn(
            f"{player} is the built-in player, which hides your own file or folder of that name."
            f" Write {os.path.join(os.curdir, str(player))} for yours."
        )
    table = examiner.table(seed)
    shown = bar and player.built_in != HUMAN and not setup.show_stderr
    with program_of(player, setup, examiner.lab) as program:
        bar_while_playing = output.progress(
            "Playing", table.games, lambda: table.played, shown=shown
        )
        return play_and_ask(examiner, table, program, transcript, bar_while_playing)


def play_aloud(
    player: PlayerChoice, seed: str, lab: Lab, setup: Setup, moves_kept: int
) -> tuple[Record, dict[int, str]]:
    """Play a run that is not graded, in which the player reports its working with every move.

    Also give its stderr around its last moves, by the number of moves made before.
    """
    setup = replace(setup, spool_stderr=True)
    table = Table(seed, lab.games, lab.rules, [TELL_LEFT, TELL_WORKING])
    shown = player.built_in != HUMAN
    with (
        program_of(player, setup, lab) as program,
        output.progress("Playing", table.games, lambda: table.played, shown=shown),
    ):
        seat = StderrKeepingSeat(program, lab.time_limits, moves_kept)
        return play(table, seat), seat.said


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
