"""Read who handed in what and got what, in formats 1 to 3.

Format 3 has all of it in `saved/last/roll.json`. For formats 1 and 2, and where that file is
damaged, the rest is made up from `results.json`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from course.classroom.folder.store import DAMAGED, Store
from course.lms import canvas
from course.lms.people import Person
from dealer.lab.steps import Step
from dealer.reports.words import points


@dataclass(frozen=True)
class Written:
    """What the imports may have put in a student's two cells, with the latest last."""

    grade: tuple[str, ...] = ()
    bonus: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class OldEntry:
    label: str
    people: tuple[Person, ...]
    run: str | None = None
    """The key that the graded run is saved under."""
    grade: float | None = None
    bonus: float = 0
    written: Written = Written()
    version: str | None = None
    """It is "" for a student without work."""
    decision: str = ""
    on_time: bool = False
    keeps_place: bool = False
    present: bool = True


@dataclass(frozen=True, kw_only=True)
class OldWork:
    people: tuple[Person, ...]
    version: str = ""
    """Its files are in `saved/work/{version}.zip`, if they were kept."""
    late: bool
    timed: bool = True
    handed_in: datetime | None = None
    notes: tuple[str, ...] = ()
    doubt: str | None = None
    sources: str = ""
    """Its folder in `sources/`, which is all that formats 1 and 2 kept of its files."""
    fingerprint: str | None = None
    """That of its own saved run: "" if it has none, and None if that is not known."""
    refusal: str | None = None
    """Why it could not be started."""


@dataclass(frozen=True, kw_only=True)
class OldRoll:
    scheme: dict[str, str] = field(default_factory=dict)
    entries: tuple[OldEntry, ...] = ()
    last_step: Step = "3b"
    work: tuple[OldWork, ...] = ()
    column: str = ""
    out_of: float | None = None
    """What formats 1 and 2 took the column's maximum to be."""


def read_results(store: Store) -> dict[str, Any]:
    """Read results.json, which is missing if the first command was interrupted."""
    with suppress(OSError, *DAMAGED):
        results: dict[str, Any] = json.loads((store.out / "results.json").read_bytes())
        msgspec.convert(results["players"], list[dict[str, Any]])
        return results
    return {"players": []}


def read_roll(store: Store, results: dict[str, Any], run_keys: Collection[str]) -> OldRoll:
    roll = OldRoll()
    with suppress(OSError, *DAMAGED):
        data = store.read_json("last/roll.json")
        roll = msgspec.convert(data, OldRoll)
        if "format" in data:
            return roll
    with suppress(*DAMAGED):
        return _completed(roll, results, run_keys)
    return roll


def _completed(roll: OldRoll, results: dict[str, Any], run_keys: Collection[str]) -> OldRoll:
    players = results["players"]
    entries = list(roll.entries or (_entry_of(player, run_keys) for player in players))
    teams = defaultdict(list)
    for number, (entry, player) in enumerate(zip(tuple(entries), players, strict=False)):
        sender = entry.people[-1]
        is_missing = player.get("absence") == "missing"
        if not sender.key.startswith("row/") and not is_missing:
            teams[entry.run or sender.key].append((sender, player))
        # These formats imported the scale's own points.
        grade = points(entry.grade)
        set_grade = re.search(r"grade set to (\S+)", str(player.get("adjustments")))
        entries[number] = replace(
            entry,
            written=Written((grade,), (points(entry.bonus),)) if grade else Written(),
            version="" if is_missing else None,
            decision=f"Grade {set_grade[1]}" if set_grade else "",
            keeps_place=player["rank"] is not None,
        )
    work = []
    for key, team in teams.items():
        people = {person.key: person for person, _ in team}
        player = team[0][1]
        found = OldWork(
            people=tuple(sorted(people.values(), key=lambda person: person.key != key)),
            late=bool(player["late"]),
            sources=Path(player["feedback"]).stem,
            refusal=None if player.get("absence") else player["error"],
        )
        work.append(found)
    top_grade = float(results["scheme"]["scale"][-1][1])
    return replace(roll, entries=tuple(entries), work=tuple(work), out_of=top_grade)


def _entry_of(player: dict[str, Any], keys: Collection[str]) -> OldEntry:
    """Make a player's entry. Results lack the key of its run, which holds the id or the name."""
    name = player["name"]
    id = player["id"]
    fits = (k for k in keys if (k.endswith(f"/{id}") if id else name in (k, k.rpartition(".")[0])))
    key = next(fits, f"canvas/{id}" if id else name)
    lms = canvas.NAME if key.startswith("canvas/") else None
    person = {"key": key, "name": name, "id": id, "lms": lms}
    return msgspec.convert(player | {"label": name, "people": [person], "run": key}, OldEntry)
