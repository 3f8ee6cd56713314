"""The small cases that the dealer puts to a player, drawn from a seed.

With each case come all the positions that can follow it, and the smaller are asked first. So the
first wrong answer is one whose next positions are all right, and the bug is in that one step.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice

from dealer.deck import shuffled_deck
from protocol.cards import ACE, DECK, FULL_DECK, TEN, TWENTY_ONE, VALUES, counts_of, sum_of
from protocol.messages import Ask
from protocol.rules import Position, Rules

FEW_CARDS = 5
"""Every player of step 5 is expected to solve decks of this many cards."""

_Deck = tuple[int, ...]
_ODD_HANDS = *([ACE] * aces for aces in (1, 2, 3, 4)), [TEN, ACE, ACE], [5, ACE, TEN], [ACE, 9, ACE]


@lru_cache(maxsize=4)
def questions_of(seed: str, rules: Rules) -> tuple[Ask, ...]:
    """List the questions for each part, from `sum` to `deck`, with the simplest first."""
    draws = ([card.value for card in shuffled_deck(f"questions {seed}", n)] for n in count(1))
    cases = [each for case in _hands_and_decks(draws, rules) for each in with_all_that_follow(case)]
    cases = sorted({each[1:]: each for each in cases}.values(), key=_size)
    odd = [rules.position(hand, _without(FULL_DECK, *hand)) for hand in _ODD_HANDS]
    finished = after_each_card(rules.position([TEN, 2], _without(FULL_DECK, TEN, 2)))
    decks = sorted(_with_all_later_decks(_decks(draws, rules), rules), key=lambda d: (sum(d), d))
    return (
        *(_about("sum", each) for each in odd),
        *(_about("pays", each) for each in finished),
        *(_about("mean", each) for each in (*cases, *odd) if each.total <= rules.target),
        *(_about("search", each) for each in cases),
        *(Ask("deck", (), deck) for deck in decks),
    )


def second_round(questions: Sequence[Ask]) -> list[Ask]:
    """List the questions that are asked twice, in the opposite order."""
    return [each for each in reversed(questions) if each.part in ("search", "deck")]


def few_cards(rules: Rules) -> int:
    """Give the size of the decks that a player must value rightly.

    Under rules that shuffle early, five cards are never played. Tens then make up the difference.
    """
    return FEW_CARDS + min(max(rules.shuffle_at - TWENTY_ONE, 0) // TEN, FULL_DECK[TEN] - 2)


def positions_behind(questions: Iterable[Ask], rules: Rules) -> Iterator[Position]:
    """Give the positions whose answers it takes to check these questions, and to explain them."""
    for question in questions:
        position = rules.position(question.hand, question.left)
        if question.part == "search":
            yield position
        elif question.part == "deck" and not rules.needs_shuffle(sum_of(question.left)):
            yield from islice(with_all_that_follow(position), 1, None)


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


def _hands_and_decks(draws: Iterator[list[int]], rules: Rules) -> Iterator[Position]:
    """Draw hands with five cards left. Low cards make deep searches, and high ones make busts."""
    for held, highest in 2 * [(1, TEN), (2, TEN), (1, 6), (2, 6), (2, 4)]:
        for values in draws:
            hand, rest = values[:held], [each for each in values[held:] if each <= highest]
            position = rules.position(hand, counts_of(rest[:FEW_CARDS]))
            # In a game the deck never runs out, and a player's search may count on that.
            if position.total < rules.target < sum(hand) + sum_of(position.left):
                yield position
                break
    yield rules.position([ACE, 2], counts_of([ACE, 3, 3, TEN, TEN]))  # Soft, and with equal cards.


def _decks(draws: Iterator[list[int]], rules: Rules) -> Iterator[_Deck]:
    """Draw decks whose sums lie around the shuffle, and well above it."""
    tens = few_cards(rules) - FEW_CARDS

    def drawn(size: int, *sums: int) -> _Deck:
        """Draw a deck whose sum passes the shuffle's by one of `sums`, or comes nearest to that."""
        decks = (counts_of(_with_tens(values, tens)[: tens + size]) for values in islice(draws, 40))
        return min(decks, key=lambda d: min(abs(sum_of(d) - rules.shuffle_at - by) for by in sums))

    for size in 3, 4, FEW_CARDS:
        yield from (drawn(size, above) for above in (0, 1, 2, 6, 3 * size))
    # A good deck, which pays to leave for the next hand, and a poor one.
    good, poor = [ACE, ACE, TEN, TEN], [9, 8, 7]
    yield counts_of([*good, 5, *[TEN] * tens])
    yield counts_of([*poor, TEN, 4, *[TEN] * tens])
    # The best play can hit a soft 21 here, to be rid of a ten.
    yield counts_of([ACE, *[TEN] * min(4 + tens, FULL_DECK[TEN])])
    # With five cards, a shuffle follows every bust. It takes more for a bust to leave a deck.
    yield counts_of([*poor, TEN, TEN, 4, *[TEN] * tens])
    yield counts_of([*good, 8, 8, 6, *[TEN] * tens])


def _with_tens(values: list[int], tens: int) -> list[int]:
    """Reorder a shuffled deck so that it begins with this many tens."""
    for _ in range(tens):
        values.remove(TEN)
    return [TEN] * tens + values


def _with_all_later_decks(decks: Iterable[_Deck], rules: Rules) -> set[_Deck]:
    """Add each deck that some hands can leave, down to those that are shuffled."""
    found = set(decks)
    for deck in (waiting := list(found)):
        if not rules.needs_shuffle(sum_of(deck)):
            smaller = {_without(deck, value) for value in VALUES if deck[value]} - found
            found |= smaller
            waiting += smaller
    return found


def _without(deck: Sequence[int], *values: int) -> _Deck:
    return tuple(held - values.count(value) for value, held in enumerate(deck))


def _size(position: Position) -> tuple[int, int]:
    return sum(position.left), len(position.hand)


def _about(part: str, position: Position) -> Ask:
    return Ask(part, tuple(card.value for card in position.hand), position.left)
