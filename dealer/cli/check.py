"""`slackjack check`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of, play_program, way_to_show
from dealer.examiner import Examiner
from dealer.handin.starting import PlayerChoice
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.reports import as_text, explanation, words
from dealer.reports.words import Finding
from dealer.score.result import Result
from protocol.parts import PARTS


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
    seed = seed or EDITION.default_seed()
    output.check_outputs(player.words, log)
    setup = replace(setup, previews_grading=True)
    examiner = examiner_of(choice.lab(), review=True, grade=False)
    said_before: Finding = []

    def tell_what_is_wrong(answers: Record) -> None:
        """Explain the first part that the questions show to be wrong, before any game is played."""
        result = examiner.analysed(str(player), answers)
        if not (result.check and result.check.first_wrong):
            return
        found = explanation.finding(result.check, result, None)
        # The games will explain a part of steps 1 to 3 better, so here it gets only a notice.
        is_a_notice = PARTS[result.check.first_wrong].step < "4"
        said_before.extend([*found[:2], found[-1]] if is_a_notice else found)
        lines = [*words.lines_of(said_before), "The games are being played now. Ctrl-C stops them."]
        if is_a_notice or as_json:
            click.echo("\n".join(lines), err=True)
            said_before.clear()
        else:
            output.say("\n".join([*lines, ""]))

    with output.transcript(log, stdout_is_taken=as_json) as transcript:
        bar = log != output.STDOUT
        record, _ = play_program(
            examiner, seed, player, setup, transcript, bar=bar, on_answers=tell_what_is_wrong
        )

    result = examiner.analysed(str(player), record)
    assert result.check
    if as_json:
        output.print_result(replace(result, review=None), as_json=True)
    else:
        show = way_to_show(player, seed, choice, setup)
        view = partial(as_text.checked, said_before=said_before)
        output.print_result(_with_marks(result, examiner), as_json=False, show=show, view=view)
    sys.exit(output.exit_code(record.ending) or int(not result.check.passes))


def _with_marks(result: Result, examiner: Examiner) -> Result:
    """Add the scheme. Its marks are slow to place, so only a check that speaks of them has them."""
    check = result.check
    if not (check and (check.gap or check.kept_by_answers)):
        return replace(result, scheme=examiner.scheme_without_scale())
    return replace(examiner.graded(result), grade_note=None)
