"""Run the dealer and a quick player on one core, where Linux allows it.

The two only ever take turns, and waking another core takes longer than a quick reply does. This
saves a third of the time of `slackjack grade lookahead`.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic

from dealer.process.processes import ProcessTree, our_core

GAMES_PER_LOOK = 100
_QUICK_SECONDS = 0.05  # For that many games.


class OneCore:
    """Confines us and a player with one thread to one core, until it first takes time to think."""

    def __init__(self, tree: ProcessTree, clock: Callable[[], float] = monotonic) -> None:
        self._tree = tree
        self._clock = clock
        self._looked = -inf
        self._has_tried = False
        self._all_cores: set[int] = set()

    def look(self) -> None:
        """Confine or release the player by its pace. Call it every GAMES_PER_LOOK games."""
        before = self._looked
        self._looked = self._clock()
        if self._looked - before > _QUICK_SECONDS:
            self.release()
        elif sys.platform == "linux" and not self._has_tried:
            self._has_tried = True
            if len(self._tree.threads()) == 1:
                self._all_cores = os.sched_getaffinity(0)
                self._allow({our_core()})  # The system put us there because that core was free.

    def release(self) -> None:
        """Give all cores back for good, also to whatever the player has started meanwhile."""
        if self._all_cores:
            self._allow(self._all_cores)
            self._all_cores = set()

    def _allow(self, cores: set[int]) -> None:
        if sys.platform == "linux":
            for thread in 0, *self._tree.threads():
                with suppress(OSError):
                    os.sched_setaffinity(thread, cores)
