"""What grading needs from the `player` package: the solved game, exact averages and the built-ins.

Each is imported on use, since the students' kit lacks them and a user's player.py can hide them.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from dealer.errors import InputError, MachineFault
from dealer.home import IN_KIT
from protocol.rules import Rules, Strategy

if TYPE_CHECKING:
    from player.solver.solution import Solution

Progress = Callable[[], AbstractContextManager[Callable[[float], None]]]
"""Entered when something slow must be computed. It gives a function for the fraction done."""

_SOLVER = "the solver, which reviews, hints and comparisons need"
_opened: dict[Rules, Solution] = {}
_opening = threading.Lock()


def quietly() -> AbstractContextManager[Callable[[float], None]]:
    return nullcontext(lambda _fraction: None)


def solution(rules: Rules, progress: Progress = quietly) -> Solution:
    """The solved game, built first if need be."""
    with _needing(_SOLVER), _opening:
        from player.solver.cache import solved

        if rules not in _opened:
            _opened[rules] = solved(progress, rules=rules)
        return _opened[rules]


def open_meanwhile(rules: Rules) -> bool:
    """Have another core check the stored table while a player plays. False if there is none."""
    with _needing(_SOLVER):
        from player.solver.cache import is_stored

    if stored := is_stored(rules):
        threading.Thread(target=solution_at_hand, args=(rules,), daemon=True).start()
    return stored


def solution_at_hand(rules: Rules) -> Solution | None:
    if IN_KIT:
        return None
    with _needing(_SOLVER), _opening:
        from player.solver.cache import at_hand

        if rules not in _opened and (found := at_hand(rules)):
            _opened[rules] = found
        return _opened.get(rules)


def exact_averages(names: Iterable[str], rules: Rules, progress: Progress) -> dict[str, float]:
    with _needing("the solver, which places the marks under other rules (give --scale)"):
        from player.solver.ladder import averages

        return averages(names, progress, rules=rules)


def built_in(name: str) -> Strategy:
    with _needing("the built-in players"):
        from player.strategies import STRATEGIES

        return STRATEGIES[name]


@contextmanager
def _needing(part: str) -> Iterator[None]:
    if IN_KIT:
        raise InputError(f"the student kit does not include {part}")
    try:
        from player.errors import CannotPlay
    except ModuleNotFoundError:
        raise ImportError("a file named player.py hides Slackjack's solver: rename it") from None
    try:
        yield
    except CannotPlay as problem:
        raise MachineFault(str(problem)) from None
