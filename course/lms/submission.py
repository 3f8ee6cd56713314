"""A piece of work, and the download from which each LMS's module takes the work that it named."""

import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from course.lms.people import Person
from course.lms.spreadsheet import ExportRow
from dealer.faults import Fault
from dealer.files import scratch_folder
from dealer.handin.items import UNREADABLE, Item
from dealer.handin.languages import CODE_SUFFIXES
from dealer.handin.source import archive_suffix, original_suffix
from dealer.handin.staging import stage

Entries = dict[str, list[Item]]
"""The items under each name at the top of a download."""

# No file system allows more. It also bounds the time that the patterns take over a name.
_LONGEST_NAME = 255
_DOCUMENT = re.compile(
    r".*\.(txt|md|pdf|docx?|odt|rtf|html?|[ct]sv|xlsx?|json|toml|log|png|jpe?g)|readme|licen[cs]e",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Submission(Person):
    """One piece of work, named after its first owner."""

    partners: list[Person] = field(default_factory=list)
    late: bool = False
    timed: bool = False
    """Whether it is known if the work was late."""
    handed_in: datetime | None = None
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Remarks on the files, which the student may read."""
    doubt: str | None = None
    """Why the files to grade cannot be told. Staff must name them."""
    mended: Path | None = None
    """Where the copy is that staff gave in place of the student's files."""
    entry: str = ""
    """The file that staff have said to start."""
    version: str = ""
    """A hash of the files that were handed in."""
    is_kept: bool = False
    """Whether it is from an earlier download."""
    run_only: bool = False
    """Whether the output folder lacks its files, so that only its saved run stands for it."""

    def hold_to(self, due: datetime) -> None:
        """Decide lateness. If only the work's time has a zone, `due` is this machine's time."""
        if self.handed_in:
            due = due.astimezone() if self.handed_in.tzinfo else due.replace(tzinfo=None)
            self.late, self.timed = self.handed_in > due, True

    def use_latest(self, attempts: Mapping[datetime, list[Item]]) -> None:
        """Take the last attempt, unless it only adds a report or a comment to an earlier one."""
        self.handed_in = latest = max(attempts)
        if len(attempts) > 1:
            with_code = (t for t in sorted(attempts)[::-1] if not only_documents(attempts[t]))
            self.handed_in = used = next(with_code, latest)
            which = "the latest" if used == latest else "the latest that holds code"
            self.notes.append(
                f"there were {len(attempts)} attempts; {which}, of {used:%Y-%m-%d %H:%M}, was used"
            )
        self.items = attempts[self.handed_in]


@dataclass
class Download:
    """A download that is being sorted out."""

    entries: Entries
    """Those that no LMS's module has taken yet."""
    rows: Sequence[ExportRow] = ()
    """The gradebook's, which settle names that can be read in two ways."""
    notes: list[str] = field(default_factory=list)
    assignments: list[str] = field(default_factory=list)
    """What the names call the assignment, if they do."""

    def named(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        names = [name for name in self.entries if len(name) <= _LONGEST_NAME]
        return [match for name in names if (match := pattern.fullmatch(name))]

    def take(self, name: str, rename: str | None = None) -> list[Item]:
        """Remove an entry. Return its files, with their top name replaced or else taken off."""
        top = (rename,) if rename else ()
        files = [item for item in self.entries.pop(name, ()) if not item.is_folder]
        return [item.at(*(*top, *item.parts[1:]) or item.parts) for item in files]

    def ids_from(self, lms: str) -> set[str | None]:
        return {row.id for row in self.rows if row.lms == lms}


def is_document(name: str) -> bool:
    """Tell whether a file is named as a report or data is. `my_player.py.txt` is code."""
    return bool(_DOCUMENT.fullmatch(name)) and original_suffix(name) not in CODE_SUFFIXES


def peek(item: Item, size: int = 2**16) -> bytes:
    """Read the start of a file, or nothing if it cannot be read. Staging will say why."""
    try:
        with item.open() if item.open else io.BytesIO() as file:
            return file.read(size)
    except UNREADABLE:
        return b""


def only_documents(items: Sequence[Item]) -> bool:
    """Tell whether an attempt holds no code, even in its archives. A damaged one may hold some."""
    others = [item for item in items if not is_document(item.parts[-1])]
    if others and all(archive_suffix(item.parts[-1]) for item in others):
        with suppress(Fault, OSError), scratch_folder() as folder:
            stage(others, folder)
            return all(is_document(path.name) for path in folder.rglob("*") if path.is_file())
    return not others
