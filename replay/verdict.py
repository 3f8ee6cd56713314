"""Unlucky, or bad? A night's result, split into what was to be expected, mistakes and luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from replay.casino import TENTHS, CasinoTable
from replay.money import Money, difference, in_cents, total
from replay.objections import objections, table_needed
from replay.odds import Slip, round_worth, slips
from replay.percentile import RoundResult, percentile
from replay.rounds import PlayedRound

CLOSE_CALL = 0.01
"""A mistake that costs less than this many bets is in the figures, but is not dwelt on."""
_HIDDEN_MOVE = "a move was made on a card of yours that is unseen"


@dataclass(frozen=True, slots=True)
class Mistake:
    """`hand` is the ranks held at the time, and `dealer` the dealer's face-up card."""

    line: int
    hand: tuple[str, ...]
    dealer: str
    move: str
    better: str
    cost: Money


@dataclass(frozen=True)
class Unpriced:
    """A round whose money counts in the result, but whose moves are not all judged."""

    line: int
    reason: str


@dataclass(frozen=True)
class Review:
    """Money is to the cent, and `result == expected - mistake_cost + luck` exactly."""

    rounds: int
    result: Money
    expected: Money
    mistake_cost: Money
    luck: Money
    percentile: float
    mistakes: tuple[Mistake, ...]
    """All of them, the costliest first."""
    set_aside: tuple[()]
    """A key of JSON format 1, which is empty because every round counts."""
    unpriced: tuple[Unpriced, ...]
    table_needed: str | None
    """The words of a table that would price more of the rounds."""


class Verdict(NamedTuple):
    """A review, with what else the text and the report show of it."""

    review: Review
    table: CasinoTable
    night: Sequence[PlayedRound]
    lessons: list[Mistake]
    """The mistakes that are no close calls."""


def judge(night: Sequence[PlayedRound], table: CasinoTable) -> Verdict:
    """Price the moves of each round that the table allows, and add up the night."""
    results, unpriced, all_objections = [], [], []
    made: list[tuple[PlayedRound, Slip]] = []
    for played in night:
        all_objections += (objected := objections(table, played))
        if objected or played.hides_a_move:
            unpriced.append(Unpriced(played.line, objected[0][0] if objected else _HIDDEN_MOVE))
        found = [] if objected else slips(table, played)
        made += [(played, slip) for slip in found]
        bet = float(played.bet)
        results.append(RoundResult(bet, round(TENTHS * float(played.won) / bet, 6), found))
    made.sort(key=lambda each: -float(each[0].bet) * each[1].cost)
    mistakes = tuple(_mistake(played, slip) for played, slip in made)
    result = in_cents([(total(played.won for played in night), 1)])
    expected = in_cents([(total(played.bet for played in night), round_worth(table))])
    cost = in_cents((played.bet, slip.cost) for played, slip in made)
    review = Review(
        rounds=len(night),
        result=result,
        expected=expected,
        mistake_cost=cost,
        # Luck takes up the rounding of the others, so that the three add up.
        luck=difference(total([result, cost]), expected),
        percentile=round(percentile(table, results), 1),
        mistakes=mistakes,
        set_aside=(),
        unpriced=tuple(unpriced),
        table_needed=table_needed(table, all_objections),
    )
    lessons = [mistakes[at] for at, (_, slip) in enumerate(made) if slip.cost >= CLOSE_CALL]
    return Verdict(review, table, night, lessons)


def _mistake(played: PlayedRound, slip: Slip) -> Mistake:
    cost = in_cents([(played.bet, slip.cost)])
    return Mistake(played.line, slip.held, played.dealer[0], slip.move, slip.better, cost)
