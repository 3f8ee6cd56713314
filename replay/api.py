"""The functions of the Python API. Each reads its text, and hands it to the rules or the odds."""

from replay.money import Money, checked
from replay.night import night_of, ranks_as_dealt
from replay.odds import mean_worths, round_worth
from replay.optimizer import best_line
from replay.plan import Plan, Planner, basic_line, make_plan
from replay.reading import read
from replay.reading.position import read_position
from replay.rounds import Amounts, Stakes
from replay.sign import read_table
from replay.strategy import as_dicts, chart_of
from replay.verdict import Review, judge


def max_money(cards: str, bet: Money, money: Money, *, rounds: bool = False) -> Money:
    """Find the most that `money` can become on `cards`, betting `bet` on every round.

    The answer is an `int` if it is whole and a `Decimal` if not. Bad input raises ReplayError.
    With `rounds`, every line must be a round, and a plain list of cards is refused.
    """
    return _plan(best_line, cards, bet, money, rounds).money


def best_plan(cards: str, bet: Money, money: Money, *, rounds: bool = False) -> Plan:
    """Find a way to end with `max_money`."""
    return _plan(best_line, cards, bet, money, rounds)


def basic_plan(cards: str, bet: Money, money: Money, *, rounds: bool = False) -> Plan:
    """Play the same cards by basic strategy."""
    return _plan(basic_line, cards, bet, money, rounds)


def review(
    rounds: str,
    bet: Money,
    *,
    table: str | None = None,
    columns: str | None = None,
    player: str | None = None,
    amounts: Amounts | None = None,
    stakes: Stakes | None = None,
) -> Review:
    """Judge a night written as rounds, with `bet` on those that name none.

    The other arguments are as the command's options. Bad input raises ReplayError.
    """
    bet = checked(bet, "the bet", positive=True)
    reading = read(rounds, bet, rounds=True, columns=columns, player=player)
    return judge(night_of(reading, table, amounts, stakes)).review


def move_values(hand: str, dealer: str, table: str | None = None) -> dict[str, float]:
    """Price each legal move in bets, the best first. `hand` is cards, or a sum like `soft 18`."""
    rules = read_table(table)
    worths = mean_worths(rules, read_position(hand, dealer, rules).position)
    return {str(move): worth for move, worth in worths.items()}


def house_edge(table: str | None = None) -> float:
    """Find the share of a bet that best play loses on average in a full shoe's first round."""
    return -round_worth(read_table(table))


def strategy_chart(table: str | None = None) -> dict[str, dict[str, dict[str, str]]]:
    """Work out basic strategy, as in `strategy_chart()["hard"]["16"]["10"] == "H"`."""
    return as_dicts(chart_of(read_table(table)))


def _plan(planner: Planner, cards: str, bet: Money, money: Money, rounds: bool) -> Plan:
    bet = checked(bet, "the bet", positive=True)
    money = checked(money, "the money")
    reading = read(cards, bet, rounds=rounds)
    night = night_of(reading)
    return make_plan(planner, reading.ranks or ranks_as_dealt(night), bet, money)
