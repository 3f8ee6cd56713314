"""`slackjack check`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.seating import play_program, way_to_show
from dealer.examiner import Examiner, default_seed
from dealer.handin.starting import PlayerChoice
from dealer.process.workspace import Setup
from dealer.reports import as_text


@click.command("check", cls=options.PlayerCommand)
@options.player()
@options.lab("games", *options.TIMING, "memory")
@options.seed
@options.json
@options.log
@options.setup("show_stderr", "python", "entries", "sandbox", "user")
def check_command(
    *,
    player: PlayerChoice,
    choice: LabChoice,
    seed: str | None,
    as_json: bool,
    log: Path | None,
    setup: Setup,
) -> None:
    """Test PLAYER's steps and working, and show its first bug.

    PLAYER is as for `grade`. A folder or zip is unpacked and started as it would be in a class.
    The exit code is 1 if a step fails or a bug is found, and otherwise 0.
    """
    lab, seed = choice.lab(), seed or default_seed()
    output.check_outputs(player.words, log)
    setup = replace(setup, previews_grading=True)
    examiner = Examiner(lab, check=True, grade=False, progress=output.solving)
    with output.transcript(log, stdout_is_taken=as_json) as transcript:
        record = play_program(examiner, seed, player, setup, transcript, bar=log != output.STDOUT)

    result = examiner.result(str(player), record)
    assert result.check
    mark = examiner.scheme_without_scale().best_step_mark(result.check.held)
    view = partial(as_text.checked, guaranteed=mark and mark[1])
    show = way_to_show(player, seed, choice, setup)
    output.print_result(result, as_json=as_json, show=show, view=view)
    sys.exit(output.exit_code(record.ending) or int(not result.check.passes))
