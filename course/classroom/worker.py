"""A worker process: pickled jobs come in on stdin, and their outcomes go out on stdout.

The end of stdin means stop at once, which also covers a parent that was killed.
"""

import _thread
import pickle
import queue
import sys
import threading
from contextlib import suppress

from course.classroom.job import Job
from dealer import system
from dealer.faults import INTERRUPTED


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
