"""Caps on a player's memory, processes and files, kept by looking at it many times a second.

Memory is what is resident, because a limit on address space stops the JVM from starting.
"""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path

from dealer.faults import PlayerFault
from dealer.files import MB
from dealer.process.processes import Process, ProcessTree, need_more_than, unlinked_files
from dealer.process.traces import last_exception

MAX_PROCESSES = 32
MAX_THREADS = 512
MAX_WRITTEN_BYTES = 100 * MB
MAX_WRITTEN_FILES = 2000

_JAVAS_OWN_BYTES = 80 * MB  # What the JVM holds besides its heap, when that heap is full.
_LOOK_SECONDS = 0.05
_LOOKS_PER_SEARCH = 4  # Searching for files costs far more than a look at the processes.
_MEMORY_EXCEPTION = r"[\w.]*MemoryError\b"  # Python's, NumPy's and Java's.
_NODE_OUT_OF_MEMORY = r"(?m)^FATAL ERROR: .*heap out of memory"


class Guard:
    """Holds one player to its caps. Make it before the player starts.

    A scratch `folder` adds caps on files and processes. `wrappers` is how many of the processes are
    the sandbox's own.
    """

    def __init__(self, memory: float, folder: Path | None = None, wrappers: int = 0) -> None:
        self._memory = memory
        self._folder = folder
        self._most_processes = MAX_PROCESSES + wrappers
        size, files = _usage(folder) if folder else (0, 0)
        self._most_bytes = size + MAX_WRITTEN_BYTES
        self._most_files = files + MAX_WRITTEN_FILES
        self._breach: PlayerFault | None = None

    @contextmanager
    def watching(self, tree: ProcessTree, stop: Callable[[PlayerFault], None]) -> Iterator[None]:
        """Look at a player from another thread, and call `stop` with the first breach."""
        self._tree = tree
        is_over = threading.Event()

        def watch() -> None:
            looks = 0
            while not self._breach and not is_over.wait(_LOOK_SECONDS):
                self._breach = self._look(search=looks % _LOOKS_PER_SEARCH == 0)
                looks += 1
            if self._breach:
                stop(self._breach)

        thread = threading.Thread(target=watch, daemon=True)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def check(self, stderr: str) -> None:
        """Raise the breach, if any. A failed player's `stderr` may show that its heap ran out."""
        # The thread may find a breach and end it while we look, so ask it last.
        if breach := self._breach or self._look(search=True) or self._breach:
            raise breach
        # Only the last exception's type counts, as a line of code may hold the same word.
        exception = last_exception(stderr)
        died = re.match(_MEMORY_EXCEPTION, exception) or re.search(_NODE_OUT_OF_MEMORY, stderr)
        if died and self._memory < inf:
            raise self._out_of_memory()

    def _look(self, *, search: bool) -> PlayerFault | None:
        members = self._tree.members()
        if self._folder and len(members) > self._most_processes:
            return PlayerFault("crashed", f"the player ran more than {MAX_PROCESSES} processes")
        if need_more_than(self._memory, members):
            return self._out_of_memory()
        if not (search and self._folder):
            return None
        excess = self._written_in_excess(self._folder, members)
        return PlayerFault("crashed", f"the player {excess}") if excess else None

    def _written_in_excess(self, folder: Path, members: list[Process]) -> str | None:
        try:
            size, files = _usage(folder, self._most_files)
        except OSError:
            return "made a folder that cannot be measured"
        if files > self._most_files:
            return f"wrote more than {MAX_WRITTEN_FILES:,} files"
        unlinked = {file.st_ino: file for each in members for file in unlinked_files(each.pid)}
        size += sum(map(_on_disk, unlinked.values()))
        return f"wrote more than {MAX_WRITTEN_BYTES // MB} MB" if size > self._most_bytes else None

    def _out_of_memory(self) -> PlayerFault:
        cause = f"the player needed more than its {self._memory / MB:.0f} MB of memory"
        return PlayerFault("memory", cause, staff_advice="--memory changes the cap.")


def java_heap(memory: float) -> int:
    """Give the bytes of heap with which a whole JVM stays under a cap of `memory` bytes."""
    roomy = min(0.75 * memory, memory - _JAVAS_OWN_BYTES)
    return int(max(roomy, memory / 2))


def _usage(folder: Path, enough: float = inf) -> tuple[int, int]:
    """Count the bytes and the entries under a folder, and stop past `enough` entries."""
    size = 0
    entries = 0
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
                        size += _on_disk(entry.stat(follow_symlinks=False))
    return size, entries


def _on_disk(file: os.stat_result) -> int:
    """Measure a file. Blocks can be reserved past its end, and some disks count them late."""
    return max(file.st_size, 512 * getattr(file, "st_blocks", 0))
