"""A class's standings: grades by the scheme, places, and bonuses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from dealer.grading.estimate import Interval
from dealer.grading.result import Result, graded
from dealer.grading.scheme import Measure, Scheme


class Student(Protocol):
    key: str


@dataclass(frozen=True, kw_only=True)
class Standing:
    key: str
    name: str
    id: str | None
    canvas: bool
    late: bool
    result: Result
    rank: int | None
    """Tied players share the best of their places. A failed run has none."""
    bonus: float


@dataclass(frozen=True, kw_only=True)
class ClassResult:
    seed: str
    games: int
    scheme: Scheme
    standings: tuple[Standing, ...]
    """Best first, then the failed runs."""
    bonuses_within_noise: bool
    ignored: tuple[str, ...]


def rank_class(
    students: Sequence[Student],
    ignored: Sequence[str],
    results: Mapping[str, Result],
    scheme: Scheme,
    seed: str,
    games: int,
) -> ClassResult:
    scores = {key: result.score(scheme.rank_by) for key, result in results.items()}
    ladder = sorted((score for score in scores.values() if score is not None), reverse=True)
    standings = []
    for each in students:
        score, rank, bonus = scores[each.key], None, 0.0
        if score is not None:
            rank = ladder.index(score) + 1
            bonus = scheme.bonus(rank, ladder.count(score))
        who = {name: getattr(each, name) for name in ("key", "name", "id", "canvas", "late")}
        result = graded(results[each.key], scheme)
        standings.append(Standing(**who, result=result, rank=rank, bonus=bonus))
    standings.sort(key=lambda standing: standing.rank or len(ladder) + 1)
    return ClassResult(
        seed=seed,
        games=games,
        scheme=scheme,
        standings=tuple(standings),
        bonuses_within_noise=_within_noise(standings[: len(ladder)], scheme.rank_by),
        ignored=tuple(ignored),
    )


def _within_noise(ranked: list[Standing], measure: Measure) -> bool:
    """Whether two neighbours who get different bonuses have intervals that overlap."""
    for ahead, behind in pairwise(ranked):
        if ahead.bonus != behind.bonus:
            upper, lower = _interval(ahead.result, measure), _interval(behind.result, measure)
            if not upper or not lower or upper[0] <= lower[1]:
                return True
    return False


def _interval(result: Result, measure: Measure) -> Interval | None:
    return result.review.skill_interval if measure == "skill" and result.review else result.interval
