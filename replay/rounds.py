"""A round as somebody wrote it down, and as it was played once that has been checked.

In a round the player has one *box* or more, each with its own bet. A box holds one hand, or the
hands of a split.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from replay.casino import Move
from replay.money import Money, share, total
from replay.rules import UNSEEN, Ranks, is_blackjack

Kind = Literal[
    # Moves, and the word that makes a hand a box of its own.
    "hit", "double", "split", "surrender", "insurance", "even_money", "box",
    # Results.
    "blackjack", "bust", "dealer_bust", "win", "loss", "push",
    # A `bet` is before any double or split, and `staked` after them. Written straight after such
    # a move, an amount is a `bet_after_move`, which may be either.
    "bet", "staked", "bet_after_move",
    # A `net` is money won, or lost if negative. An `amount` is a result with no sign. The money
    # won `so_far` starts at 0, and a `balance` anywhere.
    "net", "amount", "so_far", "balance",
    # A hand's sum that its cards do not give.
    "wrong_sum",
]  # fmt: skip
BETS: tuple[Kind, ...] = ("bet", "staked", "bet_after_move")
MONEY_WON: tuple[Kind, ...] = ("net", "amount")

Amounts = Literal["running", "paid", "won", "ignore"]
"""What the user may say of all the amounts that are written as results."""
Stakes = Literal["first", "total"]
"""What the user may say of all the bets that are written in rounds."""


class Word(NamedTuple):
    """Anything but a card that is said of a round, in the user's own `text`."""

    kind: Kind
    text: str
    value: Money = 0


Words = tuple[Word, ...]


class Note(NamedTuple):
    """Text beside a round that was not read: a cell under `heading`, or else a remark."""

    heading: str
    text: str
    box: int | None = None
    """Which of the round's boxes it is about, from 0, if each has a row of its own."""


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

    def without(self, kind: Kind) -> "Part":
        return Part(self.cards, tuple(word for word in self.words if word.kind != kind))

    def said(self, *kinds: Kind) -> list[Word]:
        return [word for word in self.words if word.kind in kinds] if self.words else []

    def says(self, *kinds: Kind) -> bool:
        return bool(self.words) and any(word.kind in kinds for word in self.words)


WrittenBox = tuple[Part, ...]


@dataclass
class WrittenRound:
    """What a reader found. It need not be a possible round."""

    line: int
    boxes: tuple[WrittenBox, ...]
    dealer: Part
    """With the words that stand apart from the player's hands."""
    notes: Sequence[Note]
    usual_bet: Money | None
    """The bet if the round names none: that of the last line such as `bet 25`, or else `--bet`."""

    def __post_init__(self) -> None:
        self.hands = [hand for box in self.boxes for hand in box]
        self.words = [word for part in (*self.hands, self.dealer) for word in part.words]
        self.kinds = {word.kind for word in self.words}

    def says(self, *kinds: Kind) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def said(self, *kinds: Kind) -> list[Word]:
        """Find the words of these kinds, in the order written."""
        return [word for word in self.words if word.kind in kinds] if self.says(*kinds) else []


class Hand(NamedTuple):
    cards: Ranks
    doubled: bool = False
    surrendered: bool = False

    @property
    def stake(self) -> int:
        """In bets."""
        return 2 if self.doubled else 1


class Box(NamedTuple):
    hands: tuple[Hand, ...]
    bet: Money
    """Before any double or split."""
    insured: bool = False
    took_even_money: bool = False
    """If so, it is insured too."""

    @property
    def has_blackjack(self) -> bool:
        """21 on a split hand is none."""
        return len(self.hands) == 1 and is_blackjack(self.hands[0].cards)

    @property
    def first_two_cards(self) -> Ranks:
        if len(self.hands) == 1:
            return self.hands[0].cards[:2]
        return self.hands[0].cards[0], self.hands[1].cards[0]

    @property
    def made_no_move(self) -> bool:
        """Whether it still holds just the two cards that it was dealt."""
        return self.hands == (Hand(self.hands[0].cards[:2]),)

    @property
    def staked(self) -> Money:
        """With doubles, splits and insurance. Even money costs nothing."""
        paid_for_insurance = self.insured and not self.took_even_money
        half_bets = 2 * sum(hand.stake for hand in self.hands) + paid_for_insurance
        return share(self.bet, half_bets, 2)


@dataclass
class PlayedRound:
    """A round's hands and bets, and once it is settled, its money."""

    written: WrittenRound
    boxes: tuple[Box, ...]
    dealer: Ranks
    """Once it is settled, without any cards that were drawn only for other seats."""
    won: Money = 0
    """Negative for a loss."""
    gains: Sequence[float] = ()
    """Of each box, in tenths of its bet."""
    dealer_had_blackjack: bool = False
    dealer_played: bool = False
    """Whether a hand of the player's waited for the dealer's to be played out."""
    hides_a_move: bool = False
    """Whether the player made a move while holding a card that is not written."""
    flaw: str = ""
    """Why the cards cannot be trusted to show the player's moves, if they cannot."""

    def __post_init__(self) -> None:
        self.hands = tuple(hand for box in self.boxes for hand in box.hands)

    @property
    def line(self) -> int:
        return self.written.line

    @property
    def staked(self) -> Money:
        return total(box.staked for box in self.boxes)


class Choice(NamedTuple):
    """A move that the player made."""

    held: Ranks
    move: Move
    hands: int
    """How many hands the box had then."""


def choices(hands: Sequence[Hand]) -> list[Choice]:
    """List the moves that a box's finished hands show, bar those made on an unseen card."""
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
