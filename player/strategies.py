"""The lab's ladder of strategies. `slackjack players` shows their docstrings."""

from collections.abc import Callable
from functools import cache
from operator import mul

from protocol.cards import TWENTY_ONE, VALUES, add_value
from protocol.rules import HIT, LIVE_HANDS, STAND, Move, Position, reward

# For each hand, by card value: the change in reward from drawing that card and then standing.
_GAINS = {
    (total, soft): (0, *(reward(add_value(total, soft, v)[0]) - reward(total) for v in VALUES))
    for total, soft in LIVE_HANDS
}


def starter(position: Position) -> Move:
    """As handed out: stands after two cards."""
    return HIT if len(position.hand) == 1 else STAND


def eleven(position: Position) -> Move:
    """Lab step 1: hits on 11 or less."""
    return HIT if position.total <= 11 else STAND


def aces(position: Position) -> Move:
    """Lab step 2: also hits on soft 18 or less."""
    return HIT if position.total <= (18 if position.soft else 11) else STAND


def safe(position: Position) -> Move:
    """Lab step 3a: also hits a hard hand that no card left can bust."""
    room = TWENTY_ONE - position.total
    if not position.soft and not any(position.left[room + 1 :]):
        return HIT
    return aces(position)


def lookahead(position: Position) -> Move:
    """Lab step 3b: hits when one more card raises the mean reward."""
    _, total, soft, left = position
    return HIT if sum(map(mul, left, _GAINS[total, soft])) > 0 else STAND


def optimal(position: Position) -> Move:
    """Beyond the lab: the best move, counting the deck it leaves for later hands."""
    return _best_move()(position)


@cache
def _best_move() -> Callable[[Position], Move]:
    from player.solver.cache import solved

    return solved().best_move


STRATEGIES = {each.__name__: each for each in (starter, eleven, aces, safe, lookahead, optimal)}
