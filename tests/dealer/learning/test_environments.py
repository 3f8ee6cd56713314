import json
import re
import shutil
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

from dealer import loop
from dealer.deck import shuffled_deck
from dealer.learning.vector import TablesEnv
from dealer.seats.local import StrategySeat
from dealer.table import Table
from protocol.rules import LAB_RULES, Rules
from tests.dealer.planners import changed
from tests.manual import blocks, shell
from tests.support import (
    EXACT,
    OTHER_EXACT,
    OTHER_LAB,
    OTHER_RULES,
    execute,
    grade,
    in_process,
    write,
)

PAGE = "docs/learning.md"
SUM = "dealer.learning:Slackjack-v0"
DECK = "dealer.learning:SlackjackDeck-v0"
CORNER = Rules(15, 100, -100, 170)
both = pytest.mark.parametrize("name", [SUM, DECK])
any_rules = pytest.mark.parametrize(
    "rules", [LAB_RULES, OTHER_RULES, CORNER], ids=["lab", "other", "corner"]
)


@both
@any_rules
def test_gymnasiums_checker_has_no_complaint(name, rules):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name, rules=rules).unwrapped)


@both
@any_rules
def test_a_seeded_reset_starts_the_run_that_the_dealer_deals(name, rules):
    asked = []

    def reckless(position):
        return "hit" if position.total < rules.target - 3 else "stand"

    def watched(position):
        asked.append(position)
        return reckless(position)

    table = Table("7", 300, rules)
    loop.play(table, StrategySeat(watched))
    env = gymnasium.make(name, rules=rules)
    env.reset(seed=1)
    env.step(1)
    positions = iter(asked)
    rewards = []
    for game in range(300):
        seen, _ = env.reset(seed=None if game else 7)
        over = False
        while not over:
            position = next(positions)
            assert env.unwrapped.position == position
            counts = position.left[1:] if name == DECK else ()
            assert tuple(seen) == (position.total, position.soft, *counts)
            seen, reward, over, truncated, _ = env.step(int(reckless(position) == "hit"))
            assert seen in env.observation_space
            assert not truncated
            assert reward == (rules.reward(seen[0]) if over else 0)
        rewards.append(reward)
        if name == DECK:  # The last observation gives away nothing of the next hand.
            assert seen[2:].sum() == sum(position.left) - (seen[0] > rules.target)
    assert sum(rewards) == table.total
    assert rules.bust in rewards


def test_a_reset_in_mid_hand_puts_the_hand_aside():
    env = gymnasium.make(DECK)
    assert [env.reset(seed=seed)[0][2:].sum() for seed in (0, None, None, 0)] == [51, 50, 49, 51]


def test_unseeded_runs_differ():
    def first_cards():
        env = gymnasium.make(SUM)
        return [env.reset()[0] for _ in range(30)]

    assert first_cards() != first_cards()


def test_a_hand_as_text(capsys):
    assert [card.rank for card in shuffled_deck("83", 1)[:2]] == ["A", "K"]
    lines = ["A (sum 11, soft): hit or stand?", "A K (sum 21, soft): hit or stand?"]
    lines.append("A K (sum 21, soft): reward 42")
    for mode in "ansi", "human":
        env = gymnasium.make(SUM, render_mode=mode)
        env.reset(seed=83)
        for action, line in zip((None, 1, 0), lines, strict=True):
            if action is not None:
                env.step(action)
            assert (
                env.render() + "\n" if mode == "ansi" else capsys.readouterr().out
            ) == line + "\n"


