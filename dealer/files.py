"""Files that are never found half written, and folders that are never left behind."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dealer.faults import InputError, MachineFault, explain
from protocol import files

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
    """Comparing paths is not enough on a Mac, where a name may be spelt in any case."""
    try:
        return one.samefile(other)
    except OSError:  # One of them is yet to be made.
        return os.path.realpath(one) == os.path.realpath(other)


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
        _remove(folder)


def _remove(root: Path) -> None:
    """Not shutil.rmtree, which a player's locked or very deep folders would make raise.

    Each folder is first moved up into the root, so that no path grows long.
    """
    folders = [root]
    with suppress(OSError):
        root.chmod(0o700)
    for folder in folders:
        for entry in _entries(folder):
            with suppress(OSError):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry, 0o700)
                    folders.append(Path(entry).rename(root / f"{root.name}-{len(folders)}"))
                else:
                    os.unlink(entry)
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError):
        return list(os.scandir(folder))
    return []
