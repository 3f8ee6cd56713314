"""Start a process apart from the terminal, and find, measure and end all that it starts.

A `ProcessGroup` is a job on Windows. The terminal's Ctrl-C misses it, and one call ends it.
A `ProcessTree` also finds the processes that left the group. Linux shows them in /proc. Other
systems need psutil, which is slow to import and missing from the student kit. Without it a tree
seems empty, and only the group can be ended.
"""

import os
import re
import signal
import stat
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from time import monotonic, sleep
from typing import Any, NamedTuple

_KILL_SECONDS = 5
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)

if sys.platform != "win32":

    class ProcessGroup(subprocess.Popen[bytes]):
        def __init__(self, argv: Sequence[str], **options: Any) -> None:
            super().__init__(argv, start_new_session=True, **options)

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            super().kill()

else:
    import ctypes
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4
    _KILL_ON_JOB_CLOSE = 0x2000
    _BASIC_ACCOUNTING, _EXTENDED_LIMITS = 1, 9

    class _Limits(ctypes.Structure):
        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("more_basic_limits", ctypes.c_size_t * 4),
            ("priorities", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class _Accounts(ctypes.Structure):
        _fields_ = (
            ("times", ctypes.c_int64 * 4),
            *((name, wintypes.DWORD) for name in ("page_faults", "started", "active", "ended")),
        )

    _kernel = ctypes.WinDLL("kernel32")

    class ProcessGroup(subprocess.Popen[bytes]):
        _handle: int

        def __init__(self, argv: Sequence[str], **options: Any) -> None:
            # Suspended, or it could start a process before it is in the job.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
            super().__init__(argv, creationflags=flags, **options)
            # It closes with this object. A handle fits the C int that ctypes takes it for.
            self._job = subprocess.Handle(_kernel.CreateJobObjectW(None, None))  # type: ignore[attr-defined]
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, *_pointer_and_size(limits))
            _kernel.AssignProcessToJobObject(self._job, self._handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(self._handle)

        def kill(self) -> None:
            """End the job and wait, since Windows removes no file that a process still uses."""
            _kernel.TerminateJobObject(self._job, 1)
            super().kill()
            deadline = monotonic() + _KILL_SECONDS
            while self._active() and monotonic() < deadline:
                sleep(0.002)

        def _active(self) -> int:
            accounts = _Accounts()
            _kernel.QueryInformationJobObject(
                self._job, _BASIC_ACCOUNTING, *_pointer_and_size(accounts), None
            )
            return int(accounts.active)

    def _pointer_and_size(data: ctypes.Structure) -> tuple[object, int]:
        return ctypes.byref(data), ctypes.sizeof(data)


@contextmanager
def watchdog(target: int) -> Iterator[int | None]:
    """Kill a process, or the group of a negative `target`, if we die without cleaning up.

    It yields the watchdog's own process: a shell that waits for the end of a pipe which only we
    hold open. Windows needs none, as a job ends with its owner.
    """
    if sys.platform == "win32":
        yield None
        return
    argv = "/bin/sh", "-c", f"read -r _; kill -s KILL -- {target}"
    with ProcessGroup(argv, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        try:
            yield watcher.pid
        finally:
            watcher.kill()


class Process(NamedTuple):
    born: float
    pid: int
    dead: bool


class ProcessTree:
    """The process `first`, and every descendant of ours that was born after it.

    Going by birth takes in the orphans that we adopt, but allows only one tree at a time.
    `apart_from` is a later process to leave out. Only a tree that is to be `measured` loads psutil.
    """

    def __init__(self, first: int, *, apart_from: int | None = None, measured: bool = True) -> None:
        self._apart_from = apart_from
        self._table = _Proc() if _Proc.is_here() else _psutil() if measured else None
        self._first = self._table and self._table.process(first)

    def members(self) -> list[int]:
        return [process.pid for process in self._processes() if not process.dead]

    def threads(self) -> list[int]:
        """The ids of the members' threads. Only Linux shows them."""
        return [int(thread) for pid in self.members() for thread in _names(f"/proc/{pid}/task")]

    def kill(self) -> None:
        deadline = monotonic() + _KILL_SECONDS
        while (members := self.members()) and monotonic() < deadline:
            for pid in members:
                with suppress(OSError):
                    os.kill(pid, _KILL)
            sleep(0.002)

    def reap_orphans(self) -> None:
        """Collect the exit codes of the orphans that we adopted, after those of our children."""
        if sys.platform == "linux":
            for process in self._processes():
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

    def _processes(self) -> list[Process]:
        if not (self._table and self._first):
            return []
        found: dict[int, Process] = {}
        parents = [os.getpid()]
        for parent in parents:
            for pid in self._table.children(parent):
                process = None if pid == self._apart_from else self._table.process(pid)
                if process and pid not in found and process.born >= self._first.born:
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
    """The process table as psutil shows it. It does not say which memory is shared."""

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
