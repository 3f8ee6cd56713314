"""A round as it was played, once what was written of it has been checked."""

from typing import NamedTuple

from replay.money import Money
from replay.rules import is_blackjack

Ranks = tuple[str, ...]


class PlayedHand(NamedTuple):
    cards: Ranks
    doubled: bool = False
    surrendered: bool = False

    @property
    def stake(self) -> int:
        """In bets."""
        return 2 if self.doubled else 1


class PlayedRound(NamedTuple):
    """A round whose money is known."""

    line: int
    hands: tuple[PlayedHand, ...]
    dealer: Ranks
    """Without any cards that were drawn only for other seats."""
    insured: bool
    bet: Money
    """Before any double or split."""
    won: Money = 0
    """Negative for a loss."""
    blackjack_paid: int = 0
    """What the player's Blackjack won in tenths of a bet, or 0 if none did."""
    dealer_had_blackjack: bool = False
    dealer_played: bool = False
    """Whether a hand of the player's waited for the dealer's to be played out."""
    hides_a_move: bool = False
    """Whether the player made a move while holding a card that is not written."""
    flaw: str = ""
    """Why the cards cannot be trusted to show the player's moves, if they cannot."""

    @property
    def has_blackjack(self) -> bool:
        """Whether the player has one. 21 on a split hand is none."""
        return len(self.hands) == 1 and is_blackjack(self.hands[0].cards)
