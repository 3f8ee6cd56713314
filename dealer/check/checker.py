"""The step check: which steps a player's moves hold, and what is wrong with the next one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from dealer.check.faulty import Cause
from dealer.check.slips import PARTS_SPOILT_BY, MoveSample
from dealer.check.working import Counts, Part, Verdict, WorkingChecker, WrongNumber, simplicity
from dealer.lab.steps import (
    STEPS,
    Step,
    first_step_against,
    hard_limit,
    is_a_deeper_hit,
    step_3b_allows,
    step_4_allows,
)
from dealer.record import Game, Record
from dealer.score.planning import judge_departures
from dealer.score.rough_values import RoughValues
from protocol.cards import Card
from protocol.expectation import hit_worth, mean_after_hit
from protocol.rules import HIT, QUIT, STAND, Move, Position

if TYPE_CHECKING:
    from player.solver.solution import Solution


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """A move that breaks a step, in the terms of a Position."""

    step: Step
    game: int
    hand: tuple[Card, ...]
    total: int
    soft: bool
    left: tuple[int, ...]
    move: Move
    expected: Move
    mean_after_hit: float
    reward_for_standing: int
    times: int
    """How many moves of the run break the same step."""
    hit_worth: float | None = None
    """For step 4: what a hit pays with the best play for the rest of the hand."""


@dataclass(frozen=True, kw_only=True)
class Check:
    asked: tuple[Step, ...] = STEPS
    """The steps that the lab has."""
    held: tuple[Step, ...] = ()
    """Each step includes those before it. A run that did not finish holds none."""
    plays_exactly: Step | None = None
    """Step 3b or 4, if every move is that step's own."""
    beyond: Literal["search", "optimal"] | None = None
    """The moves that differ from the handout's are better, by this measure."""
    unjudged: int = 0
    """How many moves differ from the handout's, if only the solver could say which is better."""
    first_unjudged: Evidence | None = None
    evidence: Evidence | None = None
    """The earliest move that breaks the step which the student is working on."""
    simplest: Evidence | None = None
    """The move that shows the same most plainly."""
    likely_cause: Cause | None = None
    working: Mapping[Part, Verdict] = field(default_factory=dict, hash=False)
    first_wrong: Part | None = None
    wrong_number: WrongNumber | None = None
    """For `first_wrong`, unless that is `left` or `move`."""
    counts: Counts | None = None
    """What the player's own counts showed, if it reported them."""

    @property
    def steps(self) -> dict[Step, bool]:
        return {step: step in self.held for step in self.asked}


class _Departure(NamedTuple):
    game: int
    position: Position
    move: Move


