"""`slackjack class`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from course.classroom.asking import Unanswered
from course.classroom.folder.request import Request
from course.classroom.folder.settings import Options
from course.classroom.grade_class import grade_class
from course.classroom.grading import Replies
from course.classroom.reports import staff
from course.classroom.reports.as_json import class_to_json
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.files import same_file
from dealer.process.sandbox import use_sandbox
from dealer.process.workspace import Setup
from protocol.text import count, printable

_FILE = click.Path(dir_okay=False)
_SCHEME = *options.GRADING, "rank_by", "bonuses", "ties", "late_penalty"
_LAB_OPTIONS = "games", *_SCHEME, *options.TIMING, "memory"
_REMEMBERED = *vars(Options()), *_LAB_OPTIONS


def _remembered_option(text: str) -> str:
    if (name := text.lstrip("-").replace("-", "_")) not in _REMEMBERED:
        raise ValueError(f"give one of {', '.join(_REMEMBERED).replace('_', '-')}")
    return name


def _for_students(flag: str, text: str) -> options.Decorator:
    return click.option(flag, multiple=True, metavar="STUDENT", help=f"{text} May be repeated.")


def _for_downloads(flag: str, text: str) -> options.Decorator:
    more = "Give its number or its name. May be repeated."
    return click.option(flag, multiple=True, metavar="DOWNLOAD", help=f"{text} {more}")


@click.command(
    "class",
    epilog="DIR remembers the downloads, the files and the lab's options, until you give one again"
    " or --forget it.",
)
@click.argument("path", type=click.Path(exists=True, path_type=Path), required=False)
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
    help="A CSV with a Student column, and any of Grade, Penalty, Extra, Late, Bonus, Entry,"
    " Files, Same as and Comment.",
)
@_for_downloads("--take-back", "Forget this download, as if it had never been given.")
@_for_students("--drop", "Forget this student's work in the downloads so far.")
@_for_students("--regrade", "Play this student's run again, or all.")
@_for_students("--resend", "Put this student's feedback, or all, in the upload again.")
@_for_downloads("--accept", "When asked: this download is right as it was read.")
@_for_students("--keep", "When asked: what staff decided for this student, or for all, stands.")
@_for_students(
    "--replace", "Import this student's result over the LMS's, or all that are asked about."
)
@click.option(
    "--export-is-current",
    is_flag=True,
    help="When asked: nothing has been uploaded or edited since the gradebook was exported.",
)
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
    a folder or zip with one file, folder or archive per student. Leave it out to go on with the
    downloads that DIR has.
    """
    request = _request(choice, setup, typed)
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
        outcome = grade_class(request, playing, output.solving)
    except Unanswered as unanswered:
        click.echo(f"Error: {unanswered}", err=True)
        sys.exit(2)
    results = outcome.results
    if as_json:
        output.say_json(class_to_json(results, outcome.about))
    else:
        say(f"\n{staff.leaderboard(results)}")
    for lines in filter(None, [*staff.paragraphs(results, outcome.about), *outcome.paragraphs]):
        say("\n" + "\n".join(map(printable, lines)))
    for warning in outcome.about.warnings:
        output.warn(warning)
    for error in outcome.errors:
        click.echo(f"Error: {printable(error)}", err=True)
    sys.exit(2 if outcome.errors else 0)


def _request(choice: LabChoice, setup: Setup, typed: dict[str, Any]) -> Request:
    """Part the options that the folder remembers from those that hold only for this command."""
    path = typed["path"]
    out = typed["out"]
    if path and same_file(path, out):
        raise click.UsageError("--out must not be the folder of submissions itself.")
    if not path and not (out / "saved").is_dir():
        raise click.UsageError(f"Give PATH, as {out} holds no class yet.")
    remembered = Options(
        lab=choice.file.name if choice.file else None,
        adjust=typed["adjust"],
        gradebook=typed["gradebook"],
        entry=tuple(setup.entries) or None,
        assignment=typed["assignment"],
        out_of=typed["out_of"],
        python=setup.python,
    )
    return Request(
        path=path,
        out=out,
        options=remembered,
        over_lab=choice.options,
        lab_file=choice.file,
        forget=typed["forget"],
        seed=typed["seed"],
        sandbox=use_sandbox(setup.sandbox),
        replies=Replies(**{name: typed[name] for name in vars(Replies())}),
        export_is_current=typed["export_is_current"],
        jobs=typed["jobs"],
    )
