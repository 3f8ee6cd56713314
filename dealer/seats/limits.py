"""How long a player may take."""

from dataclasses import dataclass
from math import inf

from dealer.table import LAB_GAMES

REPLY_SECONDS = 5
START_SECONDS = 30
"""Added to the first reply's time, for a player that is slow to start."""


@dataclass(frozen=True)
class TimeLimits:
    """In seconds. `inf` is no limit."""

    timeout: float = inf
    """For one reply."""
    time_limit: float = inf
    """For the whole run after the first reply."""


def default_time_limit(games: float) -> float:
    return max(60, 300 * games / LAB_GAMES)
