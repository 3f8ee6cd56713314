"""What a run came to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from dealer.faults import Blame, Ending, Status
from dealer.lab.scheme import LAB, Measure, Scheme
from dealer.record import Record
from dealer.score.estimate import Interval, PerGame
from protocol.rules import LAB_RULES, Rules

if TYPE_CHECKING:
    from dealer.check.findings import Check
    from dealer.score.review import SkillReview

_CHART_POINTS = 200


@dataclass(frozen=True, kw_only=True)
class StepMark:
    """A step's mark, which is a run's grade because its score earns less."""

    step: str
    grade: float
    play_grade: float
    """What the score alone would earn."""
    is_by_answers: bool
    """Whether the moves fall short of the step, and its right working keeps the mark."""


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
    """The games that ended on the target, whatever that is."""
    shuffles: int
    seed: str | None
    warnings: tuple[str, ...]
    review: SkillReview | None = None
    check: Check | None = None
    blame: Blame | None = None
    staff_advice: str | None = None
    """The option that would let a failed run go on. No student is shown it."""
    rules: Rules = LAB_RULES
    scheme: Scheme = LAB
    grade_note: str | None = None
    """Where the marks lie, or why the kit cannot judge the run."""
    step_mark: StepMark | None = None
    printed: str | None = None
    """In brief, what a player that finished its run wrote to stderr."""

    def score(self, measure: Measure) -> float | None:
        """Give the figure that a whole run is graded or ranked by."""
        if self.status != "ok":
            return None
        if measure == "skill":
            return self.review.skill if self.review else None
        return self.average


class Tally(PerGame):
    """The running count of a run's games, rewards and shuffles."""

    total: int

    def __init__(self) -> None:
        super().__init__()
        self.shuffles = 0
        self.rewards: Counter[int] = Counter()
        """How many games paid each reward."""

    def add_shuffle(self) -> None:
        super().add_shuffle()
        self.shuffles += 1

    def add_rewards(self, rewards: Sequence[int]) -> None:
        self.add_game(sum(rewards), len(rewards))
        self.rewards.update(rewards)


def result_of(player: str, record: Record) -> Result:
    """Work out the figures of a run, without a grade."""
    result = result_from_rewards(player, record.seed, record.rules, record.rewards(), record.ending)
    return replace(result, printed=record.printed or None)


def result_from_rewards(
    player: str, seed: str | None, rules: Rules, shuffles: Iterable[Sequence[int]], ending: Ending
) -> Result:
    """Work out the figures of a run from the rewards of each of its shuffles."""
    tally = Tally()
    for rewards in shuffles:
        tally.add_shuffle()
        tally.add_rewards(rewards)
    return Result(
        player=player,
        status=ending.status,
        error=ending.error,
        games=tally.games,
        total=tally.total,
        average=tally.mean if tally.games else None,
        interval=tally.interval(),
        grade=None,
        busts=tally.rewards[rules.bust],
        twenty_ones=tally.rewards[rules.exactly],
        shuffles=tally.shuffles,
        seed=seed,
        warnings=ending.warnings,
        blame=ending.blame,
        staff_advice=ending.staff_advice,
        rules=rules,
    )


def graded(result: Result, scheme: Scheme) -> Result:
    """Add a scheme's grade. A step that is earned gives at least its mark, whatever the score."""
    score = result.score(scheme.grade_by)
    if score is None:
        return replace(result, scheme=scheme, grade=None, grade_note=None, step_mark=None)
    play_grade = scheme.grade(score)
    mark = _step_mark(result.check, scheme, play_grade) if result.check else None
    grade = mark.grade if mark else play_grade
    return replace(result, scheme=scheme, grade=grade, grade_note=scheme.note, step_mark=mark)


def _step_mark(check: Check, scheme: Scheme, play_grade: float) -> StepMark | None:
    step, grade = scheme.best_step_mark(check.earned) or ("", play_grade)
    if grade <= play_grade:
        return None
    is_by_answers = step not in check.reached
    return StepMark(step=step, grade=grade, play_grade=play_grade, is_by_answers=is_by_answers)


class Point(NamedTuple):
    games: int
    average: float
    interval: Interval | None


class History(NamedTuple):
    """What a run's charts show: the average as it went, and how many games paid each reward."""

    points: list[Point]
    rewards: Counter[int]


def history_of(record: Record, games: int) -> History:
    """Gather the figures for the charts of a run that finished `games` games."""
    tally = Tally()
    points = []
    step = max(1, games // _CHART_POINTS)
    for rewards in record.rewards():
        tally.add_shuffle()
        for reward in rewards:
            tally.add_rewards([reward])
            if tally.games % step == 0 or tally.games == games:
                points.append(Point(tally.games, tally.mean, tally.interval()))
    return History(points, tally.rewards)
