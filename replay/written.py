"""A round as somebody wrote it down: hands of cards, and words such as `double`, `$25` or `win`.

The readers produce these, and nothing here knows whether the round is possible.
"""

from typing import Literal, NamedTuple

from replay.money import Money

Kind = Literal[
    "hit", "double", "split", "surrender", "insurance", "even_money",
    "blackjack", "bust", "dealer_bust", "win", "loss", "push",
    "bet", "standing_bet", "bet_above", "staked", "net", "amount", "wrong_sum",
]  # fmt: skip


class Word(NamedTuple):
    """Anything but a card that is said of a round, in the user's own `text`.

    A `bet` is the amount before any double or split, and `staked` the amount after them. A round
    that names neither has the `standing_bet` of a line such as `bet 25`, or else the `bet_above` it
    in its column. A `net` is money won, or lost if negative. An `amount` is a result with no sign.
    """

    kind: Kind
    text: str
    value: Money = 0


Words = tuple[Word, ...]


class Note(NamedTuple):
    """Text beside a round that was not read: a cell under `heading`, or else a remark."""

    heading: str
    text: str


class Part(NamedTuple):
    """The cards and words in some of a round's text, such as one hand."""

    cards: tuple[str, ...] = ()
    words: Words = ()

    @property
    def is_a_hand(self) -> bool:
        """Whether it has cards, or a `BJ` in their place."""
        return bool(self.cards) or self.says("blackjack")

    def then(self, more: "Part") -> "Part":
        return Part(self.cards + more.cards, self.words + more.words)

    def saying(self, words: Words) -> "Part":
        return Part(self.cards, self.words + words) if words else self

    def says(self, kind: Kind) -> bool:
        return any(word.kind == kind for word in self.words)


class WrittenRound(NamedTuple):
    line: int
    hands: tuple[Part, ...]
    """The player's: one, or more after a split."""
    dealer: Part
    """With the words that stand apart from the player's hands."""
    notes: tuple[Note, ...] = ()

    def said(self, *kinds: Kind) -> list[Word]:
        """Find the words of these kinds, in the order written."""
        parts = *self.hands, self.dealer
        return [word for part in parts for word in part.words if word.kind in kinds]

    def saying(self, words: Words) -> "WrittenRound":
        return self._replace(dealer=self.dealer.saying(words)) if words else self
