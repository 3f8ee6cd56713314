"""The exact long-run averages of the built-ins that follow a fixed rule.

A long-run average is the reward expected from one shuffle over the hands expected from it.
"""

from collections.abc import Callable, Sequence
from itertools import product, tee
from math import comb

import numpy as np

from player.solver.layout import Layout
from player.solver.sweep import moves_for_one_hand, sweep
from player.strategies import STRATEGIES
from protocol.cards import FULL_DECK, VALUES
from protocol.rules import HIT, NO_CARDS, Hand, Rules


def average(name: str, layout: Layout, advance: Callable[[float], None]) -> float:
    """Work out the average of any built-in but `optimal`. `advance` is told the fraction done."""
    if name == "starter":
        return _two_card_average(layout)
    rules = layout.rules
    # With the moves fixed, the full deck's value is rewards - price * hands, so two prices give
    # both. Each sweep has its own thread, and so takes its own core.
    prices = 0, rules.target
    if name == "search":
        copies = zip(prices, tee(moves_for_one_hand(layout)), strict=True)
        sweeps = [sweep(layout, price, moves=moves) for price, moves in copies]
    else:
        policy = np.array([weights(name, rules, hand) for hand in rules.live_hands], np.float32)
        sweeps = [sweep(layout, price, policy) for price in prices]
    blocks = 0
    for (free, _), (priced, _) in zip(*sweeps, strict=True):
        rewards = float(free[-1, -1])
        net = float(priced[-1, -1])
        blocks += len(free)
        advance(blocks / layout.blocks)
    hands = (rewards - net) / rules.target
    return rewards / hands


def weights(name: str, rules: Rules, hand: Hand) -> Sequence[int]:
    """Weigh each card value so that the strategy hits if the cards left weigh more than 0."""
    if name == "lookahead":
        return rules.gains[hand][1:]
    total, soft = hand
    if STRATEGIES[name](rules.after_shuffle._replace(total=total, soft=soft)) == HIT:
        return [1] * len(VALUES)
    if name == "safe" and not soft:  # One card that busts outweighs all that do not.
        return [1 if total + value <= rules.target else -sum(FULL_DECK) for value in VALUES]
    return [0] * len(VALUES)


def _two_card_average(layout: Layout) -> float:
    """Count out the average of `starter`, which takes two cards whatever they are."""
    rules = layout.rules
    rewards = 0.0
    hands = 0.0
    for first, second in product(VALUES, repeat=2):
        rest = list(layout.full)
        ways = 1
        for value in first, second:
            ways *= rest[value]
            rest[value] -= 1
        if not ways:
            continue
        dealt = ways * _hands_in_reach(rest, layout.total - rules.shuffle_at)
        total, _ = rules.after_draw[rules.after_draw[NO_CARDS][first]][second]
        rewards += dealt * rules.reward(total)
        hands += dealt
    return rewards / hands


def _hands_in_reach(rest: Sequence[int], limit: int) -> float:
    """Sum, over 0, 2, 4, ... cards drawn from `rest`, the chance that they total under `limit`.

    That is the chance that the hand which follows those cards is dealt before the shuffle.
    """
    cards = sum(rest)
    ways = np.zeros((cards + 1, limit))  # [n, total]: the sets of n cards with that total.
    ways[0, 0] = 1
    for value in VALUES:
        for _ in range(rest[value]):
            ways[1:, value:] += ways[:-1, :-value]
    return sum(float(ways[n].sum()) / comb(cards, n) for n in range(0, cards + 1, 2))
