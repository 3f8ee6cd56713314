"""Scales that name players: who earns a step's mark, and who does not."""

from dataclasses import replace
from itertools import pairwise

import pytest

import dealer
import player
from dealer import built_ins
from dealer.examiner import Examiner
from dealer.lab.kinds import SCALE
from dealer.lab.settings import Lab
from dealer.lab.steps import STEP_OF_PLAYER
from dealer.loop import play
from dealer.reports.words import mark_that_counts
from dealer.score.marks import LAB_AVERAGES, step_marks
from dealer.seats.local import StrategySeat
from protocol.expectation import gain
from protocol.rules import LAB_RULES, Rules
from tests.dealer.students import checked
from tests.support import EXACT, OTHER_RULES

NAMED = SCALE.read("starter:60,eleven:80,aces:88,lookahead:100")
FEW_STEPS = Rules(target=15, shuffle_at=170)
pytestmark = pytest.mark.usefixtures("solution")


def graded(strategy, seed, **settings):
    examiner = Examiner(replace(Lab(scale=NAMED, games=1000), **settings))
    return examiner.result("p", play(examiner.table(seed), StrategySeat(strategy)))


def hits_up_to(hard, soft):
    return lambda at: "hit" if at.total <= (soft if at.soft else hard) else "stand"


def test_the_marks_are_placed_from_the_labs_exact_averages():
    assert {name: EXACT[name] for name in LAB_AVERAGES} == LAB_AVERAGES


@pytest.mark.parametrize("rules", [LAB_RULES, OTHER_RULES], ids=str)
@pytest.mark.parametrize("games", [3, 1000])
def test_a_named_mark_is_that_players_grade_on_every_seed(rules, games):
    for seed in "abc":
        for name, mark in NAMED:
            earned = graded(getattr(player, name), seed, rules=rules, games=games).grade
            assert earned == mark if games > 3 else earned >= mark


def test_between_named_marks_the_grade_goes_by_skill():
    result = graded(player.safe, "between")
    aces, lookahead = (
        dealer.play(built_ins.strategy(name), games=1000, seed="between", review=True).review.skill
        for name in ("aces", "lookahead")
    )
    assert result.grade == pytest.approx(
        88 + 12 * (result.review.skill - aces) / (lookahead - aces)
    )


def test_a_step_that_holds_earns_its_mark_even_with_a_lower_score():
    result = graded(hits_up_to(11, 16), "floor")
    assert result.scheme.grade(result.review.skill) < result.grade == 88
    assert "Step 2's mark of 88 counts" in mark_that_counts(result)


@pytest.mark.parametrize("limit", [13, 16, 20, 21])
def test_reckless_play_holds_no_step_and_gets_what_its_skill_earns(limit):
    result = graded(hits_up_to(limit, limit), "reckless", games=3000)
    assert result.check.reached == ()
    assert result.grade == result.scheme.grade(result.review.skill) < 80


HONEST = {
    "step 1": (hits_up_to(11, 11), 80),
    **{f"step 2, to soft {soft}": (hits_up_to(11, soft), 88) for soft in range(16, 21)},
    "step 3a": (player.safe, 88),
    "step 3b, hitting on a tie": (lambda at: "hit" if gain(at) >= 0 else "stand", 100),
    "a search": (player.search, 100),
}


@pytest.mark.parametrize("way", HONEST)
def test_every_honest_way_to_write_a_step_keeps_its_mark(way):
    strategy, mark = HONEST[way]
    assert all(graded(strategy, seed).grade >= mark for seed in "abc")


@pytest.mark.parametrize("rules", [LAB_RULES, OTHER_RULES, FEW_STEPS], ids=str)
def test_the_player_before_a_step_does_not_get_its_mark(rules):
    ladder = built_ins.LADDER[:-2]
    scale = tuple((name, 10 * place) for place, name in enumerate(ladder))
    marked = dict(step_marks(Lab(rules=rules, scale=scale)))
    assert "1" in marked
    for before, name in pairwise(ladder):
        if STEP_OF_PLAYER[name] in marked:
            found = checked(built_ins.strategy(before), 5000, rules)
            assert STEP_OF_PLAYER[name] not in found.reached


def test_a_step_that_is_free_does_not_raise_the_grade_of_the_step_before():
    assert graded(player.eleven, "free", rules=FEW_STEPS).grade == 80
