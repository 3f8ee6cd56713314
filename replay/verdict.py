"""Unlucky, or bad? A night's result, split into what was to be expected, mistakes and luck."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from protocol.cards import VALUE_OF_RANK
from replay.errors import warn
from replay.money import Money, checked, difference, in_cents, total
from replay.night import Night, Played, SetAside
from replay.odds import Slip, slips, whole_round
from replay.percentile import Gamble, percentile
from replay.reading import read
from replay.rules import BET, is_blackjack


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
    set_aside: tuple[SetAside, ...]


def review(rounds: str, bet: Money) -> Review:
    """The verdict on a night written as rounds, with `bet` on those that name none.

    Bad input raises ReplayError.
    """
    reading = read(rounds, checked(bet, "the bet", positive=True), rounds=True)
    assert reading.night
    warn(reading.notes)
    return review_night(reading.night)


def review_night(night: Night) -> Review:
    made = [(played, _slips(played)) for played in night.rounds]
    ranked = sorted(
        ((played, slip) for played, found in made for slip in found),
        key=lambda each: -float(each[0].bet) * each[1].cost,
    )
    ends = Counter((played.bet, played.gain) for played in night.rounds)
    result = in_cents((bet, n * gain / BET) for (bet, gain), n in ends.items())
    expected = in_cents((bet, n * whole_round().worth) for (bet, _), n in ends.items())
    costs = Counter((played.bet, slip.cost) for played, slip in ranked)
    cost = in_cents((bet, n * each) for (bet, each), n in costs.items())
    # Luck takes up the rounding of the others, so that the three add up.
    luck = difference(total([result, cost]), expected)
    gambles = [Gamble(float(played.bet), played.gain, found) for played, found in made]
    return Review(
        rounds=len(night.rounds),
        result=result,
        expected=expected,
        mistake_cost=cost,
        luck=luck,
        percentile=round(percentile(gambles, _lot(night.rounds)), 1),
        mistakes=tuple(_mistake(*each) for each in ranked),
        set_aside=tuple(night.set_aside),
    )


def _slips(played: Played) -> tuple[Slip, ...]:
    if is_blackjack(played.dealer):  # There was no move to make.
        return ()
    return slips(played.player, VALUE_OF_RANK[played.dealer[0]], played.doubled)


def _mistake(played: Played, slip: Slip) -> Mistake:
    hand, cost = played.player[: slip.held], _cost(played.bet, slip.cost)
    return Mistake(played.line, hand, played.dealer[0], slip.move, slip.better, cost)


@lru_cache(maxsize=2**10)
def _cost(bet: Money, bets: float) -> Money:
    return in_cents([(bet, bets)])


def _lot(rounds: Sequence[Played]) -> float:
    """A number from 0 to 1 that is as good as random, yet the same however a night is written."""
    seen = "/".join("".join(each.player) + each.dealer[0] + str(each.gain) for each in rounds)
    return int.from_bytes(hashlib.sha256(seen.encode()).digest()[:6], "big") / 2**48
