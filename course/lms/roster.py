"""Whose files are whose, in a folder or a zip: an LMS's download, or one entry per student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath

from course.lms import blackboard, brightspace, canvas, gradescope, moodle
from course.lms.spreadsheet import Export
from course.lms.submission import Download, Recognized, Submission, files_under, is_document, peek
from dealer.faults import InputError
from dealer.handin.items import Item, Refusal, list_folder, list_zip, open_zip
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.starters import STARTERS
from protocol.text import decode_file

MAX_FILES = 200_000
MAX_STUDENTS = 5000
PLAIN = "one file or folder per student"

# No file system allows more. It also bounds the time that the patterns take over a name.
_LONGEST_NAME = 255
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
    """The class at `path`, whose files can be read while this is open.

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
        roster = _sort_out(_unwrapped(_by_top(items), zipped=not path.is_dir()), export)
        if not roster.submissions:
            raise InputError(f"there are no submissions in {path}")
        if len(roster.submissions) > MAX_STUDENTS:
            raise InputError(f"{path} holds more than the limit of {MAX_STUDENTS:,} submissions")
        yield roster


def _by_top(items: Sequence[Item]) -> Download:
    download = defaultdict(list)
    for item in items:
        download[item.parts[0]].append(item)
    return dict(download)


def _by_lms(download: Download, export: Export | None = None) -> dict[str, Recognized]:
    """The part of the download that each LMS named, which may be empty. No entry is in two."""
    left = {name: items for name, items in download.items() if len(name) <= _LONGEST_NAME}
    parts = {}
    for system in _SYSTEMS:
        part = parts[system.NAME] = system.recognize(left, export)
        left = {name: items for name, items in left.items() if name not in part.names}
    return parts


def _named_by_an_lms(download: Download) -> bool:
    """Whether an LMS named the entries. One name like Canvas's is no sign: many files have one."""
    return any(
        len(part.names) > 1 if lms == canvas.NAME else part.names
        for lms, part in _by_lms(download).items()
    )


def _unwrapped(download: Download, *, zipped: bool) -> Download:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    documents = {name: items for name, items in download.items() if _is_loose_document(items)}
    tops = download.keys() - documents.keys()
    if len(tops) != 1 or (top := min(tops)) == "..":
        return download
    inside = _by_top([item.at(*item.parts[1:]) for item in download[top] if item.parts[1:]])
    if not inside or _named_by_an_lms({top: download[top]}):
        return download
    is_class = "submissions" in top.lower() or _named_by_an_lms(inside)
    if is_class or (zipped and not _is_one_project(inside)):
        return {**documents, **_unwrapped(inside, zipped=False)}
    return download


def _is_one_project(folder: Download) -> bool:
    """Whether a folder is one student's. A class's may hold a loose starter, beside other work."""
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


def _sort_out(download: Download, export: Export | None) -> Roster:
    parts = _by_lms(download, export)
    found = [each for part in parts.values() for each in part.submissions]
    ignored = []
    for name in download.keys() - {name for part in parts.values() for name in part.names}:
        items = download[name]
        if _is_loose_document(items) or any(i.parts[1:] == ("saved", "class.json") for i in items):
            ignored.append(name)
        else:
            found += _plain(name, items)
    for person in (person for each in found for person in (each, *each.partners)):
        person.name = unicodedata.normalize("NFC", person.name)
    return Roster(
        sorted(found, key=lambda each: (each.name.casefold(), each.key)),
        sorted(ignored),
        " and ".join(lms for lms, part in parts.items() if part.submissions) or PLAIN,
        [note for part in parts.values() for note in part.notes],
        [title for part in parts.values() for title in part.assignments],
    )


def _plain(name: str, items: Sequence[Item]) -> list[Submission]:
    if name == "..":  # Each is refused by name when it is staged.
        return [Submission(path := "/".join(item.parts), path, items=[item]) for item in items]
    folder = any(item.parts[1:] or item.is_folder for item in items)
    stem = name if folder else PurePath(re.sub(r"(\.tar)\.\w+$|(\.\w+)\.txt$", r"\1\2", name)).stem
    found = Submission(name, stem, items=files_under(items, None))
    if name in STARTERS.values():
        found.notes.append(f"{name} lies loose among the submissions, and names no student")
    return [found]
