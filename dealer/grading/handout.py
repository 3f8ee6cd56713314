"""What the handout asks of a move. This is all that the step check knows about good play."""

from functools import cache
from operator import mul
from typing import Literal, get_args

from protocol.cards import TEN, VALUES
from protocol.rules import HIT, Hand, Move, Position, Rules

Step = Literal["1", "2", "3a", "3b"]
STEPS: tuple[Step, ...] = get_args(Step)

STEP_OF_PLAYER: dict[str, Step] = {"eleven": "1", "aces": "2", "safe": "3a", "lookahead": "3b"}
"""The built-in player that is each step's worked solution."""

_TIE = 1e-9


def hard_limit(rules: Rules) -> int:
    """No card can bust this sum, so step 1 hits it and all below."""
    return rules.target - TEN


def soft_limit(rules: Rules) -> int:
    """Step 2 hits a soft hand up to this sum. A little above it, it leaves the choice open."""
    return rules.target - 5


def gain(position: Position) -> int:
    """What one more card adds to the reward, summed over the cards left."""
    _, total, soft, left = position
    return sum(map(mul, left, position.rules.gains[total, soft]))


def mean_after_hit(position: Position) -> float:
    """What one more card pays, on average."""
    return position.rules.reward(position.total) + gain(position) / sum(position.left)


def can_bust(position: Position) -> bool:
    """Whether any card left would bust this hard hand."""
    return any(position.left[position.rules.target - position.total + 1 :])


def allows(position: Position, move: Move) -> bool:
    """Whether the last step makes this move. A tie may go either way."""
    return gain(position) >= 0 if move == HIT else gain(position) <= 0


def first_step_against(position: Position, move: Move) -> Step:
    """The earliest step that forbids a move which the last one forbids."""
    _, total, soft, _ = position
    rules = position.rules
    if move == HIT:
        return "2" if total == rules.target else "3b"
    if total <= hard_limit(rules):
        return "1"
    if soft:
        return "2" if total <= soft_limit(rules) else "3b"
    return "3b" if can_bust(position) else "3a"


def search_allows_hit(position: Position) -> bool:
    """Whether hitting pays at least as much as standing, given that the hand may hit again.

    A search may take each card that it imagines out of the deck, or keep the chances as they are.
    """
    rules = position.rules

    @cache
    def hit(hand: Hand, left: tuple[int, ...], takes: bool) -> float:
        worth = 0.0
        for value in VALUES:
            if left[value]:
                after = rules.after_draw[hand][value]
                best: float = rules.reward(after[0])
                rest = (*left[:value], left[value] - takes, *left[value + 1 :])
                if after[0] < rules.target:  # Nothing pays more than the target.
                    best = max(best, hit(after, rest, takes))
                worth += left[value] * best
        return worth / sum(left)

    hand, standing = (position.total, position.soft), rules.reward(position.total)
    return any(hit(hand, position.left, takes) >= standing - _TIE for takes in (False, True))
