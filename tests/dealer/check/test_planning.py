"""Steps 5a to 5c: their rows, the learned parts, the decisions, and the gap to perfect play."""

import re

import pytest

import player
from dealer.reports import as_text
from dealer.starters import lab_file, with_weights
from tests.dealer.planners import learner, planner, searcher
from tests.dealer.students import ADVANCED, ModuleSeat, checked, deciding, examined
from tests.support import in_process, needs_java, write

pytestmark = pytest.mark.usefixtures("solution")
GAMES = 250


def result_of(source, games=GAMES):
    return examined(ModuleSeat(source, "working"), games, **ADVANCED)


def said(result):
    return " ".join(as_text.checked(result, None, []).split())


def test_a_right_learner_holds_5a_and_5c_with_nothing_wrong():
    result = result_of(learner())
    found = result.check
    assert set(found.working.values()) == {"right"}
    assert (found.states["5a"], found.states["5c"], found.passes) == ("holds", "holds", True)
    assert found.learning.error == pytest.approx(found.learning.trained_error, abs=0.001)
    assert "beyond the handout" not in said(result)


def test_a_learned_search_may_also_hit_at_the_target():
    found = result_of(learner("if total < TARGET else", "if total <= TARGET else"), 1).check
    assert found.working["learned"] == "right"


@pytest.mark.parametrize(
    "name, states", [("search", ["open"] * 3), ("optimal", ["holds", "holds", "open"])]
)
def test_the_rows_of_step_5_go_by_the_moves(name, states):
    found = checked(getattr(player, name), 1000, **ADVANCED)
    assert [found.states[step] for step in ("5a", "5b", "5c")] == states
    assert found.passes


LEAF = "reward(total) + learned_value(counts)"
BEFORE_THE_DRAW = "[n + (value == cards[-1]) for value, n in enumerate(counts)]"
LEARNED_BUGS = {
    "before the last card was drawn": (LEAF, f"reward(total) + learned_value({BEFORE_THE_DRAW})"),
    "at the start of the search": (LEAF, "reward(total) + learned_value(START)"),
    "counts for nothing, where a card busts it": (LEAF, f"{LEAF} * (total <= TARGET)"),
    "charged AVERAGE once more": (LEAF, f"{LEAF} - AVERAGE"),
    "by step 4's search": (
        "max(standing, hit(cards))",
        "max(standing, search_after_hit(cards, counts))",
    ),
}


@pytest.mark.parametrize("pattern", LEARNED_BUGS)
def test_a_learned_search_is_tested_against_the_players_own_estimates(pattern):
    head = "    known: dict[Numbers, float] = {}"
    source = learner(*LEARNED_BUGS[pattern]).replace(head, f"    START = counts[:]\n{head}")
    found = result_of(source, 1).check
    assert (found.first_wrong, found.states["5c"]) == ("learned", "fails")
    assert pattern in found.wrong_number.pattern


def test_a_wrong_learned_search_is_explained_once():
    write("p.py", learner(*LEARNED_BUGS["charged AVERAGE once more"]))
    lab = write("lab.toml", lab_file(advanced=True))
    done = in_process("check", "p.py", "--lab", lab, "--games", 100, "--seed", "test")
    assert done.stdout.count("The learned search is wrong") == 1


def test_a_wrong_feature_is_shown_beside_the_trained_one():
    result = result_of(learner("counts[10] / 16", "counts[10] / 4"), 1)
    assert result.check.first_wrong == "features"
    assert "Index In learn.py In the player 10 0.6875 2.75 Its error" in said(result)


def test_features_that_differ_for_other_decks_are_found_by_the_error():
    found = result_of(learner("return [1, *", "return [1 + 9 * (sum(counts) < 20), *"), 1).check
    assert (found.working["features"], found.first_wrong) == ("right", "estimate")
    assert found.learning.error > found.learning.trained_error + 1


def test_features_that_were_trained_with_a_value_left_out_are_wrong():
    source = learner("counts[value] / 4 for", "counts[value - 1] / 4 for")
    result = result_of(re.sub(r"(?m)^TRAINED.*", "", source), 0)
    assert result.check.first_wrong == "features"
    assert "No feature changes with the count of 9." in said(result)


