"""The ways in which a search goes wrong, and which of them gives all of a player's answers.

Each mistake changes one step of `searches.Method`. It is tried in the whole tree and in parts of
it, and is named only if it gives the player's wrong answers and its right ones alike.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import product, starmap
from math import floor, trunc
from typing import NamedTuple

from dealer.check.numbers import TOLERANCE, Report, agrees, number_in
from dealer.check.searches import RIGHT, Draw, Leaves, Method, Style, worth_of_a_hit
from protocol.cards import ACE, DECK, SOFT_BONUS, TEN, VALUES, sum_of
from protocol.expectation import gain, mean_after_hit
from protocol.rules import LAB_RULES, Position, Rules

_CARDS_LEFT = "the number of cards left"
_ENOUGH_FOR_AN_OFFSET = 3
_MOST_NAMED = 2


def _drawn(at: Position, value: int) -> Position:
    return at.draw(DECK[value - 1])


def _by_plain_sum(at: Position, value: int, ace: int) -> Position:
    """Draw a card by adding it to the sum, so that no ace ever changes its worth."""
    total = at.total + (ace if value == ACE else value)
    return _drawn(at, value)._replace(total=total, soft=False)


def _values_left(at: Position) -> list[int]:
    return [value for value in VALUES if at.left[value]]


def _safe_cards(at: Position) -> int:
    return sum(at.left[v] for v in _values_left(at) if _drawn(at, v).total <= at.rules.target)


def _whole_total(worths: Sequence[float]) -> float:
    """Add up as Java's `+=` does into an int, which drops the fraction each time."""
    return reduce(lambda total, worth: trunc(total + worth), worths, 0.0)


def _one_card_only(draw: Draw) -> float:
    standing = Method(may_hit=lambda _draw: False)
    return worth_of_a_hit(draw.after, draw.leaves, standing)


_IN_THE_MEAN = {
    "it may stand on the hand as it is. Only a hit counts here, even a poor one": Method(
        finish=lambda leaves, at, mean: max(mean, Draw(leaves, at, at, at).stand)
    ),
    "it takes the best next card, and not the mean over all of them": Method(
        weight=lambda _asked, at, value: at.left[value] > 0, add=max, divisor=lambda *_: 1
    ),
    f"the sum is not divided by {_CARDS_LEFT}": Method(divisor=lambda *_: 1),
    **{
        f"the sum is divided by {fixed}, and not by {_CARDS_LEFT}": Method(
            divisor=partial(lambda fixed, *_: fixed, fixed)
        )
        for fixed in (52, 13, 11, 10)
    },
    f"the sum is divided by one fewer than {_CARDS_LEFT}": Method(
        divisor=lambda _asked, at: max(sum(at.left) - 1, 1)
    ),
    f"the sum is divided by one more than {_CARDS_LEFT}": Method(
        divisor=lambda _asked, at: sum(at.left) + 1
    ),
    "every level of the search divides by the number of cards that were left at its start, as"
    " with the sum of `left` in place of that of `counts`": Method(
        divisor=lambda asked, _at: sum(asked.left)
    ),
    "the sum is divided by only those cards that do not bust the hand": Method(
        divisor=lambda _asked, at: _safe_cards(at) or 1
    ),
    f"the sum is divided by the number of different values left, and not by {_CARDS_LEFT}": Method(
        divisor=lambda _asked, at: len(_values_left(at))
    ),
    "each value counts once, however many such cards are left": Method(
        weight=lambda _asked, at, value: at.left[value] > 0
    ),
    "all values are equally likely, however many such cards are left": Method(
        weight=lambda _asked, at, value: at.left[value] > 0,
        divisor=lambda _asked, at: len(_values_left(at)),
    ),
    "each value's count is read after its card has been taken out, and so is one too low": Method(
        weight=lambda _asked, at, value: max(at.left[value] - 1, 0)
    ),
    "every level of the search weighs a card by its count at the start, as with `left` in place"
    " of `counts`": Method(weight=lambda asked, at, value: at.left[value] and asked.left[value]),
    "drawing a 10 counts for nothing": Method(
        weight=lambda _asked, at, value: at.left[value] * (value != TEN)
    ),
    "drawing an ace counts for nothing": Method(
        weight=lambda _asked, at, value: at.left[value] * (value != ACE)
    ),
    "the last card of a value is never drawn": Method(
        weight=lambda _asked, at, value: at.left[value] * (at.left[value] > 1)
    ),
    "only the lowest value left counts, as when the loop returns in its first round": Method(
        add=lambda worths: worths[0]
    ),
    "only the highest value left counts, as with = in place of +=": Method(
        add=lambda worths: worths[-1]
    ),
    "each card's chance is a division of whole numbers, which gives 0": Method(
        weight=lambda _asked, at, value: at.left[value] * (at.left[value] == sum(at.left))
    ),
    "the mean is rounded down, as by // in Python": Method(
        finish=lambda _leaves, _at, mean: floor(mean + 1e-9)
    ),
    "the fraction is dropped from the mean, as by an int in Java": Method(
        finish=lambda _leaves, _at, mean: trunc(mean)
    ),
    "the mean is rounded to a whole number": Method(finish=lambda _leaves, _at, mean: round(mean)),
    "the running total is an int, which drops the fraction each time that it is added to": Method(
        add=_whole_total
    ),
    "the running total is an int, and the fraction is dropped when it is divided too": Method(
        add=_whole_total, finish=lambda _leaves, _at, mean: trunc(mean)
    ),
    "the test for the shuffle is also made in the middle of a hand, where it makes a hit worth 0."
    " The deck is shuffled only before a hand": Method(
        finish=lambda _leaves, at, mean: 0 if at.rules.needs_shuffle(sum_of(at.left)) else mean
    ),
    "a value below 0 is raised to 0": Method(finish=lambda _leaves, _at, mean: max(mean, 0)),
    "AVERAGE is also charged for each card drawn": Method(
        finish=lambda leaves, _at, mean: mean - leaves.average
    ),
    "the value of the deck before the card is added to the mean as well": Method(
        finish=lambda leaves, at, mean: mean + leaves.deck_value(at.left)
    ),
}

