"""`slackjack show --class`, which this adds to the dealer's own `show`."""

from pathlib import Path
from typing import Any

import click

from dealer.cli import show
from dealer.cli.options import PlayerCommand


@click.command(
    "show", cls=PlayerCommand, params=[*show.show_command.params], help=show.show_command.help
)
@click.option(
    "--class",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="In place of PLAYER and --seed: a graded run, from this folder of results.",
)
@click.option("--student", metavar="NAME", help="With --class: a name or an id.")
def show_command(*, folder: Path | None, student: str | None, **usual: Any) -> None:
    if usual["player"] and usual["seed"] and not (folder or student):
        click.get_current_context().invoke(show.show_command, **usual)
    elif folder and student and not (usual["player"] or usual["seed"]):
        from course.classroom.folder.disputes import stored_run

        name, record, last_step = stored_run(folder, student)
        show.show_game(name, record, usual["game"], {}, last_step)
    else:
        raise click.UsageError("Give PLAYER and --seed, or else --class and --student.")
