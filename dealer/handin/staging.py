"""Copy one submission into a scratch folder, unpacking its archives, within fixed limits.

A class's saved runs are known by the files staged here, so a change in them replays those runs.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dealer import system
from dealer.faults import MachineFault, PlayerFault
from dealer.files import DISK_FULL
from dealer.handin.code import is_untouched
from dealer.handin.entry import is_side_folder
from dealer.handin.items import (
    UNREADABLE,
    Item,
    Refusal,
    file_item,
    list_folder,
    list_tar,
    list_zip,
    open_zip,
)
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES, JAVASCRIPT, JS_IMPORT
from dealer.handin.source import Source, helpers_of, is_executable, original_suffix
from protocol.text import decode_file, shorten

MAX_BYTES = 50 * 2**20
MAX_FILES = 2000
MAX_NESTED_ZIPS = 3
MAX_DEPTH = 30
# What is looked through to find those files: archives, and what is left out of them.
MAX_ARCHIVE_BYTES = 200 * 2**20
MAX_LISTED = 100_000

_MODULES = "node_modules"
_PRODUCTS = ".class", ".jar", ".o", ".obj", ".exe", ".pdb", ".ilk", ".html", ".css", ".map"


def stage_path(path: Path, target: Path) -> None:
    """Stage a folder, an archive, or one file with the helpers that it names from beside it."""
    try:
        if path.is_dir():
            items = list_folder(path, MAX_LISTED)
        else:
            items = [file_item(path), *(file_item(each.path) for each in helpers_of(Source(path)))]
    except Refusal as refusal:
        raise _refused(refusal) from None
    stage(items, target)


def stage(items: Sequence[Item], target: Path) -> None:
    """Raises PlayerFault if any item is refused, and MachineFault if the disk is full."""
    target.mkdir(exist_ok=True)
    try:
        _Stager(target).add(items, (), 0)
    except Refusal as refusal:
        raise _refused(refusal) from None


def _refused(refusal: Refusal) -> PlayerFault:
    return PlayerFault("not_started", f"the submission was refused: {refusal}")


class _Stager:
    def __init__(self, target: Path) -> None:
        self._target = target
        self._bytes = self._files = self._archive_bytes = self._listed = 0
        self._unread_sources: list[bytes] = []
        self._words_read: set[str] = set()

    def add(self, items: Sequence[Item], under: tuple[str, ...], nesting: int) -> None:
        if self._excess(items) or any(item.refusal for item in items):
            items = _essential(items)
        if excess := self._excess(items):
            raise Refusal(excess)
        self._files += len(items)
        self._bytes += sum(item.size for item in items if not _archive_suffix(item))
        files = [item.at(*under, *item.parts) for item in items]
        for item in files:
            if item.refusal:
                raise Refusal(f"{_name(item)} {item.refusal}")
            if len(item.parts) > MAX_DEPTH:
                raise Refusal(f"its folders are nested more than {MAX_DEPTH} deep")

        files = [item for item in files if not item.is_folder]
        archives, sources = [item for item in files if _archive_suffix(item)], []
        for item in files:
            if not _archive_suffix(item):
                self._write(item, data := _read(item))
                if _is_source(item):
                    sources.append(data)
        self._unread_sources += sources
        if archives:
            wants_code = all(is_untouched(decode_file(source)) for source in sources)
            self._add_archives(archives, len(files) == 1, wants_code, nesting)

    def _add_archives(self, items: list[Item], alone: bool, wants_code: bool, nesting: int) -> None:
        opened = [(item, *self._open(item, alone, wants_code)) for item in items]
        # Those with code first, since that code may open the others.
        opened.sort(key=lambda archive: not any(map(_is_source, archive[2] or ())))
        for item, data, inside in opened:
            if inside is None or _is_opened_by_the_player(item, inside, self._words()):
                self._bytes += item.size
                if excess := self._excess([]):
                    raise Refusal(excess)
                self._write(item, data)
            elif nesting == MAX_NESTED_ZIPS:
                raise Refusal(f"its zips are nested more than {MAX_NESTED_ZIPS} deep")
            else:
                # A lone archive is the submission. Among other files, it gets a folder.
                suffix = _archive_suffix(item)
                folder = item.parts[-1][: -len(suffix)] + suffix.replace(".", "-")
                self.add(inside, item.parts[:-1] + (() if alone else (folder,)), nesting + 1)

    def _open(self, item: Item, alone: bool, wants_code: bool) -> tuple[bytes, list[Item] | None]:
        """An archive's bytes, and its files unless it is to be left as it is.

        That is a damaged one beside other files, which the player may not need, or a tar beside
        the student's own code.
        """
        self._look_through(item.size)
        data, inside = _read(item), None
        if _archive_suffix(item) == ".zip":
            if alone or zipfile.is_zipfile(io.BytesIO(data)):
                inside = list_zip(open_zip(io.BytesIO(data), _name(item)), MAX_LISTED)
        elif wants_code:
            with suppress(ValueError, zlib.error):
                inside = list_tar(self._gunzipped(data), MAX_LISTED)
            if alone and inside is None:
                raise Refusal(f"{_name(item)} is not a readable tar file")
        self._listed += len(inside or ())
        if self._listed > MAX_LISTED:
            raise Refusal(f"there are more than {MAX_LISTED:,} files")
        return data, inside

    def _words(self) -> set[str]:
        """The words in the code that has been staged so far."""
        while self._unread_sources:
            text = decode_file(self._unread_sources.pop())
            self._words_read.update(re.findall(r"[\w-]+(?:\.zip)?|\.zip", text))
        return self._words_read

    def _excess(self, items: Sequence[Item]) -> str | None:
        """The limit that `items` would pass, if any. An archive counts later, once unpacked."""
        remedy = ""
        if any(_MODULES in item.parts for item in items):
            remedy = f" (of {_MODULES}, hand in only the packages that the player needs)"
        if self._bytes + sum(item.size for item in items if not _archive_suffix(item)) > MAX_BYTES:
            return f"it is larger than {MAX_BYTES >> 20} MB unpacked{remedy}"
        if self._files + len(items) > MAX_FILES:
            return f"there are more than {MAX_FILES:,} files{remedy}"
        return None

    def _look_through(self, size: int) -> None:
        self._archive_bytes += size
        if self._archive_bytes > MAX_ARCHIVE_BYTES:
            raise Refusal(f"it is far larger than {MAX_BYTES >> 20} MB unpacked")

    def _gunzipped(self, data: bytes) -> bytes:
        """The data, unpacked if it is gzip. Browsers unpack a .gz without renaming it."""
        if not data.startswith(b"\x1f\x8b"):
            return data
        gzip = zlib.decompressobj(zlib.MAX_WBITS + 16)
        plain = gzip.decompress(data, MAX_ARCHIVE_BYTES + 1)
        self._look_through(len(plain))
        if not gzip.eof:
            raise ValueError
        return plain

    def _write(self, item: Item, data: bytes) -> None:
        path = self._target.joinpath(*map(system.file_name, item.parts))
        # A script saved on Windows would not start.
        if data.startswith(b"#!") and b"\0" not in data:
            data = data.replace(b"\r\n", b"\n")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)
        except (FileExistsError, NotADirectoryError):
            raise Refusal(f"it holds {_name(item)} twice") from None
        except OSError as error:
            if error.errno in DISK_FULL:
                raise MachineFault(f"the disk of {self._target.parent} is full") from None
            raise Refusal(f"{_name(item)} cannot be unpacked ({error.strerror})") from None
        if is_executable(path):  # Zips and downloads lose the permission.
            path.chmod(0o755)


def _essential(items: Sequence[Item]) -> Sequence[Item]:
    """For a project that does not fit: all but its unused packages and what it was built into."""
    own = [item for item in items if _MODULES not in item.parts]
    unbuilt = [item for item in own if not _is_a_product(item)]
    if any(map(_is_source, unbuilt)):
        own = unbuilt
    scripts = [item for item in own if _file_suffix(item) in JAVASCRIPT.suffixes]
    if len(own) > MAX_FILES or sum(item.size for item in scripts) > MAX_BYTES:
        return own
    imported = {
        name.partition("/")[0]
        for item in scripts
        if ".config." not in item.parts[-1] and ".test." not in item.parts[-1]
        for name in re.findall(rf"""{JS_IMPORT}([^"'\n]+)""", decode_file(_read(item)))
    }
    packages = [item for item in items if _MODULES in item.parts[:-1]]
    if any(item.parts[item.parts.index(_MODULES) + 1] in imported for item in packages):
        return own + packages
    return own


