"""A Slackjack player. Test it with: slackjack check my_player.py

Fill in the functions as the handout's steps ask, and use them in should_hit. `check` tests each
one as soon as you have written it, so keep their names and their parameters.

Only moves may go to stdout. To debug, use print(..., file=sys.stderr) and add --show-stderr.
"""

import sys

TARGET = 21  # Above this sum a hand busts. Below it, a hand pays its sum.
EXACTLY = 42  # The reward at the target.
BUST = -10  # The reward above it.
# <advanced>
SHUFFLE_AT = 21  # Before a hand, the deck is shuffled if the cards left sum to this or less.
AVERAGE = 18.1101  # What a hand pays on average with perfect play.
WEIGHTS: list[float] = []  # Step 5c. `python learn.py my_player.py` saves the weights here.
TRAINED: list[float] = []  # It also saves what training found, by which `check` tests `features`.
# </advanced>

hand: list[int] = []  # The values of the cards in this hand: an ace is 1; J, Q and K are 10.
left = [0] * 11  # left[value] is the number of such cards in the deck, once you track them.


def should_hit() -> bool:
    """True to hit, False to stand."""
    return len(hand) < 2  # This stands after two cards: do better.


def hand_sum(cards: list[int]) -> int:
    """Step 1. The sum of these cards. One ace counts 11 if the sum stays at or below TARGET."""
    raise NotImplementedError


def is_soft(cards: list[int]) -> bool:
    """Step 2. Whether an ace counts 11 in the sum of these cards."""
    raise NotImplementedError


def track_values(value: int) -> None:
    """Step 3a. Called with the value of every card dealt. Keep `left` up to date here."""


def reward(total: int) -> int:
    """Step 3b. What a finished hand with this sum pays."""
    raise NotImplementedError


def mean_after_hit(cards: list[int], counts: list[int]) -> float:
    """Step 3b. The mean reward for drawing one more card and then standing.

    `cards` is a hand, and `counts` is a deck in the same form as `left`. Here and in the later
    steps, leave both lists as you found them.
    """
    raise NotImplementedError


# <advanced>
def search_after_hit(cards: list[int], counts: list[int]) -> float:
    """Step 4. The mean reward for drawing one more card and then playing the hand at its best."""
    raise NotImplementedError


def deck_value(counts: list[int]) -> float:
    """Step 5a. What the best play makes from this deck, from a new hand until the shuffle.

    Each hand is charged AVERAGE, and a deck that is about to be shuffled has the value 0.
    """
    raise NotImplementedError


def features(counts: list[int]) -> list[float]:
    """Step 5c. A copy of your function in learn.py."""
    raise NotImplementedError


def learned_value(counts: list[int]) -> float:
    """Step 5c. The learned estimate of deck_value, for any deck. This one is written for you."""
    if sum(value * counts[value] for value in range(1, 11)) <= SHUFFLE_AT:
        return 0
    described = features(counts)
    if len(described) != len(WEIGHTS):
        raise ValueError("WEIGHTS does not fit these features. Run: python learn.py my_player.py")
    return sum(weight * feature for weight, feature in zip(WEIGHTS, described, strict=True))


def learned_search(cards: list[int], counts: list[int]) -> float:
    """Step 5c. As search_after_hit, but with the learned value of the deck added at each leaf.

    Wherever the hand ends, it is worth its reward plus learned_value of the deck that is then left.
    """
    raise NotImplementedError


# </advanced>
def shuffled() -> None:
    """Called when all 52 cards are back in the deck."""
    left[:] = [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16]


if __name__ == "__main__":
    from talk_to_dealer import play

    play(globals())
