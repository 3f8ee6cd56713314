"""The small cases that the dealer puts to a player, most of them drawn from a seed.

With each case come all the positions that can follow it, and the smaller are asked first. So the
first wrong answer is one whose next positions are all right, and the bug is in that one step.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from dealer.deck import shuffled_deck
from protocol.cards import ACE, DECK, FULL_DECK, TEN, TWENTY_ONE, VALUES, counts_of, sum_of
from protocol.messages import Ask
from protocol.parts import PARTS
from protocol.rules import Position, Rules

FEW_CARDS = 5
"""Every player of step 5a is expected to solve decks of this many cards."""

Deck = tuple[int, ...]
SAMPLE_DECK: Deck = (0, 3, 1, 2, 4, 1, 3, 0, 2, 3, 11)
"""The deck whose features are compared between learn.py and the player."""

_ODD_HANDS = *([ACE] * aces for aces in (1, 2, 3, 4)), [TEN, ACE, ACE], [5, ACE, TEN], [ACE, 9, ACE]
_PRACTICE_SHUFFLES = 120
_CARDS_BETWEEN_DECKS = 10

_Draws = Iterator[list[int]]
"""The values of one shuffled deck after another."""


class Examples(NamedTuple):
    """The handout's positions. They are among the questions, so the kit has their answers."""

    tree: Position
    """Two of the three cards left would take this hand to the target."""
    plan: Position
    """A 5, with two aces and just enough tens left to escape the shuffle."""
    ask: Position


def examples(rules: Rules) -> Examples:
    cards = [ACE, ACE, *[TEN] * FULL_DECK[TEN], 9]
    size = next(size for size in count() if not rules.needs_shuffle(sum(cards[:size])))
    return Examples(
        tree=rules.position([4, rules.target - 13], counts_of([4, 5, TEN])),
        plan=rules.position([5], counts_of(cards[:size])),
        ask=rules.position([TEN, 3], counts_of([ACE, 5, TEN, TEN])),
    )


@lru_cache(maxsize=4)
def questions_of(seed: str, rules: Rules, *, advanced: bool) -> tuple[Ask, ...]:
    """List the questions for each part of a lab, with the simplest of each part first."""
    draws = ([card.value for card in shuffled_deck(f"questions {seed}", n)] for n in count(1))
    cases = _with_all_later_hands([*_hands_and_decks(draws, rules), *examples(rules)])
    odd = [rules.position(hand, _without(FULL_DECK, *hand)) for hand in _ODD_HANDS]
    finished = after_each_card(rules.position([TEN, 2], _without(FULL_DECK, TEN, 2)))
    plain = (
        *(question_about("sum", each) for each in odd),
        *(question_about("left", each) for each in (*finished[: rules.target - 12], cases[0])),
        *(question_about("pays", each) for each in finished),
        *(question_about("mean", each) for each in (*cases, *odd) if each.total <= rules.target),
    )
    if not advanced:
        return plain
    decks = _with_all_later_decks([*_decks(draws, rules), examples(rules).plan.left], rules)
    about_decks = [Ask("deck", (), deck) for deck in decks]
    few = few_cards(rules)
    return (
        *plain,
        *(question_about("search", each) for each in cases),
        *(each for each in about_decks if sum(each.left) <= few),
        *_about_learning(rules),
        # A player that takes too long over a larger deck is asked no more, so those come last.
        *(each for each in about_decks if sum(each.left) > few),
    )


def question_about(part: str, position: Position) -> Ask:
    return Ask(part, tuple(card.value for card in position.hand), position.left)


def asked_twice(questions: Sequence[Ask]) -> list[Ask]:
    """List the recursive questions backwards. Another answer shows a result wrongly stored."""
    return [each for each in reversed(questions) if PARTS[each.part].is_recursive]


def few_cards(rules: Rules) -> int:
    """Give the size of the decks that a player must value rightly.

    Under rules that shuffle early, five cards are never played. Tens then make up the difference.
    """
    return FEW_CARDS + _extra_tens(rules)


@lru_cache(maxsize=4)
def practice_decks(rules: Rules) -> tuple[Deck, ...]:
    """List the decks, of all sizes, on which the error of a learned value is measured."""
    decks = []
    for number in range(1, _PRACTICE_SHUFFLES + 1):
        values = [card.value for card in shuffled_deck("practice decks", number)]
        first = 1 + number % _CARDS_BETWEEN_DECKS
        decks += [counts_of(values[dealt:]) for dealt in range(first, 52, _CARDS_BETWEEN_DECKS)]
    return tuple(deck for deck in dict.fromkeys(decks) if not rules.needs_shuffle(sum_of(deck)))


def sample_deck_changed_at(value: int) -> Deck:
    """Give the sample deck with one card of a value taken out, or put in if it has none."""
    return tuple(abs(held - (each == value)) for each, held in enumerate(SAMPLE_DECK))


def positions_behind(questions: Iterable[Ask], rules: Rules) -> Iterator[Position]:
    """Give the positions whose answers it takes to check these questions."""
    return (rules.position(each.hand, each.left) for each in questions if each.part == "search")


def after_each_card(position: Position) -> list[Position]:
    """List the position after a hit, for each value that is left. Some may be bust."""
    return [position.draw(DECK[value - 1]) for value in VALUES if position.left[value]]


