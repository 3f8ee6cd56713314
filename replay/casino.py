"""The rules of a table as one value, and the moves that they allow. Cards are their values."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from protocol.cards import ACE, FULL_DECK, TWENTY_ONE
from replay.rules import DEALER_STANDS, DOUBLES, score, values_of

Move = Literal["stand", "hit", "double", "split", "surrender"]

TENTHS = 10
"""One bet. A round's gain is counted in tenths of a bet, so that 6:5 and a half are whole."""
HALF_BET = TENTHS // 2
THREE_TO_TWO = 15
SIX_TO_FIVE = 12
MOST_HANDS = 4
MOST_BOXES = 7
ANY_TWO_CARDS = frozenset((total, soft) for total in range(4, 21) for soft in (False, True))


class CasinoTable(NamedTuple):
    """Each default is what holds where the table's sign says nothing."""

    decks: int = 6
    """0 stands for an endless shoe."""
    hits_soft_17: bool = False
    doubles: frozenset[tuple[int, bool]] = ANY_TWO_CARDS
    """The first two cards that may be doubled, as `score` gives them."""
    double_after_split: bool = True
    most_hands: int = MOST_HANDS
    resplit_aces: bool = False
    surrender: bool = False
    hole_card: bool = True
    """With one, a dealer's Blackjack ends the round before any move. Without one, it comes after
    the player's moves, and takes every stake."""
    blackjack_pays: int = THREE_TO_TWO
    """In tenths of a bet."""

    @property
    def shoe(self) -> tuple[int, ...]:
        """How many cards of each value a full shoe holds, from the aces to the tens."""
        return tuple(self.decks * each for each in FULL_DECK[ACE:])

    def holds(self, ranks: Sequence[str]) -> bool:
        """Tell whether the shoe has enough cards of each value for these."""
        if not self.decks or len(ranks) <= self.decks * FULL_DECK[ACE]:
            return True
        values = values_of(ranks)
        return all(values.count(value) <= self.decks * FULL_DECK[value] for value in values)

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < DEALER_STANDS or (total == DEALER_STANDS and soft and self.hits_soft_17)

    def moves(self, hand: Sequence[int], upcard: int, hands: int = 1) -> list[Move]:
        """List the legal moves on a hand, for a player whose box holds `hands` hands."""
        total, soft = score(hand)
        if total >= TWENTY_ONE:
            return ["stand"]
        is_first_move = len(hand) == 2
        is_split = hands > 1
        moves: list[Move] = ["stand"]
        if not (is_split and hand[0] == ACE):
            moves.append("hit")
            may_double = self.double_after_split or not is_split
            if is_first_move and may_double and (total, soft) in self.doubles:
                moves.append("double")
        if is_first_move and hand[0] == hand[1] and hands < self.most_hands_from(hand[0]):
            moves.append("split")
        if is_first_move and not is_split and self.offers_surrender(upcard):
            moves.append("surrender")
        return moves

    def offers_surrender(self, upcard: int) -> bool:
        """Without a hole card, a surrender escapes a Blackjack, so an ace rules it out."""
        return self.surrender and (self.hole_card or upcard != ACE)

    def most_hands_from(self, value: int) -> int:
        """Count the hands that a pair of this value may become."""
        if value == ACE and not self.resplit_aces:
            return min(2, self.most_hands)
        return self.most_hands


PUZZLE = CasinoTable(decks=0, doubles=DOUBLES, most_hands=1)
"""The rules of the most money. They have no insurance either."""
