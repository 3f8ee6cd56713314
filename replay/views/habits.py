"""A night's mistakes, gathered by position, so that one made five times shows once.

The page numbers them, and marks each by that number in the list, the money and the strategy chart.
"""

from collections import defaultdict
from typing import NamedTuple

from protocol.cards import ACE, VALUE_OF_RANK
from replay.money import Money, total
from replay.rules import hand_score, values_of
from replay.strategy import Chart, Row, Section, row_for
from replay.verdict import Lesson, Mistake, Verdict


class Habit(NamedTuple):
    """One mistake, and each time that it was made."""

    number: int
    position: str
    times: list[Lesson]
    """The costliest first."""
    cost: Money

    @property
    def worst(self) -> Mistake:
        return self.times[0].mistake

    @property
    def lines(self) -> list[int]:
        return sorted({lesson.mistake.line for lesson in self.times})


class Mark(NamedTuple):
    """The mistakes in one cell of the strategy chart."""

    habit: Habit
    """The costliest of them."""
    times: int


def habits_of(verdict: Verdict) -> list[Habit]:
    """List the habits, the costliest first."""
    alike: dict[tuple[str, str, str], list[Lesson]] = defaultdict(list)
    for lesson in verdict.lessons:
        alike[_position(lesson), lesson.mistake.move, lesson.mistake.better].append(lesson)
    habits = [
        Habit(0, position, times, total(each.mistake.cost for each in times))
        for (position, _, _), times in alike.items()
    ]
    habits.sort(key=lambda habit: habit.cost, reverse=True)
    return [habit._replace(number=number) for number, habit in enumerate(habits, start=1)]


def marks_on(chart: Chart, habits: list[Habit]) -> dict[tuple[Section, Row, int], Mark]:
    """Find the cell of each habit, by its section, row and face-up card. Insurance has none."""
    marks: dict[tuple[Section, Row, int], Mark] = {}
    for habit in habits:
        if habit.worst.move == "insurance":
            continue
        hand = values_of(habit.worst.hand)
        section, row = row_for(chart, hand, may_split=habit.times[0].may_split)
        cell = (section, row, VALUE_OF_RANK[habit.worst.dealer])
        earlier = marks.get(cell, Mark(habit, 0))
        marks[cell] = Mark(earlier.habit, earlier.times + len(habit.times))
    return marks


def _position(lesson: Lesson) -> str:
    """Name a position as a strategy chart does, so that 10 6 and 9 7 against a king are one."""
    mistake = lesson.mistake
    if mistake.move == "insurance":
        return "Insurance against an ace"
    points, soft = hand_score(mistake.hand)
    if lesson.may_split:
        hand = f"A pair of {_value(mistake.hand[0])}s"
    else:
        hand = f"{'Soft' if soft else 'Hard'} {points}"
    upcard = _value(mistake.dealer)
    return f"{hand} against {'an' if upcard in ('ace', '8') else 'a'} {upcard}"


def _value(rank: str) -> str:
    value = VALUE_OF_RANK[rank]
    return "ace" if value == ACE else str(value)
