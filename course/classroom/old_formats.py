"""Read what formats 1 and 2 stored in another way, and make up what they did not store."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from course.classroom import formats
from course.classroom.formats import DAMAGED, KeptWork, Roll, RollEntry, checksum, read
from course.lms import canvas
from course.lms.imports import Written
from dealer.lab.scheme import Scheme
from dealer.reports import words
from dealer.score.result import Result
from dealer.score.review import SkillReview
from protocol.cards import DECK, RANKS

_CARDS = {f"{card.rank} {card.suit}": card for card in DECK}


def result_from_format_1(data: dict[str, Any]) -> Result:
    moves = []
    for move in data["worst_moves"]:
        hand = [_CARDS[each] for each in move["hand"]]
        left = [0, *(move["left"][rank] for rank in RANKS[:10])]
        moves.append(move | {"hand": hand, "left": left})
    result = read(Result, data | {"review": read(SkillReview, data | {"worst_moves": moves})})
    figures = result.score("average"), result.score("skill"), data["luck"], data["optimum"]
    if result.status == "ok" and None in figures:
        raise ValueError("a finished run lacks a figure")
    return result


def feedback_files(out: Path) -> list[str]:
    """List the students' files from results.json, as format 1 kept no list of its outputs."""
    players = json.loads((out / "results.json").read_bytes())["players"]
    return [read(str, player["feedback"]) for player in players]


def roll_from_results(out: Path, roll: Roll | None) -> Roll:
    """Make a whole roll from results.json, and from the shorter roll of format 2 if there is one.

    Those formats imported the scale's own points, and kept no files but the sources.
    """
    results = json.loads((out / "results.json").read_bytes())
    players, scheme = results["players"], read(Scheme, results["scheme"])
    fingerprints = _fingerprints(out)
    roll = roll or Roll(
        scheme=formats.scheme_as_options(scheme, results["scheme"].get("late_penalty", 0)),
        entries=tuple(_entry_of(player, fingerprints) for player in players),
    )
    entries, teams = list(roll.entries), defaultdict(list)
    for number, (entry, player) in enumerate(zip(roll.entries, players, strict=False)):
        owner, is_missing = entry.people[-1], player.get("absence") == "missing"
        if not owner.key.startswith("row/") and not is_missing:
            teams[entry.run or owner.key].append((owner, player))
        grade, bonus = words.points(entry.grade), words.points(entry.bonus)
        entries[number] = replace(
            entry,
            written=Written((grade,), (bonus,)) if grade else Written(),
            version="" if is_missing else fingerprints.get(entry.run or ""),
            keeps_place=player["rank"] is not None,
        )
    work = []
    for key, team in teams.items():
        people, player = {person.key: person for person, _ in team}, team[0][1]
        kept = KeptWork(
            people=tuple(sorted(people.values(), key=lambda person: person.key != key)),
            version=fingerprints.get(key, ""),
            late=read(bool, player["late"]),
            timed=True,
            sources=Path(player["feedback"]).stem,
            refusal=None if player.get("absence") else player["error"],
        )
        work.append(kept)
    if (export := out / "saved/given/gradebook.csv").is_file():
        roll = replace(roll, export=checksum(export.read_bytes()), out_of=scheme.scale[-1][1])
    return replace(roll, entries=tuple(entries), work=tuple(work))


def _fingerprints(out: Path) -> dict[str, str]:
    """Return the fingerprint of each saved run that can be read, by the run's key."""
    found = {}
    for path in out.glob("saved/*.json"):
        with suppress(OSError, *DAMAGED):
            data = json.loads(path.read_bytes())
            found[read(str, data["key"])] = read(str, data["fingerprint"])
    return found


def _entry_of(player: dict[str, Any], keys: Iterable[str]) -> RollEntry:
    """Make a player's entry. Results lack the key of its run, which holds the id or the name."""
    name, id = player["name"], player["id"]
    fits = (k for k in keys if (k.endswith(f"/{id}") if id else name in (k, k.rpartition(".")[0])))
    key = next(fits, f"canvas/{id}" if id else name)
    lms = canvas.NAME if key.startswith("canvas/") else None
    person = {"key": key, "name": name, "id": id, "lms": lms}
    return read(RollEntry, player | {"label": name, "people": [person], "run": key})
