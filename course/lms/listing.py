"""List the files of a download on disk, which is a folder or a zip."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from course.lms.download import File, checksum
from dealer.faults import InputError
from dealer.handin.items import (
    UNREADABLE,
    Item,
    Refusal,
    file_item,
    list_folder,
    list_zip,
    open_zip,
)
from dealer.handin.staging import MAX_ARCHIVE_BYTES

MAX_FILES = 200_000


class Listing:
    """Some files with their checksums. Their content can be read while their source is open."""

    def __init__(self, items: Sequence[Item], saved_at: str = "") -> None:
        self.files = tuple(map(_file_of, items))
        self.saved_at = saved_at
        """When the newest file was saved, in ISO form and without a zone."""
        self._items = {file.checksum: item for file, item in zip(self.files, items, strict=True)}

    def holds(self, file: File) -> bool:
        return file.checksum in self._items

    def read(self, file: File) -> bytes:
        return _content(self._items[file.checksum]) if file.checksum else b""


@contextmanager
def open_download(path: Path, skip: Path) -> Iterator[Listing]:
    """List the download at `path`, but for the folder `skip`."""
    with ExitStack() as stack:
        try:
            if path.is_dir():
                items = list_folder(path, MAX_FILES, skip)
                times = [_modified(path.joinpath(*item.parts)) for item in items if item.open]
            else:
                archive = stack.enter_context(open_zip(path, "it"))
                items = list_zip(archive, MAX_FILES)
                times = [_iso_time(entry.date_time) for entry in archive.infolist()]
        except Refusal as refusal:
            raise InputError(f"cannot read {path}: {refusal}") from None
        yield Listing(items, max(times, default=""))


def list_path(path: Path) -> Listing:
    """List one student's work, which is a file or a folder."""
    try:
        return Listing(list_folder(path, MAX_FILES) if path.is_dir() else [file_item(path)])
    except Refusal as refusal:
        raise InputError(f"cannot read {path}: {refusal}") from None


def _file_of(item: Item) -> File:
    digest = ""
    refusal = item.refusal
    # A larger file is refused by its size alone, so its content is never needed.
    if item.open and item.size <= MAX_ARCHIVE_BYTES:
        try:
            digest = checksum(_content(item))
        except UNREADABLE:
            refusal = "is damaged or unreadable"
    return File(item.parts, item.size, digest, refusal, item.is_folder, item.guessed_name)


def _content(item: Item) -> bytes:
    assert item.open
    with item.open() as file:
        return file.read(item.size + 1)[: item.size]  # The extra byte gets a zip's CRC checked.


def _modified(path: Path) -> str:
    with suppress(OSError, ValueError, OverflowError):
        return datetime.fromtimestamp(os.path.getmtime(path)).isoformat()
    return ""


def _iso_time(fields: Sequence[int]) -> str:
    """Write a zip's time as it stands, since it need not be a real date."""
    return "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*fields)
