"""`slackjack class`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from course.classroom.grade_class import grade_class
from course.classroom.questions import Unanswered
from course.classroom.reports import staff
from course.classroom.reports.as_json import class_to_json
from course.classroom.request import OPTIONS, Request
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.files import same_file
from dealer.process.sandbox import use_sandbox
from dealer.process.workspace import Setup
from protocol.text import count, printable

_FILE = click.Path(dir_okay=False)
_SCHEME = *options.GRADING, "rank_by", "bonuses", "ties", "late_penalty"
_LAB_OPTIONS = "games", *_SCHEME, *options.TIMING, "memory"
_REMEMBERED = *OPTIONS, *_LAB_OPTIONS


def _remembered_option(text: str) -> str:
    if (name := text.lstrip("-").replace("-", "_")) not in _REMEMBERED:
        raise ValueError(f"give one of {', '.join(_REMEMBERED).replace('_', '-')}")
    return name


def _for_students(flag: str, text: str) -> options.Decorator:
    return click.option(flag, multiple=True, metavar="STUDENT", help=f"{text} May be repeated.")


@click.command(
    "class",
    epilog="DIR remembers the files and options until you give them again or --forget them. That"
    " leaves out --regrade, --drop, --keep, --replace, --on-time, --jobs, --sandbox and --json.",
)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="The folder for the results. Use it again to resume, or to add late work.",
)
@click.option("--gradebook", type=_FILE, help="Your LMS's export: the roster, to be filled in.")
@click.option(
    "--assignment", metavar="NAME", help="Its column in the gradebook. [default: the lab's title]"
)
@click.option(
    "--out-of",
    type=click.FloatRange(0.01, 1e6),
    metavar="POINTS",
    help="That column's maximum, if the export does not state one.",
)
@click.option(
    "--adjust",
    type=_FILE,
    help="A CSV with a Student column, and any of Grade, Penalty, Late, Bonus, Entry, Files,"
    " Same as and Comment.",
)
@_for_students("--regrade", "Play this run again.")
@_for_students("--drop", "Forget the work that DIR keeps from an earlier download.")
@_for_students("--keep", "When asked: what staff decided for this student, or for all, stands.")
@_for_students("--replace", "When asked: import this student's result, or all, over the LMS's.")
@click.option("--on-time", is_flag=True, help="When asked: work of unknown lateness is on time.")
@click.option(
    "--forget",
    multiple=True,
    type=options.reading(_remembered_option),
    metavar="OPTION",
    help="Drop an option that DIR remembers, as in --forget bonuses. May be repeated.",
)
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="[default: one per core]")
@options.lab(*_LAB_OPTIONS)
@options.seed
@options.setup("entries", "python", "sandbox", sandbox="on")
@options.json
def class_command(*, choice: LabChoice, setup: Setup, as_json: bool, **typed: Any) -> None:
    """Grade a whole class on the same cards.

    PATH is a download from Canvas, Blackboard, Brightspace, Moodle or Gradescope as it comes, or
    a folder or zip with one file, folder or archive per student.
    """
    if same_file(typed["path"], typed["out"]):
        raise click.UsageError("--out must not be the folder of submissions itself.")
    # Part the options that the folder remembers from those that hold only for this command.
    typed["lab"] = choice.file.name if choice.file else None
    typed |= {"entry": setup.entries or None, "python": setup.python}
    given = {name: value for name in OPTIONS if (value := typed.pop(name)) is not None}
    sandbox = use_sandbox(setup.sandbox)
    request = Request(
        given={**given, **choice.options}, lab_file=choice.file, sandbox=sandbox, **typed
    )
    say = partial(click.echo, err=True) if as_json else output.say

    @contextmanager
    def playing(layout: str, total: int, done: Callable[[], int]) -> Iterator[None]:
        say(f"Layout: {layout}, with {count(total, 'submission')}.")
        try:
            with output.progress("Grading", total, done):
                yield
        except KeyboardInterrupt:
            click.echo("Finished runs are saved: the same command carries on.", err=True)
            raise

    try:
        results, paragraphs, errors = grade_class(request, playing, output.solving)
    except Unanswered as unanswered:
        click.echo(f"Error: {unanswered}", err=True)
        sys.exit(2)
    if as_json:
        output.say_json(class_to_json(results))
    else:
        say(f"\n{staff.leaderboard(results)}")
    for lines in filter(None, [*staff.paragraphs(results), *paragraphs]):
        say("\n" + "\n".join(map(printable, lines)))
    for warning in results.warnings:
        output.warn(warning)
    for error in errors:
        click.echo(f"Error: {printable(error)}", err=True)
    sys.exit(2 if errors else 0)
