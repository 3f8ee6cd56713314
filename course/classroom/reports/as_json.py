"""A class's results as JSON. Keys may be added, but never changed or removed."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from course.classroom.places import Place
from course.classroom.reports.feedback import path_of
from course.classroom.standings import ClassResult, Standing
from dealer.reports.as_json import FORMAT, result_to_json

_AS_THEY_ARE = (
    "name id late rank bonus no_place grade would_earn absence partners adjustments comment notes"
    " copying"
)


def class_to_json(results: ClassResult) -> dict[str, Any]:
    close_calls = [
        {"ahead": ahead.names, "behind": behind.names, **asdict(ahead.lead)}
        for ahead, behind in pairwise(results.places)
        if ahead.lead and ahead.lead.verdict != "clear"
    ]
    return {
        "format": FORMAT,
        "layout": results.layout,
        "seed": results.seed,
        "games": results.lab.games,
        "scheme": asdict(results.scheme) | {"late_penalty": results.lab.late_penalty},
        "bonuses_provisional": results.provisional,
        "bonuses_within_noise": bool(close_calls),
        "close_calls": close_calls,
        "bonus_places": list(map(_place, results.bonus_places)),
        "ignored": results.ignored,
        "warnings": results.warnings,
        "players": list(map(_player, results.standings)),
    }


def _place(place: Place) -> dict[str, Any]:
    return {key: value for key, value in asdict(place).items() if key != "runs"}


def _player(standing: Standing) -> dict[str, Any]:
    data = result_to_json(standing.result)
    data |= {name: getattr(standing, name) for name in _AS_THEY_ARE.split()}
    files = {"feedback": path_of(standing, "txt"), "report": path_of(standing, "html")}
    return data | {"earned": standing.result.grade} | files
