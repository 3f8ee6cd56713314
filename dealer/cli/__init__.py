"""The `slackjack` command. Each subcommand's module is imported only when it is used.

A plug-in adds a command by an entry point in the group `slackjack.commands`, as `course` does.
"""

import gc
import io
import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

import click

from dealer import home, system
from dealer.faults import Fault, explain
from player.errors import CannotPlay
from protocol.text import printable

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_MODULES = {
    "play": "play",
    "new": "new",
    "grade": "grade",
    "check": "check",
    "watch": "watch",
    "show": "show",
    "ask": "ask",
    "compare": "compare",
    "learn": "learn",
    "serve": "network",
    "connect": "network",
    "players": "solve",
    "solve": "solve",
}
# Looking for plug-ins is slow beside a short run, so only these of our commands can be replaced.
_REPLACEABLE = ("show",)


def _own_commands() -> list[str]:
    return [name for name, file in _MODULES.items() if home.is_installed(f"dealer/cli/{file}.py")]


def _plug_ins() -> dict[str, "EntryPoint"]:
    """Find the commands that other packages add. The kit is a copy of its own, and takes none."""
    from importlib.metadata import entry_points

    from dealer.cli.running import EDITION

    found = () if EDITION.is_for_students else entry_points(group="slackjack.commands")
    return {each.name: each for each in found}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*_own_commands(), *_plug_ins()]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        is_own = cmd_name in _own_commands()
        if (not is_own or cmd_name in _REPLACEABLE) and (plug_in := _plug_ins().get(cmd_name)):
            return cast(click.Command, plug_in.load())
        if not is_own:
            return None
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
        slackjack(arguments, prog_name=home.PROGRAM)
    finally:
        gc.freeze()  # Or Python searches every object for cycles as it exits.
