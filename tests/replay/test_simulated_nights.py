"""Simulated nights, on which every round must count and luck must behave as luck."""

import random
import statistics
from itertools import product

import pytest

import replay
from tests.replay.croupier import AMERICAN, EUROPEAN, TABLES, deal_boxes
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
    check_the_luck([replay.review(text, 10, table="puzzle", stakes="first") for text in texts])


def as_round(boxes, bets):
    mine = " / ".join(f"{box.mine} bet {bet}" for box, bet in zip(boxes, bets, strict=True))
    return f"{mine} vs {boxes[0].theirs}" + " boxes" * (len(boxes) > 1)


def checked_review(dice, rules, boxes_by_round, sloppiness):
    """Deal a night, and hold its verdict to the croupier's money and the player's own costs."""
    rounds = list(deal_boxes(dice, rules, boxes_by_round, sloppiness))
    bets = [dice.choices([50, 75, 100], k=len(boxes)) for boxes in rounds]
    text = "\n".join(map(as_round, rounds, bets))
    review = replay.review(text, 10, table=rules.sign, stakes="first")
    assert review.rounds == len(rounds)
    assert review.unpriced == ()
    assert review.expected - review.mistake_cost + review.luck == review.result
    won = 0
    for line, (boxes, of_boxes) in enumerate(zip(rounds, bets, strict=True), start=1):
        won += sum(box.gain * bet for box, bet in zip(boxes, of_boxes, strict=True))
        true_cost = sum(box.cost * bet for box, bet in zip(boxes, of_boxes, strict=True))
        cost = float(sum(each.cost for each in review.mistakes if each.line == line))
        within = sum(leeway(box) * bet for box, bet in zip(boxes, of_boxes, strict=True))
        assert abs(cost - true_cost) <= within, f"{as_round(boxes, of_boxes)} at {rules.sign}"
    assert float(review.result) == pytest.approx(won)
    return review


def leeway(box):
    """After a split the player forgets that fewer further splits are allowed, most so for aces."""
    if len(box.hands) == 1:
        return 0.001
    return 0.15 if box.hands[0].cards[0] == "A" else 0.05


@pytest.mark.parametrize("sloppiness", [0, 0.4])
def test_nights_at_a_casinos_table(sloppiness):
    """The luck is checked for all tables together, since a few nights at each would show little."""
    dice = random.Random(0)
    nights = product(TABLES, [6] * 20 + [40] * 10)
    reviews = [checked_review(dice, rules, [1] * length, sloppiness) for rules, length in nights]
    check_the_luck(reviews)


@pytest.mark.parametrize("sloppiness", [0, 0.4])
@pytest.mark.parametrize("boxes_by_round", [[3, 3, 2, 3], [3] * 32], ids=["short", "long"])
def test_nights_with_several_boxes(boxes_by_round, sloppiness):
    dice = random.Random(1)
    tables = [AMERICAN, EUROPEAN] * 30
    check_the_luck([checked_review(dice, rules, boxes_by_round, sloppiness) for rules in tables])


def test_boxes_win_and_lose_together():
    """Winning four boxes against one dealer's hand is less unusual than winning four rounds."""
    for rounds in 1, 40:
        won_together = "K Q / K Q / K Q / K Q vs 10 9\n"
        pushed_together = "K 9 / K 9 / K 9 / K 9 vs 10 9\n" * (rounds - 1)
        apart = "K Q vs 10 9\n" * 4 + "K 9 vs 10 9\n" * 4 * (rounds - 1)
        together = replay.review(won_together + pushed_together, 10)
        assert 50 < together.percentile < replay.review(apart, 10).percentile - 2
