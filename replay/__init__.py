"""A night of Blackjack: the most money that its cards allowed, and whether it was luck.

The names exported here are the whole Python API.
"""

from replay.errors import ReplayError
from replay.night import SetAside
from replay.plan import Plan, Round, basic_plan, best_plan, max_money
from replay.verdict import Mistake, Review, review

__all__ = [
    "Mistake",
    "Plan",
    "ReplayError",
    "Review",
    "Round",
    "SetAside",
    "basic_plan",
    "best_plan",
    "max_money",
    "review",
]
