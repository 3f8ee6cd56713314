"""Which of the lab's steps a player has, judged from its moves alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from dealer.game.record import Record
from dealer.grading.faulty import Cause
from dealer.grading.handout import (
    STEPS,
    Step,
    allows,
    first_step_against,
    gain,
    hard_limit,
    search_allows_hit,
)
from dealer.grading.review import cost_of
from dealer.grading.slips import Counts, Diary
from protocol.cards import Card
from protocol.rules import HIT, STAND, Move, Position

if TYPE_CHECKING:
    from player.solver.solution import Solution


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
    beyond: Literal["search", "optimal"] | None = None
    """Every move that differs from the handout's is better, by this measure."""
    evidence: Evidence | None = None
    """For the first step that the moves break."""
    likely_cause: Cause | None = None
    counts: Counts | None = None
    """What the player's own counts showed, if it reported them."""

    @property
    def steps(self) -> dict[Step, bool]:
        return {step: step in self.held for step in STEPS}


def check_of(record: Record, solution: Callable[[], Solution | None]) -> Check:
    """`solution` gives the solved game if it is at hand, and is asked only when a step fails."""
    diary = Diary(record)
    first: dict[Step, tuple[int, Position, Move]] = {}
    broken: Counter[Step] = Counter()
    deeper, low = False, hard_limit(record.rules)
    for game in record.deal_again(unfinished=True):
        odd = [
            (at, move)
            for at, move in game.decisions
            # Most moves are hits on a low sum, which are always right and need no arithmetic.
            if (move == STAND or (move == HIT and at.total > low)) and not allows(at, move)
        ]
        diary.add(game, odd=bool(odd))
        for position, move in odd:
            step = first_step_against(position, move)
            # The search is slow, and needless once the step has failed anyway.
            if move == HIT and step not in first and search_allows_hit(position):
                deeper = True
            else:
                first.setdefault(step, (game.number, position, move))
                broken[step] += 1

    finished = record.ending.status == "ok"
    counts = diary.counts()
    if not first or _is_optimal(record, solution()):
        return Check(
            held=STEPS if finished else (),
            beyond=None if not finished else "optimal" if first else "search" if deeper else None,
            likely_cause=diary.cause_in_counts(),
            counts=counts,
        )
    failed = min(first)
    return Check(
        held=STEPS[: STEPS.index(failed)] if finished else (),
        evidence=_evidence(failed, *first[failed], times=broken[failed]),
        likely_cause=diary.cause_in_counts() or diary.cause_in_moves(),
        counts=counts,
    )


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
    standing = position.rules.reward(position.total)
    return Evidence(
        step=step,
        game=game,
        **position._asdict(),
        move=move,
        expected=STAND if move == HIT else HIT,
        mean_after_hit=standing + gain(position) / sum(position.left),
        reward_for_standing=standing,
        times=times,
    )
