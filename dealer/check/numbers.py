"""One number of a player's working, beside the right one."""

from collections.abc import Iterator
from math import isfinite, nan
from typing import Any, NamedTuple

from dealer.answers import Answers, NoAnswer
from dealer.check.findings import WrongNumber
from protocol.expectation import gain, mean_after_hit
from protocol.parts import PARTS
from protocol.replies import Working
from protocol.rules import Position

TOLERANCE = 0.01

_NUMBERS_WITH_A_MOVE = [
    name for name, part in PARTS.items() if part.comes_with_moves and part.form == "number"
]
_IS_SOFT = {"soft": True, "hard": False}


class Report(NamedTuple):
    """A number that a player gave with a move or in answer to a question, and the right one."""

    part: str
    position: Position
    text: str
    soft: bool | None
    """What it said after a sum, if anything."""
    right: float | None
    """None if this dealer does not have it."""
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
            right=self.right,
            **more,
        )


def report_of(
    part: str, at: Position, working: Working, right: float | None, game: int | None = None
) -> Report:
    """Judge one part of a player's working. A sum is also wrong if its `soft` or `hard` is."""
    text = working.get(part, "")
    soft = None
    if part == "sum":
        total, _, last_word = text.rpartition(" ")
        soft = _IS_SOFT.get(last_word.lower())
        text = text if soft is None else total
    is_wrong = right is not None and not (agrees(text, right) and soft in (None, at.soft))
    return Report(part, at, text, soft, right, is_wrong, game)


def reports_with_a_move(
    at: Position, working: Working, answers: Answers | None, game: int | None = None
) -> Iterator[Report]:
    for part in _NUMBERS_WITH_A_MOVE:
        if part in working:
            # The kit stores no search for a hand that one more card already improves.
            is_stored = part != "search" or gain(at) <= 0
            right = right_number(part, at, answers) if is_stored else None
            yield report_of(part, at, working, right, game)


def right_number(part: str, position: Position, answers: Answers | None) -> float | None:
    """Give a part's right number, or None if this dealer lacks it or it rests on learning."""
    if part == "sum":
        return position.total
    if part == "pays":
        return position.rules.reward(position.total)
    if part == "mean":
        return mean_after_hit(position)
    if not answers or part not in ("search", "deck"):
        return None
    try:
        return answers.search(position) if part == "search" else answers.deck_value(position.left)
    except NoAnswer:
        return None


def number_in(text: str) -> float:
    """Read a printed number, also as a fraction or with a decimal comma. Anything else is NaN."""
    above, slash, below = text.replace(",", ".").partition("/")
    try:
        return float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        return nan


def numbers_in(text: str) -> tuple[float, ...]:
    """Read a list of numbers. It is empty unless every word is one."""
    numbers = tuple(map(number_in, text.split()))
    return numbers if all(map(isfinite, numbers)) else ()


def agrees(text: str, right: float) -> bool:
    return abs(number_in(text) - right) <= TOLERANCE + 1e-9


def simplicity(position: Position) -> tuple[int, int]:
    """Give a key that puts first the case that is easiest to follow: few cards and a full deck."""
    return len(position.hand), -sum(position.left)
