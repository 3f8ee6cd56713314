"""`slackjack serve` and `slackjack connect`."""

import sys
import threading
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path

import click

from dealer import built_ins
from dealer.built_ins import HUMAN, LADDER
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.cli.running import EDITION
from dealer.cli.seating import examiner_of, way_to_show
from dealer.handin.starting import PlayerChoice, Program
from dealer.lab import kinds
from dealer.lab.questions import asked_twice
from dealer.lab.settings import Lab
from dealer.loop import Seat, play, run
from dealer.process.workspace import Setup
from dealer.reports import as_text
from dealer.reports.as_json import result_to_json
from dealer.score.result import result_from_rewards
from dealer.seats.client import RemoteTable
from dealer.seats.local import WatchedSeat
from dealer.seats.program import ProgramSeat
from dealer.seats.server import ClientSeat, listen, serve, show_address
from protocol.messages import INVITATIONS
from protocol.text import printable

_SERVER = Lab(timeout=300, time_limit=inf)


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=5233, show_default=True, help="0 picks one."
)
@click.option("--max-connections", type=click.IntRange(1, 1000), default=64, show_default=True)
@click.option("--check", is_flag=True, help="Check each player's steps, and send it the result.")
@click.option("--review", is_flag=True, help="Review each run, and send the player the result.")
@options.lab("games", *options.TIMING)
@options.seed
@options.json
def serve_command(
    *,
    host: str,
    port: int,
    max_connections: int,
    check: bool,
    review: bool,
    choice: LabChoice,
    seed: str | None,
    as_json: bool,
) -> None:
    """Deal over TCP: one run per connection, many at once.

    Start a starter with HOST:PORT as its argument, from an IDE if you like, and it connects.

    10,000 games are 24,000 round trips, which take 8 minutes at a network delay of 20 ms. For
    players on other machines, deal fewer --games.
    """
    lab = choice.lab(_SERVER)
    if EDITION.is_for_students:
        # A student serves in order to debug, and the grading limits would cut that short.
        lab = replace(lab, **{"timeout": inf, "time_limit": inf, **choice.options})
    examiner = examiner_of(lab, review=review, check=check or None)
    examiner.prepare()
    printing = threading.Lock()

    def handle(seat: ClientSeat, peer: str) -> list[str]:
        dealt = seed or EDITION.default_seed()
        if check:
            questions = examiner.questions(dealt)
            seat.questions = [*questions, *asked_twice(questions)]
        record = play(examiner.table(dealt, INVITATIONS if check else ()), seat)
        result = examiner.result(peer, record)
        with printing, suppress(OSError):  # A log that cannot be written is no client's concern.
            if as_json:
                output.say_json(result_to_json(result))
            else:
                output.say(as_text.one_line(result))
        if not (check or review):
            return []
        told = replace(result, player="Your player", review=result.review if review else None)
        if seed:  # The next connection gets the same cards.
            return as_text.full(replace(told, seed=None)).splitlines()
        show = way_to_show(PlayerChoice(("PLAYER",)), record.seed, choice, Setup())
        return as_text.full(told, show).splitlines()

    with listen(host, port) as listener:
        if seed:
            output.warn("with --seed, every connection gets the same cards.")
        listening = f"Listening on {show_address(*listener.getsockname()[:2])}"
        if as_json:
            click.echo(listening, err=True)
        else:
            output.say(listening)
        serve(listener, handle, lab.time_limits, max_connections)


@click.command("connect", cls=options.PlayerCommand)
@click.argument("address", type=options.reading(kinds.address), metavar="HOST:PORT")
@options.player()
@options.lab(*options.TIMING, file=False)
@options.json
@options.log
@options.setup("show_stderr", "python", "entries")
def connect_command(
    *,
    address: tuple[str, int],
    player: PlayerChoice,
    choice: LabChoice,
    as_json: bool,
    log: Path | None,
    setup: Setup,
) -> None:
    """Seat PLAYER at a dealer that `serve` runs. PLAYER is as for `grade`."""
    output.check_outputs(player.words, log)
    limits = choice.lab(Lab(time_limit=inf)).time_limits
    bar = player.built_in != HUMAN and not setup.show_stderr and log != output.STDOUT
    with (
        Program(player, setup) as program,
        RemoteTable(*address) as table,
        output.transcript(log, stdout_is_taken=as_json) as transcript,
        output.progress("Playing", None, lambda: table.played, shown=bar),
    ):
        seat: Seat = ProgramSeat(program, limits, transcript)
        if player.built_in in LADDER:  # Relaying to a process would double the round trips.
            seat = WatchedSeat(built_ins.strategy(str(player)), transcript)
        ending = run(table, seat)
        if ending.status == "quit":
            table.quit()

    rules = table.position.rules
    result = result_from_rewards(str(player), None, rules, table.rewards, ending)
    if table.notes and not as_json:  # The dealer's own account, by its own scheme.
        output.print_remarks(result)
        output.say("\n".join(map(printable, table.notes)))
    else:
        examiner = examiner_of(Lab(rules=rules))
        output.print_result(examiner.graded(result), as_json=as_json)
    sys.exit(output.exit_code(ending))
