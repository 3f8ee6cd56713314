"""Writing a file so that it is never found half written."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO


def write_atomically(path: Path, content: str | bytes | Callable[[BinaryIO], object]) -> None:
    """Replace the file at `path`, or leave it as it was and raise OSError.

    Text is written as UTF-8. Content that is too large to hold in memory is given as a function
    that writes it to an open file, in which it may also seek and read.
    """
    if path.exists() and not path.is_file():  # A pipe or a device is written, not replaced.
        with path.open("wb") as file:
            _write(file, content)
        return
    target = Path(os.path.realpath(path))
    # The name is fixed, so that writes that were killed cannot pile up.
    unfinished = target.with_name(f".{target.name}.part")
    try:
        with unfinished.open("w+b") as file:
            if target.exists():  # A private file stays private.
                unfinished.chmod(target.stat().st_mode | 0o600)
            _write(file, content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _write(file: BinaryIO, content: str | bytes | Callable[[BinaryIO], object]) -> None:
    if callable(content):
        content(file)
    else:
        file.write(
            content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
