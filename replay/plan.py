"""A line of play, round by round, in cards and money."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from protocol.cards import VALUE_OF_RANK
from replay.basic import basic_line
from replay.money import Money, add_half_bets, checked, half_bets
from replay.optimizer import best_line
from replay.reading import read_cards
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


def max_money(cards: str, bet: Money, money: Money) -> Money:
    """The most that `money` can become on `cards`, betting `bet` on every round.

    The answer is an `int` if it is whole and a `Decimal` if not. Bad input raises ReplayError.
    """
    return best_plan(cards, bet, money).money


def best_plan(cards: str, bet: Money, money: Money) -> Plan:
    """A way to end with `max_money`."""
    return make_plan(best_line, read_cards(cards), bet, money)


def basic_plan(cards: str, bet: Money, money: Money) -> Plan:
    """How basic strategy plays the same cards."""
    return make_plan(basic_line, read_cards(cards), bet, money)


def make_plan(planner: Planner, ranks: Sequence[str], bet: Money, money: Money) -> Plan:
    bet, money = checked(bet, "the bet", positive=True), checked(money, "the money")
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
