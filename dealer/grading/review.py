"""The review of a run: what each move cost against the best one, and a score without the luck."""

from __future__ import annotations

import heapq
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dealer.grading.estimate import Interval, PerGame
from protocol.cards import Card
from protocol.rules import HIT, Move, Position

if TYPE_CHECKING:
    from dealer.table import Game
    from player.solver.solution import Solution

ROUNDING = 1e-4
"""A cost below this is rounding in the table, not a mistake."""
_ROUGH_BELOW_MISTAKES = 100
_SUSPICIOUS_SHUFFLES = 100
_SUSPICIOUS_ERRORS = 5
_LISTED = 5
_BATCH = 100


@dataclass(frozen=True, kw_only=True)
class Habit:
    """A kind of mistake: the same wrong move on the same sum."""

    move: Move
    total: int
    soft: bool
    times: int
    cost_per_game: float


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """One move, in the terms of a Position."""

    game: int
    hand: tuple[Card, ...]
    total: int
    soft: bool
    left: tuple[int, ...]
    move: Move
    better: Move
    cost: float


@dataclass(frozen=True, kw_only=True)
class Review:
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
    worst_moves: tuple[Mistake, ...] = ()


@dataclass
class HandRecord:
    """What happened on one sum, over all the decks it was held with."""

    asked: int = 0
    hits: int = 0
    best_hits: int = 0
    cost: float = 0


class Reviewer:
    """A table's watcher. Its memory does not grow with the games."""

    def __init__(self, solution: Solution) -> None:
        self.hands: defaultdict[tuple[int, bool], HandRecord] = defaultdict(HandRecord)
        self._solution = solution
        self._waiting: list[Game] = []
        self._shuffle = 0
        self._costs = PerGame()
        self._luck = PerGame()
        self._habits: dict[tuple[Move, int, bool], tuple[int, float]] = {}
        self._worst: list[tuple[float, int, Position, Move, Move]] = []

    def __call__(self, game: Game) -> None:
        # In batches: between two turns of the player's process, every look-up would start cold.
        self._waiting.append(game)
        if len(self._waiting) == _BATCH:
            self._catch_up()

    def _catch_up(self) -> None:
        for game in self._waiting:
            self._add(game)
        self._waiting.clear()

    def _add(self, game: Game) -> None:
        if game.shuffle != self._shuffle:
            self._shuffle = game.shuffle
            self._costs.add_shuffle()
            self._luck.add_shuffle()
        cost = 0.0
        for position, move in game.decisions:
            best = self._solution.best_move(position)
            record = self.hands[position.total, position.soft]
            record.asked += 1
            record.hits += move == HIT
            record.best_hits += best == HIT
            if move != best:
                lost = self._charge(game.number, position, move, best)
                record.cost += lost
                cost += lost
        self._costs.add_game(cost)
        self._luck.add_game(game.reward - (self._solution.average - cost))

    def review(self) -> Review:
        """It also brings `hands` up to date."""
        self._catch_up()
        optimum, costs, luck = self._solution.average, self._costs, self._luck
        if not costs.games:
            return Review()
        habits = [
            Habit(move=move, total=total, soft=soft, times=times, cost_per_game=cost / costs.games)
            for (move, total, soft), (times, cost) in self._habits.items()
        ]
        mistakes = sum(habit.times for habit in habits)
        interval, luck_error = costs.interval(), luck.standard_error()
        return Review(
            skill=optimum - costs.mean,
            skill_interval=interval and (optimum - interval[1], optimum - max(interval[0], 0)),
            rough=0 < mistakes < _ROUGH_BELOW_MISTAKES,
            luck=luck.mean,
            suspicious=self._shuffle >= _SUSPICIOUS_SHUFFLES
            and luck_error is not None
            and luck.mean > _SUSPICIOUS_ERRORS * luck_error,
            optimum=optimum,
            mistakes=mistakes,
            habits=tuple(heapq.nlargest(_LISTED, habits, key=lambda habit: habit.cost_per_game)),
            worst_moves=tuple(
                Mistake(game=-game, **position._asdict(), move=move, better=best, cost=cost)
                for cost, game, position, move, best in sorted(self._worst, reverse=True)
            ),
        )

    def _charge(self, game: int, position: Position, move: Move, best: Move) -> float:
        hit, stand = self._solution.worth(position)
        cost = stand - hit if move == HIT else hit - stand
        if cost < ROUNDING:
            return 0
        kind = move, position.total, position.soft
        times, total = self._habits.get(kind, (0, 0))
        self._habits[kind] = times + 1, total + cost
        keep = heapq.heappush if len(self._worst) < _LISTED else heapq.heappushpop
        keep(self._worst, (cost, -game, position, move, best))  # Ties go to the earlier game.
        return cost
