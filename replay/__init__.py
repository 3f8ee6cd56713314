"""The most money that a recorded sequence of Blackjack cards allowed, and how.

The names exported here are the whole Python API.
"""

from replay.errors import ReplayError
from replay.plan import Plan, Round, basic_plan, best_plan, max_money

__all__ = ["Plan", "ReplayError", "Round", "basic_plan", "best_plan", "max_money"]
