"""The review of a run: what each move cost against the best one, and a score without the luck."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dealer.grading.estimate import Interval, PerGame
from dealer.grading.handout import allows
from dealer.record import Game
from protocol.cards import Card
from protocol.rules import HIT, STAND, Move, Position

if TYPE_CHECKING:
    from player.solver.solution import Solution

ROUNDING = 1e-4
"""A cost below this is rounding in the table, not a mistake."""
_ROUGH_BELOW_MISTAKES = 100
_SUSPICIOUS_SHUFFLES = 100
_SUSPICIOUS_ERRORS = 5
_LISTED = 5

_Kind = tuple[Move, int, bool]  # A move, and the sum and softness that it was made on.


@dataclass(frozen=True, kw_only=True)
class Habit:
    """A kind of mistake: the same wrong move on the same sum."""

    move: Move
    total: int
    soft: bool
    times: int
    cost_per_game: float
    handout_times: int | None = None
    """How many of them were what the handout's last step asks for."""


@dataclass(frozen=True, kw_only=True)
class WrongMove:
    """One move, in the terms of a Position."""

    game: int
    hand: tuple[Card, ...]
    total: int
    soft: bool
    left: tuple[int, ...]
    move: Move
    better: Move
    cost: float
    handout: bool | None = None


@dataclass(frozen=True, kw_only=True)
class SumRecord:
    """What happened on one sum, over all the decks it was held with."""

    total: int
    soft: bool
    asked: int
    hits: int
    best_hits: int
    cost: float


@dataclass(frozen=True, kw_only=True)
class SkillReview:
    """The figures are None if no game was finished."""

    skill: float | None = None
    skill_interval: Interval | None = None
    rough: bool = False
    """The interval rests on too few mistakes to be trusted far."""
    luck: float | None = None
    suspicious: bool = False
    """The luck is beyond what fair play gives."""
    optimum: float | None = None
    mistakes: int = 0
    habits: tuple[Habit, ...] = ()
    worst_moves: tuple[WrongMove, ...] = ()
    handout_mistakes: int | None = None
    sums: tuple[SumRecord, ...] = field(default=(), repr=False)


def cost_of(position: Position, move: Move, solution: Solution) -> float:
    """The worth of the best move, less that of this one."""
    if move == solution.best_move(position):
        return 0
    hit, stand = solution.worth(position)
    cost = stand - hit if move == HIT else hit - stand
    return cost if cost >= ROUNDING else 0


class Reviewer:
    """Takes a run's games in order. Its memory does not grow with them."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._shuffle = 0
        self._costs, self._luck = PerGame(), PerGame()
        self._made: defaultdict[_Kind, int] = defaultdict(int)
        self._wrong: Counter[_Kind] = Counter()
        self._handout: Counter[_Kind] = Counter()
        self._cost: defaultdict[_Kind, float] = defaultdict(float)
        self._worst: list[tuple[float, int, Position, Move]] = []

    def add(self, game: Game) -> None:
        if game.shuffle != self._shuffle:
            self._shuffle = game.shuffle
            self._costs.add_shuffle()
            self._luck.add_shuffle()
        lost = 0.0
        for position, move in game.decisions:
            kind = move, position.total, position.soft
            self._made[kind] += 1
            if cost := cost_of(position, move, self._solution):
                lost += cost
                self._wrong[kind] += 1
                self._handout[kind] += allows(position, move)
                self._cost[kind] += cost
                keep = heapq.heappush if len(self._worst) < _LISTED else heapq.heappushpop
                keep(self._worst, (cost, -game.number, position, move))  # Ties go to the earlier.
        self._costs.add_game(lost)
        self._luck.add_game(game.reward - (self._solution.average - lost))

    def review(self) -> SkillReview:
        optimum, costs, luck = self._solution.average, self._costs, self._luck
        interval, luck_error = costs.interval(), luck.standard_error()
        mistakes = self._wrong.total()
        return SkillReview(
            skill=optimum - costs.mean,
            skill_interval=interval and (optimum - interval[1], optimum - max(interval[0], 0)),
            rough=0 < mistakes < _ROUGH_BELOW_MISTAKES,
            luck=luck.mean,
            suspicious=self._shuffle >= _SUSPICIOUS_SHUFFLES
            and luck_error is not None
            and luck.mean > _SUSPICIOUS_ERRORS * luck_error,
            optimum=optimum,
            mistakes=mistakes,
            habits=self._habits(costs.games),
            worst_moves=self._worst_moves(),
            handout_mistakes=self._handout.total(),
            sums=tuple(self._sum(*hand) for hand in sorted({kind[1:] for kind in self._made})),
        )

    def _habits(self, games: int) -> tuple[Habit, ...]:
        return tuple(
            Habit(
                move=kind[0],
                total=kind[1],
                soft=kind[2],
                times=self._wrong[kind],
                cost_per_game=self._cost[kind] / games,
                handout_times=self._handout[kind],
            )
            for kind in heapq.nlargest(_LISTED, self._wrong, key=self._cost.__getitem__)
        )

    def _worst_moves(self) -> tuple[WrongMove, ...]:
        return tuple(
            WrongMove(
                game=-game,
                **position._asdict(),
                move=move,
                better=STAND if move == HIT else HIT,
                cost=cost,
                handout=allows(position, move),
            )
            for cost, game, position, move in sorted(self._worst, reverse=True)
        )

    def _sum(self, total: int, soft: bool) -> SumRecord:
        hit: _Kind = HIT, total, soft
        stand: _Kind = STAND, total, soft
        return SumRecord(
            total=total,
            soft=soft,
            asked=self._made[hit] + self._made[stand],
            hits=self._made[hit],
            best_hits=self._made[hit] - self._wrong[hit] + self._wrong[stand],
            cost=self._cost[hit] + self._cost[stand],
        )
