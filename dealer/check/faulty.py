"""Players that have one slip each, to hold against a student's moves.

A player is three choices: how it counts the cards, how it reads a hand, and how it decides. This
list serves players that report no working, and is not meant to grow: moves alone say too little.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import product
from math import trunc
from operator import mul
from typing import Literal, NamedTuple

from dealer.lab.steps import hard_limit, soft_limit
from dealer.record import Game
from protocol.cards import ACE, FULL_DECK, SOFT_BONUS, TEN, VALUES, Card
from protocol.rules import HIT, LAB_RULES, STAND, Hand, Move, Position, Rules

Cause = Literal[
    "no_reset",
    "bust_untracked",
    "counted_twice",
    "wrong_deck",
    "ace",
    "integer_division",
    "other_rules",
]
Cards = tuple[Card, ...]
Values = tuple[int, ...]
Left = tuple[int, ...]

_MOVES: tuple[Move, ...] = STAND, HIT


@dataclass
class Moment:
    """One move, with all that a count could depend on."""

    position: Position
    move: Move
    told: Left | None
    shuffle: int
    earlier: Sequence[Game]
    """The games before it since the shuffle."""
    gone_before: Sequence[int]
    """The cards dealt in all the shuffles before, by value."""
    beliefs: dict[Counting, Left] = field(default_factory=dict)

    @cached_property
    def values(self) -> Values:
        return tuple(card.value for card in self.position.hand)


# How it counts.


def _once(cards: Cards, _bust: bool = False) -> Cards:
    return cards


class Counting(NamedTuple):
    cause: Cause | None = None
    deck: Left = FULL_DECK
    stale: Sequence[int] = ()
    """The values whose counts it does not reset at a shuffle."""
    adds: bool = False
    """At a shuffle, it adds a fresh deck to the counts that it does not reset."""
    in_play: Callable[[Cards], Cards] = _once
    """The cards that it has taken off for the hand that it holds."""
    finished: Callable[[Cards, bool], Cards] = _once
    """The cards that it has taken off for a finished hand, given whether that hand bust."""

    def believed(self, moment: Moment, clamp: bool) -> Left:
        """Its counts at a move. With `clamp`, none goes below 0."""
        if self not in moment.beliefs:
            moment.beliefs[self] = self._count(moment)
        left = moment.beliefs[self]
        return tuple(max(count, 0) for count in left) if clamp and min(left) < 0 else left

    def _count(self, moment: Moment) -> Left:
        if self is RIGHT_COUNTING:
            return moment.position.left
        left = [*self.deck]
        for value in self.stale:
            left[value] *= moment.shuffle if self.adds else 1
            left[value] -= moment.gone_before[value]
        bust = moment.position.rules.bust
        for game in moment.earlier:
            for card in self.finished(game.cards, game.reward == bust):
                left[card.value] -= 1
        for card in self.in_play(moment.position.hand):
            left[card.value] -= 1
        return tuple(left)


RIGHT_COUNTING = Counting()


def _at_every_card(cards: Cards) -> Cards:
    """The whole hand so far, each time that it grows."""
    return tuple(card for size in range(len(cards)) for card in cards[: size + 1])


def _asked_about(cards: Cards, bust: bool) -> Cards:
    return cards[:-1] if bust else cards


@cache
def countings() -> tuple[Counting, ...]:
    twice = partial(Counting, "counted_twice")
    decks = [
        *((0, *[4] * 9, tens) for tens in (0, 4, 8, 12, 13, 20)),
        *(tuple(decks * count for count in FULL_DECK) for decks in (2, 4, 6, 8)),
        (0, *[1] * 9, 4),
        (0, *[1] * 10),
        (0, *[13] * 9, 52),
        (0, 0, *FULL_DECK[2:]),
        (4, *FULL_DECK[1:]),  # Filled with 4s, the unused place too.
        (4,) * 11,
    ]
    return (
        Counting("no_reset", stale=VALUES),
        Counting("no_reset", stale=VALUES, deck=(0,) * 11),
        Counting("no_reset", stale=VALUES, adds=True),
        Counting("no_reset", stale=(TEN,)),
        Counting("no_reset", stale=(TEN,), deck=(*FULL_DECK[:TEN], 0)),
        Counting("bust_untracked", finished=_asked_about),
        Counting("bust_untracked", finished=lambda cards, bust: () if bust else cards),
        twice(in_play=lambda cards: cards * 2, finished=lambda cards, _: cards * 2),
        twice(in_play=lambda cards: cards * 2),
        twice(finished=lambda cards, _: cards * 2),
        twice(in_play=_at_every_card, finished=lambda cards, _: _at_every_card(cards)),
        twice(
            in_play=_at_every_card,
            finished=lambda cards, bust: _at_every_card(_asked_about(cards, bust)),
        ),
        twice(
            in_play=lambda cards: cards * 2,
            finished=lambda cards, bust: cards + _asked_about(cards, bust),
        ),
        twice(
            in_play=lambda cards: cards + _at_every_card(cards),
            finished=lambda cards, bust: cards + _at_every_card(_asked_about(cards, bust)),
        ),
        twice(in_play=lambda cards: cards + cards[:1], finished=lambda cards, _: cards + cards[:1]),
        twice(in_play=lambda cards: cards + cards[1:], finished=lambda cards, _: cards + cards[1:]),
        twice(finished=lambda cards, _: cards + cards[-1:]),
        *(Counting("wrong_deck", deck) for deck in decks),
    )


# How it reads a hand.


@dataclass(frozen=True, eq=False)
class HandReading:
    cause: Cause | None
    rules: Rules
    now: Callable[[Values], Hand]
    after: Callable[[Values, int], int] | None = None
    """The sum with one more card, if it does not simply read the longer hand."""
    _rewards: dict[Values, Left] = field(default_factory=dict, init=False)

    def rewards(self, values: Values) -> Left:
        """What it expects from drawing each value, and at index 0 from standing."""
        if values not in self._rewards:
            after = self.after or (lambda values, value: self.now((*values, value))[0])
            totals = self.now(values)[0], *(after(values, value) for value in VALUES)
            self._rewards[values] = tuple(map(self.rules.reward, totals))
        return self._rewards[values]


def _best_sum(values: Values, most: float) -> Hand:
    """One ace counts 11 if the sum then stays at or below `most`."""
    soft = ACE in values and sum(values) + SOFT_BONUS <= most
    return sum(values) + SOFT_BONUS * soft, soft


def right_reading(rules: Rules) -> HandReading:
    return HandReading(None, rules, partial(_best_sum, most=rules.target))


def readings(rules: Rules) -> Iterator[HandReading]:
    target, right = rules.target, right_reading(rules).now

    def all_eleven(values: Values) -> Hand:
        return sum(values) + SOFT_BONUS * values.count(ACE), ACE in values

    def only_a_single_ace(values: Values) -> Hand:
        return right(values) if values.count(ACE) == 1 else (sum(values), False)

    def adds_eleven(values: Values) -> Hand:
        total, soft = _best_sum(values, most=target - 1)
        return total + soft, soft

    def fixed_when_drawn(values: Values) -> Hand:
        total = 0
        for value in values:
            total += value + SOFT_BONUS * (value == ACE and total + value + SOFT_BONUS <= target)
        return total, total != sum(values)

    def plus_an_ace_that_fits(values: Values, value: int) -> int:
        total = right(values)[0] + value
        return total + SOFT_BONUS * (value == ACE and total + SOFT_BONUS <= target)

    def new_ace_is_one(values: Values, value: int) -> int:
        return right((*values, value))[0] if ACE in values else sum(values) + value

    ace = partial(HandReading, "ace", rules)
    yield ace(partial(_best_sum, most=0))
    yield ace(partial(_best_sum, most=target - 1))
    yield ace(partial(_best_sum, most=target + 1))
    yield ace(partial(_best_sum, most=float("inf")))
    yield ace(all_eleven)
    yield ace(only_a_single_ace)
    yield ace(adds_eleven)
    yield ace(lambda values: (right(values)[0], ACE in values))  # Soft whenever it holds one.
    yield ace(fixed_when_drawn)
    yield ace(right, lambda values, value: right(values)[0] + value)
    yield ace(right, lambda values, value: sum(values) + value)
    yield ace(right, lambda values, value: right(values)[0] + value + SOFT_BONUS * (value == ACE))
    yield ace(right, plus_an_ace_that_fits)
    yield ace(right, new_ace_is_one)

    # Any of the numbers may have been left as the lab's, in the reward or in the sum.
    both = rules, LAB_RULES
    for paid, exactly, bust, summed in {
        (a.target, b.exactly, c.bust, d.target) for a, b, c, d in product(both, repeat=4)
    } - {(target, rules.exactly, rules.bust, target)}:
        stale = Rules(paid, max(exactly, paid), bust)
        yield HandReading("other_rules", stale, partial(_best_sum, most=summed))


# How it decides.

Size = Literal["sum", "unclamped sum", "own counter", "never reset"]
_CLAMPED_SIZES: tuple[Size, ...] = "sum", "unclamped sum", "own counter"
Division = Callable[[Left, Left, int], float]
"""The mean, from the counts, the rewards and the number of cards."""


def _exact(left: Left, rewards: Left, size: int) -> float:
    return sum(map(mul, left[1:], rewards[1:])) / size


def _each(rounded: Callable[[int, int, int], float]) -> Division:
    return lambda left, rewards, size: sum(rounded(left[v], rewards[v], size) for v in VALUES)


_DIVISIONS: tuple[Division, ...] = (
    lambda left, rewards, size: _exact(left, rewards, size) // 1,
    _each(lambda count, reward, size: count * reward // size),
    _each(lambda count, reward, size: trunc(count * reward / size)),  # As Java divides.
    _each(lambda count, reward, size: count * (reward // size)),
    _each(lambda count, reward, size: count * trunc(reward / size)),
    _each(lambda count, reward, size: count // size * reward),
)


def highest_free(rules: Rules) -> int:
    """The highest soft sum that a student's rule for step 2 is likely to hit."""
    return rules.target - 3


