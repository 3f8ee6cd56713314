"""Whose files are whose, in a folder or a zip: Canvas's naming, Moodle's, or one entry each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from dealer.errors import InputError
from dealer.gradebook.canvas import as_submitted, uploads_among
from dealer.starters import STARTERS
from dealer.submissions.items import Item, Refusal, list_folder, list_zip, open_zip

MAX_FILES = 200_000
MAX_STUDENTS = 5000

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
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
    documents = [item for item in items if _is_document(item)]
    tops = {item.parts[0] for item in items if not _is_document(item)}
    inside = [item.at(*item.parts[1:]) for item in items if item.parts[1:]]
    top = min(tops, default="")
    if len(tops) != 1 or not inside or _MOODLE.fullmatch(top) or top == "..":
        return items
    names = {item.parts[0] for item in inside}
    one_student = names & set(STARTERS.values()) or len(inside) == 1
    download = any(map(_MOODLE.fullmatch, names)) or len(uploads_among(names)) > 1
    if download or "submissions" in top.lower() or (zipped and not one_student):
        return documents + _unwrapped(inside, zipped=False)
    return items


def _is_document(item: Item) -> bool:
    return len(item.parts) == 1 and not item.is_folder and bool(_DOCUMENT.fullmatch(item.parts[0]))


def _sort_out(items: list[Item]) -> Roster:
    found: dict[str, Submission] = {}
    uploads = uploads_among({item.parts[0] for item in items})
    uploaded = defaultdict(list)
    earlier_results = {item.parts[0] for item in items if item.parts[1:] == ("saved", "class.json")}
    ignored = set()

    def student(key: str, name: str, id: str | None = None) -> Submission:
        return found.setdefault(key, Submission(key, unicodedata.normalize("NFC", name), id))

    for item in items:
        top, *rest = item.parts
        if match := _MOODLE.fullmatch(top):
            owner = student(f"moodle/{match['id']}", match["name"], match["id"])
            parts = [*filter(None, [match["file"]]), *rest]
        elif upload := uploads.get(top):
            owner = student(f"canvas/{upload.user_id}", upload.student, upload.user_id)
            owner.canvas = True
            owner.late |= upload.late
            uploaded[owner.key].append((upload, item))
            continue
        elif _is_document(item) or top in earlier_results:
            ignored.add(top)
            continue
        elif top == "..":
            owner, parts = student("/".join(item.parts), "/".join(item.parts)), list(item.parts)
        elif rest or item.is_folder:
            owner, parts = student(top, top), rest
        else:
            owner, parts = student(top, PurePath(top).stem), [top]
        if not item.is_folder:
            owner.items.append(item.at(*parts or [top]))
    for key, files in uploaded.items():
        found[key].items, found[key].notes = as_submitted(files)
    return Roster(sorted(found.values(), key=lambda s: (s.name.casefold(), s.key)), sorted(ignored))
