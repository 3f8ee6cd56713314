"""Who got what in the last results: to say what a command changes, and to find a disputed run."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course.classroom.results.standings import Results, Standing, Terms
from course.lms.people import Person
from dealer.lab.steps import Step
from dealer.reports.words import points
from protocol.text import printable


@dataclass(frozen=True, kw_only=True)
class RollEntry:
    label: str
    people: tuple[Person, ...]
    run: str | None = None
    """The fingerprint of the run that gave the grade."""
    grade: float | None = None
    bonus: float = 0
    newest_work: str | None = None
    """The fingerprint of their newest work: "" if they had none, and None if it is not known."""
    decision: str = ""
    """Those of their adjustments that staff made for that work."""


@dataclass(frozen=True, kw_only=True)
class Roll:
    scheme: dict[str, str] = field(default_factory=dict)
    """Each option that decides grades or bonuses, as it would be typed."""
    entries: tuple[RollEntry, ...] = ()
    last_step: Step = "3b"
    downloads_given: int = 0


def roll_of(results: Results, downloads_given: int) -> Roll:
    return Roll(
        scheme=scheme_as_options(results.terms),
        entries=tuple(map(_entry, results.standings)),
        last_step=results.terms.lab.steps[-1],
        downloads_given=downloads_given,
    )


def entries_of(results: Results, roll: Roll) -> dict[Standing, RollEntry]:
    """Find the entries of those students who have one."""
    known = {key: each for each in reversed(roll.entries) for key in _keys(each.people)}
    found = {}
    for standing in results.standings:
        if key := next(filter(known.__contains__, _keys(standing.student.people)), None):
            found[standing] = known[key]
    return found


def has_new_work(standing: Standing, entry: RollEntry) -> bool:
    return entry.newest_work not in (None, _newest_work(standing))


def decision_of(standing: Standing) -> str:
    """Write down those of a student's adjustments that set aside the work that they handed in."""
    student = standing.student
    adjustment = student.adjustment
    has_other_work = any(not each.has_only_documents for each in student.unused_attempts)
    is_unused = has_other_work and _newest_work(standing) != standing.run.fingerprint
    made = {
        "Grade": points(adjustment.grade),
        "Files": adjustment.files and adjustment.files.name,
        "Entry": adjustment.entry,
        "Same as": is_unused and adjustment.same_as,
    }
    return ", ".join(f"{heading} {value}" for heading, value in made.items() if value)


def changes_since(before: Roll, results: Results) -> list[str]:
    """Write a line for each change in the scheme, and in a student's grade or bonus."""
    scheme = scheme_as_options(results.terms)
    lines = [
        f"The scheme has changed: {option} was {value}, and is {scheme[option]}."
        for option, value in before.scheme.items()
        if scheme.get(option, value) != value
    ]
    entries = entries_of(results, before)
    for each in results.standings if before.entries else ():
        earlier = entries.get(each, RollEntry(label="", people=()))
        amounts = ("grade", earlier.grade, each.grade), ("bonus", earlier.bonus, each.bonus)
        if parts := [
            f"{what} {_points(old)} -> {_points(new)}"
            for what, old, new in amounts
            if _points(old) != _points(new)
        ]:
            lines.append(f"{each.label}{'' if each in entries else ' (new)'}: {', '.join(parts)}")
    still_here = set(entries.values())
    for gone in (each for each in before.entries if each not in still_here):
        had = f"grade {_points(gone.grade)}, bonus {_points(gone.bonus)}"
        lines.append(f"{gone.label}: no longer has a row (was {had})")
    return list(map(printable, lines))


def scheme_as_options(terms: Terms) -> dict[str, str]:
    scheme = terms.scheme
    return {
        "--scale": ",".join(f"{score:g}:{grade:g}" for score, grade in scheme.scale),
        "--min-grade": f"{scheme.min_grade:g}",
        "--grade-by": scheme.grade_by,
        "--rank-by": scheme.rank_by,
        "--bonuses": ",".join(f"{each:g}" for each in scheme.bonuses) or "none",
        "--ties": scheme.ties,
        "--late-penalty": f"{terms.lab.late_penalty:g}",
    }


def _entry(standing: Standing) -> RollEntry:
    people = standing.student.people
    return RollEntry(
        label=standing.label,
        people=tuple(Person(p.key, p.name, p.id, p.lms, p.aliases) for p in people),
        run=standing.run.fingerprint or None,
        grade=standing.grade,
        bonus=standing.bonus,
        newest_work=_newest_work(standing),
        decision=decision_of(standing),
    )


def _newest_work(standing: Standing) -> str:
    return standing.newest_run.fingerprint if standing.newest_run else ""


def _keys(people: Sequence[Person]) -> list[str]:
    """List each key that a roll may know a student by. A file's name may change its suffix."""
    return [each.key for each in people] + [f"{each.name}/{each.id}" for each in people]


def _points(amount: float | None) -> str:
    return points(amount) or "none"
