"""The `blackjack-replay` command: its options, and which of its jobs they ask for."""

import gc
import io
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import click

from protocol.files import write_atomically
from protocol.text import printable
from replay.casino import PUZZLE
from replay.errors import ReplayError
from replay.money import Money, checked, plain, read_amount
from replay.night import Night, night_of, ranks_as_dealt
from replay.odds import mean_worths
from replay.optimizer import best_line
from replay.plan import basic_line, make_plan
from replay.reading import Reading, read
from replay.reading.cards import is_cards
from replay.reading.files import read_file
from replay.reading.grammar import VERSUS
from replay.reading.looks import looks_like_a_round
from replay.reading.position import read_position
from replay.rounds import Amounts, Stakes
from replay.sign import read_table
from replay.strategy import chart_of
from replay.verdict import judge
from replay.views import as_json, as_text
from replay.views.findings import AT_A_NAMED_TABLE, Findings

_OF_A_NIGHT = "file sheet columns player amounts stakes quiet basic ended_with"
# Each option, and those that cannot be used with it. --table puzzle goes with any.
_CLASHES = {
    "quiet": "json report table",
    "basic": "table",
    "odds": f"{_OF_A_NIGHT} report chart",
    "chart": _OF_A_NIGHT,
}
_NEEDS = {"ended_with": "money", "sheet": "file"}


