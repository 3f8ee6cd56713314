"""What a position is worth: the one thing that the score and the check need to be told.

The solver gives these answers in a full installation (`solved.py`). The student kit has no solver,
and carries the answers for its practice cards instead (`stored.py`). Both round alike, so the two
give the same skill, grade and check to the last digit.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from math import inf
from typing import NamedTuple

from dealer.record import Game, Record
from protocol.rules import HIT, Move, Position

DECIMALS = 4
"""Answers have this many. Beyond them, the solver's table holds only rounding."""

PRACTICE_SEEDS = ("practice-1", "practice-2", "practice-3")


class NoAnswer(LookupError):
    """The kit has not stored the answer that was asked for."""


class Hit(NamedTuple):
    """What comes of a hit, with perfect play afterwards."""

    lead: float
    """How much more it is worth than standing. It is negative if standing is better."""
    reward: float
    """What this hand then pays on average."""


class Worth(NamedTuple):
    """What a move is worth, with perfect play afterwards, in two parts."""

    hand: float
    """What this hand pays on average."""
    deck: float
    """The mean value of the deck that the hand leaves."""

    @property
    def total(self) -> float:
        return self.hand + self.deck


class Answers(ABC):
    """The answers under one set of rules."""

    average: float
    """The long-run average of perfect play."""
    most_games: float = inf
    """The length of the longest run that these answers cover."""
    known_skills: Mapping[tuple[str, str, int], float] = {}
    """The skills of built-ins that need not be worked out, by name, seed and number of games."""

    @abstractmethod
    def hit(self, position: Position) -> Hit: ...

    @abstractmethod
    def deck_value(self, left: tuple[int, ...]) -> float:
        """Give what perfect play makes from this deck until the shuffle, less `average` a hand."""

    @abstractmethod
    def search(self, position: Position) -> float:
        """Give what a hit pays with the best play for this hand alone, as in step 4.

        In a run, ask only where one more card gains nothing. Elsewhere the search says to hit
        whatever its number is, and the kit does not store it.
        """

    @abstractmethod
    def run_of(self, name: str, seed: str, games: int) -> Record:
        """Give the run that a built-in player makes on a seed's cards."""

    def games_of(self, name: str, seed: str, games: int) -> Iterator[Game]:
        """Yield the games of that run."""
        return self.run_of(name, seed, games).deal_again()

    def cost(self, position: Position, move: Move) -> float:
        """Give the worth of the best move, less that of this one."""
        lead = self.hit(position).lead
        return max(-lead if move == HIT else lead, 0)

    def worths(self, position: Position) -> tuple[Worth, Worth]:
        """Give what hitting and standing are worth."""
        stand = Worth(position.rules.reward(position.total), self.deck_value(position.left))
        lead, reward = self.hit(position)
        return Worth(reward, stand.total + lead - reward), stand
