"""`slackjack solve`."""

from time import perf_counter

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.lab import solving
from protocol.text import harmless


@click.command("solve")
@options.lab()
@options.json
def solve_command(*, choice: LabChoice, as_json: bool) -> None:
    """Solve the game exactly, and print its value.

    The table is kept for `optimal`, --review and --hints. SLACKJACK_CACHE sets where.
    """
    start = perf_counter()
    solution = solving.solution(choice.lab().rules, output.solving)
    seconds = round(perf_counter() - start, 3)
    if as_json:
        figures = {"average": solution.average, "residual": solution.residual, "seconds": seconds}
        output.say_json({"format": 1, **figures, "path": str(solution.path)})
    else:
        output.say(f"The best long-run average is {solution.average:.5f} a game.")
        output.say(f"Residual {solution.residual:.1e}, in {seconds:.1f} s.")
        output.say(f"Table: {harmless(str(solution.path))}")
