"""A rough value for every position, which needs no solver. The student kit's skill rests on it.

A position is worth what its hand pays, plus what its deck adds to later hands. Both are taken from
the game with an endless deck, which is small enough to work out on the spot.

The *luck* of a card is the value that it led to, less the mean of that over all the cards that
could have come. That averages 0 however rough the values are, so a reward less its luck measures
a player without bias. The better the values, the less noise is left.
"""

from collections.abc import Callable, Sequence
from functools import cache
from operator import mul

from dealer.record import Game
from protocol.cards import FULL_DECK, VALUES
from protocol.expectation import hit_worth
from protocol.rules import NO_CARDS, Hand, Position, Rules

_NUDGE = 1e-3


class RoughValues:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        value_of = _endless_values(rules, FULL_DECK)
        self._after_draw = {
            hand: (0, *map(value_of, after[1:])) for hand, after in rules.after_draw.items()
        }
        self._weights = _card_weights(rules)

    def luck(self, game: Game) -> float:
        """The luck of all the cards of a finished game."""
        left = [*game.decisions[0][0].left]
        left[game.cards[0].value] += 1
        hand, luck = NO_CARDS, 0.0
        for card in game.cards:
            values = self._values_after_a_card(hand, left)
            luck += values[card.value] - sum(map(mul, left, values)) / sum(left)
            left[card.value] -= 1
            hand = self._rules.after_draw[hand][card.value]
        return luck

    def worth(self, position: Position) -> tuple[float, float]:
        """What hitting and standing are worth. It cannot be trusted close to a shuffle."""
        left = position.left
        card_taken = sum(map(mul, left, self._weights)) / sum(left)
        return hit_worth(position) - card_taken, self._rules.reward(position.total)

    def _values_after_a_card(self, hand: Hand, left: Sequence[int]) -> list[float]:
        """By the card's value. The card after it comes from the real deck, and later ones not."""
        rules, weights = self._rules, self._weights
        cards, deck_value = sum(left), sum(map(mul, left, weights))
        until_shuffle = sum(map(mul, left, range(len(left)))) - rules.shuffle_at
        values = [0.0] * len(left)
        for value in VALUES:
            if not left[value]:
                continue
            after = rules.after_draw[hand][value]
            best: float = rules.reward(after[0])
            if after[0] < rules.target:
                following = self._after_draw[after]
                best = max(best, (sum(map(mul, left, following)) - following[value]) / (cards - 1))
            values[value] = best + (deck_value - weights[value] if value < until_shuffle else 0)
        return values


def _endless_values(rules: Rules, shares: Sequence[float]) -> Callable[[Hand], float]:
    """What each hand pays with best play, from an endless deck with these shares of each value."""

    @cache
    def value_of(hand: Hand) -> float:
        if hand[0] > rules.target:
            return rules.bust
        after = rules.after_draw[hand]
        hit = sum(shares[value] * value_of(after[value]) for value in VALUES) / sum(shares)
        return max(hit, rules.reward(hand[0]))

    return value_of


def _card_weights(rules: Rules) -> tuple[float, ...]:
    """What one more card of each value in the deck adds to the rewards of all later hands."""
    usual = _endless_values(rules, FULL_DECK)(NO_CARDS)
    mean_card = sum(value * FULL_DECK[value] for value in VALUES) / sum(FULL_DECK)
    hands_in_a_deck = sum(FULL_DECK) * mean_card / (0.75 * rules.target)  # A hand's usual sum.

    def weight(value: int) -> float:
        nudged = [count + _NUDGE * (each == value) for each, count in enumerate(FULL_DECK)]
        return hands_in_a_deck * (_endless_values(rules, nudged)(NO_CARDS) - usual) / _NUDGE

    return (0, *map(weight, VALUES))
