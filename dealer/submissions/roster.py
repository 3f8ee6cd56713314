"""Whose files are whose, in a folder or a zip: Canvas's naming, Moodle's, or one entry each."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from dealer.errors import InputError
from dealer.starters import STARTERS
from dealer.submissions.entry import CODE_SUFFIXES
from dealer.submissions.items import Item, Refusal, list_folder, list_zip, open_zip

MAX_FILES = 200_000
MAX_STUDENTS = 5000

_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)_"
    r"(?:(?P<attachment>[0-9]{1,18})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_RESUBMITTED = re.compile(r"(?:-[0-9]+)+(?=\.\w+$)")
# Loose files of these kinds are the instructor's, and are listed instead of graded.
_DOCUMENT = re.compile(
    r".*\.(txt|md|pdf|docx?|odt|rtf|html?|csv|xlsx?|json|log|png|jpe?g)|readme|licen[cs]e",
    re.IGNORECASE,
)


@dataclass
class Submission:
    key: str
    """Unique in the class, and the same in a later download."""
    name: str
    id: str | None = None
    canvas: bool = False
    late: bool = False
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Roster:
    submissions: list[Submission]
    ignored: list[str]


@contextmanager
def open_roster(path: Path, skip: Path) -> Iterator[Roster]:
    """The items can be read while this is open. `skip` is a folder that is no submission."""
    with ExitStack() as stack:
        try:
            if path.is_dir():
                items = list_folder(path, MAX_FILES, skip.resolve())
            else:
                items = list_zip(stack.enter_context(open_zip(path, "it")), MAX_FILES)
        except Refusal as refusal:
            raise InputError(f"cannot read {path}: {refusal}") from None
        roster = _sort_out(_unwrapped(items, zipped=not path.is_dir()))
        if not roster.submissions:
            raise InputError(f"there are no submissions in {path}")
        if len(roster.submissions) > MAX_STUDENTS:
            raise InputError(f"{path} holds more than the limit of {MAX_STUDENTS:,} submissions")
        yield roster


def _unwrapped(items: list[Item], *, zipped: bool) -> list[Item]:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    tops = {item.parts[0] for item in items}
    inside = [item.at(*item.parts[1:]) for item in items if item.parts[1:]]
    if len(tops) != 1 or not inside or _from_a_download(*tops) or ".." in tops:
        return items
    names = {item.parts[0] for item in inside}
    one_student = names & set(STARTERS.values()) or (len(names) == 1 and len(inside) == 1)
    if any(map(_from_a_download, names)) or (zipped and not one_student):
        return _unwrapped(inside, zipped=False)
    return items


def _from_a_download(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _sort_out(items: list[Item]) -> Roster:
    found: dict[str, Submission] = {}
    ignored = []

    def student(key: str, name: str, id: str | None = None) -> Submission:
        return found.setdefault(key, Submission(key, unicodedata.normalize("NFC", name), id))

    for item in sorted(items, key=_attachment_number):
        top, *rest = item.parts
        if match := _MOODLE.fullmatch(top):
            owner = student(f"moodle/{match['id']}", match["name"], match["id"])
            parts = [*filter(None, [match["file"]]), *rest]
        elif match := _CANVAS.fullmatch(top):
            owner = student(f"canvas/{match['id']}", match["name"], match["id"])
            owner.canvas = True
            owner.late |= bool(match["late"])
            parts = [_original_name(match["file"] or match["typed"]), *rest]
            _drop_superseded(owner, parts)
        elif top == "..":
            owner, parts = student("/".join(item.parts), "/".join(item.parts)), list(item.parts)
        elif rest or item.is_folder:
            owner, parts = student(top, top), rest
        elif _DOCUMENT.fullmatch(top):
            ignored.append(top)
            continue
        else:
            owner, parts = student(top, PurePath(top).stem), [top]
        if not item.is_folder:
            owner.items.append(item.at(*parts or [top]))
    return Roster(sorted(found.values(), key=lambda s: (s.name.casefold(), s.key)), ignored)


def _attachment_number(item: Item) -> int:
    match = _CANVAS.fullmatch(item.parts[0])
    return int(match["attachment"] or 0) if match else 0


def _original_name(name: str) -> str:
    """Canvas names a resubmitted Player.java Player-1.java, which would break imports."""
    return _RESUBMITTED.sub("", name) if name.lower().endswith((*CODE_SUFFIXES, ".zip")) else name


def _drop_superseded(owner: Submission, parts: list[str]) -> None:
    kept = [item for item in owner.items if list(item.parts) != parts]
    if len(kept) < len(owner.items):
        owner.notes.append(f"{'/'.join(parts)} was uploaded more than once; the latest was used")
    owner.items = kept
