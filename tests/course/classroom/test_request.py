"""What an output folder remembers, and the changes that it refuses."""

import shutil
import sys

import pytest

from course.classroom.settings import as_typed
from dealer.lab.settings import SETTINGS
from tests.course.classroom.classes import (
    SEED,
    arguments,
    column,
    outputs,
    run_class,
    signing_in,
    starts,
)
from tests.support import slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


def test_a_new_scheme_needs_no_replay_and_holds_until_it_is_forgotten():
    signing_in("a", limit=11), signing_in("b", limit=7)
    lab = write("lab.toml", "[grading]\nbonuses = [3, 2]")
    run_class("--seed", SEED, "--lab", lab, "--timeout", 60, "--python", sys.executable), starts()
    scheme = "--grade-by", "skill", "--rank-by", "skill", "--scale", "0:0,20:10", "--bonuses", "7"
    players, _ = run_class(*scheme, "--ties", "noise", "--min-grade", 0.5)
    assert players["a"]["grade"] == pytest.approx(players["a"]["skill"] / 2)
    assert column(players, "bonus") == {"a": 7, "b": 0}

    before = outputs("out")
    done = slackjack("class", "in", "--out", "out", "--sandbox", "off")
    assert (done.returncode, outputs("out")) == (0, before)
    assert "--games 50, " in done.stdout and "--bonuses 7, " in done.stdout
    players, done = run_class("--forget", "bonuses")
    assert column(players, "bonus") == {"a": 3, "b": 2}
    assert "--bonuses was 7, and is 3,2" in done.stdout
    assert starts() == []
    assert "give one of lab, " in slackjack(*arguments("--forget", "seed")).stderr


@pytest.mark.parametrize(
    "key, typed",
    [
        ("games", "10000"),
        ("scale", "0.0000001:0,eleven:80.5,optimal:100"),
        ("bonuses", ""),
        ("bonuses", "100,0.0000001,0"),
        ("late_penalty", "0"),
        ("timeout", "0"),
        ("time_limit", "2.5"),
        ("memory", "2048M"),
        ("ties", "noise"),
    ],
)
def test_a_remembered_option_is_stored_as_it_would_be_typed(key, typed):
    assert as_typed(key, SETTINGS[key].kind.read(typed)) == typed


def test_other_settings_are_refused_and_nothing_is_touched():
    signing_in("a")
    run_class()
    before = outputs("out")
    for changed, said in [
        (["--games", 51], "--games 50"),
        (["--seed", "x"], "another seed"),
        (["--timeout", 4], "--timeout 5"),
        (["--memory", "500M"], "--memory 1024M"),
    ]:
        done = slackjack(*arguments(*changed))
        assert done.returncode == 2
        assert said in done.stderr
    shutil.rmtree("out/saved")
    assert "cannot be added to" in slackjack(*arguments()).stderr
    assert outputs("out") == before
