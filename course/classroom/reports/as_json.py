"""A class's results as JSON. Keys may be added, but never changed or removed."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from course.classroom.places import Lead, Place
from course.classroom.reports.feedback import path_of
from course.classroom.standings import ClassResult, Standing
from dealer.reports.as_json import FORMAT, result_to_json

_AS_THEY_ARE = (
    "name id late rank bonus no_place grade would_earn absence partners adjustments comment notes"
    " copying"
)


def class_to_json(results: ClassResult) -> dict[str, Any]:
    close_calls = [
        {"ahead": ahead.names, "behind": behind.names, **_lead(ahead.lead)}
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
    return {
        "rank": place.rank,
        "bonus": place.bonus,
        "names": place.names,
        "spread": place.spread and _lead(place.spread),
        "lead": place.lead and _lead(place.lead),
    }


def _lead(lead: Lead) -> dict[str, Any]:
    return {
        "difference": lead.difference.value,
        "interval": lead.difference.interval,
        "games_to_settle": lead.difference.games_to_settle,
        "verdict": lead.verdict,
    }


def _player(standing: Standing) -> dict[str, Any]:
    return (
        result_to_json(standing.result)
        | {name: getattr(standing, name) for name in _AS_THEY_ARE.split()}
        | {"earned": standing.result.grade, "feedback": path_of(standing, "txt")}
        | {"report": path_of(standing, "html")}
    )
