"""Check the numbers and the counts that a player reports with its moves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import nan
from typing import NamedTuple

from dealer.answers import Answers, NoAnswer
from dealer.check.findings import Cause, Counts, Event, Part, Verdict, WrongNumber
from dealer.check.fitting import formula_of
from dealer.record import Game, Record
from protocol.cards import ACE, VALUES
from protocol.expectation import gain, mean_after_hit
from protocol.replies import Working
from protocol.rules import LAB_RULES, Position

TOLERANCE = 0.01
_ENOUGH_FOR_A_PATTERN = 25
_WITH_A_MOVE: tuple[Part, ...] = "sum", "pays", "mean", "search"


class _Report(NamedTuple):
    game: int
    position: Position
    text: str
    soft: bool | None


def number_in(text: str) -> float:
    """Read a number as a program prints it, also as a fraction or with a decimal comma.

    Anything else is NaN.
    """
    above, slash, below = text.replace(",", ".").partition("/")
    try:
        return float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        return nan


def agrees(text: str, right: float) -> bool:
    return abs(number_in(text) - right) <= TOLERANCE + 1e-9


def right_number(part: str, position: Position, answers: Answers | None) -> float | None:
    """Give the right number for a line of working, or None if this dealer does not have it."""
    if part == "sum":
        return position.total
    if part == "pays":
        return position.rules.reward(position.total)
    if part == "mean":
        return mean_after_hit(position)
    if not answers:
        return None
    try:
        return answers.search(position) if part == "search" else answers.deck_value(position.left)
    except NoAnswer:
        return None


def is_right(part: str, working: Working, position: Position, right: float) -> bool:
    """Whether a part of the working agrees with `right`, and so does any `soft` or `hard`."""
    tells_soft_rightly = part != "sum" or working.soft in (None, position.soft)
    return agrees(getattr(working, part) or "", right) and tells_soft_rightly


class WorkingChecker:
    """Takes a run's games in order, with the one that it failed in."""

    def __init__(self, record: Record, answers: Answers | None) -> None:
        self._working = record.working
        self._rules = record.rules
        self._answers = answers
        first = record.working.get(0)
        # Counts that come only now and then are something else that happens to look like them.
        self._tells_left = bool(first and first.left)
        self.tells_soft = bool(first and first.soft is not None)
        self._last_move = max(record.working, default=-1)
        self._wrong: defaultdict[Part, list[_Report]] = defaultdict(list)
        self._right: defaultdict[Part, list[_Report]] = defaultdict(list)
        self._last_game: Game | None = None
        self._first_miscount: Counts | None = None

    def add(self, game: Game) -> None:
        if game.moves_before > self._last_move:
            return
        for number, (position, _) in enumerate(game.decisions, start=game.moves_before):
            if working := self._working.get(number):
                self._add_report(game, position, working)
        self._last_game = game

    def verdict(self, part: Part) -> Verdict:
        if part == "left":
            counts = self.counts()
            return counts.verdict if counts and counts.verdict != "not_tracking" else "not_reported"
        return "wrong" if self._wrong[part] else "right" if self._right[part] else "not_reported"

    def counts(self) -> Counts | None:
        if not self._tells_left:
            return None
        if self._first_miscount and len({each.left for each in self._working.values()}) == 1:
            return Counts(verdict="not_tracking")
        return self._first_miscount or Counts(verdict="right")

    def simplest_wrong(self, part: Part) -> WrongNumber:
        wrong = self._wrong[part]
        game, position, text, soft = min(wrong, key=lambda each: simplicity(each.position, part))
        found = WrongNumber(
            part=part,
            game=game,
            **position._asdict(),
            reported=text,
            reported_soft=soft,
            right=right_number(part, position, self._answers) or 0,
            times=len(wrong),
        )
        if part != "mean":
            return found
        return _with_its_formula(found, position, [*wrong, *self._right[part]])

    def cause(self, part: Part) -> Cause | None:
        """Name the common slip that the reports of this wrong part prove, if they prove one."""
        if part == "left":
            return _cause_of_miscount(self._first_miscount) if self._first_miscount else None
        wrong, reports = self._wrong[part], [*self._wrong[part], *self._right[part]]
        if not wrong or len(reports) < _ENOUGH_FOR_A_PATTERN:
            return None
        if self._rules != LAB_RULES and all(_fits_the_labs_rules(part, each) for each in reports):
            return "other_rules"
        if part == "sum" and all(map(_misadds_an_ace, wrong)):
            return "ace"
        if part == "mean" and all(map(_drops_the_fraction, reports)):
            return "integer_division"
        return None

    def _add_report(self, game: Game, position: Position, working: Working) -> None:
        miscounts = self._tells_left and working.left not in (None, position.left)
        if miscounts and not self._first_miscount:
            self._first_miscount = self._miscount(game, position, working.left or ())
        for part in _WITH_A_MOVE:
            if (text := getattr(working, part)) is None:
                continue
            # A function that was given wrong counts is not to blame for what it makes of them.
            if miscounts and part in ("mean", "search"):
                continue
            if part == "search" and gain(position) > 0:
                continue
            if (right := right_number(part, position, self._answers)) is not None:
                reports = self._right if is_right(part, working, position, right) else self._wrong
                soft = working.soft if part == "sum" else None
                reports[part].append(_Report(game.number, position, text, soft))

    def _miscount(self, game: Game, position: Position, told: tuple[int, ...]) -> Counts:
        last = self._last_game
        after: Event
        if len(position.hand) > 1:
            after = "card"
        elif not last:
            after = "start"
        elif last.shuffle != game.shuffle:
            after = "shuffle"
        else:
            after = "bust" if last.reward == self._rules.bust else "new_hand"
        return Counts(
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


def _cause_of_miscount(first: Counts) -> Cause | None:
    """The counts were right until `first`, so what has just happened is what they got wrong."""
    extra = {v: first.told[v] - first.left[v] for v in VALUES if first.told[v] != first.left[v]}
    held = {card.value for card in first.hand}
    if first.after == "shuffle":
        return "no_reset"
    if first.after == "bust" and extra.get(first.last_hand[-1].value, 0) > 0:
        return "bust_untracked"
    if extra.keys() <= held and set(extra.values()) == {-1}:
        return "counted_twice"
    # One count too many and one too few is a card taken off the wrong value.
    if first.after == "start" and not extra.keys() <= held and sorted(extra.values()) != [-1, 1]:
        return "wrong_deck"
    return None


def _fits_the_labs_rules(part: Part, report: _Report) -> bool:
    position = LAB_RULES.position(
        [card.value for card in report.position.hand], report.position.left
    )
    right = right_number(part, position, None)
    return right is not None and agrees(report.text, right) and report.soft in (None, position.soft)


def _misadds_an_ace(report: _Report) -> bool:
    has_ace = any(card.value == ACE for card in report.position.hand)
    total = number_in(report.text)
    return has_ace and total.is_integer() and total != report.position.total


def _drops_the_fraction(report: _Report) -> bool:
    mean = number_in(report.text)
    return mean.is_integer() and abs(mean - mean_after_hit(report.position)) < 1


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
