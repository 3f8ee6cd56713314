"""What each of the handout's steps asks of a move."""

from collections.abc import Callable
from typing import Literal, get_args

from protocol.cards import TEN
from protocol.expectation import gain
from protocol.rules import HIT, Move, Position, Rules

Step = Literal["1", "2", "3a", "3b", "4"]
ADVANCED_STEPS: tuple[Step, ...] = get_args(Step)
"""The steps that the advanced lab requires, each of which asks for certain moves."""
STEPS = ADVANCED_STEPS[:-1]
"""The original lab's."""
PLANNING_STEPS = "5a", "5b", "5c"
"""The advanced lab's last steps. They have no marks of their own, and earn what they score."""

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
    """Give the highest sum that no card can bust. Step 1 hits it and all below."""
    return rules.target - TEN


def soft_limit(rules: Rules) -> int:
    """Give the highest soft sum that step 2 hits. A little above it, the choice is open."""
    return rules.target - 5


def is_hit_by_steps_1_and_2(position: Position) -> bool:
    limit = soft_limit(position.rules) if position.soft else hard_limit(position.rules)
    return position.total <= limit


def asks_for(position: Position, move: Move, last_step: Step, search: Search) -> bool:
    """Say whether the last step of a lab makes this move. A tie may go either way."""
    if move != HIT and position.total == position.rules.target:
        return True  # Nothing pays more, and a soft hand there has a large tree.
    lead: float = gain(position)
    # If one card gains, the chance to hit again can only add to that.
    if last_step == "4" and lead <= 0:
        lead = search(position) - position.rules.reward(position.total)
    return lead >= 0 if move == HIT else lead <= 0


def step_broken_by(at: Position, move: Move, last_step: Step, search: Search | None) -> Step | None:
    """Name the earliest step that forbids a move. With a `search`, step 4's moves break none."""
    lead = gain(at)
    rules = at.rules
    if lead == 0 or (lead > 0) == (move == HIT):  # Step 3b makes it.
        return "4" if last_step == "4" and search and not asks_for(at, move, "4", search) else None
    if search and asks_for(at, move, "4", search):
        return None
    # Step 3b forbids it. Some card can then bust a hard hand that was hit, which breaks step 1.
    if move == HIT and at.soft:
        return "2" if at.total == rules.target else "3b"
    if move == HIT or at.total <= hard_limit(rules):
        return "1"
    if at.soft:
        return "2" if at.total <= soft_limit(rules) else "3b"
    can_bust = any(at.left[rules.target - at.total + 1 :])
    return "3b" if can_bust else "3a"
