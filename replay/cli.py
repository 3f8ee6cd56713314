"""The `blackjack-replay` command."""

import gc
import io
import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from protocol.files import write_atomically
from protocol.text import printable
from replay import api, views
from replay.casino import PUZZLE, CasinoTable, read_table
from replay.errors import ReplayError
from replay.money import Money, plain, read_amount
from replay.night import Night, night_of
from replay.optimizer import best_line
from replay.plan import basic_line, make_plan
from replay.reading import CardsRead, read
from replay.reading.files import read_file
from replay.reading.lines import is_a_round
from replay.verdict import judge

Options = dict[str, Any]

# Each option, and those that cannot be used with it.
_CLASHES = {
    "quiet": ["json", "table", "report"],
    "basic": ["table"],
    "odds": ["file", "sheet", "columns", "report", "quiet", "basic", "ended_with"],
}


@click.command(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.argument("cards", nargs=-1)
@click.option("--file", metavar="PATH", help="Read a text, CSV, .xlsx or .ods file; - is stdin.")
@click.option("--bet", metavar="AMOUNT", help="The bet, where a round names none.")
@click.option("--table", metavar="WORDS", help='The casino\'s rules: "6 decks, H17, 6:5".')
@click.option("--columns", metavar="NAMES", help='A sheet\'s columns: "player=Mine,dealer=Bank".')
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, if not its first.")
@click.option("--report", metavar="PATH", help="Also write the verdict as an HTML page.")
@click.option("--odds", metavar="HAND", help='Print what each move is worth: "8 8 vs 10".')
@click.option("--money", metavar="AMOUNT", help="The money at the start.")
@click.option("--ended-with", metavar="AMOUNT", help="What you really ended with, to compare.")
@click.option("--rounds", is_flag=True, help="Read lines like 10 8 | K Q as two hands each.")
@click.option("--basic", is_flag=True, help="Show basic strategy's rounds too.")
@click.option("--all", is_flag=True, help="Show every round and every mistake of a long night.")
@click.option("--quiet", is_flag=True, help="Print only the most money.")
@click.option("--json", is_flag=True, help="Print the result as JSON.")
@click.version_option(package_name="slackjack")
def blackjack_replay(**chosen: Any) -> None:
    """Replay a night of Blackjack: were you unlucky, or bad?

    Write one round on each line, your cards first, or give a sheet with Player and Dealer columns.

    \b
      10 8 vs K Q
      6 5 9 double vs 6 K 4 bet 25
      8 3 10 double and 8 K vs 6 10 9
      10 6 surrender vs 10

    A table's words are: 1 to 8 decks; S17 or H17; double any, 9-11 or 10-11; DAS or no DAS; split
    to 2, 3 or 4; RSA; surrender; 3:2 or 6:5.

    Without --table there are no splits, surrender or insurance, and --money adds the most money
    that the cards allowed. For that alone, CARDS may be a plain list in the order dealt (you,
    dealer, you, dealer, then the draws): ATKJ, "A,10,K,J", AS 10h Kd Jc, ace ten king jack.
    """
    _check_clashes(chosen)
    table = read_table(chosen["table"])
    if chosen["odds"] is not None:
        _print_odds(chosen, table)
        return
    bet, money = _amount(chosen, "bet"), _amount(chosen, "money")
    ended_with = _amount(chosen, "ended_with")
    found = _read(chosen, for_a_verdict=table != PUZZLE or chosen["report"] is not None)
    night = None if found.rounds is None else night_of(found.rounds, bet, table, found.notes)
    no_maximum = _no_maximum(night, bet, money)
    if no_maximum and (chosen["quiet"] or not night):
        remedy = "leave out --quiet" if night else "or write rounds like 10 8 vs K Q"
        raise ReplayError(f"{no_maximum}; {remedy} for the verdict")
    # The text names the rounds that are left out itself.
    left_out = night.left_out if night and (chosen["quiet"] or chosen["json"]) else []
    for warning in found.notes + left_out:
        click.echo(f"Warning: {printable(warning)}", err=True)

    ranks, best, basic = night.ranks if night else found.ranks, None, None
    if not no_maximum and bet is not None and money is not None:
        best = make_plan(best_line, ranks, bet, money)
        if chosen["quiet"]:
            click.echo(plain(best.money))
            return
        basic = make_plan(basic_line, ranks, bet, money)
    verdict = judge(night) if night else None
    replay = views.Findings(
        bet, money, ended_with, len(ranks), found.columns, verdict, best, basic, no_maximum
    )
    if verdict and chosen["report"] is not None:
        from replay.report import as_html

        _write(chosen["report"], as_html(replay, verdict, found.notes))
    if chosen["json"]:
        click.echo(views.as_json(replay, with_basic=chosen["basic"]))
    else:
        click.echo(views.as_text(replay, with_basic=chosen["basic"], in_full=chosen["all"]))
        if chosen["report"] is not None:
            click.echo(f"\nThe report is in {printable(chosen['report'])}")


def _check_clashes(chosen: Options) -> None:
    given = {name for name, value in chosen.items() if value not in (None, False, ())}
    for first, others in _CLASHES.items():
        for second in others:
            if {first, second} <= given:
                raise ReplayError(f"choose one of --{first} and --{second.replace('_', '-')}")
    if {"odds", "cards"} <= given:
        raise ReplayError('put the whole hand in quotation marks: --odds "8 8 vs 10"')
    for option, needed in ("ended_with", "money"), ("sheet", "file"):
        if option in given and needed not in given:
            raise ReplayError(f"--{option.replace('_', '-')} needs --{needed}")
    if {"file", "report"} <= given:
        paths = chosen["file"], chosen["report"]
        if all(map(os.path.exists, paths)) and os.path.samefile(*paths):
            raise ReplayError("--report would overwrite your cards; give it another name")


def _amount(chosen: Options, name: str) -> Money | None:
    if chosen[name] is None:
        return None
    return read_amount(chosen[name], f"--{name.replace('_', '-')}", positive=name == "bet")


def _print_odds(chosen: Options, table: CasinoTable) -> None:
    sides = re.split(r"versus|against|(?<![a-z])vs?\b\.?|vs", chosen["odds"], flags=re.IGNORECASE)
    if len(sides) != 2:
        raise ReplayError('give --odds a hand and the dealer\'s face-up card, like "8 8 vs 10"')
    hand, upcard = api.read_position(sides[0], sides[1], table)
    worths = api.move_values(sides[0], sides[1], chosen["table"])
    view = views.odds_as_json if chosen["json"] else views.odds_as_text
    click.echo(view(table, hand, upcard, worths))


def _read(chosen: Options, *, for_a_verdict: bool) -> CardsRead:
    cards, path = chosen["cards"], chosen["file"]
    if bool(cards) == (path is not None):
        raise ReplayError("give the cards either as arguments or with --file (see --help)")
    if cards == ("-",):
        path = "-"
    text, notes = (_joined(cards), []) if path is None else _file(path, chosen["sheet"])
    try:
        found = read(
            text, rounds=chosen["rounds"], for_a_verdict=for_a_verdict, columns=chosen["columns"]
        )
    except ReplayError as error:  # The night may be on another of the workbook's sheets.
        raise ReplayError(" Note: ".join([str(error), *notes])) from None
    if not found.ranks and not found.rounds:
        if path is not None or found.rounds is not None:
            raise ReplayError(" Note: ".join(["the input holds no cards.", *notes]))
        notes.append("the input holds no cards.")
    found.notes[:0] = notes
    return found


def _joined(cards: tuple[str, ...]) -> str:
    if len(cards) == 1 and "." in cards[0] and os.path.isfile(cards[0]):
        raise ReplayError(f"{cards[0]!r} is a file: put --file before it")
    return ("\n" if any(map(is_a_round, cards)) else " ").join(cards)


def _file(path: str, sheet: str | None) -> tuple[str, list[str]]:
    if path == "-":
        return read_file(sys.stdin.buffer, sheet) if sys.stdin else ("", [])
    try:
        with open(path, "rb") as file:
            return read_file(file, sheet)
    except OSError as error:
        raise ReplayError(f"cannot read {path!r}: {error.strerror}") from None


def _write(path: str, page: str) -> None:
    try:
        write_atomically(Path(path), page)
    except OSError as error:
        raise ReplayError(f"cannot write {path!r}: {error.strerror}") from None


def _no_maximum(night: Night | None, bet: Money | None, money: Money | None) -> str | None:
    """Why the most money cannot be worked out, if it cannot."""
    if night and night.no_maximum:
        return night.no_maximum
    missing = [name for name, amount in [("--bet", bet), ("--money", money)] if amount is None]
    return f"the most money needs {' and '.join(missing)}" if missing else None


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
    gc.freeze()  # Or else Python would search once after all, as it exits.
