"""Other processes for the slow parts of building a term, so that every core is used."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_MOST_WORKERS = 8
_GLANCE_SECONDS = 0.2


@contextmanager
def workers() -> Iterator[Executor]:
    """Give a pool. Leaving it drops the jobs that have not begun, and waits for the others."""
    # A forked copy would inherit the solver's threads and their locks.
    fresh = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS), fresh, _follow_the_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def results_of(jobs: Sequence[Future[T]], advance: Callable[[float], None]) -> list[T]:
    """Wait for jobs, and tell `advance` the fraction of them that is done."""
    while wait(jobs, _GLANCE_SECONDS).not_done:  # On Windows, Ctrl-C does not end a long wait.
        advance(sum(job.done() for job in jobs) / len(jobs))
    return [job.result() for job in jobs]


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and exit if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_it() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_it, daemon=True).start()
