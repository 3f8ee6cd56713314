"""Who is in a class, and which attempts are each student's once staff's adjustments are applied."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from course.classroom.results.adjustments import Adjustment, StaffCopy
from course.classroom.results.facts import Facts
from course.classroom.results.history import (
    History,
    Seen,
    as_staff_decided,
    histories_of,
    in_order,
    with_lateness,
)
from course.classroom.results.names import labels_of, stems_of
from course.classroom.results.register import Listed, register_of
from course.lms.download import Attempt, File
from course.lms.export import ExportRow
from course.lms.gradebook import Gradebook
from course.lms.matching import Match, is_anonymous, is_staff
from course.lms.people import Person, PersonIndex, plain_id
from dealer.faults import InputError
from protocol.text import quote

T = TypeVar("T")

NOT_IN_THE_GRADEBOOK = "not in the gradebook"


@dataclass(frozen=True, kw_only=True)
class TeamAdjustment:
    """The adjustments that hold for a whole team, on whichever member's line they stand."""

    late: bool | None = None
    entry: str = ""
    files: StaffCopy | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Student:
    """Somebody who gets a row in the results."""

    people: tuple[Person, ...]
    """The student as the gradebook names them, and then as the downloads do."""
    row: ExportRow | None
    match: Match
    label: str
    """Their name, with an id if a namesake needs telling apart."""
    stem: str
    """The name of their files in the results, without a suffix."""
    attempts: tuple[Attempt, ...]
    """Those that they are graded on, with the newest last."""
    unused_attempts: tuple[Attempt, ...]
    """Those of their own that are set aside, as they are graded on a partner's work."""
    lms_sender: Person | None
    """The student or their group, as the gradebook's LMS names them in a download."""
    lms_attempt: Attempt | None
    """That sender's newest attempt."""
    is_in_an_lms_group: bool
    adjustment: Adjustment
    team_adjustment: TeamAdjustment
    is_named_by_staff: bool
    """Whether the adjustments name them, under Student or under Same as."""
    note: str | None
    """For staff alone: how the row and the work were matched, or why they were not."""
    left_out: str | None
    """Why the student is not being graded, if they are not."""

    @property
    def person(self) -> Person:
        return self.people[0]


def enrol(
    facts: Facts, due: datetime | None, book: Gradebook | None, adjustments: Sequence[Adjustment]
) -> list[Student]:
    """List the class in the order of their names."""
    return _Enrolment(facts, due, book, adjustments).students()


def index_of(students: Sequence[Student]) -> PersonIndex[Student]:
    return PersonIndex((person, each) for each in students for person in each.people)


