"""A run as a class's folder stores it, in JSON."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from course.lms.download import checksum
from dealer.faults import Ending
from dealer.record import Answer, Record
from dealer.score.estimate import Interval
from dealer.score.result import Result
from dealer.score.review import SkillReview
from protocol.replies import Working
from protocol.rules import Rules


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What a run was played under that may change during a term. A limit of None is no limit."""

    timeout: float | None
    time_limit: float | None
    memory: int | None
    packages: tuple[str, ...] | None


@dataclass(frozen=True, kw_only=True)
class SavedRun:
    player: str
    """The file that was started."""
    conditions: Conditions
    played: Record | Result
    """A Result stands for a run whose moves were not kept."""


@dataclass(frozen=True, kw_only=True)
class Moves:
    """The fields of a Record, with its working and answers packed into `reports`."""

    rules: Rules
    seed: str
    games: int
    ending: Ending
    moves: int
    hits: bytes
    printed: str = ""
    reports: str = ""


@dataclass(frozen=True, kw_only=True)
class Figures:
    """The fields of a Result that do not depend on a scale."""

    seed: str
    ending: Ending
    games: int
    total: int
    average: float | None
    interval: Interval | None
    busts: int
    twenty_ones: int
    shuffles: int
    review: SkillReview


@dataclass(frozen=True, kw_only=True)
class _Stored:
    player: str
    conditions: Conditions
    moves: Moves | None = None
    figures: Figures | None = None


def to_json(run: SavedRun) -> dict[str, Any]:
    stored = _Stored(player=run.player, conditions=run.conditions)
    if isinstance(run.played, Record):
        stored = replace(stored, moves=_moves_of(run.played))
    else:
        stored = replace(stored, figures=_figures_of(run.played))
    data: dict[str, Any] = msgspec.to_builtins(stored)
    return {"run": data, "checksum": checksum_of(data)}


def from_json(data: dict[str, Any]) -> SavedRun:
    # Any string of bits is some run, so damage to the moves would otherwise change a grade.
    if data["checksum"] != checksum_of(data["run"]):
        raise ValueError("the run has been changed")
    stored = msgspec.convert(data["run"], _Stored)
    played: Record | Result
    if stored.moves:
        played = record_of(stored.moves, unpacked(stored.moves.reports))
    elif stored.figures:
        played = result_of(stored.player, stored.figures)
    else:
        raise ValueError("the run is empty")
    return SavedRun(player=stored.player, conditions=stored.conditions, played=played)


def checksum_of(data: object) -> str:
    return checksum(json.dumps(data, sort_keys=True).encode())[:16]


def unpacked(reports: str) -> Any:
    """Read the JSON of a run's working and answers."""
    return json.loads(zlib.decompress(b64decode(reports))) if reports else [[], []]


def record_of(moves: Moves, reports: object) -> Record:
    working, answers = msgspec.convert(reports, tuple[list[tuple[int, Working]], list[Answer]])
    fields = {name: value for name, value in vars(moves).items() if name != "reports"}
    return Record(**fields, working=dict(working), answers=tuple(answers))


def result_of(player: str, figures: Figures) -> Result:
    fields = {name: value for name, value in vars(figures).items() if name != "ending"}
    return Result(player=player, grade=None, **fields, **vars(figures.ending))


def _moves_of(record: Record) -> Moves:
    # The working of 1,500 games is about five times smaller for being compressed.
    reports = json.dumps(msgspec.to_builtins([list(record.working.items()), record.answers]))
    return Moves(
        rules=record.rules,
        seed=record.seed,
        games=record.games,
        ending=record.ending,
        moves=record.moves,
        hits=record.hits,
        printed=record.printed,
        reports=b64encode(zlib.compress(reports.encode())).decode(),
    )


def _figures_of(result: Result) -> Figures:
    return Figures(
        seed=result.seed or "",
        ending=Ending(
            result.status, result.error, result.warnings, result.staff_advice, result.blame
        ),
        games=result.games,
        total=result.total,
        average=result.average,
        interval=result.interval,
        busts=result.busts,
        twenty_ones=result.twenty_ones,
        shuffles=result.shuffles,
        review=result.review or SkillReview(),
    )
