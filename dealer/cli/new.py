"""`slackjack new`."""

import os
from pathlib import Path

import click

from dealer import home
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.faults import InputError
from dealer.starters import STARTERS, TRAINER, template

_LAB_FILE = "lab.toml"
_FILES = {**STARTERS, "learner": f"learner/{TRAINER}", "lab": _LAB_FILE}
_KINDS = [kind for kind, file in _FILES.items() if home.is_installed(f"dealer/starters/{file}")]


@click.command("new")
@click.argument("kind", type=click.Choice(_KINDS, case_sensitive=False))
@options.lab()
def new_command(*, kind: str, choice: LabChoice) -> None:
    """Write a starter player into this folder, or for an instructor, a lab file.

    `learner` is a Python player that learns its moves, with the program that trains it.
    """
    if kind in STARTERS:
        name = STARTERS[kind]
        _write({name: template(name, choice.lab().rules, for_kit=home.ROOT.is_file())})
        output.say(f"Wrote {name}. Try it: {output.command_line('grade', name, *choice.again)}")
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
