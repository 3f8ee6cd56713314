"""Work back from the means that a player reports for one hand to the formula that it uses.

A mean is linear in the counts: each count times a reward, added up, over a divisor. So for a given
divisor, least squares gives back the ten rewards. A formula is named only if it then yields every
report.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import isfinite
from operator import mul

from dealer.check.findings import Formula
from dealer.check.linear import least_squares
from protocol.cards import ACE, TEN, VALUES
from protocol.rules import Position

CARDS_LEFT = "the number of cards left"
_ENOUGH_MEANS = 2 * len(VALUES)
_FIXED = "a fixed number"
_DIVISORS: dict[str, Callable[[Position], int]] = {
    CARDS_LEFT: lambda at: sum(at.left),
    f"{CARDS_LEFT} without the tens": lambda at: sum(at.left) - at.left[TEN],
    f"{CARDS_LEFT} without the aces": lambda at: sum(at.left) - at.left[ACE],
    f"{CARDS_LEFT} that do not bust the hand": lambda at: sum(
        at.left if at.soft else at.left[: at.rules.target - at.total + 1]
    ),
    f"one more than {CARDS_LEFT}": lambda at: sum(at.left) + 1,
    f"one fewer than {CARDS_LEFT}": lambda at: sum(at.left) - 1,
    _FIXED: lambda _at: 1,
}


def formula_of(reports: Sequence[tuple[Position, float]], tolerance: float) -> Formula | None:
    """Fit a formula to positions with the same hand, each with the player's mean for it."""
    for name, divisor in _DIVISORS.items():
        # With nothing to divide by, a player falls back on something that is no mean.
        usable = [(at, mean) for at, mean in reports if divisor(at)]
        if len(usable) < _ENOUGH_MEANS:
            continue
        rows = [[count / divisor(at) for count in at.left[1:]] for at, _ in usable]
        means = [mean for _, mean in usable]
        weights, rank = least_squares(rows, means)
        if rank < len(VALUES) or not all(map(isfinite, weights)):
            continue
        scale = _likeliest_scale(weights, reports[0][0]) if name == _FIXED else 1
        rewards = tuple(round(weight * scale) for weight in weights)
        fitted = (sum(map(mul, row, rewards)) / scale for row in rows)
        if all(abs(fit - mean) <= tolerance for fit, mean in zip(fitted, means, strict=True)):
            return Formula(rewards=rewards, divisor=name, fixed=scale if name == _FIXED else None)
    return None


def _likeliest_scale(weights: Sequence[float], at: Position) -> int:
    """Find the whole number that turns the most weights into the right rewards for a hand."""
    right = [at.rules.reward(total) for total, _ in at.rules.after_draw[at.total, at.soft][1:]]
    pairs = zip(weights, right, strict=True)
    scales = Counter(round(reward / weight) for weight, reward in pairs if abs(weight) > 1e-6)
    return next((scale for scale, _ in scales.most_common() if scale > 0), 1)
