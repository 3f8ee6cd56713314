"""The saved results in an output folder, which let a class be resumed or added to.

saved/class.json holds the settings and the seed, and saved/<hash>.json one student's run.
Every later release must be able to read format 1.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from dealer.classroom.formats import FORMAT, record_from_json, record_to_json, result_from_format_1
from dealer.classroom.settings import Settings
from dealer.errors import InputError
from dealer.files import write_atomically
from dealer.game.ending import Limit
from dealer.game.record import Record
from dealer.grading.result import Result
from protocol.rules import Rules


class Store:
    def __init__(self, out: Path) -> None:
        self._out = out
        self._folder = out / "saved"
        self._settings_file = self._folder / "class.json"

    @contextmanager
    def locked(self) -> Iterator["Store"]:
        self._out.mkdir(parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        try:
            lock = FileLock(self._folder / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"another `slackjack class` is writing to {self._out}") from None
        with lock:
            yield self

    def earlier_settings(self) -> Settings | None:
        if not self._settings_file.exists():
            results = "saved/*.json", "results.json", "grades.csv"
            if found := [path for pattern in results for path in self._out.glob(pattern)]:
                raise InputError(
                    f"{found[0]} exists but {self._settings_file} does not, so these results cannot"
                    " be added to. Choose another --out."
                )
            return None
        try:
            data = json.loads(self._settings_file.read_bytes())
            if data["format"] > FORMAT:
                raise InputError(f"{self._out} was written by a newer Slackjack; please upgrade")
            return Settings(
                **data["settings"] | {"rules": Rules(**data["settings"].get("rules", {}))}
            )
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{self._settings_file} is damaged. Choose another --out; to deal the same cards,"
                " give the seed in results.json as --seed."
            ) from None

    def adopt(self, settings: Settings) -> None:
        earlier = self.earlier_settings()
        if conflicts := earlier and settings.conflicts_with(earlier):
            raise InputError(
                f"{self._out} was graded with {', '.join(conflicts)}. Use the same settings, or"
                " choose another --out. Limits may be raised and the scheme changed."
            )
        data = {"format": FORMAT, "settings": asdict(settings)}
        write_atomically(self._settings_file, json.dumps(data, indent=1))

    def load(self, key: str, fingerprint: str, settings: Settings) -> Record | Result | None:
        """None if the run is missing, damaged, of other files, or hit a limit since raised."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            data = json.loads(self._path(key).read_bytes())
            raised = any(settings.limit(name) > was for name, was in data["hit"].items())
            if data["fingerprint"] == fingerprint and not raised:
                if data["format"] == 1:
                    return result_from_format_1(data["result"])
                return record_from_json(data["record"])
        return None

    def save(self, key: str, fingerprint: str, record: Record, hit: dict[Limit, float]) -> None:
        data = {"format": FORMAT, "key": key, "fingerprint": fingerprint, "hit": hit}
        write_atomically(self._path(key), json.dumps({**data, "record": record_to_json(record)}))

    def count_others(self, keys: list[str]) -> int:
        """How many saved runs belong to none of `keys`."""
        return len({*self._folder.glob("*.json")} - {self._settings_file, *map(self._path, keys)})

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(_bytes(key)).hexdigest()[:24]}.json"


def stored_run(out: Path, student: str) -> tuple[str, Record]:
    """A student's name, and the record of their graded run."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        data = json.loads(Store(out)._path(student).read_bytes())
        if data["format"] == 1:
            raise InputError(f"the moves of {student} were not kept by the release that graded it")
        return student, record_from_json(data["record"])
    raise InputError(f"{out} holds no run of {student}")


def fingerprint_of(folder: Path, entry: Path) -> str:
    """Changes if any file of a staged submission does, or the choice of which to start."""
    digest = hashlib.sha256(_bytes(entry.as_posix()))
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    for name in sorted(files):
        digest.update(
            b"\0" + _bytes(name) + b"\0" + hashlib.sha256(files[name].read_bytes()).digest()
        )
    return digest.hexdigest()


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
