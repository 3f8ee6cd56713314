"""Mistakes in what a hand is worth where it ends. Each is tried at each kind of ending."""

from collections.abc import Callable, Iterator
from functools import partial

from dealer.check.searches import Draw, Method
from protocol.rules import LAB_RULES

# Each gives how much too high a player's worth for a finished hand is.
_EXCESSES: dict[str, Callable[[Draw], float]] = {
    "the hand is not charged AVERAGE": lambda draw: draw.leaves.charge,
    "the hand is charged AVERAGE once more than it should be": lambda draw: -draw.leaves.average,
    "AVERAGE is added to the hand's reward, and not taken off": lambda draw: 2 * draw.leaves.charge,
    "the deck that the hand leaves counts for nothing": lambda draw: -draw.deck,
    "the hand counts as its bare reward, with no AVERAGE and no deck left": lambda draw: (
        draw.reward - draw.stand
    ),
    "the hand's reward counts for nothing": lambda draw: -draw.reward,
    "the hand counts as 0, whatever it pays and leaves": lambda draw: -draw.stand,
    "a poor deck that the hand leaves counts as 0": lambda draw: max(-draw.deck, 0),
    "the value of the deck left is taken off, and not added": lambda draw: -2 * draw.deck,
    "the value of the deck left is added twice": lambda draw: draw.deck,
    "the deck is valued as it was before the last card was drawn, and not after": lambda draw: (
        draw.leaves.deck_value(draw.before.left) - draw.deck
    ),
    "the deck is valued as it was at the start of the search, as with `left` in place of"
    " `counts`": lambda draw: draw.leaves.deck_value(draw.asked.left) - draw.deck,
    "the hand pays its sum, and not its reward": lambda draw: draw.after.total - draw.reward,
    "the hand pays the reward that it had before the last card": lambda draw: (
        draw.after.rules.reward(draw.before.total) - draw.reward
    ),
    "the reward goes by the plain sum of the cards, with every ace as 1": lambda draw: (
        draw.after.rules.reward(sum(card.value for card in draw.after.hand)) - draw.reward
    ),
    "the hand pays the original lab's reward, and not this term's": lambda draw: (
        LAB_RULES.reward(draw.after.total) - draw.reward
    ),
    "the hand pays BUST": lambda draw: draw.after.rules.bust - draw.reward,
}

_ENDINGS: dict[str, Callable[[Draw], bool]] = {
    "": lambda _draw: True,
    ", where a card busts it": lambda draw: draw.is_bust,
    ", where it stands": lambda draw: not draw.is_bust,
    ", where it reaches TARGET": lambda draw: draw.after.total == draw.after.rules.target,
    ", at TARGET or above": lambda draw: draw.after.total >= draw.after.rules.target,
    ", below TARGET": lambda draw: draw.after.total < draw.after.rules.target,
}


def mistakes() -> Iterator[tuple[str, str, Method]]:
    """Yield each mistake in words, the endings at which it is made, and its method."""
    for where, applies in _ENDINGS.items():
        for words, excess in _EXCESSES.items():
            yield words, where, Method(stand=partial(_worth_with, excess, applies))


def _worth_with(
    excess: Callable[[Draw], float], applies: Callable[[Draw], bool], draw: Draw
) -> float:
    return draw.stand + excess(draw) if applies(draw) else draw.stand
