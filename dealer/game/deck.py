"""Fair shuffles. Shuffle k depends on the seed and k alone, on every platform."""

import hmac
import os
from collections.abc import Sequence
from math import prod
from typing import TypeVar

from protocol.cards import DECK, Card

T = TypeVar("T")

# The bases five at a time, with each one's place value. Five digits fit in a small integer, and
# dividing those is several times quicker than dividing all 512 bits.
_BASES = [range(top, max(top - 5, 0), -1) for top in range(len(DECK), 0, -5)]
_GROUPS = [
    (prod(bases), [(prod(bases[:at]), base) for at, base in enumerate(bases)]) for bases in _BASES
]


def secret_seed() -> str:
    """128 bits that no player can guess."""
    return os.urandom(16).hex()


def shuffled_deck(seed: str, number: int) -> list[Card]:
    """The cards of a seed's shuffle `number` (the first is 1), in the order they are dealt."""
    return shuffled(DECK, seed, number)


def shuffled(deck: Sequence[T], seed: str, number: int) -> list[T]:
    """The same for anything that is listed in the order of DECK.

    A keyed hash rather than `random`, whose state a player could rebuild from the cards. Its 512
    bits are read as digits in bases 52, 51, ... 1. As 52! is below 2**226, the bias is below
    2**-286.
    """
    key = seed.encode("utf-8", "surrogatepass")
    digits = int.from_bytes(hmac.digest(key, b"shuffle %d" % number, "sha512"), "big")
    pick = list(deck).pop
    order = []
    for size, places in _GROUPS:
        digits, group = divmod(digits, size)
        for place, base in places:
            order.append(pick(group // place % base))
    return order
