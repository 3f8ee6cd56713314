"""The files in a folder, a zip or a tar, listed alike. Nothing is written here."""

import io
import os
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from dealer.files import same_file
from protocol.text import decode_file, shorten

UNREADABLE = OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error
"""What reading a damaged item may raise."""

_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_VENV_MARK = "pyvenv.cfg"
_VENV_PARTS = {_VENV_MARK, "bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
# macOS writes a zip's names in UTF-8 without saying so, and Windows in its country's code page.
_NAME_ENCODINGS = ["utf_8", "cp437", "cp850", "cp852", "cp866", "cp932", "gbk", "cp949", "cp950"]
_LONGEST_NAME = 1000
_NOT_A_FILE = "is a link or a special file"


class Refusal(Exception):
    """These files will not be unpacked. The message says why."""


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
    """Everything under a folder, but for `skip`. Links are listed as refused, not followed."""
    return _at_most(_walk(folder, skip), most)


def file_item(path: Path) -> Item:
    return Item((path.name,), path.stat().st_size, lambda: path.open("rb"))


def list_zip(archive: zipfile.ZipFile, most: int) -> list[Item]:
    names = {info: _zip_name(info) for info in archive.infolist()}
    encoding = _encoding_of_names([name for name in names.values() if isinstance(name, bytes)])
    items = []
    for info, name in names.items():
        if isinstance(name, str):
            items.append(_zip_item(archive, info, name))
        else:
            item = _zip_item(archive, info, name.decode(encoding, errors="replace"))
            items.append(replace(item, guessed_name=encoding != "utf_8"))
    return _without_clutter(items, most)


def list_tar(data: bytes, most: int) -> list[Item]:
    """The entries of a tar, or ValueError if it is damaged.

    Not tarfile.open, which in some versions of Python a crafted header keeps busy for ever.
    """
    import tarfile

    items: list[Item] = []
    place, long_name = 0, b""
    while any(header := data[place : place + tarfile.BLOCKSIZE]) and len(items) <= most:
        try:
            info = tarfile.TarInfo.frombuf(header, "utf-8", "surrogateescape")
        except tarfile.HeaderError:
            raise ValueError from None
        start, size = place + tarfile.BLOCKSIZE, 0 if info.isdir() else info.size
        if not 0 <= size <= len(data) - start:
            raise ValueError
        body, place = data[start : start + size], start + size + -size % tarfile.BLOCKSIZE
        if info.type == tarfile.GNUTYPE_LONGNAME:
            long_name = body
        elif info.type == tarfile.XHDTYPE:
            long_name = body.partition(b" path=")[2].partition(b"\n")[0]
        elif info.type not in (tarfile.XGLTYPE, tarfile.GNUTYPE_LONGLINK):
            raw = long_name.partition(b"\0")[0] or info.name.encode(errors="surrogateescape")
            item, long_name = _named(decode_file(raw)), b""
            if item.refusal or info.isdir():
                items.append(item)
            elif info.isfile() and not info.issparse():
                items.append(Item(item.parts, size, partial(io.BytesIO, body)))
            else:
                items.append(replace(item, refusal=_NOT_A_FILE))
    return _without_clutter(_at_most(items, most), most)


def _without_clutter(items: list[Item], most: int) -> list[Item]:
    environments = {item.parts[:-1] for item in items if item.parts[-1:] == (_VENV_MARK,)}
    wanted, folders = [], set()
    for item in items:
        for depth, name in enumerate(item.parts):
            if _is_clutter(name, name in _VENV_PARTS and item.parts[:depth] in environments):
                folders.add(Item(item.parts[:depth]))  # So that its owner is not lost with it.
                break
        else:
            wanted.append(item)
    return _at_most((item for item in (*wanted, *folders) if item.parts), most)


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
                yield Item(parts, refusal=_NOT_A_FILE)
            elif not (skip and same_file(path, skip)):
                names = os.listdir(path)
                environment = _VENV_MARK in names
                if parts:
                    yield Item(parts)
                waiting += [(*parts, name) for name in names if not _is_clutter(name, environment)]
        except OSError as error:
            if not parts:
                raise
            yield Item(parts, refusal=f"cannot be read ({error.strerror})")


def _named(name: str) -> Item:
    """An archive's entry by that name, as a folder, or refused if the name is not safe."""
    too_long = len(name) > _LONGEST_NAME
    name = unicodedata.normalize("NFC", shorten(name, _LONGEST_NAME)).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:", name):
        return Item(parts, refusal="leaves its folder")
    return Item(parts, refusal="has too long a name" if too_long else None)


def _zip_name(info: zipfile.ZipInfo) -> str | bytes:
    """An entry's name, or its bytes if the zip does not say how they are encoded."""
    name = info.orig_filename.partition("\0")[0]
    if info.flag_bits & _NAMED_IN_UTF8 or name.isascii():
        return name
    raw, extra, place = name.encode("cp437"), info.extra, 0
    while place + 4 <= len(extra):  # WinZip and others add the name in UTF-8.
        kind, size = struct.unpack_from("<HH", extra, place)
        field, place = extra[place + 4 : place + 4 + size], place + 4 + size
        if kind == _UNICODE_PATH_FIELD and field[1:5] == struct.pack("<I", zlib.crc32(raw)):
            return field[5:].decode(errors="replace").partition("\0")[0]
    return raw


def _encoding_of_names(names: list[bytes]) -> str:
    """The encoding in which a zip's names read best, or else the one in the zip standard."""
    from charset_normalizer import from_bytes

    # A few names are little to go by, so UTF-8 comes first and a tie goes to Western Europe.
    best = min(
        from_bytes(b"\n".join(names), cp_isolation=_NAME_ENCODINGS, threshold=1),
        key=lambda m: (m.encoding != "utf_8", m.chaos, "cp850" not in m.could_be_from_charset),
        default=None,
    )
    return best.encoding if best else "cp437"


def _zip_item(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> Item:
    if (item := _named(name)).refusal:
        return item
    parts = item.parts
    if stat.S_IFMT(info.external_attr >> 16) == stat.S_IFLNK:
        return Item(parts, refusal="is a link")
    if info.flag_bits & _ENCRYPTED:
        return Item(parts, refusal="is encrypted")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on memory.
        return Item(parts, refusal="is not compressed in the ordinary way (deflate)")
    if name.endswith(("/", "\\")):
        return Item(parts)
    return Item(parts, info.file_size, partial(archive.open, info))