_IN_THE_CHOICE = {
    "the hand always stands after the next card": Method(may_hit=lambda _draw: False),
    "the hand always hits again below TARGET, even where standing is better": Method(
        may_hit=lambda draw: draw.after.total < draw.after.rules.target,
        choose=lambda _draw, _stand, hit: hit,
    ),
    "the hand always hits again, even where standing is better": Method(
        choose=lambda _draw, _stand, hit: hit
    ),
    "it takes the worse of standing and hitting again": Method(
        may_hit=lambda draw: draw.after.total < draw.after.rules.target,
        choose=lambda _draw, stand, hit: min(stand, hit),
    ),
    "it takes the worse of standing and hitting again, even at TARGET": Method(
        choose=lambda _draw, stand, hit: min(stand, hit)
    ),
    "it takes the mean of standing and hitting again, and not the better": Method(
        may_hit=lambda draw: draw.after.total < draw.after.rules.target,
        choose=lambda _draw, stand, hit: (stand + hit) / 2,
    ),
    "it adds standing and hitting again, and does not take the better": Method(
        may_hit=lambda draw: draw.after.total < draw.after.rules.target,
        choose=lambda _draw, stand, hit: stand + hit,
    ),
    "a hand at TARGET may not hit, though that can pay by leaving a better deck": Method(
        may_hit=lambda draw: draw.after.total < draw.after.rules.target
    ),
    "a soft hand never hits again": Method(may_hit=lambda d: not (d.is_bust or d.after.soft)),
    "hitting again looks only one card ahead, as step 3b's mean does": Method(
        choose=lambda draw, stand, _hit: max(stand, _one_card_only(draw))
    ),
    "hitting again is worked out by step 3b's mean, which leaves the deck out": Method(
        choose=lambda draw, stand, _hit: max(stand, mean_after_hit(draw.after))
    ),
    "hitting again is worked out by step 4's search, which leaves the deck out": Method(
        choose=lambda draw, stand, _hit: max(stand, worth_of_a_hit(draw.after, Leaves()))
    ),
    "inside the search, step 3b's mean stands in for hitting again wherever it beats standing."
    " That shortcut settles a move, but the mean is not what the hit is worth": Method(
        choose=lambda draw, stand, hit: (
            mean_after_hit(draw.after) if gain(draw.after) > 0 else max(stand, hit)
        )
    ),
    "inside the search, the hand hits again only where step 3b's mean says to hit": Method(
        may_hit=lambda draw: not draw.is_bust and gain(draw.after) > 0
    ),
    "inside the search, step 3b's rule decides whether to hit again": Method(
        may_hit=lambda draw: not draw.is_bust and gain(draw.after) > 0,
        choose=lambda _draw, _stand, hit: hit,
    ),
    "inside the search, a low hand always hits again, as in step 1": Method(
        choose=lambda draw, stand, hit: (
            hit if draw.after.total <= draw.after.rules.target - TEN else max(stand, hit)
        )
    ),
    "the better of standing and hitting again is kept in an int, which drops its fraction": Method(
        stand=lambda draw: trunc(draw.stand),
        choose=lambda _draw, stand, hit: trunc(max(stand, hit)),
    ),
}

