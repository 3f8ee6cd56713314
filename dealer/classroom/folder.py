"""The files that `slackjack class` leaves for the instructor."""

import hashlib
import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from dealer.files import write_atomically
from dealer.grading.ranking import ClassResult, Standing
from dealer.reports import as_csv, class_text
from dealer.reports.as_html import class_page
from dealer.reports.as_json import FORMAT, result_to_json

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def class_to_json(results: ClassResult) -> dict[str, Any]:
    files = _feedback_files(results)
    return {
        "format": FORMAT,
        "seed": results.seed,
        "games": results.games,
        "scheme": asdict(results.scheme),
        "bonuses_within_noise": results.bonuses_within_noise,
        "ignored": results.ignored,
        "players": [
            result_to_json(each.result)
            | {name: getattr(each, name) for name in ("name", "id", "late", "rank", "bonus")}
            | {"feedback": files[each.key]}
            for each in results.standings
        ],
    }


def write_class_folder(results: ClassResult, out: Path, assignment: str) -> None:
    files = _feedback_files(results)
    (out / "feedback").mkdir(exist_ok=True)
    earlier = _earlier_feedback(out)
    for stale in earlier - set(files.values()):
        (out / "feedback" / Path(stale).name).unlink(missing_ok=True)
    for each in results.standings:
        write_atomically(out / files[each.key], class_text.feedback(each, results))
    write_atomically(out / "results.json", json.dumps(class_to_json(results), indent=1) + "\n")
    write_atomically(out / "grades.csv", as_csv.grades_csv(results))
    if any(each.canvas for each in results.standings):
        write_atomically(out / "canvas.csv", as_csv.canvas_csv(results, assignment))
    elif earlier:
        (out / "canvas.csv").unlink(missing_ok=True)
    write_atomically(out / "report.html", class_page(results, assignment))


def _earlier_feedback(out: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        players = json.loads((out / "results.json").read_bytes())["players"]
        return {player["feedback"] for player in players}
    return set()


def _feedback_files(results: ClassResult) -> dict[str, str]:
    """Paths by key, which are safe and distinct on any file system."""
    stems = {each.key: _stem(each) for each in results.standings}
    uses = Counter(stem.casefold() for stem in stems.values())
    for key, stem in stems.items():
        if uses[stem.casefold()] > 1 or _WINDOWS_DEVICES.fullmatch(stem):
            stems[key] += "-" + hashlib.sha256(ascii(key).encode()).hexdigest()[:8]
    return {key: f"feedback/{stem}.txt" for key, stem in stems.items()}


def _stem(standing: Standing) -> str:
    name = re.sub(r"[^\w-]+", "_", standing.name).strip("_-")[:45] or "student"
    return f"{name}_{standing.id[:20]}" if standing.id else name