def _is_a_product(item: Item) -> bool:
    """Whether a build made it. Never what could be data, which a player might play on without."""
    built = item.is_folder or item.parts[-1].lower().endswith(_PRODUCTS)
    return built and any(map(is_side_folder, item.parts[:-1]))


def _is_opened_by_the_player(archive: Item, inside: list[Item], words: set[str]) -> bool:
    """Whether the code names a zip. For data the bare name will do, as libraries add `.zip`."""
    if _archive_suffix(archive) != ".zip":
        return False
    name = re.findall(r"[\w-]+", re.sub(r" ?\(\d+\)", "", archive.parts[-1][:-4]))[-1:]
    if any(f"{word}.zip" in words for word in name):
        return True
    return not any(map(_is_source, inside)) and not words.isdisjoint([*name, ".zip"])


def _archive_suffix(item: Item) -> str:
    """The suffix of an archive, or nothing for any other item."""
    name = item.parts[-1].lower() if item.open else ""
    return next((suffix for suffix in ARCHIVE_SUFFIXES if name.endswith(suffix)), "")


def _is_source(item: Item) -> bool:
    suffix = _file_suffix(item)
    return suffix in CODE_SUFFIXES and suffix != ".jar"


def _file_suffix(item: Item) -> str:
    return original_suffix(item.parts[-1]) if item.open else ""


def _name(item: Item) -> str:
    return shorten("/".join(item.parts), 200)


def _read(item: Item) -> bytes:
    assert item.open
    try:
        with item.open() as file:
            return file.read(item.size + 1)[: item.size]  # The extra byte gets a zip's CRC checked.
    except UNREADABLE:
        raise Refusal(f"{_name(item)} is damaged or unreadable") from None
