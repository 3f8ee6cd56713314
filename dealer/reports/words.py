"""Phrases that the text and HTML views share."""

from dealer.grading.estimate import MIN_SHUFFLES, Interval
from dealer.grading.review import Habit, Mistake
from protocol.cards import RANKS, VALUES
from protocol.rules import HIT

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


def deed(done: Habit | Mistake) -> str:
    """`stood on soft 15`."""
    verb = "hit" if done.move == HIT else "stood"
    return f"{verb} on {'soft' if done.soft else 'hard'} {done.total}"


def habit(kind: Habit) -> str:
    times = "once" if kind.times == 1 else f"{kind.times:,} times"
    return f"{deed(kind)}: {times}, {cost(kind.cost_per_game)} a game"


def cards_left(left: tuple[int, ...]) -> str:
    """`A x2, 7, 10 x3`."""
    return ", ".join(
        RANKS[value - 1] + (f" x{left[value]}" if left[value] > 1 else "")
        for value in VALUES
        if left[value]
    )


def cause(error: str | None) -> str:
    """The first line of an error, which stands on its own."""
    return (error or "").partition("\n")[0]