class _Enrolment:
    def __init__(
        self,
        facts: Facts,
        due: datetime | None,
        book: Gradebook | None,
        adjustments: Sequence[Adjustment],
    ) -> None:
        self._facts = facts
        self._due = due
        self._book = book
        self._histories = histories_of(facts.downloads)
        self._register = register_of(self._histories, book.export if book else None, adjustments)
        self._has_lms_names = any(sender.lms for sender in self._histories)
        self._is_anonymous = any(map(is_anonymous, self._histories))
        self._named = {*self._register.adjustments, *self._register.same_as.values()}
        self._sources = {each: self._source_of(each) for each in self._register.everybody}
        self._groups: dict[tuple[Listed, str], list[Seen]] = defaultdict(list)
        for each, source in self._sources.items():
            if each.sender and each.match.lacks_members:
                self._groups[source, each.sender.name] += self._histories[each.sender]

    def students(self) -> list[Student]:
        everybody = self._register.everybody
        sources = self._sources
        histories = {each: self._history_of(each) for each in everybody}
        teams = defaultdict(list)
        for each, history in histories.items():
            teams[history[-1].attempt.senders if history else sources[each]].append(each)
        decided: dict[Listed, TeamAdjustment] = {}
        for members in teams.values():
            decided |= dict.fromkeys(members, self._team_adjustment(members))

        without_a_row = set(self._without_a_row())
        listed = [each for each in everybody if each not in without_a_row]
        labels = labels_of(listed)
        stems = stems_of(listed)
        return [
            self._student(each, sources[each], histories[each], decided[each], labels, stems)
            for each in listed
        ]

    def _student(
        self,
        listed: Listed,
        source: Listed,
        history: History,
        team: TeamAdjustment,
        labels: Mapping[Listed, str],
        stems: Mapping[Listed, str],
    ) -> Student:
        adjustment = self._adjustment_of(listed)
        if listed not in self._register.same_as:  # Same as may name the student's own work.
            adjustment = replace(adjustment, same_as="")
        attempts = self._undropped(listed, history)
        if team.files and not attempts:
            attempts = [Attempt(senders=source.people[-1:], files=team.files.files)]
        if not attempts and (adjustment.entry or (adjustment.same_as and not history)):
            who = adjustment.same_as or adjustment.student
            raise InputError(f"{adjustment.where}: {quote(who)} has no work")
        used = {each.attempt.version for each in history}
        own = self._undropped(listed, self._own_history(listed))
        in_the_lms = self._as_the_lms_knows(listed, source)
        sender = in_the_lms.sender if in_the_lms else None
        return Student(
            people=listed.people,
            row=_with_the_lmss_id(listed),
            match=listed.match,
            label=labels[listed],
            stem=stems[listed],
            attempts=as_staff_decided(attempts, team.late),
            unused_attempts=tuple(each for each in own if each.version not in used),
            lms_sender=sender,
            lms_attempt=self._as_downloaded(in_the_lms)[-1].attempt if in_the_lms else None,
            is_in_an_lms_group=bool(in_the_lms and in_the_lms.match.is_group),
            adjustment=adjustment,
            team_adjustment=team,
            is_named_by_staff=listed in self._named,
            note=self._note(listed, has_work=bool(attempts)),
            left_out=self._why_left_out(listed),
        )

    def _adjustment_of(self, listed: Listed) -> Adjustment:
        return self._register.adjustments.get(listed, Adjustment())

    def _source_of(self, listed: Listed) -> Listed:
        """Follow `Same as` to whoever's own work it is."""
        where = self._adjustment_of(listed).where
        seen = set()
        while listed in self._register.same_as:
            if listed in seen:
                raise InputError(
                    f"{where}: Same as leads in a circle. Leave it empty for whoever handed in."
                )
            seen.add(listed)
            listed = self._register.same_as[listed]
        return listed

    def _own_history(self, listed: Listed) -> History:
        if not listed.sender:
            return ()
        return with_lateness(self._as_downloaded(listed), self._facts, self._due, listed.row)

    def _as_downloaded(self, listed: Listed) -> History:
        """List a sender's attempts. Canvas may file a group's under any of its members' ids."""
        assert listed.sender
        if listed.match.lacks_members:
            return in_order(self._groups[self._sources[listed], listed.sender.name])
        return self._histories[listed.sender]

    def _history_of(self, listed: Listed) -> History:
        if not (named := self._register.same_as.get(listed)):
            return self._own_history(listed)
        own = self._own_history(listed) if self._joins(listed) else ()
        return in_order([*own, *self._history_of(named)]) if own else self._history_of(named)

    def _joins(self, listed: Listed) -> bool:
        """Tell whether `Same as` names a loose file, which is then one more attempt of theirs."""
        named = self._register.same_as[listed]
        return self._is_no_student(named, listed) and not named.people[0].lms

    def _is_no_student(self, named: Listed, by: Listed) -> bool:
        """Tell whether what `Same as` names is only work, and not a partner with a row."""
        if self._book:
            return bool(by.row) and not named.row
        sender = named.people[0]
        is_a_namesake = sender.name.casefold() == by.people[0].name.casefold()
        return not sender.lms and (self._has_lms_names or is_a_namesake)

    def _without_a_row(self) -> Iterator[Listed]:
        """Yield the senders who were dropped, and the loose work that staff gave to a student."""
        register = self._register
        for listed, named in register.same_as.items():
            if self._is_no_student(named, listed) and named not in register.adjustments:
                yield named
        copies = {
            _content(each.files.files) for each in register.adjustments.values() if each.files
        }
        for each in register.everybody:
            if each.sender and not each.row:
                history = self._histories[each.sender]
                is_a_copy = _content(history[-1].attempt.files) in copies
                is_loose = not each.sender.lms and (self._book or self._has_lms_names)
                is_given_away = is_a_copy and is_loose and each not in register.adjustments
                if is_given_away or not self._undropped(each, history):
                    yield each

    def _undropped(self, listed: Listed, history: History) -> list[Attempt]:
        dropped_until = max(self._facts.dropped.get(person.key, 0) for person in listed.people)
        return [each.attempt for each in history if each.last > dropped_until]

    def _team_adjustment(self, members: Sequence[Listed]) -> TeamAdjustment:
        lines = list(map(self._adjustment_of, members))
        return TeamAdjustment(
            late=_agreed("Late", {line.where: line.late for line in lines}),
            entry=_agreed("Entry", {line.where: line.entry or None for line in lines}) or "",
            files=_agreed("Files", {line.where: line.files for line in lines}),
        )

    def _as_the_lms_knows(self, listed: Listed, source: Listed) -> Listed | None:
        """Find under whose name the gradebook's LMS holds work that this student can see."""
        lms = self._book.export.lms if self._book else None
        is_theirs_too = source.match.is_group or not source.row
        for each in (listed, source) if is_theirs_too else (listed,):
            if lms and each.sender and each.sender.lms == lms:
                return each
        return None

    def _note(self, listed: Listed, *, has_work: bool) -> str | None:
        if not listed.row:
            return NOT_IN_THE_GRADEBOOK if self._book and not self._is_anonymous else None
        if not has_work:
            return "the work is anonymous" if self._is_anonymous else None
        return "; ".join(filter(None, [listed.match.note, listed.row.caution])) or None

    def _why_left_out(self, listed: Listed) -> str | None:
        row = listed.row
        if (row and row.is_staff) or (listed.sender and is_staff(listed.sender)):
            return "this is an account of the staff's"
        if self._book and row and self._book.column.excuses(row):
            return "excused from the work, or not assigned it"
        return NOT_IN_THE_GRADEBOOK if self._book and not (row or self._is_anonymous) else None


def _agreed(heading: str, by_line: Mapping[str, T | None]) -> T | None:
    """Return the one value that a team's lines have under a heading, if they have any."""
    filled = {where: value for where, value in by_line.items() if value is not None}
    first = next(iter(filled), "")
    for where, value in filled.items():
        if value != filled[first]:
            raise InputError(
                f"{where}: {heading} holds for the whole team, and a partner has another in"
                f" {first}. Leave one of the two empty."
            )
    return filled.get(first)


def _content(files: Sequence[File]) -> frozenset[str]:
    return frozenset(file.checksum for file in files if not file.is_folder)


def _with_the_lmss_id(listed: Listed) -> ExportRow | None:
    """A spreadsheet saves 0042 as 42, and the import must have the id as the LMS wrote it."""
    row = listed.row
    sender = listed.sender
    if not (row and sender and sender.id and sender.lms == row.lms):
        return row
    if sender.id == row.id or plain_id(sender.id) != row.lasting_key:
        return row
    cells = {name: sender.id if cell == row.id else cell for name, cell in row.import_cells.items()}
    return replace(row, import_cells=cells)
