"""`slackjack solve`."""

from time import perf_counter

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.grading.handout import LADDER
from dealer.lab import solving
from protocol.text import printable


@click.command("solve")
@options.lab()
@click.option("--ladder", is_flag=True, help="Also print each built-in player's exact average.")
@options.json
def solve_command(*, choice: LabChoice, ladder: bool, as_json: bool) -> None:
    """Solve the game exactly, and print its value.

    The table is kept for `optimal`, --review and --hints. SLACKJACK_CACHE sets where.
    """
    rules = choice.lab().rules
    start = perf_counter()
    averages = solving.exact_averages(LADDER, rules, output.solving) if ladder else {}
    solution = solving.solution(rules, output.solving)
    seconds = round(perf_counter() - start, 3)
    if as_json:
        figures = {"average": solution.average, "residual": solution.residual, "seconds": seconds}
        more = {"ladder": averages} if ladder else {}
        output.say_json({"format": 1, **figures, "path": str(solution.path), **more})
        return
    output.say(f"The best long-run average is {solution.average:.5f} a game.")
    output.say(f"Residual {solution.residual:.1e}, in {seconds:.1f} s.")
    output.say(f"Table: {printable(str(solution.path))}")
    if ladder:
        output.say("\nExact long-run averages:")
        for name, average in averages.items():
            output.say(f"{name:<10} {average:7.4f}")