@dataclass(frozen=True)
class _Options:
    """The command line, as typed."""

    night: tuple[str, ...]
    file: str | None
    bet: str | None
    table: str | None
    report: str | None
    chart: bool
    odds: str | None
    player: str | None
    columns: str | None
    sheet: str | None
    amounts: Amounts | None
    stakes: Stakes | None
    money: str | None
    ended_with: str | None
    rounds: bool
    basic: bool
    all: bool
    quiet: bool
    json: bool

    @property
    def names_a_casino(self) -> bool:
        return self.table is not None and read_table(self.table) != PUZZLE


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
@click.argument("night", nargs=-1)
@click.option("--file", metavar="PATH", help="Read a text, CSV, .xlsx or .ods file; - is stdin.")
@click.option("--bet", metavar="AMOUNT", help="The bet, where the night names none.")
@click.option("--table", metavar="WORDS", help='The casino\'s rules: "6 decks, H17, 6:5".')
@click.option("--report", metavar="PATH", help="Also write the verdict or chart as an HTML page.")
@click.option("--chart", is_flag=True, help="Print the table's basic strategy.")
@click.option("--odds", metavar="HAND", help='Price each move: "8 8 vs 10", "soft 18 vs 9".')
@click.option(
    "--player", metavar="NAME", help="Whose night to judge, in a sheet of several people."
)
@click.option(
    "--columns",
    metavar="NAMES",
    multiple=True,
    help='A sheet\'s columns: "player=Mine,dealer=Bank,bet=Stake".',
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook that holds several nights.")
@click.option(
    "--amounts",
    type=click.Choice(get_args(Amounts)),
    metavar="KIND",
    help="If the written results are not what the cards give: running (a running total), paid"
    " (with the stake), won (trust them over the cards) or ignore.",
)
@click.option(
    "--stakes",
    type=click.Choice(get_args(Stakes)),
    metavar="KIND",
    help="What a round's written bet is: first (before any double or split) or total.",
)
@click.option("--money", metavar="AMOUNT", help="The money at the start.")
@click.option("--ended-with", metavar="AMOUNT", help="What you really ended with, to compare.")
@click.option("--rounds", is_flag=True, help="Refuse a plain list: every line is a round.")
@click.option("--basic", is_flag=True, help="Show basic strategy's rounds beside the most money.")
@click.option("--all", is_flag=True, help="Show every round and every mistake of a long night.")
@click.option("--quiet", is_flag=True, help="Print only the most money.")
@click.option("--json", is_flag=True, help="Print the result as JSON.")
@click.version_option(package_name="slackjack")
def blackjack_replay(**typed: Any) -> None:
    """Replay a night of Blackjack: were you unlucky, or bad?

    NIGHT is a file with one round on each line, a sheet, or the rounds themselves, each in
    quotation marks. A round is your cards in the order they came, vs, and the dealer's cards with
    the face-up card first. Write cards, not sums: A, 2 to 10, J, Q, K, or ? for one that you
    missed. Hits and stands show in the cards, and every other move needs its word. Put # before
    any words of your own, since none is skipped.

    \b
      6 decks, dealer hits soft 17     # the table, above the rounds
      bet 10                           # the bet from here on
      10 8 vs K Q                      # a remark follows a #
      6 5 9 double vs 6 K 4 bet 25     # the bet before the double
      8 3 10 double and 8 K vs 6 10 9  # a split; for tens, add "split"
      K Q / 10 7 vs 10 8               # two boxes, each at the bet
      10 6 surrender vs 10
      10 9 insurance vs A 7 +5         # a result, if you like

    A sheet has such cards under Player and Dealer. It may have columns for Round, Box, Name, Bet,
    Moves and Result.

    A table's words are those on the felt, or: 1 to 8 decks; S17 or H17; double any, 9-11 or 10-11;
    DAS or no DAS; split to 2, 3 or 4; RSA; surrender; no hole card; 3:2 or 6:5. If nothing says
    otherwise, it is 6 decks, S17, double any, DAS, split to 4, 3:2.

    Without a casino's --table, --money adds the most money that the cards allowed, by the rules of
    --table puzzle. For that alone, NIGHT may be a plain list in the order dealt (you, dealer, you,
    dealer, then the draws): ATKJ, "A,10,K,J", AS 10h Kd Jc, ace ten king jack.
    """
    typed["columns"] = ",".join(typed["columns"]) or None  # Each question gives its own --columns.
    if typed["file"] is None and _names_a_file(typed["night"]):
        typed["file"] = typed["night"][0]
        typed["night"] = ()
    options = _Options(**typed)
    _check_together(options)
    if options.odds is not None:
        text = _odds(options, options.odds)
    elif options.chart:
        text = _chart(options)
    else:
        text = _replay(options)
    if options.report is not None and not options.json:
        text += f"\n\nThe report is in {printable(options.report)}"
    click.echo(text)


def _odds(options: _Options, question: str) -> str:
    table = read_table(options.table)
    sides = VERSUS.split(question)
    if len(sides) != 2:
        raise ReplayError('give --odds a hand and the dealer\'s face-up card, like "8 8 vs 10"')
    asked = read_position(sides[0], sides[1], table)
    view = as_json.odds if options.json else as_text.odds
    return view(table, asked, mean_worths(table, asked.position))


def _chart(options: _Options) -> str:
    chart = chart_of(read_table(options.table))
    if options.report is not None:
        from replay.views import as_html

        _write_report(options.report, as_html.chart(chart))
    return as_json.chart(chart) if options.json else as_text.chart(chart)


def _replay(options: _Options) -> str:
    bet = _amount(options.bet, "--bet", positive=True)
    money = _amount(options.money, "--money")
    ended_with = _amount(options.ended_with, "--ended-with")
    reading = _read(options, bet)
    night = night_of(reading, options.table, options.amounts, options.stakes)
    findings = Findings(bet, money, ended_with, reading.columns, reading.person)
    try:
        _add_the_most_money(findings, options, reading, night)
    except ReplayError as error:
        if options.quiet or not night.rounds:
            remedy = "leave out --quiet" if night.rounds else "or write rounds like 10 8 vs K Q"
            raise ReplayError(f"{error}; {remedy} for the verdict") from None
        findings.no_maximum = str(error)
    if options.quiet and findings.best:
        return plain(findings.best.money)
    if night.rounds:
        findings.verdict = judge(night)
        if options.report is not None:
            from replay.views import as_html

            _write_report(options.report, as_html.night(findings, findings.verdict))
    if options.json:
        return as_json.replay(findings, with_basic=options.basic)
    return as_text.replay(findings, with_basic=options.basic, in_full=options.all)


def _add_the_most_money(
    findings: Findings, options: _Options, reading: Reading, night: Night
) -> None:
    """Add the best line and basic strategy's, or raise a ReplayError that says why not."""
    if options.names_a_casino:
        raise ReplayError(AT_A_NAMED_TABLE)
    findings.ranks = reading.ranks or ranks_as_dealt(night)
    if findings.bet is None or findings.money is None:
        given = {"--bet": findings.bet, "--money": findings.money}
        missing = [option for option, amount in given.items() if amount is None]
        raise ReplayError(f"the most money needs {' and '.join(missing)}")
    findings.best = make_plan(best_line, findings.ranks, findings.bet, findings.money)
    if not options.quiet:
        findings.basic = make_plan(basic_line, findings.ranks, findings.bet, findings.money)


def _names_a_file(night: tuple[str, ...]) -> bool:
    if len(night) != 1 or is_cards(night[0]):
        return False
    has_a_suffix = re.search(r"\.(?:csv|tsv|txt|xlsx?|ods)$", night[0], re.IGNORECASE)
    return night[0] == "-" or bool(has_a_suffix) or os.path.exists(night[0])


def _check_together(options: _Options) -> None:
    """Refuse options that cannot be used together, and one that lacks another that it needs."""
    given = {name for name, value in vars(options).items() if value not in (None, False, ())}
    if not options.names_a_casino:
        given.discard("table")
    if {"odds", "night"} <= given:
        raise ReplayError('put the whole hand in quotation marks: --odds "8 8 vs 10"')
    if "chart" in given and given & {"night", "file"}:
        raise ReplayError(
            "--chart takes no night, only a --table. For the chart with a night's mistakes on it,"
            " give --report night.html instead."
        )
    for first, others in _CLASHES.items():
        for second in others.split():
            if {first, second} <= given:
                raise ReplayError(f"choose one of {_as_typed(first)} and {_as_typed(second)}")
    for option, needed in _NEEDS.items():
        if option in given and needed not in given:
            raise ReplayError(f"{_as_typed(option)} needs {_as_typed(needed)}")
    if options.file and options.report and _is_same_file(options.file, options.report):
        raise ReplayError("--report would overwrite your cards; give it another name")


def _as_typed(option: str) -> str:
    return "--" + option.replace("_", "-")


def _is_same_file(first: str, second: str) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def _amount(text: str | None, option: str, *, positive: bool = False) -> Money | None:
    if text is None:
        return None
    return checked(read_amount(text, option), option, positive=positive)


def _read(options: _Options, bet: Money | None) -> Reading:
    if bool(options.night) == (options.file is not None):
        raise ReplayError("give the cards either as arguments or in a file (see --help)")
    if options.file is not None:
        text = _text_of_file(options.file, options.sheet, options.columns)
    elif any(map(looks_like_a_round, options.night)):
        text = "\n".join(options.night)
    else:
        text = " ".join(options.night)
    needs_rounds = options.rounds or options.names_a_casino or options.report is not None
    reading = read(text, bet, rounds=needs_rounds, columns=options.columns, player=options.player)
    if not reading.ranks and not reading.rounds:
        reading.questions.stop_if_any()
        if options.file is not None or not reading.is_a_list:
            raise ReplayError("the input holds no cards.")
        click.echo("Warning: the input holds no cards.", err=True)
    return reading


def _text_of_file(path: str, sheet: str | None, columns: str | None) -> str:
    if path == "-":
        return read_file(sys.stdin.buffer, sheet, columns) if sys.stdin else ""
    try:
        with open(path, "rb") as file:
            return read_file(file, sheet, columns)
    except OSError as error:
        raise ReplayError(f"cannot read {path!r}: {error.strerror}") from None


def _write_report(path: str, page: str) -> None:
    try:
        write_atomically(Path(path), page)
    except OSError as error:
        raise ReplayError(f"cannot write {path!r}: {error.strerror}") from None


def main() -> None:
    gc.disable()  # A long night makes many objects and no cycles, so it would search in vain.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page has no suit signs.
        sys.stdout.reconfigure(errors="backslashreplace")
    blackjack_replay(prog_name="blackjack-replay")
    gc.freeze()  # Or else Python would search once after all, as it exits.
