"""Sort a download's files into attempts: by an LMS's names, or else one entry for each student."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from course.lms import canvas
from course.lms.download import Attempt, Entries, File, ReadFile, Unsorted, is_document
from course.lms.export import Export
from course.lms.interface import SYSTEMS
from course.lms.people import Person
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.starters import STARTERS
from protocol.text import decode_file

PLAIN = "one file or folder per student"


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a download holds. `Unsorted` explains the last four fields."""

    attempts: tuple[Attempt, ...]
    layouts: tuple[str, ...] = ()
    """The LMSs that named its files."""
    ignored: tuple[str, ...] = ()
    """Loose documents, which are taken to be the instructor's."""
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()


def read_download(
    files: Sequence[File], read: ReadFile, export: Export | None, *, is_zip: bool
) -> Reading:
    """Find the attempts among a download's files. `export` settles names with two readings."""
    rows = export.rows if export else ()
    groups = frozenset(group for row in rows for group in row.groups)
    unsorted = Unsorted(_unwrapped(_by_top(files), read, is_zip=is_zip), read, rows, groups)
    by_lms = {system.NAME: system.take_attempts(unsorted) for system in SYSTEMS}
    attempts = [attempt for found in by_lms.values() for attempt in found]
    ignored = []
    for name, entry in sorted(unsorted.entries.items()):
        is_our_output = any(file.parts[1:] == ("saved", "class.json") for file in entry)
        if is_our_output or _is_loose_document(entry):
            ignored.append(name)
        elif name == "..":  # Each of these is refused by its name when it is unpacked.
            attempts += [_outside(file) for file in entry]
        else:
            attempts.append(_take_plain(name, unsorted))
    return Reading(
        attempts=tuple(map(_with_composed_names, attempts)),
        layouts=tuple(lms for lms, found in by_lms.items() if found),
        ignored=tuple(ignored),
        notes=tuple(unsorted.notes),
        doubts=tuple(unsorted.doubts),
        titles=tuple(sorted(unsorted.titles)),
        numbers=tuple(sorted(unsorted.numbers)),
    )


def _by_top(files: Sequence[File]) -> Entries:
    entries: Entries = {}
    for file in files:
        entries.setdefault(file.parts[0], []).append(file)
    return entries


def _unwrapped(entries: Entries, read: ReadFile, *, is_zip: bool) -> Entries:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    documents = {name: files for name, files in entries.items() if _is_loose_document(files)}
    tops = entries.keys() - documents.keys()
    if len(tops) != 1 or (top := min(tops)) == "..":
        return entries
    inside = _by_top([file.at(*file.parts[1:]) for file in entries[top] if file.parts[1:]])
    if not inside or _named_by_an_lms({top: entries[top]}, read):
        return entries
    is_class = "submissions" in top.lower() or _named_by_an_lms(inside, read)
    if is_class or (is_zip and not _is_one_project(inside, read)):
        return documents | _unwrapped(inside, read, is_zip=False)
    return entries


def _named_by_an_lms(entries: Entries, read: ReadFile) -> bool:
    """Tell whether an LMS named the entries. One name like Canvas's is too common to show it."""
    unsorted = Unsorted(dict(entries), read)
    systems = [system.NAME for system in SYSTEMS if system.take_attempts(unsorted)]
    taken = len(entries) - len(unsorted.entries)
    return taken > (1 if systems == [canvas.NAME] else 0)


def _is_one_project(folder: Entries, read: ReadFile) -> bool:
    """Tell whether a folder is one student's. A class's may hold a starter beside other work."""
    starters = [folder[name][0] for name in STARTERS.values() if name in folder]
    if not starters:
        return sum(map(len, folder.values())) == 1
    used = set(re.findall(r"\w+", " ".join(decode_file(read(each)) for each in starters)))
    others = [
        [file.parts[-1] for file in files]
        for name, files in folder.items()
        if PurePath(name).stem not in used and name not in STARTERS.values()
        if any(file.parts[-1].lower().endswith(CODE_SUFFIXES + ARCHIVE_SUFFIXES) for file in files)
    ]
    return len(others) < 2 and not any(set(names) & set(STARTERS.values()) for names in others)


def _is_loose_document(entry: Sequence[File]) -> bool:
    first = entry[0]
    return len(entry) == len(first.parts) == 1 and not first.is_folder and is_document(*first.parts)


def _outside(file: File) -> Attempt:
    path = "/".join(file.parts)
    return Attempt(senders=(Person(path, path),), files=(file,))


def _take_plain(name: str, unsorted: Unsorted) -> Attempt:
    """Take a file or a folder that no LMS named as the work of the student whose name it has."""
    is_folder = any(file.parts[1:] or file.is_folder for file in unsorted.entries[name])
    with_one_suffix = re.sub(r"(\.tar)\.\w+$|(\.\w+)\.txt$", r"\1\2", name)
    sender = Person(name, name if is_folder else PurePath(with_one_suffix).stem)
    note = f"{name} lies loose among the submissions, and names no student"
    notes = (note,) if name in STARTERS.values() else ()
    return Attempt(senders=(sender,), files=tuple(unsorted.take(name)), notes=notes)


def _with_composed_names(attempt: Attempt) -> Attempt:
    """Join each accent to its letter, since a Mac stores the two apart in a file's name."""
    senders = (replace(s, name=unicodedata.normalize("NFC", s.name)) for s in attempt.senders)
    return replace(attempt, senders=tuple(senders))
