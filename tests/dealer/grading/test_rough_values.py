"""The student kit's skill score, which needs no solver."""

from math import sqrt
from statistics import fmean, stdev

import pytest

from dealer.score.marks import run_of
from dealer.score.review import Reviewer
from dealer.score.rough_values import RoughValues
from protocol.rules import LAB_RULES
from tests.support import EXACT

RUNS, GAMES = 40, 1000


@pytest.mark.parametrize("name", ["eleven", "lookahead"])
def test_it_has_no_bias_little_noise_and_an_honest_interval(name):
    reviews = []
    for seed in range(RUNS):
        reviewer = Reviewer(RoughValues(LAB_RULES), "3b")
        for game in run_of(name, LAB_RULES, str(seed), GAMES).deal_again():
            reviewer.add(game)
        reviews.append(reviewer.review())
    skills = [each.skill for each in reviews]
    assert abs(fmean(skills) - EXACT[name]) < 3 * stdev(skills) / sqrt(RUNS)
    assert stdev(skills) * sqrt(GAMES / 10_000) < 0.025
    intervals = [each.skill_interval for each in reviews]
    assert sum(low < EXACT[name] < high for low, high in intervals) >= 0.85 * RUNS
