"""The functions of the Python API. Each reads its text, and hands it to the rules or the odds."""

from contextlib import suppress

from protocol.cards import TWENTY_ONE
from replay.casino import TENTHS, CasinoTable, read_table
from replay.errors import ReplayError, checked_text, quoted
from replay.money import Money, checked
from replay.night import night_of, ranks_as_dealt
from replay.odds import move_worths, round_worth
from replay.optimizer import best_line
from replay.plan import Plan, Planner, basic_line, make_plan
from replay.reading import read
from replay.reading.grammar import read_part
from replay.rules import UNSEEN, Ranks, hand_score, is_blackjack, values_of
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
    rounds: str, bet: Money, *, table: str | None = None, columns: str | None = None
) -> Review:
    """Judge a night written as rounds, with `bet` on those that name none.

    `table` and `columns` are as the command's options. Bad input raises ReplayError.
    """
    bet, rules = checked(bet, "the bet", positive=True), read_table(table)
    found = read(rounds, bet, rounds=True, columns=columns)
    return judge(night_of(found.rounds or (), rules, found.questions), rules).review


def move_values(hand: str, dealer: str, table: str | None = None) -> dict[str, float]:
    """Price each legal move in bets, the best first, once the dealer has shown no Blackjack."""
    rules = read_table(table)
    cards, upcard = read_position(hand, dealer, rules)
    if is_blackjack(cards):
        return {"stand": rules.blackjack_pays / TENTHS}
    worths = move_worths(rules, values_of(cards), values_of([upcard])[0])
    return dict(sorted(worths.items(), key=lambda each: -each[1]))


def house_edge(table: str | None = None) -> float:
    """Find the share of a bet that best play loses on average in a full shoe's first round."""
    return -round_worth(read_table(table))


def read_position(hand: str, dealer: str, table: CasinoTable) -> tuple[Ranks, str]:
    """Read the ranks of a hand that is still in play, and the rank of the dealer's face-up card."""
    cards, shown = _ranks(hand), _ranks(dealer)
    if len(cards) < 2 or len(shown) != 1:
        raise ReplayError(
            "give two cards or more for the hand, and only the dealer's face-up card: 8 8 vs 10"
        )
    if hand_score(cards)[0] > TWENTY_ONE:
        raise ReplayError(f"{' '.join(cards)} is bust, so it has no move")
    if not table.holds(cards + shown):
        raise ReplayError("the shoe does not hold so many cards of one value")
    return cards, shown[0]


def _ranks(text: str) -> Ranks:
    checked_text(text, "cards")
    with suppress(ReplayError):
        cards, words = read_part(text)
        # Here 22 is more likely a sum than two cards.
        if not words and UNSEEN not in cards and not (len(cards) > 1 and text.strip().isdigit()):
            return cards
    raise ReplayError(f"{quoted(text.strip())} is not clearly cards. Write them like 10 6 or A K.")


def _plan(planner: Planner, cards: str, bet: Money, money: Money, rounds: bool) -> Plan:
    bet, money = checked(bet, "the bet", positive=True), checked(money, "the money")
    found = read(cards, bet, rounds=rounds)
    night = night_of(found.rounds or (), CasinoTable(), found.questions)
    return make_plan(planner, found.ranks or ranks_as_dealt(night), bet, money)
