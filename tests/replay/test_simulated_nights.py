"""Simulated nights, on which every round must count and luck must behave as luck."""

import random
import statistics
from itertools import product

import pytest

import replay
from tests.replay.croupier import FIVE_TABLES, deal_rounds
from tests.replay.nights import deal


def as_night(rounds, bets):
    return "\n".join(map("- {} bet {}".format, rounds, bets))


def check_the_luck(reviews):
    nights = len(reviews)
    lucks = [float(review.luck) for review in reviews]
    assert abs(statistics.mean(lucks)) < 3.3 * statistics.stdev(lucks) / nights**0.5
    shares = sorted(review.percentile / 100 for review in reviews)
    furthest = max(abs(share - (n + 0.5) / nights) for n, share in enumerate(shares))
    assert furthest < 1.95 / nights**0.5  # Kolmogorov and Smirnov's bound, at 1 in 1,000.


@pytest.mark.parametrize("player", ["chart", "always_stands", "random"])
@pytest.mark.parametrize(
    "bets, nights", [([10, 25, 10, 50], 150), ([10] * 32, 60)], ids=["short", "long"]
)
def test_luck_under_the_puzzles_rules(player, bets, nights):
    dice = random.Random(player)
    texts = (as_night(deal(dice, len(bets), player), bets) for _ in range(nights))
    check_the_luck([replay.review(text, 10, table="puzzle") for text in texts])


def checked_review(dice, rules, length, sloppiness):
    """Deal a night, and hold its verdict to the croupier's money and the player's own costs."""
    seats = list(deal_rounds(dice, rules, length, sloppiness))
    bets = dice.choices([50, 75, 100], k=length)
    review = replay.review(as_night(seats, bets), 10, table=rules.sign)
    assert (review.rounds, review.unpriced) == (length, ())
    won = sum(seat.gain * bet for seat, bet in zip(seats, bets, strict=True))
    assert float(review.result) == pytest.approx(won)
    assert review.expected - review.mistake_cost + review.luck == review.result
    for line, (seat, bet) in enumerate(zip(seats, bets, strict=True), start=1):
        cost = float(sum(each.cost for each in review.mistakes if each.line == line)) / bet
        # After a split the player forgets that fewer further splits are allowed, which matters
        # most for aces.
        after_a_split = 0.15 if seat.hands[0].cards[0] == "A" else 0.05
        within = 0.001 if len(seat.hands) == 1 else after_a_split
        assert abs(cost - seat.cost) <= within, f"{seat} at {rules.sign}"
    return review


def test_nights_at_a_casinos_table():
    """The luck is checked for all tables together, since a few nights at each would show little."""
    dice, lengths = random.Random(0), [6] * 20 + [40] * 10
    for sloppiness in 0, 0.4:
        nights = product(FIVE_TABLES, lengths)
        check_the_luck([checked_review(dice, *each, sloppiness) for each in nights])
