"""What a class's folder stores, and how that is read from JSON.

Format 1 held only each run's result. Format 2 holds its moves, from which all else is worked out
again. Format 3 adds what the player reported and printed, the work itself, what each import wrote,
and checksums of the given files. The readers raise one of DAMAGED for a file that is not as it was
written.
"""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from functools import cache
from math import isfinite
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from course.lms.imports import Written
from course.lms.people import Person
from dealer.check.findings import Check
from dealer.lab.scheme import Scheme
from dealer.lab.steps import Step
from dealer.record import Record, working_from_json
from dealer.score.review import SkillReview

T = TypeVar("T")

FORMAT = 3
DAMAGED = ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError


@dataclass(frozen=True, kw_only=True)
class RollEntry:
    """What one student got, and where their run is saved."""

    label: str
    people: tuple[Person, ...]
    run: str | None = None
    """The key that the graded run is saved under."""
    grade: float | None = None
    bonus: float = 0
    written: Written = field(default_factory=Written)
    version: str | None = None
    """The version of their work: "" if they had none, and None if it is not known."""
    decision: str = ""
    """Their Grade, Files and Entry in the adjustments, which were decided for that version."""
    on_time: bool = False
    """Whether --on-time was given for that version."""
    keeps_place: bool = False
    """Whether that version took a place under a release that let all work compete."""
    present: bool = True
    """Those who no longer have a row stay on the roll, so that their runs can be shown."""


@dataclass(frozen=True, kw_only=True)
class KeptWork:
    """One piece of work as its download gave it. Its files are in `saved/work/{version}.zip`."""

    people: tuple[Person, ...]
    version: str
    replaced: tuple[str, ...] = ()
    """The versions that were graded before this one."""
    download: str = ""
    late: bool
    timed: bool
    handed_in: str | None = None
    notes: tuple[str, ...] = ()
    doubt: str | None = None
    sources: str = ""
    """Its folder in `sources/`, which is all that formats 1 and 2 kept of its files."""
    fingerprint: str | None = None
    """The fingerprint of its saved run: "" if it has none, and None if that is not known."""
    refusal: str | None = None
    """Why it could not be started. That stands for its run if there is no copy of its files."""


@dataclass(frozen=True, kw_only=True)
class Roll:
    """Who got what the last time that the class was graded, and for which work."""

    scheme: dict[str, str]
    """Each option that decides grades or bonuses, as it would be typed."""
    entries: tuple[RollEntry, ...]
    last_step: Step = "3b"
    work: tuple[KeptWork, ...] = ()
    export: str = ""
    """A checksum of the gradebook's export."""
    column: str = ""
    out_of: float | None = None
    """The maximum that an earlier release took the column to have."""


def scheme_as_options(scheme: Scheme, late_penalty: float) -> dict[str, str]:
    return {
        "--scale": ",".join(f"{score:g}:{grade:g}" for score, grade in scheme.scale),
        "--min-grade": f"{scheme.min_grade:g}",
        "--grade-by": scheme.grade_by,
        "--rank-by": scheme.rank_by,
        "--bonuses": ",".join(f"{each:g}" for each in scheme.bonuses) or "none",
        "--ties": scheme.ties,
        "--late-penalty": f"{late_penalty:g}",
    }


def record_to_json(record: Record) -> dict[str, Any]:
    data = {name: getattr(record, name) for name in ("seed", "games", "moves", "printed")}
    hits = b64encode(record.hits).decode()
    data |= {"rules": asdict(record.rules), "ending": asdict(record.ending), "hits": hits}
    # The working of 1,500 games is about five times smaller for being compressed.
    reports = json.dumps([list(record.working.items()), list(map(asdict, record.answers))])
    data["reports"] = b64encode(zlib.compress(reports.encode())).decode()
    return data | {"checksum": _checksum_of_record(data)}


def record_from_json(data: dict[str, Any]) -> Record:
    if data["checksum"] != _checksum_of_record(data):
        raise ValueError("the record has been changed")
    working, answers = [], []
    if "reports" in data:
        working, answers = json.loads(zlib.decompress(b64decode(data["reports"])))
    unpacked = {
        "hits": b64decode(data["hits"]),
        "working": {move: working_from_json(each) for move, each in working},
        "answers": [each | {"working": working_from_json(each["working"])} for each in answers],
    }
    return read(Record, data | unpacked)


def _checksum_of_record(data: dict[str, Any]) -> str:
    """Any string of bits is some run, so damage to the moves would otherwise change a grade."""
    rest = {key: value for key, value in data.items() if key != "checksum"}
    return checksum(json.dumps(rest, sort_keys=True).encode())[:16]


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def read(kind: type[T], value: object) -> T:
    """Make a value of this type from its JSON, which is checked all the way down."""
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
    if origin in (dict, Mapping) and type(value) is dict:
        return {key: _read(parts[1], each) for key, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind) and type(value) is dict:
        return kind(**{key: _read(of, value[key]) for key, of in _types(kind) if key in value})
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
