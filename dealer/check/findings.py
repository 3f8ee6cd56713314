"""What a check finds, as data for the reports. The fields are the keys of its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dealer.answers import Worth
from dealer.lab.steps import STEPS, Step
from protocol.cards import Card
from protocol.rules import Move

Verdict = Literal["right", "wrong", "not_reported"]
State = Literal["holds", "outscores", "fails", "unjudged", "open"]
"""Of a step. It `holds` if the moves obey it, and is `open` if the student has yet to reach it."""
Event = Literal["start", "shuffle", "bust", "new_hand", "card"]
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
    step: str
    move: Move
    expected: Move
    mean_after_hit: float
    reward_for_standing: int
    times: int
    """How many moves of the run are wrong in the same way."""
    cards_left: tuple[int, int]
    """The fewest and the most cards that were left at any of those moves."""
    worths: tuple[Worth, Worth]
    """Of hitting and of standing."""
    hit_worth: float | None = None
    """For step 4: what a hit pays with the best play for the rest of the hand."""
    own_worths: tuple[float, float] | None = None
    """For step 5c: the player's own learned search, and its learned value of the deck."""
    pattern: str | None = None
    """The mistaken comparison that gives its moves, in words."""
    in_common: str | None = None
    """What kind of move all the wrong ones are, in words, if they are of one kind."""


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How the counts that a player reported compare with the deck."""

    verdict: Literal["right", "wrong", "not_tracking"]
    game: int | None = None
    """The first game in which they were wrong, or None for a question. The rest is of that time."""
    after: Event | None = None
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
    """One next card in the working of a search, a deck's value or a learned search."""

    value: int
    count: int
    """How many such cards are left."""
    total: int
    reward: int
    deck: float
    """The value of the deck that is then left. Step 4's search counts it as 0."""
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
    right: float | None
    """None for a learned value or its features, where any number would do."""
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
    hand_after: tuple[int, ...] | None = None
    """The values in its hand after it had answered, if answering changed them."""
    failure: str | None = None
    """Why it gave no answer."""


@dataclass(frozen=True, kw_only=True)
class Learning:
    """A player's learned value, beside what training found. Errors are on the practice decks."""

    features: tuple[float, ...]
    """Of the sample deck."""
    trained_features: tuple[float, ...]
    """Of the same deck, in learn.py. There are none if learn.py saved nothing in the player."""
    trained_error: float | None
    ignored_values: tuple[int, ...]
    """The card values whose count changes no feature of the sample deck."""
    error: float | None = None
    """None unless it gave a number for every deck."""
    error_of_zeros: float | None = None
    least_error: float | None = None
    """The least that any weights reach with its features."""
    least_error_of_counts: float | None = None
    """The least that the handout's features allow: a constant and the ten counts."""


@dataclass(frozen=True, kw_only=True)
class Band:
    """What the moves with `fewest` to `most` cards left cost against perfect play, a game."""

    fewest: int
    most: int
    cost: float
    cost_of_step_4: float
    """What step 4's moves would have cost in the same positions."""


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Where the rest of the gap to perfect play lies."""

    optimum: float
    bands: tuple[Band, ...]
    perfect_up_to: int
    """No move with this many cards left, or fewer, had a cost."""
    next_game: int | None
    """The first game with a costly move at one card more than that."""


@dataclass(frozen=True, kw_only=True)
class Check:
    states: Mapping[str, State] = field(
        default_factory=lambda: dict.fromkeys(STEPS, "open"), hash=False
    )
    """For each step that the lab has. In a run that did not finish, all are open."""
    kept_by_answers: Step | None = None
    """Step 3b or 4, if it earns its mark by right working although its moves fall short."""
    passes: bool = False
    """Whether nothing is wrong, and the player has reached the last step that is required."""
    plays_exactly: Step | None = None
    """Step 3b or 4, if every move is that step's own."""
    beyond: Literal["search", "optimal"] | None = None
    """In a lab that ends at 3b: it leaves that step's moves, and does no worse."""
    unjudged: int = 0
    """How many moves differ from the handout's, in a run that the kit has no answers for."""
    more_games: int | None = None
    """How many games would be needed to show the rare bugs, if the run had fewer."""
    evidence: Evidence | None = None
    """The earliest wrong move for the step which the student is working on."""
    simplest: Evidence | None = None
    """The wrong move to show the student."""
    last_cards: Evidence | None = None
    """The costliest move with a few cards left, from a player that values such decks rightly."""
    likely_cause: Cause | None = None
    working: Mapping[str, Verdict] = field(default_factory=dict, hash=False)
    unwritten: tuple[str, ...] = ()
    """The parts whose function the player has not written yet."""
    first_wrong: str | None = None
    """A part of the working, or `move` if all of that is right and a decision is not."""
    wrong_number: WrongNumber | None = None
    """For `first_wrong`, unless `counts`, `learning` or a move shows what is wrong."""
    counts: Counts | None = None
    """What the player's own counts showed, if it reported them."""
    learning: Learning | None = None
    gap: Gap | None = None

    def steps_that(self, *states: State) -> tuple[str, ...]:
        return tuple(step for step, state in self.states.items() if state in states)

    @property
    def steps(self) -> dict[str, bool]:
        """Whether each step holds."""
        return {step: state == "holds" for step, state in self.states.items()}

    @property
    def outscored(self) -> tuple[str, ...]:
        return self.steps_that("outscores")

    @property
    def reached(self) -> tuple[str, ...]:
        """The steps that the player holds or outscores."""
        return self.steps_that("holds", "outscores")

    @property
    def earned(self) -> tuple[str, ...]:
        """The steps whose marks the player gets."""
        if not self.kept_by_answers:
            return self.reached
        return tuple(step for step in self.states if step <= self.kept_by_answers)
