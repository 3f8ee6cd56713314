"""`slackjack assign` and `slackjack autograder`."""

from functools import partial
from pathlib import Path

import click

from course.assignment import autograder
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.files import write_atomically
from dealer.lab.settings import LabFile
from dealer.process.workspace import Setup
from protocol.text import printable


@click.command("assign")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), metavar="LAB_FILE")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="The folder to write into.",
)
def assign_command(*, file: Path, out: Path) -> None:
    """Build the student kit, solutions and autograder.

    `slackjack new lab` writes a LAB_FILE to start from.
    """
    from course.assignment.term import assign

    storing = partial(output.working_on, "Storing the answers for the practice cards.", "Storing")
    passed = assign(LabFile.read(file), out, output.solving, storing, output.warn)
    output.say(
        f"Wrote {printable(str(out))}:\n"
        "  student.zip     Hand this out: the handout, the starters and the dealer.\n"
        f"  solutions       Keep these. {passed} of them passed `check` just now.\n"
        "  autograder.zip  Upload this if you use Gradescope. It holds the answers too."
    )


@click.command("autograder")
@click.argument("file", type=options.OUTPUT_FILE, default="autograder.zip")
@options.lab("games", *options.GRADING, *options.TIMING, "memory")
@options.setup("entries")
def autograder_command(*, file: Path, choice: LabChoice, setup: Setup) -> None:
    """Build the autograder zip for Gradescope.

    Unless told otherwise it grades by skill, as an average can be rolled again by resubmitting,
    and gives a player 400 MB.
    """
    lab = choice.lab(autograder.DEFAULTS)
    write_atomically(file, autograder.build_bundle(lab, setup.entries))
    for misfit in autograder.misfits(lab):
        output.warn(misfit)
    output.say(f"Wrote {printable(str(file))}. It grades by {lab.measure}.")
