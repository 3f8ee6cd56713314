"""Copy one submission into a scratch folder, unpacking its zips, within fixed limits."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from dealer.errors import MachineFault
from dealer.files import DISK_FULL
from dealer.game.ending import PlayerFault
from dealer.submissions.items import Item, Refusal, file_item, list_folder, list_zip, open_zip
from dealer.submissions.source import helpers_of, is_executable

MAX_BYTES = 50 * 2**20
MAX_FILES = 2000
MAX_NESTED_ZIPS = 3
MAX_DEPTH = 30


def stage_path(path: Path, target: Path) -> None:
    """Stage a folder, a zip, or one file with the helpers that it names from beside it."""
    try:
        if path.is_dir():
            items = list_folder(path, MAX_FILES)
        else:
            items = [file_item(each) for each in (path, *helpers_of(path))]
    except Refusal as refusal:
        raise _refused(refusal) from None
    stage(items, target)


def stage(items: Sequence[Item], target: Path) -> None:
    """Raises PlayerFault if any item is refused."""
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
        self._bytes = self._files = 0

    def add(self, items: Sequence[Item], under: tuple[str, ...], nesting: int) -> None:
        self._bytes += sum(item.size for item in items)
        self._files += len(items)
        if self._bytes > MAX_BYTES:
            raise Refusal(f"it is larger than {MAX_BYTES >> 20} MB unpacked")
        if self._files > MAX_FILES:
            raise Refusal(f"there are more than {MAX_FILES:,} files")
        alone = sum(not item.is_folder for item in items) == 1
        for item in items:
            parts = (*under, *item.parts)
            name = "/".join(parts)
            if item.refusal:
                raise Refusal(f"{name} {item.refusal}")
            if len(parts) > MAX_DEPTH:
                raise Refusal(f"its folders are nested more than {MAX_DEPTH} deep")
            if item.is_folder:
                continue
            data = _read(item, name)
            if not name.lower().endswith(".zip") or not (alone or _is_zip(data)):
                self._write(parts, data)
            elif nesting == MAX_NESTED_ZIPS:
                raise Refusal(f"its zips are nested more than {MAX_NESTED_ZIPS} deep")
            else:
                with open_zip(io.BytesIO(data), name) as archive:
                    # A lone zip is the submission. Among other files, it gets a folder.
                    folder = () if alone else (f"{parts[-1][:-4]}-zip",)
                    self.add(list_zip(archive, MAX_FILES), (*parts[:-1], *folder), nesting + 1)

    def _write(self, parts: tuple[str, ...], data: bytes) -> None:
        path = self._target.joinpath(*parts)
        # A script saved on Windows would not start.
        if data.startswith(b"#!") and b"\0" not in data:
            data = data.replace(b"\r\n", b"\n")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)
        except (FileExistsError, NotADirectoryError):
            raise Refusal(f"it holds {'/'.join(parts)} twice") from None
        except OSError as error:
            if error.errno in DISK_FULL:
                raise MachineFault(f"the disk of {self._target.parent} is full") from None
            raise Refusal(f"{'/'.join(parts)} cannot be unpacked ({error.strerror})") from None
        if is_executable(path):  # Zips and downloads lose the permission.
            path.chmod(0o755)


def _is_zip(data: bytes) -> bool:
    """A damaged one beside other files is left as it is, since the player may not need it."""
    return zipfile.is_zipfile(io.BytesIO(data))


def _read(item: Item, name: str) -> bytes:
    assert item.open
    try:
        with item.open() as file:
            return file.read(item.size + 1)[: item.size]  # The extra byte gets a zip's CRC checked.
    except (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error):
        raise Refusal(f"{name} is damaged or unreadable") from None
