"""Tell the user early if a run is on course to break its time limit."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from dealer import system
from dealer.cli import output
from dealer.table import Table
from protocol.text import count

_FIRST_WARNING_SECONDS = 4
"""A player that stores its results is slowest at first, so its pace is not judged sooner."""


@contextmanager
def watching_the_pace(table: Table, time_limit: float) -> Iterator[None]:
    """Watch a table from another thread, so that the run pays nothing for it."""
    if time_limit == inf:
        yield
        return
    is_over = threading.Event()
    watcher = threading.Thread(target=_watch, args=(table, time_limit, is_over), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()


def _watch(table: Table, time_limit: float, is_over: threading.Event) -> None:
    while not table.moves:  # The limit runs from the first reply.
        if is_over.wait(system.POLL_SECONDS):
            return
    clock = system.RunningClock()
    while not is_over.wait(system.POLL_SECONDS):
        seconds = clock.read()
        expected = seconds * table.games / (table.played + 1)
        if seconds >= _FIRST_WARNING_SECONDS and expected > time_limit:
            output.warn(_too_slow(table, seconds, expected, time_limit))
            return


def _too_slow(table: Table, seconds: float, expected: float, time_limit: float) -> str:
    return (
        f"{count(table.played, 'game')} took {seconds:.0f} s. At this pace the run needs about"
        f" {expected:,.0f} s, and it will be stopped at {time_limit:g} s with no grade. What"
        " usually helps is to skip a search where a simple rule settles the move, as on a low sum,"
        " to store each result so that it is worked out once, and to solve fewer of the last cards."
    )
