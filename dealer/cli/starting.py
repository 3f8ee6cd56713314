"""`slackjack new` and `slackjack players`."""

import os
from pathlib import Path

import click

from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.errors import InputError
from dealer.grading.handout import LADDER
from dealer.home import IN_KIT
from dealer.lab import solving
from dealer.launch.programs import HUMAN
from dealer.starters import STARTERS, TRAINER, template

_LAB_FILE = "lab.toml"


@click.command("new")
@click.argument("kind", type=click.Choice([*STARTERS, "learner", "lab"], case_sensitive=False))
@options.lab()
def new_command(*, kind: str, choice: LabChoice) -> None:
    """Write a starter player into this folder, or for an instructor, a lab file.

    `learner` is a Python player that learns its moves, with the program that trains it.
    """
    if kind in STARTERS:
        name = STARTERS[kind]
        _write({name: template(name, choice.lab().rules, for_kit=IN_KIT)})
        output.say(f"Wrote {name}. Try it: {output.command_line('grade', name, *choice.again)}")
    elif IN_KIT:
        raise InputError(f"the student kit does not include `new {kind}`")
    elif kind == "learner":
        rules, name = choice.lab().rules, STARTERS["python"]
        _write({each: template(f"learner/{each}", rules) for each in (TRAINER, name)})
        output.say(f"Wrote {TRAINER} and {name}. Train it: python {TRAINER}")
        output.say(f"Then try it: {output.command_line('grade', name, *choice.again)}")
    else:
        _write({_LAB_FILE: template(_LAB_FILE)})
        then = output.command_line("assign", _LAB_FILE, "--out", "term")
        output.say(f"Wrote {_LAB_FILE}. Edit it, and then: {then}")


def _write(texts: dict[str, str]) -> None:
    """All of the files, or none if one of them is there already."""
    for name in filter(os.path.lexists, texts):
        raise InputError(f"{name} exists already, and was left as it is")
    for name, text in texts.items():
        with Path(name).open("xb") as file:
            file.write(text.encode())


@click.command("players")
def players_command() -> None:
    """List the built-in players."""
    for name in LADDER:
        output.say(f"{name:<10} {solving.built_in(name).__doc__}")
    output.say(f"{HUMAN:<10} You, at the keyboard.")
