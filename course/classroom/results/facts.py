"""What a class's folder has been given: downloads, exports and answers.

These are values. Each function here returns new facts, and none edits an attempt.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from course.lms.download import Attempt, Files, ReadFile, version_of
from course.lms.export import Export
from course.lms.reading import Reading, read_download
from dealer.faults import InputError
from protocol.text import listed, quote

MAX_SUBMISSIONS = 5000


@dataclass(frozen=True, kw_only=True)
class Download:
    number: int = 0
    """Downloads are numbered as they are given, and no number is used twice."""
    name: str
    files: Files = ()
    is_zip: bool = False
    saved_at: str = ""
    """When its newest file was saved."""
    reading: Reading = field(default_factory=lambda: Reading(attempts=()))
    read_with: str = ""
    """The checksum of the export that it was read with, which settles unclear names."""
    is_accepted: bool = False
    """Whether staff have said that it is right, so that nothing more is asked about it."""

    def __str__(self) -> str:
        return f"download {self.number} ({self.name})"


@dataclass(frozen=True, kw_only=True)
class LatenessReport:
    """What one export said about who was late."""

    export: str
    saved_at: float = 0
    after_download: int
    """How many downloads had been given when it came. It says nothing about later ones."""
    late: dict[str, bool]
    """By the lasting key of each row that tells."""


@dataclass(frozen=True, kw_only=True)
class Facts:
    downloads: tuple[Download, ...] = ()
    downloads_given: int = 0
    """That includes those that were taken back."""
    lateness_reports: tuple[LatenessReport, ...] = ()
    dropped: dict[str, int] = field(default_factory=dict)
    """By a student's key, the last download whose work no longer counts for them."""
    on_time: frozenset[str] = frozenset()
    """The keys of the attempts that staff have said were on time."""
    settled_runs: frozenset[str] = frozenset()
    """The fingerprints of runs whose choice of player stands, whatever our rules would choose."""
    settled_places: frozenset[tuple[str, str]] = frozenset()
    """The senders' keys and the fingerprints of work that competes for a bonus in any case."""


def key_of(attempt: Attempt) -> str:
    return f"{attempt.senders[0].key} {attempt.version}"


def with_download(facts: Facts, new: Download) -> Facts:
    """Add a download that has not been read yet, unless it is one that the folder has."""
    version = version_of(new.files)
    for known in facts.downloads:
        # Equal files that were saved at another time may be work that a student went back to.
        is_as_old = known.saved_at == new.saved_at or known is facts.downloads[-1]
        if is_as_old and known.files and version_of(known.files) == version:
            return facts
    number = facts.downloads_given + 1
    downloads = (*facts.downloads, replace(new, number=number))
    return replace(facts, downloads=downloads, downloads_given=number)


def with_readings(facts: Facts, read: ReadFile, export: Export | None, checksum: str) -> Facts:
    """Read the new downloads, and again those in which this export may settle a name."""
    downloads = []
    for each in facts.downloads:
        is_unread = not each.reading.attempts
        has_loose_files = any(not attempt.senders[0].lms for attempt in each.reading.attempts)
        is_unsettled = not each.read_with or (has_loose_files and each.read_with != checksum)
        if is_unread or (each.files and export and is_unsettled):
            reading = read_download(each.files, read, export, is_zip=each.is_zip)
            _check_size(reading, each.name)
            each = replace(each, reading=reading, read_with=checksum)
        downloads.append(each)
    return replace(facts, downloads=tuple(downloads))


def with_export(facts: Facts, export: Export, checksum: str, saved_at: float = 0) -> Facts:
    """Note who an export calls late. Only the latest counts again, and only if saved anew."""
    late = {row.lasting_key: row.late for row in export.rows if row.late is not None}
    reports = facts.lateness_reports
    is_known = any(each.export == checksum for each in reports)
    is_saved_anew = any(e.export == checksum and e.saved_at < saved_at for e in reports[-1:])
    if not late or (is_known and not is_saved_anew):
        return facts
    report = LatenessReport(
        export=checksum, saved_at=saved_at, after_download=facts.downloads_given, late=late
    )
    return replace(facts, lateness_reports=(*reports, report))


def taking_back(facts: Facts, names: Iterable[str]) -> Facts:
    unwanted = {_named(facts, name, "--take-back").number for name in names}
    return replace(facts, downloads=tuple(d for d in facts.downloads if d.number not in unwanted))


def accepting(facts: Facts, names: Iterable[str]) -> Facts:
    accepted = {_named(facts, name, "--accept").number for name in names}
    downloads = (
        replace(each, is_accepted=True) if each.number in accepted else each
        for each in facts.downloads
    )
    return replace(facts, downloads=tuple(downloads))


def dropping(facts: Facts, keys: Iterable[str]) -> Facts:
    return replace(facts, dropped=facts.dropped | dict.fromkeys(keys, facts.downloads_given))


def calling_on_time(facts: Facts, attempts: Iterable[Attempt]) -> Facts:
    return replace(facts, on_time=facts.on_time | set(map(key_of, attempts)))


def _named(facts: Facts, name: str, option: str) -> Download:
    """Find a download by its number, or by its name if no other has that."""
    found = [each for each in facts.downloads if str(each.number) == name]
    found = found or [each for each in facts.downloads if each.name == name]
    if len(found) != 1:
        known = listed(list(map(str, facts.downloads)), 50) or "no download"
        raise InputError(f"{option}: {quote(name)} is not one download. The folder has {known}.")
    return found[0]


def _check_size(reading: Reading, name: str) -> None:
    if not reading.attempts:
        raise InputError(f"there are no submissions in {name}")
    if len({attempt.senders for attempt in reading.attempts}) > MAX_SUBMISSIONS:
        raise InputError(f"{name} holds more than the limit of {MAX_SUBMISSIONS:,} submissions")
