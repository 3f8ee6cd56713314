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
_PROCESS_IDS, _EXTENDED_LIMITS = 3, 9
_QUERY_JOB, _QUERY_PROCESS = 0x4, 0x1000
_MOST_LISTED = 1024

_kernel = ctypes.WinDLL("kernel32")
# It closes with its object. A handle fits the C int that ctypes takes it for.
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
        *((name, wintypes.DWORD) for name in ("assigned", "listed")),
        ("ids", ctypes.c_size_t * _MOST_LISTED),
    )


class _Memory(ctypes.Structure):
    _fields_ = (
        ("size_and_page_faults", wintypes.DWORD * 2),
        *((name, ctypes.c_size_t) for name in ("peak", "resident")),
        ("pools_and_page_file", ctypes.c_size_t * 6),
    )


class Job(subprocess.Popen[bytes]):
    _handle: int

    def __init__(self, argv: Sequence[str], **options: Any) -> None:
        # Suspended, or it could start a process before it is in the job.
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


def job_members(first: int) -> list[tuple[int, int, int]]:
    """List the id, the resident bytes and the peak of each process in the job of `first`."""
    found, members = _ProcessIds(), []
    if job := _kernel.OpenJobObjectW(_QUERY_JOB, False, f"slackjack-{first}"):
        _kernel.QueryInformationJobObject(job, _PROCESS_IDS, *_pointer_and_size(found), None)
        _kernel.CloseHandle(job)
    for pid in found.ids[: found.listed]:
        memory = _Memory()
        if process := _kernel.OpenProcess(_QUERY_PROCESS, False, pid):
            _kernel.K32GetProcessMemoryInfo(process, *_pointer_and_size(memory))
            _kernel.CloseHandle(process)
        members.append((pid, memory.resident, memory.peak))
    return members


def _pointer_and_size(data: ctypes.Structure) -> tuple[object, int]:
    return ctypes.byref(data), ctypes.sizeof(data)
