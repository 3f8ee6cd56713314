"""Copy one submission into a scratch folder, unpacking its archives, within fixed limits.

A class's saved runs are known by the files staged here, so a change in them replays those runs.
"""

import gzip
import io
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dealer import system
from dealer.faults import MachineFault
from dealer.files import DISK_FULL
from dealer.handin.entry import is_side_folder
from dealer.handin.items import (
    UNREADABLE,
    Item,
    Refusal,
    file_item,
    list_folder,
    tar_items,
    without_clutter,
    zip_item,
)
from dealer.handin.languages import CODE_SUFFIXES
from dealer.handin.source import (
    Source,
    archive_suffix,
    is_executable,
    original_suffix,
    with_helpers,
)
from protocol.text import shorten

MAX_BYTES = 50 * 2**20
MAX_FILES = 2000
MAX_NESTED_ZIPS = 3
MAX_DEPTH = 30
# These two limit what is searched for those files: the archives, with all that is left out of them.
MAX_ARCHIVE_BYTES = 200 * 2**20
MAX_LISTED = 100_000

_TOO_LARGE = f"it is larger than {MAX_BYTES >> 20} MB unpacked"
_PRODUCTS = ".class", ".jar", ".o", ".obj", ".exe", ".pdb", ".ilk", ".html", ".css", ".map"


def stage_path(path: Path, target: Path) -> None:
    """Stage a folder, an archive, or one file with the helpers that it names from beside it."""
    if path.is_dir():
        stage(list_folder(path, MAX_LISTED), target)
    else:
        stage([file_item(each.path) for each in with_helpers(Source(path))], target)


def stage(items: Sequence[Item], target: Path) -> None:
    """Write items into `target`. Raise Refusal, or MachineFault if the disk is full."""
    target.mkdir(exist_ok=True)
    _Stager(target).add(items, (), 0)


