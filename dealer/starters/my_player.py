"""A Slackjack player. Grade it with: slackjack grade my_player.py

Only moves may go to stdout. To debug, use print(..., file=sys.stderr) and add --show-stderr.
"""

import sys

hand: list[int] = []  # The values of the cards in this hand: an ace is 1; J, Q and K are 10.
left = [0] * 11  # left[value] is the number of such cards in the deck, once you track them.


def should_hit() -> bool:
    """True to hit, False to stand. This one stands after two cards: do better."""
    return len(hand) < 2


def track_values(value: int) -> None:
    """Called with the value of every card dealt. Keep `left` up to date here."""


def shuffled() -> None:
    """Called when all 52 cards are back in the deck."""
    left[:] = [0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16]


def value_of(rank: str) -> int:
    if rank == "A":
        return 1
    return 10 if rank in ("J", "Q", "K") else int(rank)


def main() -> None:
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        if line.strip() == "hit or stand?":
            print("hit" if should_hit() else "stand", flush=True)
        elif word == "card":
            value = value_of(rest.split()[0])
            hand.append(value)
            track_values(value)
        elif word == "reward":
            hand.clear()
        elif word == "shuffle":
            shuffled()
        elif word in ("end", "error"):
            break


if __name__ == "__main__":
    main()
