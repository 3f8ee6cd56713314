"""Run the dealer and a quick player on one core, where Linux allows it.

The two only ever take turns, and waking another core takes longer than a quick reply does.
This stays because it saves a third of the time of `slackjack grade lookahead`.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic

from dealer.process.processes import ProcessTree

GAMES_PER_LOOK = 100
_QUICK_SECONDS = 0.05  # For that many games.
_COUNTS_CORES = r"affinity|cpu_count|nproc|Executor|joblib"


class OneCore:
    """Confines us and a player with one thread to one core, until it first takes time to think.

    A player whose `code` may ask how many cores it has is never confined. `clock` gives seconds.
    """

    def __init__(
        self, tree: ProcessTree, code: str, clock: Callable[[], float] = monotonic
    ) -> None:
        self._tree = tree
        self._clock = clock
        self._possible = sys.platform == "linux" and not re.search(_COUNTS_CORES, code)
        self._all_cores: set[int] = set()
        self._looked: float | None = None

    def look(self) -> None:
        """Confine or release the player by its pace. Call it every GAMES_PER_LOOK games."""
        before, self._looked = self._looked, self._clock()
        if before is None or not self._possible:
            return
        if self._looked - before > _QUICK_SECONDS:
            self.release()
        elif not self._all_cores:
            self._confine()

    def release(self) -> None:
        """Give all cores back for good, also to whatever the player has started meanwhile."""
        if self._all_cores:
            _allow(self._all_cores, [0, *self._tree.threads()])
            self._all_cores, self._possible = set(), False

    def _confine(self) -> None:
        threads = self._tree.threads()
        self._possible = len(threads) == 1
        if sys.platform == "linux" and self._possible:
            import ctypes

            self._all_cores = os.sched_getaffinity(0)
            # The core that we are on is the one that the system found free.
            _allow({ctypes.CDLL(None).sched_getcpu()} & self._all_cores, [0, *threads])


def _allow(cores: set[int], threads: Iterable[int]) -> None:
    if sys.platform == "linux":
        for thread in threads:
            with suppress(OSError):
                os.sched_setaffinity(thread, cores)
