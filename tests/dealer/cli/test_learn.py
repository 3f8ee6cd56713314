"""What a student sees on running learn.py, with right functions and with wrong ones."""

import re
from pathlib import Path

import pytest

from course.assignment.solutions import learn_solution
from dealer import training
from dealer.deck import shuffled_deck
from dealer.loop import play
from dealer.seats.local import StrategySeat
from dealer.starters import LEARN, STARTERS, lab_file, template, with_weights
from dealer.table import Table
from player import lookahead
from tests.dealer.planners import changed
from tests.support import ADVANCED_RULES, OTHER_RULES, in_process, visit, write

FEATURES = "return [1, *(counts[value] / 4 for value in range(1, 10)), counts[10] / 16]"
ONE_BY_ONE = """
def td_update(weights, before, reward, after, step_size):
    for at in range(len(weights)):
        error = reward + sum(w * (new - old) for w, old, new in zip(weights, before, after))
        weights[at] += step_size * error * before[at]
    return weights
"""


def learn(old="", new="", *arguments, code=1, source=None):
    """Run the solution with one change, and with seeded dice."""
    source = changed(source or learn_solution(), old, new).replace("500_000", "40_000")
    write("lab.toml", lab_file(advanced=True).replace("games = 10000", "games = 300"))
    file = write(LEARN, source.replace("SEED = None", "SEED = 1"))
    done = in_process("learn", file, *arguments, "--lab", "lab.toml")
    assert done.returncode == code, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


def starter(language):
    return write(STARTERS[language], template(STARTERS[language], ADVANCED_RULES, average=25))


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("(reward + change)", "reward", "an estimate before [9] [7] WRONG"),
        ("(new - old)", "(0 - old)", "before [7] [7] right an estimate after [7] [11] WRONG"),
        ("step * feature", "step", "a larger feature [3] [1] WRONG"),
        ("if __name__", f"{ONE_BY_ONE}\nif __name__", "two weights [4, 2.75] [4, 3.5] WRONG"),
        ("return [weight +", "[weight +", "a reward alone None [5] WRONG"),
        ("(reward + change)", "reword", "in td_update step = step_size * reword"),
        ("(reward + change)", "(reward +)", "SyntaxError"),
        ("def td_update", "def update", "must define td_update"),
        (FEATURES, "raise NotImplementedError", "Write features in learn.py"),
        (FEATURES, "return [c for c in counts if c]", "the same length for every deck"),
        (FEATURES, "return sum(counts)", "must return a list of numbers"),
        (FEATURES, "return [0]", "no better than zeros"),
        ("HANDS = 500_000", "HANDS = 0", "must be numbers above 0"),
        ("STEP_SIZE = 0.003", "STEP_SIZE = 1e300", "The learning diverged"),
    ],
)
def test_a_mistake_is_shown_and_nothing_is_saved(old, new, said):
    player = starter("python")
    before = player.read_bytes()
    output = learn(old, new, player)
    assert said in output
    assert "dealer" not in output  # A traceback has only the student's lines.
    assert player.read_bytes() == before


def test_the_file_as_handed_out_says_what_to_write():
    assert "Write td_update in learn.py" in learn(source=template(LEARN))


def test_the_handouts_large_step_size_is_seen_to_diverge(browser):
    assert "Divide STEP_SIZE by 10" in learn("STEP_SIZE = 0.003", "STEP_SIZE = 3")
    page = visit(browser, "learning_curve.html")
    heights = re.findall(r",(\S+)", page.get_attribute(".line", "points"))
    assert float(heights[0]) > 0 > float(heights[-1])  # It leaves by the top.


def test_the_weights_are_saved_and_the_rest_of_the_file_is_kept():
    player = starter("python")
    before = b"# caf\xe9\r\n" + player.read_bytes().replace(b"\n", b"\r\n")
    said = learn("", "", write(player, before), code=0)
    assert re.sub(rb"(?<=float\] = \[)[-0-9.e, ]+", b"", player.read_bytes()) == before

    names = {"__name__": "player"}
    exec(player.read_text("latin-1"), names)
    assert f"reached an error of {names['TRAINED'][0]:.2f}." in said
    assert len(names["WEIGHTS"]) == len(names["TRAINED"][1:]) == 11


def errors(old="", new=""):
    """The error that training reached, and the least that the features allow."""
    found = re.search(r"error of (\S+)\. The least .* is (\S+)\. That", learn(old, new, code=0))
    return tuple(map(float, found.groups()))


def test_a_seed_repeats_the_training_and_the_least_error_has_no_luck_in_it():
    reached, least = errors()
    assert errors() == (reached, least)
    other_reached, other_least = errors("SEED = None", "SEED = 2")
    assert other_reached != reached > least == other_least


def test_the_least_error_shows_whether_a_feature_helps():
    _, least = errors()
    _, with_a_copy = errors("/ 16]", "/ 16, counts[1] / 8]")
    _, with_a_product = errors("/ 16]", "/ 16, counts[1] * counts[10] / (4 * sum(counts))]")
    assert with_a_product < least == with_a_copy


@pytest.mark.parametrize(
    "before, after",
    [
        ("WEIGHTS = [\n  1,\n  2,\n]  # [x]", "WEIGHTS = [0.5, -3]  # [x]"),
        ("\tdouble[] WEIGHTS = new double[] {1};", "\tdouble[] WEIGHTS = new double[] {0.5, -3};"),
        (
            "# WEIGHTS = [1]\nif WEIGHTS == []: x = [2]",
            "# WEIGHTS = [1]\nif WEIGHTS == []: x = [2]",
        ),
        ("WEIGHTS[0] = row[1]\nWEIGHTS = rows[2]", "WEIGHTS[0] = row[1]\nWEIGHTS = rows[2]"),
    ],
)
def test_only_the_statement_that_lists_the_weights_is_changed(before, after):
    assert with_weights(before, [0.5, -3]) == after


def test_a_player_without_weights_is_refused_before_the_training():
    assert "exactly one line that sets WEIGHTS" in learn("", "", write("p.py", "pass"), code=2)
    assert not Path("learning_curve.html").exists()


def test_the_simulation_deals_and_plays_as_the_table_does_for_step_3b():
    games = list(play(Table("s", 300, OTHER_RULES), StrategySeat(lookahead)).deal_again())
    shuffles = iter(range(1, 300))

    class Dice:
        def shuffle(self, values):
            values[:] = [card.value for card in shuffled_deck("s", next(shuffles))]

    seen = []
    learner = training.Learner(list, lambda *given: seen.append(given) or given[0], 299, 1)
    list(training.train(learner, OTHER_RULES, 10, Dice()))
    for (_, before, reward, after, _), game, following in zip(seen, games, games[1:], strict=False):
        assert reward == game.reward - 10
        assert sum(before) == sum(game.decisions[0][0].left) + 1
        ends = following.shuffle > game.shuffle
        assert sum(after) == (0 if ends else sum(following.decisions[0][0].left) + 1)
    assert len(seen) == 299
