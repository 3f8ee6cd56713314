"""The table: a move goes in, messages come out. No I/O, so every kind of seat can drive it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dealer.deck import shuffled_deck
from dealer.grading.tally import Tally
from protocol.cards import DECK, TWENTY_ONE, Card
from protocol.messages import DEALS, GREETING, QUESTION, REWARDS, SHUFFLE, End, Message
from protocol.rules import AFTER_SHUFFLE, HIT, Move, Position, needs_shuffle, reward

LAB_GAMES = 10_000
_DECK_SUM = sum(card.value for card in DECK)


class Game(NamedTuple):
    """A finished hand. `number` and `shuffle` count from 1."""

    number: int
    shuffle: int
    decisions: list[tuple[Position, Move]]
    reward: int


Watcher = Callable[[Game], None]


class Table:
    """One run. Each call returns the messages up to the next question, or to the end."""

    def __init__(self, seed: str, games: int) -> None:
        self.tally = Tally()
        self.position = AFTER_SHUFFLE
        self.over = False
        self.watchers: list[Watcher] = []
        self._seed = seed
        self._games = games
        self._deck: Iterator[Card] = iter(())
        self._sum_left = 0
        self._decisions: list[tuple[Position, Move]] = []

    def start(self) -> Sequence[Message]:
        return self._begin_hand([GREETING])

    def play(self, move: Move) -> Sequence[Message]:
        """Carry out a hit or a stand."""
        if self.watchers:
            self._decisions.append((self.position, move))
        if move != HIT:
            return self._end_hand([])
        deal = self._deal(self.position)
        if self.position.total > TWENTY_ONE:
            return self._end_hand([deal])
        return deal, QUESTION

    def _deal(self, position: Position) -> Message:
        card = next(self._deck)
        self._sum_left -= card.value
        self.position = position.draw(card)
        return DEALS[card]

    def _begin_hand(self, messages: list[Message]) -> list[Message]:
        if needs_shuffle(self._sum_left):
            self.tally.add_shuffle()
            self._deck = iter(shuffled_deck(self._seed, self.tally.shuffles))
            self._sum_left = _DECK_SUM
            messages += SHUFFLE, self._deal(AFTER_SHUFFLE), QUESTION
        else:
            messages += self._deal(self.position.discard()), QUESTION
        return messages

    def _end_hand(self, messages: list[Message]) -> list[Message]:
        tally = self.tally
        points = reward(self.position.total)
        tally.add_game(points)
        messages.append(REWARDS[points])
        if self.watchers:
            game = Game(tally.games, tally.shuffles, self._decisions, points)
            self._decisions = []
            for watch in self.watchers:
                watch(game)
        if tally.games < self._games:
            return self._begin_hand(messages)
        self.over = True
        return [*messages, End(tally.games, tally.total)]
