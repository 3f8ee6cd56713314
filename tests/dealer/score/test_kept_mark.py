"""Step 4's mark is kept for a poor plan only above a floor, and whoever gets it is told so."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import player
from dealer.examiner import Examiner
from dealer.lab.settings import Lab, LabFile
from dealer.loop import play
from dealer.reports import as_html, as_text
from dealer.reports.words import mark_that_counts, points
from dealer.score.marks import score_of
from dealer.starters import lab_file
from tests.dealer.planners import searcher
from tests.dealer.students import ModuleSeat, answers_of, summing

pytestmark = pytest.mark.usefixtures("solution")
GAMES = 150
LAB = replace(LabFile("lab.toml", lab_file(advanced=True)).over(Lab()), games=GAMES)
SLIPS = {
    "none": "",
    "sum": summing("sum(cards)"),
    "left": "\ndef track_values(value): left[value] -= value != 1\n",
    "untracked": "\ndef track_values(value): pass\n",
    "pays": "\nBUST = -1\n",
}


class Overruled(ModuleSeat):
    """Reports a starter's working, and makes the moves of a strategy."""

    def __init__(self, source, strategy):
        super().__init__(f"{source}\ndef should_hit(): return True\n", "working")
        self._strategy = strategy

    def ask(self, messages):
        super().ask(messages)
        return self._strategy(self._table.position)


@cache
def answers_with(slip):
    return answers_of(searcher(more=SLIPS[slip]), Examiner(LAB).questions("asked"))


def graded(strategy, slip="none", seed="floor"):
    examiner = Examiner(LAB)
    record = play(examiner.table(seed), Overruled(searcher(more=SLIPS[slip]), strategy))
    return examiner.result("p.py", replace(record, answers=answers_with(slip)))


def hits_up_to(hard, soft):
    return lambda at: "hit" if at.total <= (soft if at.soft else hard) else "stand"


@settings(max_examples=30)
@given(
    name=st.sampled_from(["aces", "safe", "lookahead", "search", "optimal"]),
    limits=st.tuples(st.integers(0, 21), st.integers(0, 21)),
    chance=st.sampled_from([0, 0.02, 0.1, 0.3, 1]),
    slip=st.just("none") | st.sampled_from(list(SLIPS)),
    seed=st.sampled_from("abc"),
)
@example(name="search", limits=(21, 21), chance=1, slip="none", seed="a")
@example(name="search", limits=(11, 11), chance=0.1, slip="none", seed="a")
def test_no_player_that_scores_under_step_3a_gets_a_later_steps_mark(
    name, limits, chance, slip, seed
):
    dice = Random(0)

    def strategy(at):
        return (hits_up_to(*limits) if dice.random() < chance else getattr(player, name))(at)

    result = graded(strategy, slip, seed)
    floor = score_of(Examiner(LAB).answers(seed), "skill", "safe", seed, GAMES)
    play_grade = result.scheme.grade(result.review.skill)
    if result.review.skill < floor - 1e-9:
        assert result.grade < 80
        assert not {"3b", "4"} & set(result.check.earned)
    elif slip == "none":
        assert result.grade >= 90
    if slip != "none":
        assert not result.check.kept_by_answers
    assert (result.grade > play_grade) == bool(mark_that_counts(result))


def test_a_player_that_busts_every_hand_holds_nothing_for_its_right_functions():
    result = graded(lambda _: "hit")
    assert (result.grade, result.check.earned) == (0, ())


def test_the_student_is_told_that_the_mark_counts_and_what_the_play_would_earn():
    result = graded(player.safe)
    play_grade = points(result.scheme.grade(result.review.skill))
    assert (result.grade, result.check.states["4"]) == (90, "fails")
    for view in as_text.full(result), as_html.run_page(result):
        assert f"play alone would earn {play_grade}." in " ".join(view.split())


def test_a_step_that_is_only_outscored_is_not_said_to_hold():
    result = graded(hits_up_to(11, 20), "untracked", seed="b")
    assert result.check.states["3a"] != "holds"
    assert "3a  holds" not in as_text.full(result)
