"""`slackjack show`."""

import sys
from dataclasses import replace
from textwrap import fill

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of, play_aloud
from dealer.examiner import NO_ANSWERS
from dealer.faults import InputError
from dealer.handin.starting import PlayerChoice
from dealer.lab import kinds
from dealer.lab.settings import Lab
from dealer.lab.steps import Step
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.reports.game import shown
from dealer.reports.words import WIDTH
from dealer.score.result import result_of
from protocol.text import count

_MOVES_KEPT = 30  # More than the longest hand has.


@click.command("show", cls=options.PlayerCommand)
@options.player(required=False)
@click.option(
    "--game",
    type=options.reading(kinds.game),
    metavar="N",
    required=True,
    help="The game to show.",
)
@click.option(
    "--seed", type=options.reading(kinds.seed), metavar="TEXT", help="The seed of the run."
)
@options.lab(*options.TIMING, "memory")
@options.setup("python", "entries", "sandbox", "user")
def show_command(
    *,
    player: PlayerChoice | None,
    game: int,
    seed: str | None,
    choice: LabChoice,
    setup: Setup,
) -> None:
    """Show one game of a run, card by card.

    It gives the true counts, each move's worth, and what PLAYER wrote to stderr. PLAYER
    plays again up to that game, so it must make the same moves on the same cards.
    """
    if not (player and (seed or EDITION.practice_seed)):
        raise click.UsageError("Give PLAYER and --seed.")
    lab = replace(choice.lab(), games=game)
    seed = seed or EDITION.default_seed()
    examiner_of(lab).answers(seed)  # Before the player's clock starts.
    record, said = play_aloud(player, seed, lab, setup, _MOVES_KEPT)
    result = result_of(str(player), record)
    output.print_remarks(result)
    if result.status != "not_started":  # If it failed sooner, that game is shown instead.
        show_game(result.player, record, min(game, result.games + 1), said, lab.steps[-1])
    sys.exit(output.exit_code(record.ending))


def show_game(
    player: str, record: Record, game: int, said: dict[int, str], last_step: Step
) -> None:
    """Print one game of a run. `said` is the player's stderr, by the number of moves before."""
    if not (games := record.shuffle_up_to(game)):
        played = count(result_of(player, record).games, "game")
        raise InputError(f"there is no game {game}: the run of {player} ended after {played}")
    examiner = examiner_of(Lab(rules=record.rules, games=game))
    answers = examiner.answers(record.seed)
    output.say(shown(player, games, record.working, said, answers, last_step))
    if not answers:
        output.say(f"\n{fill(NO_ANSWERS, WIDTH)}")
