"""What commands put on the screen and in the user's files."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dealer.errors import InputError
from dealer.grading.result import Result
from dealer.grading.scheme import Measure
from dealer.launch.programs import HUMAN
from dealer.reports import as_text
from dealer.run import INTERRUPTED, Ending
from dealer.seats.transcript import Transcript
from dealer.submissions import CODE_SUFFIXES
from protocol.text import harmless

if TYPE_CHECKING:
    from player.solver.solution import Solution


def print_result(result: Result, *, as_json: bool, graded_by: Measure = "average") -> None:
    if result.player == HUMAN and result.status == "quit":  # How a person leaves: no error.
        result = replace(result, error=None)
        click.echo(err=True)
    for remark in as_text.remarks(result):
        click.echo(remark, err=True)
    if as_json:
        import json

        from dealer.reports.as_json import result_to_json

        click.echo(json.dumps(result_to_json(result)))
    elif result.status != "not_started":
        click.echo(as_text.summary(result, graded_by))


def exit_code(ending: Ending) -> int:
    if ending == INTERRUPTED:
        return 130
    return 0 if ending.status == "ok" else 2 if ending.blameless else 1


def check_outputs(player: tuple[str, ...], *paths: Path | None) -> None:
    """Refuse before the run what could not be written after it, or would destroy the player."""
    taken = {os.path.realpath(word) for word in player if os.path.isfile(word)}
    for path in filter(None, paths):
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if path.suffix.lower() in CODE_SUFFIXES and path.exists():
            raise InputError(f"will not write over {path}: it is the player, or other code")
        if os.path.realpath(path) in taken:
            raise InputError(f"will not write {path}: it is the player, or another output")
        taken.add(os.path.realpath(path))


@contextmanager
def transcript(log: Path | None) -> Iterator[Transcript]:
    if log is None:
        yield Transcript()
        return
    with log.open("w", encoding="utf-8", newline="\n") as file:
        kept = Transcript(file)
        yield kept
        if error := kept.close_log():
            click.echo(f"Warning: {harmless(str(log))} is incomplete: {error.strerror}", err=True)


@contextmanager
def progress(
    label: str, total: int | None, done: Callable[[], float], *, shown: bool = True
) -> Iterator[None]:
    """A bar, on a terminal only. It asks `done` itself, so the work pays nothing for it."""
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


def solution() -> Solution:
    """The solved game. Building it is announced, since it takes a while."""
    from player.solver.cache import solved

    @contextmanager
    def announce() -> Iterator[Callable[[float], None]]:
        fraction = 0.0

        def advance(done: float) -> None:
            nonlocal fraction
            fraction = done

        click.echo("Solving the game. This is done once, and takes about ten seconds.", err=True)
        with progress("Solving", 100, lambda: 100 * fraction):
            yield advance

    return solved(announce)
