"""The contest for the bonuses: who shares a place, and how sure the lead over the next one is.

Being too close to tell apart is not transitive, so `ties = "noise"` needs a rule for chains. To
join all close neighbours would let players in between tie a clearly better one to the crowd. To
test each player against the leader would often part equal players, as one test in twenty does. So a
group gets one test, of its best against its worst. If that fails, the group is cut where its scores
lie furthest apart, which is seldom between two equal players.

The handout lets a tie between hitting and standing go either way. One way can be a little better,
and a long run would show it, so players that differ in nothing else are kept together by rule.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from dealer.lab.scheme import Measure, Scheme
from dealer.lab.steps import Step
from dealer.record import Record
from dealer.score.comparison import (
    Difference,
    Shuffles,
    paired,
    rewards_by_shuffle,
    skill_by_shuffle,
)
from dealer.score.estimate import Interval
from dealer.score.result import Result

if TYPE_CHECKING:
    from dealer.answers import Answers

T = TypeVar("T")

LeadVerdict = Literal["clear", "noise", "same_step", "too_short"]
"""A lead is beyond noise; is within it; is between two runs that follow one step and only break its
ties differently; or is from runs with too few shuffles for an interval."""


@dataclass(frozen=True, eq=False)
class FinishedRun:
    """A run that takes part in the contest, with the names of all who get its bonus."""

    names: tuple[str, ...]
    result: Result
    record: Record | None
    """None if only the result was stored, as in format 1."""

    @property
    def step(self) -> Step | None:
        """The step whose moves it makes and no others, if that step leaves only ties open."""
        return self.result.check.plays_exactly if self.result.check else None


class Lead(NamedTuple):
    """By how much one run's score is above another's, and what that shows."""

    difference: Difference
    verdict: LeadVerdict


@dataclass(frozen=True, kw_only=True)
class Place:
    """One place in the contest, which several runs may share."""

    rank: int
    bonus: float
    """For each of the runs that share the place."""
    runs: int
    names: tuple[str, ...]
    spread: Lead | None
    """Its best run's lead over its worst, if their scores differ."""
    lead: Lead | None
    """Its worst run's lead over the best of the next place, if that has another bonus."""


def places_of(runs: Mapping[T, FinishedRun], scheme: Scheme, answers: Answers) -> dict[T, Place]:
    """The place of each run, best first."""
    scores = _Scores(scheme.rank_by, answers)
    groups = list(_groups(sorted(runs.values(), key=scores.of, reverse=True), scheme, scores))
    keys = {run: key for key, run in runs.items()}
    places: dict[T, Place] = {}
    rank = 1
    for group, below in zip(groups, [*groups[1:], []], strict=False):
        best, worst, bonus = group[0], group[-1], scheme.bonus(rank, len(group))
        bonus_drops = below and scheme.bonus(rank + len(group), len(below)) != bonus
        place = Place(
            rank=rank,
            bonus=bonus,
            runs=len(group),
            names=tuple(name for run in group for name in run.names),
            spread=scores.lead(best, worst) if scores.of(best) != scores.of(worst) else None,
            lead=scores.lead(worst, below[0]) if bonus_drops else None,
        )
        places |= {keys[run]: place for run in group}
        rank += len(group)
    return places


def _groups(
    ranked: Sequence[FinishedRun], scheme: Scheme, scores: _Scores
) -> Iterator[Sequence[FinishedRun]]:
    """The runs that share each place. Below the last bonus only equal scores do."""
    placed = 0
    if scheme.ties == "noise":
        chains = [ranked] if ranked else []  # The best is last.
        while chains and any(scheme.bonuses[placed:]):
            chain = chains.pop()
            cut = _widest_gap(chain, scores)
            if cut and scores.tell_apart(chain[0], chain[-1]):
                chains += [chain[cut:], chain[:cut]]
            else:
                yield chain
                placed += len(chain)
    for _, equal in groupby(ranked[placed:], key=scores.of):
        yield list(equal)


def _widest_gap(chain: Sequence[FinishedRun], scores: _Scores) -> int | None:
    """How many runs lie above the widest gap at which the chain may be cut, if there is one."""
    last_of_step = {run.step: number for number, run in enumerate(chain) if run.step}
    gaps, joined_until = {}, 0
    for number, (run, below) in enumerate(pairwise(chain)):
        if run.step:
            joined_until = max(joined_until, last_of_step[run.step])
        if number >= joined_until and (gap := scores.of(run) - scores.of(below)):
            gaps[number + 1] = gap
    return max(gaps, key=gaps.__getitem__, default=None)


class _Scores:
    """Compares runs by one measure. Dealing a run again is slow, so that is done only on demand."""

    def __init__(self, measure: Measure, answers: Answers) -> None:
        self._measure = measure
        self._answers = answers
        self._dealt: dict[tuple[int, bytes], Shuffles] = {}

    def of(self, run: FinishedRun) -> float:
        return run.result.score(self._measure) or 0

    def tell_apart(self, ahead: FinishedRun, behind: FinishedRun) -> bool:
        """Runs that are too short for an interval go by their scores alone."""
        # A lead that is twice what the two runs' own intervals ask for needs no pairing.
        rough = self._unpaired(ahead, behind)
        if rough.interval and rough.interval[0] > rough.value / 2:
            return True
        return self.lead(ahead, behind).verdict in ("clear", "too_short")

    def lead(self, ahead: FinishedRun, behind: FinishedRun) -> Lead:
        if ahead.record and behind.record:
            difference = paired(self._shuffles(ahead.record), self._shuffles(behind.record))
        else:
            difference = self._unpaired(ahead, behind)
        if ahead.step and ahead.step == behind.step:
            return Lead(difference, "same_step")
        if not (difference.interval or (self._interval(ahead) and self._interval(behind))):
            return Lead(difference, "too_short")
        return Lead(difference, "clear" if difference.is_settled else "noise")

    def _shuffles(self, record: Record) -> Shuffles:
        moves = record.moves, record.hits
        if moves not in self._dealt:
            if self._measure == "skill":
                self._dealt[moves] = skill_by_shuffle(record, self._answers)
            else:
                self._dealt[moves] = rewards_by_shuffle(record)
        return self._dealt[moves]

    def _unpaired(self, ahead: FinishedRun, behind: FinishedRun) -> Difference:
        """From the two runs' own intervals. It is settled only if they do not overlap."""
        upper, lower = self._interval(ahead), self._interval(behind)
        interval = upper and lower and (upper[0] - lower[1], upper[1] - lower[0])
        return Difference(self.of(ahead) - self.of(behind), interval, None)

    def _interval(self, run: FinishedRun) -> Interval | None:
        review = run.result.review
        return review.skill_interval if self._measure == "skill" and review else run.result.interval
