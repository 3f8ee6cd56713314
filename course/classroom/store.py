"""`saved/` in an output folder, which lets a class be resumed, added to and shown again.

class.json holds the settings and what the folder remembers, and <hash>.json one run. given/ has
copies of the files that it remembers, work/ the files that were handed in, and last/ what the last
run wrote.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from course.classroom import formats
from course.classroom.formats import DAMAGED, FORMAT
from course.classroom.settings import RememberedOptions, RunSettings
from dealer.faults import InputError
from dealer.files import write_atomically
from dealer.record import Record
from dealer.score.result import Result


class DamagedRun(Exception):
    """A saved run cannot be read, so it must be played again."""


class Store:
    """Reads and writes the files in `saved/`."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._folder = out / "saved"
        self._class_file = self._folder / "class.json"
        self._checksums: dict[str, str] = {}

    @contextmanager
    def locked(self) -> Iterator["Store"]:
        self.out.mkdir(parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        try:
            lock = FileLock(self._folder / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"another `slackjack class` is writing to {self.out}") from None
        with lock:
            yield self

    def earlier(self) -> tuple[RunSettings | None, RememberedOptions]:
        """What the last run was held to and given. A new folder has no settings."""
        if not self._class_file.exists():
            results = "saved/*.json", "results.json", "grades.csv"
            if found := [path for pattern in results for path in self.out.glob(pattern)]:
                raise InputError(
                    f"{found[0]} exists but {self._class_file} does not, so these results cannot"
                    " be added to. Choose another --out."
                )
            return None, RememberedOptions()
        try:
            data = json.loads(self._class_file.read_bytes())
            if formats.read(int, data["format"]) > FORMAT:
                raise InputError(f"{self.out} was written by a newer Slackjack; please upgrade")
            options = formats.options_from_json(data["memory"] if data["format"] > 1 else {})
            self._checksums = formats.read(dict[str, str], data.get("checksums", {}))
            return formats.read(RunSettings, data["settings"]), options
        except DAMAGED:
            raise InputError(
                f"{self._class_file} is damaged. Choose another --out; to deal the same cards,"
                " give the seed in results.json as --seed."
            ) from None

    def adopt(
        self, settings: RunSettings, options: RememberedOptions, copies: Mapping[str, bytes]
    ) -> None:
        """Store a command's settings and options, and copies of the files that those name."""
        for name, content in copies.items():
            self.write(name, content)
        data = {"format": FORMAT, "settings": asdict(settings), "memory": asdict(options)}
        data["checksums"] = {name: formats.checksum(content) for name, content in copies.items()}
        write_atomically(self._class_file, json.dumps(data, indent=1))

    def copy(self, name: str) -> bytes | None:
        """Read a given file's copy, unless it is damaged. Format 2 has no checksums to tell by."""
        content = self.read(name)
        found = formats.checksum(content or b"")
        return content if self._checksums.get(name, found) == found else None

    def has(self, name: str) -> bool:
        return (self._folder / name).is_file()

    def read(self, name: str) -> bytes | None:
        return (self._folder / name).read_bytes() if self.has(name) else None

    def write(self, name: str, content: str | bytes) -> None:
        (self._folder / name).parent.mkdir(exist_ok=True)
        write_atomically(self._folder / name, content)

    def load(self, key: str, fingerprint: str | None = None) -> Record | Result | None:
        """A saved run, unless it was played from files with another fingerprint.

        Format 1 stored only a run's result.
        """
        try:
            if (stored := self.read(_name(key))) is None:
                return None
            data = json.loads(stored)
            if fingerprint not in (None, formats.read(str, data["fingerprint"])):
                return None
            if data["format"] == 1:
                return formats.result_from_format_1(data["result"])
            return formats.record_from_json(data["record"])
        except (OSError, *DAMAGED):
            raise DamagedRun from None

    def save(self, key: str, fingerprint: str, record: Record) -> None:
        data = {"format": FORMAT, "key": key, "fingerprint": fingerprint}
        self.write(_name(key), json.dumps({**data, "record": formats.record_to_json(record)}))

    def old_fingerprint(self, key: str) -> str | None:
        """Return the fingerprint of a run that was saved in an earlier format, if there is one."""
        with suppress(OSError, *DAMAGED):
            data = json.loads(self.read(_name(key)) or "")
            return formats.read(str, data["fingerprint"]) if data["format"] < FORMAT else None
        return None

    def fingerprints(self) -> dict[str, str]:
        """Return the fingerprint of each saved run that can be read, by the run's key."""
        found = {}
        for path in self._folder.glob("*.json"):
            with suppress(OSError, *DAMAGED):
                data = json.loads(path.read_bytes())
                found[formats.read(str, data["key"])] = formats.read(str, data["fingerprint"])
        return found


def listing_of(files: Mapping[str, Path]) -> bytes:
    """Join the name and a hash of each of a submission's files."""
    return b"".join(
        b"\0" + _bytes(name) + b"\0" + hashlib.sha256(files[name].read_bytes()).digest()
        for name in sorted(files)
    )


def fingerprint_of(listing: bytes, entry: str) -> str:
    """Hash a submission's files, and which one is started."""
    return hashlib.sha256(_bytes(entry) + listing).hexdigest()


def _name(key: str) -> str:
    return f"{hashlib.sha256(_bytes(key)).hexdigest()[:24]}.json"


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
