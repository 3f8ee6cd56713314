"""Work back from the means that a player reports for one hand to the formula that it uses.

A mean is linear in the counts: each count times a reward, added up, over a divisor. So for a given
divisor, least squares gives back the ten rewards. A formula is named only if it then yields every
report.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import isfinite
from operator import mul

from dealer.check.findings import Divisor, Formula
from protocol.cards import ACE, TEN, VALUES
from protocol.rules import Position


def right_rewards(position: Position) -> tuple[int, ...]:
    """What standing pays after drawing an ace, a two, ... a ten."""
    rules = position.rules
    after = rules.after_draw[position.total, position.soft]
    return tuple(rules.reward(after[value][0]) for value in VALUES)


def _without_busts(position: Position) -> int:
    after = position.rules.after_draw[position.total, position.soft]
    return sum(position.left[v] for v in VALUES if after[v][0] <= position.rules.target)


_DIVISORS: dict[Divisor, Callable[[Position], int]] = {
    "cards_left": lambda position: sum(position.left),
    "without_tens": lambda position: sum(position.left) - position.left[TEN],
    "without_aces": lambda position: sum(position.left) - position.left[ACE],
    "without_busts": _without_busts,
    "one_more": lambda position: sum(position.left) + 1,
    "one_fewer": lambda position: sum(position.left) - 1,
    "fixed": lambda _position: 1,
}


def formula_of(reports: Sequence[tuple[Position, float]], tolerance: float) -> Formula | None:
    """From positions with the same hand, each with the mean that the player gave for it."""
    for name, divisor in _DIVISORS.items():
        # With nothing to divide by, a player falls back on something that is no mean.
        usable = [(at.left[1:], divisor(at), mean) for at, mean in reports if divisor(at)]
        if not all(isfinite(mean * size) for _, size, mean in usable):
            continue
        rows = [[count / size for count in counts] for counts, size, _ in usable]
        if not (weights := _least_squares(rows, [mean for _, _, mean in usable])):
            continue
        fixed = _likeliest_scale(weights, right_rewards(reports[0][0])) if name == "fixed" else 1
        rewards = tuple(round(weight * fixed) for weight in weights)
        if all(
            abs(sum(map(mul, counts, rewards)) / (size * fixed) - mean) <= tolerance
            for counts, size, mean in usable
        ):
            return Formula(rewards=rewards, divisor=name, fixed=fixed if name == "fixed" else None)
    return None


def _likeliest_scale(weights: Sequence[float], right: Sequence[int]) -> int:
    """The whole number that turns the most weights into the right rewards."""
    pairs = zip(weights, right, strict=True)
    scales = Counter(round(reward / weight) for weight, reward in pairs if abs(weight) > 1e-6)
    return next((scale for scale, _ in scales.most_common() if scale > 0), 1)


def _least_squares(rows: Sequence[Sequence[float]], sums: Sequence[float]) -> list[float] | None:
    """By the normal equations, since the kit has no NumPy. None if the rows leave it open."""
    if len(rows) < 2 * len(VALUES):
        return None
    columns = list(zip(*rows, strict=True))
    system = [[sum(map(mul, one, other)) for other in (*columns, sums)] for one in columns]
    for index in range(len(columns)):
        if abs(pivot := system[index][index]) < 1e-9:
            return None
        top = [cell / pivot for cell in system[index]]
        system = [[a - row[index] * b for a, b in zip(row, top, strict=True)] for row in system]
        system[index] = top
    weights = [row[-1] for row in system]
    return weights if all(map(isfinite, weights)) else None
