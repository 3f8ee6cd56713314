"""The `blackjack-replay` command."""

import gc
import io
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
from replay.reading import read, read_file
from replay.round_lines import is_a_round
from replay.verdict import review_night


@click.command(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("cards", nargs=-1)
@click.option("--file", metavar="PATH", help="Read the cards from a text or CSV file; - is stdin.")
@click.option("--bet", metavar="AMOUNT", required=True, help="The bet, where a round names none.")
@click.option("--money", metavar="AMOUNT", required=True, help="The money at the start.")
@click.option("--ended-with", metavar="AMOUNT", help="What you really ended with, to compare.")
@click.option("--rounds", is_flag=True, help="Read lines like 10 8 | K Q as two hands each.")
@click.option("--basic", is_flag=True, help="Show basic strategy's rounds too.")
@click.option("--all", is_flag=True, help="Show every round and every mistake of a long night.")
@click.option("--quiet", is_flag=True, help="Print only the best amount.")
@click.option("--json", is_flag=True, help="Print the result as JSON.")
@click.version_option(package_name="slackjack")
def blackjack_replay(**chosen: Any) -> None:
    """Replay a night of Blackjack: the most money it allowed, and were you unlucky, or bad?

    Write one round on each line, your cards first: "10 8 vs K Q", "6 5 9 vs 6 K 4 double bet 25".
    Or give a sheet with Player and Dealer columns. One seat, no splits.

    For the most money alone, CARDS may be a plain list in the order dealt (you, dealer, you,
    dealer, then the draws): ATKJ, "A,10,K,J", AS 10h Kd Jc, ace ten king jack.
    """
    if chosen["quiet"] and chosen["json"]:
        raise ReplayError("choose one of --quiet and --json")
    bet = read_amount(chosen["bet"], "--bet", positive=True)
    money = read_amount(chosen["money"], "--money")
    ended_with = chosen["ended_with"]
    if ended_with is not None:
        ended_with = read_amount(ended_with, "--ended-with")
    reading = read(_text(chosen["cards"], chosen["file"]), bet, rounds=chosen["rounds"])
    if chosen["quiet"] and reading.no_maximum:
        raise ReplayError(f"{reading.no_maximum}; leave out --quiet for the verdict")
    # The text names the rounds set aside itself.
    for warning in reading.warnings if chosen["quiet"] or chosen["json"] else reading.notes:
        click.echo(f"Warning: {warning}", err=True)
    if not reading.ranks and not (reading.night and reading.night.set_aside):
        click.echo("Warning: the input holds no cards.", err=True)

    if chosen["quiet"]:
        click.echo(plain(make_plan(best_line, reading.ranks, bet, money).money))
        return
    best, basic = (
        None if reading.no_maximum else make_plan(planner, reading.ranks, bet, money)
        for planner in (best_line, basic_line)
    )
    review = review_night(reading.night) if reading.night else None
    replay = views.Replay(reading, bet, money, best, basic, ended_with, review)
    if chosen["json"]:
        click.echo(views.as_json(replay, with_basic=chosen["basic"]))
    else:
        click.echo(views.as_text(replay, with_basic=chosen["basic"], in_full=chosen["all"]))


def _text(cards: tuple[str, ...], path: str | None) -> str:
    if bool(cards) == (path is not None):
        raise ReplayError("give the cards either as arguments or with --file (see --help)")
    if path == "-" or cards == ("-",):
        return read_file(sys.stdin.buffer) if sys.stdin else ""
    if path is None:
        if len(cards) == 1 and "." in cards[0] and os.path.isfile(cards[0]):
            raise ReplayError(f"{cards[0]!r} is a file: put --file before it")
        return ("\n" if any(map(is_a_round, cards)) else " ").join(cards)
    try:
        with open(path, "rb") as file:
            return read_file(file)
    except OSError as error:
        raise ReplayError(f"cannot read {path!r}: {error.strerror}") from None


def main() -> None:
    gc.disable()  # A long night makes many objects and no cycles, so it would search in vain.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page has no suit signs.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        blackjack_replay(prog_name="blackjack-replay", standalone_mode=False)
    except (ReplayError, click.ClickException, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        click.echo(f"Error: {message}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
