"""`slackjack autograder`."""

from pathlib import Path

import click

from dealer.assignment.autograder import build_bundle
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.files import write_atomically
from dealer.lab.settings import Lab
from dealer.launch.workspace import Setup
from protocol.text import harmless


@click.command("autograder")
@click.argument("file", type=options.OUTPUT_FILE, default="autograder.zip")
@options.lab("games", *options.GRADING, *options.TIMING, "memory")
@options.setup("entries")
def autograder_command(*, file: Path, choice: LabChoice, setup: Setup) -> None:
    """Build the zip to upload to Gradescope as the autograder.

    It grades by skill unless told otherwise, as an average can be rolled again by resubmitting.
    """
    lab = choice.lab(Lab(grade_by="skill"))
    write_atomically(file, build_bundle(lab, setup.entries))
    output.say(f"Wrote {harmless(str(file))}. It grades by {lab.measure}.")
