"""The kernel's limits on a player. Root's players run as another user, whom those limits bind."""

import os
import random
import stat
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shutil import which
from typing import NamedTuple

from dealer.faults import InputError, MachineFault
from dealer.files import MB
from dealer.process.guard import MAX_THREADS, MAX_WRITTEN_BYTES

if sys.platform != "win32":
    import resource

NEW_USER = "new"
"""As the name in --user, this asks for a user that nobody has."""

# Neither Debian nor systemd gives these ids to anyone. Some containers have only the low ones.
_HIGH_IDS = range(1_879_048_192, 2_147_352_576)
_LOW_IDS = range(60706, 61184)
_KEEP_READING = (
    *("--inh-caps=-all,+dac_read_search", "--ambient-caps=+dac_read_search"),
    "--securebits=+no_setuid_fixup",  # Or access(), which Java and GCC call, ignores that right.
)


class User(NamedTuple):
    id: int
    group: int

    def give(self, paths: Iterable[Path]) -> None:
        """Make this user the owner of `paths`."""
        if sys.platform != "win32":
            for path in paths:
                os.chown(path, *self, follow_symlinks=False)

    def command(self, *, keep_reading: bool = False) -> list[str]:
        """Return the words that run the rest of a command as this user, on Linux."""
        return [
            which("setpriv", path="/usr/bin:/bin") or "setpriv",
            *(f"--reuid={self.id}", f"--regid={self.group}", "--clear-groups", "--no-new-privs"),
            *(_KEEP_READING if keep_reading else ["--inh-caps=-all"]),
            "--",
        ]


def player_user(name: str | None = None) -> User | None:
    """Find the user to run players as. It is None unless we are root."""
    if sys.platform == "win32" or os.geteuid() != 0:
        if name:
            raise InputError("--user works only for root, on Linux or macOS")
        return None
    if not name or name == NEW_USER:
        return _new_user()
    import pwd

    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        raise InputError(f"--user: there is no user named {name!r}") from None
    if entry.pw_uid == 0:
        raise InputError(f"--user: {name!r} is not an unprivileged user")
    return User(entry.pw_uid, entry.pw_gid)


def _new_user() -> User:
    """Draw an id for one run. Linux counts a user's threads together, even across containers."""
    ids = _HIGH_IDS if _has_every_id() else _LOW_IDS
    number = random.SystemRandom().choice(ids)
    return User(number, number)


def _has_every_id() -> bool:
    with suppress(OSError):
        maps = [Path(f"/proc/self/{kind}_map").read_text().split() for kind in ("uid", "gid")]
        return all(each == ["0", "0", str(2**32 - 1)] for each in maps)
    return False


def restrict(user: User | None, *, become: bool) -> None:
    """In a child, set the limits and give its streams to `user`. It may also `become` that user."""
    if sys.platform != "win32":
        # A file may grow just past the guard's cap, so that the guard names the cause.
        limits = {resource.RLIMIT_FSIZE: MAX_WRITTEN_BYTES + MB, resource.RLIMIT_CORE: 0}
        if user:
            limits[resource.RLIMIT_NPROC] = MAX_THREADS
        for kind, most in limits.items():
            with suppress(ValueError):  # A lower limit is in force already.
                resource.setrlimit(kind, (most, most))
        for stream in range(3):
            if user and not stat.S_ISCHR(os.fstat(stream).st_mode):
                os.fchown(stream, *user)  # Or it could not open /dev/stdin.
        if user and become:
            os.setgroups([])
            os.setgid(user.group)
            os.setuid(user.id)


def closed_folder(paths: Iterable[Path]) -> Path | None:
    """Find a folder among `paths` that other users may not enter."""
    closed = (path for path in paths if path.is_dir() and not path.stat().st_mode & stat.S_IXOTH)
    return min(closed, default=None)


def through_closed_folders(argv: list[str], scratch: Path, user: User) -> list[str]:
    """Let `user` run a command even if its program or `scratch` lies in a folder such as /root."""
    program = Path(argv[0])
    way_there = {*scratch.parents, *program.parents, *program.resolve().parents}
    closed = closed_folder(way_there - {scratch})
    if not closed:
        return argv
    words = user.command(keep_reading=True)
    trial = [*words, "/bin/sh", "-c", ":"]
    if not which(words[0]) or subprocess.run(trial, capture_output=True).returncode:
        raise MachineFault(
            f"root runs players as an unprivileged user, who needs files in {closed} but may not"
            f" enter it. Allow that with `chmod o+x {closed}`, or run this as an ordinary user."
        )
    return [*words, *argv]
