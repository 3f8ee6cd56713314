"""Class folders in each stored format. The samples were written by releases: never redo them."""

import json
import os
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from course.classroom.folder.store import DAMAGED
from course.classroom.folder.upgrade.old_runs import record_of, result_of, working_by_name
from dealer.home import ROOT
from tests.course.classroom.classes import (
    STANDS,
    arguments,
    asked,
    outputs,
    rows,
    run_class,
    text,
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


@pytest.mark.parametrize("wrong", ["text", [1], {"a": 1}])
def test_a_stored_value_of_the_wrong_type_is_damage(wrong):
    result = saved_run("tests/course/classroom/format_1", "stands")["result"]
    record = saved_run("tests/course/classroom/format_2", "canvas/11")["record"]
    latest = saved_run("tests/course/classroom/format_3", "canvas/12")["record"]
    stored = (result_of, result), (record_of, record), (record_of, latest)
    for read, data in stored:
        assert read(data)
        texts = {"player", "seed", "error"} if wrong == "text" else set()
        free = {"format", "grade", *texts} if read is result_of else set()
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
    assert "2 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    for before in stored:
        assert {key: first[before["name"]][key] for key in before} == before
    assert "were not kept" in in_process(*game).stderr
    again, _ = run_class("--regrade", "stands", games=1000)
    assert again["stands"]["total"] == first["stands"]["total"]
    assert in_process(*game).returncode == 0


def test_a_format_2_folder_opens_whole():
    stored = opened("format_2")
    players, done = run_class(games=300)
    assert "3 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    assert "--late-penalty 5." in done.stdout  # It is stored as a number.
    for before in stored:  # One plays at random, so only its record can give the same result.
        for key in "id", "status", "total", "steps", "grade", "bonus", "late", "adjustments":
            assert players[before["name"]][key] == before[key]
    assert not os.path.exists("out/canvas.csv")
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
    assert "3 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    for before in stored:  # The player that is random, and reports, is from an earlier download.
        for key in "status", "total", "working", "first_wrong", "printed", "grade", "late":
            assert players[before["name"]].get(key) == before.get(key)
    assert "Rolling the dice." in text("out/feedback/raobo_12.html")
    assert [row["Lab 4 (7)"] for row in rows("out/gradebook.csv")] == [
        "30.98",
        "32.47",
        "12.5",
        "32.47",
    ]
    assert "the same import as last time" in done.stdout
    shown = in_process("show", "--class", "out", "--student", 14, "--game", 1).stdout
    assert "It reported: sum 7 (wrong)." in shown


@pytest.mark.parametrize("folder, games", [("format_1", 1000), ("format_2", 300)])
def test_an_old_folder_keeps_those_who_are_absent_from_a_later_download(folder, games):
    stored = opened(folder)
    write("late/poe.sh" if folder == "format_1" else "late/poeal_LATE_15_904_p.sh", STANDS)
    for path in "late", "late", "in":
        players, _ = run_class("--export-is-current", path=path, games=games)
        assert [each["status"] for name, each in players.items() if "poe" in name.lower()] == ["ok"]
        for before in (each for each in stored if each["id"] != "15"):
            for key in "status", "total", "grade", "bonus", "late":
                assert players[before["name"]][key] == before[key]


def test_an_old_folder_keeps_a_failure_for_which_it_saved_no_run():
    opened("format_2")
    (failed,) = [path for path in Path("out/saved").glob("*.json") if "canvas/13" in text(path)]
    failed.unlink()
    write("late/poeal_LATE_15_904_p.sh", STANDS)
    cy = run_class("--export-is-current", path="late", games=300)[0]["Wu, Cy"]
    assert (cy["absence"], cy["grade"], "banana" in cy["error"]) == (None, 25, True)


def test_new_work_under_an_adjustment_that_an_old_folder_holds():
    opened("format_2")
    write("late/wucy_13_905_p.sh", STANDS)
    for _ in range(2):
        assert "Wu, Cy (Grade 25; that work earns 61.91)" in asked(path="late", games=300)


def test_an_old_folder_keeps_its_memory_cap_and_its_choice_of_player():
    opened("format_2")
    path = "out/saved/class.json"
    write(path, text(path).replace('"dice.py"', '"unused.py"'))
    write("in/raobo_12_999_my_player.py", "input()")  # Today's rules would choose this one.
    (old,) = [path for path in Path("out/saved").glob("*.json") if '"canvas/12"' in text(path)]
    files = {"dice.py": text("in/raobo_12_902_dice.py"), "my_player.py": "input()"}
    hashes = (f"\0{name}\0".encode() + sha256(files[name].encode()).digest() for name in files)
    fingerprint = sha256(b"dice.py" + b"".join(hashes)).hexdigest()
    write(old, json.dumps(json.loads(text(old)) | {"fingerprint": fingerprint}))
    players, _ = run_class(games=300)
    assert (players["Rao, Bo"]["player"], players["Rao, Bo"]["grade"]) == ("dice.py", 65.13)
    assert json.loads(text(path))["settings"]["memory"] == 2**30


@pytest.mark.parametrize(
    "folder, games", [("format_1", 1000), ("format_2", 300), ("format_3", 300)]
)
def test_a_folder_is_upgraded_once_and_needs_no_download(folder, games):
    stored = opened(folder)
    shutil.copytree("out/saved", "as_it_was")
    done = in_process("class", "--out", "out", "--sandbox", "off", "--json")
    assert [each["grade"] for each in json.loads(done.stdout)["players"]] == [
        each["grade"] for each in stored
    ]
    assert "Changed since" not in done.stderr
    before = outputs("out")
    kept = {
        path.name: path.read_bytes() for path in Path("out/saved/before-upgrade").glob("*.json")
    }
    assert all(kept[path.name] == path.read_bytes() for path in Path("as_it_was").glob("*.json"))
    run_class(path=None, games=games)
    assert outputs("out") == before


def test_an_upgrade_that_lowers_a_grade_lists_it_and_asks_before_the_lms_is_changed():
    opened("format_3")
    export = text("out/saved/given/gradebook.csv").replace("11,A,", "11,A,30.98")
    given = "--gradebook", write("export.csv", export), "--late-penalty", 5
    # That release read this line as "no late penalty".
    adjust = write("adjust.csv", "Student,Grade,Same as,Penalty\n13,25,\n14,,12\n11,,,0")
    assert "would lower these: Lee, Ann (30.98 -> 28.48)" in asked(
        *given, "--adjust", adjust, games=300
    )
    assert "Lee, Ann: grade 61.95 -> 56.95" in run_class("--keep", 11, games=300)[1].stdout


def test_an_old_course_that_was_copied_reads_its_own_files():
    opened("format_3")
    write("adjust.csv", "Student,Grade,Same as\n13,30,\n14,,12")
    assert run_class("--export-is-current", games=300)[0]["Wu, Cy"]["grade"] == 30


def test_working_that_was_stored_by_position_reads_as_it_was_reported():
    by_position = ["17", True, [0, 3, *[4] * 8, -1], "17", "None", None, ""]
    left = "3 4 4 4 4 4 4 4 4 -1"
    by_name = {"sum": "17 soft", "left": left, "pays": "17", "mean": "None", "deck": ""}
    assert working_by_name(by_position) == by_name
    assert working_by_name([None] * 7) == {}


def test_a_format_4_folder_opens_whole():
    stored = opened("format_4")
    pending = rows("out/gradebook.csv")
    players, done = run_class(path=None, games=300)
    assert "3 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    for each in stored:  # One plays at random, so only its record can give the same result.
        for key in "status", "total", "working", "printed", "grade", "bonus", "late":
            assert players[each["name"]].get(key) == each.get(key)
    assert rows("out/gradebook.csv") == pending != []
