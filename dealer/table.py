"""The table, which deals Slackjack. This is the port of the lab's Dealer.java.

The rules, with the lab's numbers (`protocol.rules.Rules` holds them, and a course may change them):

- A game is one hand. Its first card is dealt unasked. After every card that leaves the sum at 21
  or less, the player is asked to hit, for one more card, or to stand.
- 2 to 10 count their number, J, Q and K count 10, and an ace counts 1. One ace counts 11 if the
  sum then stays at or below 21.
- A hand pays its sum, but 42 for exactly 21, and -10 above that.
- The one deck of 52 carries over from hand to hand. Before a hand, if the cards left sum to 21 or
  less, all are shuffled back, and the player is told. So the deck never runs out in a hand.

The table is a state machine without I/O. `start`, and then `play` for each move, return the
messages that follow, up to the next question or to the end of the run:

    start()        slackjack 1, shuffle, card 9 clubs, hit or stand?
    play("hit")    card K hearts, hit or stand?
    play("stand")  reward 19, card 4 spades, hit or stand?

A move at any other time raises IllegalMove. `loop.py` carries the messages to a player's seat and
the moves back. The table notes each move, so that `record.py` can deal the run again.
"""

from collections.abc import Iterator, Sequence

from dealer.deck import shuffled_deck
from protocol.cards import FULL_DECK, Card, sum_of
from protocol.messages import (
    DEALS,
    GREETING,
    QUESTION,
    SHUFFLE,
    Announcement,
    End,
    Invitation,
    Message,
    Reward,
)
from protocol.replies import Working
from protocol.rules import HIT, LAB_RULES, NO_CARDS, STAND, Move, Position, Rules

LAB_GAMES = 10_000
MAX_WORKING = 50_000
"""A player's working is kept for this many moves, so that memory stays flat."""

_DECK_SUM = sum_of(FULL_DECK)


class IllegalMove(ValueError):
    """A move that the table does not allow now."""


class Table:
    """One run of `games` games. `invitations` say what the player may report besides its moves."""

    def __init__(
        self,
        seed: str,
        games: int,
        rules: Rules = LAB_RULES,
        invitations: Sequence[Invitation] = (),
    ) -> None:
        self.seed = seed
        self.games = games
        self.rules = rules
        self._invitations = invitations
        self.played = 0
        self.total = 0
        self.shuffles = 0
        self.moves = 0
        self.over = False
        self.last_hand: tuple[Card, ...] = ()
        """The cards of the game that ended last."""
        self.hits = bytearray()
        """A bit for each move, set for a hit. Each byte fills from its lowest bit."""
        self.sums = bytearray()
        """The sum that each game ended on, and a 0 for each shuffle."""
        self.working: dict[int, Working] = {}
        """What the player reported with a move, by the number of moves made before."""

        self._deck: Iterator[Card] = iter(())
        self._left = list(FULL_DECK)
        self._sum_left = _DECK_SUM
        self._cards: tuple[Card, ...] = ()
        self._hand = NO_CARDS
        self._rewards = [Reward(rules.reward(total)) for total in range(2 * rules.target + 1)]

    @property
    def position(self) -> Position:
        """All that a player could know now."""
        total, soft = self._hand
        return self.rules.position_class(self._cards, total, soft, tuple(self._left))

    def start(self) -> Sequence[Message]:
        if self.shuffles:
            raise IllegalMove("the run has started already")
        opening: list[Message] = [GREETING]
        if self.rules != LAB_RULES:
            opening.append(Announcement(self.rules))
        opening += self._invitations
        if not self.games:  # The player is started only to be asked questions.
            self.over = True
            return *opening, End(0, 0)
        return *opening, self._shuffle(), self._deal(), QUESTION

    def hear(self, working: Working) -> None:
        """Note the working behind the player's next move."""
        if self.moves < MAX_WORKING:
            self.working[self.moves] = working

    def play(self, move: Move) -> Sequence[Message]:
        """Carry out a hit or a stand."""
        if self.over or not self.shuffles:
            raise IllegalMove("the run is over" if self.over else "the run has not started")
        if move not in (HIT, STAND):
            raise IllegalMove(f'{move!r} is not "hit" or "stand"')
        bit = self.moves % 8
        self.moves += 1
        if bit == 0:
            self.hits.append(0)
        if move == STAND:
            return self._end_hand()
        self.hits[-1] |= 1 << bit
        deal = self._deal()
        if self._hand[0] > self.rules.target:
            return deal, *self._end_hand()
        return deal, QUESTION

    def _deal(self) -> Message:
        card = next(self._deck)
        value = card.value
        self._left[value] -= 1
        self._sum_left -= value
        self._cards += (card,)
        self._hand = self.rules.after_draw[self._hand][value]
        return DEALS[card]

    def _end_hand(self) -> Sequence[Message]:
        total, _ = self._hand
        reward = self._rewards[total]
        self.sums.append(total)
        self.last_hand = self._cards
        self.total += reward.points
        self.played += 1
        if self.played >= self.games:
            self.over = True
            return reward, End(self.played, self.total)
        self._cards = ()
        self._hand = NO_CARDS
        if self.rules.needs_shuffle(self._sum_left):
            return reward, self._shuffle(), self._deal(), QUESTION
        return reward, self._deal(), QUESTION

    def _shuffle(self) -> Message:
        self.shuffles += 1
        self.sums.append(0)
        self._deck = iter(shuffled_deck(self.seed, self.shuffles))
        self._left = list(FULL_DECK)
        self._sum_left = _DECK_SUM
        return SHUFFLE
