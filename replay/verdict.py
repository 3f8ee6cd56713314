"""Unlucky, or bad? A night's result, split into what was to be expected, mistakes and luck."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from protocol.cards import VALUE_OF_RANK
from replay.casino import TENTHS, CasinoTable
from replay.money import Money, difference, in_cents, total
from replay.night import Night
from replay.odds import Slip, first_two, insurance_slip, round_worth, slips
from replay.percentile import RoundResult, percentile
from replay.played import PlayedRound
from replay.rules import UNSEEN

CLOSE_CALL = 0.01
"""A mistake that costs less than this many bets is in the figures, but is not dwelt on."""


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
    night: Night
    lessons: tuple[Mistake, ...]
    """The mistakes that are no close calls."""


def judge(night: Night) -> Verdict:
    table = night.table
    made = [(played, _slips(table, played) if priced else ()) for played, priced, _ in night.rounds]
    ranked = sorted(
        ((played, slip) for played, found in made for slip in found),
        key=lambda each: -float(each[0].bet) * each[1].cost,
    )
    result = in_cents(Counter(played.won for played, _ in made).items())
    bets = Counter(played.bet for played, _ in made)
    expected = in_cents((bet, n * round_worth(table)) for bet, n in bets.items())
    costs = Counter((played.bet, slip.cost) for played, slip in ranked)
    cost = in_cents((bet, n * each) for (bet, each), n in costs.items())
    # Luck takes up the rounding of the others, so that the three add up.
    luck = difference(total([result, cost]), expected)
    results = [RoundResult(float(p.bet), _tenths(p), found) for p, found in made]
    mistakes = tuple(_mistake(*each) for each in ranked)
    review = Review(
        rounds=len(night.rounds),
        result=result,
        expected=expected,
        mistake_cost=cost,
        luck=luck,
        percentile=round(percentile(table, results), 1),
        mistakes=mistakes,
        set_aside=(),
        unpriced=tuple(Unpriced(played.line, why) for played, _, why in night.rounds if why),
        table_needed=night.table_needed,
    )
    pairs = zip(mistakes, ranked, strict=True)
    return Verdict(review, night, tuple(m for m, (_, slip) in pairs if slip.cost >= CLOSE_CALL))


def _tenths(played: PlayedRound) -> float:
    return round(TENTHS * float(played.won) / float(played.bet), 6)


def _slips(table: CasinoTable, played: PlayedRound) -> tuple[Slip, ...]:
    dealt = first_two(played.hands)
    insurance = (insurance_slip(table, dealt),) if played.insured and UNSEEN not in dealt else ()
    if played.dealer_had_blackjack:  # There was no move to make.
        return insurance
    return insurance + slips(table, played.hands, VALUE_OF_RANK[played.dealer[0]])


def _mistake(played: PlayedRound, slip: Slip) -> Mistake:
    cost = _cost(played.bet, slip.cost)
    return Mistake(played.line, slip.held, played.dealer[0], slip.move, slip.better, cost)


@lru_cache(maxsize=2**10)
def _cost(bet: Money, bets: float) -> Money:
    return in_cents([(bet, bets)])
