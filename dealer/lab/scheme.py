"""How a score becomes a grade, and a place a bonus."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from dealer.lab.steps import Step

Measure = Literal["average", "skill"]
Ties = Literal["exact", "noise"]


@dataclass(frozen=True)
class Scheme:
    """A lab's grading, with each mark as a number. The defaults are the original lab's."""

    scale: tuple[tuple[float, float], ...] = ((16, 80), (18, 100))
    """Two or more (score, grade) marks, by rising score. A run without a grade may have none."""
    min_grade: float = 0
    grade_by: Measure = "average"
    rank_by: Measure = "average"
    bonuses: tuple[float, ...] = (100, 80, 60, 40, 20)
    step_marks: tuple[tuple[Step, float], ...] = ()
    """The least that a player gets for holding each of these steps."""
    note: str | None = None
    """Where the marks came from, if the user did not give them as numbers."""
    ties: Ties = "exact"
    """Who shares a place: those with the same score, or all whom the run cannot tell apart."""

    def grade(self, score: float) -> float:
        """Go straight between the marks, stop at the last, and go on below the first."""
        grade = self.scale[-1][1] if self.scale else self.min_grade
        for (low, low_grade), (high, high_grade) in pairwise(self.scale):
            if score < high:
                grade = low_grade + (score - low) * (high_grade - low_grade) / (high - low)
                break
        return round(float(max(grade, self.min_grade)), 6)

    def best_step_mark(self, earned: Collection[str]) -> tuple[Step, float] | None:
        """Give the step with the highest mark among those that are earned, and that mark."""
        marks = [(step, mark) for step, mark in self.step_marks if step in earned]
        return max(marks, key=lambda each: each[1], default=None)

    def bonus(self, rank: int, tied: int) -> float:
        """Give each of `tied` players at `rank` a share of the places that they cover."""
        return sum(self.bonuses[rank - 1 : rank - 1 + tied]) / tied


LAB = Scheme()
