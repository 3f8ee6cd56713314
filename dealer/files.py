"""Finding, reading and writing files, and scratch folders that are never left behind."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dealer.faults import InputError, MachineFault, explain
from protocol import files
from protocol.text import printable

MB = 2**20
DISK_FULL = errno.ENOSPC, errno.EDQUOT


def read_at_most(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot read {explain(error)}") from None
    if len(data) > most:
        raise InputError(f"{path} is larger than the limit of {most >> 20} MB")
    return data


def same_file(one: Path, other: Path) -> bool:
    """Tell whether two paths lead to one file. On a Mac, a name may be spelt in any case."""
    try:
        return one.samefile(other)
    except OSError:  # One of them is yet to be made.
        return os.path.realpath(one) == os.path.realpath(other)


def names_in(folder: Path | str) -> list[str]:
    """List a folder in order. One that has gone or cannot be read holds nothing."""
    with suppress(OSError, ValueError):
        return sorted(os.listdir(folder))
    return []


def windows_would_open(path: str, folder: Path) -> str | None:
    """Find the file that `path` names only where letter case is ignored and \\ is a separator."""
    found = folder
    for part in filter(None, re.split(r"[/\\]", path)):
        in_any_case = [name for name in names_in(found) if name.lower() == part.lower()]
        found /= in_any_case[0] if in_any_case else part
    is_misspelt = os.path.isfile(found) and not os.path.exists(f"{folder}/{path}")
    return printable(found.relative_to(folder).as_posix()) if is_misspelt else None


def write_atomically(path: Path, content: str | bytes) -> None:
    try:
        files.write_atomically(path, content)
    except OSError as error:
        kind = MachineFault if error.errno in DISK_FULL else InputError
        raise kind(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    import tempfile

    try:
        folder = Path(tempfile.mkdtemp(prefix="slackjack-", dir=inside)).resolve()
    except OSError as error:
        raise MachineFault(f"cannot make a temporary folder: {explain(error)}") from None
    try:
        yield folder
    finally:
        empty_folder(folder)
        with suppress(OSError):
            folder.rmdir()


def copy_folder(source: Path, target: Path) -> None:
    """Copy what `source` holds into `target`. A file with several names is copied only once."""
    import shutil

    copies: dict[int, str] = {}

    def copy_or_link(file: str, copy: str) -> None:
        about = os.stat(file)
        if about.st_nlink > 1 and about.st_ino in copies:
            os.link(copies[about.st_ino], copy)
        else:
            # This is copy2, which on Windows makes a call that Wine lacks.
            copies[about.st_ino] = shutil.copyfile(file, copy)
            shutil.copystat(file, copy)

    shutil.copytree(source, target, symlinks=True, copy_function=copy_or_link, dirs_exist_ok=True)


def empty_folder(root: Path) -> None:
    """Empty a folder. A player's locked or very deep folders would make shutil.rmtree raise.

    Each folder is first moved up into the root, so that no path grows long.
    """
    folders = [root]
    with suppress(OSError):
        root.chmod(0o700)
    for folder in folders:
        for path in map(folder.joinpath, names_in(folder)):
            with suppress(OSError):
                if stat.S_ISDIR(path.lstat().st_mode):
                    path.chmod(0o700)
                    folders.append(path.rename(root / f"{root.name}-{len(folders)}"))
                else:
                    path.unlink()
    for folder in reversed(folders[1:]):
        with suppress(OSError):
            folder.rmdir()
