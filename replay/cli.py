"""The `blackjack-replay` command."""

import os
import sys
from typing import Any

import click

from replay import views
from replay.basic import basic_line
from replay.errors import ReplayError
from replay.money import plain, read_amount
from replay.optimizer import best_line
from replay.plan import make_plan
from replay.reading import read_cards, read_file


@click.command(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("cards", nargs=-1)
@click.option("--file", metavar="PATH", help="Read the cards from a text or CSV file; - is stdin.")
@click.option("--bet", metavar="AMOUNT", required=True, help="The bet on every round.")
@click.option("--money", metavar="AMOUNT", required=True, help="The money at the start.")
@click.option("--ended-with", metavar="AMOUNT", help="What you really ended with, to compare.")
@click.option("--all", is_flag=True, help="Show every round of a long plan.")
@click.option("--quiet", is_flag=True, help="Print only the best amount.")
@click.option("--json", is_flag=True, help="Print the result as JSON.")
@click.version_option(package_name="slackjack")
def blackjack_replay(**chosen: Any) -> None:
    """Find the most money that a sequence of Blackjack cards allowed, and how.

    CARDS are in the order dealt (you, dealer, you, dealer, then the draws), written in any usual
    way: ATKJ, "A,10,K,J", AS 10h Kd Jc, ace ten king jack. One seat, a fixed bet, no splits.
    """
    if chosen["quiet"] and chosen["json"]:
        raise ReplayError("choose one of --quiet and --json")
    bet = read_amount(chosen["bet"], "--bet", positive=True)
    money = read_amount(chosen["money"], "--money")
    ended_with = chosen["ended_with"]
    if ended_with is not None:
        ended_with = read_amount(ended_with, "--ended-with")
    ranks = read_cards(_text(chosen["cards"], chosen["file"]))
    if not ranks:
        click.echo("Warning: the input holds no cards.", err=True)

    best = make_plan(best_line, ranks, bet, money)
    if chosen["quiet"]:
        click.echo(plain(best.money))
        return
    basic = make_plan(basic_line, ranks, bet, money)
    replay = views.Replay(len(ranks), bet, money, best, basic, ended_with)
    as_json = chosen["json"]
    click.echo(
        views.as_json(replay) if as_json else views.as_text(replay, every_round=chosen["all"])
    )


def _text(cards: tuple[str, ...], path: str | None) -> str:
    if bool(cards) == (path is not None):
        raise ReplayError("give the cards either as arguments or with --file (see --help)")
    if path == "-" or cards == ("-",):
        return read_file(sys.stdin.buffer) if sys.stdin else ""
    if path is None:
        if len(cards) == 1 and "." in cards[0] and os.path.isfile(cards[0]):
            raise ReplayError(f"{cards[0]!r} is a file: put --file before it")
        return " ".join(cards)
    try:
        with open(path, "rb") as file:
            return read_file(file)
    except OSError as error:
        raise ReplayError(f"cannot read {path!r}: {error.strerror}") from None


def main() -> None:
    try:
        blackjack_replay(prog_name="blackjack-replay", standalone_mode=False)
    except (ReplayError, click.ClickException, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"Error: {message}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
