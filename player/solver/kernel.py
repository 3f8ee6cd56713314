"""The compiled inner loops of the sweep. They know no rules: those come in as tables.

Every innermost loop runs over the lanes of a block, and is written so that LLVM vectorises it.
Indexes are unsigned for that reason: Numba checks a signed one for being negative.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indexes = NDArray[np.uint64]
Offsets = NDArray[np.int64]
Counts = NDArray[np.uint8]
Words = NDArray[np.uint32]

# Compiling is a third of a cold solve. So the kernel allocates nothing and calls no NumPy function,
# each of which would be compiled too, and only the entry point gets a wrapper for Python.
_compile = partial(
    njit, nogil=True, error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True
)
_inner = _compile(no_cpython_wrapper=True)


class Tables(NamedTuple):
    """The game. `card` runs over the values from ace to ten; `hand` ends with the bust hand."""

    lane_counts: Counts  # [card, lane]: a deck's counts of the values that pick its lane.
    block_counts: Counts  # [card, block + lead]: its counts of the other values.
    lead: Indexes  # [lane]: what to add to a block to find this lane's `block_counts`.
    blocks_back: Offsets  # [card]: how many blocks back a draw leads.
    lanes_back: Offsets  # [card]: how many lanes back it leads.
    after_draw: Indexes  # [live hand, card]: the hand that a draw makes.
    after_first_card: Indexes  # [card]
    net_reward: Floats  # [hand]: its reward less the price of a hand.
    card_values: Floats  # [card]
    shuffle_below: np.float32  # A deck that sums to less is shuffled.
    tie: np.float32  # A hit is the best move if it is worth more than standing by over this.


class Work(NamedTuple):
    """What the kernel writes as it goes. All of it starts as zeros."""

    # The worth of every hand with every deck of the recent blocks, as a flat [slot, hand, lane].
    # Slot 0 is padding, for draws that have no chance to read from.
    ring: Floats
    rows: Indexes  # [card]: where in the ring a draw from this block leads.
    counts: Floats  # [card, lane]
    chance: Floats  # [card, lane]
    sizes: Floats  # [lane]: the number of cards in a deck.
    sums: Floats  # [lane]: the sum of those cards.
    hit: Floats  # [lane]: the worth of hitting the hand being solved.
    score: Floats  # [lane]: what a fixed policy makes of it. Above 0, it hits.


@_inner
def _find_chances(tables: Tables, block: np.uint64, work: Work) -> None:
    counts = work.counts
    chance = work.chance
    sizes = work.sizes
    sums = work.sums
    cards, width = chance.shape
    for lane in range(width):
        sizes[lane] = 0
        sums[lane] = 0
    for card in range(cards):
        for lane in range(width):
            in_block = tables.block_counts[card, block + tables.lead[lane]]
            counts[card, lane] = tables.lane_counts[card, lane] + in_block
        value = tables.card_values[card]
        for lane in range(width):
            sizes[lane] += counts[card, lane]
            sums[lane] += counts[card, lane] * value
    for card in range(cards):
        for lane in range(width):
            size = sizes[lane] if sizes[lane] > 0 else np.float32(1)
            chance[card, lane] = counts[card, lane] / size


@_inner
def _mean_of_draws(ring: Floats, rows: Indexes, hands: Indexes, p: Floats, out: Floats) -> None:
    """Fill `out` with the mean, by the chances `p`, of the worth of the next hand and deck."""
    width = np.uint64(out.size)
    # The cards are written out, because a loop over them is not vectorised and takes 4 times as
    # long. Each name is the place in the ring to which that card leads.
    ace = rows[0] + hands[0] * width
    two = rows[1] + hands[1] * width
    three = rows[2] + hands[2] * width
    four = rows[3] + hands[3] * width
    five = rows[4] + hands[4] * width
    six = rows[5] + hands[5] * width
    seven = rows[6] + hands[6] * width
    eight = rows[7] + hands[7] * width
    nine = rows[8] + hands[8] * width
    ten = rows[9] + hands[9] * width
    for i in range(width):
        out[i] = (
            (p[0, i] * ring[ace + i] + p[1, i] * ring[two + i] + p[2, i] * ring[three + i])
            + (p[3, i] * ring[four + i] + p[4, i] * ring[five + i] + p[5, i] * ring[six + i])
            + (p[6, i] * ring[seven + i] + p[7, i] * ring[eight + i])
            + (p[8, i] * ring[nine + i] + p[9, i] * ring[ten + i])
        )


@_inner
def _any_hits(weights: Floats, n: Floats, score: Floats) -> bool:
    """Score each lane's deck, whose counts are `n`, by a fixed policy's weights for one hand."""
    ace = weights[0]
    two = weights[1]
    three = weights[2]
    four = weights[3]
    five = weights[4]
    six = weights[5]
    seven = weights[6]
    eight = weights[7]
    nine = weights[8]
    ten = weights[9]
    hits = False
    for i in range(np.uint64(score.size)):
        low = ace * n[0, i] + two * n[1, i] + three * n[2, i] + four * n[3, i] + five * n[4, i]
        high = six * n[5, i] + seven * n[6, i] + eight * n[7, i] + nine * n[8, i] + ten * n[9, i]
        score[i] = low + high
        hits |= score[i] > 0
    return hits


@_compile()
def solve_blocks(
    tables: Tables,
    policy: Floats | None,
    moves: Words | None,
    work: Work,
    first: int,
    values: Floats,
    hits: Words,
) -> None:
    """Fill `values` and `hits`, both [block, lane], for the blocks from `first` on.

    `policy` is a fixed policy's weights, as [live hand, card]. `moves` gives the moves instead, in
    the form of `hits`. With neither, the best move is made.
    """
    ring, rows, counts, chance, _, sums, hit, score = work
    cards, width = chance.shape
    bust = tables.net_reward.size - 1
    tie = tables.tie
    slot_size = (bust + 1) * width
    slots = ring.size // slot_size - 1

    for done in range(values.shape[0]):
        block = first + done
        value = values[done]
        word = hits[done]
        _find_chances(tables, np.uint64(block), work)
        for card in range(cards):
            slot = 1 + (block - tables.blocks_back[card]) % slots
            rows[card] = slot * slot_size - tables.lanes_back[card]
        here = (1 + block % slots) * slot_size

        _mean_of_draws(ring, rows, tables.after_first_card, chance, hit)
        at = np.uint64(here + bust * width)
        for i in range(np.uint64(width)):
            value[i] = np.float32(0) if sums[i] < tables.shuffle_below else hit[i]
            ring[at + i] = tables.net_reward[bust] + value[i]
            word[i] = 0

        for hand in range(bust):
            if policy is None or _any_hits(policy[hand], counts, score):
                _mean_of_draws(ring, rows, tables.after_draw[hand], chance, hit)
            at = np.uint64(here + hand * width)
            net = tables.net_reward[hand]
            bit = np.uint32(1 << hand)
            for i in range(np.uint64(width)):
                stand = net + value[i]
                if moves is not None:
                    better = moves[done, i] & bit != 0
                elif policy is not None:
                    better = score[i] > 0
                else:
                    better = hit[i] > stand + tie
                ring[at + i] = hit[i] if better else stand
                word[i] |= bit if better else np.uint32(0)
