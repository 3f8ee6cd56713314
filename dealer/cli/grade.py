"""`slackjack grade`."""

import sys
from dataclasses import replace
from typing import Any

import click

from dealer.cli import options, output
from dealer.deck import secret_seed
from dealer.errors import InputError
from dealer.files import write_atomically
from dealer.grading.history import History
from dealer.grading.result import conclude
from dealer.grading.review import Review, Reviewer
from dealer.launch.programs import HUMAN, Entrant
from dealer.launch.workspace import Setup, Workspace
from dealer.match import not_started, play_match
from dealer.table import LAB_GAMES, Table
from player.errors import CannotPlay

_HUMAN_GAMES = 10


@click.command("grade", cls=options.PlayerCommand)
@options.player
@options.games
@options.seed
@options.review
@click.option("--report", type=options.OUTPUT_FILE, help="Write the review as an HTML page.")
@options.json
@options.log
@options.show_stderr
@options.timing()
@options.python
@options.entry
@options.grading
@options.grade_by
@options.containment(sandbox="off", memory="1G with --sandbox or --user, else 0")
@click.option("--user", metavar="NAME", help="Compile and run the player as this user (for root).")
@click.option("--gradescope", type=options.OUTPUT_FILE, help="Write Gradescope's results.json.")
def grade_command(**chosen: Any) -> None:
    """Play PLAYER for 10,000 games, and grade it.

    \b
    PLAYER is any of:
      a built-in (see `slackjack players`; `human` plays 10 games by default)
      a .txt file of moves, repeated from the top
      a .py, .java, .jar or .js file, or an executable
      a submission's folder or zip
      -- COMMAND ARG...
    """
    entrant, scheme = options.entrant_from(chosen), options.scheme_from(chosen)
    report, gradescope = chosen["report"], chosen["gradescope"]
    output.check_outputs(entrant.words, chosen["log"], report, gradescope)
    if gradescope and chosen["seed"]:
        click.echo("Warning: with --seed, every resubmission gets the same cards.", err=True)
    reviewed = chosen["review"] or report or gradescope or scheme.grade_by == "skill"
    human = entrant.built_in == HUMAN
    games = chosen["games"] or (_HUMAN_GAMES if human else LAB_GAMES)
    seed = chosen["seed"] or secret_seed()

    table = Table(seed, games)
    history, reviewer = History(table.tally), None
    try:
        workspace = _workspace(entrant, chosen)
        if reviewed:
            reviewer = Reviewer(output.solution())
            table.watchers += [reviewer, history] if report else [reviewer]
        elif entrant.built_in == "optimal":
            output.solution()  # Before the player's clock starts.
    except (InputError, CannotPlay) as problem:
        ending = not_started(problem)
    else:
        limits = options.limits_from(chosen, games, entrant)
        quiet = not human and not chosen["show_stderr"]
        with (
            output.transcript(chosen["log"]) as transcript,
            output.progress("Playing", games, lambda: table.tally.games, shown=quiet),
        ):
            ending = play_match(table, entrant, workspace, limits, transcript)

    review = reviewer.review() if reviewer else Review() if reviewed else None
    result = conclude(
        str(entrant), None if gradescope else seed, table.tally, ending, review, scheme
    )
    output.print_result(result, as_json=chosen["json"], graded_by=scheme.grade_by)
    if gradescope:
        from dealer.reports.gradescope import results_json

        write_atomically(gradescope, results_json(result, scheme))
    if report:
        from dealer.reports.as_html import run_page

        hands = reviewer.hands if reviewer else {}
        write_atomically(report, run_page(result, scheme, history.points(), table.tally, hands))
    if result.status == "ok" and not (reviewed or chosen["json"]):
        click.echo("Add --review for the skill score, which takes out the luck, and the mistakes.")
    sys.exit(output.exit_code(ending))


def _workspace(entrant: Entrant, chosen: options.Options) -> Workspace:
    setup = Setup(chosen["python"], chosen["show_stderr"], chosen["entry"], chosen["memory"])
    ours = entrant.built_in or entrant.is_script
    if ours or (chosen["sandbox"] == "off" and not chosen["user"]):
        return Workspace(setup)
    if entrant.is_command:
        raise InputError(
            "--sandbox and --user copy the player, so it must be a file, folder or zip"
        )
    from dealer.launch.enclosure import DEFAULT_MEMORY, Enclosure, Walls

    if setup.memory is None:
        setup = replace(setup, memory=DEFAULT_MEMORY)
    return Enclosure(setup, Walls(options.sandbox_from(chosen), chosen["user"]))
