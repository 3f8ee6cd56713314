"""Caps on a player's memory, processes and files, kept by looking at it many times a second.

Memory is what is resident, because a limit on address space stops the JVM from starting.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from dealer import system
from dealer.game.ending import PlayerFault

if TYPE_CHECKING:
    from psutil import Process

    from dealer.launch.family import Family

MB = 2**20
MAX_PROCESSES = 32
MAX_THREADS = 512
MAX_WRITTEN_BYTES = 100 * MB
MAX_WRITTEN_FILES = 2000

_LOOK_SECONDS = 0.02
_LOOKS_PER_SEARCH = 5  # Searching for new processes and files costs far more than a look.
_OUT_OF_MEMORY = ("MemoryError", "heap out of memory")


class Caps:
    """Made before the player starts. A scratch `folder` adds caps on files and processes."""

    def __init__(self, memory: float, folder: Path | None = None, wrappers: int = 0) -> None:
        self.memory = memory
        self.processes = MAX_PROCESSES + wrappers
        self.folder = folder
        size, files = _usage(folder) if folder else (0, 0)
        self.bytes = size + MAX_WRITTEN_BYTES
        self.files = files + MAX_WRITTEN_FILES


class Guard:
    def __init__(self, family: Family, caps: Caps, kill: Callable[[], None]) -> None:
        self._family = family
        self._caps = caps
        self._kill = kill
        self._breach: PlayerFault | None = None
        self._members: list[Process] = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def check(self, dying_words: str) -> None:
        """Raise the breach, if any. A runtime may hit its own heap limit first, and say so."""
        breach = self._breach or self._search() or self._look()
        if not breach and self._caps.memory < inf and any(s in dying_words for s in _OUT_OF_MEMORY):
            breach = self._out_of_memory(self._caps.memory)
        if breach:
            raise breach

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _watch(self) -> None:
        for looks in count():
            if self._stopping.wait(_LOOK_SECONDS):
                return
            self._breach = (None if looks % _LOOKS_PER_SEARCH else self._search()) or self._look()
            if self._breach:
                self._kill()
                self._family.kill()
                return

    def _search(self) -> PlayerFault | None:
        self._members = members = self._family.members()
        if not self._caps.folder:
            return None
        if len(members) > self._caps.processes:
            return PlayerFault("crashed", f"the player ran more than {MAX_PROCESSES} processes")
        try:
            size, files = _usage(self._caps.folder, self._caps.files)
        except OSError:
            return PlayerFault("crashed", "the player made a folder that cannot be measured")
        size += sum(system.unlinked_bytes(process.pid) for process in members)
        if files > self._caps.files:
            return PlayerFault("crashed", f"the player wrote more than {MAX_WRITTEN_FILES:,} files")
        if size > self._caps.bytes:
            return PlayerFault(
                "crashed", f"the player wrote more than {MAX_WRITTEN_BYTES // MB} MB"
            )
        return None

    def _look(self) -> PlayerFault | None:
        import psutil

        resident = 0
        for process in self._members:
            with suppress(psutil.Error):
                resident += process.memory_info().rss
        cap = self._caps.memory
        return self._out_of_memory(cap) if resident > cap else None

    @staticmethod
    def _out_of_memory(cap: float) -> PlayerFault:
        cause = f"the player needed more than its {cap / MB:.0f} MB of memory"
        return PlayerFault("memory", cause, "--memory raises it. Java's heap gets half.", "memory")


def _usage(folder: Path, enough: float = inf) -> tuple[int, int]:
    """The bytes and the entries under a folder. Counting stops past `enough` entries."""
    size = entries = 0
    folders = [str(folder)]
    while folders and entries <= enough:
        # The player may remove things as we look.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as found:
            for entry in found:
                entries += 1
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
    return size, entries
