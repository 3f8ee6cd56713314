"""Set each move of a run beside the steps and beside perfect play.

A move *departs* from the first step that forbids it, unless a later step makes it. It is *wrong* if
perfect play does not make it either.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dealer.answers import Answers
from dealer.check.numbers import simplicity
from dealer.lab.questions import few_cards
from dealer.lab.steps import Step, hard_limit, step_broken_by
from dealer.record import Game
from protocol.cards import DECK
from protocol.expectation import gain
from protocol.rules import HIT, QUIT, STAND, Move, Position, Rules

WORTH_NAMING = 0.05
"""A smaller cost can come from a player's rounding of the average."""

_MOST_LAST_MOVES = 5000


class Made(NamedTuple):
    """A move of the run, and what it cost against perfect play."""

    game: int
    position: Position
    move: Move
    cost: float


class Kind(NamedTuple):
    """A move, and the hand that it was made on."""

    move: Move
    total: int
    soft: bool


@dataclass
class WrongMoves:
    """What is needed to show some wrong moves, in constant memory."""

    times: int = 0
    sizes: set[int] = field(default_factory=set)
    """The numbers of cards that were left at them."""
    kinds: set[Kind] = field(default_factory=set)
    examples: list[Made] = field(default_factory=list)
    """The first of the moves, and each that was then the simplest so far."""

    def add(self, made: Made) -> None:
        self.times += 1
        self.sizes.add(sum(made.position.left))
        self.kinds.add(Kind(made.move, made.position.total, made.position.soft))
        if not self.examples or simplicity(made.position) < simplicity(self.examples[-1].position):
            self.examples.append(made)


@dataclass
class Stretch:
    """The moves that were made with `fewest` to `most` cards left."""

    fewest: int
    most: int
    cost: float = 0
    cost_of_departures: float = 0
    saved_by_departures: float = 0
    """What the last step's own moves would have cost in their place."""
    wrong: defaultdict[Step, WrongMoves] = field(default_factory=lambda: defaultdict(WrongMoves))

    @property
    def cost_of_the_last_step(self) -> float:
        """What the last step's moves would have cost in the same positions."""
        return max(self.cost - self.cost_of_departures + self.saved_by_departures, 0)


class Moves:
    """Takes a run's games in order. Without `answers`, no move can be called wrong.

    The moves in the positions `asked_about`, each given without its hand, are kept whole.
    """

    def __init__(
        self,
        rules: Rules,
        last_step: Step,
        answers: Answers | None,
        asked_about: Collection[tuple[object, ...]] = (),
    ) -> None:
        self._last_step = last_step
        self._answers = answers
        self._search = answers.search if answers else None
        self._low = hard_limit(rules)
        self._asked_about = asked_about
        few = few_cards(rules)
        self._limits = few, few + 4, few + 14, len(DECK) - 1
        starts = (1, *(limit + 1 for limit in self._limits))
        self.stretches = list(map(Stretch, starts, self._limits))
        """From the last cards of the deck to its first."""
        self.departures: Counter[Step] = Counter()
        self.hits_deeper = False
        """Whether it makes a hit that only a search of the whole hand supports."""
        self.first_costly: dict[int, int] = {}
        """For each number of cards left, the first game with a move whose cost is worth naming."""
        self.with_few_cards: list[Made] = []
        """In a lab with step 5, the moves that step 5a is about."""
        self.asked_about: list[Made] = []

    def add(self, game: Game, costs: Sequence[float]) -> None:
        """Take a game, with the cost of each of its moves."""
        for (at, move), cost in zip(game.decisions, costs, strict=True):
            # Most moves are hits on a low sum, which every step makes.
            if move == STAND or (move == HIT and at.total > self._low):
                self._set_beside_the_steps(game.number, at, move, cost)
            if self._last_step == "4" and move != QUIT:
                self._note_for_step_5(game.number, at, move, cost)

    def obeys(self, step: Step) -> bool:
        """Tell whether no move is wrong for this step, or for one before it."""
        if not self._answers:  # Step 4's moves cannot be told from others without its search.
            return step != "4" and all(each > step for each in self.departures)
        return all(each > step for stretch in self.stretches for each in stretch.wrong)

    def _set_beside_the_steps(self, game: int, at: Position, move: Move, cost: float) -> None:
        step = step_broken_by(at, move, self._last_step, self._search)
        if not step:
            self.hits_deeper = self.hits_deeper or (move == HIT and gain(at) < 0)
            return
        self.departures[step] += 1
        stretch = self._stretch(sum(at.left))
        if cost:
            stretch.cost_of_departures += cost
            stretch.wrong[step].add(Made(game, at, move, cost))
        elif self._answers:
            stretch.saved_by_departures += self._answers.cost(at, STAND if move == HIT else HIT)

    def _note_for_step_5(self, game: int, at: Position, move: Move, cost: float) -> None:
        cards = sum(at.left)
        if cost:
            self._stretch(cards).cost += cost
        if cost > WORTH_NAMING:
            self.first_costly.setdefault(cards, game)
        if cards <= self._limits[0] and len(self.with_few_cards) < _MOST_LAST_MOVES:
            self.with_few_cards.append(Made(game, at, move, cost))
        if self._asked_about and at[1:] in self._asked_about:
            self.asked_about.append(Made(game, at, move, cost))

    def _stretch(self, cards: int) -> Stretch:
        return self.stretches[bisect_left(self._limits, cards)]
