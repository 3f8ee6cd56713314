"""Whose files are whose, in a folder or a zip: an LMS's download, or one entry per student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath

from course.lms import blackboard, brightspace, canvas, gradescope, moodle
from course.lms.submission import Download, Recognized, Submission, files_under, is_document, peek
from dealer.faults import InputError
from dealer.programs.items import Item, Refusal, list_folder, list_zip, open_zip
from dealer.programs.suffixes import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.starters import STARTERS

MAX_FILES = 200_000
MAX_STUDENTS = 5000
PLAIN = "one file or folder per student"

# No file system allows more. It also bounds the time that the patterns take over a name.
_LONGEST_NAME = 255
# Canvas is last, since many names hold two numbers.
_SYSTEMS = gradescope, moodle, blackboard, brightspace, canvas


@dataclass(frozen=True)
class Roster:
    submissions: list[Submission]
    ignored: list[str]
    """Loose documents, which are taken to be the instructor's."""
    layout: str
    notes: list[str]
    assignments: list[str]
    """What the files' names call the assignment, if they do."""


@contextmanager
def open_roster(path: Path, skip: Path, known: Collection[str] = ()) -> Iterator[Roster]:
    """The items can be read while this is open. `skip` is a folder that is no submission.

    `known` are the gradebook's ids, which settle a name that can be read in two ways.
    """
    with ExitStack() as stack:
        try:
            if path.is_dir():
                items = list_folder(path, MAX_FILES, skip)
            else:
                items = list_zip(stack.enter_context(open_zip(path, "it")), MAX_FILES)
        except Refusal as refusal:
            raise InputError(f"cannot read {path}: {refusal}") from None
        roster = _sort_out(_unwrapped(_by_top(items), zipped=not path.is_dir()), known)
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


def _claims(download: Download, known: Collection[str] = ()) -> dict[str, Recognized]:
    """By the LMS's name. No name is claimed twice."""
    left = {name: items for name, items in download.items() if len(name) <= _LONGEST_NAME}
    claims = {}
    for system in _SYSTEMS:
        if (claim := system.recognize(left, known)).submissions:
            claims[system.NAME] = claim
            left = {name: items for name, items in left.items() if name not in claim.names}
    return claims


def _unwrapped(download: Download, *, zipped: bool) -> Download:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    documents = {name: items for name, items in download.items() if _is_loose_document(items)}
    tops = download.keys() - documents.keys()
    if len(tops) != 1 or (top := min(tops)) == "..":
        return download
    inside = _by_top([item.at(*item.parts[1:]) for item in download[top] if item.parts[1:]])
    if not inside or _claims({top: download[top]}).keys() - {canvas.NAME}:
        return download
    bulk = gradescope.METADATA in inside or any(
        len(claim.names) > (name == canvas.NAME) for name, claim in _claims(inside).items()
    )
    if bulk or "submissions" in top.lower() or (zipped and not _is_one_project(inside)):
        return {**documents, **_unwrapped(inside, zipped=False)}
    return download


def _is_one_project(folder: Download) -> bool:
    """A class's folder may hold a loose starter too, but beside work that it does not use."""
    starters = [folder[name][0] for name in STARTERS.values() if name in folder]
    if not starters:
        return sum(map(len, folder.values())) == 1
    used = set(re.findall(r"\w+", b" ".join(map(peek, starters)).decode(errors="replace")))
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


def _sort_out(download: Download, known: Collection[str]) -> Roster:
    claims = _claims(download, known)
    found = [each for claim in claims.values() for each in claim.submissions]
    ignored = []
    for name in download.keys() - {name for claim in claims.values() for name in claim.names}:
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
        " and ".join(claims) or PLAIN,
        [note for claim in claims.values() for note in claim.notes],
        [title for claim in claims.values() for title in claim.assignments],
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
