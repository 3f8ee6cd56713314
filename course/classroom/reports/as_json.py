"""A class's results as JSON. Keys may be added, but never changed or removed."""

from dataclasses import asdict
from typing import Any

from course.classroom.reports.feedback import path_of
from course.classroom.results import ClassResult, Standing
from dealer.reports.as_json import FORMAT, result_to_json

_AS_THEY_ARE = "name id late rank bonus grade absence partners adjustments comment notes copying"


def class_to_json(results: ClassResult) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "layout": results.layout,
        "seed": results.seed,
        "games": results.games,
        "scheme": asdict(results.scheme) | {"late_penalty": results.late_penalty},
        "bonuses_provisional": results.provisional,
        "bonuses_within_noise": bool(results.close_calls),
        "close_calls": [
            {
                "ahead": call.ahead,
                "behind": call.behind,
                "difference": call.difference.value,
                "interval": call.difference.interval,
                "games_to_settle": call.difference.games_to_settle,
            }
            for call in results.close_calls
        ],
        "ignored": results.ignored,
        "warnings": results.warnings,
        "players": list(map(_player, results.standings)),
    }


def _player(standing: Standing) -> dict[str, Any]:
    return (
        result_to_json(standing.result)
        | {name: getattr(standing, name) for name in _AS_THEY_ARE.split()}
        | {"earned": standing.result.grade, "feedback": path_of(standing, "txt")}
        | {"report": path_of(standing, "html")}
    )
