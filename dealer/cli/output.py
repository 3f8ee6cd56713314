"""What commands put on the screen and in the user's files."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from dealer import system
from dealer.built_ins import HUMAN
from dealer.cli.running import EDITION
from dealer.faults import INTERRUPTED, Ending, InputError
from dealer.files import same_file
from dealer.handin.languages import CODE_SUFFIXES
from dealer.home import PROGRAM, ROOT
from dealer.reports import as_text
from dealer.reports.words import ShowCommand
from dealer.score.result import Result
from dealer.seats.transcript import Log, Transcript
from protocol.text import printable

STDOUT = Path("-")


def say(text: str = "") -> None:
    """Print a line. A reader that has left, such as `head`, does not stop the work."""
    try:
        click.echo(text)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(text: str) -> None:
    click.echo(f"Warning: {printable(text)}", err=True)


def say_json(data: object) -> None:
    import json

    say(json.dumps(data))


def command_line(*arguments: str) -> str:
    """Write one of our commands as the user would type it."""
    python = "python3" if system.POSIX else "python"
    program = [python, _short(ROOT)] if EDITION.is_for_students else [PROGRAM]
    return printable(system.quote([*program, *arguments]))


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def print_remarks(result: Result) -> None:
    for remark in as_text.remarks(result):
        click.echo(remark, err=True)
    if result.staff_advice and not EDITION.is_for_students:
        click.echo(result.staff_advice, err=True)


def print_result(
    result: Result,
    *,
    as_json: bool,
    show: ShowCommand | None = None,
    view: Callable[[Result, ShowCommand | None], str] = as_text.summary,
) -> None:
    if result.player == HUMAN and result.status == "quit":  # How a person leaves: no error.
        result = replace(result, error=None)
        click.echo(err=True)
    print_remarks(result)
    if as_json:
        from dealer.reports.as_json import result_to_json

        say_json(result_to_json(result))
    elif result.status != "not_started":
        say(view(result, show))


def exit_code(ending: Ending) -> int:
    if ending == INTERRUPTED:
        return 130
    return 0 if ending.status == "ok" else 1 if ending.blame == "player" else 2


def check_outputs(player: tuple[str, ...], *paths: Path | None) -> None:
    """Refuse before the run what could not be written after it, or would destroy the player."""
    taken = [Path(word) for word in player if os.path.isfile(word)]
    for path in filter(None, paths):
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if path.suffix.lower() in (*CODE_SUFFIXES, ".toml") and path.exists():
            raise InputError(f"will not write over {path}: it is the player, or other code")
        if any(same_file(path, other) for other in taken):
            raise InputError(f"will not write {path}: it is the player, or another output")
        taken.append(path)


@contextmanager
def transcript(log: Path | None, *, stdout_is_taken: bool = False) -> Iterator[Transcript]:
    if log is None:
        yield Transcript()
        return
    if log == STDOUT and stdout_is_taken:
        raise click.UsageError("--log - needs stdout, which --json and --raw keep for themselves.")
    target = os.dup(1) if log == STDOUT else log
    with open(target, "w", 1 if log == STDOUT else -1, "utf-8", newline="\n") as file:
        kept = Log(file)
        yield kept
        if (error := kept.close()) and not isinstance(error, BrokenPipeError):
            warn(f"{log} is incomplete: {error.strerror}")


@contextmanager
def progress(
    label: str, total: int | None, done: Callable[[], float], *, shown: bool = True
) -> Iterator[None]:
    """Show a bar on a terminal. The bar polls `done`, so that the work pays nothing for it."""
    if not (shown and sys.stderr.isatty()):
        yield
        return
    from rich import progress as parts
    from rich.console import Console, RenderableType
    from rich.live import Live

    bar = parts.Progress(
        parts.TextColumn("{task.description}"),
        parts.BarColumn(),
        parts.MofNCompleteColumn() if total else parts.SpinnerColumn(),
        parts.TimeElapsedColumn(),
    )
    task = bar.add_task(label, total=total)

    def draw() -> RenderableType:
        bar.update(task, completed=done())
        return bar.get_renderable()

    console = Console(stderr=True)
    with Live(get_renderable=draw, console=console, transient=True, redirect_stdout=False):
        yield


@contextmanager
def working_on(sentence: str, label: str) -> Iterator[Callable[[float], None]]:
    """Announce work that takes a while, and give a function that takes the fraction done."""
    fraction = 0.0

    def advance(done: float) -> None:
        nonlocal fraction
        fraction = done

    click.echo(sentence, err=True)
    with progress(label, 100, lambda: 100 * fraction):
        yield advance


solving = partial(
    working_on, "Solving the game. This is done once for each set of rules.", "Solving"
)
