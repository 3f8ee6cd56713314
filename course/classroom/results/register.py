"""Everybody whom a download or the export lists, and whom each line of the adjustments means."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from course.classroom.results.adjustments import Adjustment
from course.lms.export import Export, ExportRow
from course.lms.matching import Match, Matcher
from course.lms.people import Person, PersonIndex
from dealer.faults import InputError
from protocol.text import quote


@dataclass(frozen=True, eq=False, kw_only=True)
class Listed:
    """A row of the export, a sender in a download, or the two together if they fit."""

    row: ExportRow | None = None
    sender: Person | None = None
    match: Match = field(default_factory=Match)
    rivals: tuple[Person, ...] = ()
    """The senders who fit this row, if several do."""

    @property
    def people(self) -> tuple[Person, ...]:
        """The student as the gradebook names them, and then as the download does."""
        is_their_own = not self.match.is_group or self.match.lacks_members
        return tuple(filter(None, (self.row, self.sender if is_their_own else None)))


@dataclass(frozen=True)
class Register:
    everybody: list[Listed]
    adjustments: dict[Listed, Adjustment]
    same_as: dict[Listed, Listed]


def register_of(
    senders: Collection[Person], export: Export | None, adjustments: Sequence[Adjustment]
) -> Register:
    matcher = Matcher(export.rows) if export else None
    matches = {each: matcher.match(each) if matcher else Match() for each in senders}
    rows = export.rows if export else ()
    register = _adjusted(_everybody(matches, rows), adjustments)
    if outvoted := set(_settled_rivals(register)):
        matches |= {each: Match(candidates=frozenset(matches[each].rows)) for each in outvoted}
        register = _adjusted(_everybody(matches, rows), adjustments)
    return register


def _everybody(matches: dict[Person, Match], rows: Sequence[ExportRow]) -> list[Listed]:
    """Give each row the sender who alone fits it, and list the other senders by themselves."""
    claims = defaultdict(list)
    for sender, match in matches.items():
        for row in match.rows:
            claims[row].append(sender)
    everybody = []
    for row in rows:
        # A loose file does not put in doubt whose work the LMS's own is.
        from_an_lms = [sender for sender in claims[row] if sender.lms]
        claims[row] = from_an_lms or claims[row]
        if len(claims[row]) == 1:
            (sender,) = claims[row]
            everybody.append(Listed(row=row, sender=sender, match=matches[sender]))
        elif claims[row] or not row.is_staff:
            everybody.append(Listed(row=row, rivals=tuple(claims[row])))
    placed = {each.sender for each in everybody}
    for sender, match in matches.items():
        if sender not in placed:
            unplaced = Match(
                candidates=match.candidates | set(match.rows), is_a_rival=bool(match.rows)
            )
            everybody.append(Listed(sender=sender, match=unplaced))
    return sorted(everybody, key=lambda each: (each.people[0].name.casefold(), each.people[0].key))


def _adjusted(everybody: list[Listed], adjustments: Sequence[Adjustment]) -> Register:
    """Find whom each adjustment is for, and whom it names under Same as."""
    known = [(person, each) for each in everybody for person in each.people]
    # A group is known by its name, but not by its id, which may be a student's too.
    groups = [(replace(e.sender, id=None), e) for e in everybody if e.sender and e.match.is_group]
    index = PersonIndex([*known, *groups] if adjustments else [])
    found: dict[Listed, Adjustment] = {}
    same_as: dict[Listed, Listed] = {}
    for each in adjustments:
        try:
            student = index.one(each.student, each.where, _has_a_row)
        except InputError as error:
            raise InputError(f"{error.cause}\nMend that line, or delete it.") from None
        if student in found:
            raise InputError(
                f"{each.where}: {quote(each.student)} is also in {found[student].where}. Put both"
                " on one line."
            )
        found[student] = each
        if each.same_as:
            named = index.one(each.same_as, each.where, _has_work, _has_a_row)
            same_as |= {student: named} if named is not student else {}
    return Register(everybody, found, same_as)


def _has_a_row(listed: Listed) -> bool:
    return bool(listed.row)


def _has_work(listed: Listed) -> bool:
    return bool(listed.sender)


def _settled_rivals(register: Register) -> Iterator[Person]:
    """Yield the senders who fit a row along with others, and whom the adjustments set apart."""
    with_own_line = {each.sender for each in register.adjustments if not each.row}
    for each in register.everybody:
        for rival in each.rivals:
            if rival in with_own_line or each in register.same_as:
                yield rival
