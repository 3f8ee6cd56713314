"""What each move is worth with an endless shoe, in which every rank always has chance 1/13.

A move is priced seeing only the dealer's first card, knowing that the dealer has no Blackjack,
and with best play afterwards. Cards are their values, with an ace as 1.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from protocol.cards import RANKS, TWENTY_ONE, VALUE_OF_RANK, add_value
from replay.rules import BET, BLACKJACK_PAYS, DEALER_STANDS, DOUBLES, UNSEEN, Finish, score

_SHOE = {value: n / len(RANKS) for value, n in Counter(VALUE_OF_RANK.values()).items()}

Chances = Mapping[int, float]


class Prospect(NamedTuple):
    """How a round may yet end."""

    chances: Chances
    """Of each gain, in half bets."""
    worth: float
    """The mean gain, in bets."""
    variance: float
    """In bets squared."""


class Slip(NamedTuple):
    """A move that was not the best, made while holding the hand's first `held` cards."""

    held: int
    move: Finish
    better: Finish
    taken: Prospect
    missed: Prospect

    @property
    def cost(self) -> float:
        return self.missed.worth - self.taken.worth


@lru_cache(maxsize=2**14)
def slips(hand: tuple[str, ...], upcard: int, doubled: bool) -> tuple[Slip, ...]:
    """The mistakes that a finished hand shows. Only its last card may be unseen."""
    found = []
    values = [VALUE_OF_RANK[rank] for rank in hand if rank != UNSEEN]
    for held in range(2, 3 if doubled else len(values) + 1):
        total, soft = score(values[:held])
        if total < TWENTY_ONE:
            move: Finish = "double" if doubled else "hit" if held < len(hand) else "stand"
            better = best_move(total, soft, upcard, held == 2)
            if move != better:
                taken, missed = (prospect(total, soft, upcard, each) for each in (move, better))
                found.append(Slip(held, move, better, taken, missed))
    return tuple(found)


@cache
def best_move(total: int, soft: bool, upcard: int, first_move: bool) -> Finish:
    moves: list[Finish] = ["stand"]
    if total < TWENTY_ONE:
        moves.append("hit")
    if first_move and (total, soft) in DOUBLES:
        moves.append("double")
    return max(moves, key=lambda move: prospect(total, soft, upcard, move).worth)


@cache
def prospect(total: int, soft: bool, upcard: int, move: Finish) -> Prospect:
    if move == "stand":
        return _prospect(_standing(total, upcard, BET))
    hands = [(chance, add_value(total, soft, value)) for value, chance in _SHOE.items()]
    if move == "double":
        return _prospect(_mix((p, _standing(hand[0], upcard, 2 * BET)) for p, hand in hands))
    return _prospect(_mix((p, _played_best(*hand, upcard, False)) for p, hand in hands))


@cache
def whole_round() -> Prospect:
    """Before the deal, for a player who makes no mistake."""
    return _prospect(_mix(_deals()))


@cache
def least_variance() -> float:
    """The part of a round's variance that the deal alone brings, however it is then played."""
    mean = whole_round().worth
    return sum(chance * (_prospect(ends).worth - mean) ** 2 for chance, ends in _deals())


@cache
def _deals() -> list[tuple[float, Chances]]:
    hands = _first_hands()
    deals: list[tuple[float, Chances]] = []
    for ((total, soft), chance), upcard in product(hands.items(), _SHOE):
        chance *= _SHOE[upcard]
        safe = sum(_hole_cards(upcard).values())
        natural = total == TWENTY_ONE
        ends = {BLACKJACK_PAYS: 1.0} if natural else _played_best(total, soft, upcard, True)
        deals += [(chance * safe, ends), (chance * (1 - safe), {0 if natural else -BET: 1.0})]
    return deals


def _first_hands() -> dict[tuple[int, bool], float]:
    hands: dict[tuple[int, bool], float] = defaultdict(float)
    for first, second in product(_SHOE, repeat=2):
        hands[score((first, second))] += _SHOE[first] * _SHOE[second]
    return hands


def _played_best(total: int, soft: bool, upcard: int, first_move: bool) -> Chances:
    if total > TWENTY_ONE:
        return {-BET: 1.0}
    return prospect(total, soft, upcard, best_move(total, soft, upcard, first_move)).chances


@cache
def _standing(total: int, upcard: int, stake: int) -> Chances:
    if total > TWENTY_ONE:
        return {-stake: 1.0}
    return _mix(
        (chance, {stake if end > TWENTY_ONE or end < total else -stake * (end > total): 1.0})
        for end, chance in _dealer_showing(upcard).items()
    )


@cache
def _dealer_showing(upcard: int) -> Chances:
    """The chance of each final sum, given no Blackjack."""
    holes = _hole_cards(upcard)
    safe = sum(holes.values())
    return _mix((p / safe, _dealer_holding(*score((upcard, hole)))) for hole, p in holes.items())


def _hole_cards(upcard: int) -> Chances:
    """Those that make no Blackjack."""
    return {hole: p for hole, p in _SHOE.items() if score((upcard, hole))[0] != TWENTY_ONE}


@cache
def _dealer_holding(total: int, soft: bool) -> Chances:
    if total >= DEALER_STANDS:
        return {total: 1.0}
    return _mix((p, _dealer_holding(*add_value(total, soft, value))) for value, p in _SHOE.items())


def _mix(branches: Iterable[tuple[float, Chances]]) -> Chances:
    mixed: dict[int, float] = defaultdict(float)
    for weight, chances in branches:
        for end, chance in chances.items():
            mixed[end] += weight * chance
    return dict(mixed)


def _prospect(chances: Chances) -> Prospect:
    worth = sum(chance * gain / BET for gain, chance in chances.items())
    variance = sum(chance * (gain / BET - worth) ** 2 for gain, chance in chances.items())
    return Prospect(chances, worth, variance)
