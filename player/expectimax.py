"""The search of one hand, which is step 4 of the advanced lab. The student kit leaves it out."""

from functools import lru_cache

from protocol.cards import VALUES
from protocol.rules import Hand, Position, Rules


def search_after_hit(position: Position) -> float:
    """Work out what a hit pays on average, with the best play for the rest of the hand."""
    _, total, soft, cards_left = position
    draws, bust, left = _draws(position.rules), position.rules.bust, list(cards_left)
    known: dict[int, float] = {}

    def hit(hand: Hand, cards: int, drawn: int) -> float:
        """Give a hit's mean pay. `drawn` counts the cards drawn, in a base-32 digit per value."""
        paid: float = cards * bust
        for value, after, reward, digit in draws[hand]:
            if count := left[value]:
                best: float = reward
                if after and cards > 1:
                    if (key := drawn + digit) not in known:
                        left[value] -= 1
                        known[key] = hit(after, cards - 1, key)
                        left[value] = count
                    if known[key] > reward:
                        best = known[key]
                paid += count * (best - bust)
        return paid / cards

    return hit((total, soft), sum(left), 0)


@lru_cache(maxsize=8)
def _draws(rules: Rules) -> dict[Hand, list[tuple[int, Hand | None, int, int]]]:
    """List each hand's values that do not bust it, with the new hand, its reward and a digit.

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
