"""Who got what in the last run: to tell what a rerun changes, and to find a disputed run."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from course.classroom import formats
from course.classroom.kept import KeptWork
from course.classroom.store import DamagedRun, Store
from course.lms import canvas
from course.lms.imports import Written
from course.lms.people import Person, PersonIndex
from course.lms.students import Student
from dealer.faults import InputError
from dealer.lab.scheme import Scheme
from dealer.lab.steps import Step
from dealer.record import Record
from dealer.reports import words
from protocol.text import printable

_FILE = "last/roll.json"


@dataclass(frozen=True, kw_only=True)
class RollEntry:
    """What one student got, and where their run is saved."""

    label: str
    people: tuple[Person, ...]
    run: str | None = None
    """The key that the graded run is saved under."""
    grade: float | None = None
    bonus: float = 0
    written: Written = Written()  # noqa: RUF009
    version: str | None = None
    """That of their work: "" if they had none, and None if it is not known."""
    decision: str = ""
    """Their Grade, Files and Entry in the adjustments, which were decided for that version."""
    on_time: bool = False
    """Whether --on-time was given for that version."""
    keeps_place: bool = False
    """Whether that version took a place under a release that let all work compete."""
    present: bool = True
    """Those who no longer have a row stay on the roll, so that their runs can be shown."""


@dataclass(frozen=True)
class Roll:
    """Who got what in one run of `class`, and under which scheme."""

    scheme: dict[str, str]
    """Each option that decides grades or bonuses, as it would be typed."""
    entries: tuple[RollEntry, ...]
    last_step: Step = "3b"
    work: tuple[KeptWork, ...] = ()
    export: str = ""
    """A checksum of the gradebook's export."""
    column: str = ""
    out_of: float | None = None
    """The maximum that an earlier release took the column to have."""

    def entries_of(self, students: Iterable[Student]) -> dict[Student, RollEntry]:
        """Find the entries of those students who have one."""
        known = {key: each for each in reversed(self.entries) for key in _keys(each.people)}
        found = {each: [known[k] for k in _keys(each.people) if k in known] for each in students}
        return {student: entries[0] for student, entries in found.items() if entries}

    def save(self, store: Store) -> None:
        store.write(_FILE, json.dumps({"format": formats.FORMAT, **asdict(self)}))


def last_roll(store: Store) -> Roll:
    """Read the roll, which is empty in a new folder. An old or damaged one is made up again."""
    roll = None
    with suppress(*formats.DAMAGED):
        data = json.loads(store.read(_FILE) or "")
        roll = formats.read(Roll, data)
        if "format" in data:
            return roll
    with suppress(OSError, *formats.DAMAGED):
        return _from_results(json.loads((store.out / "results.json").read_bytes()), roll, store)
    return roll or Roll({}, ())


def next_roll(
    before: Roll, now: Roll, was: Mapping[Student, RollEntry], students: Iterable[Student]
) -> tuple[Roll, list[str]]:
    """Return the roll to save, and a line for each change. `now` has the students' entries."""
    lines = [
        f"The scheme has changed: {option} was {value}, and is {now.scheme[option]}."
        for option, value in before.scheme.items()
        if now.scheme.get(option, value) != value
    ]
    for student, entry in zip(students, now.entries, strict=True):
        lines += _changes(entry.label, was.get(student), entry) if before.entries else []
    still_here = set(map(id, was.values()))
    gone = [each for each in before.entries if id(each) not in still_here]
    for each in gone:
        if each.present:
            had = f"grade {_points(each.grade)}, bonus {_points(each.bonus)}"
            lines.append(f"{each.label}: no longer has a row (was {had})")
    kept = (replace(each, present=False, grade=None, bonus=0) for each in gone)
    return replace(now, entries=(*now.entries, *kept)), list(map(printable, lines))


def stored_run(out: Path, student: str) -> tuple[str, Record, Step]:
    """A student's name, the record of their graded run, and the last step that the lab checks."""
    store = Store(out)
    store.earlier()  # This refuses a folder in a newer format.
    if not (roll := last_roll(store)).entries:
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


def _keys(people: Sequence[Person]) -> list[str]:
    """List each key that a roll may know a student by. A file's name may change its suffix."""
    return [each.key for each in people] + [f"{each.name}/{each.id}" for each in people]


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


def as_options(scheme: Scheme, late_penalty: float) -> dict[str, str]:
    return {
        "--scale": ",".join(f"{score:g}:{grade:g}" for score, grade in scheme.scale),
        "--min-grade": f"{scheme.min_grade:g}",
        "--grade-by": scheme.grade_by,
        "--rank-by": scheme.rank_by,
        "--bonuses": ",".join(f"{each:g}" for each in scheme.bonuses) or "none",
        "--ties": scheme.ties,
        "--late-penalty": f"{late_penalty:g}",
    }


def _from_results(data: dict[str, Any], roll: Roll | None, store: Store) -> Roll:
    """Make a full roll from results.json, and from the roll of format 2 if there is one.

    Those formats imported the scale's own points, and kept no files but the sources.
    """
    saved, scheme = store.fingerprints(), formats.read(Scheme, data["scheme"])
    players, export = data["players"], store.read("given/gradebook.csv")
    roll = roll or Roll(
        as_options(scheme, data["scheme"].get("late_penalty", 0)),
        tuple(_entry_of(player, saved) for player in players),
    )
    entries, teams = list(roll.entries), defaultdict(list)
    for number, (entry, player) in enumerate(zip(roll.entries, players, strict=False)):
        owner = entry.people[-1]
        if not owner.key.startswith("row/") and player.get("absence") != "missing":
            teams[entry.run or owner.key].append((owner, player))
        grade, bonus = words.points(entry.grade), words.points(entry.bonus)
        entries[number] = replace(
            entry,
            written=Written((grade,), (bonus,)) if grade else Written(),
            version="" if player.get("absence") == "missing" else saved.get(entry.run or ""),
            keeps_place=player["rank"] is not None,
        )
    work = [
        KeptWork(
            people=tuple(sorted({p.key: p for p, _ in team}.values(), key=lambda p: p.key != key)),
            version=saved.get(key, ""),
            late=formats.read(bool, team[0][1]["late"]),
            timed=True,
            sources=Path(team[0][1]["feedback"]).stem,
            refusal=None if team[0][1].get("absence") else team[0][1]["error"],
        )
        for key, team in teams.items()
    ]
    out_of = scheme.scale[-1][1] if export else None
    used = formats.checksum(export) if export else ""
    return replace(roll, entries=tuple(entries), work=tuple(work), export=used, out_of=out_of)


def _entry_of(player: dict[str, Any], saved: Iterable[str]) -> RollEntry:
    """Results do not say where a run is saved, but its key holds the id or the file's name."""
    name, id = player["name"], player["id"]
    fits = (k for k in saved if (k.endswith(f"/{id}") if id else name in (k, k.rpartition(".")[0])))
    key = next(fits, f"canvas/{id}" if id else name)
    lms = canvas.NAME if key.startswith("canvas/") else None
    person = {"key": key, "name": name, "id": id, "lms": lms}
    return formats.read(RollEntry, player | {"label": name, "people": [person], "run": key})
