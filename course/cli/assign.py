"""`slackjack assign` and `slackjack autograder`."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

import click

from course.assignment import autograder
from dealer import built_ins
from dealer.answers import PRACTICE_SEEDS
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
    lab = LabFile.read(file).over(Lab())
    try:  # Before the solver's slow work.
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"cannot write into {out}: {error.strerror}") from None
    autograder.require_a_measure(lab)
    passed = _build(lab, out)
    output.say(
        f"Wrote {printable(str(out))}:\n"
        "  student.zip     Hand this out: the handout, the starters and the dealer.\n"
        f"  solutions       Keep these. {passed} of them passed `check` just now."
    )

    if reason := autograder.why_it_cannot_fit(lab):
        (out / "autograder.zip").unlink(missing_ok=True)  # It would grade by an older lab file.
        output.say(f"There is no autograder.zip: {reason}.")
        return
    write_atomically(out / "autograder.zip", autograder.build_bundle(lab))
    output.say("  autograder.zip  Upload this if you use Gradescope. It holds the answers too.")
    for setting in autograder.settings_needed(lab):
        output.say(f"{'':18}{setting}")


def _build(lab: Lab, out: Path) -> int:
    """Write the solutions and the kit. Return how many of the solutions passed their check."""
    from course.assignment import kit, parallel, solutions

    built_ins.solution(lab.rules, output.solving)
    with parallel.workers() as pool:
        # These need only the solved game, so they go on while the marks are tested.
        solving = pool.submit(solutions.solution_files, lab)
        packing = [pool.submit(kit.practice_answers, lab, seed) for seed in PRACTICE_SEEDS]
        averaging = partial(output.working_on, "Working out each step's average.", "Averaging")
        averages = kit.averages_of(lab, averaging)
        _test_the_marks(lab, averages)

        with output.working_on("Writing and checking the solutions.", "Checking") as advance:
            (files,) = parallel.results_of([solving], advance)
            folder = out.absolute() / "solutions"
            solutions.write(files, folder)
            players = [file for file in files if file.step]
            checks = [pool.submit(solutions.failure_of, file, folder, lab) for file in players]
            failures = parallel.results_of(checks, advance)
        with output.working_on("Storing the answers for the practice cards.", "Storing") as advance:
            answers = parallel.results_of(packing, advance)

    for cause in dict.fromkeys(filter(None, failures)):
        pairs = zip(players, failures, strict=True)
        names = ", ".join(file.path.as_posix() for file, failure in pairs if failure == cause)
        output.warn(f"these solutions did not pass `check`: {names} ({cause}).")
    write_atomically(out / "student.zip", kit.build_kit(lab, averages, answers))
    return failures.count(None)


def _test_the_marks(lab: Lab, averages: dict[str, float]) -> None:
    from course.assignment import weak_marks

    if problems := list(weak_marks.unfair_marks(lab, averages)):
        raise InputError(" ".join(["this lab file needs a change.", *problems]))
    for weakness in weak_marks.weak_steps(lab, averages):
        output.warn(weakness)


@click.command("autograder")
@click.argument("file", type=options.OUTPUT_FILE, default="autograder.zip")
@options.lab("games", *options.GRADING, *options.TIMING, "memory")
@options.setup("entries")
def autograder_command(*, file: Path, choice: LabChoice, setup: Setup) -> None:
    """Build the autograder zip for Gradescope.

    Without a lab file it grades by skill, as an average can be rolled again by resubmitting, and
    gives a player 400 MB.
    """
    lab = choice.lab() if choice.file else choice.lab(autograder.WITHOUT_A_LAB_FILE)
    autograder.require_a_measure(lab)
    if reason := autograder.why_it_cannot_fit(lab):
        raise InputError(reason)
    write_atomically(file, autograder.build_bundle(lab, setup.entries))
    output.say(f"Wrote {printable(str(file))} for Gradescope. It grades by {lab.measure}.")
    for setting in autograder.settings_needed(lab):
        output.say(setting)
