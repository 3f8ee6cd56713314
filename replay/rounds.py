"""A round as somebody wrote it down, and as it was played once that has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from replay.casino import Move
from replay.money import Money
from replay.rules import UNSEEN, Ranks, is_blackjack

Kind = Literal[
    "hit", "double", "split", "surrender", "insurance", "even_money",
    "blackjack", "bust", "dealer_bust", "win", "loss", "push",
    "bet", "staked", "net", "amount", "wrong_sum",
]  # fmt: skip


class Word(NamedTuple):
    """Anything but a card that is said of a round, in the user's own `text`.

    A `bet` is the amount before any double or split, and `staked` the amount after them. A `net` is
    money won, or lost if negative. An `amount` is a result with no sign.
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

    cards: Ranks = ()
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


@dataclass
class WrittenRound:
    """What a reader found. It need not be a possible round."""

    line: int
    hands: tuple[Part, ...]
    """The player's: one, or more after a split."""
    dealer: Part
    """With the words that stand apart from the player's hands."""
    notes: Sequence[Note]
    usual_bet: Money | None
    """The bet if the round names none: that of the last line such as `bet 25`, or else `--bet`."""

    def __post_init__(self) -> None:
        self.words = [word for part in (*self.hands, self.dealer) for word in part.words]
        self.kinds = {word.kind for word in self.words}

    def said(self, *kinds: Kind) -> list[Word]:
        """Find the words of these kinds, in the order written."""
        return [] if self.kinds.isdisjoint(kinds) else [w for w in self.words if w.kind in kinds]


class Hand(NamedTuple):
    cards: Ranks
    doubled: bool = False
    surrendered: bool = False

    @property
    def stake(self) -> int:
        """In bets."""
        return 2 if self.doubled else 1


@dataclass
class PlayedRound:
    """A round whose money is known."""

    written: WrittenRound
    hands: tuple[Hand, ...]
    dealer: Ranks
    """Without any cards that were drawn only for other seats."""
    insured: bool
    bet: Money
    """Before any double or split."""
    blackjack_pays: int
    """In tenths of a bet."""
    won: Money = 0
    """Negative for a loss."""
    dealer_had_blackjack: bool = False
    dealer_played: bool = False
    """Whether a hand of the player's waited for the dealer's to be played out."""
    hides_a_move: bool = False
    """Whether the player made a move while holding a card that is not written."""
    flaw: str = ""
    """Why the cards cannot be trusted to show the player's moves, if they cannot."""

    @property
    def line(self) -> int:
        return self.written.line

    @property
    def has_blackjack(self) -> bool:
        """Whether the player has one. 21 on a split hand is none."""
        return len(self.hands) == 1 and is_blackjack(self.hands[0].cards)

    def as_dealt(self) -> Ranks:
        """Put the cards in the order dealt. After a second split, that order is not known."""
        first, *others = self.hands
        mine, theirs = first.cards, self.dealer
        for hand in others:
            mine = mine[:1] + hand.cards[:1] + mine[1:] + hand.cards[1:]
        return mine[:1] + theirs[:1] + mine[1:2] + theirs[1:2] + mine[2:] + theirs[2:]


class Choice(NamedTuple):
    """A move that the player made."""

    held: Ranks
    move: Move
    hands: int
    """How many hands the player had then."""


def choices(hands: Sequence[Hand]) -> list[Choice]:
    """List the moves that finished hands show, bar those that were made on an unseen card."""
    made = [
        Choice((hands[0].cards[0], hand.cards[0]), "split", so_far)
        for so_far, hand in enumerate(hands[1:], start=1)
    ]
    for cards, doubled, surrendered in hands:
        if doubled:
            made.append(Choice(cards[:2], "double", len(hands)))
        else:
            made += [Choice(cards[:held], "hit", len(hands)) for held in range(2, len(cards))]
            made.append(Choice(cards, "surrender" if surrendered else "stand", len(hands)))
    return [choice for choice in made if UNSEEN not in choice.held]
