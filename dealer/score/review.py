"""The review of a run: a score without the luck, and what each move cost against the best one.

The student kit has rough values in place of the solver. They take out most of the luck, but cannot
price a single move, so its review lists no mistakes.
"""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dealer.lab.steps import Step, asks_for
from dealer.record import Game
from dealer.score.estimate import Interval, PerGame
from dealer.score.rough_values import RoughValues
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
    """How many of those moves were what the handout's last step asks for."""


@dataclass(frozen=True, kw_only=True)
class WrongMove:
    """One mistake, in the terms of a Position."""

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
    """How often the best move was a hit. Without the solver, the lab's last step stands in."""
    cost: float


@dataclass(frozen=True, kw_only=True)
class SkillReview:
    """The figures are None if no game was finished. `mistakes` is None without the solver."""

    skill: float | None = None
    skill_interval: Interval | None = None
    rough: bool = False
    """The interval rests on too few mistakes to be trusted far."""
    luck: float | None = None
    suspicious: bool = False
    """The luck is beyond what fair play gives."""
    optimum: float | None = None
    mistakes: int | None = 0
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


def skill_of(game: Game, values: Solution | RoughValues) -> float:
    """A game's reward, with the luck of its cards taken out."""
    if isinstance(values, RoughValues):
        return game.reward - values.luck(game)
    return values.average - sum(cost_of(*decision, values) for decision in game.decisions)


class Reviewer:
    """Takes a run's games in order. Its memory does not grow with them."""

    def __init__(self, values: Solution | RoughValues, last_step: Step) -> None:
        self._values = values
        self._last_step = last_step
        self._shuffle = 0
        self._skill, self._luck = PerGame(), PerGame()
        self._made: defaultdict[_Kind, int] = defaultdict(int)
        self._wrong: Counter[_Kind] = Counter()
        self._handout: Counter[_Kind] = Counter()
        self._cost: defaultdict[_Kind, float] = defaultdict(float)
        self._worst: list[tuple[float, int, Position, Move]] = []
        # The skill is added up as its distance from this, so that perfect play has no rounding.
        self._base = 0 if isinstance(values, RoughValues) else values.average

    def add(self, game: Game) -> None:
        if game.shuffle != self._shuffle:
            self._shuffle = game.shuffle
            self._skill.add_shuffle()
            self._luck.add_shuffle()
        if isinstance(self._values, RoughValues):
            self._compare_with_the_handout(game)
            skill = skill_of(game, self._values)
        else:
            skill = -self._price_the_moves(game, self._values)
        self._skill.add_game(skill)
        self._luck.add_game(game.reward - (self._base + skill))

    def review(self) -> SkillReview:
        base, luck = self._base, self._luck
        interval, luck_error = self._skill.interval(), luck.standard_error()
        found = SkillReview(
            skill=base + self._skill.mean,
            skill_interval=interval,
            luck=luck.mean,
            suspicious=self._shuffle >= _SUSPICIOUS_SHUFFLES
            and luck_error is not None
            and luck.mean > _SUSPICIOUS_ERRORS * luck_error,
            mistakes=None,
            sums=tuple(self._sum(*hand) for hand in sorted({kind[1:] for kind in self._made})),
        )
        if isinstance(self._values, RoughValues):
            return found
        mistakes = self._wrong.total()
        return replace(
            found,
            skill_interval=interval and (base + interval[0], base + min(interval[1], 0)),
            rough=0 < mistakes < _ROUGH_BELOW_MISTAKES,
            optimum=base,
            mistakes=mistakes,
            habits=self._habits(luck.games),
            worst_moves=self._worst_moves(),
            handout_mistakes=self._handout.total(),
        )

    def _compare_with_the_handout(self, game: Game) -> None:
        for position, move in game.decisions:
            kind = move, position.total, position.soft
            self._made[kind] += 1
            self._wrong[kind] += not asks_for(position, move, self._last_step)

    def _price_the_moves(self, game: Game, solution: Solution) -> float:
        """Note a game's mistakes, and return what they cost."""
        lost = 0.0
        for position, move in game.decisions:
            kind = move, position.total, position.soft
            self._made[kind] += 1
            if cost := cost_of(position, move, solution):
                lost += cost
                self._wrong[kind] += 1
                self._handout[kind] += asks_for(position, move, self._last_step)
                self._cost[kind] += cost
                keep = heapq.heappush if len(self._worst) < _LISTED else heapq.heappushpop
                keep(self._worst, (cost, -game.number, position, move))  # Ties go to the earlier.
        return lost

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
                handout=asks_for(position, move, self._last_step),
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
