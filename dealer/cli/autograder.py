"""`slackjack autograder`."""

from math import inf
from pathlib import Path
from typing import Any

import click

from dealer.autograder import build_bundle
from dealer.cli import options
from dealer.files import write_atomically
from dealer.table import LAB_GAMES
from protocol.text import harmless


@click.command("autograder")
@click.argument("file", type=options.OUTPUT_FILE, default="autograder.zip")
@options.games
@options.grading
@click.option(
    "--grade-by",
    type=options.MEASURES,
    default="skill",
    show_default=True,
    help="An average can be rolled again by resubmitting.",
)
@options.timing()
@options.entry
def autograder_command(file: Path, **chosen: Any) -> None:
    """Build the zip to upload to Gradescope as the autograder."""
    games, scheme = chosen["games"] or LAB_GAMES, options.scheme_from(chosen)
    limits = options.limits_from(chosen, games)
    arguments = [
        f"--games={games}",
        f"--grade-by={scheme.grade_by}",
        "--scale=" + ",".join(f"{score:f}:{grade:f}" for score, grade in scheme.scale),
        f"--min-grade={scheme.min_grade:f}",
        f"--timeout={0 if limits.timeout == inf else limits.timeout:f}",
        f"--time-limit={0 if limits.time_limit == inf else limits.time_limit:f}",
        *(f"--entry={harmless(name)}" for name in chosen["entry"]),
    ]
    write_atomically(file, build_bundle(arguments))
    click.echo(f"Wrote {harmless(str(file))}. It grades by {scheme.grade_by}.")
