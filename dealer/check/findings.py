"""What a check finds, as data for the reports. The fields are the keys of its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dealer.answers import Worth
from dealer.lab.steps import STEPS, Step
from protocol.cards import Card
from protocol.rules import Move

Part = Literal["sum", "left", "pays", "mean", "search", "deck", "move"]
"""In the order in which each builds on those before it."""
Verdict = Literal["right", "wrong", "not_reported"]
Cause = Literal[
    "no_reset",
    "bust_untracked",
    "counted_twice",
    "wrong_deck",
    "ace",
    "integer_division",
    "other_rules",
]


@dataclass(frozen=True, kw_only=True)
class Case:
    """A position, and the game in which it came up. A question's position has no game."""

    game: int | None
    hand: tuple[Card, ...]
    total: int
    soft: bool
    left: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Evidence(Case):
    """A move that neither the step nor perfect play makes."""

    game: int
    step: Step
    move: Move
    expected: Move
    mean_after_hit: float
    reward_for_standing: int
    times: int
    """How many moves of the run are wrong in the same way."""
    most_left: int
    """The most cards that were left at any of those moves."""
    worths: tuple[Worth, Worth]
    """Of hitting and of standing."""
    hit_worth: float | None = None
    """For step 4: what a hit pays with the best play for the rest of the hand."""


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How the counts that a player reported compare with the deck."""

    verdict: Literal["right", "wrong", "not_tracking"]
    game: int | None = None
    """The first game in which they were wrong. The fields below describe that moment."""
    after: Literal["start", "shuffle", "bust", "new_hand", "card"] | None = None
    hand: tuple[Card, ...] = ()
    last_hand: tuple[Card, ...] = ()
    told: tuple[int, ...] = ()
    left: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Formula:
    """How a player works out the mean after one more card."""

    rewards: tuple[int, ...]
    """What it counts for drawing an ace, a two, ... a ten."""
    divisor: str
    """What it divides by, in words."""
    fixed: int | None
    """The divisor, if it is the same whatever is left."""


@dataclass(frozen=True, kw_only=True)
class Branch:
    """One next card in the working of a search or of a deck's value."""

    value: int
    count: int
    """How many such cards are left."""
    total: int
    reward: int
    deck: float
    """The value of the deck that is then left. A search of one hand counts it as 0."""
    stand: float
    hit: float | None
    """None if the card busts the hand."""
    branches: tuple["Branch", ...] = ()
    """The cards that a hit may bring next."""

    @property
    def best(self) -> float:
        return self.stand if self.hit is None else max(self.stand, self.hit)


@dataclass(frozen=True, kw_only=True)
class WrongNumber(Case):
    """The simplest case in which a reported number is wrong."""

    part: str
    reported: str
    reported_soft: bool | None
    right: float
    times: int
    """How many reports or answers of this part were wrong."""
    formula: Formula | None = None
    """What the player works out in place of the mean, for this hand."""
    pattern: str | None = None
    """The mistaken arithmetic that gives its numbers, in words."""
    only_where: str | None = None
    """What the questions that it gets wrong all have in common, in words."""
    branches: tuple[Branch, ...] = ()
    """The right working, for a question about a search or a deck."""
    other_answer: str | None = None
    """What it said when it was asked the same question another time, if that differs."""
    left_after: tuple[int, ...] | None = None
    """Its counts after it had answered, if answering changed them."""
    failure: str | None = None
    """Why it gave no answer."""


@dataclass(frozen=True, kw_only=True)
class Check:
    asked: tuple[Step, ...] = STEPS
    """The steps that the lab has."""
    held: tuple[Step, ...] = ()
    """Each step includes those before it. A run that did not finish holds none."""
    held_by_answers: bool = False
    """Whether the last of those holds only because its function answers every question rightly."""
    plays_exactly: Step | None = None
    """Step 3b or 4, if every move is that step's own."""
    beyond: Literal["search", "optimal"] | None = None
    """It leaves the last step's moves and does no worse: by a deeper search, or by its skill."""
    unjudged: int = 0
    """How many moves differ from the handout's, in a run that the kit has no answers for."""
    evidence: Evidence | None = None
    """The earliest wrong move for the step which the student is working on."""
    simplest: Evidence | None = None
    """The move that shows the same most plainly."""
    last_cards: Evidence | None = None
    """The costliest move with a few cards left, from a player that values such decks rightly."""
    likely_cause: Cause | None = None
    working: Mapping[Part, Verdict] = field(default_factory=dict, hash=False)
    unwritten: tuple[Part, ...] = ()
    """The parts whose function the player has not written yet."""
    first_wrong: Part | None = None
    wrong_number: WrongNumber | None = None
    """For `first_wrong`, unless that is `left` or `move`."""
    counts: Counts | None = None
    """What the player's own counts showed, if it reported them."""

    @property
    def steps(self) -> dict[Step, bool]:
        return {step: step in self.held for step in self.asked}

    @property
    def passes(self) -> bool:
        return self.held == self.asked and not self.first_wrong
