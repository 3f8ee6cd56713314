"""Unlucky, or bad? A night's result, split into what was to be expected, mistakes and luck."""

from dataclasses import dataclass
from typing import NamedTuple

from replay.money import Money, difference, in_cents, to_the_cent, total
from replay.night import Night
from replay.objections import objections, table_needed
from replay.odds import round_worth
from replay.percentile import percentile
from replay.percentile.luck import BoxResult
from replay.rounds import PlayedRound
from replay.slips import Slip, slips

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
    unpriced: tuple[Unpriced, ...]
    table_needed: str | None
    """The words of a table that would price more of the rounds."""


class Lesson(NamedTuple):
    """A mistake that is no close call."""

    mistake: Mistake
    may_split: bool
    """Whether the hand is looked up as a pair."""


class Verdict(NamedTuple):
    """A review, with what else the text and the report show of it."""

    review: Review
    night: Night
    lessons: list[Lesson]
    """The costliest first."""


class _Made(NamedTuple):
    """A slip, with the round and the bet that it was made at."""

    played: PlayedRound
    bet: Money
    slip: Slip


def judge(night: Night) -> Verdict:
    """Price the moves of each round that the table allows, and add up the night."""
    table = night.table
    results = []
    unpriced = []
    all_objections = []
    made: list[_Made] = []
    for played in night.rounds:
        objected = objections(table, played)
        all_objections += objected
        if objected or played.hides_a_move:
            unpriced.append(Unpriced(played.line, objected[0].reason if objected else _HIDDEN_MOVE))
        boxes = []
        for box, gain in zip(played.boxes, played.gains, strict=True):
            found = [] if objected else slips(table, played, box)
            made += [_Made(played, box.bet, slip) for slip in found]
            boxes.append(BoxResult(float(box.bet), gain, found))
        results.append(boxes)

    made.sort(key=lambda each: -float(each.bet) * each.slip.cost)
    mistakes = tuple(map(_mistake, made))
    result = to_the_cent(total(played.won for played in night.rounds))
    all_bets = total(box.bet for played in night.rounds for box in played.boxes)
    expected = in_cents([(all_bets, round_worth(table))])
    cost = in_cents((each.bet, each.slip.cost) for each in made)
    review = Review(
        rounds=len(night.rounds),
        result=result,
        expected=expected,
        mistake_cost=cost,
        # Luck takes up the rounding of the others, so that the three add up.
        luck=difference(total([result, cost]), expected),
        percentile=round(percentile(table, results), 1),
        mistakes=mistakes,
        unpriced=tuple(unpriced),
        table_needed=table_needed(table, all_objections),
    )
    lessons = [
        Lesson(mistake, each.slip.may_split)
        for mistake, each in zip(mistakes, made, strict=True)
        if each.slip.cost >= CLOSE_CALL
    ]
    return Verdict(review, night, lessons)


def _mistake(made: _Made) -> Mistake:
    played, bet, slip = made
    cost = in_cents([(bet, slip.cost)])
    return Mistake(played.line, slip.held, played.dealer[0], slip.move, slip.better, cost)
