"""What an output folder remembers, and the changes that it refuses."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from course.classroom.folder.settings import as_typed
from dealer.lab.settings import SETTINGS
from tests.course.classroom.classes import (
    SEED,
    arguments,
    column,
    outputs,
    run_class,
    signing_in,
    starts,
    text,
    without_code,
)
from tests.support import BIN, in_process, slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


def test_a_new_scheme_needs_no_replay_and_holds_until_it_is_forgotten():
    signing_in("a", limit=11)
    signing_in("b", limit=12)
    lab = write("lab.toml", "[grading]\nbonuses = [3, 2]")
    run_class("--seed", SEED, "--lab", lab, "--timeout", 60, "--python", sys.executable)
    starts()
    scheme = "--grade-by", "skill", "--rank-by", "skill", "--scale", "0:0,20:10", "--bonuses", "7"
    players, done = run_class(*scheme, "--ties", "noise", "--min-grade", 0.5)
    assert "--ties was exact, and is noise" in done.stdout
    assert players["a"]["grade"] == pytest.approx(players["a"]["skill"] / 2)
    assert column(players, "bonus") == {"a": 7, "b": 0}

    before = outputs("out")
    done = in_process("class", "in", "--out", "out", "--sandbox", "off")
    assert (done.returncode, outputs("out")) == (0, before)
    assert "--games 50, " in done.stdout and "--bonuses 7, " in done.stdout
    players, done = run_class("--forget", "bonuses")
    assert column(players, "bonus") == {"a": 3, "b": 2}
    assert "--bonuses was 7, and is 3,2" in done.stdout
    assert starts() == []
    assert "give one of lab, " in in_process(*arguments("--forget", "seed")).stderr


def test_a_lab_file_that_is_newer_than_an_option_wins_over_it():
    without_code("a")

    def bonuses(*given):
        run_class(*given)
        return json.loads(text("out/results.json"))["scheme"]["bonuses"]

    lab = write("lab.toml", "[grading]\nbonuses = [3]")
    assert bonuses("--lab", lab, "--bonuses", 7, "--min-grade", 1) == bonuses() == [7]
    write(lab, 'title = "L4"\n[grading]\nbonuses = [3]')
    assert bonuses() == [7]
    assert bonuses("--lab", lab) == bonuses() == [3]
    assert bonuses("--bonuses", 7) == [7]
    write(lab, "[grading]\nbonuses = [4]")
    assert bonuses() == [4]
    assert "--min-grade 1" in run_class()[1].stdout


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


@pytest.mark.parametrize(
    "option, content, said",
    [("adjust", "Student,Grade\na,95\n", "Grade 95"), ("lab", 'title = "L4" # 9\n', "L4 feedback")],
)
def test_a_damaged_copy_of_a_file_that_is_gone_is_not_trusted(option, content, said):
    without_code("a")
    run_class(f"--{option}", write("given", content))
    os.remove("given")
    assert "the folder's copy of it was used" in run_class()[1].stdout
    assert said in text("out/feedback/a.txt")
    (copy,) = Path("out/saved/given").iterdir()
    write(copy, content[:-2])
    done = in_process(*arguments())
    assert (done.returncode, f"is damaged. Give --{option} again" in done.stderr) == (2, True)


def test_a_remembered_file_is_said_to_be_edited_only_if_it_was():
    without_code("a")
    run_class("--lab", write("lab.toml", 'title = "L4"'.encode("utf-16")))
    assert "has been edited" not in run_class()[1].stdout
    write("lab.toml", 'title = "L5"')
    assert "has been edited" in run_class()[1].stdout
    assert "L5 feedback" in text("out/feedback/a.txt")


def test_without_a_sandbox_nothing_is_run():
    signing_in("a")
    done = slackjack("class", "in", "--out", "out", env={**os.environ, "PATH": str(BIN)})
    assert (done.returncode, "--sandbox off" in done.stderr) == (2, True)
    assert (starts(), os.path.exists("out")) == ([], False)


def test_nothing_is_run_on_practice_cards_or_without_a_promised_package():
    signing_in("a")
    lab = write("lab.toml", 'packages = ["No-Such.package>=2", "click"]')
    for given, said in [
        (["--seed", "practice-2"], "Leave out --seed"),
        (["--lab", lab], "the lab allows No-Such.package, which"),
    ]:
        done = in_process(*arguments(*given))
        assert (done.returncode, said in done.stderr, starts()) == (2, True, [])
    os.remove("in/a.sh")
    without_code("a")
    run_class()  # Neither mistake is remembered.


def test_other_settings_are_refused_and_nothing_is_touched():
    without_code("a")
    run_class()
    before = outputs("out")
    for changed, said in [
        (["--games", 51], "--games 50"),
        (["--seed", "x"], "another seed"),
        (["--timeout", 4], "--timeout 5"),
        (["--memory", "500M"], "--memory 1024M"),
    ]:
        done = in_process(*arguments(*changed))
        assert done.returncode == 2
        assert said in done.stderr
    shutil.rmtree("out/saved")
    assert "cannot be added to" in in_process(*arguments()).stderr
    assert outputs("out") == before