def test_misuse_gets_a_clear_error():
    one = gymnasium.make(SUM)
    many = gymnasium.make_vec(SUM, 2)
    with pytest.raises(ResetNeeded):
        many.step([0, 0])
    with pytest.raises(ResetNeeded, match="reset_mask"):
        many.reset(options={"reset_mask": np.array([True, False])})
    one.reset()
    many.reset()
    for mask in [True], [0, 1]:
        with pytest.raises(ValueError, match="reset_mask must be 2 booleans"):
            many.reset(options={"reset_mask": np.array(mask)})
    for env, action in (one, "hit"), (one, 2), (one, [1]), (many, [1]), (many, [0, -1]), (many, 1):
        with pytest.raises(ValueError, match=r"0 \(stand\) or 1 \(hit\)"):
            env.step(action)
    one.step(np.array(0))
    with pytest.raises(ResetNeeded):
        one.step(0)
    for make in gymnasium.make, gymnasium.make_vec:
        with pytest.raises(ValueError, match=r"dealer\.Rules"):
            make(SUM, rules={"target": 19})
    with pytest.raises(ValueError, match="num_envs"):
        gymnasium.make_vec(SUM, 0)
    with pytest.raises(ValueError, match="max_episode_steps"):
        gymnasium.make_vec(SUM, 2, max_episode_steps=0)


def test_asking_for_pictures_as_stable_baselines_does_is_only_a_warning():
    with pytest.warns(UserWarning, match="rgb_array"):
        env = gymnasium.make(DECK, render_mode="rgb_array")
    assert env.reset()[0] in env.observation_space


@pytest.mark.parametrize(
    "rules, steps", [(LAB_RULES, None), (OTHER_RULES, 2), (CORNER, -1), (LAB_RULES, 1)]
)
@both
def test_the_vector_tables_play_as_the_table_does_on_the_same_cards(name, rules, steps):
    shuffles = [0] * 5

    class SameCards(TablesEnv):
        def _shuffle(self, tables):
            super()._shuffle(tables)
            for n in tables:
                shuffles[n] += 1
                self._cards[n] = [card.value for card in shuffled_deck(str(n), shuffles[n])]

    options = {"rules": rules, "render_mode": "ansi", "max_episode_steps": steps}
    ours = SameCards(name == DECK, 5, **options)
    tables = gymnasium.make_vec(name, 5, "sync", **options)
    assert type(gymnasium.make_vec(name, 5, disable_env_checker=True, **options)) is TablesEnv
    assert ours.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    assert (ours.observation_space, ours.action_space) == (
        tables.observation_space,
        tables.action_space,
    )
    got = [ours.reset(seed=0)]
    expected = [tables.reset(seed=0)]
    for step, actions in enumerate(np.random.default_rng(0).random((400, 5)) < 0.7, start=1):
        for env, outcomes in (ours, got), (tables, expected):
            if step % 97 == 0:
                outcomes.append(env.reset())
            elif step % 7 == 0 and actions.any():
                outcomes.append(env.reset(options={"reset_mask": actions}))
            else:
                outcomes.append(env.step(actions.astype(int)))
        assert got[-1][0] in ours.observation_space
        assert ours.render() == tuple(re.sub("[JQK]", "10", line) for line in tables.render())
    np.testing.assert_equal(got, expected)  # At the end, to catch an array that is used again.
    assert min(shuffles) > 5


@both
def test_a_seed_repeats_a_vector_run_and_each_table_has_its_own_cards(name):
    env = gymnasium.make_vec(name, 64)

    def run(seed):
        return np.array([env.reset(seed=seed)[0], *(env.step([1] * 64)[0] for _ in range(99))])

    first = run(3)
    assert np.array_equal(first, run(3))
    assert not np.array_equal(first, run(4))
    assert len(np.unique(first[:, 0] if name == SUM else first[:, :, 0], axis=1).T) == 64


def test_a_seed_with_a_mask_gives_fresh_decks_to_those_tables_alone():
    env = gymnasium.make_vec(DECK, 2)
    env.reset(seed=1)
    before = env.step([1, 1])[0]
    after, _ = env.reset(seed=2, options={"reset_mask": np.array([True, False])})
    assert after[0, 2:].sum() == 51
    assert np.array_equal(after[1], before[1])


