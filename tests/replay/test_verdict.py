"""The prices of moves, the three parts of a result, and the percentile of its luck."""

import decimal
import random
import statistics
from decimal import Decimal
from functools import cache

import pytest

import replay
from replay.odds import prospect, whole_round
from tests.replay.nights import PLAYERS, deal

# The first three rows are in Wizard of Odds' published infinite-deck tables.
PRICES = [
    (16, False, 10, {"stand": -0.540430, "hit": -0.539826}),
    (12, False, 4, {"stand": -0.211063, "hit": -0.213537}),
    (18, True, 9, {"stand": -0.183163, "hit": -0.100744}),
    (11, False, 6, {"stand": -0.153699, "hit": 0.333690, "double": 0.667380}),
    (11, False, 1, {"stand": -0.666951, "hit": 0.143001, "double": 0.109061}),
]


@pytest.mark.parametrize("total, soft, upcard, worths", PRICES)
def test_what_a_move_is_worth(total, soft, upcard, worths):
    assert {move: round(prospect(total, soft, upcard, move).worth, 6) for move in worths} == worths


def test_what_a_round_is_worth():
    assert round(whole_round().worth, 6) == -0.012456
    assert replay.review("10 8 vs K Q\n10 8 vs K Q bet 9,000", 1000).expected == Decimal("-124.56")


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
    found = replay.review(line, 1000).mistakes
    assert [
        (" ".join(m.hand), m.dealer, m.move, m.better, f"{m.cost:.2f}") for m in found
    ] == mistakes


def test_the_costliest_in_money_come_first():
    review = replay.review("A 7 vs 9 K\n10 6 vs 10 9 bet 10,000\n6 5 A 4 vs 6 K 3", 10)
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


def test_a_night_has_one_percentile_however_it_is_written():
    forms = "10 6 K vs 9 5\n9 9 vs K 7", "Me,Dealer,Bet\nTs 6h Kd,9 ?,50\n9 9,K 7,50"
    assert len({replay.review(form, 10).percentile for form in forms}) == 1


def test_more_money_from_the_same_moves_is_a_higher_percentile():
    for rounds in 6, 60:
        nights = ["K Q vs 10 9\n" * n + "10 9 vs K Q\n" * (rounds - n) for n in range(rounds + 1)]
        percentiles = [replay.review(night, 10).percentile for night in nights]
        assert percentiles == sorted(percentiles)
        assert percentiles[0] < 2 and 40 < percentiles[rounds // 2] < 65 and percentiles[-1] > 98


def test_a_large_bet_counts_for_more():
    small = "K Q vs 10 9\n" * 22 + "10 9 vs K Q\n" * 18
    assert replay.review(small, 10).percentile > 70
    assert replay.review(small + "10 9 vs K Q bet 500", 10).percentile < 50


@cache
def pool(player):
    return list(map(str, deal(random.Random(player), 20_000, player)))


def simulate(player, bets, nights):
    dice = random.Random(len(bets))
    for _ in range(nights):
        rounds = dice.choices(pool(player), k=len(bets))
        yield replay.review("\n".join(map("- {} bet {}".format, rounds, bets)), 10)


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize(
    "bets, nights",
    [([10], 2000), ([10] * 4, 1000), ([10, 25, 10, 50] * 2, 400), ([10] * 40, 600)],
    ids=["one round", "four rounds", "mixed bets", "forty rounds"],
)
def test_luck_averages_nothing_and_its_percentile_is_uniform(player, bets, nights):
    reviews = list(simulate(player, bets, nights))
    lucks = [float(review.luck) for review in reviews]
    pooled = 1 / nights + len(bets) / len(pool(player))  # The pool has its own luck.
    assert abs(statistics.mean(lucks)) < 3 * statistics.stdev(lucks) * pooled**0.5
    shares = sorted(review.percentile / 100 for review in reviews)
    furthest = max(abs(share - (n + 0.5) / nights) for n, share in enumerate(shares))
    assert furthest < 1.95 / nights**0.5  # Kolmogorov and Smirnov's bound, at 1 in 1,000.


def test_the_most_money_from_rounds_is_that_of_their_cards():
    night = deal(random.Random(5), 100, "never_hits_12")
    rounds, cards = "\n".join(map(str, night)), "".join(each.cards for each in night)
    assert replay.best_plan(rounds, 10, 500) == replay.best_plan(cards, 10, 500)
    assert replay.basic_plan(rounds, 10, 500) == replay.basic_plan(cards, 10, 500)
    assert replay.max_money("10 10 | 9 9", 10, 100, rounds=True) == 110
    with pytest.raises(replay.ReplayError, match="unseen on line 1"):
        replay.max_money("10 6 K vs 9 ?", 10, 100)


@pytest.mark.parametrize("rounds, bet", [("ATKT", 10), ("A K vs 9 9", 0), (["A K vs 9 9"], 10)])
def test_bad_arguments(rounds, bet):
    with pytest.raises(replay.ReplayError):
        replay.review(rounds, bet)