class Checker:
    """Takes a run's games in order, with the one that it failed in."""

    def __init__(self, record: Record, steps: tuple[Step, ...] = STEPS) -> None:
        self._record = record
        self._steps = steps
        self._low = hard_limit(record.rules)
        self._sample = MoveSample(record)
        self._working = WorkingChecker(record)
        self._first: dict[Step, _Departure] = {}
        self._simplest: dict[Step, _Departure] = {}
        self._broken: Counter[Step] = Counter()
        self._deeper = False

    def add(self, game: Game) -> None:
        departs = False
        for position, move in game.decisions:
            # Most moves are hits on a low sum, which are always right and need no arithmetic.
            if move != QUIT and not (move == HIT and position.total <= self._low):
                departs |= self._judge(_Departure(game.number, position, move))
        working = self._working
        working.add(game, has_wrong_move=departs)
        miscounts = bool(working.first_miscount and working.first_miscount.game == game.number)
        self._sample.add(game, departs=departs, miscounts=miscounts)

    def check(self, solution: Callable[[], Solution | None]) -> Check:
        """`solution` gives the solved game, or None in the kit. It is asked only at need."""
        cause = self._sample.cause_in_moves() if self._first else None
        found = self._steps_held(solution, has_a_known_slip=cause is not None)
        return self._with_working(found, cause)

    def _judge(self, made: _Departure) -> bool:
        """Note the step that a move breaks, and say whether it breaks one."""
        _, position, move = made
        step: Step = "4"
        if not step_3b_allows(position, move):
            step = first_step_against(position, move)
            # The search is slow, so we spare it for a move that would only be counted.
            if self._would_show(step, position) and is_a_deeper_hit(position, move):
                self._deeper, step = True, "4"
        if step == "4" and ("4" not in self._steps or step_4_allows(position, move)):
            return False
        if self._would_show(step, position):
            self._simplest[step] = made
        self._first.setdefault(step, made)
        self._broken[step] += 1
        return True

    def _would_show(self, step: Step, position: Position) -> bool:
        so_far = self._simplest.get(step)
        return not so_far or simplicity(position) < simplicity(so_far.position)

    def _steps_held(
        self, solution: Callable[[], Solution | None], *, has_a_known_slip: bool
    ) -> Check:
        finished = self._record.ending.status == "ok"
        held = self._steps if finished else ()
        found = Check(asked=self._steps, held=held)
        if not self._first:
            if self._deeper and "4" not in self._steps:
                return replace(found, beyond="search" if finished else None)
            return replace(found, plays_exactly=held[-1] if held else None)

        failed = min(self._first)
        only_3b = failed == "4" and not self._deeper
        verdict = "worse" if has_a_known_slip or only_3b else self._judge_departures(solution)
        if verdict == "better":
            return replace(found, beyond="optimal" if finished else None)
        found = replace(found, held=held[: self._steps.index(failed)])
        if verdict == "unknown":
            times, first = self._broken.total(), min(self._first.values(), key=_order_in_the_run)
            case = _evidence(self._steps[-1], first, times)
            return replace(found, unjudged=times, first_unjudged=case)
        step = max(failed, self._step_attempted())
        broken = [each for each in self._first if each <= step]
        times = sum(self._broken[each] for each in broken)
        first = min((self._first[each] for each in broken), key=_order_in_the_run)
        cases = (self._simplest[each] for each in broken)
        simplest = min(cases, key=lambda each: simplicity(each.position))
        return replace(
            found,
            plays_exactly="3b" if only_3b and finished else None,
            evidence=_evidence(step, first, times),
            simplest=_evidence(step, simplest, times),
        )

    def _step_attempted(self) -> Step:
        """The latest step that the player shows signs of. A bug there breaks earlier steps too."""
        working, counts = self._working, self._working.counts()
        if "4" in self._steps and working.is_reported("search"):
            return "4"
        if working.is_reported("mean"):
            return "3b"
        if not (counts.verdict != "not_tracking" if counts else self._sample.varying_hands):
            return "2" if working.tells_soft else "1"
        lacks_rewards = working.is_reported("sum") and not working.is_reported("pays")
        if lacks_rewards or not self._sample.varying_hands:
            return "3a"
        return self._sample.nearest_counting_step()

    def _judge_departures(self, solution: Callable[[], Solution | None]) -> str:
        """By the rough values first, so that the kit and the full dealer fail the same players."""
        rules = self._record.rules
        rough = judge_departures(
            self._departures(), rules, RoughValues(rules).worth, is_exact=False
        )
        if rough == "worse" or not (solved := solution()):
            return rough
        return judge_departures(self._departures(), rules, solved.worth, is_exact=True)

    def _departures(self) -> Iterator[tuple[Position, Move]]:
        for game in self._record.deal_again(unfinished=True):
            for position, move in game.decisions:
                if move == QUIT:
                    continue
                if "4" in self._steps:
                    is_allowed = step_4_allows(position, move)
                else:
                    is_allowed = step_3b_allows(position, move) or is_a_deeper_hit(position, move)
                if not is_allowed:
                    yield position, move

    def _with_working(self, found: Check, cause_in_moves: Cause | None) -> Check:
        working = self._working
        counts = working.counts()
        cause_in_counts = self._sample.cause_in_counts(counts) if counts else None
        # Right moves from wrong counts mean that `left` is put to some other use, unless the
        # counts show a slip that has just not had its effect yet.
        is_sound = found.held == found.asked
        if is_sound and counts and counts.game and cause_in_counts in (None, "wrong_deck"):
            counts = cause_in_counts = None

        verdicts: dict[Part, Verdict] = {
            "sum": working.verdict("sum"),
            "left": self._verdict_on(counts, found.evidence),
            "pays": working.verdict("pays"),
            "mean": working.verdict("mean"),
        }
        if "4" in self._steps:
            verdicts["search"] = working.verdict("search")
        wrong = next((part for part, each in verdicts.items() if each == "wrong"), None)
        number = working.simplest_wrong(wrong) if wrong and wrong != "left" else None
        cause = cause_in_counts if wrong == "left" else cause_in_moves
        if cause and not _numbers_allow(cause, verdicts, wrong, number):
            cause = None
        return replace(
            found,
            likely_cause=cause,
            working=verdicts,
            first_wrong=wrong or ("move" if found.evidence else None),
            wrong_number=number,
            counts=counts,
        )

    def _verdict_on(self, counts: Counts | None, evidence: Evidence | None) -> Verdict:
        """Counts that never change are wrong only once a step needs them, and has no others."""
        if not counts:
            return "not_reported"
        if counts.verdict != "not_tracking":
            return counts.verdict
        lacks_them = evidence and evidence.step >= "3a" and not self._sample.varying_hands
        return "wrong" if lacks_them else "not_reported"


def _numbers_allow(
    cause: Cause, verdicts: Mapping[Part, Verdict], wrong: Part | None, number: WrongNumber | None
) -> bool:
    """Whether the reported numbers bear a cause out, or at least leave room for it."""
    if cause == "integer_division" and number:
        return number.pattern == "whole"
    parts = PARTS_SPOILT_BY[cause]
    return wrong in parts if wrong else any(verdicts[part] == "not_reported" for part in parts)


def _order_in_the_run(made: _Departure) -> tuple[int, int]:
    return made.game, len(made.position.hand)


def _evidence(step: Step, made: _Departure, times: int) -> Evidence:
    game, position, move = made
    return Evidence(
        step=step,
        game=game,
        **position._asdict(),
        move=move,
        expected=STAND if move == HIT else HIT,
        mean_after_hit=mean_after_hit(position),
        reward_for_standing=position.rules.reward(position.total),
        times=times,
        hit_worth=hit_worth(position) if step == "4" else None,
    )
