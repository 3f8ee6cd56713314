"""The options that several commands share. A group of them reaches a command as one typed value."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from dealer.errors import InputError
from dealer.grading.scheme import Measure
from dealer.home import IN_KIT
from dealer.lab import values
from dealer.lab.settings import Lab, LabFile
from dealer.launch.programs import Entrant
from dealer.launch.workspace import Sandbox, Setup
from dealer.seats.lines import START_SECONDS

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
_BUILT_IN = "the kit's lab file"
_MEASURES = click.Choice(get_args(Measure))


def reading(read: Callable[[str], object]) -> Callable[[str], object]:
    """A reader as an option's type. Some versions of click drop a ValueError's message."""

    @wraps(read)
    def convert(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return convert


seed = click.option(
    "--seed",
    type=reading(values.seed),
    metavar="TEXT",
    help="Deal these cards. [default: a secret one]",
)
json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
log = click.option(
    "--log",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    help="Write every line exchanged to this file; - is stdout.",
)
review = click.option(
    "--review", is_flag=True, hidden=IN_KIT, help="Add the steps, the skill score and the mistakes."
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


# The lab file, and the options that override it.


def _setting(name: str, kind: object, metavar: str | None, text: str) -> tuple[str, Decorator]:
    return name, click.option(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=text)


_SETTINGS = dict(
    [
        _setting("games", reading(values.games), "N", "Games to play. [default: 10,000]"),
        _setting(
            "scale",
            reading(values.scale),
            "MARKS",
            "SCORE:GRADE marks, joined by straight lines. A SCORE may be a built-in player's name."
            " [default: 16:80,18:100]",
        ),
        _setting(
            "min_grade",
            reading(values.number),
            "GRADE",
            "The least that a finished run gets. [default: 0]",
        ),
        _setting("grade_by", _MEASURES, None, "[default: average; skill if a mark is a name]"),
        _setting("rank_by", _MEASURES, None, "[default: average]"),
        _setting(
            "bonuses", reading(values.bonuses), "POINTS", "By place. [default: 100,80,60,40,20]"
        ),
        _setting(
            "late_penalty", reading(values.number), "POINTS", "Taken off late work. [default: 0]"
        ),
        _setting(
            "timeout",
            reading(values.seconds),
            "SECONDS",
            f"For one reply, and {START_SECONDS} more for the first; 0 for no limit."
            " [default: 5, or 300 for serve]",
        ),
        _setting(
            "time_limit",
            reading(values.seconds),
            "SECONDS",
            "For the run after the first reply; 0 for no limit."
            " [default: 300 per 10,000 games, at least 60; over a socket, 0]",
        ),
        _setting(
            "memory",
            reading(values.memory),
            "SIZE",
            "Cap a player's memory, as in 400M or 2G; 0 for no cap."
            " [default: 1G in a class and with --sandbox or --user, else 0]",
        ),
    ]
)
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
        return ("--lab", self.file.name) if self.file and self.file.name != _BUILT_IN else ()

    def lab(self, defaults: Lab = Lab()) -> Lab:  # noqa: B008 (it is frozen)
        return replace(self.file.over(defaults) if self.file else defaults, **self.options)


def _choose_lab(lab_file: Path | None = None, **options: object) -> LabChoice:
    file = LabFile.read(lab_file) if lab_file else None
    if IN_KIT and not file:
        from importlib.resources import files

        file = LabFile(_BUILT_IN, files("dealer").joinpath("lab.toml").read_text("utf-8"))
    return LabChoice(file, {key: value for key, value in options.items() if value is not None})


def lab(*settings: str, file: bool = True) -> Decorator:
    """`--lab` and these settings' options, as the argument `choice`."""
    option = click.option(
        "--lab",
        "lab_file",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Take the rules and settings from this lab file.",
    )
    group = {name: _SETTINGS[name] for name in settings}
    return _gathered("choice", _choose_lab, {"lab_file": option, **group} if file else group)


# How a player is started.


def _setup(**chosen: Any) -> Setup:
    setup = Setup(**chosen)
    if IN_KIT and (setup.sandbox != "off" or setup.user):
        raise InputError("the student kit does not include the sandbox")
    return setup


def setup(*names: str, sandbox: Sandbox = "off") -> Decorator:
    """The options for these fields of a Setup, as the argument `setup`."""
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
            hidden=IN_KIT,
            help="Hide the network, your files and the seed from the player, with bubblewrap.",
        ),
        "user": click.option(
            "--user",
            metavar="NAME",
            hidden=IN_KIT,
            help="Compile and run the player as this user (for root).",
        ),
    }
    return _gathered("setup", _setup, {name: group[name] for name in names})


class PlayerCommand(click.Command):
    """A command that takes PLAYER, and so must know whether `--` came before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["dashes"] = "--" in args
        return super().parse_args(ctx, args)


def _entrant(player: tuple[str, ...]) -> Entrant | None:
    dashes = click.get_current_context().meta["dashes"]
    if len(player) > 1 and not dashes:
        raise click.UsageError(
            "PLAYER is one name or path. Quote a path with spaces, and put -- before a command."
        )
    if not player:
        return None
    return Entrant(player, dashes and (len(player) > 1 or bool(shutil.which(player[0]))))


def player(*, required: bool = True) -> Decorator:
    """PLAYER, as the argument `entrant`."""
    words = click.argument("player", nargs=-1, required=required, type=click.Path(readable=False))
    return _gathered("entrant", _entrant, {"player": words})
