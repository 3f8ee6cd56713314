"""`slackjack new` and `slackjack players`."""

from importlib.resources import files
from pathlib import Path

import click

from dealer.errors import InputError
from dealer.launch.programs import HUMAN
from dealer.starters import STARTERS
from player.strategies import STRATEGIES


@click.command("new")
@click.argument("language", type=click.Choice(list(STARTERS), case_sensitive=False))
def new_command(language: str) -> None:
    """Write the lab's starter player into this folder."""
    name = STARTERS[language]
    starter = files("dealer.starters").joinpath(name).read_bytes()
    try:
        with Path(name).open("xb") as file:
            file.write(starter)
    except FileExistsError:
        raise InputError(f"{name} exists already, and was left as it is") from None
    click.echo(f"Wrote {name}. Try it: slackjack grade {name}")


@click.command("players")
def players_command() -> None:
    """List the built-in players."""
    for name, strategy in STRATEGIES.items():
        click.echo(f"{name:<10} {strategy.__doc__}")
    click.echo(f"{HUMAN:<10} You, at the keyboard.")
