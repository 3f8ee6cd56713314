"""What a hit can be expected to pay within one hand, given the cards left."""

from functools import lru_cache
from operator import mul

from protocol.cards import VALUES
from protocol.rules import Hand, Position, Rules

TIE = 1e-9
"""Two expected rewards that differ by less than this are equal."""


def gain(position: Position) -> int:
    """What one more card adds to the reward, summed over the cards left."""
    _, total, soft, left = position
    return sum(map(mul, left, position.rules.gains[total, soft]))


def mean_after_hit(position: Position) -> float:
    """What one more card, and then standing, pays on average."""
    return position.rules.reward(position.total) + gain(position) / sum(position.left)


def hit_worth(position: Position, *, fixed_chances: bool = False) -> float:
    """What a hit pays on average, with the best play for the rest of the hand (expectimax).

    With `fixed_chances`, the cards that the search imagines stay in the deck.
    """
    _, total, soft, left = position
    return _search(position.rules, (total, soft), left, fixed_chances)


@lru_cache(maxsize=2**14)  # A run is searched once to play it, and again to check it.
def _search(rules: Rules, hand: Hand, cards_left: tuple[int, ...], fixed_chances: bool) -> float:
    draws, left = _draws(rules), list(cards_left)
    taken = 0 if fixed_chances else 1
    known: dict[object, float] = {}

    def hit(hand: Hand, cards: int, drawn: int) -> float:
        """`drawn` has a base-32 digit for each value, so their order does not matter."""
        paid: float = cards * rules.bust
        for value, after, reward, digit in draws[hand]:
            if count := left[value]:
                best: float = reward
                if after and cards > taken:
                    key = after if fixed_chances else drawn + digit
                    if key not in known:
                        left[value] -= taken
                        known[key] = hit(after, cards - taken, drawn + digit)
                        left[value] = count
                    if known[key] > reward:
                        best = known[key]
                paid += count * (best - rules.bust)
        return paid / cards

    return hit(hand, sum(left), 0)


@lru_cache(maxsize=8)
def _draws(rules: Rules) -> dict[Hand, list[tuple[int, Hand | None, int, int]]]:
    """For each hand, the values that do not bust it, with the new hand, its reward and a digit.

    The new hand is None at the target, since nothing pays more than standing there.
    """
    return {
        hand: [
            (value, after[value] if total < rules.target else None, rules.reward(total), 32**value)
            for value in VALUES
            if (total := after[value][0]) <= rules.target
        ]
        for hand, after in rules.after_draw.items()
    }
