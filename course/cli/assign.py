"""`slackjack assign` and `slackjack autograder`."""

from functools import partial
from pathlib import Path

import click

from course.assignment import autograder
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.faults import InputError
from dealer.files import write_atomically
from dealer.lab.settings import Lab, LabFile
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
    from course.assignment import term

    lab = LabFile.read(file).over(Lab())
    checking = partial(output.working_on, "Writing and checking the solutions.", "Checking")
    storing = partial(output.working_on, "Storing the answers for the practice cards.", "Storing")
    term.check_lab(lab, out, output.solving, output.warn)
    passed = term.write_solutions(lab, out, checking, output.warn)
    term.write_zips(lab, out, output.solving, storing)
    output.say(
        f"Wrote {printable(str(out))}:\n"
        "  student.zip     Hand this out: the handout, the starters and the dealer.\n"
        f"  solutions       Keep these. {passed} of them passed `check` just now."
    )
    if reason := autograder.why_it_cannot_fit(lab):
        output.say(f"There is no autograder.zip: {reason}.")
        return
    output.say("  autograder.zip  Upload this if you use Gradescope. It holds the answers too.")
    for setting in autograder.settings_needed(lab):
        output.say(f"{'':18}{setting}")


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
    if reason := autograder.why_it_cannot_fit(lab):
        raise InputError(reason)
    write_atomically(file, autograder.build_bundle(lab, setup.entries))
    output.say(f"Wrote {printable(str(file))} for Gradescope. It grades by {lab.measure}.")
    for setting in autograder.settings_needed(lab):
        output.say(setting)
