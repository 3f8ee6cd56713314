"""A line of play, round by round, in cards and money."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from protocol.cards import VALUE_OF_RANK
from replay.basic import basic_line
from replay.errors import ReplayError, warn
from replay.money import Money, add_half_bets, checked, half_bets
from replay.optimizer import best_line
from replay.reading import read
from replay.rules import DEALT, Outcome, Way

Planner = Callable[[Sequence[int], int], list[Way]]


@dataclass(frozen=True, slots=True)
class Round:
    """`player` and `dealer` are ranks in the order received, and `money` is what is held after."""

    player: tuple[str, ...]
    dealer: tuple[str, ...]
    moves: tuple[str, ...]
    outcome: Outcome
    money: Money


@dataclass(frozen=True)
class Plan:
    """`money` is the final amount."""

    money: Money
    rounds: tuple[Round, ...]
    stopped: Literal["out_of_cards", "out_of_money"]


def max_money(cards: str, bet: Money, money: Money, *, rounds: bool = False) -> Money:
    """The most that `money` can become on `cards`, betting `bet` on every round.

    The answer is an `int` if it is whole and a `Decimal` if not. Bad input raises ReplayError.
    With `rounds`, a line such as `10 8 | K Q` is two hands, not four cards in the order dealt.
    """
    return _plan(best_line, cards, bet, money, rounds).money


def best_plan(cards: str, bet: Money, money: Money, *, rounds: bool = False) -> Plan:
    """A way to end with `max_money`."""
    return _plan(best_line, cards, bet, money, rounds)


def basic_plan(cards: str, bet: Money, money: Money, *, rounds: bool = False) -> Plan:
    """How basic strategy plays the same cards."""
    return _plan(basic_line, cards, bet, money, rounds)


def _plan(planner: Planner, cards: str, bet: Money, money: Money, rounds: bool) -> Plan:
    bet, money = checked(bet, "the bet", positive=True), checked(money, "the money")
    reading = read(cards, bet, rounds=rounds)
    if reading.no_maximum:
        raise ReplayError(reading.no_maximum)
    warn(reading.warnings, depth=2)
    return make_plan(planner, reading.ranks, bet, money)


def make_plan(planner: Planner, ranks: Sequence[str], bet: Money, money: Money) -> Plan:
    rounds, start = [], 0
    for way in planner([VALUE_OF_RANK[rank] for rank in ranks], half_bets(money, bet)):
        money = add_half_bets(money, way.gain, bet)
        dealt, drawn = start + DEALT, start + DEALT + way.draws
        player = (*ranks[start:dealt:2], *ranks[dealt:drawn])
        dealer = (*ranks[start + 1 : dealt : 2], *ranks[drawn : way.end])
        rounds.append(Round(player, dealer, _moves(way), way.outcome, money))
        start = way.end
    return Plan(money, tuple(rounds), "out_of_cards" if start == len(ranks) else "out_of_money")


def _moves(way: Way) -> tuple[str, ...]:
    if way.finish == "double":
        return ("double",)
    hits = ("hit",) * way.draws
    return hits if way.finish is None or way.outcome == "bust" else (*hits, way.finish)
