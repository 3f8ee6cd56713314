"""The `slackjack` command. Each subcommand's module is imported only when it is used."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any, cast

import click

from dealer import system
from dealer.errors import InputError, explain
from dealer.game.ending import Fault
from dealer.home import IN_KIT, KIT_FILE
from player.errors import CannotPlay
from protocol.text import printable

_MODULES = {
    "play": "play",
    "new": "starting",
    "players": "starting",
    "grade": "grade",
    "check": "check",
    "show": "check",
    "compare": "check",
    "solve": "solve",
    "serve": "network",
    "connect": "network",
    "class": "classroom",
    "assign": "assign",
    "autograder": "assign",
}
_IN_THE_KIT = "play", "new", "grade", "check", "show", "serve"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_IN_THE_KIT if IN_KIT else _MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        if cmd_name not in self.list_commands(ctx):
            has = ", ".join(_IN_THE_KIT)
            raise InputError(f"the student kit does not include `{cmd_name}`. It has {has}.")
        module = import_module(f"dealer.cli.{_MODULES[cmd_name]}")
        return cast(click.Command, getattr(module, f"{cmd_name}_command"))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)
        except BrokenPipeError:
            raise  # click ends quietly.
        except (Fault, CannotPlay, OSError) as error:
            click.echo(f"Error: {printable(explain(error))}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="slackjack")
def slackjack() -> None:
    """A solitaire Blackjack lab: play it, write a player for it, and have that graded.

    Exit codes: 0 done, 1 the player failed, 2 bad usage or input, 130 interrupted.
    """


def main(arguments: list[str] | None = None) -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # The shell closed it, so a socket could get its number.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    system.interrupt_on_signals()
    try:
        slackjack(arguments, prog_name=KIT_FILE if IN_KIT else "slackjack")
    finally:
        gc.freeze()  # Or Python searches every object for cycles as it exits.
