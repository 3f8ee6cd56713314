"""`slackjack play`."""

import sys
from functools import partial
from typing import Any

import click

from dealer.cli import options, output
from dealer.deck import secret_seed
from dealer.grading.result import conclude
from dealer.grading.review import Reviewer
from dealer.launch.programs import HUMAN
from dealer.reports import as_text
from dealer.run import INTERRUPTED, Seat, run
from dealer.seats.built_in import BuiltInSeat
from dealer.seats.channel import Channel
from dealer.seats.limits import TimeLimits
from dealer.seats.lines import LineSeat
from dealer.seats.transcript import Transcript
from dealer.table import LAB_GAMES, Table
from player.solver.solution import Solution
from protocol.rules import Position


@click.command("play")
@options.games
@options.seed
@click.option("--hints", is_flag=True, help="Show what hit and stand are worth before each move.")
@options.review
@options.json
@options.log
@click.option("--raw", is_flag=True, help="Speak the bare protocol on stdin and stdout.")
def play_command(**chosen: Any) -> None:
    """Play at the keyboard, until you quit."""
    if chosen["raw"] and (chosen["hints"] or chosen["json"]):
        raise click.UsageError("--raw keeps stdout for the protocol, so not --hints or --json.")
    output.check_outputs((), chosen["log"])
    seed = chosen["seed"] or secret_seed()
    table = Table(seed, chosen["games"] or LAB_GAMES)
    solution = output.solution() if chosen["review"] or chosen["hints"] else None
    reviewer = Reviewer(solution) if solution and chosen["review"] else None
    if reviewer:
        table.watchers.append(reviewer)
    with output.transcript(chosen["log"]) as transcript:
        ending = run(table, _seat(transcript, chosen, solution))

    name = "stdin" if chosen["raw"] else HUMAN
    result = conclude(name, seed, table.tally, ending, reviewer.review() if reviewer else None)
    if chosen["raw"]:
        click.echo("\n".join([*as_text.remarks(result), as_text.summary(result)]), err=True)
    else:
        if result.status == "ok":
            click.echo(err=True)
        output.print_result(result, as_json=chosen["json"])
    left_early = ending.status == "quit" and ending != INTERRUPTED
    sys.exit(0 if left_early else output.exit_code(ending))


def _seat(transcript: Transcript, chosen: options.Options, solution: Solution | None) -> Seat:
    if chosen["raw"]:
        return LineSeat(Channel(), TimeLimits(), transcript)
    from player.human import Human

    screen = sys.stderr if chosen["json"] else sys.stdout
    hint = partial(_hint, solution) if solution and chosen["hints"] else None
    human = Human(sys.stdin, screen, hint)
    return BuiltInSeat(human.move, transcript, human.show)


def _hint(solution: Solution, position: Position) -> str:
    hit, stand = solution.worth(position)
    return f"Hint: hit is worth {hit:.2f}, stand {stand:.2f}."
