"""Write a class's outputs without losing anything: a file that a user has edited is kept."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath

from course.classroom import formats
from course.classroom.store import Store
from dealer.faults import Fault, MachineFault, explain
from dealer.files import DISK_FULL, write_atomically

_FILE = "last/outputs.json"


class OutputFolder:
    """The outputs of one run of `class`.

    A file that cannot be made or written, as when Excel has it open, does not stop the others.
    """

    def __init__(self, store: Store) -> None:
        self.fresh: list[str] = []
        """The files that are now up to date."""
        self.edited: list[str] = []
        """The files that were moved to `previous`, as they were not as we had written them."""
        self.retired: list[str] = []
        """The files that were moved to `previous`, as this run does not write them."""
        self.failures: list[str] = []
        """The files that could not be written, each with its cause."""
        self.disk_is_full = False
        self._store = store
        self._before = self._last_written()
        self._written: dict[str, str] = {}

    @cached_property
    def previous(self) -> Path:
        """A new folder for what this run keeps."""
        folders = (self._store.out / "previous" / str(number) for number in count(1))
        return next(folder for folder in folders if not folder.exists())

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        path, before = self._store.out / name, self._before.pop(name, "")
        self._written[name] = before
        with self.attempt(name):
            found = path.read_bytes() if path.exists() else None
            if found != data:
                if found is not None and formats.checksum(found) != before:
                    self._keep(name)
                    self.edited.append(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, data)
            self._written[name] = formats.checksum(data)
            self.fresh.append(name)

    def withdraw(self, *names: str) -> None:
        """Move these files to `previous` now, so that they are gone even if this run stops."""
        for name in names:
            with self.attempt(name):
                if (self._store.out / name).is_file():
                    self._keep(name)

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """A failure to write that file is listed, not raised."""
        try:
            yield
        except (OSError, Fault) as error:
            self._fail(name, error)

    def close(self, changes: list[str]) -> None:
        """Keep what the last run wrote and this one did not, and the list of what changed."""
        # Where case makes no difference to a name, a file may just have been written under another.
        current = {name.casefold(): self._store.out / name for name in self._written}
        for name, digest in self._before.items():
            path, twin = self._store.out / name, current.get(name.casefold())
            try:
                if path.is_file() and not (twin and twin.exists() and twin.samefile(path)):
                    self._keep(name)
                    self.retired.append(name)
                    with suppress(OSError):
                        path.parent.rmdir()
            except OSError as error:
                self._written[name] = digest
                self._fail(name, error)
        if changes:
            with self.attempt(f"previous/{self.previous.name}/changes.txt"):
                self.previous.mkdir(parents=True, exist_ok=True)
                write_atomically(self.previous / "changes.txt", "\n".join(changes) + "\n")
        with self.attempt(f"saved/{_FILE}"):
            self._store.write(_FILE, json.dumps(self._written))

    def _keep(self, name: str) -> None:
        (self.previous / name).parent.mkdir(parents=True, exist_ok=True)
        (self._store.out / name).rename(self.previous / name)

    def _fail(self, name: str, error: BaseException) -> None:
        why = error.strerror if isinstance(error, OSError) else explain(error).rpartition(": ")[2]
        if isinstance(error, MachineFault) or getattr(error, "errno", 0) in DISK_FULL:
            self.disk_is_full = True
        self.failures.append(f"{self._store.out / name} ({why})")

    def _last_written(self) -> dict[str, str]:
        """Each file's digest. Format 1 kept none, so any of its files may have been edited."""
        written: dict[str, str] = {}
        with suppress(OSError, *formats.DAMAGED):
            if stored := self._store.read(_FILE):
                written = formats.read(dict[str, str], json.loads(stored))
            else:
                players = json.loads((self._store.out / "results.json").read_bytes())["players"]
                names = [formats.read(str, player["feedback"]) for player in players]
                written = dict.fromkeys(names, "")
        return {name: digest for name, digest in written.items() if _is_inside(name)}


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in PurePosixPath(name.replace("\\", "/")).parts
