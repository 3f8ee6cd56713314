"""Sweep over every deck at one price, and search for the price that is the value of the game.

Charge each hand a price. A deck's value is the expected sum of (reward - price) from the start of
a hand until the next shuffle. The long-run average is the price at which the full deck's value
is 0.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from math import prod

import numpy as np
from numpy.typing import NDArray

from player.errors import CannotPlay
from player.solver.kernel import Counts, Floats, Tables, Words, Work, solve_blocks
from player.solver.layout import LANE_VALUES, Layout
from protocol.cards import VALUES

TOLERANCE = 1e-4
_MAX_SWEEPS = 20
_CHUNK_BLOCKS = 2048
_VECTOR = 32  # Lanes are padded to a multiple of this, so that no loop has a scalar tail.
_CACHE_LINE = 64
_SINGLE_PRECISION_TIE = 3e-5  # Rounding can part two equal rewards of 100 by nearly this much.

RECORD = np.dtype([("value", np.float32), ("hits", np.uint32)])


def sweep(
    layout: Layout,
    price: float,
    policy: Floats | None = None,
    moves: Iterator[Words] | None = None,
) -> Iterator[tuple[Floats, Words]]:
    """Yield every deck's value and hit bits as [block, lane], in chunks. The full deck is last.

    The play is the best, unless `policy` holds a fixed policy's weights as [live hand, card], or
    `moves` gives each chunk's hit bits.
    """
    return _sweep(layout, _tables(layout, price), policy, moves)


def moves_for_one_hand(layout: Layout) -> Iterator[Words]:
    """Yield the hit bits that get the most from one hand, as if every deck were then shuffled."""
    tables = _tables(layout, 0)._replace(
        shuffle_below=np.float32(np.inf), tie=np.float32(_SINGLE_PRECISION_TIE)
    )
    return (hits for _, hits in _sweep(layout, tables, None, None))


def _sweep(
    layout: Layout, tables: Tables, policy: Floats | None, moves: Iterator[Words] | None
) -> Iterator[tuple[Floats, Words]]:
    width = tables.lead.size
    slots = int(tables.blocks_back.max()) + 2
    work = Work(
        ring=_aligned_zeros(slots * len(layout.rewards) * width),
        rows=np.zeros(len(VALUES), np.uint64),
        counts=_aligned_zeros(len(VALUES), width),
        chance=_aligned_zeros(len(VALUES), width),
        sizes=_aligned_zeros(width),
        sums=_aligned_zeros(width),
        hit=_aligned_zeros(width),
        score=_aligned_zeros(width),
    )

    def solve(first: int, given: Words | None) -> tuple[Floats, Words]:
        shape = min(_CHUNK_BLOCKS, layout.blocks - first), width
        values = np.empty(shape, np.float32)
        hits = np.empty(shape, np.uint32)
        solve_blocks(tables, policy, given, work, first, values, hits)
        return values[:, : layout.lanes], hits[:, : layout.lanes]

    def start(first: int) -> Future[tuple[Floats, Words]]:
        given = np.pad(next(moves), ((0, 0), (0, width - layout.lanes))) if moves else None
        return kernel.submit(solve, first, given)

    # The kernel runs a chunk ahead on a core of its own, while the caller deals with the last.
    with ThreadPoolExecutor(1) as kernel:
        ahead = start(0)
        for first in range(0, layout.blocks, _CHUNK_BLOCKS):
            chunk = ahead.result()
            if first + _CHUNK_BLOCKS < layout.blocks:
                ahead = start(first + _CHUNK_BLOCKS)
            yield chunk


def records(layout: Layout, price: float) -> Iterator[NDArray[np.void]]:
    """Yield every deck's record under the best play, in order of index, a chunk at a time."""
    for values, hits in sweep(layout, price):
        chunk = np.empty(values.shape, RECORD)
        chunk["value"] = values
        chunk["hits"] = hits
        yield chunk.ravel()


def find_price(
    layout: Layout, guess: float, full_deck_value: Callable[[float], float]
) -> tuple[float, float]:
    """Take secant steps until the residual is within tolerance. Return the price and residual."""
    price = guess
    residual = full_deck_value(guess)
    # The slope is minus the hands in a shuffle, and a hand takes about 3/4 of the target.
    slope = -1 - (layout.total - layout.rules.shuffle_at) / (0.75 * layout.rules.target)
    for _ in range(_MAX_SWEEPS):
        if abs(residual) < TOLERANCE:
            return price, residual
        step = -residual / slope
        before = residual
        price += step
        residual = full_deck_value(price)
        slope = min((residual - before) / step, -1)  # At least one hand pays the price.
    raise CannotPlay(f"the solver did not converge: the residual is still {residual:g}")


def guess_price(layout: Layout) -> float:
    """Solve the game with half the cards, which has 200 times fewer decks, and give its value."""
    rules = layout.rules
    half = Layout(
        [(count + 1) // 2 for count in layout.full],
        replace(rules, shuffle_at=max(rules.target, rules.shuffle_at // 2)),
    )

    def full_deck_value(price: float) -> float:
        *_, (values, _hits) = sweep(half, price)
        return float(values[-1, -1])

    return find_price(half, rules.target, full_deck_value)[0]


def _aligned_zeros(*shape: int) -> Floats:
    """Make an array that starts on a cache line. With NumPy's own, a sweep is a third slower."""
    spare = np.zeros(prod(shape) + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + prod(shape)].reshape(shape)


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
        after_draw=np.array(layout.after_draw, np.uint64),
        after_first_card=np.array(layout.after_first_card, np.uint64),
        net_reward=(np.array(layout.rewards) - price).astype(np.float32),
        card_values=np.array(VALUES, np.float32),
        shuffle_below=np.float32(layout.rules.shuffle_at + 1),
        tie=np.float32(0),
    )


def _all_counts(layout: Layout, values: range) -> Counts:
    """List each choice of counts for `values` as [card, n], in mixed-radix order. Others get 0."""
    radixes = [layout.full[value] + 1 for value in values]
    counts = np.zeros((len(VALUES), prod(radixes)), np.uint8)
    # NumPy counts fastest in the last axis, and the layout in the lowest value.
    grid = np.indices(radixes[::-1], np.uint8)
    digits = grid.reshape(len(values), -1)[::-1]
    counts[[VALUES.index(value) for value in values]] = digits
    return counts
