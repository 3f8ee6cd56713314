"""The table: a move goes in, messages come out. No I/O, so every kind of seat can drive it."""

from collections.abc import Iterator, Sequence
from functools import cache

from dealer.game.deck import shuffled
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
from protocol.rules import HIT, LAB_RULES, NO_CARDS, STAND, Move, Rules, build

LAB_GAMES = 10_000
MAX_TOLD = 50_000
"""Counts that a player reports are kept for this many moves, so that memory stays flat."""

_DECK_SUM = sum(card.value for card in DECK)
_Dealt = tuple[tuple[Card], int, Message]
# What dealing needs of each card, in the deck's order, so that nothing is looked up on the way.
_DEALT: list[_Dealt] = [((card,), card.value, DEALS[card]) for card in DECK]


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
        self.position = rules.after_shuffle
        self.last_hand: tuple[Card, ...] = ()
        """The cards of the game that ended last,"""
        self.last_reward = 0
        """and what it paid."""
        self.moves = 0
        self.hits = bytearray()
        """A bit for each move, set for a hit. Each byte fills from its lowest bit."""
        self.sums = bytearray()
        """The sum that each game ended on, and a 0 for each shuffle."""
        self.told: dict[int, tuple[int, ...]] = {}
        """The counts that the player reported, by the number of moves made before."""

        self._asking = False
        self._position_class = type(rules.after_shuffle)
        self._rewards = [Reward(rules.reward(total)) for total in range(2 * rules.target + 1)]
        self._empty = _hands(rules)
        self._deck: Iterator[_Dealt] = iter(())
        self._hand = self._empty
        self._cards: tuple[Card, ...] = ()
        self._left = list(FULL_DECK)
        self._sum_left = 0

    def start(self) -> Sequence[Message]:
        if self.shuffles:
            raise IllegalMove("the run has started already")
        self._asking = True
        opening: list[Message] = [GREETING]
        if self.rules != LAB_RULES:
            opening.append(Announcement(self.rules))
        if self.tell_left:
            opening.append(TELL_LEFT)
        self._shuffle()
        return *opening, SHUFFLE, self._deal(), QUESTION

    def hear(self, counts: tuple[int, ...]) -> None:
        """Note what the player believes is left, as it makes its next move."""
        if self.moves < MAX_TOLD:
            self.told[self.moves] = counts

    def play(self, move: Move) -> Sequence[Message]:
        """Carry out a hit or a stand."""
        if not self._asking:
            raise IllegalMove("the run is over" if self.over else "the run has not started")
        moves = self.moves
        if move == HIT:
            if moves & 7:
                self.hits[-1] |= 1 << (moves & 7)
            else:
                self.hits.append(1)
            self.moves = moves + 1
            deal = self._deal()
            return (deal, QUESTION) if self._hand.after else (deal, *self._end_hand())
        if move != STAND:
            raise IllegalMove(f'{move!r} is not "hit" or "stand"')
        if not moves & 7:
            self.hits.append(0)
        self.moves = moves + 1
        return self._end_hand()

    def _deal(self) -> Message:
        card, value, message = next(self._deck)
        left = self._left
        left[value] -= 1
        self._sum_left -= value
        self._hand = hand = self._hand.after[value]
        self._cards = cards = self._cards + card
        self.position = build(self._position_class, (cards, hand.total, hand.soft, tuple(left)))
        return message

    def _end_hand(self) -> Sequence[Message]:
        total = self._hand.total
        reward = self._rewards[total]
        self.sums.append(total)
        self.last_hand, self.last_reward = self._cards, reward.points
        self.total += reward.points
        self.played += 1
        if self.played >= self.games:
            self.over, self._asking = True, False
            return reward, End(self.played, self.total)
        self._hand, self._cards = self._empty, ()
        if self.rules.needs_shuffle(self._sum_left):
            self._shuffle()
            return reward, SHUFFLE, self._deal(), QUESTION
        return reward, self._deal(), QUESTION

    def _shuffle(self) -> None:
        self.shuffles += 1
        self.sums.append(0)
        self._deck = iter(shuffled(_DEALT, self.seed, self.shuffles))
        self._left, self._sum_left = list(FULL_DECK), _DECK_SUM


class _Hand:
    """Hands are linked, since following a link costs half of what working out a sum does."""

    __slots__ = ("after", "soft", "total")

    def __init__(self, total: int, soft: bool) -> None:
        self.total, self.soft = total, soft
        self.after: tuple[_Hand, ...] = ()
        """What it becomes with a card of each value. Empty if it is bust."""


@cache
def _hands(rules: Rules) -> _Hand:
    """The empty hand, from which all others can be reached."""
    hands = {hand: _Hand(*hand) for after in rules.after_draw.values() for hand in after}
    for hand, after in rules.after_draw.items():
        hands[hand].after = tuple(hands[each] for each in after)
    return hands[NO_CARDS]
