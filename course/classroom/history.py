"""The roll of who got what: to tell what a rerun changes, and to find a disputed run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from course.classroom.formats import KeptWork, Roll, RollEntry, scheme_as_options
from course.classroom.kept import plain_person
from course.classroom.questions import decision_of
from course.classroom.request import Inputs
from course.classroom.standings import ClassResult, Standing
from course.classroom.store import Store
from course.lms.imports import Age
from course.lms.people import Person, PersonIndex
from course.lms.students import Student
from dealer.faults import InputError
from dealer.lab.steps import Step
from dealer.record import Record
from dealer.reports import words
from protocol.text import printable


def entries_of(students: Iterable[Student], roll: Roll) -> dict[Student, RollEntry]:
    """Find the entries of those students who have one."""
    known = {key: each for each in reversed(roll.entries) for key in _keys(each.people)}
    found = {each: [known[k] for k in _keys(each.people) if k in known] for each in students}
    return {student: entries[0] for student, entries in found.items() if entries}


def _keys(people: Sequence[Person]) -> list[str]:
    """List each key that a roll may know a student by. A file's name may change its suffix."""
    return [each.key for each in people] + [f"{each.name}/{each.id}" for each in people]


def age_of_export(inputs: Inputs, before: Roll) -> Age:
    """Tell whether the gradebook's export is the one that the last roll was made with."""
    column = inputs.book.column.title if inputs.book else ""
    if inputs.export != before.export or before.column not in ("", column):
        return "new"
    return "same" if "gradebook" in inputs.request.given else "remembered"


def next_roll(before: Roll, results: ClassResult, inputs: Inputs, work: Iterable[KeptWork]) -> Roll:
    """Put the results on the roll, ahead of those who no longer have a row."""
    entries = [_entry(each, inputs.request.on_time) for each in results.standings]
    gone = [replace(each, present=False, grade=None, bonus=0) for each in _gone(before, results)]
    return Roll(
        scheme=scheme_as_options(results.scheme, results.lab.late_penalty),
        entries=(*entries, *gone),
        last_step=results.lab.steps[-1],
        work=tuple(work),
        export=inputs.export,
        column=inputs.book.column.title if inputs.book else "",
        out_of=before.out_of,
    )


def _entry(standing: Standing, on_time: bool) -> RollEntry:
    student, work, same = standing.student, standing.student.work, standing.same
    return RollEntry(
        label=student.label,
        people=tuple(map(plain_person, student.people)),
        run=work.key if work and (standing.run.record or standing.run.reused) else None,
        grade=standing.grade,
        bonus=standing.bonus,
        written=standing.written,
        version=work.version if work else "",
        decision=decision_of(student),
        on_time=on_time or bool(same and same.on_time),
        keeps_place=bool(same and same.keeps_place),
    )


def _gone(before: Roll, results: ClassResult) -> list[RollEntry]:
    """List the entries of those who no longer have a row."""
    still_here = {each.was for each in results.standings}
    return [each for each in before.entries if each not in still_here]


def changes_since(before: Roll, results: ClassResult) -> list[str]:
    """Write a line for each change in the scheme, and in a student's grade or bonus."""
    scheme = scheme_as_options(results.scheme, results.lab.late_penalty)
    lines = [
        f"The scheme has changed: {option} was {value}, and is {scheme[option]}."
        for option, value in before.scheme.items()
        if scheme.get(option, value) != value
    ]
    for each in results.standings if before.entries else ():
        was = each.was or RollEntry(label="", people=())
        amounts = ("grade", was.grade, each.grade), ("bonus", was.bonus, each.bonus)
        if parts := [
            f"{what} {_points(old)} -> {_points(new)}"
            for what, old, new in amounts
            if _points(old) != _points(new)
        ]:
            lines.append(f"{each.label}{'' if each.was else ' (new)'}: {', '.join(parts)}")
    for was in _gone(before, results):
        if was.present:
            had = f"grade {_points(was.grade)}, bonus {_points(was.bonus)}"
            lines.append(f"{was.label}: no longer has a row (was {had})")
    return list(map(printable, lines))


def _points(amount: float | None) -> str:
    return words.points(amount) or "none"


def stored_run(out: Path, student: str) -> tuple[str, Record, Step]:
    """Return a student's name, the record of their graded run, and the lab's last step."""
    store = Store(out)
    if not (roll := store.roll()).entries:
        raise InputError(f"{out} holds no graded class. Give the --out of a `class` that finished.")
    everyone = PersonIndex((p, each) for each in roll.entries for p in each.people)
    present = PersonIndex((p, each) for each in roll.entries for p in each.people if each.present)
    index = present if present.by_id(student) or present.by_name(student) else everyone
    entry = index.one(student, "--student")
    if entry.run is None:
        raise InputError(f"no run was played for {entry.label}; grades.csv says why")
    if (saved := store.run(entry.run)) and isinstance(saved.run, Record):
        return entry.label, saved.run, roll.last_step
    if not saved and store.has_run(entry.run):
        raise InputError(f"the saved run of {entry.label} is damaged. Run `class` again.")
    raise InputError(
        f"the moves of {entry.label} were not kept. `class` with --regrade plays the run again."
    )
