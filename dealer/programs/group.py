"""Start a process so that the terminal's Ctrl-C misses it, and we can end all that it starts.

That is a process group, or on Windows a job. A job also ends by itself if we are killed.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic, sleep
from typing import Any

if sys.platform != "win32":

    class Group(subprocess.Popen[bytes]):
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
    _KILL_SECONDS = 5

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

    class Group(subprocess.Popen[bytes]):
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
            """It waits, since Windows removes no file or folder that a process still uses."""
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
