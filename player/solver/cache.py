"""The solver's results on disk: found, checked, and built on first need."""

import os
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import astuple, dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import BinaryIO

from xxhash import xxh3_64

from player.errors import CannotPlay
from player.solver.layout import Layout
from player.solver.solution import RECORD_BYTES, Solution
from protocol.cards import FULL_DECK
from protocol.files import write_atomically
from protocol.rules import LAB_RULES, Rules

Advance = Callable[[float], None]
"""Is told the fraction done."""
Progress = Callable[[], AbstractContextManager[Advance]]
"""Entered when something must be worked out, and not otherwise."""

TABLES_KEPT = 4
"""A table takes 266 MB, so only those of the rules used last are kept."""

_VERSION = 2  # Raise it with any change to the layout or the files.
# First guesses for the two labs that `new lab` writes. The sweep tests a guess, so a good one only
# saves the further sweeps, and any guess leads to the same answer.
_GOOD_GUESSES = {LAB_RULES: 18.110093, Rules(exactly=100, bust=0): 24.964228}
_USUAL_SWEEPS = 4  # From another guess. The number only paces the progress bar.
_FIGURES = struct.Struct("<dd")  # After a table's records: the average and the residual.
_CHECKSUM_BYTES = 8
_CHUNK_BYTES = 2**18


def cache_folder() -> Path:
    if chosen := os.environ.get("SLACKJACK_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("slackjack", appauthor=False)


def cache_path(kind: str, layout: Layout) -> Path:
    numbers = layout.full[1:]
    if layout.rules != LAB_RULES:
        numbers += astuple(layout.rules)
    return cache_folder() / f"{kind}-v{_VERSION}-{_joined(numbers)}.bin"


def _joined(numbers: Sequence[int]) -> str:
    return "-".join(map(str, numbers))


@contextmanager
def quietly() -> Iterator[Advance]:
    yield lambda _fraction: None


@dataclass(frozen=True)
class CacheFile:
    """`size` bytes and then their checksum. Several processes may ask for one at once."""

    path: Path
    size: int
    what: str
    """Its name in an error message."""

    def read(self) -> mmap | None:
        """Map the file, or give None if it is missing, cut short or damaged."""
        with suppress(OSError), self.path.open("rb") as file:
            is_whole = os.fstat(file.fileno()).st_size == self.size + _CHECKSUM_BYTES
            if is_whole and self._checksum(file) == file.read():
                with suppress(OSError):  # The cache may be another user's.
                    os.utime(self.path)  # `_make_room` keeps the tables that were used last.
                return mmap(file.fileno(), 0, access=ACCESS_READ)
        return None

    def build(self, write: Callable[[BinaryIO], object]) -> mmap:
        """Fill the file with `write`, unless another process gets there first, and map it."""
        from filelock import FileLock

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock")):
                content = self.read() or self._replace(write)
                if content:
                    return content
            reason = "it did not read back as written"
        except OSError as error:
            reason = error.strerror or str(error)
        raise CannotPlay(
            f"cannot store {self.what} in {self.path.parent}: {reason}."
            " Set SLACKJACK_CACHE to a writable folder with room for it."
        )

    def _replace(self, write: Callable[[BinaryIO], object]) -> mmap | None:
        def with_checksum(file: BinaryIO) -> None:
            write(file)
            file.write(self._checksum(file))

        write_atomically(self.path, with_checksum)
        return self.read()

    def _checksum(self, file: BinaryIO) -> bytes:
        """Sum the file. Its bytes are read, not mapped, so that they do not stay resident.

        Every use of a table waits for this, and XXH3 takes a third of the time of a CRC.
        """
        file.seek(0)
        checksum = xxh3_64()
        for start in range(0, self.size, _CHUNK_BYTES):
            checksum.update(file.read(min(_CHUNK_BYTES, self.size - start)))
        return checksum.digest()


def solved(
    progress: Progress = quietly, *, rules: Rules = LAB_RULES, deck: Sequence[int] = FULL_DECK
) -> Solution:
    """Open the solution for a deck, and build it first if the cache has no sound copy."""
    layout = Layout(deck, rules)
    size = layout.size * RECORD_BYTES + _FIGURES.size
    path = cache_path("table", layout)
    table = CacheFile(path, size, f"the solver's table ({size / 1e6:.0f} MB)")
    content = table.read()
    if not content:
        with progress() as advance:
            content = table.build(lambda file: _write_table(file, layout, advance))
    average, residual = _FIGURES.unpack_from(content, size - _FIGURES.size)
    return Solution(layout, content, average, residual, path)


def _write_table(file: BinaryIO, layout: Layout, advance: Advance) -> None:
    from player.solver.sweep import find_price, guess_price, records

    _make_room(layout)
    good_guess = _GOOD_GUESSES.get(layout.rules) if layout.full == FULL_DECK else None
    guess = good_guess or guess_price(layout)
    expected = layout.size * (1 if good_guess else _USUAL_SWEEPS)
    done = 0

    def full_deck_value(price: float) -> float:
        nonlocal done
        file.seek(0)
        for chunk in records(layout, price):
            file.write(chunk.data)
            done += len(chunk)
            advance(min(done / expected, 1))
        return float(chunk["value"][-1])

    file.write(_FIGURES.pack(*find_price(layout, guess, full_deck_value)))


def _make_room(layout: Layout) -> None:
    """Delete this deck's tables that were used longest ago. One that is open stays readable."""
    own = cache_path("table", layout)
    any_version_and_rules = f"table-v*-{_joined(layout.full[1:])}*.bin"
    with suppress(OSError):  # Windows will not delete a table that is in use.
        others = [path for path in own.parent.glob(any_version_and_rules) if path != own]
        others.sort(key=lambda path: path.stat().st_mtime_ns, reverse=True)
        for path in others[TABLES_KEPT - 1 :]:
            path.unlink()
