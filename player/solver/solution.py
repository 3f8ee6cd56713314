"""Reading the solved table: the best move in a position, and what each move is worth."""

from collections.abc import Sequence
from mmap import mmap
from pathlib import Path

from player.solver.layout import Layout
from protocol.cards import VALUES
from protocol.rules import HIT, STAND, Move, Position

RECORD_BYTES = 8


class Solution:
    """Each deck has a record: its value (float32), and a bit for each hand that should hit."""

    def __init__(
        self, layout: Layout, records: mmap, average: float, residual: float, path: Path
    ) -> None:
        self.average = average
        """The value of the game: the best long-run average reward."""
        self.residual = residual
        self.path = path
        self._index = layout.index
        self._hand_number = layout.hand_number
        self._rewards = layout.rewards
        view = memoryview(records)[: layout.size * RECORD_BYTES]
        self._values = view.cast("f")[::2]
        self._hits = view.cast("I")[1::2]
        self._draws = [
            [
                (value, layout.strides[value], hand, 1 << hand, layout.rewards[hand])
                for value, hand in zip(VALUES, hands, strict=True)
            ]
            for hands in layout.after_draw
        ]

    def best_move(self, position: Position) -> Move:
        _, total, soft, left = position
        return HIT if self._hits[self._index(left)] >> self._hand_number[total, soft] & 1 else STAND

    def worth(self, position: Position) -> tuple[float, float]:
        """Give what hitting and standing are worth, in points, with best play afterwards.

        Standing is worth its reward. Hitting is worth the hand's expected reward plus the
        expected change in the value of the deck that it leaves.
        """
        hit = sum(self.after_hit(position)) - self.deck_value(position.left)
        return hit, self._rewards[self._hand_number[position.total, position.soft]]

    def deck_value(self, left: Sequence[int]) -> float:
        """Give what best play makes from this deck until the shuffle, less `average` a hand."""
        return self._values[self._index(left)]

    def after_hit(self, position: Position) -> tuple[float, float]:
        """Give the mean reward, and the mean value of the deck left, after a hit and best play."""
        _, total, soft, left = position
        return self._hit(self._index(left), self._hand_number[total, soft], [*left], sum(left), {})

    def _hit(
        self,
        deck: int,
        hand: int,
        left: list[int],
        cards: int,
        known: dict[int, tuple[float, float]],
    ) -> tuple[float, float]:
        """Search the rest of a hand, following only the stored best moves.

        `known` is keyed by deck alone: within one search, the cards gone decide the hand.
        """
        values = self._values
        hits = self._hits
        paid = 0.0
        later = 0.0
        for value, stride, next_hand, bit, reward in self._draws[hand]:
            if count := left[value]:
                next_deck = deck - stride
                if not hits[next_deck] & bit:
                    paid += count * reward
                    later += count * values[next_deck]
                    continue
                if next_deck not in known:
                    left[value] = count - 1
                    known[next_deck] = self._hit(next_deck, next_hand, left, cards - 1, known)
                    left[value] = count
                next_paid, next_later = known[next_deck]
                paid += count * next_paid
                later += count * next_later
        return paid / cards, later / cards
