"""The contest for the bonuses: who shares a place, and how sure the lead over the next one is.

Being too close to tell apart is not transitive, so `ties = "noise"` needs a rule for chains. To
join all close neighbours would let players in between tie a clearly better one to the crowd. To
test each player against the leader would often part equal players, as one test in twenty does. So a
group gets one test, of its best against its worst. If that fails, the group is cut where its scores
lie furthest apart, which is seldom between two equal players.

The handout lets a tie between hitting and standing go either way. One way can be a little better,
and a long run would show it, so players that differ in nothing else are kept together by rule.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from course.classroom.results.run import Run
from dealer.lab.scheme import Scheme
from dealer.lab.steps import Step
from dealer.record import Record
from dealer.score import comparison
from dealer.score.comparison import Difference, Shuffles
from dealer.score.estimate import Interval

LeadVerdict = Literal["clear", "noise", "same_step", "too_short"]
"""A lead is beyond noise; is within it; is between two runs that follow one step and only break its
ties differently; or is from runs with too few shuffles for an interval."""


@dataclass(frozen=True, eq=False)
class Entrant:
    """A student or a team in the contest."""

    run: Run
    names: tuple[str, ...]


@dataclass(frozen=True)
class Lead:
    """By how much one run's score is above another's, and what that shows."""

    difference: float
    interval: Interval | None
    games_to_settle: int | None
    verdict: LeadVerdict


@dataclass(frozen=True, kw_only=True)
class Place:
    """One place in the contest, which several entrants may share."""

    rank: int
    bonus: float
    """For each of the entrants who share the place."""
    entrants: int
    names: tuple[str, ...]
    spread: Lead | None
    """Its best run's lead over its worst, if their scores differ."""
    lead: Lead | None
    """Its worst run's lead over the best of the next place, if that has another bonus."""


class Contest:
    """Compares finished runs by the scheme's measure, and gives them their places."""

    def __init__(self, scheme: Scheme, shuffles_of: Callable[[Record], Shuffles]) -> None:
        """`shuffles_of` gives a run's score in each shuffle, by the scheme's measure."""
        self._scheme = scheme
        self._shuffles_of = shuffles_of

    def places(self, entrants: Sequence[Entrant]) -> dict[Entrant, Place]:
        """Find the place of each entrant, best first."""
        groups = list(self._groups(sorted(entrants, key=self._score, reverse=True)))
        places: dict[Entrant, Place] = {}
        rank = 1
        for group, below in pairwise([*groups, []]):
            best = group[0]
            worst = group[-1]
            bonus = self._scheme.bonus(rank, len(group))
            bonus_drops = below and self._scheme.bonus(rank + len(group), len(below)) != bonus
            place = Place(
                rank=rank,
                bonus=bonus,
                entrants=len(group),
                names=tuple(name for each in group for name in each.names),
                spread=self._lead(best, worst) if self._score(best) != self._score(worst) else None,
                lead=self._lead(worst, below[0]) if bonus_drops else None,
            )
            places |= dict.fromkeys(group, place)
            rank += len(group)
        return places

    def _groups(self, ranked: list[Entrant]) -> Iterator[list[Entrant]]:
        """Yield those who share each place. Below the last bonus only equal scores do."""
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

    def _widest_gap(self, chain: list[Entrant]) -> int | None:
        """Count those above the widest gap at which the chain may be cut, if there is one."""
        last_of_step = {_step(each): number for number, each in enumerate(chain)}
        gaps = {}
        joined_until = 0
        for number, (above, below) in enumerate(pairwise(chain)):
            if _step(above):
                joined_until = max(joined_until, last_of_step[_step(above)])
            if number >= joined_until and (gap := self._score(above) - self._score(below)):
                gaps[number + 1] = gap
        return max(gaps, key=gaps.__getitem__, default=None)

    def _tell_apart(self, ahead: Entrant, behind: Entrant) -> bool:
        """Test a lead. Runs that are too short for an interval go by their scores alone."""
        # Pairing is slow, and a lead that is twice what the runs' own intervals ask needs none.
        rough = self._unpaired(ahead, behind)
        if rough.interval and rough.interval[0] > rough.value / 2:
            return True
        return self._lead(ahead, behind).verdict in ("clear", "too_short")

    def _lead(self, ahead: Entrant, behind: Entrant) -> Lead:
        difference = self._unpaired(ahead, behind)
        have_intervals = difference.interval is not None
        if ahead.run.record and behind.run.record:
            records = ahead.run.record, behind.run.record
            difference = comparison.paired(*map(self._shuffles_of, records))
        if _step(ahead) and _step(ahead) == _step(behind):
            return Lead(*difference, "same_step")
        if not (difference.interval or have_intervals):
            return Lead(*difference, "too_short")
        return Lead(*difference, "clear" if difference.is_settled else "noise")

    def _unpaired(self, ahead: Entrant, behind: Entrant) -> Difference:
        """Compare two runs by their own intervals, which settle it only if they do not overlap."""
        upper = self._interval(ahead)
        lower = self._interval(behind)
        interval = upper and lower and (upper[0] - lower[1], upper[1] - lower[0])
        return Difference(self._score(ahead) - self._score(behind), interval, None)

    def _score(self, entrant: Entrant) -> float:
        return entrant.run.result.score(self._scheme.rank_by) or 0

    def _interval(self, entrant: Entrant) -> Interval | None:
        result = entrant.run.result
        if self._scheme.rank_by == "skill" and result.review:
            return result.review.skill_interval
        return result.interval


def _step(entrant: Entrant) -> Step | None:
    """Return the step whose moves a run makes and no others, if that leaves only ties open."""
    check = entrant.run.result.check
    return check.plays_exactly if check else None
