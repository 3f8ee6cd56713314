"""The contest for the bonuses: who shares a place, and how sure the lead over the next one is.

Being too close to tell apart is not transitive, so `ties = "noise"` needs a rule for chains. To
join all close neighbours would let players in between tie a clearly better one to the crowd. To
test each player against the leader would often part equal players, as one test in twenty does. So a
group gets one test, of its best against its worst. If that fails, the group is cut where its scores
lie furthest apart, which is seldom between two equal players.

The handout lets a tie between hitting and standing go either way. One way can be a little better,
and a long run would show it, so players that differ in nothing else are kept together by rule.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from course.classroom.runs import Run
from dealer.answers import Answers
from dealer.lab.scheme import Scheme
from dealer.lab.steps import Step
from dealer.record import Record
from dealer.score import comparison
from dealer.score.comparison import Difference, Shuffles
from dealer.score.estimate import Interval

LeadVerdict = Literal["clear", "noise", "same_step", "too_short"]
"""A lead is beyond noise; is within it; is between two runs that follow one step and only break its
ties differently; or is from runs with too few shuffles for an interval."""


@dataclass(frozen=True)
class Lead:
    """By how much one run's score is above another's, and what that shows."""

    difference: float
    interval: Interval | None
    games_to_settle: int | None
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


class Contest:
    """Compares finished runs by the scheme's measure, and gives them their places."""

    def __init__(self, scheme: Scheme, answers: Answers) -> None:
        self._scheme, self._answers = scheme, answers
        self._dealt: dict[tuple[int, bytes], Shuffles] = {}

    def places(self, names: Mapping[Run, Sequence[str]]) -> dict[Run, Place]:
        """Find the place of each run, best first. `names` says who gets its bonus."""
        groups = list(self._groups(sorted(names, key=self._score, reverse=True)))
        places: dict[Run, Place] = {}
        rank = 1
        for group, below in pairwise([*groups, []]):
            best, worst, bonus = group[0], group[-1], self._scheme.bonus(rank, len(group))
            bonus_drops = below and self._scheme.bonus(rank + len(group), len(below)) != bonus
            place = Place(
                rank=rank,
                bonus=bonus,
                runs=len(group),
                names=tuple(name for run in group for name in names[run]),
                spread=self._lead(best, worst) if self._score(best) != self._score(worst) else None,
                lead=self._lead(worst, below[0]) if bonus_drops else None,
            )
            places |= dict.fromkeys(group, place)
            rank += len(group)
        return places

    def _groups(self, ranked: list[Run]) -> Iterator[list[Run]]:
        """Yield the runs that share each place. Below the last bonus only equal scores do."""
        placed = 0
        chains = [ranked] if ranked and self._scheme.ties == "noise" else []  # The best is last.
        while chains and any(self._scheme.bonuses[placed:]):
            chain = chains.pop()
            if (cut := self._widest_gap(chain)) and self._tell_apart(chain[0], chain[-1]):
                chains += [chain[cut:], chain[:cut]]
            else:
                yield chain
                placed += len(chain)
        for _, equal in groupby(ranked[placed:], key=self._score):
            yield list(equal)

    def _widest_gap(self, chain: list[Run]) -> int | None:
        """Count the runs above the widest gap at which the chain may be cut, if there is one."""
        last_of_step = {_step(run): number for number, run in enumerate(chain)}
        gaps, joined_until = {}, 0
        for number, (run, below) in enumerate(pairwise(chain)):
            if _step(run):
                joined_until = max(joined_until, last_of_step[_step(run)])
            if number >= joined_until and (gap := self._score(run) - self._score(below)):
                gaps[number + 1] = gap
        return max(gaps, key=gaps.__getitem__, default=None)

    def _tell_apart(self, ahead: Run, behind: Run) -> bool:
        """Test a lead. Runs that are too short for an interval go by their scores alone."""
        # Pairing is slow, and a lead that is twice what the runs' own intervals ask needs none.
        rough = self._unpaired(ahead, behind)
        if rough.interval and rough.interval[0] > rough.value / 2:
            return True
        return self._lead(ahead, behind).verdict in ("clear", "too_short")

    def _lead(self, ahead: Run, behind: Run) -> Lead:
        difference = self._unpaired(ahead, behind)
        have_intervals = difference.interval is not None
        if ahead.record and behind.record:  # Format 1 kept no moves.
            difference = comparison.paired(*map(self._shuffles, (ahead.record, behind.record)))
        if _step(ahead) and _step(ahead) == _step(behind):
            return Lead(*difference, "same_step")
        if not (difference.interval or have_intervals):
            return Lead(*difference, "too_short")
        return Lead(*difference, "clear" if difference.is_settled else "noise")

    def _shuffles(self, record: Record) -> Shuffles:
        moves = record.moves, record.hits
        if moves not in self._dealt:
            if self._scheme.rank_by == "skill":
                self._dealt[moves] = comparison.skill_by_shuffle(record, self._answers)
            else:
                self._dealt[moves] = comparison.rewards_by_shuffle(record)
        return self._dealt[moves]

    def _unpaired(self, ahead: Run, behind: Run) -> Difference:
        """Compare two runs by their own intervals, which settle it only if they do not overlap."""
        upper, lower = self._interval(ahead), self._interval(behind)
        interval = upper and lower and (upper[0] - lower[1], upper[1] - lower[0])
        return Difference(self._score(ahead) - self._score(behind), interval, None)

    def _score(self, run: Run) -> float:
        return run.result.score(self._scheme.rank_by) or 0

    def _interval(self, run: Run) -> Interval | None:
        if self._scheme.rank_by == "skill" and run.result.review:
            return run.result.review.skill_interval
        return run.result.interval


def _step(run: Run) -> Step | None:
    """Return the step whose moves a run makes and no others, if that leaves only ties open."""
    return run.result.check.plays_exactly if run.result.check else None
