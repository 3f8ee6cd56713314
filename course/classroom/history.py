"""Who got what in the last run: to list what a rerun changes, and to find a disputed run."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from course.classroom import formats
from course.classroom.results import Standing
from course.classroom.runs import Run
from course.classroom.store import DamagedRun, Store
from course.lms.people import Person, PersonIndex
from course.lms.students import Student
from course.lms.submission import Submission
from dealer.faults import InputError
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from dealer.lab.steps import Step
from dealer.record import Record
from dealer.reports import words
from protocol.text import printable

ROLL_FILE = "last/roll.json"


@dataclass(frozen=True, kw_only=True)
class RollEntry:
    """What one student got, and where their run is saved."""

    label: str
    people: tuple[Person, ...]
    run: str | None = None
    """The key that the graded run is saved under."""
    grade: float | None
    bonus: float
    present: bool = True
    """Those who drop out of a download stay on the roll, so that their runs can be shown."""


@dataclass(frozen=True)
class Roll:
    """Who got what in one run of `class`, and under which scheme."""

    scheme: dict[str, str]
    """Each option that decides grades or bonuses, as it would be typed."""
    entries: tuple[RollEntry, ...]
    last_step: Step = "3b"


def roll_of(
    standings: Mapping[Student, Standing],
    runs: Mapping[Submission, Run],
    scheme: Scheme,
    lab: Lab,
) -> Roll:
    entries = []
    for student, standing in standings.items():
        work = student.work
        is_saved = work and (runs[work].record or runs[work].reused)
        entries.append(
            RollEntry(
                label=standing.label,
                people=tuple(Person(p.key, p.name, p.id, p.lms, p.aliases) for p in student.people),
                run=work.key if work and is_saved else None,
                grade=standing.grade,
                bonus=standing.bonus,
            )
        )
    return Roll(_as_options(scheme, lab.late_penalty), tuple(entries), lab.steps[-1])


def last_roll(store: Store) -> Roll | None:
    with suppress(*formats.DAMAGED):
        return formats.read(Roll, json.loads(store.read(ROLL_FILE) or ""))
    return _from_results(store.out)


def updated_roll(before: Roll | None, now: Roll) -> tuple[list[str], str]:
    """A line for each thing that has changed, and the text of the roll to save."""
    lines, gone = [], {}
    if before:
        lines += [
            f"The scheme has changed: {option} was {was}, and is {now.scheme[option]}."
            for option, was in before.scheme.items()
            if now.scheme.get(option, was) != was
        ]
        earlier = {person.key: each for each in before.entries for person in each.people}
        gone = {id(each): each for each in before.entries}
        for entry in now.entries:
            was = next((earlier[key] for key in _keys(entry) if key in earlier), None)
            gone.pop(id(was), None)
            lines += _changes(entry.label, was, entry)
        for each in gone.values():
            if each.present:
                had = f"grade {_points(each.grade)}, bonus {_points(each.bonus)}"
                lines.append(f"{each.label}: no longer has a row (was {had})")
    kept = (replace(each, present=False, grade=None, bonus=0) for each in gone.values())
    roll = replace(now, entries=(*now.entries, *kept))
    return list(map(printable, lines)), json.dumps(asdict(roll))


def stored_run(out: Path, student: str) -> tuple[str, Record, Step]:
    """A student's name, the record of their graded run, and the last step that the lab checks."""
    store = Store(out)
    store.earlier()  # This refuses a folder in a newer format.
    if not (roll := last_roll(store)):
        raise InputError(f"{out} holds no graded class. Give the --out of a `class` that finished.")
    numbered = list(enumerate(roll.entries))
    present = PersonIndex((p, n) for n, each in numbered for p in each.people if each.present)
    everyone = PersonIndex((p, n) for n, each in numbered for p in each.people)
    directory = present if present.by_id(student) or present.by_name(student) else everyone
    entry = roll.entries[directory.one(student, "--student")]
    try:
        saved = store.load(entry.run) if entry.run else None
    except DamagedRun:
        raise InputError(f"the saved run of {entry.label} is damaged. Run `class` again.") from None
    if isinstance(saved, Record):
        return entry.label, saved, roll.last_step
    if entry.run is None:
        raise InputError(f"no run was played for {entry.label}; grades.csv says why")
    raise InputError(
        f"the moves of {entry.label} were not kept. `class` with --regrade plays the run again."
    )


def _keys(entry: RollEntry) -> list[str]:
    """Each key that an earlier roll may know this student by. Format 1 had only name and id."""
    return [each.key for each in entry.people] + [f"{p.name}/{p.id}" for p in entry.people]


def _changes(label: str, was: RollEntry | None, now: RollEntry) -> list[str]:
    before = (was.grade, was.bonus) if was else (None, 0)
    parts = [
        f"{what} {_points(old)} -> {_points(new)}"
        for what, old, new in zip(("grade", "bonus"), before, (now.grade, now.bonus), strict=True)
        if _points(old) != _points(new)
    ]
    who = label if was else f"{label} (new)"
    return [f"{who}: {', '.join(parts)}"] if parts else []


def _points(amount: float | None) -> str:
    return words.points(amount) or "none"


def _as_options(scheme: Scheme, late_penalty: float) -> dict[str, str]:
    return {
        "--scale": ",".join(f"{score:g}:{grade:g}" for score, grade in scheme.scale),
        "--min-grade": f"{scheme.min_grade:g}",
        "--grade-by": scheme.grade_by,
        "--rank-by": scheme.rank_by,
        "--bonuses": ",".join(f"{each:g}" for each in scheme.bonuses) or "none",
        "--ties": scheme.ties,
        "--late-penalty": f"{late_penalty:g}",
    }


def _from_results(out: Path) -> Roll | None:
    """The roll of a folder in format 1, from its results. They do not say where a run is saved."""
    with suppress(OSError, *formats.DAMAGED):
        data = json.loads((out / "results.json").read_bytes())
        entries = []
        for player in data["players"]:
            person = player | {"key": f"{player['name']}/{player['id']}"}
            entry = player | {"label": player["name"], "people": [person], "run": ""}
            entries.append(formats.read(RollEntry, entry))
        scheme = formats.read(Scheme, data["scheme"])
        return Roll(_as_options(scheme, data["scheme"].get("late_penalty", 0)), tuple(entries))
    return None
