"""Phrases that the text and HTML views share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

from dealer.score.estimate import MIN_SHUFFLES, Interval
from protocol.cards import RANKS, VALUES, Card
from protocol.rules import HIT, Move, Rules
from protocol.text import printable, table

if TYPE_CHECKING:
    from dealer.answers import Worth
    from dealer.score.review import Habit, SkillReview, WrongMove

ShowCommand = Callable[[int], str]
"""From a game's number to the command that shows it, for a reader who may know the seed."""

WIDTH = 96
_CARDS_LISTED = 8
STRONGER = "This compares each move with perfect play, which is stronger than the handout's player."
SHARED_PLACES = (
    "Players share a place if the run cannot tell the best of them from the worst, by the paired"
    " 95% interval; otherwise the chain is cut at its widest gap and each part is judged again, but"
    " never between two players that follow the same step and only break its ties differently."
)
SUSPICIOUS = (
    "this much luck is next to impossible in fair play: the player seems to know the coming cards"
)


def points(amount: float | None) -> str:
    """A grade or a bonus, to two decimals at most."""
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


def reported(text: str, soft: bool | None = None) -> str:
    """A number as a player printed it, with no more than four decimals."""
    number = re.sub(r"^(-?[0-9]+\.[0-9]{4})[0-9]+$", r"\1", printable(text)) or "nothing"
    return number if soft is None else f"{number} {'soft' if soft else 'hard'}"


def did(move: Move) -> str:
    return "hit" if move == HIT else "stood"


def deed(done: Habit | WrongMove) -> str:
    """`stood on soft 15`."""
    return f"{did(done.move)} on {hand(done.total, done.soft)}"


def mistake(move: WrongMove) -> str:
    return f"{deed(move)}, as the handout asks" if move.handout else deed(move)


def habit(kind: Habit) -> str:
    times = "once" if kind.times == 1 else f"{kind.times:,} times"
    excused = _by_the_handout(kind.handout_times, kind.times)
    return f"{deed(kind)}: {times}, {cost(kind.cost_per_game)} a game{excused}"


def mistakes(review: SkillReview) -> str:
    return f"{review.mistakes:,}{_by_the_handout(review.handout_mistakes, review.mistakes)}"


def _by_the_handout(some: int | None, of: int) -> str:
    if not some:
        return ""
    share = f"{some:,} of them " if some < of else "all " if of > 1 else ""
    return f" ({share}just as the handout asks)"


def cards_left(left: tuple[int, ...]) -> str:
    """`A x2, 7, 10 x3`."""
    return ", ".join(
        RANKS[value - 1] + (f" x{left[value]}" if left[value] > 1 else "")
        for value in VALUES
        if left[value]
    )


def each_card(left: tuple[int, ...]) -> str:
    """`A A 7 10`, or for a larger deck as `cards_left` gives it."""
    cards = [RANKS[value - 1] for value in VALUES for _ in range(left[value])]
    return " ".join(cards) if len(cards) <= _CARDS_LISTED else cards_left(left)


def worths(hit: Worth, stand: Worth) -> list[str]:
    """A table of what each move is worth with perfect play, in its two parts."""
    rows = [
        [move, *(f"{round(figure, 2) + 0:.2f}" for figure in (*worth, worth.total))]
        for move, worth in (("Hit", hit), ("Stand", stand))
    ]
    return table([["", "This hand", "Deck left", "Worth"], *rows], right=(1, 2, 3), indent="    ")


def sentence(text: str) -> list[str]:
    """Wrap text as an indented part of a finding."""
    return wrap(text, WIDTH, initial_indent="  ", subsequent_indent="  ")


def cause(error: str | None) -> str:
    """The first line of an error, which stands on its own."""
    return (error or "").partition("\n")[0]


def to_see(game: int, show: ShowCommand | None) -> list[str]:
    return [f"  To see game {game}: {show(game)}"] if show else []


def columns(*rows: tuple[str, Sequence[object]]) -> list[str]:
    width = max(len(str(cell)) for _, cells in rows for cell in cells)
    padded = (
        [label.ljust(11), *(str(cell).rjust(width) for cell in cells)] for label, cells in rows
    )
    return table(padded, indent="    ")


def counts_table(left: tuple[int, ...], told: tuple[int, ...] | None) -> list[str]:
    """The cards really left, and the player's own counts if it reported them."""
    rows: list[tuple[str, Sequence[object]]] = [("Card", RANKS[:10]), ("Cards left", left[1:])]
    if told:
        rows.append(("Its counts", told[1:]))
    if told and told != left:
        rows.append(differences(left[1:], told[1:]))
    return columns(*rows)


def differences(right: Sequence[int], given: Sequence[int]) -> tuple[str, list[str]]:
    """A row for `columns` that points at each cell in which two rows differ."""
    return "", ["" if one == other else "^" for one, other in zip(right, given, strict=True)]


def paragraphs(*parts: Sequence[str]) -> list[str]:
    """The lines of the parts that have any, with a blank line between two parts."""
    return [line for part in parts if part for line in ("", *part)][1:]
