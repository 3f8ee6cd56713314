"""The options that several commands share. A group of them reaches a command as one typed value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from dealer import home, system
from dealer.cli.running import EDITION
from dealer.handin.starting import PlayerChoice
from dealer.lab import kinds
from dealer.lab.settings import SETTINGS, Lab, LabFile
from dealer.process.workspace import Sandbox, Setup

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def reading(read: Callable[[str], object]) -> Callable[[str], object]:
    """Make a reader an option's type. Some versions of click drop a ValueError's message."""

    @wraps(read)
    def convert(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return convert


seed = click.option(
    "--seed",
    type=reading(kinds.seed),
    metavar="TEXT",
    help=f"Deal these cards. [default: {EDITION.practice_seed or 'a secret one'}]",
)
json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
log = click.option(
    "--log",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    help="Write every line exchanged to this file; - is stdout.",
)
review = click.option(
    "--review", is_flag=True, help="Add the steps, the skill score and a review of the moves."
)


def _gathered(name: str, make: Callable[..., object], group: Mapping[str, Decorator]) -> Decorator:
    """Add the options in `group`, and give the command one argument that is made from them."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: object) -> object:
            parts = {key: given.pop(key) for key in group}
            return command(**given, **{name: make(**parts)})

        decorated: Command = gather
        for option in reversed(list(group.values())):
            decorated = option(decorated)
        return decorated

    return decorate


def if_installed(part: str, option: Decorator) -> Decorator:
    """Offer an option only if `part` is installed. Its argument needs a default."""
    return option if home.is_installed(part) else lambda command: command


# The lab file, and the options that override it.


def _option_for(name: str) -> Decorator:
    _, kind, text = SETTINGS[name]
    flag = f"--{name.replace('_', '-')}"
    return click.option(flag, type=reading(kind.read), metavar=kind.metavar, help=text)


GRADING = "scale", "min_grade", "grade_by"
TIMING = "timeout", "time_limit"


@dataclass(frozen=True)
class LabChoice:
    """The lab file that was named, if any, and the options that were given, which win over it."""

    file: LabFile | None
    options: Mapping[str, Any]

    @property
    def again(self) -> tuple[str, ...]:
        """The option that gives another command the same file."""
        return ("--lab", self.file.name) if self.file and self.file != EDITION.lab_file else ()

    def lab(self, defaults: Lab = Lab()) -> Lab:  # noqa: B008 (it is frozen)
        return replace(self.file.over(defaults) if self.file else defaults, **self.options)


def _choose_lab(lab_file: Path | None = None, **options: object) -> LabChoice:
    file = LabFile.read(lab_file) if lab_file else EDITION.lab_file
    return LabChoice(file, {key: value for key, value in options.items() if value is not None})


def lab(*settings: str, file: bool = True) -> Decorator:
    """Add `--lab` and these settings' options, as the argument `choice`."""
    option = click.option(
        "--lab",
        "lab_file",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Take the rules and settings from this lab file.",
    )
    group: dict[str, Decorator] = {"lab_file": option} if file else {}
    group |= {name: _option_for(name) for name in settings}
    return _gathered("choice", _choose_lab, group)


# How a player is started.


def setup(*names: str, sandbox: Sandbox = "off") -> Decorator:
    """Add the options for these fields of a Setup, as the argument `setup`."""
    group = {
        "python": click.option(
            "--python", metavar="PROGRAM", help="Run .py players with this. [default: our own]"
        ),
        "entries": click.option(
            "--entry",
            "entries",
            multiple=True,
            metavar="NAME",
            help="In a submission that has a file of this name, start that one. May be repeated.",
        ),
        "show_stderr": click.option(
            "--show-stderr", is_flag=True, help="Show the player's stderr, live."
        ),
        "sandbox": click.option(
            "--sandbox",
            type=click.Choice(get_args(Sandbox)),
            default=sandbox,
            show_default=True,
            help="Hide the network, your files and the seed from the player, with bubblewrap.",
        ),
        "user": click.option(
            "--user",
            metavar="NAME",
            help="For root: compile and run the player as this user. `new` is one that nobody has.",
        ),
    }
    if not home.is_installed("dealer/process/sandbox.py"):
        names = tuple(name for name in names if name not in ("sandbox", "user"))
    return _gathered("setup", Setup, {name: group[name] for name in names})


class PlayerCommand(click.Command):
    """A command that takes PLAYER, and so must know whether `--` came before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["has_dashes"] = "--" in args
        return super().parse_args(ctx, args)


def _choose_player(player: tuple[str, ...]) -> PlayerChoice | None:
    has_dashes = click.get_current_context().meta["has_dashes"]
    if len(player) > 1 and not has_dashes:
        raise click.UsageError(
            "PLAYER is one name or path. Quote a path with spaces, and put -- before a command."
        )
    if not player:
        return None
    is_command = has_dashes and (len(player) > 1 or bool(system.find_program(player[0])))
    return PlayerChoice(player, is_command)


def player(*, required: bool = True) -> Decorator:
    """Add PLAYER, as the argument `player`."""
    words = click.argument("player", nargs=-1, required=required, type=click.Path(readable=False))
    return _gathered("player", _choose_player, {"player": words})
