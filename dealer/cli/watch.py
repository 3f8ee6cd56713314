"""`slackjack watch`."""

import sys
import webbrowser
from dataclasses import replace
from math import inf
from pathlib import Path

import click

from dealer.built_ins import HUMAN
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of, play_aloud
from dealer.examiner import NO_ANSWERS
from dealer.faults import INTERRUPTED, InputError
from dealer.files import write_atomically
from dealer.handin.starting import PlayerChoice
from dealer.lab import kinds
from dealer.process.workspace import Setup
from dealer.reports import as_html, as_text, viewer, words
from dealer.score.result import result_of
from protocol.text import printable


@click.command("watch", cls=options.PlayerCommand)
@options.player()
@click.option("--beside", metavar="PLAYER", help="Lay a second player beside the first.")
@click.option("--game", type=options.reading(kinds.game), metavar="N", help="Open at this game.")
@options.seed
@click.option(
    "--out",
    type=options.OUTPUT_FILE,
    default="slackjack-watch.html",
    show_default=True,
    help="Write the page here.",
)
@click.option("--no-open", is_flag=True, help="Write the page without opening it.")
@options.lab("games", "timeout", "memory")
@options.setup("python", "entries", "sandbox", "user")
def watch_command(
    *,
    player: PlayerChoice,
    beside: str | None,
    game: int | None,
    seed: str | None,
    out: Path,
    no_open: bool,
    choice: LabChoice,
    setup: Setup,
) -> None:
    """Step through a run of PLAYER in your browser.

    The page gives each move's worth, beside what PLAYER reported and wrote to stderr.
    """
    players = [player, PlayerChoice((beside,))] if beside else [player]
    if any(each.built_in == HUMAN for each in players):
        raise InputError(f"`watch` is for programs. To play, use `{output.command_line('play')}`.")
    # Reporting its working slows a player down, and this run is not graded.
    lab = replace(choice.lab(), time_limit=inf)
    lab = replace(lab, games=min(lab.games, viewer.MOST_GAMES))
    if max(game or 1, choice.options.get("games", 1)) > lab.games:
        raise InputError(
            f"the page ends at game {lab.games:,}. --games goes up to {viewer.MOST_GAMES:,}, and"
            f" `{output.command_line('show')}` shows any one game."
        )
    output.check_outputs(tuple(word for each in players for word in each.words), out)
    seed = seed or EDITION.default_seed()
    examiner = examiner_of(lab)
    answers = examiner.answers(seed)

    runs = []
    results = []
    code = 0
    for each in players:
        record, printed = play_aloud(each, seed, lab, setup, moves_kept=sys.maxsize)
        results.append(result_of(str(each), record))
        output.print_remarks(results[-1])
        code = max(code, output.exit_code(record.ending))
        if record.ending.status == "not_started":
            sys.exit(code)
        games = record.deal_again(unfinished=True)
        runs.append(viewer.Run(printable(str(each)), games, record.working, printed))
        if record.ending == INTERRUPTED:
            break

    data = viewer.packed(runs, lab.rules, answers, lab.steps[-1], start=game)
    note = None if answers else NO_ANSWERS
    remarks = [remark for result in results for remark in as_text.remarks(result)]
    page = as_html.render("watch.html", results=results, viewer=data, remarks=remarks, note=note)
    write_atomically(out, page)
    output.say(f"Wrote {printable(str(out))}, with the seed {printable(seed)}.")
    for line in words.wrapped(note):
        output.say(line)
    if not (no_open or webbrowser.open(out.absolute().as_uri())):
        output.say("Open it in a browser.")
    sys.exit(code)
