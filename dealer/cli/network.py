"""`slackjack serve` and `slackjack connect`."""

import json
import sys
import threading
from math import inf
from typing import Any

import click

from dealer.cli import options, output, values
from dealer.deck import secret_seed
from dealer.errors import InputError
from dealer.grading.result import conclude
from dealer.launch.programs import HUMAN
from dealer.launch.workspace import Setup, Workspace
from dealer.match import not_started, play_match
from dealer.reports import as_text
from dealer.reports.as_json import result_to_json
from dealer.run import Ending, Seat, run
from dealer.seats.built_in import BuiltInSeat
from dealer.seats.limits import TimeLimits
from dealer.seats.remote import RemoteTable
from dealer.seats.server import listen, serve, show_address
from dealer.table import LAB_GAMES, Table
from player.strategies import STRATEGIES


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=5233, show_default=True, help="0 picks one."
)
@click.option("--max-connections", type=click.IntRange(1, 1000), default=64, show_default=True)
@options.games
@options.seed
@options.timing(timeout=300, time_limit="0")
@options.json
def serve_command(**chosen: Any) -> None:
    """Deal over TCP: one run per connection, many at once."""
    printing = threading.Lock()

    def handle(seat: Seat, peer: str) -> None:
        seed = chosen["seed"] or secret_seed()
        table = Table(seed, chosen["games"] or LAB_GAMES)
        result = conclude(peer, seed, table.tally, run(table, seat))
        line = json.dumps(result_to_json(result)) if chosen["json"] else as_text.one_line(result)
        with printing:
            click.echo(line)

    with listen(chosen["host"], chosen["port"]) as listener:
        if chosen["seed"]:
            click.echo("Warning: with --seed, every connection gets the same cards.", err=True)
        click.echo(f"Listening on {show_address(*listener.getsockname()[:2])}", err=chosen["json"])
        limits = TimeLimits(chosen["timeout"], chosen["time_limit"] or inf)
        serve(listener, handle, limits, chosen["max_connections"])


@click.command("connect", cls=options.PlayerCommand)
@click.argument("address", type=values.address, metavar="HOST:PORT")
@options.player
@options.json
@options.log
@options.show_stderr
@options.timing(time_limit="0")
@options.python
@options.entry
def connect_command(**chosen: Any) -> None:
    """Seat PLAYER at a dealer that `serve` runs. PLAYER is as for `grade`."""
    entrant = options.entrant_from(chosen)
    output.check_outputs(entrant.words, chosen["log"])
    if entrant.built_in == "optimal":
        output.solution()
    limits = options.limits_from(chosen, inf, entrant)
    setup = Setup(chosen["python"], chosen["show_stderr"], chosen["entry"])
    quiet = entrant.built_in != HUMAN and not setup.show_stderr
    with (
        RemoteTable(*chosen["address"]) as table,
        output.transcript(chosen["log"]) as transcript,
        output.progress("Playing", None, lambda: table.tally.games, shown=quiet),
    ):
        if entrant.built_in in STRATEGIES:  # Relaying to a process would double the round trips.
            ending = _play_here(table, BuiltInSeat(STRATEGIES[entrant.built_in], transcript))
        else:
            ending = play_match(table, entrant, Workspace(setup), limits, transcript)
        if ending.status == "quit":
            table.quit()
    output.print_result(conclude(str(entrant), None, table.tally, ending), as_json=chosen["json"])
    sys.exit(output.exit_code(ending))


def _play_here(table: RemoteTable, seat: Seat) -> Ending:
    try:
        return run(table, seat)
    except InputError as problem:
        return not_started(problem)