@dataclass(frozen=True)
class FaultyPlayer:
    cause: Cause | None
    reading: HandReading
    counting: Counting = RIGHT_COUNTING
    clamp: bool = False
    size: Size = "sum"
    """Where it gets the number of cards left."""
    mean: Division | None = _exact
    """None for a player that has only come as far as step 3a."""
    multiplies: bool = False
    """It compares sums instead of means, which differs once the number of cards is 0 or less."""
    keeps: Literal[0, 1, 2, 3] = 0
    """It asks the rules of the steps up to this one (3 is 3a) before it looks at the mean."""
    if_empty: Move | None = STAND
    """Its move when it believes that no card is left. None goes back to step 1's rule."""
    guards: bool = False
    """It takes fewer than no cards for none as well."""
    if_tied: Move | None = None

    def misses(self, moments: Sequence[Moment]) -> Iterator[int]:
        """The indexes of the moves that it would not have made."""
        return (index for index, moment in enumerate(moments) if not self._may_make(moment))

    def _may_make(self, moment: Moment) -> bool:
        rules = self.reading.rules
        total, soft = self.reading.now(moment.values)
        if total >= rules.target and moment.move == STAND:
            return True
        if self.keeps and total <= hard_limit(rules):
            return moment.move == HIT
        if self.keeps >= 2 and soft:
            if total <= soft_limit(rules):
                return moment.move == HIT
            # Where step 2's rule draws its line is the student's choice, so this proves nothing.
            if moment.move == STAND or total <= highest_free(rules):
                return True
        left = self.counting.believed(moment, self.clamp)
        if self.keeps == 3 and not soft and not any(left[max(rules.target - total, 0) + 1 :]):
            return moment.move == HIT
        if self.mean is None:
            return moment.move == STAND
        size, rewards = self._size(moment, left), self.reading.rewards(moment.values)
        if (size < 0 and self.guards) or not (size or (self.multiplies and any(left))):
            return moment.move == (self.if_empty or (HIT if total <= hard_limit(rules) else STAND))
        if self.multiplies:
            lead = _exact(left, rewards, 1) - size * rewards[0]
        else:
            lead = self.mean(left, rewards, size) - rewards[0]
        if not lead:
            return self.if_tied in (None, moment.move)
        return (lead > 0) == (moment.move == HIT)

    def _size(self, moment: Moment, left: Left) -> int:
        if self.size == "sum":
            return sum(left)
        if self.size == "unclamped sum":
            return sum(self.counting.believed(moment, clamp=False))
        size = sum(moment.position.left)
        return size if self.size == "own counter" else size - sum(moment.gone_before)