def test_a_player_that_was_never_trained_is_told_to_train():
    assert "Run `python learn.py my_player.py`" in said(result_of(with_weights(learner(), []), 0))


@needs_java
def test_a_division_of_ints_in_javas_features_is_found():
    write("Player.java", learner("16.0 : 4.0", "16 : 4", "java"))
    lab = write("lab.toml", lab_file(advanced=True))
    done = in_process("check", "Player.java", "--lab", lab, "--games", 5)
    assert done.returncode == 1
    assert "a division drops its fraction" in done.stdout
    assert re.search(r"features +WRONG", done.stdout)


STANDING = "> reward(hand_sum(hand)) + learned_value(left)"
EXACT = "> stand_value(cards, deck) + 1e-9"


@pytest.mark.parametrize(
    "step, old, new, pattern",
    [
        ("5c", STANDING, "> reward(hand_sum(hand))", "standing leaves out the value of the deck"),
        ("5c", STANDING, f"{STANDING} - AVERAGE", "standing is charged AVERAGE"),
        ("5c", "return learned_search(", "return search_after_hit(", "the hit is step 4's search"),
        ("5a", EXACT, "> reward(hand_sum(hand))", "bare reward"),
        ("5a", EXACT, "< stand_value(cards, deck)", "wrong way round"),
        ("5a", EXACT, "> stand_value(cards, deck) + AVERAGE", "the hit is charged AVERAGE"),
    ],
)
def test_a_wrong_comparison_is_named_and_laid_to_should_hit(step, old, new, pattern):
    result = result_of((learner if step == "5c" else planner)(old, new))
    found = result.check
    assert (found.first_wrong, found.states[step], found.passes) == ("move", "fails", False)
    assert pattern in found.simplest.pattern
    assert "Open should_hit." in said(result)


PLANS = "    if sum(left) <= LAST_CARDS:"


@pytest.mark.parametrize(
    "shortcut, pattern",
    [
        ("    if hand_sum(hand) <= 11: return True\n", "it always hits on a sum of"),
        ("    if hand_sum(hand) in (12, 13): return False\n", "stands on a sum of 12 to 13"),
        (
            "    if sum(left) == 5: return search_after_hit(hand, left) > reward(hand_sum(hand))\n",
            "as step 4 does with 5 cards left",
        ),
    ],
)
def test_a_shortcut_before_the_plan_is_named_with_where_it_is_taken(shortcut, pattern):
    assert pattern in result_of(planner(PLANS, shortcut + PLANS), 2500).check.last_cards.pattern


@pytest.mark.parametrize(
    "old, new, pattern",
    [
        (EXACT, f"{STANDING} - AVERAGE", "standing takes the deck's learned value"),
        (
            PLANS,
            f"{PLANS} return learned_search(hand, left) {STANDING}\n    if False:",
            "decides them by the learned search",
        ),
    ],
)
def test_a_learned_number_in_place_of_an_exact_one_is_named(old, new, pattern):
    assert pattern in result_of(learner(old, new), 600).check.last_cards.pattern


def test_wrong_moves_of_one_kind_are_summed_up():
    rule = "return hand_sum(hand) < 12 or search_after_hit(hand, left) > hand_sum(hand)"
    source = searcher(more=deciding(rule))
    assert "Each of the wrong moves is a hit on soft 21." in said(result_of(source))


def test_a_good_plan_does_not_hide_a_search_that_is_never_used():
    source = planner(" or search_after_hit(hand, left) > standing", "")
    found = result_of(source, 2500).check
    assert (found.states["4"], found.states["5a"]) == ("outscores", "holds")
    assert (found.first_wrong, found.simplest.step, found.passes) == ("move", "4", False)


def test_the_gap_in_grade_points_adds_up_to_what_the_grade_lacks():
    run = write("p.py", planner()), "--lab", write("lab.toml", lab_file(advanced=True))
    text = in_process("grade", *run, "--games", 600, "--seed", "test").stdout
    grade = float(re.search(r"Grade +([0-9.]+)", text)[1])
    points = [float(each) for each in re.findall(r"[0-9]+ to [0-9]+ +([0-9.]+) ", text)]
    assert len(points) == 4
    assert points[0] == 0
    assert grade + sum(points) == pytest.approx(100, abs=0.03)
