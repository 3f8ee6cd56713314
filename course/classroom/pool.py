"""Long-lived worker processes, one for each thread that asks.

Not concurrent.futures' pool, where one worker's death fails every job, and whose workers start
with the current folder, perhaps full of students' files, on their import path.
"""

import os
import pickle
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from course.classroom.job import Job
from dealer import system
from dealer.faults import MachineFault
from dealer.grading.result import Result
from dealer.programs.family import Family
from dealer.programs.group import Group
from dealer.programs.starting import our_module
from dealer.record import Record

_EXIT_SECONDS = 10
_WORKER_DIED = "the process that dealt this run was killed"


class Pool:
    def __init__(self, temporary: Path) -> None:
        self._temporary = temporary
        self._lock = threading.Lock()
        self._workers: list[Group] = []
        self._idle: list[Group] = []
        self._family: Family | None = None
        self._closed = False

    def play(self, job: Job) -> tuple[Record, Result]:
        """Blocks until the job is done. Any number of threads may call it."""
        worker = self._take()
        # Writing to a dead worker raises BrokenPipeError, or on Windows a bare OSError.
        with suppress(EOFError, pickle.UnpicklingError, OSError, ValueError):
            stdin, stdout = cast(IO[bytes], worker.stdin), cast(IO[bytes], worker.stdout)
            pickle.dump(job, stdin)
            stdin.flush()
            outcome: tuple[Record, Result] = pickle.load(stdout)
            self._idle.append(worker)
            return outcome
        raise MachineFault(_WORKER_DIED, "crashed")

    def close(self) -> None:
        """Stop the workers, mid-job if need be, and whatever a dead one left running."""
        with self._lock:
            self._closed = True
        for worker in self._workers:
            with suppress(OSError):
                cast(IO[bytes], worker.stdin).close()
        for worker in self._workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(_EXIT_SECONDS)
        if self._family:
            self._family.kill()

    def _take(self) -> Group:
        with self._lock:
            if self._closed:
                raise MachineFault(_WORKER_DIED, "crashed")
            while self._idle:
                if (worker := self._idle.pop()).poll() is None:
                    return worker
            system.adopt_orphans()
            command = our_module("course.classroom.worker")
            worker = Group(
                command.argv,
                cwd=command.cwd,
                env={**os.environ, **command.env, "TMPDIR": str(self._temporary)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            self._workers.append(worker)
            self._family = self._family or Family(worker.pid)
            return worker
