"""A round as somebody wrote it down: hands of cards, and marks such as `double`, `$25` or `win`.

The readers produce these, and nothing here knows whether the round is possible.
"""

from typing import Literal, NamedTuple

from replay.money import Money

Kind = Literal[
    "hit", "double", "split", "surrender", "insurance", "even_money",
    "blackjack", "bust", "dealer_bust", "win", "loss", "push",
    "bet", "staked", "net", "amount", "total", "remark",
]  # fmt: skip


class Mark(NamedTuple):
    """Something said of a round, in the user's own `text`.

    A `bet` is the amount before any double or split, and `staked` the amount after them. A `net` is
    money won, or lost if negative, and an `amount` is the same without a sign. A `total` is a sum
    that its cards do not add up to.
    """

    kind: Kind
    text: str
    value: Money = 0


class Part(NamedTuple):
    """The cards and marks in some of a round's text, such as one hand."""

    cards: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()

    def then(self, more: "Part") -> "Part":
        return Part(self.cards + more.cards, self.marks + more.marks)


class WrittenRound(NamedTuple):
    line: int
    hands: tuple[Part, ...]
    """The player's: one, or more after a split."""
    dealer: Part
    marks: tuple[Mark, ...] = ()
    """Those that stand apart from the hands."""
    number: str = ""
    may_be_cut_short: bool = False
    """Whether it ends a record in dealing order, which can stop in the middle of a round."""

    @property
    def all_marks(self) -> list[Mark]:
        return [*(mark for part in (*self.hands, self.dealer) for mark in part.marks), *self.marks]
