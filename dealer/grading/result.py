"""What a run came to."""

from dataclasses import dataclass, replace

from dealer.errors import Status
from dealer.grading.estimate import Interval
from dealer.grading.review import Review
from dealer.grading.scheme import LAB, Measure, Scheme
from dealer.grading.tally import Tally
from dealer.run import Ending
from protocol.rules import BUST_REWARD, TWENTY_ONE_REWARD


@dataclass(frozen=True, kw_only=True)
class Result:
    """One run. The figures cover the games that were finished; only a whole run has a grade."""

    player: str
    status: Status
    error: str | None
    games: int
    total: int
    average: float | None
    interval: Interval | None
    grade: float | None
    busts: int
    twenty_ones: int
    shuffles: int
    seed: str | None
    warnings: tuple[str, ...]
    review: Review | None

    def score(self, measure: Measure) -> float | None:
        """What a whole run is graded or ranked by."""
        if self.status != "ok":
            return None
        if measure == "skill":
            return self.review.skill if self.review else None
        return self.average


def conclude(
    player: str,
    seed: str | None,
    tally: Tally,
    ending: Ending,
    review: Review | None = None,
    scheme: Scheme = LAB,
) -> Result:
    result = Result(
        player=player,
        status=ending.status,
        error=ending.error,
        games=tally.games,
        total=tally.total,
        average=tally.mean if tally.games else None,
        interval=tally.interval(),
        grade=None,
        busts=tally.rewards.get(BUST_REWARD, 0),
        twenty_ones=tally.rewards.get(TWENTY_ONE_REWARD, 0),
        shuffles=tally.shuffles,
        seed=seed,
        warnings=ending.warnings,
        review=review,
    )
    return graded(result, scheme)


def graded(result: Result, scheme: Scheme) -> Result:
    score = result.score(scheme.grade_by)
    return replace(result, grade=None if score is None else scheme.grade(score))
