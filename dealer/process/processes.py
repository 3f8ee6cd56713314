"""Start a process apart from the terminal, and find, measure and end all that it starts.

The terminal's Ctrl-C misses a `ProcessGroup`, and one call ends it. A `ProcessTree` lists its
members, as Linux shows them in /proc, Windows in a job and macOS through `ps`. No library is used,
so that the student kit measures a player just as a class does.
"""

import os
import re
import signal
import stat
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Any, NamedTuple

from dealer.files import names_in

_KILL_SECONDS = 5
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_HAS_PROC = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
_WATCH_SECONDS = 0.3
_IDLE_SHARE = 0.08  # Of a core. An idle JVM uses less, and a loop gets more on a crowded machine.

# The places of some fields of /proc/PID/stat, after the name.
_STATE = 0
_USER_TICKS = 11
_SYSTEM_TICKS = 12
_THREADS = 17
_BORN = 19
_CORE = 36
_TICKS_PER_SECOND = 100

if sys.platform == "win32":
    from dealer.process import windows

    ProcessGroup = windows.Job
else:

    class ProcessGroup(subprocess.Popen[bytes]):
        def __init__(self, argv: Sequence[str], **options: Any) -> None:
            super().__init__(argv, start_new_session=True, **options)

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            super().kill()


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
    pid: int
    resident: int
    """In bytes, as is `peak`, which macOS does not keep."""
    peak: int
    cpu_seconds: float


class ProcessTree:
    """The process `first`, and all that it has started.

    On Linux that is every descendant of ours that was born after it, but for `apart_from`. Going by
    birth takes in the orphans that we adopt, but allows only one tree at a time.
    """

    def __init__(self, first: int, *, apart_from: int | None = None) -> None:
        self._first = first
        self._apart_from = apart_from
        self._first_stat = _stat(first)

    def members(self) -> list[Process]:
        """List the processes that are alive. On Linux and macOS, the oldest comes first."""
        if sys.platform == "win32":
            return [Process(*member) for member in windows.job_members(self._first)]
        if not _HAS_PROC:
            return _listed_by_ps(self._first)
        members = []
        for pid, fields in self._descendants().items():
            # A process whose first thread has ended shows as a zombie while the others run on.
            if fields[_STATE] != b"Z" or int(fields[_THREADS]) > 1:
                resident, peak = _sizes(pid, "status", "VmRSS", "VmHWM")
                ticks = int(fields[_USER_TICKS]) + int(fields[_SYSTEM_TICKS])
                members.append(Process(pid, resident, peak, ticks / _TICKS_PER_SECOND))
        return members

    def is_computing(self) -> bool:
        """Watch the processes for a moment, and tell whether they use the processor."""
        before = sum(member.cpu_seconds for member in self.members())
        sleep(_WATCH_SECONDS)
        after = sum(member.cpu_seconds for member in self.members())
        return after - before > _IDLE_SHARE * _WATCH_SECONDS

    def peak_memory(self) -> int:
        """Measure, in bytes, what the memory cap is held against. It is 0 once they have ended."""
        members = self.members()
        together = sum(map(_share, members))
        return max([together, *(member.peak for member in members)])

    def threads(self) -> list[int]:
        """List the ids of the members' threads. Only Linux shows them."""
        return [thread for pid in self._descendants() for thread in _threads(pid)]

    def kill(self) -> None:
        """End them all and wait, since Windows removes no file that a process still uses."""
        deadline = monotonic() + _KILL_SECONDS
        while (members := self.members()) and monotonic() < deadline:
            for member in members:
                with suppress(OSError):
                    os.kill(member.pid, _KILL)
            sleep(0.001)

    def reap_orphans(self) -> None:
        """Collect the exit codes of the orphans that we adopted, after those of our children."""
        if sys.platform == "linux":
            for pid in self._descendants():
                with suppress(ChildProcessError):
                    os.waitpid(pid, os.WNOHANG)

    def _descendants(self) -> dict[int, list[bytes]]:
        """Give the fields of each one's /proc/PID/stat, by its id. Parents come before children."""
        found: dict[int, list[bytes]] = {}
        parents = [os.getpid()] if self._first_stat else []
        for parent in parents:
            for pid in _children(parent):
                if pid == self._apart_from or pid in found:
                    continue
                fields = _stat(pid)
                if fields and int(fields[_BORN]) >= int(self._first_stat[_BORN]):
                    found[pid] = fields
                    parents.append(pid)
        return found


def need_more_than(memory: float, members: Sequence[Process]) -> bool:
    """Tell whether processes hold more than `memory` bytes together, or one of them ever did."""
    if any(member.peak > memory for member in members):
        return True
    if sum(member.resident for member in members) <= memory:
        return False
    # Shares are slow to read, so they come last. They shift whenever a process starts or ends, so
    # two readings must agree.
    return all(sum(map(_share, members)) > memory for _ in range(2))


def unlinked_files(pid: int) -> Iterator[os.stat_result]:
    """Find the files that a process holds open but that no folder lists. Only Linux shows them."""
    for name in names_in(f"/proc/{pid}/fd"):
        with suppress(OSError):
            found = os.stat(f"/proc/{pid}/fd/{name}")
            if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                yield found


def our_core() -> int:
    """Find the core on which we are running. Only Linux shows it."""
    return int(_stat(os.getpid())[_CORE])


def _listed_by_ps(group: int) -> list[Process]:
    argv = "/bin/ps", "-o", "pid=", "-o", "rss=", "-o", "stat=", "-o", "time=", "-g", str(group)
    # The environment is empty, because a COMMAND_MODE in it could make macOS ignore -g.
    listing = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, env={}).stdout
    members = []
    for pid, kilobytes, state, time in map(bytes.split, listing.splitlines()):
        minutes, seconds = time.split(b":")[-2:]
        if b"Z" not in state:
            cpu_seconds = 60 * int(minutes) + float(seconds)
            members.append(Process(int(pid), 1024 * int(kilobytes), 0, cpu_seconds))
    return sorted(members, key=lambda member: member.pid != group)


def _share(process: Process) -> int:
    """Measure resident bytes, with each shared page divided among those who share it."""
    if not _HAS_PROC:
        return process.resident
    (share,) = _sizes(process.pid, "smaps_rollup", "Pss")
    (resident,) = _sizes(process.pid, "status", "VmRSS")
    return share or resident


# In /proc, a process that has gone reads as nothing.


def _threads(pid: int) -> list[int]:
    return list(map(int, names_in(f"/proc/{pid}/task")))


def _children(pid: int) -> list[int]:
    lists = [_read(pid, f"task/{thread}/children") for thread in _threads(pid)]
    return list(map(int, b" ".join(lists).split()))


def _read(pid: int, name: str) -> bytes:
    with suppress(OSError), open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read()
    return b""


def _stat(pid: int) -> list[bytes]:
    return _read(pid, "stat").rpartition(b")")[2].split()


def _sizes(pid: int, name: str, *keys: str) -> list[int]:
    kilobytes = dict(re.findall(rb"\n(\w+):\s+(\d+) kB", _read(pid, name)))
    return [1024 * int(kilobytes.get(key.encode(), 0)) for key in keys]
