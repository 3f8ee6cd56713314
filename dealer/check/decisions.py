"""Find the mistaken comparison that gives the moves of a player whose numbers are right."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dealer.answers import Answers
from dealer.check.moves import WORTH_NAMING, Made
from dealer.lab.steps import is_hit_by_steps_1_and_2
from protocol.expectation import gain, mean_after_hit
from protocol.rules import HIT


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


def comparison_behind(choices: Sequence[Choice]) -> str | None:
    """Describe the mistake that gives every one of these moves, if some does."""
    for words, lead in _COMPARISONS.items():
        if all(choice.follows(lead(choice)) for choice in choices):
            return words
    return None
