"""Whose files are whose, in a folder or a zip: an LMS's download, or one entry per student."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath

from course.lms import blackboard, brightspace, canvas, gradescope, moodle
from course.lms.spreadsheet import Export
from course.lms.submission import Download, Entries, Submission, is_document, peek
from dealer.faults import InputError
from dealer.handin.items import Item, Refusal, list_folder, list_zip, open_zip
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.starters import STARTERS
from protocol.text import decode_file

MAX_FILES = 200_000
MAX_STUDENTS = 5000
PLAIN = "one file or folder per student"

# Canvas is last, since many names hold two numbers.
_SYSTEMS = gradescope, moodle, blackboard, brightspace, canvas


@dataclass(frozen=True)
class Roster:
    """The work that was found in a download."""

    submissions: list[Submission]
    ignored: list[str]
    """Loose documents, which are taken to be the instructor's."""
    layout: str
    notes: list[str]
    assignments: list[str]
    """What the files' names call the assignment, if they do."""


@contextmanager
def open_roster(path: Path, skip: Path, export: Export | None = None) -> Iterator[Roster]:
    """Find the class at `path`, whose files can be read while this is open.

    `skip` is a folder that is no submission. `export` settles names that can be read in two ways.
    """
    with ExitStack() as stack:
        try:
            if path.is_dir():
                items = list_folder(path, MAX_FILES, skip)
            else:
                items = list_zip(stack.enter_context(open_zip(path, "it")), MAX_FILES)
        except Refusal as refusal:
            raise InputError(f"cannot read {path}: {refusal}") from None
        entries = _unwrapped(_by_top(items), zipped=not path.is_dir())
        roster = _sort_out(Download(entries, export.rows if export else ()))
        if not roster.submissions:
            raise InputError(f"there are no submissions in {path}")
        if len(roster.submissions) > MAX_STUDENTS:
            raise InputError(f"{path} holds more than the limit of {MAX_STUDENTS:,} submissions")
        yield roster


def _by_top(items: Sequence[Item]) -> Entries:
    entries: Entries = {}
    for item in items:
        entries.setdefault(item.parts[0], []).append(item)
    return entries


def _named_by_an_lms(entries: Entries) -> bool:
    """Tell whether an LMS named the entries. One name like Canvas's is too common to show it."""
    download = Download(dict(entries))
    systems = [system for system in _SYSTEMS if system.take_work(download)]
    return len(entries) - len(download.entries) > (1 if systems == [canvas] else 0)


def _unwrapped(entries: Entries, *, zipped: bool) -> Entries:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    documents = {name: items for name, items in entries.items() if _is_loose_document(items)}
    tops = entries.keys() - documents.keys()
    if len(tops) != 1 or (top := min(tops)) == "..":
        return entries
    inside = _by_top([item.at(*item.parts[1:]) for item in entries[top] if item.parts[1:]])
    if not inside or _named_by_an_lms({top: entries[top]}):
        return entries
    is_class = "submissions" in top.lower() or _named_by_an_lms(inside)
    if is_class or (zipped and not _is_one_project(inside)):
        return documents | _unwrapped(inside, zipped=False)
    return entries


def _is_one_project(folder: Entries) -> bool:
    """Tell whether a folder is one student's. A class's may hold a starter beside other work."""
    starters = [folder[name][0] for name in STARTERS.values() if name in folder]
    if not starters:
        return sum(map(len, folder.values())) == 1
    used = set(re.findall(r"\w+", " ".join(decode_file(peek(each)) for each in starters)))
    others = [
        [item.parts[-1] for item in items]
        for name, items in folder.items()
        if PurePath(name).stem not in used and name not in STARTERS.values()
        if any(item.parts[-1].lower().endswith(CODE_SUFFIXES + ARCHIVE_SUFFIXES) for item in items)
    ]
    return len(others) < 2 and not any(set(files) & set(STARTERS.values()) for files in others)


def _is_loose_document(items: Sequence[Item]) -> bool:
    first = items[0]
    return len(items) == len(first.parts) == 1 and not first.is_folder and is_document(*first.parts)


def _sort_out(download: Download) -> Roster:
    by_lms = {system.NAME: system.take_work(download) for system in _SYSTEMS}
    works, ignored = [work for each in by_lms.values() for work in each], []
    for name, items in sorted(download.entries.items()):
        is_our_output = any(item.parts[1:] == ("saved", "class.json") for item in items)
        if is_our_output or _is_loose_document(items):
            ignored.append(name)
        elif name == "..":  # Each is refused by name when it is staged.
            works += [Submission(path := "/".join(i.parts), path, items=[i]) for i in items]
        else:
            works.append(_take_plain(name, download))
    for person in (person for work in works for person in (work, *work.partners)):
        person.name = unicodedata.normalize("NFC", person.name)
    works.sort(key=lambda work: (work.name.casefold(), work.key))
    layout = " and ".join(lms for lms in by_lms if by_lms[lms]) or PLAIN
    return Roster(works, ignored, layout, download.notes, download.assignments)


def _take_plain(name: str, download: Download) -> Submission:
    """Take a file or a folder that no LMS named as the work of the student whose name it has."""
    folder = any(item.parts[1:] or item.is_folder for item in download.entries[name])
    stem = name if folder else PurePath(re.sub(r"(\.tar)\.\w+$|(\.\w+)\.txt$", r"\1\2", name)).stem
    work = Submission(name, stem, items=download.take(name))
    if name in STARTERS.values():
        work.notes.append(f"{name} lies loose among the submissions, and names no student")
    return work
