"""Find which of the ways in which a search goes wrong gives all of a player's answers.

A mistake is a sentence, and a `searches.Method` with a step changed to match. Each file here lists
those of one stage of the working. A mistake is tried in the whole tree and in parts of it, and is
named only if it gives the player's wrong answers and its right ones alike.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, product, starmap
from typing import NamedTuple

from dealer.check.mistakes import at_a_leaf, in_the_choice, in_the_draw, in_the_mean, in_the_store
from dealer.check.numbers import TOLERANCE, Report, agrees, number_in
from dealer.check.searches import RIGHT, Leaves, Method, Store, Style, worth_of_a_hit
from protocol.cards import sum_of
from protocol.rules import Position, Rules

_ENOUGH_FOR_AN_OFFSET = 3
_MOST_NAMED = 2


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
        styles = _styles(reports[0].part)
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


def store_behind(starts: Sequence[Sequence[Report]], leaves: Leaves) -> str | None:
    """Describe the lasting store that gives every answer of some start, in the order asked."""
    for reports in starts:
        if not any(each.is_wrong for each in reports):
            continue
        for words, method in in_the_store.lasting_mistakes():
            styles = _styles(reports[0].part)
            if any(_is_given_by_a_store(reports, leaves, method, style) for style in styles):
                return words
    return None


def _is_given_by_a_store(
    reports: Sequence[Report], leaves: Leaves, method: Method, style: Style
) -> bool:
    """Answer the questions in turn, with one store for all of them and for every later deck."""
    rules = reports[0].position.rules
    store = Store()

    def worth(at: Position) -> float:
        if not at.hand and rules.needs_shuffle(sum_of(at.left)):
            return 0
        return worth_of_a_hit(at, leaves, method, method, style, store)

    if reports[0].part == "deck":
        leaves = leaves._replace(deck_value=lambda deck: worth(rules.position((), deck)))
    try:
        return all(agrees(each.text, worth(each.position)) for each in reports)
    except LookupError:  # The player was not asked for its estimate at some leaf.
        return False


def _styles(part: str) -> Iterator[Style]:
    at_the_target = [True] if part == "deck" else [False, True]
    return starmap(Style, product(at_the_target, [False, True]))


def _throughout(rules: Rules) -> Iterator[_Mistake]:
    """List the mistakes that are made at every depth of the tree, with the likelier first."""
    for words, method in chain(_in_one_step(), in_the_store.mistakes()):
        yield _Mistake(words, "", method, method)
    for words, where, method in chain(in_the_choice.for_some_hands(), at_a_leaf.mistakes()):
        yield _Mistake(words, where, method, method)
    for words, method in in_the_choice.wrong_limits(rules):
        yield _Mistake(words, "", method, method)


def _at_one_depth() -> Iterator[_Mistake]:
    """List those of a player that works the first card out apart from the later ones."""
    for words, method in _in_one_step():
        yield _Mistake(words, ", for the first card that is drawn", method, RIGHT)
        yield _Mistake(words, ", after the first card that is drawn", RIGHT, method)


def _in_one_step() -> Iterator[tuple[str, Method]]:
    return chain(in_the_mean.mistakes(), in_the_choice.mistakes(), in_the_draw.mistakes())


def slip_in_a_deck(wrong: Sequence[Report]) -> str | None:
    """Describe the two slips in a deck's value that lie outside the working of its hand."""
    if all(agrees(each.text, 0) for each in wrong):
        return "the deck is taken for one that is shuffled, so look at how that is tested"
    offsets = [number_in(each.text) - (each.right or 0) for each in wrong]
    if len(offsets) >= _ENOUGH_FOR_AN_OFFSET and max(offsets) - min(offsets) <= TOLERANCE:
        return "each hand is charged another number than this lab's AVERAGE"
    return None
