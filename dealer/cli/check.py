"""`slackjack check`, `show` and `compare`: the commands that help to find a bug."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.seating import play_program, way_to_show
from dealer.errors import InputError
from dealer.game.deck import secret_seed
from dealer.game.loop import play
from dealer.game.record import Record
from dealer.game.table import Table
from dealer.grading.comparison import comparison_of
from dealer.grading.result import result_of
from dealer.home import IN_KIT
from dealer.lab import solving, values
from dealer.lab.examiner import Examiner
from dealer.launch.programs import Entrant
from dealer.launch.workspace import Setup
from dealer.reports import as_text
from dealer.reports.game import shown
from dealer.seats.program import OverheardSeat
from protocol.text import count


@click.command("check", cls=options.PlayerCommand)
@options.player()
@options.lab("games", *options.TIMING, "memory")
@options.seed
@options.json
@options.log
@options.setup("show_stderr", "python", "entries", "sandbox", "user")
def check_command(
    *,
    entrant: Entrant,
    choice: LabChoice,
    seed: str | None,
    as_json: bool,
    log: Path | None,
    setup: Setup,
) -> None:
    """Say which of the lab's steps PLAYER has, and show its first bug.

    PLAYER is as for `grade`. A folder or zip is unpacked and started as it would be in a class.
    The exit code is 0 if all steps hold, and 1 if not.
    """
    lab, seed = choice.lab(), seed or secret_seed()
    output.check_outputs(entrant.words, log)
    if entrant.is_bundle:
        setup = replace(setup, trusted=False)
    examiner = Examiner(lab, check=True, grade=False, progress=output.solving)
    with output.transcript(log, stdout_is_taken=as_json) as transcript:
        table, bar = examiner.table(seed, tell_left=True), log != output.STDOUT
        record = play_program(examiner, table, entrant, setup, transcript, bar=bar)

    result = examiner.result(str(entrant), record)
    assert result.check
    holds = all(result.check.steps.values())
    view = partial(as_text.checked, guaranteed=lab.guaranteed(result.check.held))
    show = way_to_show(entrant, seed, choice, setup)
    output.print_result(result, as_json=as_json, show=show, view=view)
    sys.exit(output.exit_code(record.ending) or int(not holds))


@click.command("show", cls=options.PlayerCommand)
@options.player(required=False)
@click.option(
    "--game",
    type=options.reading(values.game),
    metavar="N",
    required=True,
    help="The game to show.",
)
@click.option(
    "--seed", type=options.reading(values.seed), metavar="TEXT", help="The seed of the run."
)
@click.option(
    "--class",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    hidden=IN_KIT,
    help="In place of PLAYER and --seed: a graded run, from this folder of results.",
)
@click.option("--student", metavar="NAME", hidden=IN_KIT, help="With --class: a name or an id.")
@options.lab(*options.TIMING, "memory")
@options.setup("python", "entries", "sandbox", "user")
def show_command(
    *,
    entrant: Entrant | None,
    game: int,
    seed: str | None,
    folder: Path | None,
    student: str | None,
    choice: LabChoice,
    setup: Setup,
) -> None:
    """Show one game of a run: the cards, the true counts, each move's worth, and stderr.

    PLAYER plays again up to that game, so it must make the same moves on the same cards.
    """
    if folder and student and not (entrant or seed):
        if IN_KIT:
            raise InputError("the student kit does not include the grading of a class")
        from dealer.classroom.roll import stored_run

        _show(*stored_run(folder, student), game, {})
    elif entrant and seed and not (folder or student):
        lab = replace(choice.lab(), games=game)
        if not IN_KIT:
            solving.solution(lab.rules, output.solving)
        setup = replace(setup, memory=lab.memory, trusted=not entrant.is_bundle)
        seat = OverheardSeat(entrant, setup, lab.time_limits)
        record = play(Table(seed, game, lab.rules, tell_left=True), seat)
        result = result_of(str(entrant), record)
        output.print_remarks(result)
        if result.status != "not_started":  # If it failed sooner, that game is shown instead.
            _show(result.player, record, min(game, result.games + 1), seat.said)
        sys.exit(output.exit_code(record.ending))
    else:
        raise click.UsageError("Give PLAYER and --seed, or else --class and --student.")


def _show(player: str, record: Record, game: int, said: dict[int, str]) -> None:
    if not (games := record.shuffle_up_to(game)):
        played = count(result_of(player, record).games, "game")
        raise InputError(f"there is no game {game}: the run of {player} ended after {played}")
    worth = None if IN_KIT else solving.solution(record.rules, output.solving).worth
    output.say(shown(player, games, record.told, said, worth))


@click.command("compare")
@click.argument("a", type=click.Path(readable=False))
@click.argument("b", type=click.Path(readable=False))
@options.lab("games", *options.TIMING, "memory")
@options.seed
@options.json
@options.setup("python", "entries", "sandbox", "user")
def compare_command(
    *, a: str, b: str, choice: LabChoice, seed: str | None, as_json: bool, setup: Setup
) -> None:
    """Play A and B on the same shuffles, and say which is better.

    Each is a built-in, a file, a folder or a zip, as for `grade`.
    """
    seed, entrants = seed or secret_seed(), (Entrant((a,)), Entrant((b,)))
    examiner = Examiner(choice.lab(), grade=False, progress=output.solving)
    solution, records, results = examiner.solution(), [], []
    for entrant in entrants:
        records.append(play_program(examiner, examiner.table(seed), entrant, setup))
        results.append(result_of(str(entrant), records[-1]))
        output.print_remarks(results[-1])
        if (code := output.exit_code(records[-1].ending)) > 1:
            sys.exit(code)

    comparison = comparison_of(results[0], results[1], records, solution)
    if as_json:
        from dealer.reports.as_json import comparison_to_json

        output.say_json(comparison_to_json(comparison))
    else:
        first, second = (way_to_show(entrant, seed, choice, setup) for entrant in entrants)
        output.say(as_text.compared(comparison, (first, second)))
    sys.exit(int(comparison.difference is None))
