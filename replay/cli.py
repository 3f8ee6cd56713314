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
from replay.money import Money, checked, plain, read_amount
from replay.night import Night, night_of
from replay.optimizer import best_line
from replay.plan import basic_line, make_plan
from replay.reading import CardsRead, read
from replay.reading.cards import is_cards
from replay.reading.files import read_file
from replay.reading.grammar import VERSUS
from replay.reading.lines import is_a_round
from replay.verdict import judge

Options = dict[str, Any]

# Each option, and those that cannot be used with it.
_CLASHES = {
    "quiet": ["json", "report"],
    "odds": ["file", "sheet", "columns", "report", "quiet", "basic", "ended_with"],
}


class _Command(click.Command):
    def main(self, args: Any = None, prog_name: str | None = None, *_: Any, **__: Any) -> Any:
        """Run the command. Bad input gets its message, without click's usage, and exit code 2."""
        try:
            super().main(args, prog_name, standalone_mode=False)
        except (ReplayError, click.ClickException, OSError) as error:
            message = error.format_message() if isinstance(error, click.ClickException) else error
            click.echo(f"Error: {message}", err=True)
            sys.exit(2)
        except click.Abort:
            sys.exit(130)


@click.command(
    cls=_Command, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.argument("cards", nargs=-1)
@click.option("--file", metavar="PATH", help="Read a text, CSV, .xlsx or .ods file; - is stdin.")
@click.option("--bet", metavar="AMOUNT", help="The bet, where a round names none.")
@click.option("--table", metavar="WORDS", help='The casino\'s rules: "6 decks, H17, 6:5".')
@click.option(
    "--columns",
    metavar="NAMES",
    multiple=True,
    help='A sheet\'s columns: "player=Mine,dealer=Bank".',
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook that holds several nights.")
@click.option("--report", metavar="PATH", help="Also write the verdict as an HTML page.")
@click.option("--odds", metavar="HAND", help='Print what each move is worth: "8 8 vs 10".')
@click.option("--money", metavar="AMOUNT", help="The money at the start.")
@click.option("--ended-with", metavar="AMOUNT", help="What you really ended with, to compare.")
@click.option("--rounds", is_flag=True, help="Refuse a plain list: every line is a round.")
@click.option("--basic", is_flag=True, help="Show basic strategy's rounds too.")
@click.option("--all", is_flag=True, help="Show every round and every mistake of a long night.")
@click.option("--quiet", is_flag=True, help="Print only the most money.")
@click.option("--json", is_flag=True, help="Print the result as JSON.")
@click.version_option(package_name="slackjack")
def blackjack_replay(**chosen: Any) -> None:
    """Replay a night of Blackjack: were you unlucky, or bad?

    CARDS are rounds, each in quotation marks with your cards first, or a file that has one round
    on each line, or a sheet with Player and Dealer columns.

    \b
      10 8 vs K Q
      6 5 9 double vs 6 K 4 bet 25
      8 3 10 double and 8 K vs 6 10 9
      10 6 surrender vs 10

    A table's words are: 1 to 8 decks; S17 or H17; double any, 9-11 or 10-11; DAS or no DAS; split
    to 2, 3 or 4; RSA; surrender; 3:2 or 6:5. Unless --table says otherwise, it is 6 decks, S17,
    double any, DAS, split to 4, 3:2. --table puzzle gives the puzzle's rules.

    Without a casino's --table, --money adds the most money that the cards allowed. For that alone,
    CARDS may be a plain list in the order dealt (you, dealer, you, dealer, then the draws):
    ATKJ, "A,10,K,J", AS 10h Kd Jc, ace ten king jack.
    """
    chosen["columns"] = ",".join(chosen["columns"]) or None  # Each question gives its own.
    if chosen["file"] is None and _names_a_file(chosen["cards"]):
        chosen["file"], chosen["cards"] = chosen["cards"][0], ()
    table = read_table(chosen["table"])
    is_casino = chosen["table"] is not None and table != PUZZLE
    _check_clashes(chosen, is_casino)
    if chosen["odds"] is not None:
        _print_odds(chosen, table)
        return
    bet, money = _amount(chosen, "bet"), _amount(chosen, "money")
    ended_with = _amount(chosen, "ended_with")
    found = _read(chosen, rounds=chosen["rounds"] or is_casino or chosen["report"] is not None)
    night = None if found.rounds is None else night_of(found.rounds, bet, table, found.questions)
    no_maximum = views.AT_A_NAMED_TABLE if is_casino else _no_maximum(night, bet, money)
    if no_maximum and (chosen["quiet"] or not night):
        remedy = "leave out --quiet" if night else "or write rounds like 10 8 vs K Q"
        raise ReplayError(f"{no_maximum}; {remedy} for the verdict")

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

        _write(chosen["report"], as_html(replay, verdict))
    if chosen["json"]:
        click.echo(views.as_json(replay, with_basic=chosen["basic"]))
    else:
        click.echo(views.as_text(replay, with_basic=chosen["basic"], in_full=chosen["all"]))
        if chosen["report"] is not None:
            click.echo(f"\nThe report is in {printable(chosen['report'])}")


def _names_a_file(cards: tuple[str, ...]) -> bool:
    if len(cards) != 1 or is_cards(cards[0]):
        return False
    has_a_suffix = re.search(r"\.(?:csv|tsv|txt|xlsx?|ods)$", cards[0], re.IGNORECASE)
    return cards[0] == "-" or bool(has_a_suffix) or os.path.exists(cards[0])


def _check_clashes(chosen: Options, is_casino: bool) -> None:
    given = {name for name, value in chosen.items() if value not in (None, False, ())}
    for first, others in _CLASHES.items():
        for second in others:
            if {first, second} <= given:
                raise ReplayError(f"choose one of --{first} and --{second.replace('_', '-')}")
    for option in given & {"quiet", "basic"} if is_casino else ():
        raise ReplayError(f"choose one of --{option} and --table")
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
    option = f"--{name.replace('_', '-')}"
    return checked(read_amount(chosen[name], option), option, positive=name == "bet")


def _print_odds(chosen: Options, table: CasinoTable) -> None:
    sides = VERSUS.split(chosen["odds"])
    if len(sides) != 2:
        raise ReplayError('give --odds a hand and the dealer\'s face-up card, like "8 8 vs 10"')
    hand, upcard = api.read_position(sides[0], sides[1], table)
    worths = api.move_values(sides[0], sides[1], chosen["table"])
    view = views.odds_as_json if chosen["json"] else views.odds_as_text
    click.echo(view(table, hand, upcard, worths))


def _read(chosen: Options, *, rounds: bool) -> CardsRead:
    cards, path = chosen["cards"], chosen["file"]
    if bool(cards) == (path is not None):
        raise ReplayError("give the cards either as arguments or in a file (see --help)")
    if path is None:
        text = ("\n" if any(map(is_a_round, cards)) else " ").join(cards)
    else:
        text = _file(path, chosen["sheet"], chosen["columns"])
    found = read(text, rounds=rounds, columns=chosen["columns"])
    if not found.ranks and not found.rounds:
        found.questions.stop_if_any()
        if path is not None or found.rounds is not None:
            raise ReplayError("the input holds no cards.")
        click.echo("Warning: the input holds no cards.", err=True)
    return found


def _file(path: str, sheet: str | None, columns: str | None) -> str:
    if path == "-":
        return read_file(sys.stdin.buffer, sheet, columns) if sys.stdin else ""
    try:
        with open(path, "rb") as file:
            return read_file(file, sheet, columns)
    except OSError as error:
        raise ReplayError(f"cannot read {path!r}: {error.strerror}") from None


def _write(path: str, page: str) -> None:
    try:
        write_atomically(Path(path), page)
    except OSError as error:
        raise ReplayError(f"cannot write {path!r}: {error.strerror}") from None


def _no_maximum(night: Night | None, bet: Money | None, money: Money | None) -> str | None:
    """Say why the most money cannot be worked out, if it cannot."""
    if night and night.no_maximum:
        return night.no_maximum
    missing = [name for name, amount in [("--bet", bet), ("--money", money)] if amount is None]
    return f"the most money needs {' and '.join(missing)}" if missing else None


def main() -> None:
    gc.disable()  # A long night makes many objects and no cycles, so it would search in vain.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page has no suit signs.
        sys.stdout.reconfigure(errors="backslashreplace")
    blackjack_replay(prog_name="blackjack-replay")
    gc.freeze()  # Or else Python would search once after all, as it exits.
