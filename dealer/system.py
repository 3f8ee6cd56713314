"""Every call that differs between operating systems. Where one is missing, it does nothing."""

import os
import select
import signal
import stat
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

from dealer.errors import InputError

POSIX = sys.platform != "win32"
_CLEAN_UP_SECONDS = 5
_PR_SET_CHILD_SUBREAPER = 36


def interrupt_on_signals() -> None:
    """Treat every polite request to stop as Ctrl-C. A quick repeat does not cut clean-up short."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)

    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if monotonic() > deaf_until:
            deaf_until = monotonic() + _CLEAN_UP_SECONDS
            raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)


def quote(words: Sequence[str]) -> str:
    """A command line for this system's shell."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(words)
    import shlex

    return shlex.join(words)


def readiness(fd: int, *, writing: bool) -> Callable[[float], object]:
    """A function that waits some milliseconds at most, and is truthy once `fd` is ready."""
    if sys.platform == "win32":
        reads, writes = ([], [fd]) if writing else ([fd], [])
        return lambda milliseconds: any(select.select(reads, writes, [], milliseconds / 1000))
    poller = select.poll()
    poller.register(fd, select.POLLOUT if writing else select.POLLIN)
    return poller.poll


def never_block(pipe: int) -> None:
    if sys.platform != "win32":
        os.set_blocking(pipe, False)


def has_unread_input(pipe: int) -> bool:
    """Whether bytes written to a pipe are known to be still in it."""
    if sys.platform != "linux":
        return False
    import fcntl
    import termios

    return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))


def adopt_orphans() -> None:
    """Have descendants that lose their parent become our children, where we can find them."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def lend_stdin() -> int | None:
    """A copy of our stdin that a child can be given beside its own."""
    with suppress(OSError):
        return os.dup(0) if POSIX else None
    return None


def account(name: str) -> dict[str, Any]:
    """Popen's arguments for running as another user."""
    if sys.platform == "win32" or os.geteuid() != 0:
        raise InputError("--user works only for root, on Linux or macOS")
    import pwd

    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        raise InputError(f"--user: there is no user named {name!r}") from None
    if entry.pw_uid == 0:
        raise InputError(f"--user: {name!r} is not an unprivileged user")
    return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}


def give_away(folder: Path, user: int, group: int) -> None:
    if sys.platform != "win32":
        for path in folder, *folder.rglob("*"):
            os.chown(path, user, group, follow_symlinks=False)


def kernel_limits(file_bytes: int, user_threads: int | None) -> Callable[[], None] | None:
    """For a child to call before it starts: limits that hold between two looks of its guard."""
    if sys.platform == "win32":
        return None
    import resource

    limits = {resource.RLIMIT_FSIZE: file_bytes, resource.RLIMIT_CORE: 0}
    if user_threads:
        limits[resource.RLIMIT_NPROC] = user_threads

    def apply() -> None:
        for kind, most in limits.items():
            with suppress(ValueError):  # A lower limit is in force already.
                resource.setrlimit(kind, (most, most))

    return apply


def unlinked_bytes(pid: int) -> int:
    """The size of the files that a process holds open but that no folder lists."""
    sizes = {}
    with suppress(OSError):
        for name in os.listdir(f"/proc/{pid}/fd"):
            with suppress(OSError):
                found = os.stat(f"/proc/{pid}/fd/{name}")
                if stat.S_ISREG(found.st_mode) and not found.st_nlink:
                    sizes[found.st_ino] = found.st_size
    return sum(sizes.values())
