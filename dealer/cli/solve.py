"""`slackjack solve`."""

import json
from time import perf_counter

import click

from dealer.cli import options, output
from protocol.text import harmless


@click.command("solve")
@options.json
def solve_command(**chosen: bool) -> None:
    """Solve the game exactly, and print its value.

    The table is kept for `optimal`, --review and --hints. SLACKJACK_CACHE sets where.
    """
    start = perf_counter()
    solution = output.solution()
    seconds = round(perf_counter() - start, 3)
    if chosen["json"]:
        figures = {"average": solution.average, "residual": solution.residual, "seconds": seconds}
        click.echo(json.dumps({"format": 1, **figures, "path": str(solution.path)}))
    else:
        click.echo(f"The best long-run average is {solution.average:.5f} a game.")
        click.echo(f"Residual {solution.residual:.1e}, in {seconds:.1f} s.")
        click.echo(f"Table: {harmless(str(solution.path))}")
