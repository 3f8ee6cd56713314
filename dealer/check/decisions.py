"""Find the mistaken comparison that gives the moves of a player whose numbers are right."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dealer.answers import Answers
from dealer.check.moves import WORTH_NAMING, Made
from dealer.lab.steps import is_hit_by_steps_1_and_2
from protocol.expectation import gain, mean_after_hit
from protocol.rules import HIT, Position
from protocol.text import span

_ENOUGH_FOR_A_SHORTCUT = 5


class Choice(NamedTuple):
    """A move, with the numbers that step 5a or 5c would make it by. No AVERAGE is taken off."""

    made: Made
    hit: float
    """What a hit is worth, with the deck that it leaves."""
    deck: float
    """The value of the deck that standing leaves."""
    answers: Answers

    @property
    def reward(self) -> int:
        return self.made.position.rules.reward(self.made.position.total)

    @property
    def lead(self) -> float:
        """How much more a hit is worth than standing."""
        return self.hit - self.reward - self.deck

    @property
    def lead_of_the_mean(self) -> float:
        return mean_after_hit(self.made.position) - self.reward

    def lead_of_the_search(self, over: float) -> float:
        """Give step 4's search less `over`, or 0 where that could be either side of 0.

        The kit stores no search where the mean says to hit. It is then at least the mean.
        """
        at = self.made.position
        if gain(at) <= 0:
            return self.answers.search(at) - over
        return max(mean_after_hit(at) - over, 0)

    def follows(self, lead: float) -> bool:
        """Tell whether the move is the one that this lead asks for. A tie may go either way."""
        return abs(lead) <= WORTH_NAMING or (lead > 0) == (self.made.move == HIT)


# Each gives the lead by which a player with that mistake would hit.
_COMPARISONS: dict[str, Callable[[Choice], float]] = {
    "it plays them as step 4 does, and never gets to use the value of a deck": lambda choice: (
        choice.lead_of_the_search(choice.reward)
    ),
    "the comparison is the wrong way round": lambda choice: -choice.lead,
    "standing leaves out the value of the deck, which the hit includes": lambda choice: (
        choice.lead + choice.deck
    ),
    "the hit is charged AVERAGE, and standing is not": lambda choice: (
        choice.lead - choice.answers.average
    ),
    "standing is charged AVERAGE, and the hit is not": lambda choice: (
        choice.lead + choice.answers.average
    ),
    "standing counts as its bare reward, with no AVERAGE and no deck left": lambda choice: (
        choice.lead + choice.deck - choice.answers.average
    ),
    "standing leaves out the hand's reward": lambda choice: choice.lead + choice.reward,
    "standing counts as the value of the deck alone": lambda choice: (
        choice.lead + choice.reward - choice.answers.average
    ),
    "standing pays the hand's sum, and not its reward": lambda choice: (
        choice.lead + choice.reward - choice.made.position.total
    ),
    "the value of the deck is taken off standing, and not added": lambda choice: (
        choice.lead + 2 * choice.deck
    ),
    "the hit is step 4's search, which leaves out the deck that standing includes": lambda choice: (
        choice.lead_of_the_search(choice.reward + choice.deck)
    ),
    "the hit is step 4's search, and standing is charged AVERAGE and counts the deck": lambda c: (
        c.lead_of_the_search(c.reward - c.answers.average + c.deck)
    ),
    "the hit is taken to be the value of the deck, which is that of a new hand": lambda choice: (
        choice.answers.average - choice.reward
    ),
    "it hits at once wherever step 3b's mean says to. That is for step 4 alone": lambda c: max(
        c.lead, c.lead_of_the_mean
    ),
    "it stands at once wherever step 3b's mean says to": lambda choice: min(
        choice.lead, choice.lead_of_the_mean
    ),
    "it hits the hands of steps 1 and 2 at once, even with these few cards left": lambda choice: (
        1 if is_hit_by_steps_1_and_2(choice.made.position) else choice.lead
    ),
    "it stands at once on TARGET, though a hit can pay by leaving a better deck": lambda choice: (
        -1 if choice.made.position.total == choice.made.position.rules.target else choice.lead
    ),
}


# These are taken in only some positions, before the right comparison is reached.
_SHORTCUTS: dict[str, Callable[[Choice], float]] = {
    "it always hits": lambda _choice: 1,
    "it always stands": lambda _choice: -1,
    "it plays as step 4 does": lambda choice: choice.lead_of_the_search(choice.reward),
    "it plays as step 3b does": lambda choice: choice.lead_of_the_mean,
}


def _lead_beyond_steps_1_and_2(choice: Choice) -> float:
    """Leave open the hands that a player may hit without its learned search."""
    return 0 if is_hit_by_steps_1_and_2(choice.made.position) else choice.lead


# Each gives the lead from a move's exact numbers and the player's learned ones.
_MIXTURES: dict[str, Callable[[Choice, Choice], float]] = {
    "it decides them by the learned search, and never gets to use the exact values": (
        lambda _exact, learned: _lead_beyond_steps_1_and_2(learned)
    ),
    "the hit is exact, but standing takes the deck's learned value in place of its exact one": (
        lambda exact, learned: exact.hit - exact.reward - learned.deck
    ),
    "standing is exact, but the hit is the learned search": (
        lambda exact, learned: learned.hit - exact.reward - exact.deck
    ),
}


def comparison_behind(choices: Sequence[Choice]) -> str | None:
    """Describe the mistake that gives every one of these moves, if some does."""
    for words, lead in _COMPARISONS.items():
        if all(choice.follows(lead(choice)) for choice in choices):
            return words
    return _shortcut_behind(choices)


def mixture_behind(pairs: Sequence[tuple[Choice, Choice]]) -> str | None:
    """Describe the mix of exact and learned numbers that gives all these moves, if some does."""
    if all(exact.follows(exact.lead) for exact, _ in pairs):
        return None
    for words, lead in _MIXTURES.items():
        if all(exact.follows(lead(exact, learned)) for exact, learned in pairs):
            return words
    return None


def _shortcut_behind(choices: Sequence[Choice]) -> str | None:
    """Describe a simpler rule that gives every move in the positions where the wrong ones lie."""
    wrong = [choice.made.position for choice in choices if not choice.follows(choice.lead)]
    if len(wrong) < _ENOUGH_FOR_A_SHORTCUT:
        return None
    for where, is_there in _places_around(wrong):
        there = [choice for choice in choices if is_there(choice.made.position)]
        for words, lead in _SHORTCUTS.items():
            if all(choice.follows(lead(choice)) for choice in there):
                return f"{words} {where}, and does not compare the two worths there"
    return None


def _places_around(wrong: Sequence[Position]) -> Iterator[tuple[str, Callable[[Position], bool]]]:
    """Yield kinds of position, just wide enough to hold all of these, in words and as a test."""
    sizes = _from_least_to_most([sum(at.left) for at in wrong])
    sums = _from_least_to_most([at.total for at in wrong])
    on_sums = f"on a sum of {span(sums[0], sums[-1])}"
    yield f"with {span(sizes[0], sizes[-1])} cards left", lambda at: sum(at.left) in sizes
    yield on_sums, lambda at: at.total in sums
    if all(at.soft for at in wrong):
        yield f"{on_sums} that is soft", lambda at: at.soft and at.total in sums
    if not any(at.soft for at in wrong):
        yield f"{on_sums} that is hard", lambda at: not at.soft and at.total in sums


def _from_least_to_most(numbers: Sequence[int]) -> range:
    return range(min(numbers), max(numbers) + 1)
