"""A student's saved run, in each format that a release has written.

Format 2 holds the record, from which everything else is worked out again. Format 1 held only the
result. The readers raise KeyError, TypeError or ValueError for a damaged file.
"""

from base64 import b64decode, b64encode
from dataclasses import asdict, fields
from typing import Any

from dealer.game.ending import Ending
from dealer.game.record import Record
from dealer.grading.result import Result
from dealer.grading.review import Habit, Mistake, Review
from protocol.cards import VALUE_OF_RANK, Card
from protocol.rules import Rules

FORMAT = 2


def record_to_json(record: Record) -> dict[str, Any]:
    data = {name: getattr(record, name) for name in ("seed", "games", "moves")}
    hits = b64encode(record.hits).decode()
    return data | {"rules": asdict(record.rules), "ending": asdict(record.ending), "hits": hits}


def record_from_json(data: dict[str, Any]) -> Record:
    ending = Ending(**data["ending"] | {"warnings": tuple(data["ending"]["warnings"])})
    hits = b64decode(data["hits"], validate=True)
    plain = {name: data[name] for name in ("seed", "games", "moves")}
    return Record(**plain, rules=Rules(**data["rules"]), ending=ending, hits=hits)


def result_from_format_1(data: dict[str, Any]) -> Result:
    review: dict[str, Any] = _pick(Review, data) | {
        "habits": tuple(Habit(**habit) for habit in data["habits"]),
        "worst_moves": tuple(map(_mistake, data["worst_moves"])),
    }
    return Result(**_pick(Result, data | {"review": Review(**review)}))


def _pick(kind: type[Result | Review], data: dict[str, Any]) -> dict[str, Any]:
    values = {field.name: data[field.name] for field in fields(kind) if field.name in data}
    return {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}


def _mistake(data: dict[str, Any]) -> Mistake:
    hand = tuple(Card(r, suit, VALUE_OF_RANK[r]) for r, suit in map(str.split, data["hand"]))
    data = data | {"hand": hand, "left": (0, *data["left"].values())}
    return Mistake(**data)
