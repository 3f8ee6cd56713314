"""`saved/` in an output folder, which lets a class be resumed, added to and shown again.

class.json    the settings, and the options that are remembered
given/        a copy of each file that those options name
facts.json    the downloads and the answers
files/        every file of those downloads, under its checksum
runs/         each run, under its fingerprint
ledger.json   what the imports have written, and what exports have shown
last/         who got what in the last results, and the list of the files written then
cache/        what is slow to work out again. It may be deleted.
"""

import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

import msgspec
from filelock import FileLock, Timeout

from course.classroom.folder import saved_runs
from course.classroom.folder.saved_runs import SavedRun
from course.classroom.imports.ledger import Ledger
from course.classroom.results.facts import Facts
from course.classroom.results.roll import Roll
from course.lms.download import File, Files, checksum
from course.lms.listing import Listing
from dealer.faults import InputError
from dealer.files import write_atomically
from dealer.handin.items import Item

T = TypeVar("T")

FORMAT = 4
DAMAGED = (
    *(ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError),
    *(zlib.error, msgspec.ValidationError),
)
"""What reading a stored file raises if it is not as it was written."""

SETTINGS = "class.json"
FACTS = "facts.json"
LEDGER = "ledger.json"
ROLL = "last/results.json"


class Store:
    """Reads and writes the files in `saved/`."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.folder = out / "saved"

    @contextmanager
    def locked(self) -> Iterator["Store"]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = FileLock(self.folder / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"another `slackjack class` is writing to {self.out}") from None
        with lock:
            yield self

    def read(self, name: str) -> bytes | None:
        path = self.folder / name
        return path.read_bytes() if path.is_file() else None

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode() if isinstance(content, str) else content
        if self.read(name) != data:
            (self.folder / name).parent.mkdir(exist_ok=True)
            write_atomically(self.folder / name, data)

    def read_json(self, name: str) -> Any:
        data = json.loads((self.folder / name).read_bytes(), parse_constant=_refuse)
        if data.get("format", FORMAT) > FORMAT:
            raise InputError(f"{self.out} was written by a newer Slackjack; please upgrade")
        return data

    def load(self, name: str, kind: type[T]) -> T:
        """Read a value, which is checked all the way down. Raise OSError or one of DAMAGED."""
        return msgspec.convert(self.read_json(name), kind)

    def save(self, name: str, value: object) -> None:
        # Not msgspec's own JSON, which refuses a file name that is not Unicode.
        fields = msgspec.to_builtins(value, order="deterministic")
        self.write(name, json.dumps({"format": FORMAT, **fields}))

    def damaged_settings(self) -> InputError:
        return InputError(
            f"{self.folder / SETTINGS} is damaged. Choose another --out; to deal the same cards,"
            " give the seed in results.json as --seed."
        )

    def facts(self) -> Facts:
        try:
            return self.load(FACTS, Facts) if (self.folder / FACTS).exists() else Facts()
        except DAMAGED:
            raise InputError(
                f"{self.folder / FACTS} is damaged. Delete it, and give every download again."
            ) from None

    def ledger(self) -> Ledger:
        """Read the ledger. Without one, all that the LMS holds counts as a person's."""
        with suppress(OSError, *DAMAGED):
            return self.load(LEDGER, Ledger)
        return Ledger()

    def roll(self) -> Roll:
        with suppress(OSError, *DAMAGED):
            return self.load(ROLL, Roll)
        return Roll()

    def keep(self, listing: Listing) -> None:
        """Copy the files of a download, or mend their copies."""
        for file in {each.checksum: each for each in listing.files if each.checksum}.values():
            self.write(f"files/{file.checksum}", listing.read(file))

    def content_of(self, file: File) -> bytes:
        data = self.read(f"files/{file.checksum}") if file.checksum else b""
        if data is None or (file.checksum and checksum(data) != file.checksum):
            raise InputError(
                f"the folder's copy of {file.parts[-1]} is damaged. Give its download again."
            )
        return data

    def items_of(self, files: Files) -> list[Item]:
        """Make kept files ready to be unpacked."""
        return [
            Item(
                file.parts,
                file.size,
                None if file.is_folder or file.refusal else partial(self._open, file),
                file.refusal,
            )
            for file in files
        ]

    def run(self, fingerprint: str) -> SavedRun | None:
        """Read a saved run, unless it is missing or damaged."""
        with suppress(OSError, *DAMAGED):
            return saved_runs.from_json(self.read_json(file_of_run(fingerprint)))
        return None

    def save_run(self, fingerprint: str, run: SavedRun) -> None:
        self.save(file_of_run(fingerprint), saved_runs.to_json(run))

    def _open(self, file: File) -> IO[bytes]:
        return io.BytesIO(self.content_of(file))


def file_of_run(fingerprint: str) -> str:
    if not fingerprint.isalnum():
        raise ValueError("a fingerprint holds only letters and digits")
    return f"runs/{fingerprint}.json"


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is no number")