def sound_players(rules: Rules) -> Iterator[FaultyPlayer]:
    return _ways(FaultyPlayer(None, right_reading(rules)))


def faulty_players(rules: Rules) -> Iterator[FaultyPlayer]:
    right = right_reading(rules)
    for reading in readings(rules):
        yield from _ways(FaultyPlayer(reading.cause, reading))
    for mean, tied in product(_DIVISIONS, _MOVES):
        player = FaultyPlayer("integer_division", right, mean=mean, if_tied=tied)
        yield from _ways(player, only_safe=False)
    miscounting = [FaultyPlayer("no_reset", right, size="never reset")]
    for counting in countings():
        player = FaultyPlayer(counting.cause, right, counting)
        miscounting += player, replace(player, size="own counter")
        # A count that starts at 0 and stays there looks just like a loop that skips that value.
        if all(counting.deck[1:]):
            miscounting += (replace(player, clamp=True, size=size) for size in _CLAMPED_SIZES)
    for player in miscounting:
        yield from _ways(replace(player, multiplies=True))
        for if_empty, guards in product((*_MOVES, None), (False, True)):
            yield from _ways(replace(player, if_empty=if_empty, guards=guards))


def _ways(player: FaultyPlayer, *, only_safe: bool = True) -> Iterator[FaultyPlayer]:
    yield player
    yield replace(player, keeps=1)
    yield replace(player, keeps=2)
    yield replace(player, keeps=3)
    if only_safe:
        yield replace(player, keeps=3, mean=None)
