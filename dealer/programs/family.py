"""Find, measure and end every process that a child of ours started, wherever it went.

Linux tells all this in /proc. Other systems need psutil, which is slow to import and missing
from the student kit. Without it a family seems empty, and only its process group can be ended.
"""

import os
import re
import signal
import stat
import sys
from contextlib import suppress
from functools import cache
from time import monotonic, sleep
from typing import NamedTuple

_KILL_SECONDS = 5
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class Process(NamedTuple):
    born: float
    pid: int
    dead: bool


class Family:
    """Our descendants from `first` on. So a process must run one family at a time.

    Going by birth rather than by ancestry takes in the orphans that we adopt. Unless it is to be
    `measured`, it does not load psutil.
    """

    def __init__(self, first: int, *, measured: bool = True) -> None:
        self._table = _Proc() if _Proc.is_here() else _psutil() if measured else None
        self._founder = self._table and self._table.process(first)

    def members(self) -> list[int]:
        return [process.pid for process in self._everyone() if not process.dead]

    def threads(self) -> list[int]:
        """Only Linux shows them."""
        return [int(thread) for pid in self.members() for thread in _names(f"/proc/{pid}/task")]

    def kill(self) -> None:
        deadline = monotonic() + _KILL_SECONDS
        while (members := self.members()) and monotonic() < deadline:
            for pid in members:
                with suppress(OSError):
                    os.kill(pid, _KILL)
            sleep(0.002)

    def bury(self) -> None:
        """Reap the dead that we adopted. Call it after waiting for our own children."""
        if sys.platform == "linux":
            for process in self._everyone():
                with suppress(ChildProcessError):
                    os.waitpid(process.pid, os.WNOHANG)

    def exceeds(self, memory: float, members: list[int]) -> bool:
        """Whether they hold more than `memory` bytes together, or one of them ever did."""
        if not (table := self._table):
            return False
        figures = {pid: table.resident_and_peak(pid) for pid in members}
        if any(peak > memory for _, peak in figures.values()):
            return True
        if sum(resident for resident, _ in figures.values()) <= memory:
            return False
        # Shares are slow to read, and they shift whenever a process starts or ends: read twice.
        return all(sum(map(table.share, members)) > memory for _ in range(2))

    def _everyone(self) -> list[Process]:
        if not (self._table and self._founder):
            return []
        found: dict[int, Process] = {}
        parents = [os.getpid()]
        for parent in parents:
            for pid in self._table.children(parent):
                process = self._table.process(pid)
                if process and pid not in found and process.born >= self._founder.born:
                    found[pid] = process
                    parents.append(pid)
        return list(found.values())


def unlinked_files(pid: int) -> list[os.stat_result]:
    """The files that a process holds open but that no folder lists. Only Linux shows them."""
    files = {}
    for name in _names(f"/proc/{pid}/fd"):
        with suppress(OSError):
            found = os.stat(f"/proc/{pid}/fd/{name}")
            if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                files[found.st_ino] = found
    return list(files.values())


class _Proc:
    """The process table as Linux shows it. A process that has gone reads as nothing."""

    @staticmethod
    @cache
    def is_here() -> bool:
        return os.path.exists(f"/proc/self/task/{os.getpid()}/children")

    def children(self, pid: int) -> list[int]:
        lists = (_read(pid, f"task/{thread}/children") for thread in _names(f"/proc/{pid}/task"))
        return [int(child) for listed in lists for child in listed.split()]

    def process(self, pid: int) -> Process | None:
        if not (fields := _read(pid, "stat").rpartition(b")")[2].split()):
            return None
        state, threads, born = fields[0], int(fields[17]), int(fields[19])
        # A process whose first thread has ended shows as a zombie while the others run on.
        return Process(born, pid, dead=state == b"Z" and threads <= 1)

    def resident_and_peak(self, pid: int) -> tuple[int, int]:
        status = _read(pid, "status")
        return _size(b"VmRSS", status), _size(b"VmHWM", status)

    def share(self, pid: int) -> int:
        """Its resident bytes, with each shared page divided among those who share it."""
        return _size(b"Pss", _read(pid, "smaps_rollup")) or self.resident_and_peak(pid)[0]


class _Psutil:
    """The same for other systems, which do not say what is shared."""

    def __init__(self) -> None:
        import psutil

        self._find, self._gone = psutil.Process, psutil.Error

    def children(self, pid: int) -> list[int]:
        with suppress(self._gone):
            return [child.pid for child in self._find(pid).children()]
        return []

    def process(self, pid: int) -> Process | None:
        with suppress(self._gone):
            found = self._find(pid)
            return Process(found.create_time(), pid, dead=found.status() == "zombie")
        return None

    def resident_and_peak(self, pid: int) -> tuple[int, int]:
        with suppress(self._gone):
            memory = self._find(pid).memory_info()
            return memory.rss, getattr(memory, "peak_wset", 0)  # Only Windows keeps a peak.
        return 0, 0

    def share(self, pid: int) -> int:
        return self.resident_and_peak(pid)[0]


def _psutil() -> _Psutil | None:
    with suppress(ImportError):
        return _Psutil()
    return None


def _names(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []


def _read(pid: int, name: str) -> bytes:
    with suppress(OSError), open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read()
    return b""


def _size(key: bytes, listing: bytes) -> int:
    found = re.search(rb"\n%b:\s+(\d+) kB" % key, listing)
    return int(found[1]) * 1024 if found else 0
