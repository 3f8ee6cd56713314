import random
import statistics

import pytest

import dealer
import player
from dealer.deck import shuffled_deck
from dealer.lab.scheme import LAB, Scheme
from dealer.score.estimate import PerGame
from protocol.cards import add_value
from tests.support import EXACT, grade


@pytest.mark.parametrize(
    "average, expected", [(16, 80), (17.5, 95), (18, 100), (25, 100), (15, 70), (8, 0), (-10, 0)]
)
def test_the_labs_grade(average, expected):
    assert LAB.grade(average) == expected


def test_another_scale():
    scheme = Scheme(scale=((10, 50), (16, 80), (17, 110)), min_grade=45)
    assert [scheme.grade(score) for score in (0, 9.5, 13, 16.5, 20)] == [45, 47.5, 65, 95, 110]


@pytest.mark.parametrize("rank, tied, bonus", [(1, 1, 100), (1, 10, 30), (4, 3, 20), (6, 1, 0)])
def test_tied_players_share_the_places_they_cover(rank, tied, bonus):
    assert LAB.bonus(rank, tied) == bonus


def test_the_error_is_a_ratio_estimators_over_shuffles():
    dice = random.Random(1)
    shuffles = [[dice.gauss(k % 5, 1) for _ in range(dice.randint(1, 9))] for k in range(30)]
    estimate = PerGame()
    for amounts in shuffles:
        assert estimate.interval() is None
        estimate.add_shuffle()
        for amount in amounts:
            estimate.add_game(amount)
    mean = sum(map(sum, shuffles)) / sum(map(len, shuffles))
    spread = statistics.stdev(sum(each) - mean * len(each) for each in shuffles)
    error = spread / 30**0.5 / statistics.mean(map(len, shuffles))
    assert estimate.standard_error() == pytest.approx(error)
    assert estimate.interval() == pytest.approx((mean - 2.045 * error, mean + 2.045 * error), 0.002)


@pytest.mark.parametrize("name", EXACT)
def test_each_built_ins_average_and_skill_match_its_exact_average(name):
    result = dealer.play(getattr(player, name), games=30_000, seed="skill", review=True)
    low, high = result.interval
    assert abs(result.average - EXACT[name]) < 0.8 * (high - low)  # About 3 standard errors.
    low, high = result.review.skill_interval
    assert high - low < 0.1
    assert abs(result.review.skill - EXACT[name]) <= 0.8 * (high - low) + 1e-5
    assert result.review.luck == pytest.approx(result.average - result.review.skill)
    assert not result.review.suspicious
    assert (result.review.mistakes == 0) == (name == "optimal")


def test_both_intervals_cover_the_truth_about_95_times_in_100():
    runs = [dealer.play(player.eleven, games=1000, seed=f"c{n}", review=True) for n in range(100)]
    for intervals in [r.interval for r in runs], [r.review.skill_interval for r in runs]:
        assert 88 <= sum(low <= EXACT["eleven"] <= high for low, high in intervals) <= 99


def test_the_review_names_habits_and_the_worst_moves(solution):
    review = dealer.play(player.eleven, seed="habits", review=True).review
    assert {(habit.move, habit.soft) for habit in review.habits} >= {("stand", True)}
    for costs in [h.cost_per_game for h in review.habits], [m.cost for m in review.worst_moves]:
        assert len(costs) == 5
        assert costs == sorted(costs, reverse=True)
    worst = review.worst_moves[0]
    hit, stand = solution.worth(dealer.Position(worst.hand, worst.total, worst.soft, worst.left))
    assert (worst.move, worst.better, worst.cost) == ("stand", "hit", round(hit - stand, 4))


@pytest.mark.parametrize(
    "name, games, rough", [("optimal", 1000, False), ("eleven", 700, True), ("eleven", 2000, False)]
)
def test_an_interval_on_1_to_99_mistakes_is_rough(name, games, rough):
    review = dealer.play(getattr(player, name), games=games, seed="rough", review=True).review
    assert review.rough == rough


def clairvoyant(seed):
    shuffles = 0
    dealt_before = 53

    def strategy(position):
        nonlocal shuffles, dealt_before
        dealt = 52 - sum(position.left)
        shuffles = shuffles + (dealt < dealt_before)
        dealt_before = dealt
        coming = shuffled_deck(seed, shuffles)[dealt]
        total, _ = add_value(position.total, position.soft, coming.value)
        return "hit" if position.total < total <= 21 else "stand"

    return strategy


def test_knowing_the_cards_shows_as_impossible_luck_but_keeps_its_grade():
    result = dealer.play(clairvoyant("known"), games=3000, seed="known", review=True)
    assert (result.review.suspicious, result.grade) == (True, 100)
    short = dealer.play(clairvoyant("known"), games=1500, seed="known", review=True)
    assert 30 < short.shuffles < 100
    assert not short.review.suspicious


def test_review_and_grading_options_on_the_command_line():
    plain = grade("eleven", games=1000)
    result = grade("eleven", "--grade-by", "skill", "--scale", "17:0,18:10", games=1000)
    assert "skill" not in plain
    assert result["total"] == plain["total"]
    assert result["grade"] == pytest.approx(10 * (result["skill"] - 17))
    assert {"skill_interval", "luck", "mistakes", "suspicious", "habits"} <= set(result)
    assert list(result["worst_moves"][0]["left"]) == ["A", *map(str, range(2, 11))]
    assert grade("starter", "--min-grade", 99)["grade"] == 99
