"""Check the numbers that a player reports, and find how a wrong one arises."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Literal, NamedTuple

from dealer.check.fitting import Formula, formula_of
from dealer.record import Game, Record
from protocol.cards import Card
from protocol.expectation import hit_worth, mean_after_hit
from protocol.rules import Position

Part = Literal["sum", "left", "pays", "mean", "search", "move"]
"""In the order in which each builds on those before it."""
Verdict = Literal["right", "wrong", "not_reported"]
Event = Literal["start", "shuffle", "bust", "new_hand", "card"]
Pattern = Literal["constant", "whole", "one_card", "fixed_chances"]

TOLERANCE = 0.01
_SEARCHES_CHECKED = 2000  # They are slow. Those behind a wrong move are checked as well.
_ENOUGH_FOR_A_PATTERN = 25

RIGHT: dict[Part, Callable[[Position], float]] = {
    "sum": lambda position: position.total,
    "pays": lambda position: position.rules.reward(position.total),
    "mean": mean_after_hit,
    "search": hit_worth,
}


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How the counts that a player reported compare with the deck."""

    verdict: Literal["right", "wrong", "not_tracking"]
    game: int | None = None
    """The first game in which they were wrong. The fields below describe that moment."""
    after: Event | None = None
    hand: tuple[Card, ...] = ()
    last_hand: tuple[Card, ...] = ()
    told: tuple[int, ...] = ()
    left: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class WrongNumber:
    """The simplest case in which a reported number is wrong, in the terms of a Position."""

    part: Part
    game: int
    hand: tuple[Card, ...]
    total: int
    soft: bool
    left: tuple[int, ...]
    reported: str
    reported_soft: bool | None
    right: float
    times: int
    """How many reports of this part were wrong."""
    formula: Formula | None = None
    """What the player works out in place of the mean, for this hand."""
    pattern: Pattern | None = None
    """What else all its reports of this part have in common."""


class _Report(NamedTuple):
    game: int
    position: Position
    text: str
    soft: bool | None


def number_in(text: str) -> float:
    """As a program prints it, also as a fraction or with a decimal comma. Anything else is NaN."""
    above, slash, below = text.replace(",", ".").partition("/")
    try:
        return float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        return nan


def agrees(text: str, right: float) -> bool:
    return abs(number_in(text) - right) <= TOLERANCE + 1e-9


def is_right(part: Part, text: str, soft: bool | None, position: Position) -> bool:
    """Whether a reported number is right, and with it the word `soft` or `hard`, if one came."""
    return agrees(text, RIGHT[part](position)) and soft in (None, position.soft)


class WorkingChecker:
    """Takes a run's games in order, with the one that it failed in."""

    def __init__(self, record: Record) -> None:
        self._working = record.working
        self._bust = record.rules.bust
        first = record.working.get(0)
        # Counts that come only now and then are something else that happens to look like them.
        self._tells_left = bool(first and first.left)
        self.tells_soft = bool(first and first.soft is not None)
        self._checked: Counter[Part] = Counter()
        self._wrong: defaultdict[Part, list[_Report]] = defaultdict(list)
        self._right: defaultdict[Part, list[_Report]] = defaultdict(list)
        self._last_game: Game | None = None
        self.first_miscount: Counts | None = None

    def add(self, game: Game, *, has_wrong_move: bool) -> None:
        if not self._working:
            return
        for number, (position, _) in enumerate(game.decisions, start=game.moves_before):
            if not (working := self._working.get(number)):
                continue
            if self._tells_left and working.left and working.left != position.left:
                self._note_miscount(game, position, working.left)
            for part in RIGHT:
                if (text := getattr(working, part)) is None:
                    continue
                most = _SEARCHES_CHECKED * (2 if has_wrong_move else 1)
                if part == "search" and self._checked[part] >= most:
                    continue
                self._checked[part] += 1
                soft = working.soft if part == "sum" else None
                if not is_right(part, text, soft, position):
                    self._wrong[part].append(_Report(game.number, position, text, soft))
                elif part in ("mean", "search"):
                    self._right[part].append(_Report(game.number, position, text, soft))
        self._last_game = game

    def is_reported(self, part: Part) -> bool:
        return bool(self._checked[part])

    def verdict(self, part: Part) -> Verdict:
        """Of `sum`, `pays`, `mean` or `search`."""
        if not self.is_reported(part):
            return "not_reported"
        return "wrong" if self._wrong[part] else "right"

    def counts(self) -> Counts | None:
        if not self._tells_left:
            return None
        if self.first_miscount and len({each.left for each in self._working.values()}) == 1:
            return Counts(verdict="not_tracking")
        return self.first_miscount or Counts(verdict="right")

    def simplest_wrong(self, part: Part) -> WrongNumber:
        wrong = self._wrong[part]
        game, position, text, soft = min(wrong, key=lambda each: simplicity(each.position, part))
        found = WrongNumber(
            part=part,
            game=game,
            **position._asdict(),
            reported=text,
            reported_soft=soft,
            right=RIGHT[part](position),
            times=len(wrong),
        )
        reports = [*wrong, *self._right[part]]
        if part == "search":
            return replace(found, pattern=_pattern_of_search(reports))
        return _with_its_formula(found, position, reports) if part == "mean" else found

    def _note_miscount(self, game: Game, position: Position, told: tuple[int, ...]) -> None:
        if self.first_miscount:
            return
        last = self._last_game
        after: Event
        if len(position.hand) > 1:
            after = "card"
        elif not last:
            after = "start"
        elif last.shuffle != game.shuffle:
            after = "shuffle"
        else:
            after = "bust" if last.reward == self._bust else "new_hand"
        self.first_miscount = Counts(
            verdict="wrong",
            game=game.number,
            after=after,
            hand=position.hand,
            last_hand=last.cards if last else (),
            told=told,
            left=position.left,
        )


def simplicity(position: Position, part: Part = "move") -> tuple[int, ...]:
    """A key that puts first the case that is easiest to follow: few cards and a full deck.

    A search is shortest where the hand has the least room left.
    """
    room = -sum(card.value for card in position.hand) if part == "search" else 0
    return len(position.hand), room, -sum(position.left)


def _with_its_formula(
    found: WrongNumber, position: Position, reports: Sequence[_Report]
) -> WrongNumber:
    def values(report: _Report) -> list[int]:
        return sorted(card.value for card in report.position.hand)

    cards = sorted(card.value for card in position.hand)
    alike = [each for each in reports if each.position[1:3] == (position.total, position.soft)]
    same = [each for each in alike if values(each) == cards]
    sample = same if len(same) >= _ENOUGH_FOR_A_PATTERN else alike
    if len(sample) < _ENOUGH_FOR_A_PATTERN or not agrees(found.reported, number_in(found.reported)):
        return found
    if len({each.text for each in sample}) == 1:
        return replace(found, pattern="constant")
    if formula := formula_of([(each.position, number_in(each.text)) for each in sample], TOLERANCE):
        return replace(found, formula=formula)
    are_whole = all(number_in(each.text).is_integer() for each in reports)
    return replace(found, pattern="whole" if are_whole else None)


def _pattern_of_search(reports: Sequence[_Report]) -> Pattern | None:
    if len(reports) < _ENOUGH_FOR_A_PATTERN:
        return None
    if all(agrees(text, mean_after_hit(position)) for _, position, text, _ in reports):
        return "one_card"
    if all(agrees(text, hit_worth(at, fixed_chances=True)) for _, at, text, _ in reports):
        return "fixed_chances"
    return None
