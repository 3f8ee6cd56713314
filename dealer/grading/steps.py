"""Which of the lab's steps a player has, judged from its moves alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from dealer.grading.faulty import Cause
from dealer.grading.handout import (
    STEPS,
    Step,
    allows,
    first_step_against,
    hard_limit,
    mean_after_hit,
    search_allows_hit,
)
from dealer.grading.review import cost_of
from dealer.grading.slips import Counts, Diary
from dealer.record import Game, Record
from protocol.cards import Card
from protocol.rules import HIT, QUIT, STAND, Move, Position

if TYPE_CHECKING:
    from player.solver.solution import Solution

Beyond = Literal["search", "optimal"]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The earliest move that breaks a step, in the terms of a Position."""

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


@dataclass(frozen=True, kw_only=True)
class Check:
    held: tuple[Step, ...] = ()
    """Each step includes those before it. A run that did not finish holds none."""
    beyond: Beyond | None = None
    """Every move that differs from the handout's is better, by this measure."""
    evidence: Evidence | None = None
    """For the first step that the moves break."""
    likely_cause: Cause | None = None
    counts: Counts | None = None
    """What the player's own counts showed, if it reported them."""

    @property
    def steps(self) -> dict[Step, bool]:
        return {step: step in self.held for step in STEPS}


class Checker:
    """Takes a run's games in order, with the one that it failed in."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._low = hard_limit(record.rules)
        self._diary = Diary(record)
        self._first: dict[Step, tuple[int, Position, Move]] = {}
        self._broken: Counter[Step] = Counter()
        self._deeper = False

    def add(self, game: Game) -> None:
        odd = False
        for position, move in game.decisions:
            # Most moves are hits on a low sum, which are always right and need no arithmetic.
            if move == QUIT or (move == HIT and position.total <= self._low):
                continue
            if not allows(position, move):
                odd = True
                self._judge(game.number, position, move)
        self._diary.add(game, odd=odd)

    def check(self, solution: Callable[[], Solution | None]) -> Check:
        """`solution` gives the solved game if it is at hand. It is asked only if a step fails."""
        diary, first = self._diary, self._first
        steps = STEPS if self._record.ending.status == "ok" else ()
        counts, cause = diary.counts(), diary.cause_in_counts()
        if first and not _is_optimal(self._record, solution()):
            failed = min(first)
            return Check(
                held=steps[: STEPS.index(failed)],
                evidence=_evidence(failed, *first[failed], times=self._broken[failed]),
                likely_cause=cause or diary.cause_in_moves(),
                counts=counts,
            )
        if not steps:
            return Check(likely_cause=cause, counts=counts)
        # Right moves from wrong counts mean that `left` is put to some other use, unless the
        # counts show a slip that has just not had its effect yet.
        if counts and counts.verdict == "wrong" and cause in (None, "wrong_deck"):
            counts = cause = None
        beyond: Beyond | None = "optimal" if first else "search" if self._deeper else None
        return Check(held=steps, beyond=beyond, likely_cause=cause, counts=counts)

    def _judge(self, game: int, position: Position, move: Move) -> None:
        step = first_step_against(position, move)
        # The search is slow, and needless once the step has failed anyway.
        if move == HIT and step not in self._first and search_allows_hit(position):
            self._deeper = True
        else:
            self._first.setdefault(step, (game, position, move))
            self._broken[step] += 1


def _is_optimal(record: Record, solution: Solution | None) -> bool:
    """Whether the solved game, or else a search, approves each departure from the handout."""
    return solution is not None and all(
        allows(position, move)
        or not cost_of(position, move, solution)
        or (move == HIT and search_allows_hit(position))
        for game in record.deal_again()
        for position, move in game.decisions
    )


def _evidence(step: Step, game: int, position: Position, move: Move, times: int) -> Evidence:
    return Evidence(
        step=step,
        game=game,
        **position._asdict(),
        move=move,
        expected=STAND if move == HIT else HIT,
        mean_after_hit=mean_after_hit(position),
        reward_for_standing=position.rules.reward(position.total),
        times=times,
    )
