"""Unpack a piece of work into a folder: one attempt, with the files that it lacks from others."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from course.classroom.results.work import Work
from course.lms.download import Files
from dealer.faults import InputError, PlayerFault
from dealer.files import scratch_folder
from dealer.handin.entry import Contents
from dealer.handin.items import Item
from dealer.handin.source import Source
from dealer.handin.staging import stage

ItemsOf = Callable[[Files], list[Item]]


@dataclass(frozen=True)
class Assembled:
    entry: str
    """The path of the player within the folder."""
    fingerprint: str
    """A hash of all the files, and of which one is the player."""
    borrowed: tuple[str, ...]
    """The names of the files that came from other attempts."""


def holds_a_player(items: Sequence[Item]) -> bool:
    with suppress(PlayerFault), scratch_folder() as folder:
        stage(items, folder)
        return Contents(folder).has_player
    return False


def files_in(folder: Path) -> dict[str, Path]:
    return {
        each.relative_to(folder).as_posix(): each for each in folder.rglob("*") if each.is_file()
    }


def complete(
    work: Work, folder: Path, items_of: ItemsOf, entries: Sequence[str], settled: Collection[str]
) -> Assembled:
    """Choose the player in `folder`, where the work's own files are, and add what it lacks.

    `entries` is what --entry names, and `settled` is as `Facts.settled_runs`.
    """
    listing = _listing(folder)
    wanted = [work.entry.replace("\\", "/"), *entries] if work.entry else [*entries]
    if settled:
        wanted += [name for name in files_in(folder) if _fingerprint(name, listing) in settled]
    contents = Contents(folder)
    entry = (
        _named_by_staff(work.entry, contents) if work.needs_the_entry else contents.entry(wanted)
    )
    borrowed = _borrow(work, contents, entry, items_of) if work.earlier or work.later else ()
    name = entry.relative_to(folder).as_posix()
    return Assembled(name, _fingerprint(name, _listing(folder) if borrowed else listing), borrowed)


def _borrow(work: Work, contents: Contents, entry: Path, items_of: ItemsOf) -> tuple[str, ...]:
    """Copy in each file that the code names, if the work lacks it or a later attempt has it anew.

    A file that nothing names stays out, so that an old player cannot get in the new one's way.
    """
    own = [file.path for file in contents.files]
    code = "\n".join(file.code for file in contents.files if file.language or file.path == entry)
    with scratch_folder() as scratch:
        offers: dict[Path, Path] = {}  # From where it would go, to where it is.
        for number, files in enumerate([*work.earlier, *work.later]):
            is_later = number >= len(work.earlier)
            for path, relative in _unpacked(items_of(files), scratch / str(number)):
                namesakes = [each for each in own if each.name == path.name]
                if not namesakes:
                    offers[entry.parent / relative] = path
                elif is_later and len(namesakes) == 1 and namesakes != [entry]:
                    offers[namesakes[0]] = path
        borrowed = []
        while named := [target for target in offers if _is_named(target, entry, code)]:
            for target in named:
                source = offers.pop(target)
                with suppress(FileExistsError, NotADirectoryError):  # A file has its folder's name.
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(source, target)
                    borrowed.append(target.name)
                    code += f"\n{Source(target).code}" if Source(target).language else ""
    return tuple(sorted(borrowed))


def _unpacked(items: Sequence[Item], folder: Path) -> Iterator[tuple[Path, Path]]:
    """Yield an attempt's files, each also with its path from that attempt's player."""
    with suppress(PlayerFault):  # An attempt that is refused has nothing to give.
        stage(items, folder)
        contents = Contents(folder)
        paths = [file.path for file in contents.files]
        home = Path(os.path.commonpath([path.parent for path in paths] or [folder]))
        with suppress(PlayerFault):
            home = contents.entry([]).parent if contents.has_player else home
        for path in paths:
            yield path, path.relative_to(home) if home in path.parents else Path(path.name)


def _is_named(path: Path, entry: Path, code: str) -> bool:
    """Tell whether code names a file, or the folder beside the player that the file is in."""
    file = Source(path)
    if file.suffix == ".py" and file.stem in sys.stdlib_module_names:
        return False  # `import random` means Python's own, once a student has removed theirs.
    names = [file.stem if file.language else path.name]
    if entry.parent in path.parent.parents:
        names.append(path.relative_to(entry.parent).parts[0])
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code) for name in names)


def _named_by_staff(name: str, contents: Contents) -> Path:
    """Find the file that staff have named as Entry. A wrong name is not the student's fault."""
    ending = "/" + Path(name.replace("\\", "/")).as_posix().casefold()
    with suppress(PlayerFault):
        entry = contents.entry([name])
        if f"/{entry.relative_to(contents.folder).as_posix()}".casefold().endswith(ending):
            return entry
    raise InputError(f"the Entry {name} in --adjust does not name one program in this work")


def _listing(folder: Path) -> bytes:
    """Join the name and a hash of each file."""
    return b"".join(
        f"\0{name}\0".encode(errors="surrogatepass") + sha256(path.read_bytes()).digest()
        for name, path in sorted(files_in(folder).items())
    )


def _fingerprint(entry: str, listing: bytes) -> str:
    return sha256(entry.encode(errors="surrogatepass") + listing).hexdigest()
