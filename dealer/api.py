"""Play a strategy function in this process."""

from functools import cache
from typing import TYPE_CHECKING

from dealer.deck import secret_seed
from dealer.grading.result import Result, conclude
from dealer.grading.review import Reviewer
from dealer.run import INTERRUPTED, run
from dealer.seats.local import StrategySeat
from dealer.table import LAB_GAMES, Table
from protocol.rules import Position, Strategy

if TYPE_CHECKING:
    from player.solver.solution import Solution

__all__ = ["Position", "Result", "play"]


def play(
    strategy: Strategy, *, games: int = LAB_GAMES, seed: str | None = None, review: bool = False
) -> Result:
    """Play `games` games and return what `slackjack grade` would report.

    `strategy` is given a Position at every question and returns "hit" or "stand". What is not a
    reply gives a Result with the status "invalid"; an exception that it raises passes through.
    A `seed` deals the same cards as `--seed` does, and the default is a fresh secret one.
    `review` fills in `Result.review`, and solves the game first if that has not been done.
    """
    if not isinstance(games, int) or games < 1:
        raise ValueError(f"games must be a whole number of at least 1, not {games!r}")
    if seed is None:
        seed = secret_seed()
    if not isinstance(seed, str) or not seed:
        raise ValueError(f'seed must be some text, such as "42", not {seed!r}')
    table = Table(seed, games)
    reviewer = Reviewer(_solution()) if review else None
    if reviewer:
        table.watchers.append(reviewer)
    ending = run(table, StrategySeat(strategy, table))
    if ending == INTERRUPTED:
        raise KeyboardInterrupt
    name = getattr(strategy, "__name__", type(strategy).__name__)
    return conclude(name, seed, table.tally, ending, reviewer.review() if reviewer else None)


@cache
def _solution() -> "Solution":
    try:
        from player.solver.cache import solved
    except ModuleNotFoundError as error:
        if error.name != "player.solver":
            raise
        raise ImportError("a file named player.py hides Slackjack's solver: rename it") from None
    return solved()
