"""A line of play, round by round, in cards and money, and basic strategy's own line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from protocol.cards import ACE, VALUE_OF_RANK
from replay.money import Money, add_half_bets, half_bets
from replay.rules import BET, DEALT, DOUBLE_BET, Outcome, Way, score, ways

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
    """A way to play all the cards. `money` is the final amount."""

    money: Money
    rounds: tuple[Round, ...]
    stopped: Literal["out_of_cards", "out_of_money"]


def make_plan(planner: Planner, ranks: Sequence[str], bet: Money, money: Money) -> Plan:
    rounds = []
    start = 0
    for way in planner([VALUE_OF_RANK[rank] for rank in ranks], half_bets(money, bet)):
        money = add_half_bets(money, way.gain, bet)
        dealt = start + DEALT
        drawn = dealt + way.draws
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


def basic_line(cards: Sequence[int], purse: int) -> list[Way]:
    """Play by basic strategy, which sees only its own hand and the dealer's first card."""
    line = []
    start = 0
    while start < len(cards) and purse >= BET:
        way = _choose(cards, start, purse)
        line.append(way)
        start = way.end
        purse += way.gain
    return line


def _choose(cards: Sequence[int], start: int, purse: int) -> Way:
    choices = ways(cards, start)
    if choices[0].finish is None:
        return choices[0]
    hand = cards[start : start + DEALT : 2]
    upcard = cards[start + 1]
    if purse >= DOUBLE_BET and _doubles(score(hand)[0], upcard):
        return next(way for way in choices if way.finish == "double")
    for way in choices:
        drawn = cards[start + DEALT : start + DEALT + way.draws]
        if way.finish == "stand" and _stands(*score([*hand, *drawn]), upcard):
            return way
    return next(way for way in choices if way.finish == "hit")


def _doubles(total: int, upcard: int) -> bool:
    return upcard != ACE and (total == 11 or (total == 10 and upcard <= 9))


def _stands(total: int, soft: bool, upcard: int) -> bool:
    if soft:
        return total >= 19 or (total == 18 and 2 <= upcard <= 8)
    return total >= 17 or (total >= 13 and 2 <= upcard <= 6) or (total == 12 and 4 <= upcard <= 6)
