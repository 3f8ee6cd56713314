"""The ladder: each built-in's exact long-run average, worked out once for a set of rules."""

import struct
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import BinaryIO

from player.solver.cache import Advance, CacheFile, Progress, cache_path, quietly, solved
from player.solver.layout import Layout
from protocol.cards import FULL_DECK
from protocol.rules import LAB_RULES, Rules

_AVERAGE = struct.Struct("<d")


def averages(
    names: Iterable[str],
    progress: Progress = quietly,
    *,
    rules: Rules = LAB_RULES,
    deck: Sequence[int] = FULL_DECK,
) -> dict[str, float]:
    """Give built-ins' averages to within 0.0001. Those that are in the cache need no NumPy."""
    layout = Layout(deck, rules)
    files = {
        name: CacheFile(cache_path(name, layout), _AVERAGE.size, f"the exact average of `{name}`")
        for name in names
    }
    stored = {name: content for name, file in files.items() if (content := file.read())}
    missing = [name for name in files if name not in stored]
    if missing:
        with progress() as advance:
            for place, name in enumerate(missing):
                its_share = partial(_advance_share, advance, place, len(missing))
                stored[name] = files[name].build(partial(_write_average, name, layout, its_share))
    return {name: _AVERAGE.unpack_from(stored[name])[0] for name in files}


def _advance_share(advance: Advance, place: int, shares: int, fraction: float) -> None:
    """Move a progress bar through one of its equal shares."""
    advance((place + fraction) / shares)


def _write_average(name: str, layout: Layout, advance: Advance, file: BinaryIO) -> None:
    if name == "optimal":
        average = solved(lambda: nullcontext(advance), rules=layout.rules, deck=layout.full).average
    else:
        from player.solver import policies

        average = policies.average(name, layout, advance)
    file.write(_AVERAGE.pack(average))
