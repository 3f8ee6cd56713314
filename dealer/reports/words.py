"""Phrases that the text and HTML views share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from textwrap import fill, wrap
from typing import TYPE_CHECKING

from dealer.score.estimate import MIN_SHUFFLES, Interval
from protocol.cards import RANKS, VALUES, Card
from protocol.rules import HIT, Move, Position, Rules
from protocol.text import printable, table

if TYPE_CHECKING:
    from dealer.answers import Worth
    from dealer.check.findings import Case
    from dealer.score.result import Result
    from dealer.score.review import Habit, WrongMove

ShowCommand = Callable[[int], str]
"""From a game's number to the command that shows it, for a reader who may know the seed."""

Finding = list[str | list[str]]
"""A heading and what follows it. A string is a paragraph, and a list is lines that keep columns."""

WIDTH = 96
_CARDS_LISTED = 8
STRONGER = "This compares each move with perfect play, which is stronger than the handout's player."
GAP = "Where the rest of the gap to perfect play lies"
SHARED_PLACES = (
    "Players share a place if the run cannot tell the best of them from the worst, by the paired"
    " 95% interval; otherwise the chain is cut at its widest gap and each part is judged again, but"
    " never between two players that follow the same step and only break its ties differently."
)
SUSPICIOUS = (
    "this much luck is next to impossible in fair play: the player seems to know the coming cards"
)


def points(amount: float | None) -> str:
    """Write a grade or a bonus, to two decimals at most."""
    return "" if amount is None else f"{amount:.2f}".rstrip("0").rstrip(".")


def figure(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}"


def cost(per_game: float) -> str:
    return figure(per_game) if per_game >= 0.0005 else "<0.001"


def interval(bounds: Interval | None, rough: bool = False) -> str:
    if bounds is None:
        return f"no interval below {MIN_SHUFFLES} shuffles"
    caveat = "; rough, as it rests on few mistakes" if rough else ""
    return f"95% interval {figure(bounds[0])} to {figure(bounds[1])}{caveat}"


def rules(numbers: Rules) -> str:
    return (
        f"target {numbers.target}, exactly {numbers.exactly}, bust {numbers.bust},"
        f" shuffle at {numbers.shuffle_at}"
    )


def ranks(cards: Sequence[Card]) -> str:
    return " ".join(card.rank for card in cards)


def hand(total: int, soft: bool) -> str:
    return f"{'soft' if soft else 'hard'} {total}"


def held(case: Position | Case) -> str:
    """Write a hand as in `10 6 (hard 16)`."""
    return f"{ranks(case.hand)} ({hand(case.total, case.soft)})"


def reported(text: str, soft: bool | None = None) -> str:
    """Write a number as a player printed it, with no more than four decimals."""
    number = re.sub(r"^(-?[0-9]+\.[0-9]{4})[0-9]+$", r"\1", printable(text)) or "nothing"
    return number if soft is None else f"{number} {'soft' if soft else 'hard'}"


def right_number(number: float, soft: bool | None) -> str:
    return reported(f"{round(number, 2) + 0:g}", soft)  # Adding 0 turns -0.0 into 0.0.


def did(move: Move) -> str:
    return "hit" if move == HIT else "stood"


def mistake(move: WrongMove) -> str:
    excused = ", as the handout asks" if move.handout else ""
    return f"{did(move.move)} on {hand(move.total, move.soft)}{excused}"


def habit(kind: Habit) -> str:
    deed = f"{did(kind.move)} on {hand(kind.total, kind.soft)}"
    times = "once" if kind.times == 1 else f"{kind.times:,} times"
    excused = by_the_handout(kind.handout_times, kind.times)
    return f"{deed}: {times}, {cost(kind.cost_per_game)} a game{excused}"


def by_the_handout(some: int | None, of: int) -> str:
    """Say how many of some mistakes are the handout's own moves."""
    share = f"{some:,} of them " if some and some < of else "all " if of > 1 else ""
    return f" ({share}just as the handout asks)" if some else ""


