"""`slackjack grade`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from dealer.built_ins import HUMAN
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of, play_program, way_to_show
from dealer.faults import INTERRUPTED
from dealer.files import write_atomically
from dealer.handin.starting import PlayerChoice
from dealer.lab.settings import Lab
from dealer.process.workspace import Setup
from dealer.reports import as_text
from dealer.score.result import history_of

_HUMAN_GAMES = 10
_BUILT_INS = "" if EDITION.is_for_students else "a built-in (see `slackjack players`), or "
_HELP = f"""Play PLAYER for many games, and grade it.

\b
PLAYER is any of:
  a source file, such as my_player.py or Player.java, or an executable
  a submission's folder or zip
  {_BUILT_INS}`human`, which plays {_HUMAN_GAMES} games by default
  a .txt file of moves, repeated from the top
  -- COMMAND ARG...
"""


@click.command("grade", cls=options.PlayerCommand, help=_HELP)
@options.player()
@options.lab("games", *options.GRADING, *options.TIMING, "memory")
@options.seed
@options.review
@click.option("--report", type=options.OUTPUT_FILE, help="Write the review as an HTML page.")
@options.json
@options.log
@options.setup("show_stderr", "python", "entries", "sandbox", "user")
@options.if_installed(
    "dealer/reports/gradescope.py",
    click.option("--gradescope", type=options.OUTPUT_FILE, help="Write Gradescope's results.json."),
)
def grade_command(
    *,
    player: PlayerChoice,
    choice: LabChoice,
    seed: str | None,
    review: bool,
    report: Path | None,
    as_json: bool,
    log: Path | None,
    setup: Setup,
    gradescope: Path | None = None,
) -> None:
    is_human = player.built_in == HUMAN
    lab = choice.lab(Lab(games=_HUMAN_GAMES) if is_human else Lab())
    review = review or bool(report or gradescope)
    output.check_outputs(player.words, log, report, gradescope)
    if gradescope and seed:
        output.warn("with --seed, every resubmission gets the same cards.")
    seed = seed or EDITION.default_seed()
    examiner = examiner_of(lab, review=review)
    with output.transcript(log, stdout_is_taken=as_json) as transcript:
        record, usage = play_program(
            examiner, seed, player, setup, transcript, bar=log != output.STDOUT
        )

    result = examiner.result(str(player), record)
    show = way_to_show(player, seed, choice, setup)
    if gradescope:
        result = replace(result, seed=None)
        show = None
    try:
        output.print_result(result, as_json=as_json, show=show)
        # Without a lab file or a cap, the user has set no limit to leave room under.
        if usage and lab.memory and result.status == "ok" and not (as_json or player.built_in):
            output.say(f"\n{as_text.usage(usage, lab)}")
        if result.status == "ok" and not (examiner.checks or as_json):
            check = output.command_line("check")
            more = "Add --review for the skill score and a review of the moves. "
            output.say(f"{more}`{check}` tests the lab's steps.")
    finally:  # The files do not depend on the screen.
        # With no results, Gradescope reports a failed autograder instead of a score of 0.
        if gradescope and result.blame != "machine" and record.ending != INTERRUPTED:
            from dealer.reports.gradescope import results_json

            write_atomically(gradescope, results_json(result))
        if report:
            from dealer.reports.as_html import run_page

            answers = examiner.answers(seed) if result.games else None
            page = run_page(result, history_of(record, result.games), show, answers)
            write_atomically(report, page)
    sys.exit(output.exit_code(record.ending))
