"""A result as a JSON object, and back. Keys may be added, but never changed or removed."""

from dataclasses import asdict, fields
from typing import Any

from dealer.grading.result import Result
from dealer.grading.review import Habit, Mistake, Review
from protocol.cards import RANKS, VALUE_OF_RANK, VALUES, Card

FORMAT = 1


def result_to_json(result: Result) -> dict[str, Any]:
    data = {"format": FORMAT, **asdict(result)}
    data |= data.pop("review") or {}
    for move in data.get("worst_moves", ()):
        move["hand"] = [f"{card.rank} {card.suit}" for card in move["hand"]]
        move["left"] = {RANKS[value - 1]: move["left"][value] for value in VALUES}
    return data


def result_from_json(data: dict[str, Any]) -> Result:
    """Read a reviewed result. Raises KeyError, TypeError or ValueError if it is not one."""
    review: dict[str, Any] = _pick(Review, data) | {
        "habits": tuple(Habit(**habit) for habit in data["habits"]),
        "worst_moves": tuple(map(_mistake, data["worst_moves"])),
    }
    return Result(**_pick(Result, data | {"review": Review(**review)}))


def _pick(kind: type[Result | Review], data: dict[str, Any]) -> dict[str, Any]:
    values = {field.name: data[field.name] for field in fields(kind)}
    return {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}


def _mistake(data: dict[str, Any]) -> Mistake:
    hand = tuple(Card(r, suit, VALUE_OF_RANK[r]) for r, suit in map(str.split, data["hand"]))
    data = data | {"hand": hand, "left": (0, *data["left"].values())}
    return Mistake(**data)
