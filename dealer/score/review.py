"""The review of a run: a score without the luck, and what each move cost against the best one."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dealer.answers import Answers
from dealer.lab.questions import few_cards
from dealer.lab.steps import Step, asks_for
from dealer.record import Game
from dealer.score.estimate import Interval, PerGame
from protocol.cards import Card
from protocol.rules import HIT, QUIT, STAND, Move, Position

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
    """How often the best move was a hit."""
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


def costs_of(game: Game, answers: Answers | None) -> list[float]:
    """Give what each move of a game cost against the best one. Without answers, that is 0."""
    return [
        answers.cost(position, move) if answers and move != QUIT else 0
        for position, move in game.decisions
    ]


def skill_of(games: Iterable[Game], answers: Answers) -> float:
    """Give the average of some games, with the luck of their cards taken out."""
    lost = PerGame()
    for game in games:
        lost.add_game(sum(costs_of(game, answers)))
    return answers.average - lost.mean


class Reviewer:
    """Takes a run's games in order. Its memory does not grow with them."""

    def __init__(self, answers: Answers, last_step: Step) -> None:
        self._answers = answers
        self._last_step = last_step
        self._shuffle = 0
        self._lost = PerGame()
        self._luck = PerGame()
        self._made: defaultdict[_Kind, int] = defaultdict(int)
        self._wrong: Counter[_Kind] = Counter()
        self._handout: Counter[_Kind] = Counter()
        self._cost: defaultdict[_Kind, float] = defaultdict(float)
        self._worst: list[tuple[float, int, Position, Move]] = []

    def add(self, game: Game, costs: Sequence[float]) -> None:
        """Take a game, with the cost of each of its moves."""
        if game.shuffle != self._shuffle:
            self._shuffle = game.shuffle
            self._lost.add_shuffle()
            self._luck.add_shuffle()
        for (position, move), cost in zip(game.decisions, costs, strict=True):
            kind = move, position.total, position.soft
            self._made[kind] += 1
            if cost:
                self._wrong[kind] += 1
                self._handout[kind] += self._is_the_handouts(position, move)
                self._cost[kind] += cost
                keep = heapq.heappush if len(self._worst) < _LISTED else heapq.heappushpop
                keep(self._worst, (cost, -game.number, position, move))  # Ties go to the earlier.
        lost = sum(costs)
        self._lost.add_game(lost)
        self._luck.add_game(game.reward - (self._answers.average - lost))

    def review(self) -> SkillReview:
        best = self._answers.average
        luck = self._luck
        luck_error = luck.standard_error()
        is_too_lucky = luck_error is not None and luck.mean > _SUSPICIOUS_ERRORS * luck_error
        mistakes = self._wrong.total()
        lost = self._lost.interval()
        return SkillReview(
            skill=best - self._lost.mean,
            skill_interval=lost and (best - lost[1], best - max(lost[0], 0)),
            rough=0 < mistakes < _ROUGH_BELOW_MISTAKES,
            luck=luck.mean,
            suspicious=is_too_lucky and self._shuffle >= _SUSPICIOUS_SHUFFLES,
            optimum=best,
            mistakes=mistakes,
            habits=self._habits(luck.games),
            worst_moves=self._worst_moves(),
            handout_mistakes=self._handout.total(),
            sums=tuple(self._sum(*hand) for hand in sorted({kind[1:] for kind in self._made})),
        )

    def _is_the_handouts(self, position: Position, move: Move) -> bool:
        if self._last_step == "4" and sum(position.left) <= few_cards(position.rules):
            return False  # Step 5a asks for perfect play here.
        return asks_for(position, move, self._last_step, self._answers.search)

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
                handout=self._is_the_handouts(position, move),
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
