"""A night's mistakes, and the three parts of its result."""

import decimal
import random
from decimal import Decimal

import pytest

import replay
from tests.replay.nights import deal


def test_what_best_play_expects():
    night = "10 8 vs K Q\n10 8 vs K Q bet 9,000"
    assert replay.review(night, 1000, table="puzzle").expected == Decimal("-124.56")
    assert replay.review(night, 1000).expected == Decimal("-40.29")


def mistakes_in(line, table="puzzle"):
    found = replay.review(line, 1000, table=table).mistakes
    return [(" ".join(m.hand), m.dealer, m.move, m.better, f"{m.cost:.2f}") for m in found]


@pytest.mark.parametrize(
    "line, mistakes",
    [
        ("10 6 vs 10 9", [("10 6", "10", "stand", "hit", "0.60")]),
        ("10 2 5 vs 4 K 5", [("10 2", "4", "hit", "stand", "2.47")]),
        ("A 7 vs 9 K", [("A 7", "9", "stand", "hit", "82.42")]),
        ("6 5 9 vs 6 K 3", [("6 5", "6", "hit", "double", "333.69")]),
        ("6 5 vs 6 K 3", [("6 5", "6", "stand", "double", "821.08")]),
        ("6 5 2 vs A 9 double", [("6 5", "A", "double", "hit", "33.94")]),
        ("2 4 5 vs 6 K 3", [("2 4 5", "6", "stand", "hit", "487.39")]),  # Too late to double.
        ("6 5 2 vs 6 K 3 double", []),
        ("6 5 vs A K", []),  # The dealer's Blackjack left no move to make.
        ("10 6 5 vs 10 9", []),
    ],
)
def test_mistakes_cost_what_the_table_says(line, mistakes):
    assert mistakes_in(line) == mistakes


# The costs are differences between the figures in tables.json.
@pytest.mark.parametrize(
    "line, table, mistakes",
    [
        ("A A 9 vs 6 K 3", "6 decks", [("A A", "6", "hit", "split", "494.39")]),
        ("4 4 K vs 5 K 9", "6 decks", [("4 4", "5", "hit", "split", "27.76")]),
        ("10 2 9 vs 4 K 5", "6 decks", []),  # An endless shoe would stand.
        ("10 4 2 vs 10 9", "6 decks", []),  # With 10 6 it would be a mistake.
        ("8 3 10 double and 8 K vs 6 10 9", "6 decks", []),
        ("A 2 and A 5 vs 9 10", "6 decks", []),  # Split aces have no move.
        ("10 7 vs A 9", "H17, surrender", [("10 7", "A", "stand", "surrender", "13.76")]),
        ("7 8 surrender vs 10", "H17, surrender", [("7 8", "10", "surrender", "hit", "0.24")]),
        # Of the 309 cards unseen, 95 are tens.
        ("10 9 ins vs A K", "6 decks", [("10 9", "A", "insurance", "no insurance", "38.83")]),
    ],
)
def test_mistakes_at_a_casinos_table(line, table, mistakes):
    assert mistakes_in(line, table) == mistakes


def test_each_wrong_split_is_charged_for_itself_alone():
    worths = replay.move_values("10 10", "6", table="split to 2")
    cost = f"{1000 * (worths['stand'] - worths['split']):.2f}"
    found = mistakes_in("split K 9 and K 8 and 10 7 vs 6 K 9", "split to 4")
    assert found == [(pair, "6", "split", "stand", cost) for pair in ("K K", "K 10")]


def test_the_costliest_in_money_come_first():
    review = replay.review(
        "A 7 vs 9 K\n10 6 vs 10 9 bet 10,000\n6 5 A 4 vs 6 K 3", 10, table="puzzle"
    )
    assert [(m.line, len(m.hand)) for m in review.mistakes] == [(2, 2), (3, 2), (1, 2), (3, 3)]
    assert abs(sum(m.cost for m in review.mistakes) - review.mistake_cost) <= Decimal("0.02")


@pytest.mark.parametrize("bet", [1, 25, Decimal("0.05"), Decimal("7.77"), 10**29])
def test_the_parts_add_up_to_the_cent(bet):
    night = deal(random.Random(7), 200, "random")
    with decimal.localcontext() as context:
        context.prec = 3
        review = replay.review("\n".join(map(str, night)), bet)
        context.prec = 60
        assert review.expected - review.mistake_cost + review.luck == review.result
        assert abs(review.result - bet * Decimal(sum(r.gain for r in night))) <= Decimal("0.005")
        for amount in review.result, review.expected, review.mistake_cost, review.luck:
            assert amount * 100 % 1 == 0


def test_the_most_money_from_rounds_is_that_of_their_cards():
    night = deal(random.Random(5), 100, "never_hits_12")
    rounds = "\n".join(map(str, night))
    cards = "".join(each.cards for each in night)
    assert replay.best_plan(rounds, 10, 500) == replay.best_plan(cards, 10, 500)
    assert replay.basic_plan(rounds, 10, 500) == replay.basic_plan(cards, 10, 500)
    assert replay.max_money("10 10 | 9 9", 10, 100) == 110
    split = replay.best_plan("8 3 and 8 K vs 6 10 9", 10, 100)
    assert split == replay.best_plan("8 6 8 10 3 K 9", 10, 100)
    with pytest.raises(replay.ReplayError, match="cannot be told from line 1"):
        replay.max_money("10 6 K vs 9 ?", 10, 100)


@pytest.mark.parametrize("rounds, bet", [("ATKT", 10), ("A K vs 9 9", 0), (["A K vs 9 9"], 10)])
def test_bad_arguments(rounds, bet):
    with pytest.raises(replay.ReplayError):
        replay.review(rounds, bet)
