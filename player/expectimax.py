"""The search of one hand, which is step 4 of the advanced lab. The student kit leaves it out."""

from functools import lru_cache

from protocol.cards import VALUES
from protocol.rules import Hand, Position, Rules


def search_after_hit(position: Position) -> float:
    """Work out what a hit pays on average, with the best play for the rest of the hand."""
    _, total, soft, cards_left = position
    draws = _draws(position.rules)
    bust = position.rules.bust
    left = list(cards_left)
    known: dict[int, float] = {}

    def hit(hand: Hand, cards: int, drawn: int) -> float:
        """Give a hit's mean pay. `drawn` counts the cards drawn, in a base-32 digit per value."""
        paid: float = cards * bust
        for value, after, reward, digit in draws[hand]:
            if count := left[value]:
                best: float = reward
                if after and cards > 1:
                    key = drawn + digit
                    if key not in known:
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
    draws: dict[Hand, list[tuple[int, Hand | None, int, int]]] = {}
    for hand, after in rules.after_draw.items():
        draws[hand] = []
        for value in VALUES:
            total, _ = after[value]
            if total <= rules.target:
                new_hand = after[value] if total < rules.target else None
                draws[hand].append((value, new_hand, rules.reward(total), 32**value))
    return draws
