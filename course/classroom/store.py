"""`saved/` in an output folder, which lets a class be resumed, added to and shown again.

class.json holds the settings and the remembered options, and <hash>.json one run. given/ has copies
of the files that the options name, work/ the files that were handed in, and last/ the roll and the
list of outputs.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from course.classroom import formats, old_formats
from course.classroom.formats import DAMAGED, FORMAT, Roll
from dealer.faults import InputError
from dealer.files import write_atomically
from dealer.record import Record
from dealer.score.result import Result


class SavedRun(NamedTuple):
    format: int
    fingerprint: str
    """A hash of the files that were played, and of which one was started."""
    run: Record | Result
    """Format 1 stored only the result."""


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

    def read_json(self, name: str) -> Any:
        data = json.loads((self.folder / name).read_bytes())
        if data.get("format", FORMAT) > FORMAT:
            raise InputError(f"{self.out} was written by a newer Slackjack; please upgrade")
        return data

    def write(self, name: str, content: str | bytes) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        write_atomically(self.folder / name, content)

    def write_json(self, name: str, **data: object) -> None:
        self.write(name, json.dumps({"format": FORMAT, **data}))

    def roll(self) -> Roll:
        """Read the roll, which is empty in a new folder. An old or damaged one is made up again."""
        roll = None
        with suppress(OSError, *DAMAGED):
            data = self.read_json("last/roll.json")
            roll = formats.read(Roll, data)
            if "format" in data:
                return roll
        with suppress(OSError, *DAMAGED):
            return old_formats.roll_from_results(self.out, roll)
        return roll or Roll(scheme={}, entries=())

    def save_roll(self, roll: Roll) -> None:
        self.write_json("last/roll.json", **asdict(roll))

    def has_run(self, key: str) -> bool:
        return (self.folder / _file_of_run(key)).exists()

    def run(self, key: str) -> SavedRun | None:
        """Read the run that is saved under a key, unless it is missing or damaged."""
        with suppress(OSError, *DAMAGED):
            data = self.read_json(_file_of_run(key))
            fingerprint = formats.read(str, data["fingerprint"])
            if data["format"] == 1:
                return SavedRun(1, fingerprint, old_formats.result_from_format_1(data["result"]))
            return SavedRun(data["format"], fingerprint, formats.record_from_json(data["record"]))
        return None

    def save_run(self, key: str, fingerprint: str, record: Record) -> None:
        moves = formats.record_to_json(record)
        self.write_json(_file_of_run(key), key=key, fingerprint=fingerprint, record=moves)


def _file_of_run(key: str) -> str:
    return f"{hashlib.sha256(key.encode(errors='surrogatepass')).hexdigest()[:24]}.json"