def cards_left(left: tuple[int, ...]) -> str:
    """Write a deck as in `A x2, 7, 10 x3`."""
    counts = zip(RANKS, left[1:], strict=False)
    return ", ".join(f"{rank} x{held}" if held > 1 else rank for rank, held in counts if held)


def each_card(left: tuple[int, ...]) -> str:
    """Write a small deck as in `A A 7 10`, and a larger one with counts."""
    cards = [RANKS[value - 1] for value in VALUES for _ in range(left[value])]
    return " ".join(cards) if len(cards) <= _CARDS_LISTED else cards_left(left)


def worths(hit: Worth, stand: Worth) -> list[str]:
    """Tabulate what each move is worth with perfect play, in its two parts."""
    rows = [
        [move, *(f"{round(figure, 2) + 0:.2f}" for figure in (*worth, worth.total))]
        for move, worth in (("Hit", hit), ("Stand", stand))
    ]
    return table([["", "This hand", "Deck left", "Worth"], *rows], right=(1, 2, 3), indent="    ")


def filled(text: str) -> str:
    """Break text into lines only at its spaces, so that an option or a name can be copied whole."""
    return fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def wrapped(text: str | None, indent: str = "") -> list[str]:
    """Break text into lines. No text gives no lines."""
    return wrap(text or "", WIDTH, initial_indent=indent, subsequent_indent=indent)


def sentence(text: str | None) -> list[str]:
    """Wrap text as an indented part of a finding."""
    return wrapped(text, "  ")


def cause(error: str | None) -> str:
    """Give the first line of an error, which stands on its own."""
    return (error or "").partition("\n")[0]


def to_see(game: int | None, show: ShowCommand | None) -> Finding:
    return [[f"  To see game {game}: {show(game)}"]] if show and game else []


def lines_of(finding: Finding) -> list[str]:
    """Lay a finding out for a terminal, with all but a heading indented."""
    lines = []
    for number, each in enumerate(finding):
        lines += wrapped(each, "  " if number else "") if isinstance(each, str) else each
    return lines


def steps(names: Sequence[str]) -> str:
    """Write a run of steps as in `step 4` and `steps 1 to 3a`."""
    return f"steps {names[0]} to {names[-1]}" if names[1:] else f"step {names[0]}"


def mark_that_counts(result: Result) -> str | None:
    """Tell a student or the staff that a grade is a step's mark, if it is, and why."""
    mark = result.step_mark
    if not mark:
        return None
    why = "the player has reached that step"
    if mark.is_by_answers:
        why = (
            "all the working up to that step is right and the run scores at least as well as step"
            f" 3a, although its moves score less than step {mark.step}'s"
        )
    return (
        f"Step {mark.step}'s mark of {points(mark.grade)} counts, because {why}. Its play alone"
        f" would earn {points(mark.play_grade)}."
    )


def columns(
    right: Mapping[str, Sequence[object]], own: tuple[str, Sequence[object]] | None = None
) -> list[str]:
    """Lay out labelled rows. The player's `own` row has a ^ where it differs from the one above."""
    rows = [*right.items(), *([own] if own else [])]
    if own and own[1] != rows[-2][1]:
        pairs = zip(rows[-2][1], own[1], strict=True)
        rows.append(("", ["" if above == below else "^" for above, below in pairs]))
    width = max(len(str(cell)) for _, cells in rows for cell in cells)
    padded = ([label.ljust(11), *(str(each).rjust(width) for each in row)] for label, row in rows)
    return table(padded, indent="    ")


def counts_table(left: tuple[int, ...], told: tuple[int, ...] | None = None) -> list[str]:
    """Lay out the cards really left, and the player's own counts if it reported them."""
    own = ("Its counts", told[1:]) if told else None
    return columns({"Card": RANKS[:10], "Cards left": left[1:]}, own)


def paragraphs(*parts: Sequence[str]) -> str:
    """Join the parts that have any lines, with a blank line between two parts."""
    return "\n\n".join("\n".join(part) for part in parts if part)
