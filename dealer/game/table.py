"""The table: a move goes in, messages come out. No I/O, so every kind of seat can drive it."""

from collections.abc import Sequence

from dealer.game.deck import shuffled_deck
from protocol.cards import DECK, FULL_DECK, Card
from protocol.messages import (
    DEALS,
    GREETING,
    QUESTION,
    SHUFFLE,
    TELL_LEFT,
    Announcement,
    End,
    Message,
    Reward,
)
from protocol.rules import HIT, LAB_RULES, NO_CARDS, STAND, Hand, Move, Position, Rules, build

LAB_GAMES = 10_000
MAX_TOLD = 50_000
"""Counts that a player reports are kept for this many moves, so that memory stays flat."""

_DECK_SUM = sum(card.value for card in DECK)


class IllegalMove(ValueError):
    """A move that the table does not allow now."""


class Table:
    """One run. Each call returns the messages up to the next question, or to the end."""

    def __init__(
        self, seed: str, games: int, rules: Rules = LAB_RULES, *, tell_left: bool = False
    ) -> None:
        self.seed = seed
        self.games = games
        self.rules = rules
        self.tell_left = tell_left
        self.played = self.total = self.shuffles = 0
        self.over = False
        self.last_hand: tuple[Card, ...] = ()
        """The cards of the game that ended last,"""
        self.last_reward = 0
        """and what it paid."""
        self.moves = 0
        self.hits = bytearray()
        """A bit for each move, set for a hit. Each byte fills from its lowest bit."""
        self.told: dict[int, tuple[int, ...]] = {}
        """The counts that the player reported, by the number of moves made before."""

        self._asking = False
        self._position_class = type(rules.after_shuffle)
        self._after_draw = rules.after_draw
        self._rewards = [Reward(rules.reward(total)) for total in range(2 * rules.target + 1)]
        self._deck: tuple[Card, ...] = ()
        self._first = self._next = 0  # The hand is this slice of the deck.
        self._hand = NO_CARDS
        self._left = list(FULL_DECK)
        self._sum_left = 0

    @property
    def position(self) -> Position:
        total, soft = self._hand
        cards = self._deck[self._first : self._next]
        return build(self._position_class, (cards, total, soft, tuple(self._left)))

    def start(self) -> Sequence[Message]:
        if self.shuffles:
            raise IllegalMove("the run has started already")
        self._asking = True
        opening: list[Message] = [GREETING]
        if self.rules != LAB_RULES:
            opening.append(Announcement(self.rules))
        if self.tell_left:
            opening.append(TELL_LEFT)
        return self._begin_hand(opening)

    def hear(self, counts: tuple[int, ...]) -> None:
        """Note what the player believes is left, as it makes its next move."""
        if self.moves < MAX_TOLD:
            self.told[self.moves] = counts

    def play(self, move: Move) -> Sequence[Message]:
        """Carry out a hit or a stand."""
        if not self._asking:
            raise IllegalMove("the run is over" if self.over else "the run has not started")
        if move != HIT and move != STAND:
            raise IllegalMove(f'{move!r} is not "hit" or "stand"')
        bit = self.moves & 7
        if not bit:
            self.hits.append(0)
        if move == STAND:
            self.moves += 1
            return self._end_hand([])
        self.hits[-1] |= 1 << bit
        self.moves += 1
        deal = self._deal(self._hand)
        if self._hand[0] > self.rules.target:
            return self._end_hand([deal])
        return deal, QUESTION

    def _deal(self, hand: Hand) -> Message:
        card = self._deck[self._next]
        value = card.value
        self._next += 1
        self._left[value] -= 1
        self._sum_left -= value
        self._hand = self._after_draw[hand][value]
        return DEALS[card]

    def _begin_hand(self, messages: list[Message]) -> list[Message]:
        if self.rules.needs_shuffle(self._sum_left):
            self.shuffles += 1
            self._deck = tuple(shuffled_deck(self.seed, self.shuffles))
            self._next, self._left, self._sum_left = 0, list(FULL_DECK), _DECK_SUM
            messages.append(SHUFFLE)
        self._first = self._next
        messages += self._deal(NO_CARDS), QUESTION
        return messages

    def _end_hand(self, messages: list[Message]) -> list[Message]:
        reward = self._rewards[self._hand[0]]
        messages.append(reward)
        self.last_hand = self._deck[self._first : self._next]
        self.last_reward = reward.points
        self.total += reward.points
        self.played += 1
        if self.played < self.games:
            return self._begin_hand(messages)
        self.over, self._asking = True, False
        return [*messages, End(self.played, self.total)]
