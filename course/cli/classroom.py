"""`slackjack class`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from course.classroom.grade_class import Outcome, grade_class
from course.classroom.questions import Unanswered
from course.classroom.reports import staff
from course.classroom.reports.as_json import class_to_json
from course.classroom.request import Request
from course.classroom.settings import RememberedOptions, as_typed
from dealer.cli import options, output
from dealer.cli.options import LabChoice
from dealer.files import same_file
from dealer.process.sandbox import use_sandbox
from dealer.process.workspace import Setup
from protocol.text import count, printable

_FILE = click.Path(dir_okay=False)
_SCHEME = *options.GRADING, "rank_by", "bonuses", "ties", "late_penalty"
_LAB_OPTIONS = "games", *_SCHEME, *options.TIMING, "memory"
_REMEMBERED = "lab", "gradebook", "assignment", "out_of", "adjust", "entry", "python", *_LAB_OPTIONS


def _remembered_option(text: str) -> str:
    if (name := text.lstrip("-").replace("-", "_")) not in _REMEMBERED:
        raise ValueError(f"give one of {', '.join(_REMEMBERED).replace('_', '-')}")
    return name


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
@click.option(
    "--regrade", multiple=True, metavar="STUDENT", help="Play this run again. May be repeated."
)
@click.option(
    "--drop",
    multiple=True,
    metavar="STUDENT",
    help="Forget the work that DIR keeps from an earlier download. May be repeated.",
)
@click.option(
    "--keep",
    multiple=True,
    metavar="STUDENT",
    help="When asked: what staff decided for this student, or for all, stands. May be repeated.",
)
@click.option(
    "--replace",
    "replaced",
    multiple=True,
    metavar="STUDENT",
    help="When asked: import this student's result, or all, over the LMS's. May be repeated.",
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
@options.setup("entries", "python", "sandbox", sandbox="auto")
@options.json
def class_command(
    *,
    path: Path,
    out: Path,
    gradebook: str | None,
    assignment: str | None,
    out_of: float | None,
    adjust: str | None,
    regrade: tuple[str, ...],
    drop: tuple[str, ...],
    keep: tuple[str, ...],
    replaced: tuple[str, ...],
    on_time: bool,
    forget: tuple[str, ...],
    jobs: int | None,
    choice: LabChoice,
    seed: str | None,
    setup: Setup,
    as_json: bool,
) -> None:
    """Grade a whole class on the same cards.

    PATH is a download from Canvas, Blackboard, Brightspace, Moodle or Gradescope as it comes, or
    a folder or zip with one file, folder or archive per student.
    """
    if same_file(path, out):
        raise click.UsageError("--out must not be the folder of submissions itself.")
    given = RememberedOptions(
        lab=choice.file.name if choice.file else None,
        adjust=adjust,
        gradebook=gradebook,
        entry=tuple(setup.entries) or None,
        assignment=assignment,
        out_of=out_of,
        python=setup.python,
        over_lab={key: as_typed(key, value) for key, value in choice.options.items()},
    )
    request = Request(
        path=path,
        out=out,
        given=given,
        lab_file=choice.file,
        forget=forget,
        seed=seed,
        setup=replace(setup, sandbox="on" if use_sandbox(setup.sandbox) else "off"),
        regrade=regrade,
        drop=drop,
        keep=keep,
        replace=replaced,
        on_time=on_time,
        jobs=jobs or os.cpu_count() or 1,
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
        outcome = grade_class(request, playing, output.solving)
    except Unanswered as unanswered:
        click.echo(f"Error: {unanswered}", err=True)
        sys.exit(2)
    results, errors = outcome.results, outcome.errors
    if as_json:
        output.say_json(class_to_json(results))
    else:
        say(f"\n{staff.leaderboard(results)}")
    say("\n" + "\n\n".join(_paragraphs(outcome, out)))
    for warning in results.warnings:
        output.warn(warning)
    for error in errors:
        click.echo(f"Error: {printable(error)}", err=True)
    sys.exit(2 if errors else 0)


def _paragraphs(outcome: Outcome, out: Path) -> list[str]:
    results = outcome.results
    changes = "\n  ".join(["Changed since the last run:", *outcome.changes])
    tally = (
        f"{staff.tally(results)}. {outcome.reused:,} taken from saved runs. Results are in {out}."
    )
    return [
        *staff.notes(results),
        *staff.bonuses(results),
        *staff.copying(results),
        *([changes] if outcome.changes else []),
        "\n".join(map(printable, [*outcome.notes, tally])),
        *(["\n".join(map(printable, outcome.uploads))] if outcome.uploads else []),
    ]
