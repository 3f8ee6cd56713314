"""`slackjack solve` and `slackjack players`."""

from time import perf_counter

import click

from dealer import built_ins
from dealer.built_ins import HUMAN, LADDER
from dealer.cli import options, output
from dealer.cli.options import LabChoice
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
    averages = built_ins.exact_averages(LADDER, rules, output.solving) if ladder else {}
    solution = built_ins.solution(rules, output.solving)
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


@click.command("players")
def players_command() -> None:
    """List the built-in players."""
    for name in LADDER:
        output.say(f"{name:<10} {built_ins.strategy(name).__doc__}")
    output.say(f"{HUMAN:<10} You, at the keyboard.")
