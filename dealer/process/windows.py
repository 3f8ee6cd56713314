"""Windows keeps a process and all that it starts in a job, which we name after that process."""

import ctypes
import subprocess
import sys
from collections.abc import Sequence
from ctypes import wintypes
from typing import Any

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_PROCESS_IDS = 3
_EXTENDED_LIMITS = 9
_QUERY_JOB = 0x4
_QUERY_PROCESS = 0x1000
_TICKS_PER_SECOND = 10_000_000
_MOST_LISTED = 1024

_kernel = ctypes.WinDLL("kernel32")
# A Handle is closed when its object goes. Its value fits the C int that ctypes takes it for.
_Handle = subprocess.Handle  # type: ignore[attr-defined]


class _Limits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("more_basic_limits", ctypes.c_size_t * 4),
        ("priorities", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _ProcessIds(ctypes.Structure):
    _fields_ = (
        ("assigned", wintypes.DWORD),
        ("listed", wintypes.DWORD),
        ("ids", ctypes.c_size_t * _MOST_LISTED),
    )


class _Memory(ctypes.Structure):
    _fields_ = (
        ("size_and_page_faults", wintypes.DWORD * 2),
        ("peak", ctypes.c_size_t),
        ("resident", ctypes.c_size_t),
        ("pools_and_page_file", ctypes.c_size_t * 6),
    )


class Job(subprocess.Popen[bytes]):
    _handle: int

    def __init__(self, argv: Sequence[str], **options: Any) -> None:
        # The process starts suspended, or it could start another before it is in the job.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
        super().__init__(argv, creationflags=flags, **options)
        self._job = _Handle(_kernel.CreateJobObjectW(None, f"slackjack-{self.pid}"))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, *_pointer_and_size(limits))
        _kernel.AssignProcessToJobObject(self._job, self._handle)
        ctypes.WinDLL("ntdll").NtResumeProcess(self._handle)

    def kill(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        super().kill()


def job_members(first: int) -> list[tuple[int, int, int, float]]:
    """List the fields of a `Process` for each member of the job of `first`."""
    found = _ProcessIds()
    members = []
    if job := _kernel.OpenJobObjectW(_QUERY_JOB, False, f"slackjack-{first}"):
        _kernel.QueryInformationJobObject(job, _PROCESS_IDS, *_pointer_and_size(found), None)
        _kernel.CloseHandle(job)
    for pid in found.ids[: found.listed]:
        memory = _Memory()
        times = [ctypes.c_uint64() for _ in ("creation", "exit", "kernel", "user")]
        if process := _kernel.OpenProcess(_QUERY_PROCESS, False, pid):
            _kernel.K32GetProcessMemoryInfo(process, *_pointer_and_size(memory))
            _kernel.GetProcessTimes(process, *map(ctypes.byref, times))
            _kernel.CloseHandle(process)
        cpu_seconds = sum(time.value for time in times[2:]) / _TICKS_PER_SECOND
        members.append((pid, memory.resident, memory.peak, cpu_seconds))
    return members


def _pointer_and_size(data: ctypes.Structure) -> tuple[object, int]:
    return ctypes.byref(data), ctypes.sizeof(data)
