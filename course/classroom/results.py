"""A class's standings: places, bonuses, and which of those other cards could change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from dealer.grading.comparison import (
    Difference,
    Shuffles,
    paired,
    rewards_by_shuffle,
    skill_by_shuffle,
)
from dealer.grading.estimate import Interval
from dealer.grading.result import Result
from dealer.grading.scheme import Measure, Scheme
from dealer.record import Record

if TYPE_CHECKING:
    from player.solver.solution import Solution

T = TypeVar("T")

Absence = Literal["missing", "unmatched", "ungraded"]
"""Nothing was handed in; it is not known which work is theirs; or we failed to run it."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One student's row."""

    name: str
    label: str
    """The name, with an id if a namesake needs telling apart."""
    id: str | None
    canvas_id: str | None
    stem: str
    """For the names of their files. It is safe and distinct on any file system."""
    late: bool
    result: Result
    """Its grade is what the run earned."""
    absence: Absence | None
    grade: float | None
    """After penalties and adjustments."""
    rank: int | None
    """Ties share their best place. A run that failed or cannot win a bonus has none."""
    bonus: float
    partners: tuple[str, ...]
    adjustments: tuple[str, ...]
    comment: str
    notes: tuple[str, ...]
    """For staff alone, as `copying` is."""
    copying: tuple[str, ...]


class CloseCall(NamedTuple):
    """Those on two neighbouring places, whose bonuses differ by no more than noise explains."""

    ahead: tuple[str, ...]
    behind: tuple[str, ...]
    difference: Difference


@dataclass(frozen=True, kw_only=True)
class ClassResult:
    title: str
    layout: str
    seed: str
    games: int
    scheme: Scheme
    late_penalty: float
    standings: tuple[Standing, ...]
    """Best first, then those without a score."""
    places: int
    close_calls: tuple[CloseCall, ...]
    provisional: bool
    """Whether work that we failed to run could still take a bonus."""
    ignored: tuple[str, ...]
    warnings: tuple[str, ...] = ()


class Place(NamedTuple):
    rank: int
    bonus: float


def places_of(scores: Mapping[T, float], scheme: Scheme) -> dict[Place, list[T]]:
    """Who is on each place, best first. Those with the same score share the places they cover."""
    tied = defaultdict(list)
    for entrant, score in scores.items():
        tied[score].append(entrant)
    places, rank = {}, 1
    for score in sorted(tied, reverse=True):
        places[Place(rank, scheme.bonus(rank, len(tied[score])))] = tied[score]
        rank += len(tied[score])
    return places


class Contender(NamedTuple):
    """Those on one place, and the run of one of them."""

    names: tuple[str, ...]
    bonus: float
    result: Result
    record: Record | None


def close_calls(
    contenders: Sequence[Contender], measure: Measure, solution: Solution
) -> tuple[CloseCall, ...]:
    """`contenders` are best first. Only those next to a step in the bonuses are dealt again."""
    dealt: dict[int, Shuffles] = {}

    def shuffles(record: Record) -> Shuffles:
        if id(record) not in dealt:
            by_skill = measure == "skill"
            found = skill_by_shuffle(record, solution) if by_skill else rewards_by_shuffle(record)
            dealt[id(record)] = found
        return dealt[id(record)]

    calls = []
    for ahead, behind in pairwise(contenders):
        if ahead.bonus == behind.bonus:
            continue
        if ahead.record and behind.record:
            difference = paired(shuffles(ahead.record), shuffles(behind.record))
        else:
            difference = _unpaired(ahead.result, behind.result, measure)
        if not difference.is_settled:
            calls.append(CloseCall(ahead.names, behind.names, difference))
    return tuple(calls)


def _unpaired(ahead: Result, behind: Result, measure: Measure) -> Difference:
    """For a run whose moves were not kept. It is settled only if the intervals do not overlap."""
    upper, lower = _interval(ahead, measure), _interval(behind, measure)
    gap = (ahead.score(measure) or 0) - (behind.score(measure) or 0)
    return Difference(gap, upper and lower and (upper[0] - lower[1], upper[1] - lower[0]), None)


def _interval(result: Result, measure: Measure) -> Interval | None:
    return result.review.skill_interval if measure == "skill" and result.review else result.interval
