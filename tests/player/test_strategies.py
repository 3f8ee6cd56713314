import sys

import pytest

import dealer
import player
from tests.support import EXACT, execute, position


@pytest.mark.parametrize(
    "name, hand, left, move",
    [
        ("starter", "T", "T", "hit"),
        ("starter", "22", "T", "stand"),
        ("eleven", "A", "T", "hit"),
        ("eleven", "56", "T", "hit"),
        ("eleven", "A2", "T", "stand"),
        ("aces", "A7", "T", "hit"),
        ("aces", "A8", "T", "stand"),
        ("aces", "T2", "2", "stand"),
        ("safe", "T5", "A26", "hit"),
        ("safe", "T5", "A27", "stand"),
        ("safe", "A8", "AA2", "stand"),
        ("lookahead", "T5", "6T", "hit"),
        ("lookahead", "T6", "5T", "stand"),  # A mean of exactly 16 is not strictly above 16.
    ],
)
def test_moves(name, hand, left, move):
    assert getattr(player, name)(position(hand, left)) == move


def test_a_long_run_makes_the_exact_average():
    result = dealer.play(player.lookahead, games=200_000, seed="averages")
    low, high = result.interval
    assert high - low < 0.07
    assert abs(result.average - EXACT["lookahead"]) < 0.8 * (high - low)  # About 3 standard errors.


def test_a_player_ignores_unknown_lines_and_stops_at_end():
    lines = "slackjack 1\nshuffle\nweather fine\ncard 9 clubs\nhit or stand?\ncard 4 clubs\n"
    lines += "hit or stand?\nreward 13\nend 1 13\ncard 2 clubs\nhit or stand?\n"
    done = execute(sys.executable, "-m", "player", "eleven", stdin=lines)
    assert done.returncode == 0
    assert done.stdout == "hit\nstand\n"


def test_an_unknown_name_gets_the_usage():
    done = execute(sys.executable, "-m", "player", "twelve")
    assert done.returncode == 2
    assert "lookahead" in done.stderr
