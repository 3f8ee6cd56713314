"""Check the numbers and the counts that a player reports with its moves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor, isfinite, nan, trunc
from typing import Any, NamedTuple

from dealer.answers import Answers, NoAnswer
from dealer.check.findings import Cause, Counts, Part, WrongNumber
from dealer.check.fitting import formula_of
from dealer.record import Game, Record
from protocol.cards import ACE, VALUES
from protocol.expectation import gain, mean_after_hit
from protocol.replies import NUMBERS, Working
from protocol.rules import LAB_RULES, Position

TOLERANCE = 0.01
_ENOUGH_FOR_A_PATTERN = 25


class Report(NamedTuple):
    """A number that a player gave with a move or in answer to a question, and the right one."""

    part: str
    position: Position
    text: str
    soft: bool | None
    right: float | None
    """None if this dealer does not have it. The number is then not wrong."""
    is_wrong: bool
    game: int | None

    @property
    def is_a_number(self) -> bool:
        return isfinite(number_in(self.text))

    def as_finding(self, **more: Any) -> WrongNumber:
        return WrongNumber(
            part=self.part,
            game=self.game,
            **self.position._asdict(),
            reported=self.text,
            reported_soft=self.soft,
            right=self.right or 0,
            **more,
        )


def report_of(
    part: str, at: Position, working: Working, answers: Answers | None, game: int | None = None
) -> Report:
    """Judge one part of a player's working. A sum is also wrong if its `soft` or `hard` is."""
    text, soft = getattr(working, part) or "", working.soft if part == "sum" else None
    right = _right_number(part, at, answers)
    is_wrong = right is not None and not (agrees(text, right) and soft in (None, at.soft))
    return Report(part, at, text, soft, right, is_wrong, game)


def reports_with_a_move(
    at: Position, working: Working, answers: Answers | None, game: int | None = None
) -> Iterator[Report]:
    for part in NUMBERS:
        if getattr(working, part) is not None:
            # The kit stores no search for a hand that one more card already improves.
            is_stored = part != "search" or gain(at) <= 0
            yield report_of(part, at, working, answers if is_stored else None, game)


def number_in(text: str) -> float:
    """Read a printed number, also as a fraction or with a decimal comma. Anything else is NaN."""
    above, slash, below = text.replace(",", ".").partition("/")
    try:
        return float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        return nan


def agrees(text: str, right: float) -> bool:
    return abs(number_in(text) - right) <= TOLERANCE + 1e-9


def _right_number(part: str, position: Position, answers: Answers | None) -> float | None:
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


class WorkingChecker:
    """Takes a run's games in order, with the one that it failed in."""

    def __init__(self, record: Record, answers: Answers | None) -> None:
        self._working = record.working
        self._answers = answers
        self._last_move = max(record.working, default=-1)
        self._last_game: Game | None = None
        self.reports: defaultdict[str, list[Report]] = defaultdict(list)
        # Counts that come only now and then are something else that happens to look like them.
        tells_left = 0 in record.working and record.working[0].left
        self.counts = Counts(verdict="right") if tells_left else None

    def add(self, game: Game) -> None:
        if game.moves_before > self._last_move:
            return
        for number, (position, _) in enumerate(game.decisions, start=game.moves_before):
            if not (working := self._working.get(number)):
                continue
            # A player may only estimate decks in play, so the questions alone judge their value.
            unjudged = {"deck"}
            if self.counts and working.left and working.left != position.left:
                # A function that was given wrong counts is not to blame for what it makes of them.
                unjudged |= {"mean", "search"}
                if self.counts.verdict == "right":
                    self.counts = self._miscount(game, position, working.left)
            for report in reports_with_a_move(position, working, self._answers, game.number):
                if report.right is not None and report.part not in unjudged:
                    self.reports[report.part].append(report)
        self._last_game = game

    def simplest_wrong(self, part: Part) -> WrongNumber | None:
        if not (wrong := [each for each in self.reports[part] if each.is_wrong]):
            return None
        simplest = min(wrong, key=lambda each: simplicity(each.position, part))
        found = simplest.as_finding(times=len(wrong))
        return _with_formula(found, simplest, self.reports[part]) if part == "mean" else found

    def cause(self, part: Part) -> Cause | None:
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

    def _miscount(self, game: Game, position: Position, told: tuple[int, ...]) -> Counts:
        if all(each.left == told for each in self._working.values()):
            return Counts(verdict="not_tracking")
        last = self._last_game
        found = Counts(
            verdict="wrong",
            game=game.number,
            hand=position.hand,
            last_hand=last.cards if last else (),
            told=told,
            left=position.left,
        )
        if len(position.hand) > 1:
            return replace(found, after="card")
        if not last or last.shuffle != game.shuffle:
            return replace(found, after="shuffle" if last else "start")
        return replace(found, after="bust" if last.reward == position.rules.bust else "new_hand")


def simplicity(position: Position, part: Part = "move") -> tuple[int, ...]:
    """Give a key that puts first the case that is easiest to follow: few cards and a full deck.

    A search is shortest where the hand has the least room left.
    """
    room = -sum(_values(position)) if part == "search" else 0
    return len(position.hand), room, -sum(position.left)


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
    right = _right_number(report.part, position, None)
    return right is not None and agrees(report.text, right) and report.soft in (None, position.soft)


def _misadds_an_ace(report: Report) -> bool:
    total = number_in(report.text)
    return ACE in _values(report.position) and total.is_integer() and total != report.right


def _drops_the_fraction(report: Report) -> bool:
    """Say whether a mean is what a whole division gives. Below 0, Python and Java differ."""
    mean = round(report.right or 0, 9)
    return number_in(report.text) in (floor(mean), trunc(mean))


def _with_formula(found: WrongNumber, shown: Report, reports: Sequence[Report]) -> WrongNumber:
    """Add how the player works out its means, if it reported enough for the hand that is shown."""
    alike = [each for each in reports if each.position[1:3] == (found.total, found.soft)]
    same = [each for each in alike if _values(each.position) == _values(shown.position)]
    sample = same if len(same) >= _ENOUGH_FOR_A_PATTERN else alike
    if len(sample) < _ENOUGH_FOR_A_PATTERN or not shown.is_a_number:
        return found
    if len({each.text for each in sample}) == 1:
        return replace(found, pattern="It reports the same for this hand whatever cards are left.")
    if formula := formula_of([(each.position, number_in(each.text)) for each in sample], TOLERANCE):
        return replace(found, formula=formula)
    if all(number_in(each.text).is_integer() for each in reports):
        return replace(found, pattern="Every mean that it reports is a whole number.")
    return found
