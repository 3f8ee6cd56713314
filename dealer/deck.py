"""Fair shuffles. Shuffle k depends on the seed and k alone, on every platform."""

import hmac
import os
from functools import lru_cache

from protocol.cards import DECK, Card


def secret_seed() -> str:
    """128 bits that no player can guess."""
    return os.urandom(16).hex()


@lru_cache(maxsize=1024)  # Each analysis deals a run again, and 10,000 games have 400 to 700.
def shuffled_deck(seed: str, number: int) -> tuple[Card, ...]:
    """The cards of a seed's shuffle `number` (the first is 1), in the order they are dealt.

    It uses a keyed hash rather than `random`, whose state a player could rebuild from the cards.
    The hash's 512 bits are read as digits in bases 52, 51, ... 1, and each digit picks one of the
    cards that remain. As 52! is below 2**226, the bias is below 2**-286.
    """
    key = seed.encode("utf-8", "surrogatepass")
    digits = int.from_bytes(hmac.digest(key, b"shuffle %d" % number, "sha512"), "big")
    remaining = list(DECK)
    order = []
    for base in range(len(DECK), 0, -1):
        digits, digit = divmod(digits, base)
        order.append(remaining.pop(digit))
    return tuple(order)
