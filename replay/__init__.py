"""A night of Blackjack: whether it was luck, what each move is worth, and the most money possible.

The names exported here are the whole Python API.
"""

from replay.api import (
    basic_plan,
    best_plan,
    house_edge,
    max_money,
    move_values,
    review,
    strategy_chart,
)
from replay.errors import ReplayError
from replay.plan import Plan, Round
from replay.verdict import Mistake, Review, Unpriced

__all__ = [
    "Mistake",
    "Plan",
    "ReplayError",
    "Review",
    "Round",
    "Unpriced",
    "basic_plan",
    "best_plan",
    "house_edge",
    "max_money",
    "move_values",
    "review",
    "strategy_chart",
]