_IN_THE_DRAW = {
    "a card that is drawn is not taken out of the counts, so it can be drawn again": Method(
        draw=lambda _asked, at, value: _drawn(at, value)._replace(left=at.left)
    ),
    "each card is added to the hand that the search started from, as with `hand` in place of"
    " `cards`": Method(
        draw=lambda asked, at, value: _drawn(asked, value)._replace(left=_drawn(at, value).left)
    ),
    "each card is taken out of the counts that the search started from, so earlier cards come"
    " back": Method(
        draw=lambda asked, at, value: _drawn(at, value)._replace(left=_drawn(asked, value).left)
    ),
    "a card that is drawn does not join the hand": Method(
        draw=lambda _asked, at, value: at._replace(left=_drawn(at, value).left)
    ),
    "a card is simply added to the sum, so a new ace counts 1 and a soft hand can bust": Method(
        draw=lambda _asked, at, value: _by_plain_sum(at, value, ACE)
    ),
    "a card is simply added to the sum, with a new ace as 11": Method(
        draw=lambda _asked, at, value: _by_plain_sum(at, value, ACE + SOFT_BONUS)
    ),
}

_STORED = "results are stored under {}. The key must also tell apart {}"
_IN_THE_STORE = {
    _STORED.format("the hand's sum alone", "the cards left"): Method(key=lambda at: at.total),
    _STORED.format("the hand's sum and softness alone", "the cards left"): Method(
        key=lambda at: (at.total, at.soft)
    ),
    _STORED.format("the sum of the hand's values alone", "the cards left"): Method(
        key=lambda at: sum(card.value for card in at.hand)
    ),
    _STORED.format("the hand's sum and the number of cards", "which cards are left"): Method(
        key=lambda at: (at.total, sum(at.left))
    ),
    _STORED.format("the number of cards alone", "which cards are left"): Method(
        key=lambda at: sum(at.left)
    ),
    _STORED.format("the set of values in the hand", "how many of each it holds"): Method(
        key=lambda at: frozenset(card.value for card in at.hand)
    ),
    _STORED.format("the last card alone", "all the cards left"): Method(
        key=lambda at: at.hand[-1:] if len(at.hand) > 1 else at
    ),
}

# Each gives how much too high a player's worth for a finished hand is.
_AT_A_LEAF: dict[str, Callable[[Draw], float]] = {
    "the hand is not charged AVERAGE": lambda draw: draw.leaves.charge,
    "the hand is charged AVERAGE once more than it should be": lambda draw: -draw.leaves.average,
    "AVERAGE is added to the hand's reward, and not taken off": lambda draw: 2 * draw.leaves.charge,
    "the deck that the hand leaves counts for nothing": lambda draw: -draw.deck,
    "the hand counts as its bare reward, with no AVERAGE and no deck left": lambda draw: (
        draw.reward - draw.stand
    ),
    "the hand's reward counts for nothing": lambda draw: -draw.reward,
    "the hand counts as 0, whatever it pays and leaves": lambda draw: -draw.stand,
    "a poor deck that the hand leaves counts as 0": lambda draw: max(-draw.deck, 0),
    "the value of the deck left is taken off, and not added": lambda draw: -2 * draw.deck,
    "the value of the deck left is added twice": lambda draw: draw.deck,
    "the deck is valued as it was before the last card was drawn, and not after": lambda draw: (
        draw.leaves.deck_value(draw.before.left) - draw.deck
    ),
    "the deck is valued as it was at the start of the search, as with `left` in place of"
    " `counts`": lambda draw: draw.leaves.deck_value(draw.asked.left) - draw.deck,
    "the hand pays its sum, and not its reward": lambda draw: draw.after.total - draw.reward,
    "the hand pays the reward that it had before the last card": lambda draw: (
        draw.after.rules.reward(draw.before.total) - draw.reward
    ),
    "the reward goes by the plain sum of the cards, with every ace as 1": lambda draw: (
        draw.after.rules.reward(sum(card.value for card in draw.after.hand)) - draw.reward
    ),
    "the hand pays the original lab's reward, and not this term's": lambda draw: (
        LAB_RULES.reward(draw.after.total) - draw.reward
    ),
    "the hand pays BUST": lambda draw: draw.after.rules.bust - draw.reward,
}

