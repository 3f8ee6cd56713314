"""Class folders in each stored format. The samples were written by releases: never redo them."""

import json
import os
import shutil
from pathlib import Path

import pytest

from course.classroom.formats import DAMAGED, record_from_json
from course.classroom.old_formats import result_from_format_1
from dealer.home import ROOT
from tests.course.classroom.classes import (
    STANDS,
    arguments,
    asked,
    rows,
    run_class,
    stands_at,
    text,
    without_code,
)
from tests.support import in_process, write

pytestmark = pytest.mark.usefixtures("solution")


def opened(folder):
    """Copy a sample into the current folder, and return the rows that it stored."""
    shutil.copytree(ROOT / "tests/course/classroom" / folder, ".", dirs_exist_ok=True)
    return json.loads(text("out/results.json"))["players"]


def saved_run(folder, key):
    runs = (json.loads(text(path)) for path in (ROOT / folder).glob("out/saved/*.json"))
    return next(run for run in runs if run.get("key") == key)


@pytest.mark.parametrize("wrong", ["text", [1], {"a": 1}, float("nan")])
def test_a_stored_value_of_the_wrong_type_is_damage(wrong):
    result = saved_run("tests/course/classroom/format_1", "stands")["result"]
    record = saved_run("tests/course/classroom/format_2", "canvas/11")["record"]
    latest = saved_run("tests/course/classroom/format_3", "canvas/12")["record"]
    stored = (result_from_format_1, result), (record_from_json, record), (record_from_json, latest)
    for read, data in stored:
        assert read(data)
        free = {"format", "player", "seed", "error"} if wrong == "text" else {"format"}
        for key in data.keys() - free:
            with pytest.raises(DAMAGED):
                read(data | {key: wrong})


@pytest.mark.parametrize(
    "folder, old, new, said",
    [
        ("format_1", '"games": 1000', '"games": "1000"', "is damaged"),
        ("format_1", '"timeout": 5.0', '"timeout": []', "is damaged"),
        ("format_1", '"format": 1', '"format": 99', "newer Slackjack"),
        ("format_2", '"late_penalty": 5.0', '"late_penalty": "much"', "is damaged"),
        ("format_3", '"games": "300"', '"colour": "1"', "is damaged"),
        ("format_3", '"entry": null', '"entry": 7', "is damaged"),
    ],
)
def test_stored_settings_that_cannot_be_used(folder, old, new, said):
    opened(folder)
    write("out/saved/class.json", text("out/saved/class.json").replace(old, new))
    done = in_process(*arguments(games=1000))
    assert (done.returncode, said in done.stderr) == (2, True)


def test_a_format_1_folder_opens_whole_but_has_no_moves_until_it_is_regraded():
    stored = opened("format_1")
    game = "show", "--class", "out", "--student", "stands", "--game", 3
    assert "were not kept" in in_process(*game).stderr
    first, done = run_class(games=1000)
    assert "1 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    for before in stored:
        del before["error"]  # A failed run is played again, and gets today's advice.
        assert {key: first[before["name"]][key] for key in before} == before
    assert "were not kept" in in_process(*game).stderr
    again, _ = run_class("--regrade", "stands", games=1000)
    assert again["stands"]["total"] == first["stands"]["total"]
    assert in_process(*game).returncode == 0


def test_a_format_2_folder_opens_whole():
    stored = opened("format_2")
    players, done = run_class(games=300)
    assert "2 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    assert "--late-penalty 5." in done.stdout  # It is stored as a number.
    for before in stored:  # One plays at random, so only its record can give the same result.
        for key in "id", "status", "total", "steps", "grade", "bonus", "late", "adjustments":
            assert players[before["name"]][key] == before[key]
    assert (rows("out/gradebook.csv"), os.path.exists("out/canvas.csv")) == ([], False)
    run_class("--gradebook", "out/saved/given/gradebook.csv", games=300)
    assert [row["Lab 4 (7)"] for row in rows("out/gradebook.csv")] == [
        "56.91",
        "65.13",
        "25",
        "65.13",
    ]
    assert in_process("show", "--class", "out", "--student", 12, "--game", 300).returncode == 0


def test_a_format_3_folder_opens_whole():
    stored = opened("format_3")
    players, done = run_class(games=300)
    assert "2 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    for before in stored:  # The player that is random, and reports, is from an earlier download.
        for key in "status", "total", "working", "first_wrong", "printed", "grade", "late":
            assert players[before["name"]].get(key) == before.get(key)
    assert "Rolling the dice." in text("out/feedback/raobo_12.html")
    assert rows("out/gradebook.csv") == []
    shown = in_process("show", "--class", "out", "--student", 14, "--game", 1).stdout
    assert "It reported: sum 7 (wrong)." in shown


@pytest.mark.parametrize("folder, games", [("format_1", 1000), ("format_2", 300)])
def test_an_old_folder_keeps_those_who_are_absent_from_a_later_download(folder, games):
    stored = opened(folder)
    write("late/poeal_LATE_15_904_p.sh", STANDS)
    for path in "late", "late", "in":
        players, _ = run_class(path=path, games=games)
        assert [each["status"] for each in players.values() if each["id"] == "15"] == ["ok"]
        for before in (each for each in stored if each["id"] != "15"):
            for key in "status", "total", "grade", "bonus", "late":
                assert players[before["name"]][key] == before[key]


def test_an_old_folder_keeps_a_failure_for_which_it_saved_no_run():
    opened("format_2")
    (failed,) = [path for path in Path("out/saved").glob("*.json") if "canvas/13" in text(path)]
    failed.unlink()
    write("late/poeal_LATE_15_904_p.sh", STANDS)
    cy = run_class(path="late", games=300)[0]["Wu, Cy"]
    assert (cy["absence"], cy["grade"], "banana" in cy["error"]) == (None, 25, True)


def test_new_work_under_an_adjustment_that_an_old_folder_holds():
    opened("format_2")
    write("late/wucy_13_905_p.sh", STANDS)
    for _ in range(2):
        assert "Wu, Cy (Grade 25; the run now earns 61.91)" in asked(path="late", games=300)


def test_an_old_folder_keeps_its_memory_cap_and_its_choice_of_player():
    write("in/ann/a.sh", STANDS), write("in/ann/b.sh", stands_at(12))
    lab = write("lab.toml", 'title = "Lab 4"')
    first, _ = run_class("--lab", lab, "--memory", "1G", "--entry", "b.sh")
    for path in Path("out/saved").glob("*.json"):
        write(path, text(path).replace('"format": 3', '"format": 2'))
    players, done = run_class("--forget", "memory", "--forget", "entry")
    assert (players, "1 taken from saved runs" in done.stdout) == (first, True)
    assert json.loads(text("out/saved/class.json"))["settings"]["memory"] == 2**30
    shutil.rmtree("in"), without_code("ann")
    run_class("--lab", lab, out="new")
    assert json.loads(text("new/saved/class.json"))["settings"]["memory"] == 400 * 2**20
