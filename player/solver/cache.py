"""The solved table on disk: found, checked, and built on first need."""

import mmap
import os
import struct
import zlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from player.errors import CannotPlay
from player.solver.layout import Layout
from player.solver.solution import RECORD_BYTES, Solution
from protocol.rules import FULL_DECK

Progress = Callable[[], AbstractContextManager[Callable[[float], None]]]
"""Entered when a table must be built. It gives a function to call with the fraction done."""

_VERSION = 1  # Raise it with any change to the rules, the layout or the file.
_FIRST_GUESS = 18.110093  # Only saves sweeps: any guess leads to the same answer.
# The file is the records, then the average and the residual, then a CRC-32 of all that.
_FIGURES = struct.Struct("<dd")
_CHECKSUM = struct.Struct("<I")


def cache_folder() -> Path:
    if chosen := os.environ.get("SLACKJACK_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("slackjack", appauthor=False)


def solved(
    progress: Progress = lambda: nullcontext(lambda _fraction: None),
    *,
    deck: Sequence[int] = FULL_DECK,
    guess: float = _FIRST_GUESS,
) -> Solution:
    """The solution for a deck, built first if the cache has no sound copy."""
    layout = Layout(deck)
    folder = cache_folder()
    path = folder / f"table-v{_VERSION}-{'-'.join(map(str, deck[1:]))}.bin"
    if solution := _load(path, layout):
        return solution

    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with progress() as advance, FileLock(path.with_suffix(".lock")):
            if solution := _load(path, layout):  # Another process built it while we waited.
                return solution
            _build(path, layout, guess, advance)
    except OSError as error:
        reason = error.strerror or str(error)
    else:
        if solution := _load(path, layout):
            return solution
        reason = "it did not read back as written"
    raise CannotPlay(
        f"cannot store the solver's table ({layout.size * RECORD_BYTES / 1e6:.0f} MB) in {folder}:"
        f" {reason}. Set SLACKJACK_CACHE to a writable folder with room for it."
    )


def _load(path: Path, layout: Layout) -> Solution | None:
    """None if the file is missing, cut short or damaged."""
    figures_at = layout.size * RECORD_BYTES
    checksum_at = figures_at + _FIGURES.size
    with suppress(OSError), path.open("rb") as file:
        if os.fstat(file.fileno()).st_size != checksum_at + _CHECKSUM.size:
            return None
        if _checksum(file, checksum_at) != file.read():
            return None
        records = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        average, residual = _FIGURES.unpack_from(records, figures_at)
        return Solution(layout, records, average, residual, path)
    return None


def _checksum(file: BinaryIO, size: int) -> bytes:
    """Of the file's first `size` bytes. Read, not mapped, so that they do not stay resident."""
    file.seek(0)
    crc, chunk = 0, 2**18
    for start in range(0, size, chunk):
        crc = zlib.crc32(file.read(min(chunk, size - start)), crc)
    return _CHECKSUM.pack(crc)


def _build(path: Path, layout: Layout, guess: float, advance: Callable[[float], None]) -> None:
    from player.solver.sweep import find_price, sweep

    # One fixed name, safe under the lock, so that killed builds cannot pile up.
    unfinished = path.with_suffix(".part")
    try:
        with unfinished.open("w+b") as file:

            def full_deck_value(price: float) -> float:
                file.seek(0)
                for records in sweep(layout, price):
                    file.write(records.data)
                    advance(file.tell() / (layout.size * RECORD_BYTES))
                return float(records["value"][-1])

            file.write(_FIGURES.pack(*find_price(layout, guess, full_deck_value)))
            file.write(_checksum(file, file.tell()))
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
