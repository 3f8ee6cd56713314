"""The percentile of luck."""

import random

import pytest

import replay
from tests.replay.nights import deal


def test_a_night_has_one_percentile_however_it_is_written():
    forms = "10 6 K vs 9 5\n9 9 vs K 7", "Me,Dealer,Bet\nTs 6h Kd,9 ?,50\n9 9,K 7,50"
    assert len({replay.review(form, 10, table="puzzle").percentile for form in forms}) == 1


def test_a_night_takes_the_middle_of_its_ties():
    gains = [each.gain for each in deal(random.Random("chart"), 12_000)]
    middle = sum((gain < -1) + (gain == -1) / 2 for gain in gains) / len(gains)
    losses = "10 8 vs K Q", "10 7 vs 9 9", "10 6 K vs 9 5", "9 9 vs A K"
    (found,) = {replay.review(loss, 10, table="puzzle").percentile for loss in losses}
    assert found == pytest.approx(100 * middle, abs=1)


def test_more_money_from_the_same_moves_is_a_higher_percentile():
    for rounds in 6, 60:
        nights = ["K Q vs 10 9\n" * n + "10 9 vs K Q\n" * (rounds - n) for n in range(rounds + 1)]
        percentiles = [replay.review(night, 10, table="puzzle").percentile for night in nights]
        assert percentiles == sorted(percentiles)
        assert percentiles[0] < 2
        assert 40 < percentiles[rounds // 2] < 65
        assert percentiles[-1] > 98


def test_a_large_bet_counts_for_more():
    small = "K Q vs 10 9\n" * 22 + "10 9 vs K Q\n" * 18
    assert replay.review(small, 10).percentile > 70
    assert replay.review(small + "10 9 vs K Q bet 500", 10).percentile < 50
