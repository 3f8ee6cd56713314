"""Every hand that is not bust, and the hand that each further card makes of it.

The order of a hand's cards changes neither its sum nor its chance. So a hand is a count of each
value, and there are only 3,073, from no cards upwards. Each has a row in the arrays below.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from protocol.cards import ACE, SOFT_BONUS, TWENTY_ONE, VALUES

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

_BITS = 5  # A hand's key packs its counts into one integer, with this many bits for each.
_KEY_OF_CARD = {value: 1 << _BITS * (value - ACE) for value in VALUES}


def _all_keys() -> Integers:
    with_hard_sum: list[list[int]] = [[0]] + [[] for _ in range(TWENTY_ONE)]
    for value, card in _KEY_OF_CARD.items():
        for hard in range(value, TWENTY_ONE + 1):
            with_hard_sum[hard] += [key + card for key in with_hard_sum[hard - value]]
    return np.array(sorted(key for keys in with_hard_sum for key in keys), dtype=np.int64)


def _rows_after_a_card() -> Integers:
    keys = _KEYS[:, None] + np.array(list(_KEY_OF_CARD.values()))
    is_bust = _HARD_SUMS[:, None] + np.array(VALUES) > TWENTY_ONE
    return np.where(is_bust, HANDS, np.searchsorted(_KEYS, keys))


_KEYS = _all_keys()
_ROW_OF_KEY = {key: row for row, key in enumerate(_KEYS.tolist())}

HANDS = len(_KEYS)
COUNTS: Integers = (_KEYS[:, None] >> _BITS * np.arange(len(VALUES))) % 2**_BITS
"""How many cards of each value a hand holds, from the aces to the tens."""
SIZES: Integers = COUNTS.sum(axis=1)
_HARD_SUMS: Integers = COUNTS @ np.array(VALUES)
IS_SOFT = (COUNTS[:, 0] > 0) & (_HARD_SUMS + SOFT_BONUS <= TWENTY_ONE)
TOTALS: Integers = _HARD_SUMS + SOFT_BONUS * IS_SOFT
AFTER = _rows_after_a_card()
"""The row that each further card leads to. A bust is row `HANDS`, one past the last."""
BY_HARD_SUM = [np.flatnonzero(hard == _HARD_SUMS) for hard in range(TWENTY_ONE + 1)]
"""The rows with each sum, counting aces as 1. A card always leads to a later group."""


def row_of(hand: Sequence[int]) -> int:
    return _ROW_OF_KEY[sum(_KEY_OF_CARD[value] for value in hand)]


def play_out(starts: Floats, draws: NDArray[np.bool_]) -> Floats:
    """Count the orders of drawing in which each hand is the last, and is not bust.

    Both arrays have a row for each hand, and a column for each of several ways to play. `starts`
    has 1 where play begins, and `draws` says whether a hand takes another card.
    """
    orders = np.concatenate([starts, np.zeros_like(starts[:1])])  # The last row is for the busts.
    for rows in BY_HARD_SUM:
        drawing = orders[rows] * draws[rows]
        is_reached = drawing.any(axis=1)
        if is_reached.any():
            drawing = drawing[is_reached]
            for rows_after in AFTER[rows[is_reached]].T:
                orders[rows_after] += drawing
    ended: Floats = orders[:HANDS] * ~draws
    return ended
