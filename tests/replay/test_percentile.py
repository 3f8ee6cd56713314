"""The percentile of luck, and simulated nights, on which luck must behave as luck."""

import random
import statistics
from functools import cache

import pytest

import replay
from tests.replay.croupier import FIVE_TABLES, deal_rounds
from tests.replay.nights import PLAYERS, deal


def test_a_night_has_one_percentile_however_it_is_written():
    forms = "10 6 K vs 9 5\n9 9 vs K 7", "Me,Dealer,Bet\nTs 6h Kd,9 ?,50\n9 9,K 7,50"
    assert len({replay.review(form, 10).percentile for form in forms}) == 1


def test_a_night_takes_the_middle_of_its_ties():
    gains = [each.gain for each in pool("chart")]
    middle = sum((gain < -1) + (gain == -1) / 2 for gain in gains) / len(gains)
    losses = "10 8 vs K Q", "10 7 vs 9 9", "10 6 K vs 9 5", "9 9 vs A K"
    (found,) = {replay.review(loss, 10).percentile for loss in losses}
    assert found == pytest.approx(100 * middle, abs=1)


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
    return deal(random.Random(player), 12_000, player)


def as_night(rounds, bets):
    return "\n".join(map("- {} bet {}".format, rounds, bets))


def check_the_luck(reviews):
    nights = len(reviews)
    lucks = [float(review.luck) for review in reviews]
    assert abs(statistics.mean(lucks)) < 3.3 * statistics.stdev(lucks) / nights**0.5
    shares = sorted(review.percentile / 100 for review in reviews)
    furthest = max(abs(share - (n + 0.5) / nights) for n, share in enumerate(shares))
    assert furthest < 1.95 / nights**0.5  # Kolmogorov and Smirnov's bound, at 1 in 1,000.


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize(
    "bets, nights", [([10, 25, 10, 50] * 2, 300), ([10] * 40, 300)], ids=["short", "long"]
)
def test_luck_under_the_puzzles_rules(player, bets, nights):
    starts = range(0, nights * len(bets), len(bets))
    rounds = [pool(player)[start : start + len(bets)] for start in starts]
    check_the_luck([replay.review(as_night(each, bets), 10) for each in rounds])


@pytest.mark.parametrize("sloppiness", [0, 0.4], ids=["perfect", "sloppy"])
@pytest.mark.parametrize("rules", FIVE_TABLES, ids=lambda rules: rules.sign)
def test_nights_at_a_casinos_table(rules, sloppiness):
    dice, reviews = random.Random(rules.sign), []
    for length in [8] * 120 + [80] * 40:
        seats = list(deal_rounds(dice, rules, length, sloppiness))
        bets = dice.choices([50, 75, 100], k=length)
        review = replay.review(as_night(seats, bets), 10, table=rules.sign)
        assert (review.rounds, review.set_aside, review.unpriced) == (length, (), ())
        won = sum(seat.gain * bet for seat, bet in zip(seats, bets, strict=True))
        assert float(review.result) == pytest.approx(won)
        assert review.expected - review.mistake_cost + review.luck == review.result
        for line, (seat, bet) in enumerate(zip(seats, bets, strict=True), start=1):
            cost = float(sum(each.cost for each in review.mistakes if each.line == line)) / bet
            # The player reckons on splitting again, and the verdict prices each split alone.
            if len(seat.hands) == 1 or not sloppiness:
                assert cost == pytest.approx(seat.cost, abs=0.001), str(seat)
        reviews.append(review)
    check_the_luck(reviews)
