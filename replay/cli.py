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
from replay.night import night_of, ranks_as_dealt
from replay.optimizer import best_line
from replay.plan import basic_line, make_plan
from replay.reading import Reading, read
from replay.reading.cards import is_cards
from replay.reading.files import read_file
from replay.reading.grammar import VERSUS
from replay.reading.lines import is_a_round
from replay.verdict import Verdict, judge

Options = dict[str, Any]

# Each option, and those that cannot be used with it. --table puzzle goes with any.
_CLASHES = {
    "quiet": ["json", "report", "table"],
    "basic": ["table"],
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
    _check_clashes(chosen if is_casino else {**chosen, "table": None})
    if chosen["odds"] is not None:
        click.echo(_odds(chosen, table))
    else:
        click.echo(_replay(chosen, table, is_casino))


def _odds(chosen: Options, table: CasinoTable) -> str:
    sides = VERSUS.split(chosen["odds"])
    if len(sides) != 2:
        raise ReplayError('give --odds a hand and the dealer\'s face-up card, like "8 8 vs 10"')
    hand, upcard = api.read_position(sides[0], sides[1], table)
    worths = api.move_values(sides[0], sides[1], chosen["table"])
    view = views.odds_as_json if chosen["json"] else views.odds_as_text
    return view(table, hand, upcard, worths)


def _replay(chosen: Options, table: CasinoTable, is_casino: bool) -> str:
    bet, money, ended_with = (_amount(chosen, name) for name in ("bet", "money", "ended_with"))
    report = chosen["report"]
    found = _read(chosen, bet, rounds=chosen["rounds"] or is_casino or report is not None)
    night = night_of(found.rounds or (), table, found.questions)
    replay = views.Findings(bet, money, ended_with, found.columns)
    try:
        if is_casino:
            raise ReplayError(views.AT_A_NAMED_TABLE)
        replay.ranks = found.ranks or ranks_as_dealt(night)
        if bet is None or money is None:
            missing = [f"--{name}" for name in ("bet", "money") if chosen[name] is None]
            raise ReplayError(f"the most money needs {' and '.join(missing)}")
    except ReplayError as error:
        if chosen["quiet"] or not night:
            remedy = "leave out --quiet" if night else "or write rounds like 10 8 vs K Q"
            raise ReplayError(f"{error}; {remedy} for the verdict") from None
        replay.no_maximum = str(error)
    else:
        replay.best = make_plan(best_line, replay.ranks, bet, money)
        if chosen["quiet"]:
            return plain(replay.best.money)
        replay.basic = make_plan(basic_line, replay.ranks, bet, money)
    if night:
        replay.verdict = judge(night, table)
        if report is not None:
            _write_report(report, replay, replay.verdict)
    if chosen["json"]:
        return views.as_json(replay, with_basic=chosen["basic"])
    text = views.as_text(replay, with_basic=chosen["basic"], in_full=chosen["all"])
    return text if report is None else f"{text}\n\nThe report is in {printable(report)}"


def _names_a_file(cards: tuple[str, ...]) -> bool:
    if len(cards) != 1 or is_cards(cards[0]):
        return False
    has_a_suffix = re.search(r"\.(?:csv|tsv|txt|xlsx?|ods)$", cards[0], re.IGNORECASE)
    return cards[0] == "-" or bool(has_a_suffix) or os.path.exists(cards[0])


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
    option = f"--{name.replace('_', '-')}"
    return checked(read_amount(chosen[name], option), option, positive=name == "bet")


def _read(chosen: Options, bet: Money | None, *, rounds: bool) -> Reading:
    cards, path = chosen["cards"], chosen["file"]
    if bool(cards) == (path is not None):
        raise ReplayError("give the cards either as arguments or in a file (see --help)")
    if path is None:
        text = ("\n" if any(map(is_a_round, cards)) else " ").join(cards)
    else:
        text = _file(path, chosen["sheet"], chosen["columns"])
    found = read(text, bet, rounds=rounds, columns=chosen["columns"])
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


def _write_report(path: str, replay: views.Findings, verdict: Verdict) -> None:
    from replay.report import as_html

    try:
        write_atomically(Path(path), as_html(replay, verdict))
    except OSError as error:
        raise ReplayError(f"cannot write {path!r}: {error.strerror}") from None


def main() -> None:
    gc.disable()  # A long night makes many objects and no cycles, so it would search in vain.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page has no suit signs.
        sys.stdout.reconfigure(errors="backslashreplace")
    blackjack_replay(prog_name="blackjack-replay")
    gc.freeze()  # Or else Python would search once after all, as it exits.
