"""The files in a class's folder that are for people. Writing them again loses nothing."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath

import msgspec

from course.classroom.folder.store import DAMAGED, Store
from course.lms.download import checksum
from dealer.faults import Fault, explain
from dealer.files import write_atomically

OUTPUTS = "last/outputs.json"
"""In `saved/`, the checksum of each file that the last command wrote."""


class OutputFolder:
    """Writes one command's outputs. What was edited, or is no longer written, goes to `previous`.

    A file that cannot be written, as when Excel has it open, does not stop the others.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.out = store.out
        folders = (store.out / "previous" / str(number) for number in count(1))
        self.previous = next(folder for folder in folders if not folder.exists())
        self.kept: dict[str, list[str]] = defaultdict(list)
        """The files that were moved to `previous`, by the reason."""
        self.failures: dict[str, str] = {}
        """The cause for each file that could not be written."""
        self._checksums = _last_written(store)
        self._outdated = set(self._checksums)

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """List a failure to write that file, and do not raise it."""
        try:
            yield
            self.failures.pop(name, None)
        except (OSError, Fault) as error:
            self.failures[name] = explain(error).rpartition(": ")[2]

    def write(self, name: str, content: str | bytes, *, is_upload: bool = False) -> None:
        """Write a file. An earlier upload is kept, as a record of what went into the LMS."""
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        path = self.out / name
        self._outdated.discard(name)
        with self.attempt(name):
            found = path.read_bytes() if path.exists() else None
            if found != data:
                if found is not None and checksum(found) != self._checksums.get(name):
                    self._move_away(name)
                    self.kept["they may have been edited by hand"].append(name)
                elif found is not None and is_upload:
                    self._move_away(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, data)
            self._checksums[name] = checksum(data)

    def close(self, changes: list[str]) -> None:
        """Move away what the last command wrote and this one did not, and save what changed."""
        # Where case makes no difference to a name, a file may just have been written under another.
        written = self._checksums.keys() - self._outdated
        current = {name.casefold(): self.out / name for name in written}
        for name in sorted(self._outdated):
            path = self.out / name
            twin = current.get(name.casefold())
            with self.attempt(name):
                if path.is_file() and not (twin and twin.samefile(path)):
                    self._move_away(name)
                    self.kept["they are no longer written"].append(name)
                    with suppress(OSError):
                        path.parent.rmdir()
                del self._checksums[name]
        if changes:
            with self.attempt(f"previous/{self.previous.name}/changes.txt"):
                self.previous.mkdir(parents=True, exist_ok=True)
                write_atomically(self.previous / "changes.txt", "\n".join(changes) + "\n")
        with self.attempt(f"saved/{OUTPUTS}"):
            self._store.write(OUTPUTS, json.dumps(self._checksums))

    def _move_away(self, name: str) -> None:
        (self.previous / name).parent.mkdir(parents=True, exist_ok=True)
        (self.out / name).rename(self.previous / name)


def _last_written(store: Store) -> dict[str, str]:
    written: dict[str, str] = {}
    with suppress(OSError, *DAMAGED):
        written = msgspec.convert(json.loads(store.read(OUTPUTS) or "{}"), dict[str, str])
    return {name: digest for name, digest in written.items() if _is_inside(name)}


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in PurePosixPath(name.replace("\\", "/")).parts
