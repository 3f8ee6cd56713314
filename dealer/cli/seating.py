"""What the commands that take a PLAYER share: its run on the screen, and how to see it again."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf

from dealer.built_ins import HUMAN
from dealer.cli import output
from dealer.cli.options import LabChoice
from dealer.cli.pace import watching_the_pace
from dealer.cli.running import EDITION
from dealer.examiner import Examiner
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.programs import play_and_ask, program_of
from dealer.record import Record
from dealer.reports.as_text import Usage
from dealer.reports.words import ShowCommand
from dealer.seats.program import ProgramSeat, StderrKeepingSeat
from dealer.seats.transcript import Transcript
from dealer.table import Table
from protocol.messages import TELL_LEFT, TELL_WORKING

examiner_of = partial(Examiner, progress=output.solving, edition=EDITION)
"""Makes a command's Examiner, from a lab and the analyses that are wanted."""


def play_program(
    examiner: Examiner,
    seed: str,
    player: PlayerChoice,
    setup: Setup,
    transcript: Transcript | None = None,
    *,
    bar: bool = True,
    on_answers: Callable[[Record], None] | None = None,
) -> tuple[Record, Usage | None]:
    """Play a run that counts. Also give the time and the memory that it took, if it began."""
    if player.built_in and os.path.exists(player.built_in):
        output.warn(
            f"{player} is the built-in player, which hides your own file or folder of that name."
            f" Write {os.path.join(os.curdir, str(player))} for yours."
        )
    table = examiner.table(seed)
    is_human = player.built_in == HUMAN
    time_limit = inf if is_human else examiner.lab.time_limits.time_limit
    usage = None

    @contextmanager
    def following(seat: ProgramSeat) -> Iterator[None]:
        nonlocal usage
        shown = bar and not is_human and not setup.show_stderr
        with (
            output.progress("Playing", table.games, lambda: table.played, shown=shown),
            watching_the_pace(table, time_limit),
        ):
            yield
        usage = Usage(seat.seconds, seat.peak_memory)

    with program_of(player, setup, examiner.lab) as program:
        record = play_and_ask(examiner, table, program, transcript, following, on_answers)
    return record, usage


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
