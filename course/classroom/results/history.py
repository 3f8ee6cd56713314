"""Each sender's attempts in order, and which of them were late.

The LMS's own attachment ids and times give the order, so it makes no difference which download
came first. Only where there are none is the attempt from the later download the newer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from math import inf
from typing import NamedTuple

from course.classroom.results.facts import Download, Facts, key_of
from course.lms.download import Attempt
from course.lms.export import ExportRow
from course.lms.people import Person


class Seen(NamedTuple):
    """An attempt, and the numbers of the first and the last download that showed it."""

    attempt: Attempt
    first: int
    last: int
    is_disputed: bool = False
    """Whether one download called it late and another did not."""


History = tuple[Seen, ...]
"""Attempts, with the newest last."""


def histories_of(downloads: Sequence[Download]) -> dict[Person, History]:
    """Gather each sender's attempts. The sender is named as in the newest."""
    repeated_names = {name for each in downloads for name in _repeated_names(each)}

    def identity(sender: Person) -> str:
        """Without an LMS, ann.zip follows ann.py, unless some download holds both."""
        name = sender.name.casefold()
        return sender.key if sender.lms or name in repeated_names else f"/{name}"

    seen = defaultdict(list)
    for download in downloads:
        for attempt in download.reading.attempts:
            for sender in attempt.senders:
                seen[identity(sender)].append(Seen(attempt, download.number, download.number))
    histories = {}
    for who, attempts in seen.items():
        history = in_order(attempts)
        newest = history[-1].attempt
        histories[next(each for each in newest.senders if identity(each) == who)] = history
    return histories


def in_order(attempts: Iterable[Seen]) -> History:
    """Put attempts in order, and join those that several downloads show."""
    by_download = sorted(attempts, key=lambda each: each.first)
    numbered: dict[tuple[int, str], Seen] = {}
    places: list[Seen | None] = []  # None keeps a place for one that has a number.
    for each in by_download:
        if each.attempt.order is not None:
            key = each.attempt.order, each.attempt.version
            places += [] if key in numbered else [None]
            numbered[key] = _joined(numbered.get(key, each), each)
        elif places and (before := places[-1]) and before.attempt.version == each.attempt.version:
            places[-1] = _joined(before, each)
        else:
            places.append(each)
    by_number = iter(sorted(numbered.values(), key=lambda each: (each.attempt.order, each.last)))
    return tuple(each or next(by_number) for each in places)


def with_lateness(
    history: History, facts: Facts, due: datetime | None, row: ExportRow | None
) -> History:
    """Fill in whether each attempt was late, as far as the downloads, exports and answers tell."""
    reports = [
        (report.after_download, report.late[row.lasting_key])
        for report in facts.lateness_reports
        if row and row.lasting_key in report.late
    ]
    timed = []
    for place, each in enumerate(history):
        replaced_in = history[place + 1].first if history[place + 1 :] else inf
        verdicts = (
            _by_the_clock(each.attempt.handed_in, due),
            each.attempt.late,
            _by_the_reports(reports, each.first, replaced_in),
            False if key_of(each.attempt) in facts.on_time else None,
        )
        late = next((verdict for verdict in verdicts if verdict is not None), None)
        timed.append(each._replace(attempt=replace(each.attempt, late=late)))
    return tuple(timed)


def as_staff_decided(attempts: Sequence[Attempt], late: bool | None) -> tuple[Attempt, ...]:
    """Apply the adjustment `Late`, and then what follows from the order of the attempts.

    `no` puts every attempt on time. `yes` leaves those that are known to be on time as they are.
    If all are, it overrules the LMS's times, or else makes only the last attempt late.
    """
    verdicts = [each.late for each in attempts]
    if late is False:
        verdicts = [False] * len(attempts)
    elif late and all(verdict is False for verdict in verdicts):
        verdicts = [each.order is not None or each is attempts[-1] for each in attempts]
    settled = []
    for place, (attempt, verdict) in enumerate(zip(attempts, verdicts, strict=True)):
        if verdict is None and False in verdicts[place:]:
            verdict = False
        elif verdict is None and (late or True in verdicts[:place]):
            verdict = True
        settled.append(attempt if verdict is attempt.late else replace(attempt, late=verdict))
    return tuple(settled)


def _repeated_names(download: Download) -> list[str]:
    senders = [each for attempt in download.reading.attempts for each in attempt.senders]
    uses = Counter(each.name.casefold() for each in senders if not each.lms)
    return [name for name, times in uses.items() if times > 1]


def _joined(earlier: Seen, later: Seen) -> Seen:
    """Join two sightings of one attempt. If they disagree on lateness, it is not known."""
    verdicts = {earlier.attempt.late, later.attempt.late} - {None}
    is_disputed = len(verdicts) > 1 or earlier.is_disputed
    late = verdicts.pop() if verdicts and not is_disputed else None
    return Seen(replace(later.attempt, late=late), earlier.first, later.last, is_disputed)


def _by_the_clock(handed_in: datetime | None, due: datetime | None) -> bool | None:
    """Compare two times. If only the attempt's has a zone, `due` is on this machine's clock."""
    if not (handed_in and due):
        return None
    return handed_in > (due.astimezone() if handed_in.tzinfo else due.replace(tzinfo=None))


def _by_the_reports(
    reports: Sequence[tuple[int, bool]], first: int, replaced_in: float
) -> bool | None:
    """Use what exports said of a student's latest attempt, each after some download.

    An attempt was on time if it or a later one was, and late if it or an earlier one was. If the
    exports say both of the newest, either one of them or the last download is out of date.
    """
    is_on_time = any(not late and after >= first for after, late in reports)
    is_late = any(late and after < replaced_in for after, late in reports)
    if is_on_time and is_late:
        return None if replaced_in == inf else False
    return is_late if is_on_time or is_late else None
