"""The options that several commands share, and the objects made from them."""

import shutil
from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from dealer.cli import values
from dealer.errors import InputError
from dealer.grading.scheme import LAB, Measure, Scheme
from dealer.launch.programs import HUMAN, Entrant
from dealer.seats.limits import REPLY_SECONDS, START_SECONDS, TimeLimits, default_time_limit

F = TypeVar("F", bound=Callable[..., Any])
Options = dict[str, Any]
"""A command's parsed options, by name."""

MEASURES = click.Choice(get_args(Measure))
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


games = click.option(
    "--games", type=values.games, metavar="N", help="Games to play. [default: 10,000]"
)
seed = click.option(
    "--seed", type=values.seed, metavar="TEXT", help="Deal these cards. [default: a secret one]"
)
json = click.option("--json", is_flag=True, help="Print the result as JSON.")
log = click.option("--log", type=OUTPUT_FILE, help="Write every line exchanged to this file.")
review = click.option("--review", is_flag=True, help="Add the skill score and the mistakes.")
python = click.option(
    "--python", metavar="PROGRAM", help="Run .py players with this. [default: the dealer's own]"
)
entry = click.option(
    "--entry",
    multiple=True,
    metavar="NAME",
    help="In a submission that has a file of this name, start that one. May be repeated.",
)
show_stderr = click.option("--show-stderr", is_flag=True, help="Show the player's stderr, live.")
player = click.argument("player", nargs=-1, required=True, type=click.Path(readable=False))
grading = together(
    click.option(
        "--scale",
        type=values.scale,
        metavar="MARKS",
        help="SCORE:GRADE marks, joined by straight lines. [default: 16:80,18:100]",
    ),
    click.option(
        "--min-grade",
        type=values.number,
        metavar="GRADE",
        help="The least that a finished run gets. [default: 0]",
    ),
)
grade_by = click.option("--grade-by", type=MEASURES, default="average", show_default=True)


def timing(
    timeout: float = REPLY_SECONDS, time_limit: str = "300 per 10,000 games, at least 60"
) -> Callable[[F], F]:
    return together(
        click.option(
            "--timeout",
            type=values.seconds,
            default=timeout,
            metavar="SECONDS",
            help=f"For one reply, and {START_SECONDS} more for the first; 0 for no limit."
            f" [default: {timeout}]",
        ),
        click.option(
            "--time-limit",
            type=values.seconds,
            metavar="SECONDS",
            help=f"For the run after the first reply; 0 for no limit. [default: {time_limit}]",
        ),
    )


def containment(sandbox: str, memory: str) -> Callable[[F], F]:
    return together(
        click.option(
            "--sandbox",
            type=click.Choice(["auto", "on", "off"]),
            default=sandbox,
            show_default=True,
            help="Hide the network, your files and the seed from the player, with bubblewrap.",
        ),
        click.option(
            "--memory",
            type=values.memory,
            metavar="SIZE",
            help=f"Cap a player's memory, as in 400M or 2G; 0 for no cap. [default: {memory}]",
        ),
    )


class PlayerCommand(click.Command):
    """A command that takes PLAYER, and so must know whether `--` came before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["dashes"] = "--" in args
        return super().parse_args(ctx, args)


def entrant_from(options: Options) -> Entrant:
    words = options["player"]
    dashes = click.get_current_context().meta["dashes"]
    if len(words) > 1 and not dashes:
        raise click.UsageError(
            "PLAYER is one name or path. Quote a path with spaces, and put -- before a command."
        )
    return Entrant(words, dashes and (len(words) > 1 or bool(shutil.which(words[0]))))


def limits_from(options: Options, games: float, entrant: Entrant | None = None) -> TimeLimits:
    if entrant and entrant.built_in == HUMAN:
        return TimeLimits(inf, inf)
    return TimeLimits(options["timeout"], options["time_limit"] or default_time_limit(games))


def scheme_from(options: Options) -> Scheme:
    chosen = {name: options[name] for name in vars(LAB) if options.get(name) is not None}
    scheme = Scheme(**chosen)
    if scheme.min_grade > scheme.scale[-1][1]:
        raise click.UsageError("--min-grade is above the top of the scale.")
    return scheme


def sandbox_from(options: Options) -> bool:
    """Whether to use the sandbox. Says so if `auto` has to go without."""
    if options["sandbox"] == "off":
        return False
    from dealer.launch.sandbox import why_unavailable

    if not (reason := why_unavailable()):
        return True
    if options["sandbox"] == "on":
        raise InputError(f"--sandbox on, but {reason}")
    click.echo(
        f"Warning: no sandbox, as {reason}. Submissions can use the network, read and change your"
        " files, and see the seed, the results, each other and the lab's answers.",
        err=True,
    )
    return False
