"""What the dealer takes from the `player` package: the built-in players and the solved game.

The student kit has neither. Each is imported on use, also because a user's own player.py can hide
the package.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from dealer import home
from dealer.faults import InputError, MachineFault
from protocol.rules import Move, Position, Rules

if TYPE_CHECKING:
    from player.solver.solution import Solution

LADDER = ("starter", "eleven", "aces", "safe", "lookahead", "search", "optimal")
"""The built-in strategies, weakest first."""
HUMAN = "human"

Progress = Callable[[], AbstractContextManager[Callable[[float], None]]]
"""Entered when something slow must be computed. It gives a function for the fraction done."""

_opened: dict[Rules, Solution] = {}


def quietly() -> AbstractContextManager[Callable[[float], None]]:
    return nullcontext(lambda _fraction: None)


def require(part: str) -> None:
    """Refuse, naming `part`, if this copy lacks the strategies and the solver."""
    if not home.is_installed("player/solver"):
        raise InputError(f"the student kit does not include {part}")


def strategy(name: str) -> Callable[[Position], Move]:
    with _needing("the built-in players"):
        from player.strategies import STRATEGIES

        return STRATEGIES[name]


def search_of_a_hand() -> Callable[[Position], float]:
    """Give step 4's search, which works out what a hit pays."""
    with _needing("the built-in players"):
        from player import expectimax

        return expectimax.search_after_hit


def solution(rules: Rules, progress: Progress = quietly) -> Solution:
    """Open the solved game, and build it first if need be."""
    if rules not in _opened:
        with _needing("the solver"):
            from player.solver.cache import solved

            _opened[rules] = solved(progress, rules=rules)
    return _opened[rules]


def exact_averages(names: Iterable[str], rules: Rules, progress: Progress) -> dict[str, float]:
    """Give the long-run average of each of these built-ins."""
    with _needing("the solver"):
        from player.solver.ladder import averages

        return averages(names, progress, rules=rules)


def cache_folder() -> Path:
    """Find where the solved games are stored."""
    with _needing("the solver"):
        from player.solver.cache import cache_folder

        return cache_folder()


@contextmanager
def _needing(part: str) -> Iterator[None]:
    require(part)
    try:
        from player.errors import CannotPlay
    except ModuleNotFoundError:
        raise ImportError("a file named player.py hides Slackjack's solver: rename it") from None
    try:
        yield
    except CannotPlay as problem:
        raise MachineFault(str(problem)) from None
