"""The lab's ladder of strategies. `slackjack players` shows their docstrings."""

from collections.abc import Callable
from functools import cache

from player.expectimax import search_after_hit
from protocol.cards import TEN
from protocol.expectation import gain
from protocol.rules import HIT, STAND, Move, Position, Rules

_TIE = 1e-9  # Two expected rewards that differ by less than this are equal.


def starter(position: Position) -> Move:
    """As handed out: stands after two cards."""
    return HIT if len(position.hand) == 1 else STAND


def eleven(position: Position) -> Move:
    """Lab step 1: hits on 11 or less."""
    return HIT if position.total <= position.rules.target - TEN else STAND


def aces(position: Position) -> Move:
    """Lab step 2: also hits on soft 18 or less."""
    margin = 3 if position.soft else TEN
    return HIT if position.total <= position.rules.target - margin else STAND


def safe(position: Position) -> Move:
    """Lab step 3a: also hits a hard hand that no card left can bust."""
    room = position.rules.target - position.total
    if not position.soft and not any(position.left[room + 1 :]):
        return HIT
    return aces(position)


def lookahead(position: Position) -> Move:
    """Lab step 3b: hits when one more card raises the mean reward."""
    return HIT if gain(position) > 0 else STAND


def search(position: Position) -> Move:
    """Lab step 4: hits when that pays more, with the best play for the rest of the hand."""
    if gain(position) > 0:  # One card pays more already, and the chance to go on can only add.
        return HIT
    if position.total == position.rules.target:  # Nothing pays more.
        return STAND
    standing = position.rules.reward(position.total)
    return HIT if search_after_hit(position) > standing + _TIE else STAND


def optimal(position: Position) -> Move:
    """Beyond the lab: the best move, counting the deck it leaves for later hands."""
    return _best_move(position.rules)(position)


@cache
def _best_move(rules: Rules) -> Callable[[Position], Move]:
    from player.solver.cache import solved

    return solved(rules=rules).best_move


STRATEGIES = {
    each.__name__: each for each in (starter, eleven, aces, safe, lookahead, search, optimal)
}
