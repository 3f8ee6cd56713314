"""The rank of a short night's luck, from the chances of every result that it could have had.

We turn the night's result into the one that best play gets with the same luck, and rank that. We
work back from the last round. At a mistake, the result from there on has some rank among all that
could follow that move. It is swapped for the result of the same rank after the best move. Whatever
the player's habits, what comes out is distributed as best play's result.

Money is counted in whole steps. `ranks` is an array with the share of results below each edge
between two steps, so that a result which ties with others takes the middle place among them.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from replay.casino import TENTHS, CasinoTable
from replay.endless_shoe import Chances, by_dealers_hand, whole_round
from replay.percentile.luck import Luck, RoundResult, all_bets, normal_rank
from replay.slips import Slip

Floats = NDArray[np.float64]

_STEPS = 120  # To the bets of the largest round.
_WIDEST = 9  # A result hardly ever lies further out than this times the root of the squared bets.
_NEGLIGIBLE = 1e-9


def rank_of(table: CasinoTable, rounds: Sequence[RoundResult], rest: Luck) -> float:
    """Rank the luck of `rounds`, the largest first, together with that of the night's `rest`."""
    step, weights = _steps(table, rounds)
    spread = TENTHS * math.hypot(*map(sum, weights))
    reach = math.ceil(6 * rest.deviation / step + _WIDEST * spread)
    edges = np.arange(-reach, reach + 2, dtype=float) - 0.5

    result = rest.amount / step
    ranks = np.array([normal_rank(edge * step, rest.deviation) for edge in edges.tolist()])
    for boxes, of_boxes in zip(reversed(rounds), reversed(weights), strict=True):
        of_later_rounds = ranks
        box_by_box = _gains_box_by_box(table, of_boxes)
        for box, weight, gains_so_far in zip(boxes, of_boxes, box_by_box, strict=True):
            result += round(weight * box.gain)
            for slip in reversed(box.slips):
                result = _after_the_best_move(result, slip, weight, ranks, edges)
            ranks = _ranks_with(of_later_rounds, gains_so_far)
    return float(np.interp(result, edges, ranks))


def _steps(table: CasinoTable, rounds: Sequence[RoundResult]) -> tuple[float, list[list[float]]]:
    """Choose a step of money in which every result is whole.

    Also give each box's weight, which turns its gain in tenths of a bet into steps.
    """
    smallest_step = all_bets(rounds[0]) / _STEPS
    # Each bet is an even number of the smallest steps, so that half of it is whole.
    bets = [[2 * max(1, round(box.bet / smallest_step / 2)) for box in boxes] for boxes in rounds]
    gains = whole_round(table).chances
    results = (round(bet * gain / TENTHS) for each in bets for bet in each for gain in gains)
    common = math.gcd(*results)
    return smallest_step * common, [[bet / common / TENTHS for bet in each] for each in bets]


def _after_the_best_move(
    result: float, slip: Slip, weight: float, ranks: Floats, edges: Floats
) -> float:
    """Swap a result after a mistake for the one of the same rank after the best move."""
    rank = np.interp(result, edges, _ranks_with(ranks, slip.taken.chances, weight))
    rank = np.clip(rank, _NEGLIGIBLE, 1 - _NEGLIGIBLE)  # Many results have a rank of 1.
    return float(np.interp(rank, _ranks_with(ranks, slip.missed.chances, weight), edges))


def _ranks_with(ranks: Floats, gains: Chances, weight: float = 1) -> Floats:
    """Add one more gain, which is independent of them, to the results that have these ranks."""
    widest = max(abs(round(weight * gain)) for gain in gains)
    padded = np.pad(ranks, widest, mode="edge")
    shifted = np.zeros_like(ranks)
    for gain, chance in gains.items():
        start = widest - round(weight * gain)
        shifted += chance * padded[start : start + len(ranks)]
    return shifted


def _gains_box_by_box(table: CasinoTable, weights: Sequence[float]) -> Iterator[Chances]:
    """Give the chances of a round's gain in steps: of one box, then of two together, and so on.

    Boxes are independent once the dealer's hand is given, so each such hand has a row of its own.
    """
    dealers = by_dealers_hand(table)
    of_gain = {
        gain: np.array([[gains.get(gain, 0)] for _, gains in dealers])
        for gain in whole_round(table).chances
    }
    reach = sum(max(abs(round(weight * gain)) for gain in of_gain) for weight in weights)
    chances = np.zeros((len(dealers), 2 * reach + 1))
    chances[:, reach] = [chance for chance, _ in dealers]
    for weight in weights:
        before = chances
        chances = np.zeros_like(before)
        for gain, by_dealer in of_gain.items():
            chances += by_dealer * np.roll(before, round(weight * gain), axis=1)
        in_all = enumerate(chances.sum(axis=0).tolist(), start=-reach)
        yield {steps: chance for steps, chance in in_all if chance}
