"""Our dealings with the operating system: signals, time, and the calls that differ between systems.

Where a system lacks such a call, the function here does nothing.
"""

import _thread
import os
import re
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from types import FrameType

POSIX = sys.platform != "win32"
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
"""No file can have one of these names there, with or without a suffix."""

# At these signals a player writes out its stack. Windows has neither, and there they are 0.
SIGNAL_FOR_PYTHONS_STACK = int(getattr(signal, "SIGUSR1", 0))
SIGNAL_FOR_JAVAS_STACK = int(getattr(signal, "SIGQUIT", 0))

POLL_SECONDS = 0.1
"""The longest that a wait for a player may sleep at a time, so that RunningClock counts it."""

_STOPPED_SECONDS = 0.5
_WINDOWS_PROGRAMS = ".exe", ".com", ".bat", ".cmd"
_CLEAN_UP_SECONDS = 5
_PR_SET_CHILD_SUBREAPER = 36


class RunningClock:
    """The seconds for which this process has been running since the clock was made.

    Ctrl-Z or a laptop's lid stops the dealer, and that time must not count against a player. No
    signal tells of every such stop, so a long gap between two readings is taken for one. Whoever
    waits by this clock must therefore read it every POLL_SECONDS.
    """

    def __init__(self) -> None:
        self.last_reading = 0.0
        self._read_at = monotonic()

    def read(self) -> float:
        now = monotonic()
        gap = now - self._read_at
        if gap < _STOPPED_SECONDS:
            self.last_reading += gap
        self._read_at = now
        return self.last_reading


class _Interrupter:
    """The handler that turns a signal into one KeyboardInterrupt, where that can do its work.

    Python runs a handler wherever the main thread happens to be. If that is a finalizer or a weak
    reference's callback, as at the end of every import, it discards the exception.
    """

    def __init__(self) -> None:
        self.holds = 0
        self.waiting = False
        self._ignore_until = 0.0

    def __call__(self, _number: int = 0, frame: FrameType | None = None) -> None:
        while frame and frame.f_code is not self.on_discarded.__code__:
            frame = frame.f_back
        if frame:  # We are inside `on_discarded`, where an exception would be discarded too.
            _interrupt_soon()
        elif self.holds:
            self.waiting = True
        elif monotonic() > self._ignore_until:
            self._ignore_until = monotonic() + _CLEAN_UP_SECONDS
            raise KeyboardInterrupt

    def on_discarded(self, lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            self._ignore_until = 0.0
            _interrupt_soon()
        else:
            sys.__unraisablehook__(lost)


_interrupter = _Interrupter()


def interrupt_on_signals() -> None:
    """Treat every polite request to stop as Ctrl-C. A quick repeat does not cut clean-up short."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    sys.unraisablehook = _interrupter.on_discarded
    for number in numbers:
        signal.signal(number, _interrupter)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Put an interrupt off until the end of a short step that must not be left half done."""
    if threading.current_thread() is not threading.main_thread():  # No other is interrupted.
        yield
        return
    _interrupter.holds += 1
    try:
        yield
    finally:
        _interrupter.holds -= 1
        if _interrupter.waiting:
            _interrupter.waiting = False
            _interrupter()


def _interrupt_soon() -> None:
    def send() -> None:
        sleep(0.005)
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    _thread.start_new_thread(send, ())  # Not a Thread, whose locks the interrupted code may hold.


def quote(words: Sequence[str]) -> str:
    """Write a command line for this system's shell."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return list2cmdline(words)
    import shlex

    return shlex.join(words)


def readiness(fd: int, *, writing: bool) -> Callable[[float], object]:
    """Return a function that waits some milliseconds at most, and is truthy once `fd` is ready."""
    if sys.platform == "win32":
        reads = [] if writing else [fd]
        writes = [fd] if writing else []
        return lambda milliseconds: any(select.select(reads, writes, [], milliseconds / 1000))
    poller = select.poll()
    poller.register(fd, select.POLLOUT if writing else select.POLLIN)
    return poller.poll


def never_block(pipe: int) -> None:
    if sys.platform != "win32":
        os.set_blocking(pipe, False)


def has_unread_input(pipe: int) -> bool:
    """Tell whether bytes written to a pipe are known to be still in it."""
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


def minimal_environment(home: Path) -> dict[str, str]:
    """Give the variables that programs cannot do without, with `home` as their only folder."""
    folders = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(home))
    if POSIX:
        homebrew = "/opt/homebrew/bin:" if sys.platform == "darwin" else ""
        return {**folders, "PATH": f"{homebrew}/usr/local/bin:/usr/bin:/bin"}
    folders |= dict.fromkeys(("USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
    kept = {name: os.environ.get(name, "") for name in ("SYSTEMROOT", "PATH", "PATHEXT", "COMSPEC")}
    return {**folders, **kept, "USERNAME": "player"}


def find_program(name: str) -> str | None:
    """Find the full path of a program, as a shell would."""
    from shutil import which

    found = which(os.path.expanduser(name))
    return found and without_dots(found)


def without_dots(path: str) -> str:
    """Make a path absolute, and free of `..`. No link is followed but those before a `..`.

    A virtual environment's Python is a link, and works only under its own name.
    """
    plain = Path()
    for part in Path(path).absolute().parts:
        plain = plain.resolve().parent if part == ".." else plain / part
    return str(plain)


def can_execute(path: Path) -> bool:
    """Tell whether a file runs as it is. Windows goes by its suffix, and reads no `#!` line."""
    return os.access(path, os.X_OK) if POSIX else path.suffix.lower() in _WINDOWS_PROGRAMS


def file_name(name: str) -> str:
    """Put underscores for whatever this system does not allow in a file's name."""
    if POSIX:
        return name
    name = re.sub(r'[<>:"|?*\x00-\x1f]|[. ]$', "_", name)
    return f"_{name}" if WINDOWS_DEVICES.fullmatch(name.partition(".")[0].rstrip()) else name
