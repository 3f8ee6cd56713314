"""`slackjack compare`."""

import sys

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of, play_program, way_to_show
from dealer.examiner import NO_ANSWERS
from dealer.faults import InputError
from dealer.handin.starting import PlayerChoice
from dealer.process.workspace import Setup
from dealer.reports import as_text
from dealer.score.comparison import comparison_of
from dealer.score.result import result_of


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
    """Say whether A or B is the better player.

    Both play the same shuffles. Each is one name or path, as for `grade`.
    """
    seed = seed or EDITION.default_seed()
    players = PlayerChoice((a,)), PlayerChoice((b,))
    examiner = examiner_of(choice.lab(), grade=False)
    if not (answers := examiner.answers(seed)):
        raise InputError(NO_ANSWERS)
    records = []
    results = []
    for player in players:
        record, _ = play_program(examiner, seed, player, setup)
        records.append(record)
        results.append(result_of(str(player), record))
        output.print_remarks(results[-1])
        if (code := output.exit_code(record.ending)) > 1:
            sys.exit(code)

    comparison = comparison_of(results[0], results[1], records, answers)
    if as_json:
        from dealer.reports.as_json import comparison_to_json

        output.say_json(comparison_to_json(comparison))
    else:
        first, second = (way_to_show(player, seed, choice, setup) for player in players)
        output.say(as_text.compared(comparison, (first, second)))
    sys.exit(int(comparison.difference is None))