@pytest.mark.parametrize("rules, exact", [(LAB_RULES, EXACT), (OTHER_RULES, OTHER_EXACT)])
@pytest.mark.parametrize("name, strategy", [(SUM, "aces"), (DECK, "lookahead")])
def test_the_vector_tables_give_the_exact_averages(name, strategy, rules, exact):
    gains = np.zeros((rules.target + 11, 2, 10))
    for (total, soft), each in rules.gains.items():
        gains[total, int(soft)] = each[1:]

    def hits(seen):
        if strategy == "aces":
            return seen[0] <= rules.target - np.where(seen[1], 3, 10)
        return (gains[tuple(seen[:, :2].astype(int).T)] * seen[:, 2:]).sum(axis=1) > 0

    env = gymnasium.make_vec(name, 1024, rules=rules)
    seen, _ = env.reset(seed=0)
    total = hands = 0
    for _ in range(4000):
        seen, rewards, over, _, _ = env.step(hits(seen))
        total = total + rewards.sum()
        hands = hands + over.sum()
    assert total / hands == pytest.approx(exact[strategy], abs=0.04)  # Four standard errors.


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    """A folder as a student has it after the manual's first commands."""
    folder = tmp_path_factory.mktemp("learner")
    [commands] = [text for language, text in blocks(PAGE) if language == "sh"]
    for command in commands.splitlines():
        shell(command, cwd=folder)
    return folder


def graded_in_a_class(folder, *options):
    shutil.copytree(folder, "class/ada")
    run = "--out", "out", "--json", "--seed", 1, "--games", 2000
    done = in_process("class", "class", *run, *options)
    [row] = json.loads(done.stdout)["players"]
    assert (row["status"], row["warnings"]) == ("ok", [])
    return row


def test_the_learner_passes_a_class_as_it_is(learner):
    assert graded_in_a_class(learner)["skill"] >= 17.9
    assert re.search(r"reward is 1[78]\.\d\d after", (learner / "learning_curve.html").read_text())


def test_the_learners_player_needs_only_its_table_and_the_standard_library(learner):
    shutil.copy(learner / "my_player.py", ".")
    bare = "--", sys.executable, "-I", "-S", "my_player.py"
    assert "q_table.json is missing" in in_process("grade", *bare).stderr
    shutil.copy(learner / "q_table.json", ".")
    assert grade(*bare)["status"] == "ok"
    assert "trained for" in in_process("grade", "--lab", write("lab.toml", OTHER_LAB), *bare).stderr


def edit(path, *changes):
    source = Path(path).read_text()
    for old, new in changes:
        source = changed(source, old, new)
    write(path, source)


def test_the_learner_follows_other_rules_beside_files_named_as_libraries_are(tmp_path, monkeypatch):
    lab = write(tmp_path / "lab.toml", OTHER_LAB)
    folder = tmp_path / "learner"
    folder.mkdir()
    with monkeypatch.context() as patch:
        patch.chdir(folder)
        in_process("new", "learner", "--lab", lab)
    seeded = ("default_rng()", "default_rng(0)"), ("env.reset()", "env.reset(seed=0)")
    edit(folder / "train.py", ("2**14", "2**10"), ('"practice"', "1, games=10"), *seeded)
    names = "dealer", "player", "protocol", "random", "numpy", "json"
    namesakes = [write(folder / f"{name}.py", "raise SystemExit(1)") for name in names]
    execute(sys.executable, "train.py", cwd=folder, check=True)
    for path in namesakes:
        path.unlink()
    # Well above `aces`, which was made for the lab's rewards.
    assert graded_in_a_class(folder, "--lab", lab)["skill"] > OTHER_EXACT["aces"] + 0.3


@pytest.mark.parametrize("name", ["train.py", "my_player.py"])
def test_new_learner_writes_nothing_if_a_file_is_in_the_way(name):
    write(name, "mine")
    done = in_process("new", "learner")
    assert done.returncode == 2
    assert f"{name} exists already" in done.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {name: "mine"}


def test_the_manuals_examples(learner):
    shutil.copy(learner / "train.py", ".")
    # Its training goes on from the table that is already learned, and so can be short.
    learned = json.loads((learner / "q_table.json").read_text())["q"]
    edit(
        "train.py",
        ("np.zeros((TARGET + 11, 2, 2))", f"np.array({learned})"),
        ("np.zeros(q.shape)", "np.full(q.shape, 1e6)"),
        ("2**14", "2"),
    )
    examples = [text for language, text in blocks(PAGE) if language == "python"]
    assert len(examples) == 3
    execute(sys.executable, "-c", "\n".join(examples), check=True)
