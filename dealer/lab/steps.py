"""What each of the handout's steps asks of a move. The step check knows no more about good play."""

from typing import Literal, get_args

from protocol.cards import TEN
from protocol.expectation import TIE, gain, hit_worth
from protocol.rules import HIT, Move, Position, Rules

Step = Literal["1", "2", "3a", "3b", "4"]
ADVANCED_STEPS: tuple[Step, ...] = get_args(Step)
"""The advanced lab's. Its step 5 is open, and has no check."""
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


def step_4_allows(position: Position, move: Move) -> bool:
    """Whether a search of the rest of the hand supports this move. A tie may go either way."""
    if gain(position) > 0:  # The chance to hit again can only add to that.
        return move == HIT
    lead = hit_worth(position) - position.rules.reward(position.total)
    return lead >= -TIE if move == HIT else lead <= TIE


def asks_for(position: Position, move: Move, last_step: Step) -> bool:
    """Whether the last step of a lab makes this move."""
    return (step_4_allows if last_step == "4" else step_3b_allows)(position, move)


def is_a_deeper_hit(position: Position, move: Move) -> bool:
    """Whether it is a hit that some search of the hand makes, which steps 1 to 3b all allow.

    Such a search may take each card that it imagines out of the deck, or leave it in.
    """
    standing = position.rules.reward(position.total)
    return move == HIT and any(
        hit_worth(position, fixed_chances=fixed) >= standing - TIE for fixed in (True, False)
    )


def first_step_against(position: Position, move: Move) -> Step:
    """The earliest step that forbids a move which step 3b forbids."""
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