_LEAVES: dict[str, Callable[[Draw], bool]] = {
    "": lambda _draw: True,
    ", where a card busts it": lambda draw: draw.is_bust,
    ", where it stands": lambda draw: not draw.is_bust,
    ", where it reaches TARGET": lambda draw: draw.after.total == draw.after.rules.target,
    ", at TARGET or above": lambda draw: draw.after.total >= draw.after.rules.target,
    ", below TARGET": lambda draw: draw.after.total < draw.after.rules.target,
}


class _Mistake(NamedTuple):
    words: str
    where: str
    """The part of the tree in which it is made, in words. It is empty for the whole tree."""
    first: Method
    """How the next card is worked out."""
    later: Method
    """How the cards after it are."""

    def gives_all(self, reports: Sequence[Report], leaves: Leaves) -> bool:
        """Tell whether it gives these answers, in some style that a right search could have."""
        at_the_target = [True] if reports[0].part == "deck" else [False, True]
        styles = starmap(Style, product(at_the_target, [False, True]))
        return any(all(self._gives(each, leaves, style) for each in reports) for style in styles)

    def _gives(self, report: Report, leaves: Leaves, style: Style) -> bool:
        try:
            worth = worth_of_a_hit(report.position, leaves, self.first, self.later, style)
        except (LookupError, ArithmeticError, ValueError, RecursionError):
            return False  # The player gave a number, so it did not fail in this way.
        return agrees(report.text, worth)


def mistakes_behind(reports: Sequence[Report], leaves: Leaves) -> str | None:
    """Describe the mistake that gives every one of these answers, or two if two do."""
    wrong_first = sorted(reports, key=lambda report: not report.is_wrong)
    for mistakes in _throughout(reports[0].position.rules), _at_one_depth():
        fitting: dict[str, str] = {}
        for each in mistakes:
            if each.words not in fitting and each.gives_all(wrong_first, leaves):
                fitting[each.words] = each.words + each.where
        if fitting:
            return ". They also come out if ".join(list(fitting.values())[:_MOST_NAMED])
    return None


def _throughout(rules: Rules) -> Iterator[_Mistake]:
    """List the mistakes that are made at every depth of the tree, with the likelier first."""
    for words, method in (_IN_THE_MEAN | _IN_THE_CHOICE | _IN_THE_DRAW | _IN_THE_STORE).items():
        yield _Mistake(words, "", method, method)
    for where, applies in _LEAVES.items():
        for words, excess in _AT_A_LEAF.items():
            method = Method(stand=partial(_leaf_with, excess, applies))
            yield _Mistake(words, where, method, method)
    for limit in range(rules.target - 1, rules.target - TEN, -1):
        method = Method(may_hit=partial(lambda limit, draw: draw.after.total < limit, limit))
        yield _Mistake(f"the hand never hits again on a sum of {limit} or more", "", method, method)
    method = Method(may_hit=lambda _draw: True)
    yield _Mistake("a hand that is bust may go on hitting", "", method, method)


def _at_one_depth() -> Iterator[_Mistake]:
    """List those of a player that works the first card out apart from the later ones."""
    for words, method in (_IN_THE_MEAN | _IN_THE_CHOICE | _IN_THE_DRAW).items():
        yield _Mistake(words, ", for the first card that is drawn", method, RIGHT)
        yield _Mistake(words, ", after the first card that is drawn", RIGHT, method)


def _leaf_with(
    excess: Callable[[Draw], float], applies: Callable[[Draw], bool], draw: Draw
) -> float:
    return draw.stand + excess(draw) if applies(draw) else draw.stand


def slip_in_a_deck(wrong: Sequence[Report]) -> str | None:
    """Describe the two slips in a deck's value that lie outside the working of its hand."""
    if all(agrees(each.text, 0) for each in wrong):
        return "the deck is taken for one that is shuffled, so look at how that is tested"
    offsets = [number_in(each.text) - (each.right or 0) for each in wrong]
    if len(offsets) >= _ENOUGH_FOR_AN_OFFSET and max(offsets) - min(offsets) <= TOLERANCE:
        return "each hand is charged another number than this lab's AVERAGE"
    return None
