"""Judge the numbers and the counts that a player reports with its moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import floor, trunc

from dealer.answers import Answers
from dealer.check.findings import Cause, Counts, Event, Formula, WrongNumber
from dealer.check.fitting import formula_of
from dealer.check.numbers import (
    TOLERANCE,
    Report,
    agrees,
    number_in,
    reports_with_a_move,
    right_number,
    simplicity,
)
from dealer.lab.questions import FEW_CARDS
from dealer.record import Game, Record
from protocol.cards import ACE, VALUES
from protocol.replies import Working, counts_in
from protocol.rules import LAB_RULES, Position

_ENOUGH_FOR_A_PATTERN = 25
_MADE_FROM_THE_COUNTS = "mean", "search", "deck"


class Reported:
    """Takes a run's games in order, with the one that it failed in."""

    def __init__(self, record: Record, answers: Answers | None) -> None:
        self._working = record.working
        self._answers = answers
        self._last_move = max(record.working, default=-1)
        self._last_game: Game | None = None
        self.reports: defaultdict[str, list[Report]] = defaultdict(list)
        """The numbers that could be judged, by part."""
        self.counts: Counts | None = None
        """How the counts compare with the deck, if they came with the very first move."""
        if "left" in record.working.get(0, {}):
            self.counts = Counts(verdict="right")

    def add(self, game: Game) -> None:
        if game.moves_before > self._last_move:
            return
        for number, (position, _) in enumerate(game.decisions, start=game.moves_before):
            if working := self._working.get(number):
                self._add_move(game, position, working)
        self._last_game = game

    def is_wrong(self, part: str) -> bool:
        return any(each.is_wrong for each in self.reports[part])

    def simplest_wrong(self, part: str) -> WrongNumber:
        wrong = [each for each in self.reports[part] if each.is_wrong]
        simplest = min(wrong, key=_simplest_first)
        if part != "mean":
            return simplest.as_finding(times=len(wrong))
        formula, pattern = _how_it_works_out_means(simplest, self.reports[part])
        return simplest.as_finding(times=len(wrong), formula=formula, pattern=pattern)

    def cause(self, part: str) -> Cause | None:
        """Name the common slip that the reports of this wrong part prove, if they prove one."""
        if part == "left":
            return _cause_of_miscount(self.counts) if self.counts and self.counts.game else None
        reports = self.reports[part]
        if len(reports) < _ENOUGH_FOR_A_PATTERN:
            return None
        if all(map(_fits_the_labs_rules, reports)):
            return "other_rules"
        if part == "sum" and all(_misadds_an_ace(each) for each in reports if each.is_wrong):
            return "ace"
        if part == "mean" and all(map(_drops_the_fraction, reports)):
            return "integer_division"
        return None

    def _add_move(self, game: Game, position: Position, working: Working) -> None:
        told = counts_in(working) if self.counts else None
        is_miscounted = told not in (None, position.left)
        if told and is_miscounted and self.counts == Counts(verdict="right"):
            self.counts = self._miscount(game, position, told)
        for report in reports_with_a_move(position, working, self._answers, game.number):
            # A function that was given wrong counts is not to blame for what it makes of them.
            is_misled = is_miscounted and report.part in _MADE_FROM_THE_COUNTS
            may_be_estimated = report.part == "deck" and sum(position.left) > FEW_CARDS
            if not (report.right is None or is_misled or may_be_estimated):
                self.reports[report.part].append(report)

    def _miscount(self, game: Game, position: Position, told: tuple[int, ...]) -> Counts:
        if not is_tracking(self._working.values()):
            return Counts(verdict="not_tracking")
        last = self._last_game
        return Counts(
            verdict="wrong",
            game=game.number,
            after=_last_event(game, position, last),
            hand=position.hand,
            last_hand=last.cards if last else (),
            told=told,
            left=position.left,
        )


def is_tracking(working: Iterable[Working]) -> bool:
    """Tell whether reported counts ever change. The starter's stay at a full deck."""
    return len({each["left"] for each in working if "left" in each}) > 1


def _last_event(game: Game, position: Position, last: Game | None) -> Event:
    if len(position.hand) > 1:
        return "card"
    if not last:
        return "start"
    if last.shuffle != game.shuffle:
        return "shuffle"
    return "bust" if last.reward == position.rules.bust else "new_hand"


def _simplest_first(report: Report) -> tuple[int, ...]:
    at = report.position
    if report.part == "deck":
        return (sum(at.left),)
    if report.part == "search":  # A search is shortest where the hand has the least room left.
        return len(at.hand), -sum(_values(at)), sum(at.left)
    return simplicity(at)


def _values(position: Position) -> list[int]:
    return sorted(card.value for card in position.hand)


def _cause_of_miscount(first: Counts) -> Cause | None:
    """Name the slip by what had just happened, since the counts were right until then."""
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


def _fits_the_labs_rules(report: Report) -> bool:
    position = LAB_RULES.position(_values(report.position), report.position.left)
    right = right_number(report.part, position, None)
    return right is not None and agrees(report.text, right) and report.soft in (None, position.soft)


def _misadds_an_ace(report: Report) -> bool:
    total = number_in(report.text)
    return ACE in _values(report.position) and total.is_integer() and total != report.right


def _drops_the_fraction(report: Report) -> bool:
    """Say whether a mean is what a whole division gives. Below 0, Python and Java differ."""
    mean = round(report.right or 0, 9)
    return number_in(report.text) in (floor(mean), trunc(mean))


def _how_it_works_out_means(
    shown: Report, reports: Sequence[Report]
) -> tuple[Formula | None, str | None]:
    """Give the formula behind the means of the hand that is shown, or else a pattern in words."""
    at = shown.position
    same_sum = [each for each in reports if each.position[1:3] == (at.total, at.soft)]
    same_cards = [each for each in same_sum if _values(each.position) == _values(at)]
    sample = same_cards if len(same_cards) >= _ENOUGH_FOR_A_PATTERN else same_sum
    if len(sample) < _ENOUGH_FOR_A_PATTERN or not shown.is_a_number:
        return None, None
    if len({each.text for each in sample}) == 1:
        return None, "It reports the same for this hand whatever cards are left."
    if formula := formula_of([(each.position, number_in(each.text)) for each in sample], TOLERANCE):
        return formula, None
    if all(number_in(each.text).is_integer() for each in reports):
        return None, "Every mean that it reports is a whole number."
    return None, None
