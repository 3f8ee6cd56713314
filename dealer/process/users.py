"""Run root's players as an unprivileged user, since no limit on processes binds root."""

import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dealer.faults import InputError, MachineFault

_SPARE_IDS = range(60706, 61184)  # Neither Debian nor systemd gives these to anyone.
_KEEP_READING = (
    *("--inh-caps=-all,+dac_read_search", "--ambient-caps=+dac_read_search"),
    "--securebits=+no_setuid_fixup",  # Or access(), which Java and GCC ask, would ignore that.
)


class User(NamedTuple):
    id: int
    group: int

    def give(self, paths: Iterable[Path]) -> None:
        """Make this user the owner of `paths`."""
        if sys.platform != "win32":
            for path in paths:
                os.chown(path, *self, follow_symlinks=False)

    def take_streams(self) -> None:
        """In a child, make its pipes this user's, or it could not open /dev/stdin."""
        if sys.platform != "win32":
            for stream in range(3):
                if not stat.S_ISCHR(os.fstat(stream).st_mode):
                    os.fchown(stream, *self)

    def become(self) -> None:
        """In a child, give up being root."""
        if sys.platform != "win32":
            os.setgroups([])
            os.setgid(self.group)
            os.setuid(self.id)

    def command(self, *, keep_reading: bool = False) -> list[str]:
        """Return the words that run the rest of a command as this user, on Linux."""
        return [
            shutil.which("setpriv", path="/usr/bin:/bin") or "setpriv",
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
    if not name:
        # One for each worker of a class, as the kernel counts all of a user's threads together.
        spare = _SPARE_IDS[os.getpid() % len(_SPARE_IDS)]
        return User(spare, spare)
    import pwd

    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        raise InputError(f"--user: there is no user named {name!r}") from None
    if entry.pw_uid == 0:
        raise InputError(f"--user: {name!r} is not an unprivileged user")
    return User(entry.pw_uid, entry.pw_gid)


def closed_folder(paths: Iterable[Path]) -> Path | None:
    """Find a folder among `paths` that other users may not enter."""
    closed = (path for path in paths if path.is_dir() and not path.stat().st_mode & stat.S_IXOTH)
    return min(closed, default=None)


@cache
def reading_command(user: User, closed: Path) -> list[str]:
    """Return the words that run a command as `user`, who may still read in a `closed` folder."""
    words = user.command(keep_reading=True)
    trial = [*words, "/bin/sh", "-c", ":"]
    if not shutil.which(words[0]) or subprocess.run(trial, capture_output=True).returncode:
        raise MachineFault(
            f"root runs players as an unprivileged user, who needs files in {closed} but may not"
            f" enter it. Allow that with `chmod o+x {closed}`, or run this as an ordinary user."
        )
    return words
