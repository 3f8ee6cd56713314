"""A run as a record. Playing produces one, and every analysis deals it again from here."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from dealer.faults import Ending
from dealer.table import Table
from protocol.cards import Card
from protocol.messages import Ask
from protocol.replies import Working
from protocol.rules import HIT, QUIT, STAND, Move, Position, Rules

_MOVES_IN_BYTE: list[list[Move]] = [
    [HIT if byte >> bit & 1 else STAND for bit in range(8)] for byte in range(256)
]


class Game(NamedTuple):
    """A finished hand. `number` and `shuffle` count from 1."""

    number: int
    shuffle: int
    decisions: list[tuple[Position, Move]]
    cards: tuple[Card, ...]
    """The whole hand, with the card that bust it if one did."""
    reward: int
    moves_before: int
    """How many moves the run had made before this game."""


def games_at(table: Table, choose: Callable[[Position], Move]) -> Iterator[Game]:
    """Play at a table that has started, and yield each game. One in which it quits pays 0."""
    while not table.over:
        number = table.played + 1
        shuffle = table.shuffles
        moves_before = table.moves
        total_before = table.total
        decisions = []
        while table.played < number:
            position = table.position
            move = choose(position)
            decisions.append((position, move))
            if move == QUIT:
                yield Game(number, shuffle, decisions, position.hand, 0, moves_before)
                return
            table.play(move)
        reward = table.total - total_before
        yield Game(number, shuffle, decisions, table.last_hand, reward, moves_before)


@dataclass(frozen=True)
class Answer:
    """What a player said to a question about a chosen hand and deck."""

    question: Ask
    working: Working = field(default_factory=dict)
    move: Move | None = None
    failure: str | None = None
    """Why no whole answer came, if the player crashed or took too long."""


@dataclass(frozen=True, kw_only=True)
class Record:
    rules: Rules
    seed: str
    games: int
    """How many games were to be played. A run that ended early has fewer."""
    ending: Ending
    moves: int = 0
    hits: bytes = b""
    """A bit for each move, set for a hit. Each byte fills from its lowest bit."""
    working: Mapping[int, Working] = field(default_factory=dict)
    """What the player reported with a move, by the number of moves made before."""
    answers: tuple[Answer, ...] = ()
    """Its answers to the dealer's questions, in the order asked. A question may come twice."""
    printed: str = ""
    """In brief, what a player that finished its run wrote to stderr."""
    sums: bytes | bytearray = field(default=b"", compare=False, repr=False)
    """The table's list of sums, if it is at hand. It only saves `rewards` from dealing again."""

    @classmethod
    def of_moves(cls, rules: Rules, seed: str, games: int, hits: bytes, ending: Ending) -> "Record":
        """Make the record of `games` games, from the moves of a run that was at least as long."""
        longer = cls(
            rules=rules, seed=seed, games=games, ending=ending, moves=8 * len(hits), hits=hits
        )
        table = longer._table()
        moves = longer._moves()
        while not table.over:
            table.play(next(moves))
        return replace(longer, moves=table.moves, hits=bytes(table.hits), sums=table.sums)

    def deal_again(self, *, unfinished: bool = False) -> Iterator[Game]:
        """Yield the finished games, one at a time.

        `unfinished` adds the game that a failed run ended in. It pays 0, and its last move, which
        never came, is "quit".
        """
        moves = self._moves()
        table = self._table()
        has_a_last_game = unfinished and self.ending.status != "not_started"
        for game in games_at(table, lambda _position: next(moves, QUIT)):
            if has_a_last_game or game.decisions[-1][1] != QUIT:
                yield game

    def shuffle_up_to(self, number: int) -> list[Game]:
        """List the games of a shuffle up to game `number`, or none if the run ended sooner."""
        games: list[Game] = []
        for game in self.deal_again(unfinished=True):
            games = [*games, game] if games and games[0].shuffle == game.shuffle else [game]
            if game.number == number:
                return games
        return []

    def moves_shared_with(self, other: "Record") -> int:
        """Count the moves that two runs on the same cards make before they first differ."""
        pairs = enumerate(zip(self._moves(), other._moves(), strict=False))
        return next((made for made, (a, b) in pairs if a != b), min(self.moves, other.moves))

    def rewards(self) -> Iterator[list[int]]:
        """Yield the rewards of each shuffle's finished games."""
        if self.ending.status == "not_started":
            return
        if not (sums := self.sums):
            table = self._table()
            for move in self._moves():
                table.play(move)
            sums = table.sums
        paid = [self.rules.reward(total) for total in range(256)]
        for shuffle in re.finditer(b"\0([^\0]*)", sums):
            yield [paid[total] for total in shuffle[1]]

    def _table(self) -> Table:
        table = Table(self.seed, self.games, self.rules)
        table.start()
        return table

    def _moves(self) -> Iterator[Move]:
        return islice(chain.from_iterable(map(_MOVES_IN_BYTE.__getitem__, self.hits)), self.moves)
