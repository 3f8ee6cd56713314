"""The files in a folder or a zip, listed alike. Nothing is unpacked here."""

import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_VENV_MARK = "pyvenv.cfg"
_VENV_PARTS = {_VENV_MARK, "bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1


class Refusal(Exception):
    """These files will not be unpacked. The message says why."""


@dataclass(frozen=True)
class Item:
    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    """None for a folder, and for what is refused."""
    refusal: str | None = None

    @property
    def is_folder(self) -> bool:
        return not self.open and not self.refusal

    def at(self, *parts: str) -> "Item":
        return replace(self, parts=parts)


def list_folder(folder: Path, most: int, skip: Path | None = None) -> list[Item]:
    """Links are listed as refused, and not followed."""
    return _at_most(_walk(folder, skip), most)


def file_item(path: Path) -> Item:
    return Item((path.name,), path.stat().st_size, lambda: path.open("rb"))


def list_zip(archive: zipfile.ZipFile, most: int) -> list[Item]:
    items = [_zip_item(archive, info) for info in archive.infolist()]
    environments = {item.parts[:-1] for item in items if item.parts[-1:] == (_VENV_MARK,)}
    wanted, folders = [], set()
    for item in items:
        for depth, name in enumerate(item.parts):
            if _is_clutter(name, item.parts[:depth] in environments):
                folders.add(item.parts[:depth])  # So that its owner is not lost with it.
                break
        else:
            wanted.append(item)
    return _at_most((item for item in (*wanted, *map(Item, folders)) if item.parts), most)


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise Refusal(f"{name} is not a readable zip file") from None


def _is_clutter(name: str, in_environment: bool) -> bool:
    """What an operating system, an editor, git or a virtual environment leaves behind."""
    hidden = name.startswith(".") and name != ".."
    return hidden or name in _CLUTTER or (in_environment and name in _VENV_PARTS)


def _at_most(items: Iterable[Item], most: int) -> list[Item]:
    listed = []
    for item in items:
        listed.append(item)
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
                yield Item(parts, refusal="is a link or a special file")
            elif not (skip and path.resolve() == skip):
                names = os.listdir(path)
                environment = _VENV_MARK in names
                if parts:
                    yield Item(parts)
                waiting += [(*parts, name) for name in names if not _is_clutter(name, environment)]
        except OSError as error:
            if not parts:
                raise
            yield Item(parts, refusal=f"cannot be read ({error.strerror})")


def _zip_item(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Item:
    name = info.filename
    if not info.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:", name) or (os.name == "nt" and ":" in name):
        return Item(parts, refusal="leaves its folder")
    if stat.S_IFMT(info.external_attr >> 16) == stat.S_IFLNK:
        return Item(parts, refusal="is a link")
    if info.flag_bits & _ENCRYPTED:
        return Item(parts, refusal="is encrypted")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on memory.
        return Item(parts, refusal="is not compressed in the ordinary way (deflate)")
    if name.endswith("/"):
        return Item(parts)
    return Item(parts, info.file_size, partial(archive.open, info))
