"""The files in a folder, a zip or a tar, listed alike. Nothing is written here."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from dealer.faults import PlayerFault
from dealer.files import same_file
from protocol.text import shorten

UNREADABLE = OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error
"""What reading a damaged item may raise."""

_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_VENV_FILE = "pyvenv.cfg"
_VENV_PARTS = {_VENV_FILE, "bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
_ENCRYPTED = 0x1
_NAMED_IN_UTF8 = 0x800
_LONGEST_HEADER = 8192
_LONGEST_NAME = 1000
_NOT_A_FILE = "is a link or a special file"


class Refusal(PlayerFault):
    """These files will not be unpacked. As text, it is only the reason."""

    def __init__(self, reason: str) -> None:
        super().__init__("not_started", reason)
        self.cause = f"the submission was refused: {reason}"


@dataclass(frozen=True)
class Item:
    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    """Opens the file. It is None for a folder, and for what is refused."""
    refusal: str | None = None
    guessed_name: bool = False
    """Its zip did not say how the name is encoded, so any accents in it may be wrong."""

    @property
    def is_folder(self) -> bool:
        return not self.open and not self.refusal

    def at(self, *parts: str) -> "Item":
        return replace(self, parts=parts)


def list_folder(folder: Path, most: int, skip: Path | None = None) -> list[Item]:
    """List everything under a folder, but for `skip`. Links are listed as refused, not followed."""
    return _at_most(_walk(folder, skip), most)


def file_item(path: Path) -> Item:
    return Item((path.name,), path.stat().st_size, lambda: path.open("rb"))


def list_zip(archive: zipfile.ZipFile, most: int) -> list[Item]:
    return without_clutter([zip_item(archive, info) for info in archive.infolist()], most)


def tar_items(data: bytes) -> Iterator[Item]:
    """List all the entries of a tar that is not compressed. A damaged one raises ValueError."""
    import tarfile

    try:
        with tarfile.open(fileobj=_Headers(data), mode="r:", encoding="utf-8") as archive:
            for info in archive:
                item = _named(info.name)
                start = info.offset_data
                if not 0 <= info.size <= len(data) - start and not info.issparse():
                    raise ValueError
                if item.refusal or info.isdir():
                    yield item
                elif info.isfile() and not info.issparse():
                    body = data[start : start + info.size]
                    yield Item(item.parts, info.size, partial(io.BytesIO, body))
                else:
                    yield replace(item, refusal=_NOT_A_FILE)
    except (tarfile.TarError, RecursionError, OverflowError, IndexError):
        raise ValueError from None


class _Headers(io.BytesIO):
    """A tar with only short headers. Before Python 3.11.10, a long one can take hours to read."""

    def read(self, size: int | None = -1, /) -> bytes:
        if not 0 <= (size or 0) <= _LONGEST_HEADER:
            raise ValueError
        return super().read(size)


def without_clutter(items: list[Item], most: int) -> list[Item]:
    """Leave out hidden files, caches and virtual environments."""
    environments = {item.parts[:-1] for item in items if item.parts[-1:] == (_VENV_FILE,)}
    wanted = []
    folders = set()
    for item in items:
        for depth, name in enumerate(item.parts):
            # The name is tested first, as cutting a very deep path at every depth is slow.
            in_environment = name in _VENV_PARTS and item.parts[:depth] in environments
            if _is_clutter(name, in_environment):
                # The folder stays, since in a class it may be all that names a student.
                folders.add(Item(item.parts[:depth]))
                break
        else:
            wanted.append(item)
    return _at_most((item for item in (*wanted, *folders) if item.parts), most)


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except UNREADABLE:
        raise Refusal(f"{name} is not a readable zip file") from None


def _is_clutter(name: str, in_environment: bool) -> bool:
    """Tell whether an operating system, an editor, git or a virtual environment left a file."""
    hidden = name.startswith(".") and name != ".."
    return hidden or name in _CLUTTER or (in_environment and name in _VENV_PARTS)


def _at_most(items: Iterable[Item], most: int) -> list[Item]:
    """Sort items by their paths, or refuse them if there are more than `most`."""
    listed = list(islice(items, most + 1))
    if len(listed) > most:
        raise Refusal(f"there are more than {most:,} files")
    return sorted(listed, key=lambda item: item.parts)


def _walk(root: Path, skip: Path | None) -> Iterator[Item]:
    waiting: list[tuple[str, ...]] = [()]
    while waiting:
        parts = waiting.pop()
        path = root.joinpath(*parts)
        try:
            found = path.lstat() if parts else path.stat()
            if stat.S_ISREG(found.st_mode):
                yield file_item(path).at(*parts)
            elif not stat.S_ISDIR(found.st_mode):
                yield Item(parts, refusal=_NOT_A_FILE)
            elif not (skip and same_file(path, skip)):
                names = os.listdir(path)
                environment = _VENV_FILE in names
                if parts:
                    yield Item(parts)
                waiting += [(*parts, name) for name in names if not _is_clutter(name, environment)]
        except OSError as error:
            if not parts:
                raise
            yield Item(parts, refusal=f"cannot be read ({error.strerror})")


def _named(name: str) -> Item:
    """Make a folder's item from a name in an archive, or a refused one if the name is not safe."""
    too_long = len(name) > _LONGEST_NAME
    name = unicodedata.normalize("NFC", shorten(name, _LONGEST_NAME)).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:", name):
        return Item(parts, refusal="leaves its folder")
    return Item(parts, refusal="has too long a name" if too_long else None)


def zip_item(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Item:
    name = info.filename
    is_known = bool(info.flag_bits & _NAMED_IN_UTF8)
    if not is_known:  # zipfile has read it as code page 437, but macOS writes UTF-8.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
            is_known = True
    item = replace(_named(name), guessed_name=not is_known)
    if item.refusal:
        return item
    if stat.S_IFMT(info.external_attr >> 16) == stat.S_IFLNK:
        return replace(item, refusal="is a link")
    if info.flag_bits & _ENCRYPTED:
        return replace(item, refusal="is encrypted")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on memory.
        return replace(item, refusal="is not compressed in the ordinary way (deflate)")
    if name.endswith(("/", "\\")):
        return item
    return replace(item, size=info.file_size, open=partial(archive.open, info))
