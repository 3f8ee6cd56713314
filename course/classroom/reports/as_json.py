"""A class's results as JSON. Keys may be added, but never changed or removed."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from course.classroom.reports.feedback import path_of
from course.classroom.reports.staff import About
from course.classroom.results.places import Place
from course.classroom.results.standings import Results, Standing
from dealer.reports.as_json import FORMAT, result_to_json


def class_to_json(results: Results, about: About) -> dict[str, Any]:
    terms = results.terms
    close_calls = [
        {"ahead": ahead.names, "behind": behind.names, **asdict(ahead.lead)}
        for ahead, behind in pairwise(results.places)
        if ahead.lead and ahead.lead.verdict != "clear"
    ]
    return {
        "format": FORMAT,
        "layout": about.layout,
        "seed": terms.seed,
        "games": terms.lab.games,
        "scheme": asdict(terms.scheme) | {"late_penalty": terms.lab.late_penalty},
        "bonuses_provisional": results.provisional,
        "bonuses_within_noise": bool(close_calls),
        "close_calls": close_calls,
        "bonus_places": list(map(_place, results.bonus_places)),
        "ignored": about.ignored,
        "warnings": about.warnings,
        "players": list(map(_player, results.standings)),
    }


def _place(place: Place) -> dict[str, Any]:
    return {key: value for key, value in asdict(place).items() if key != "entrants"}


def _player(standing: Standing) -> dict[str, Any]:
    student = standing.student
    return result_to_json(standing.result) | {
        "name": student.person.name,
        "id": student.person.id,
        "late": standing.late,
        "rank": standing.rank,
        "bonus": standing.bonus,
        "no_place": standing.no_place,
        "grade": standing.grade,
        "would_earn": standing.would_earn,
        "absence": standing.absence,
        "partners": standing.partners,
        "adjustments": standing.adjustments,
        "comment": student.adjustment.comment,
        "notes": standing.notes,
        "copying": standing.copying,
        "earned": standing.result.grade,
        "feedback": path_of(standing, "txt"),
        "report": path_of(standing, "html"),
    }
