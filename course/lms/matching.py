"""Find the rows of an export that each sender in a download may be.

An id decides, unless the name contradicts it. A name decides only where there is no id that the
export knows, and the download is not from the export's own LMS. Nothing is guessed.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from course.lms import blackboard, canvas, moodle
from course.lms.export import ExportRow
from course.lms.interface import SYSTEMS
from course.lms.people import Person, PersonIndex, plain_id, simplified

_WITH_OWN_NUMBERS = {system.NAME for system in SYSTEMS if system.NUMBERS_ITS_USERS}


@dataclass(frozen=True)
class Match:
    """Who a sender is in the gradebook."""

    rows: tuple[ExportRow, ...] = ()
    """The student's row, or the rows of a group's members. It is empty if nothing fits well."""
    candidates: frozenset[ExportRow] = frozenset()
    """If nothing fits well, those who may have handed the work in."""
    is_group: bool = False
    lacks_members: bool = False
    """Whether it is a group of which only one member is known."""
    is_a_rival: bool = False
    """Whether it fits a student well who has other work, so that staff must say which counts."""
    note: str | None = None


class Matcher:
    def __init__(self, rows: Sequence[ExportRow]) -> None:
        self._lms = rows[0].lms
        self._index = PersonIndex((row, row) for row in rows)
        self._words = {row: _words(row.name) for row in rows}
        self._groups: dict[str, dict[ExportRow, str]] = defaultdict(dict)
        for row in rows:
            for group in filter(simplified, row.groups):
                self._groups[simplified(group)][row] = group

    def match(self, sender: Person) -> Match:
        is_same_lms = bool(sender.lms) and sender.lms == self._lms
        by_id = self._by_id(sender)
        by_name = self._index.by_name(sender.name)
        if is_same_lms and not by_id & by_name and (members := self._members(sender.name)):
            return Match(members, is_group=True)
        if is_same_lms and sender.name == sender.id:  # A username is no name to check the id by.
            by_name = by_id
        if not by_id:
            return Match() if is_same_lms else self._match_by_name(sender, by_name)
        if len(by_id) == 1 and (by_id <= by_name if by_name else _may_be(sender, *by_id)):
            # Canvas files a group's work under the group's name and one member's id.
            is_group = sender.lms == canvas.NAME and not by_name
            return Match(tuple(by_id), is_group=is_group, lacks_members=is_group)
        return Match(candidates=by_id | by_name)

    def _match_by_name(self, sender: Person, by_name: frozenset[ExportRow]) -> Match:
        if len(by_name) != 1:
            words = _words(sender.name)
            similar = frozenset(row for row, theirs in self._words.items() if theirs & words)
            return Match(candidates=by_name or similar)
        if sender.lms in _WITH_OWN_NUMBERS:  # The name is all that there ever is to go by.
            return Match(tuple(by_name))
        return Match(tuple(by_name), note=f"matched to the gradebook by the name {sender.name}")

    def _members(self, name: str) -> tuple[ExportRow, ...]:
        """List the rows of the group that a download calls by this name."""
        rows = self._groups.get(simplified(name), {})
        if len(set(rows.values())) == 1:  # A download drops some of a name's punctuation.
            return tuple(rows)
        return tuple(row for row, group in rows.items() if group.replace("_", " ") == name)

    def _by_id(self, sender: Person) -> frozenset[ExportRow]:
        """Find the rows with one of a sender's ids. An LMS's own numbers count only within it."""
        is_same_lms = sender.lms == self._lms
        ids = set(map(plain_id, sender.aliases))
        if is_same_lms or sender.lms not in _WITH_OWN_NUMBERS:
            ids.add(plain_id(sender.id or sender.name))
        rows = self._index.by_id(*ids)
        if not sender.lms:  # A file may be named with any id.
            return frozenset(rows)
        if is_same_lms:
            return frozenset(row for row in rows if plain_id(row.id or "") in ids)
        if self._lms in _WITH_OWN_NUMBERS:
            return frozenset(row for row in rows if ids & set(map(plain_id, row.aliases)))
        return frozenset(rows)


def is_staff(sender: Person) -> bool:
    """Tell whether a sender is an account with which staff see the course as a student does."""
    if sender.lms == canvas.NAME:
        return canvas.is_test_student(sender.name)
    return any(map(blackboard.is_preview_user, (sender.name, sender.id or "")))


def is_anonymous(sender: Person) -> bool:
    return sender.lms == canvas.NAME and not sender.id


def _may_be(sender: Person, row: ExportRow) -> bool:
    """Tell whether somebody with a row's id, and a name that no row has, may be that student."""
    ours = _words(sender.name)
    theirs = _words(row.name)
    if ours <= theirs or theirs <= ours:
        return True
    if sender.lms == moodle.NAME:
        # The id may be a group's. Under anonymous grading, a row's name is `Participant {id}`.
        return simplified(row.name) in simplified(f"{sender.name}{sender.id}")
    # A student may mistype an id in another system, but an LMS does not.
    is_from_an_lms = sender.lms == row.lms or sender.lms in _WITH_OWN_NUMBERS
    return is_from_an_lms or any(map(_has_no_name, (sender, row)))


def _has_no_name(person: Person) -> bool:
    return not person.id or person.name in (person.id, *person.aliases)


def _words(name: str) -> set[str]:
    return set(map(simplified, re.split(r"[\s,-]+", name))) - {""}
