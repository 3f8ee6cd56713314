"""Two runs on the same shuffles: which player is better, and where they part."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, zip_longest
from math import ceil, log10, sqrt
from typing import Literal, NamedTuple

from dealer.answers import Answers
from dealer.record import Game, Record
from dealer.score.estimate import MIN_SHUFFLES, Interval, half_width
from dealer.score.result import Result
from dealer.score.review import skill_of
from protocol.cards import Card
from protocol.rules import Move, Position

_PARTINGS = 3
_ENOUGH_DIFFERENCES = 10  # Shuffles that the two played differently. Fewer give no interval.

Shuffles = Sequence[tuple[float, int]]
"""For each shuffle of a run: the points scored in it, and its number of games."""


class Difference(NamedTuple):
    """The first run's score a game, less the second's."""

    value: float
    interval: Interval | None
    games_to_settle: int | None
    """Roughly how many would show a true gap of this size, if the interval leaves it open."""

    @property
    def is_settled(self) -> bool:
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


@dataclass(frozen=True, kw_only=True)
class Parting:
    """A position that both players reached, and in which they moved differently."""

    games: tuple[int, int]
    hand: tuple[Card, ...]
    total: int
    soft: bool
    left: tuple[int, ...]
    moves: tuple[Move, Move]
    hit_worth: float
    stand_worth: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The figures are None unless both runs finished."""

    a: Result
    b: Result
    verdict: str
    better: Literal["a", "b"] | None = None
    difference: float | None = None
    interval: Interval | None = None
    skills: tuple[float, float] | None = None
    games_to_settle: int | None = None
    partings: tuple[Parting, ...] = ()


def rewards_by_shuffle(record: Record) -> Shuffles:
    return [(sum(rewards), len(rewards)) for rewards in record.rewards() if rewards]


def skill_by_shuffle(record: Record, answers: Answers) -> Shuffles:
    shuffles = ([*games] for _, games in groupby(record.deal_again(), lambda game: game.shuffle))
    return [(len(games) * skill_of(games, answers), len(games)) for games in shuffles]


def paired(first: Shuffles, second: Shuffles) -> Difference:
    """Estimate the gap between two runs on the same shuffles.

    Each score is a ratio of sums, so a shuffle's sample is the difference of two residuals.
    """
    mean_a, games_a = _mean(first)
    mean_b, games_b = _mean(second)
    pairs = list(zip_longest(first, second, fillvalue=(0.0, 0)))
    value = mean_a - mean_b
    differing = sum(a != b for a, b in pairs)
    if not differing:
        return Difference(0, (0, 0), None)
    squares = sum(
        ((a - mean_a * in_a) / games_a - (b - mean_b * in_b) / games_b) ** 2
        for (a, in_a), (b, in_b) in pairs
    )
    reach = half_width(sqrt(squares * len(pairs) / max(len(pairs) - 1, 1)), max(differing, 2))
    shortfall = max(MIN_SHUFFLES / len(pairs), _ENOUGH_DIFFERENCES / differing)
    found = Difference(value, (value - reach, value + reach) if shortfall <= 1 else None, None)
    if found.is_settled or not value:
        return found
    # Twice what would just shrink the interval to the gap: that shows it four times in five.
    more = 2 * max((reach / value) ** 2, shortfall)
    return found._replace(games_to_settle=_round_up(more * games_a))


def comparison_of(a: Result, b: Result, records: Sequence[Record], answers: Answers) -> Comparison:
    failed = [name for name, each in (("A", a), ("B", b)) if each.status != "ok"]
    if failed:
        verdict = f"No verdict, as {' and '.join(failed)} did not finish."
        return Comparison(a=a, b=b, verdict=verdict)
    first, second = (skill_by_shuffle(record, answers) for record in records)
    found = paired(first, second)
    partings = tuple(islice(_partings(records, answers), _PARTINGS))
    better: Literal["a", "b"] | None = None
    if not partings:
        verdict = "They made the same moves."
    elif found.is_settled:
        better = "a" if found.value > 0 else "b"
        verdict = f"{better.upper()} is better."
    elif found.games_to_settle and found.games_to_settle > answers.most_games:
        verdict = "Too close to call in as many games as this kit has answers for."
    elif found.games_to_settle:
        verdict = f"Too close to call. About {found.games_to_settle:,} games would settle it."
    else:
        verdict = "They differ only in moves that are worth the same."
    return Comparison(
        a=a,
        b=b,
        verdict=verdict,
        better=better,
        difference=found.value,
        interval=found.interval,
        skills=(_mean(first)[0], _mean(second)[0]),
        games_to_settle=found.games_to_settle,
        partings=partings,
    )


def _mean(shuffles: Shuffles) -> tuple[float, int]:
    games = sum(games for _, games in shuffles)
    return sum(score for score, _ in shuffles) / games, games


def _round_up(games: float) -> int:
    """Round up to one significant digit, since the figure rests on a gap that is uncertain."""
    unit: int = 10 ** int(log10(games))
    return ceil(games / unit) * unit


def _partings(records: Sequence[Record], answers: Answers) -> Iterator[Parting]:
    """Yield the first parting in each shuffle. After that, the two players hold different cards."""
    if len({(record.moves, record.hits) for record in records}) == 1:
        return
    runs = (groupby(record.deal_again(), key=lambda game: game.shuffle) for record in records)
    for (_, games_a), (_, games_b) in zip(*runs, strict=False):
        for (game_a, position, move_a), (game_b, _, move_b) in zip(
            _decisions(games_a), _decisions(games_b), strict=False
        ):
            if move_a != move_b:
                stand = position.rules.reward(position.total)
                yield Parting(
                    games=(game_a, game_b),
                    **position._asdict(),
                    moves=(move_a, move_b),
                    hit_worth=stand + answers.hit(position).lead,
                    stand_worth=stand,
                )
                break


def _decisions(games: Iterable[Game]) -> Iterator[tuple[int, Position, Move]]:
    return ((game.number, *decision) for game in games for decision in game.decisions)