class _Stager:
    def __init__(self, target: Path) -> None:
        self._target = target
        self._bytes = 0
        self._files = 0
        self._archive_bytes = 0
        self._listed = 0

    def add(self, items: Sequence[Item], under: tuple[str, ...], nesting: int) -> None:
        """Write `items` into the folder `under`. They came out of `nesting` archives."""
        if self._excess(items) or any(item.refusal for item in items):
            items = _without_what_can_be_rebuilt(items)
        if excess := self._excess(items):
            raise Refusal(excess)
        self._files += len(items)
        files = [item.at(*under, *item.parts) for item in items]
        for item in files:
            if item.refusal:
                raise Refusal(f"{_name(item)} {item.refusal}")
            if len(item.parts) > MAX_DEPTH:
                raise Refusal(f"its folders are nested more than {MAX_DEPTH} deep")

        files = [item for item in files if not item.is_folder]
        archives = self._to_unpack(files)
        for item in files:
            if item not in archives:
                self._write(item)
        for item, inside in archives.items():
            if nesting == MAX_NESTED_ZIPS:
                raise Refusal(f"its zips are nested more than {MAX_NESTED_ZIPS} deep")
            place = item.parts[:-1]
            if len(files) > 1:  # A lone archive is the submission, and needs no folder of its own.
                place += (_folder_for(item),)
            self.add(inside, place, nesting + 1)

    def _to_unpack(self, files: list[Item]) -> dict[Item, list[Item]]:
        """Choose the archives to unpack, and list their files. The others are a player's data."""
        archives = {}
        for item in filter(_archive_suffix, files):
            with suppress(*UNREADABLE):  # Beside other files, a damaged one may not be needed.
                archives[item] = self._list(item)
            if len(files) == 1 and not archives:
                kind = "zip" if _archive_suffix(item) == ".zip" else "tar"
                raise Refusal(f"{_name(item)} is not a readable {kind} file")
        if not archives:
            return {}
        sources_beside = [_read(item) for item in files if _is_source(item)]
        with_code = {}
        for item, inside in archives.items():
            name = item.parts[-1].encode(errors="replace")
            is_named_in_code = any(name in source for source in sources_beside)
            holds_code = any(_is_source(each) or _archive_suffix(each) for each in inside)
            if holds_code and not is_named_in_code:
                with_code[item] = inside
        # With no code anywhere, all are unpacked, so that the error can name what was handed in.
        return with_code if with_code or sources_beside else archives

    def _list(self, archive: Item) -> list[Item]:
        self._count_archive_bytes(archive.size)
        data = _read(archive)
        items: Iterable[Item]
        # The bytes tell the kind. Browsers unpack a .gz without renaming it, and students name a
        # tar `a.zip`.
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_ARCHIVE_BYTES + 1)
            self._count_archive_bytes(len(data))
        if data.startswith(b"ustar", 257) and not data.startswith(b"PK\3\4"):
            items = tar_items(data)
        else:
            opened = zipfile.ZipFile(io.BytesIO(data))
            items = (zip_item(opened, info) for info in opened.infolist())
        items = list(islice(items, MAX_LISTED + 1))
        self._listed += len(items)
        if self._listed > MAX_LISTED:
            raise Refusal(f"there are more than {MAX_LISTED:,} files, hidden ones included")
        return without_clutter(items, MAX_LISTED)

    def _excess(self, items: Sequence[Item]) -> str | None:
        """Name the limit that `items` would pass, if any. An archive counts once it is unpacked."""
        if self._bytes + sum(item.size for item in items if not _archive_suffix(item)) > MAX_BYTES:
            return _TOO_LARGE
        is_over = self._files + len(items) > MAX_FILES
        return f"there are more than {MAX_FILES:,} files" if is_over else None

    def _count_archive_bytes(self, size: int) -> None:
        self._archive_bytes += size
        if self._archive_bytes > MAX_ARCHIVE_BYTES:
            raise Refusal(f"its archives are larger than {MAX_ARCHIVE_BYTES >> 20} MB")

    def _write(self, item: Item) -> None:
        self._bytes += item.size
        if self._bytes > MAX_BYTES:
            raise Refusal(_TOO_LARGE)
        data = _read(item)
        path = self._target.joinpath(*map(system.file_name, item.parts))
        # A script would not start with the line ends that Windows gives it.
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


def _without_what_can_be_rebuilt(items: Sequence[Item]) -> Sequence[Item]:
    """Leave out the packages and the build's products, of a project that does not fit."""
    own = [item for item in items if "node_modules" not in item.parts]
    unbuilt = [item for item in own if not _is_a_product(item)]
    can_rebuild = any(_is_source(item) and not item.parts[-1].endswith(".jar") for item in unbuilt)
    return unbuilt if can_rebuild else own


def _is_a_product(item: Item) -> bool:
    """Tell whether a build made a file. Data never counts, as a player might play on without it."""
    built = item.is_folder or item.parts[-1].lower().endswith(_PRODUCTS)
    return built and any(map(is_side_folder, item.parts[:-1]))


def _archive_suffix(item: Item) -> str:
    """Give the suffix of an archive, or nothing for any other item."""
    return archive_suffix(item.parts[-1]) if item.open else ""


def _folder_for(archive: Item) -> str:
    """Name the folder that an archive is unpacked into, as `work-tar-gz` for `work.TAR.gz`."""
    stem, *suffixes = archive.parts[-1].rsplit(".", _archive_suffix(archive).count("."))
    return "-".join([stem, *map(str.lower, suffixes)])


def _is_source(item: Item) -> bool:
    return bool(item.open) and original_suffix(item.parts[-1]) in CODE_SUFFIXES


def _name(item: Item) -> str:
    return shorten("/".join(item.parts), 200)


def _read(item: Item) -> bytes:
    assert item.open
    try:
        with item.open() as file:
            return file.read(item.size + 1)[: item.size]  # The extra byte gets a zip's CRC checked.
    except UNREADABLE:
        raise Refusal(f"{_name(item)} is damaged or unreadable") from None