def with_all_that_follow(position: Position) -> list[Position]:
    """List a position, and each one that more hits can lead to without a bust."""
    found = {position.left: position}  # Within one hand, the cards left decide the sum.
    waiting = [position]
    for each in waiting:
        for after in after_each_card(each):
            if after.total <= position.rules.target and after.left not in found:
                found[after.left] = after
                waiting.append(after)
    return waiting


@lru_cache(maxsize=4)
def learned_cases(rules: Rules) -> tuple[Position, ...]:
    """List the positions in which a learned search is tested, with all that follow them."""
    high = [9, *[TEN] * min(3 + _extra_tens(rules), FULL_DECK[TEN])]
    # The high cards keep most leaves from being shuffled, which would make their estimates 0.
    roots = [
        rules.position([4, rules.target - 13], counts_of([ACE, 2, 2, 3, 4, *high])),
        rules.position([ACE, rules.target - 13], counts_of([ACE, ACE, 3, 8, *high])),
        rules.position([7, rules.target - 13], counts_of([ACE, 5, 6, 6, *high])),
        examples(rules).tree,
    ]
    return tuple(_with_all_later_hands(roots))


def _about_learning(rules: Rules) -> Iterator[Ask]:
    """Ask for learned searches, and first for the player's own estimate at each of their leaves."""
    cases = learned_cases(rules)
    leaves = [after.left for case in cases for after in after_each_card(case)]
    decks = dict.fromkeys([*practice_decks(rules), *(case.left for case in cases), *leaves])
    described = SAMPLE_DECK, *map(sample_deck_changed_at, VALUES), *practice_decks(rules)
    yield from (Ask("features", (), deck) for deck in described)
    yield from (Ask("estimate", (), deck) for deck in decks)
    yield from (question_about("learned", case) for case in cases)


def _hands_and_decks(draws: _Draws, rules: Rules) -> Iterator[Position]:
    """Draw hands with five cards left. Low cards make deep searches, and high ones make busts."""
    for held, highest in 2 * [(1, TEN), (2, TEN), (1, 6), (2, 6), (2, 4)]:
        for values in draws:
            hand = values[:held]
            rest = [each for each in values[held:] if each <= highest]
            position = rules.position(hand, counts_of(rest[:FEW_CARDS]))
            # In a game the deck never runs out, and a player's search may count on that.
            if position.total < rules.target < sum(hand) + sum_of(position.left):
                yield position
                break
    yield rules.position([ACE, 2], counts_of([ACE, 3, 3, TEN, TEN]))  # Soft, and with equal cards.
    # 2 and 3 make the same sum as 5 and leave another deck, which shows a store keyed on the sum.
    yield rules.position([4, rules.target - 14], counts_of([2, 3, 5, 5, TEN]))


def _decks(draws: _Draws, rules: Rules) -> Iterator[Deck]:
    """Draw decks whose sums lie around the shuffle, and well above it."""
    tens = _extra_tens(rules)

    def drawn(size: int, above: int) -> Deck:
        """Draw a deck whose sum passes the shuffle's by `above`, or comes nearest to that."""
        decks = (counts_of(_with_tens(values, tens)[: tens + size]) for values in islice(draws, 40))
        return min(decks, key=lambda deck: abs(sum_of(deck) - rules.shuffle_at - above))

    for size in 3, 4, FEW_CARDS:
        yield from (drawn(size, above) for above in (0, 1, 2, 6, 3 * size))
    good = [ACE, ACE, TEN, TEN]  # It pays to leave these for the next hand.
    poor = [9, 8, 7]
    yield counts_of([*good, 5, *[TEN] * tens])
    yield counts_of([*poor, TEN, 4, *[TEN] * tens])
    # The best play can hit a soft 21 here, to be rid of a ten.
    yield counts_of([ACE, *[TEN] * min(4 + tens, FULL_DECK[TEN])])
    # With five cards, a shuffle follows every bust. It takes more for a bust to leave a deck.
    yield counts_of([*poor, TEN, TEN, 4, *[TEN] * tens])
    yield counts_of([*good, 8, 8, 6, *[TEN] * tens])


def _extra_tens(rules: Rules) -> int:
    return min(max(rules.shuffle_at - TWENTY_ONE, 0) // TEN, FULL_DECK[TEN] - 2)


def _with_tens(values: list[int], tens: int) -> list[int]:
    """Reorder a shuffled deck so that it begins with this many tens."""
    for _ in range(tens):
        values.remove(TEN)
    return [TEN] * tens + values


def _with_all_later_hands(positions: Iterable[Position]) -> list[Position]:
    """Add each position that hits can lead to, and put those with the fewest cards left first."""
    found = {each[1:]: each for first in positions for each in with_all_that_follow(first)}
    return sorted(found.values(), key=lambda each: (sum(each.left), len(each.hand)))


def _with_all_later_decks(decks: Iterable[Deck], rules: Rules) -> list[Deck]:
    """Add each deck that some hands can leave, down to those that are shuffled. Sort by size."""
    found = set(decks)
    waiting = list(found)
    for deck in waiting:
        if not rules.needs_shuffle(sum_of(deck)):
            smaller = {_without(deck, value) for value in VALUES if deck[value]} - found
            found |= smaller
            waiting += smaller
    return sorted(found, key=lambda deck: (sum(deck), deck))


def _without(deck: Sequence[int], *values: int) -> Deck:
    return tuple(held - values.count(value) for value, held in enumerate(deck))
