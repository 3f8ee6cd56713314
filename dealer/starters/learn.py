"""Step 5c: learn the value of a deck. Write both functions, and then run: python learn.py

That tests your update, trains the weights, and draws how far they are from the true values.
To save the weights in your player, add its name: my_player.py or Player.java.
"""

HANDS = 500_000  # How many simulated hands to learn from.
STEP_SIZE = 0.003  # For the first hand. It then falls steadily, to 0 at the last.
SEED = None  # A whole number here gives the same shuffles every time, so that runs can be compared.


def features(counts: list[int]) -> list[float]:
    """A few numbers that describe a deck. `counts[value]` cards of each value, 1 to 10, are left.

    The estimate of the deck's value is the sum of each feature times its weight.
    """
    raise NotImplementedError


def td_update(
    weights: list[float], before: list[float], reward: float, after: list[float], step_size: float
) -> list[float]:
    """The new weights, after a temporal-difference update for one hand.

    `before` has the features of the deck before the hand, and `after` those of the deck that it
    left, or zeros if a shuffle follows. AVERAGE has already been taken off `reward`.
    """
    raise NotImplementedError


if __name__ == "__main__":  # The dealer does the rest.
    import sys
    from pathlib import Path

    sys.path.insert(0, str(Path(__file__).with_name("slackjack.pyz")))
    from dealer.__main__ import main  # This needs slackjack.pyz to be beside this file.

    main(["learn", __file__, *sys.argv[1:]])
