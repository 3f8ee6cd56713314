"""Fill the table for one price, and search for the price that is the value of the game.

Charge each hand a price. A deck's value is the best expected sum of (reward - price) from the
start of a hand until the next shuffle. The best long-run average is the price at which the full
deck's value is 0.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from math import prod

import numpy as np
from numpy.typing import NDArray

from player.errors import CannotPlay
from player.solver.kernel import Counts, Tables, Work, solve_blocks
from player.solver.layout import AFTER_DRAW, AFTER_FIRST_CARD, LANE_VALUES, REWARDS, Layout
from protocol.cards import VALUES
from protocol.rules import needs_shuffle

TOLERANCE = 1e-4
_MAX_SWEEPS = 20
_CARDS_PER_HAND = 2.5  # Roughly. It only sizes the search's first step.
_CHUNK_BLOCKS = 2048
_VECTOR = 32  # Lanes are padded to a multiple of this, so that no loop has a scalar tail.

RECORD = np.dtype([("value", np.float32), ("hits", np.uint32)])


def sweep(layout: Layout, price: float) -> Iterator[NDArray[np.void]]:
    """Every deck's record, in order of index, a chunk at a time. The full deck's is the last."""
    tables = _tables(layout, price)
    width = tables.lead.size
    slots = int(tables.blocks_back.max()) + 2
    work = Work(
        np.zeros(slots * len(REWARDS) * width, np.float32),
        np.zeros(len(VALUES), np.uint64),
        np.zeros((len(VALUES), width), np.float32),
        *np.zeros((3, width), np.float32),
    )

    def solve(first: int) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
        shape = min(_CHUNK_BLOCKS, layout.blocks - first), width
        values, hits = np.empty(shape, np.float32), np.empty(shape, np.uint32)
        solve_blocks(tables, work, first, values, hits)
        return values, hits

    # The kernel runs a chunk ahead on one core while the other packs and writes.
    with ThreadPoolExecutor(1) as kernel:
        ahead = kernel.submit(solve, 0)
        for first in range(0, layout.blocks, _CHUNK_BLOCKS):
            values, hits = ahead.result()
            if first + _CHUNK_BLOCKS < layout.blocks:
                ahead = kernel.submit(solve, first + _CHUNK_BLOCKS)
            records = np.empty((len(values), layout.lanes), RECORD)
            records["value"], records["hits"] = values[:, : layout.lanes], hits[:, : layout.lanes]
            yield records.ravel()


def find_price(
    layout: Layout, guess: float, full_deck_value: Callable[[float], float]
) -> tuple[float, float]:
    """The last price tried and its residual: secant steps until that is within tolerance."""
    price, residual = guess, full_deck_value(guess)
    slope = -sum(layout.full) / _CARDS_PER_HAND
    for _ in range(_MAX_SWEEPS):
        if abs(residual) < TOLERANCE:
            return price, residual
        step, before = -residual / slope, residual
        price += step
        residual = full_deck_value(price)
        slope = min((residual - before) / step, -1)  # At least one hand pays the price.
    raise CannotPlay(f"the solver did not converge: the residual is still {residual:g}")


def _tables(layout: Layout, price: float) -> Tables:
    padding = -layout.lanes % _VECTOR
    lane_counts = np.pad(_all_counts(layout, LANE_VALUES), ((0, 0), (0, padding)))
    # Each card in a deck's lane puts the deck one block later.
    lag = lane_counts.sum(axis=0, dtype=np.uint64)
    most = int(lag.max())
    block_counts = _all_counts(layout, VALUES[len(LANE_VALUES) :])
    blocks_back, lanes_back = np.divmod(layout.strides[1:], layout.lanes)
    return Tables(
        lane_counts=lane_counts,
        block_counts=np.pad(block_counts, ((0, 0), (most, most))),
        lead=lag.max() - lag,
        blocks_back=blocks_back.astype(np.int64),
        lanes_back=lanes_back.astype(np.int64),
        after_draw=np.array(AFTER_DRAW, np.uint64),
        after_first_card=np.array(AFTER_FIRST_CARD, np.uint64),
        net_reward=(np.array(REWARDS) - price).astype(np.float32),
        card_values=np.array(VALUES, np.float32),
        shuffle_below=np.float32(next(total for total in count() if not needs_shuffle(total))),
    )


def _all_counts(layout: Layout, values: range) -> Counts:
    """[card, n]: the nth choice of counts for `values`, in mixed-radix order. Other cards get 0."""
    radixes = [layout.full[value] + 1 for value in values]
    counts = np.zeros((len(VALUES), prod(radixes)), np.uint8)
    digits = np.indices(radixes[::-1], np.uint8).reshape(len(values), -1)[::-1]
    counts[[VALUES.index(value) for value in values]] = digits
    return counts
