"""The built-in players. Each name exported here is a strategy for `dealer.play`."""

from player.strategies import aces, eleven, lookahead, optimal, safe, search, starter

__all__ = ["aces", "eleven", "lookahead", "optimal", "safe", "search", "starter"]
