"""Least squares in plain Python, since the student kit has no NumPy."""

from collections.abc import Sequence
from math import dist, sqrt
from operator import mul

Rows = Sequence[Sequence[float]]

_NEGLIGIBLE = 1e-9


def least_squares(rows: Rows, targets: Sequence[float]) -> tuple[list[float], int]:
    """Give the weights that bring each row's weighted sum nearest to its target, and the rank.

    A column that adds nothing to those before it gets the weight 0.
    """
    columns = list(zip(*rows, strict=True))
    equations = [[_dot(one, other) for other in (*columns, targets)] for one in columns]
    solved = []
    for index, column in enumerate(columns):
        pivot = equations[index][index]
        if pivot <= _NEGLIGIBLE * _dot(column, column):
            continue
        scaled = [cell / pivot for cell in equations[index]]
        equations = [
            [cell - row[index] * above for cell, above in zip(row, scaled, strict=True)]
            for row in equations
        ]
        equations[index] = scaled
        solved.append(index)
    weights = [row[-1] if index in solved else 0 for index, row in enumerate(equations)]
    return weights, len(solved)


def rms_error(estimates: Sequence[float], targets: Sequence[float]) -> float:
    return dist(estimates, targets) / sqrt(len(targets))


def error_of(weights: Sequence[float], rows: Rows, targets: Sequence[float]) -> float:
    """Give the root-mean-square error of the rows' weighted sums."""
    return rms_error([_dot(weights, row) for row in rows], targets)


def least_error(rows: Rows, targets: Sequence[float]) -> float:
    """Give the smallest root-mean-square error that any weights reach."""
    weights, _ = least_squares(rows, targets)
    return error_of(weights, rows, targets)


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return float(sum(map(mul, first, second)))
