"""Values that are slow to work out again, kept in `saved/cache` until our code changes."""

import io
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from course.lms.download import checksum
from dealer.home import ROOT

T = TypeVar("T")

_PACKAGES = "course", "dealer", "player", "protocol"
_CONTAINERS = {("collections", "Counter"), ("builtins", "bytearray")}


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used: set[str] = set()

    def get(self, key: object) -> Any:
        """Return what is kept under a key, which is known by its `ascii`, or else None."""
        # A damaged pickle can raise almost anything, and is only a value to work out again.
        with suppress(Exception):
            stored = self._path(key).read_bytes()
            digest, _, data = stored.partition(b"\n")
            if digest == checksum(data).encode():
                return _DataUnpickler(io.BytesIO(data)).load()
        return None

    def put(self, key: object, value: object) -> None:
        data = pickle.dumps(value)
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            self._path(key).write_bytes(checksum(data).encode() + b"\n" + data)

    def memoised(self, key: object, compute: Callable[[], T]) -> T:
        if (value := self.get(key)) is None:
            value = compute()
            self.put(key, value)
        return cast(T, value)

    def drop_unused(self) -> None:
        for path in self._folder.glob("*"):
            if path.name not in self._used:
                with suppress(OSError):
                    path.unlink()

    def _path(self, key: object) -> Path:
        name = checksum(ascii((_version_of_our_code(), key)).encode())
        self._used.add(name)
        return self._folder / name


class _DataUnpickler(pickle.Unpickler):
    """Builds only plain values, since the folder may have come from somebody else."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _CONTAINERS:
            return super().find_class(module, name)
        if module.partition(".")[0] in _PACKAGES and "__main__" not in module and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no plain value")


@cache
def _version_of_our_code() -> str:
    paths = sorted(path for each in _PACKAGES for path in (ROOT / each).rglob("*.*"))
    sources = (path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc")
    return checksum(sys.version.encode() + b"".join(sources))
