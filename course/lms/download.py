"""A download's files, and the attempts that each LMS's module finds among them."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from course.lms.people import Person
from dealer.handin.languages import CODE_SUFFIXES
from dealer.handin.source import original_suffix

# No file system allows more. It also bounds the time that the patterns take over a name.
_LONGEST_NAME = 255
_DOCUMENT = re.compile(
    r".*\.(txt|md|pdf|docx?|odt|rtf|html?|[ct]sv|xlsx?|json|toml|log|png|jpe?g)|readme|licen[cs]e",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class File:
    """One file or folder of a download. Its content is kept apart, under its checksum."""

    parts: tuple[str, ...]
    size: int = 0
    checksum: str = ""
    """Empty for a folder, for what is refused, and for a file that is too large to keep."""
    refusal: str | None = None
    """Why it will not be unpacked, as in "is a link"."""
    is_folder: bool = False
    guessed_name: bool = False
    """Its zip did not say how the name is encoded, so any accents in it may be wrong."""

    def at(self, *parts: str) -> "File":
        return replace(self, parts=parts)


Files = tuple[File, ...]
ReadFile = Callable[[File], bytes]
"""Gives a file's content, which is empty if the file has no checksum."""
Entries = dict[str, list[File]]
"""The files under each name at the top of a download."""


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """The files that a student or a team handed in at one time."""

    senders: tuple[Person, ...]
    """Whose it is, as the download names them. A sender may be a group."""
    files: Files
    order: int | None = None
    """A later attempt has a higher number. It is None where the download does not tell."""
    handed_in: datetime | None = None
    late: bool | None = None
    """None while it is not known."""
    notes: tuple[str, ...] = ()
    """Remarks on the files, which the student may read."""
    doubt: str | None = None
    """Why the files to grade cannot be told, so that staff must name them."""
    feedback_name: str = ""
    """The name by which the LMS knows this attempt in an upload of feedback."""
    feedback_file: File | None = None
    """The student's file whose name the LMS puts on the feedback, if it does that."""
    saved_run: str = ""
    """The fingerprint of the run that stands for this attempt, if its files were not kept."""

    @cached_property
    def version(self) -> str:
        """A checksum of its files, which is the same however they were packed."""
        return self.saved_run or version_of(self.files)

    @property
    def has_only_documents(self) -> bool:
        return not self.saved_run and all(is_document(file.parts[-1]) for file in self.files)


@dataclass
class Unsorted:
    """The part of a download that no LMS's module has taken yet, and what those have noticed."""

    entries: Entries
    read: ReadFile
    roster: Sequence[Person] = ()
    """The students in the gradebook's export, who settle names that can be read in two ways."""
    groups: frozenset[str] = frozenset()
    """The names of the groups in that export."""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """What can be read in two ways, each as a sentence that says what would settle it."""
    titles: set[str] = field(default_factory=set)
    """What the files' names call the assignment."""
    numbers: set[str] = field(default_factory=set)
    """The LMS's number for the assignment, where the files' names hold one."""

    def named(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        names = [name for name in self.entries if len(name) <= _LONGEST_NAME]
        return [match for name in names if (match := pattern.fullmatch(name))]

    def take(self, name: str, rename: str | None = None) -> list[File]:
        """Remove an entry. Return its files, with their top name replaced or else taken off."""
        top = (rename,) if rename else ()
        files = [file for file in self.entries.pop(name, ()) if not file.is_folder]
        return [file.at(*(*top, *file.parts[1:]) or file.parts) for file in files]

    def ids_from(self, lms: str) -> set[str | None]:
        return {person.id for person in self.roster if person.lms == lms}


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def version_of(files: Sequence[File]) -> str:
    listing = [(f.parts, f.size, f.checksum, f.refusal) for f in files if not f.is_folder]
    return checksum(ascii(sorted(listing, key=lambda each: each[0])).encode())


def order_of(time: datetime) -> int:
    """Turn a time without a zone into a number that rises with it."""
    return int(f"{time:%Y%m%d%H%M%S}")


def is_document(name: str) -> bool:
    """Tell whether a file is named as a report or data is. `my_player.py.txt` is code."""
    return bool(_DOCUMENT.fullmatch(name)) and original_suffix(name) not in CODE_SUFFIXES
