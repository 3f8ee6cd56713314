"""Find and end every process that a child of ours started, wherever it went."""

import os
from contextlib import suppress
from time import monotonic, sleep

import psutil

_KILL_SECONDS = 5


class Family:
    """Our descendants from `first` on. So a process must run one family at a time.

    Going by birth rather than by ancestry takes in the orphans that we adopt.
    """

    def __init__(self, first: int) -> None:
        self._us = psutil.Process()
        self._founded = psutil.Process(first).create_time()

    def members(self, *, zombies: bool = False) -> list[psutil.Process]:
        found, strangers = [], []
        for process in self._us.children(recursive=True):
            with suppress(psutil.Error):
                if process.create_time() < self._founded:
                    strangers += process.children(recursive=True)
                elif zombies or not _dead(process):
                    found.append(process)
        return [process for process in found if process not in strangers]

    def kill(self) -> None:
        deadline = monotonic() + _KILL_SECONDS
        while (members := self.members()) and monotonic() < deadline:
            for process in members:
                with suppress(psutil.Error):
                    process.kill()
            sleep(0.002)

    def bury(self) -> None:
        """Reap the dead that we adopted. Call it after waiting for our own children."""
        for process in self.members(zombies=True):
            with suppress(psutil.Error):
                if process.ppid() == os.getpid():
                    process.wait(0)


def _dead(process: psutil.Process) -> bool:
    # A process whose first thread has ended shows as a zombie while the others run on.
    return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
