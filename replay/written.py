"""A round as somebody wrote it down: hands of cards, and words such as `double`, `$25` or `win`.

The readers produce these, and nothing here knows whether the round is possible.
"""

from typing import Literal, NamedTuple

from replay.money import Money

Kind = Literal[
    "hit", "double", "split", "surrender", "insurance", "even_money",
    "blackjack", "bust", "dealer_bust", "win", "loss", "push",
    "bet", "bet_above", "staked", "net", "amount", "wrong_sum",
]  # fmt: skip


class Word(NamedTuple):
    """Anything but a card that is said of a round, in the user's own `text`.

    A `bet` is the amount before any double or split, and `staked` the amount after them. A row
    whose bet is empty has the `bet_above` it. A `net` is money won, or lost if negative, and an
    `amount` is a result that was written without a sign.
    """

    kind: Kind
    text: str
    value: Money = 0


class Part(NamedTuple):
    """The cards and words in some of a round's text, such as one hand."""

    cards: tuple[str, ...] = ()
    words: tuple[Word, ...] = ()

    @property
    def is_a_hand(self) -> bool:
        """Whether it has cards, or a `BJ` in their place."""
        return bool(self.cards) or self.says("blackjack")

    def then(self, more: "Part") -> "Part":
        return Part(self.cards + more.cards, self.words + more.words)

    def says(self, kind: Kind) -> bool:
        return any(word.kind == kind for word in self.words)


class WrittenRound(NamedTuple):
    line: int
    hands: tuple[Part, ...]
    """The player's: one, or more after a split."""
    dealer: Part
    """With the words that stand apart from the player's hands."""

    def said(self, *kinds: Kind) -> list[Word]:
        """Find the words of these kinds, in the order written."""
        parts = *self.hands, self.dealer
        return [word for part in parts for word in part.words if word.kind in kinds]

    def saying(self, *words: Word) -> "WrittenRound":
        return self._replace(dealer=self.dealer.then(Part((), words)))
