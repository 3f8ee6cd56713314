"""What each of the handout's steps asks of a move."""

from collections.abc import Callable
from typing import Literal, get_args

from protocol.cards import TEN
from protocol.expectation import gain
from protocol.rules import HIT, Move, Position, Rules

Step = Literal["1", "2", "3a", "3b", "4"]
ADVANCED_STEPS: tuple[Step, ...] = get_args(Step)
"""The advanced lab's. Its step 5 asks for no moves, only for the value of small decks."""
STEPS = ADVANCED_STEPS[:-1]
"""The original lab's."""

STEP_OF_PLAYER: dict[str, Step] = {
    "eleven": "1",
    "aces": "2",
    "safe": "3a",
    "lookahead": "3b",
    "search": "4",
}
"""The built-in player that is each step's worked solution."""
PLAYER_OF_STEP = {step: name for name, step in STEP_OF_PLAYER.items()}

Search = Callable[[Position], float]
"""Gives what a hit pays, with the best play for the rest of the hand."""


def hard_limit(rules: Rules) -> int:
    """No card can bust this sum, so step 1 hits it and all below."""
    return rules.target - TEN


def soft_limit(rules: Rules) -> int:
    """Step 2 hits a soft hand up to this sum. A little above it, it leaves the choice open."""
    return rules.target - 5


def can_bust(position: Position) -> bool:
    """Whether any card left would bust this hard hand."""
    return any(position.left[position.rules.target - position.total + 1 :])


def step_3b_allows(position: Position, move: Move) -> bool:
    """Whether the mean after one more card supports this move. A tie may go either way."""
    return gain(position) >= 0 if move == HIT else gain(position) <= 0


def step_4_allows(position: Position, move: Move, search: Search) -> bool:
    """Whether a search of the rest of the hand supports this move. A tie may go either way."""
    if gain(position) > 0:  # The chance to hit again can only add to that.
        return move == HIT
    lead = search(position) - position.rules.reward(position.total)
    return lead >= 0 if move == HIT else lead <= 0


def asks_for(position: Position, move: Move, last_step: Step, search: Search) -> bool:
    """Whether the last step of a lab makes this move."""
    if last_step == "4":
        return step_4_allows(position, move, search)
    return step_3b_allows(position, move)


def step_broken_by(position: Position, move: Move, last_step: Step, search: Search) -> Step | None:
    """Name the earliest step that forbids a move. A move that step 4 makes breaks none."""
    if step_3b_allows(position, move):
        return "4" if last_step == "4" and not step_4_allows(position, move, search) else None
    return None if step_4_allows(position, move, search) else first_step_against(position, move)


def first_step_against(position: Position, move: Move) -> Step:
    """Name the earliest step that forbids a move which step 3b forbids."""
    _, total, soft, _ = position
    rules = position.rules
    if move == HIT:
        if not soft:  # Some card could bust it, or step 3b would hit it too.
            return "1"
        return "2" if total == rules.target else "3b"
    if total <= hard_limit(rules):
        return "1"
    if soft:
        return "2" if total <= soft_limit(rules) else "3b"
    return "3b" if can_bust(position) else "3a"
