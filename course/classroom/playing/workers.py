"""Worker processes that play and analyse a class's runs, and the pool that keeps them.

Run as a program, this module is a worker: pickled jobs come in on stdin, and their outcomes go out
on stdout. The end of stdin means stop at once, which also covers a parent that was killed.

The pool is not concurrent.futures', where one worker's death fails every job, and whose workers
start with the current folder, perhaps full of students' files, on their import path.
"""

import _thread
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar, cast

from dealer import system
from dealer.examiner import Examiner
from dealer.faults import INTERRUPTED, MachineFault
from dealer.handin.starting import PlayerChoice, Program, our_module
from dealer.lab.settings import Lab
from dealer.process.processes import ProcessGroup, ProcessTree
from dealer.process.workspace import Setup
from dealer.programs import play_and_ask
from dealer.record import Record
from dealer.score.result import Result

T = TypeVar("T")

_EXIT_SECONDS = 10
_POLL_SECONDS = 0.2
_WORKER_DIED = "the process that dealt this run was killed"


@dataclass(frozen=True)
class Job:
    """One student's run: play it unless it is `saved`, and analyse it."""

    name: str
    folder: Path
    lab: Lab
    seed: str
    setup: Setup
    saved: Record | None = None

    def play(self) -> tuple[Record, Result]:
        examiner = Examiner(self.lab, review=True)
        player = PlayerChoice((str(self.folder),))
        with Program(player, self.setup) as program:
            record = self.saved or play_and_ask(examiner, examiner.table(self.seed), program)
        return record, examiner.analysed(self.name, record)


class WorkerPool(AbstractContextManager["WorkerPool"]):
    """Threads, and a long-lived worker for each that asks. The default is one for each core."""

    def __init__(self, temporary: Path, size: int | None) -> None:
        self.temporary = temporary
        self._threads = ThreadPoolExecutor(size or os.cpu_count() or 1)
        self._lock = threading.Lock()
        self._workers: list[ProcessGroup] = []
        self._idle: list[ProcessGroup] = []
        self._tree: ProcessTree | None = None
        self._closed = False

    def for_each(self, items: Iterable[T], task: Callable[[T], None]) -> None:
        """Do a task for each item, in the threads, and wait until all are done."""
        for future in [self._threads.submit(task, item) for item in items]:
            while not future.done():  # On Windows, Ctrl-C does not end a long wait for a thread.
                wait([future], _POLL_SECONDS)
            future.result()

    def play(self, job: Job) -> tuple[Record, Result]:
        """Have a worker do the job, and wait for it. Any number of threads may call this."""
        worker = self._take()
        # Writing to a dead worker raises BrokenPipeError, or on Windows a bare OSError.
        with suppress(EOFError, pickle.UnpicklingError, OSError, ValueError):
            stdin = cast(IO[bytes], worker.stdin)
            stdout = cast(IO[bytes], worker.stdout)
            pickle.dump(job, stdin)
            stdin.flush()
            outcome: tuple[Record, Result] = pickle.load(stdout)
            self._idle.append(worker)
            return outcome
        raise MachineFault(_WORKER_DIED, "crashed")

    def __exit__(self, *_: object) -> None:
        """Stop the workers, mid-job if need be, and whatever a dead one left running."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._closed = True
        for worker in self._workers:
            with suppress(OSError):
                cast(IO[bytes], worker.stdin).close()
        for worker in self._workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(_EXIT_SECONDS)
        if self._tree:
            self._tree.kill()
        self._threads.shutdown()

    def _take(self) -> ProcessGroup:
        with self._lock:
            if self._closed:
                raise MachineFault(_WORKER_DIED, "crashed")
            while self._idle:
                if (worker := self._idle.pop()).poll() is None:
                    return worker
            system.adopt_orphans()
            command = our_module("course.classroom.playing.workers")
            worker = ProcessGroup(
                command.argv,
                cwd=command.cwd,
                env={**os.environ, **command.env, "TMPDIR": str(self.temporary)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            self._workers.append(worker)
            self._tree = self._tree or ProcessTree(worker.pid)
            return worker


def _listen(jobs: "queue.SimpleQueue[Job | None]") -> None:
    # Not sys.stdin, whose lock this thread would hold while the interpreter shuts down.
    with suppress(EOFError, pickle.UnpicklingError), open(0, "rb", closefd=False) as stdin:
        while True:
            jobs.put(pickle.load(stdin))
    _thread.interrupt_main()
    jobs.put(None)


def main() -> None:
    with suppress(KeyboardInterrupt, BrokenPipeError):
        system.interrupt_on_signals()
        jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
        while job := jobs.get():
            record, result = job.play()
            if record.ending == INTERRUPTED:
                return
            pickle.dump((record, result), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
