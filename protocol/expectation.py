"""What one more card can be expected to pay, given the cards left."""

from operator import mul

from protocol.rules import Position


def gain(position: Position) -> int:
    """Sum, over the cards left, what each would add to the hand's reward."""
    _, total, soft, left = position
    return sum(map(mul, left, position.rules.gains[total, soft]))


def mean_after_hit(position: Position) -> float:
    """Work out what one more card, and then standing, pays on average."""
    return position.rules.reward(position.total) + gain(position) / sum(position.left)
