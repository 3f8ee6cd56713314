"""What a class folder stores, in each format that a release has written.

Format 1 held only each run's result. Format 2 holds its moves, from which all else is worked out
again. Format 3 adds what the player reported and printed, the work itself, what each import wrote,
and checksums of the given files. The readers raise one of DAMAGED for a file that is not as it was
written.
"""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict, is_dataclass
from functools import cache
from math import isfinite
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from course.classroom.settings import RememberedOptions, as_typed
from dealer.check.findings import Check
from dealer.faults import Ending
from dealer.record import Answer, Record
from dealer.score.result import Result
from dealer.score.review import SkillReview
from protocol.cards import DECK, RANKS
from protocol.replies import Working
from protocol.rules import Rules

T = TypeVar("T")

FORMAT = 3
DAMAGED = ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError
_CARDS = {f"{card.rank} {card.suit}": card for card in DECK}


def record_to_json(record: Record) -> dict[str, Any]:
    data = {name: getattr(record, name) for name in ("seed", "games", "moves", "printed")}
    hits = b64encode(record.hits).decode()
    data |= {"rules": asdict(record.rules), "ending": asdict(record.ending), "hits": hits}
    # The working of 1,500 games is about five times smaller for being compressed.
    reports = json.dumps([list(record.working.items()), list(map(asdict, record.answers))])
    data["reports"] = b64encode(zlib.compress(reports.encode())).decode()
    return data | {"checksum": _checksum(data)}


def record_from_json(data: dict[str, Any]) -> Record:
    if data["checksum"] != _checksum({key: data[key] for key in data.keys() - {"checksum"}}):
        raise ValueError("the record has been changed")
    working, answers = [], []
    if "reports" in data:
        working, answers = json.loads(zlib.decompress(b64decode(data["reports"])))
    return Record(
        rules=read(Rules, data["rules"]),
        seed=read(str, data["seed"]),
        games=read(int, data["games"]),
        ending=read(Ending, data["ending"]),
        moves=read(int, data["moves"]),
        hits=b64decode(data["hits"], validate=True),
        working=dict(read(tuple[tuple[int, Working], ...], working)),
        answers=read(tuple[Answer, ...], answers),
        printed=read(str, data.get("printed", "")),
    )


def options_from_json(data: dict[str, Any]) -> RememberedOptions:
    """Read the remembered options. An early format 2 has `late_penalty` as a number."""
    if (penalty := data.get("late_penalty")) is not None:
        data = {"over_lab": {"late_penalty": as_typed("late_penalty", penalty)}} | data
    return read(RememberedOptions, data)


def result_from_format_1(data: dict[str, Any]) -> Result:
    moves = [
        move
        | {
            "hand": [_CARDS[each] for each in move["hand"]],
            "left": [0, *(move["left"][r] for r in RANKS[:10])],
        }
        for move in data["worst_moves"]
    ]
    result = read(Result, data | {"review": read(SkillReview, data | {"worst_moves": moves})})
    figures = result.score("average"), result.score("skill"), data["luck"], data["optimum"]
    if result.status == "ok" and None in figures:
        raise ValueError("a finished run lacks a figure")
    return result


def read(kind: type[T], value: object) -> T:
    """A value of this type from its JSON, which is checked all the way down."""
    return cast(T, _read(kind, value))


def _read(kind: Any, value: Any) -> object:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):  # Always of one type and None.
        return None if value is None else _read(parts[0], value)
    if origin is Literal and value in parts:
        return value
    if origin is tuple and type(value) is list:
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(_read(*each) for each in zip(kinds, value, strict=True))
    if origin is dict and type(value) is dict:
        return {key: _read(parts[1], each) for key, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind) and type(value) is dict:
        return kind(**{key: _read(of, value[key]) for key, of in _types(kind) if key in value})
    if kind is Working:
        pairs = zip(_types(kind), value, strict=True)
        return Working._make(_read(of, each) for (_, of), each in pairs)
    if kind is float and type(value) in (int, float):
        if isfinite(value):
            return value
    elif type(value) is kind:
        return value
    raise TypeError(f"{value!r} is no {kind}")


@cache
def _types(kind: Any) -> list[tuple[str, Any]]:
    deferred = {"SkillReview": SkillReview, "Check": Check}  # Result imports them only as types.
    return list(get_type_hints(kind, localns=deferred).items())


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _checksum(data: dict[str, Any]) -> str:
    """Any string of bits is some run, so damage to the moves would otherwise change a grade."""
    return checksum(json.dumps(data, sort_keys=True).encode())[:16]
