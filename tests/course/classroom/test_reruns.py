"""`slackjack class` in the week after: the gradebook, adjustments, reruns, disputes and copying."""

import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from course.assignment.solutions import solution as worked
from course.classroom.formats import DAMAGED, record_from_json, result_from_format_1
from dealer.home import ROOT
from dealer.starters import template
from protocol.rules import LAB_RULES
from tests.course.classroom.test_class import (
    SEED,
    arguments,
    outputs,
    rows,
    run_class,
    signing_in,
    starts,
)
from tests.support import BIN, hits_below, program, slackjack, write, zipped

pytestmark = pytest.mark.usefixtures("solution")
FLAT = "--scale", "0:90,1:100"  # So that every fair player earns 100.
RANDOM = program("print(random.choice(['hit', 'stand']), flush=True)", before="import random")


def text(path):
    return Path(path).read_text("utf-8")


def column(players, key):
    return {name: player[key] for name, player in players.items()}


def test_from_blackboard_and_back():
    work = {
        "alee_attempt_2026-09-23-10-00-00_p.py": "1 / 0",
        "alee_attempt_2026-09-24-10-00-00_p.py": hits_below(12),
        "brao_attempt_2026-09-25-00-00-01_p.py": hits_below(7),
        "cwu_attempt_2026-09-24-10-00-00_p.py": "1 / 0",
        "gone_attempt_2026-09-24-10-00-00_p.py": program(),
    }
    write("in.zip", zipped({f"Lab_4_{name}": code for name, code in work.items()}))
    export = (
        '"Last Name"\t"First Name"\t"Username"\t"Lab 4 [Total Pts: 100 Score] |7"\r\n'
        '"Lée"\t"Ann"\t"alee"\t"{}"\r\n"Rao"\t"Bo"\t"brao"\t"{}"\r\n'
        '"Wu"\t"Cy"\t"cwu"\t"40"\r\n"Ng"\t"Di"\t"dng"\t""\r\n'
    )
    write("export.xls", export.format("", "Needs Grading").encode("utf-16"))
    lab = 'title = "Lab 4"\ndue = 2026-09-24 23:59:59\n[grading]\nlate_penalty = 5\nbonuses = [9]'
    given = "--gradebook", "export.xls", "--lab", write("lab.toml", lab), "--late-penalty", 12.5
    players, done = run_class(*given, *FLAT, "--seed", SEED, path="in.zip")
    assert "Layout: Blackboard" in done.stdout
    assert "there were 2 attempts; the latest" in done.stdout
    assert "leaves out work that was matched to no student: gone" in done.stderr
    assert "keep the one that they had: Cy Wu (40)" in done.stderr
    filled = Path("out/gradebook.csv").read_bytes()
    assert filled.endswith(
        '|7"\r\n"Lée","Ann","alee","100"\r\n"Rao","Bo","brao","87.5"\r\n'.encode()
    )
    assert [(row["name"], row["status"], row["bonus"]) for row in rows("out/grades.csv")] == [
        ("Ann Lée", "ok", "9"),
        ("Bo Rao", "ok", "0"),
        ("gone", "ok", "0"),
        ("Cy Wu", "crashed", "0"),
        ("Di Ng", "missing", "0"),
    ]
    for kind in "feedback", "report":
        assert "late penalty of 12.5 taken off 100" in text(Path("out", players["Bo Rao"][kind]))

    # The folder remembers all three, even once the files are gone.
    before = outputs("out")
    os.remove("export.xls"), os.remove("lab.toml")
    _, done = run_class(*FLAT, path="in.zip")
    assert outputs("out") == before
    assert "Changed since" not in done.stdout
    assert not Path("out/previous").exists()
    players, done = run_class(*FLAT, "--gradebook", "none", "--late-penalty", 0, path="in.zip")
    assert "brao: grade 87.5 -> 100" in done.stdout
    assert "--late-penalty was 12.5, and is 0" in done.stdout
    assert Path("out/previous/1/gradebook.csv").read_bytes() == filled


def test_a_moodle_group_takes_one_place_and_each_member_gets_feedback():
    write("in/Aces_2_assignsubmission_file/p.py", hits_below(12))
    write("in/Kings_1_assignsubmission_file/p.py", program())
    members = "1,Ann,Aces", "2,Bo,Kings", "3,Cy_Wu,Aces", "4,Di,Jacks"
    lines = ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    players, _ = run_class("--gradebook", write("sheet.csv", "\n".join(lines)), *FLAT)
    assert column(players, "bonus") == {"Ann": 100, "Cy_Wu": 100, "Bo": 80, "Di": 0}
    assert [row["Grade"] for row in rows("out/gradebook.csv")] == ["100", "100", "100"]
    assert sorted(os.listdir("out/sources")) == ["Ann_1", "Kings"]
    with zipfile.ZipFile("out/moodle-feedback.zip") as archive:
        assert len(archive.namelist()) == 2 * 2
        said = archive.read("Aces_2_assignsubmission_file_/feedback.txt").decode()
    assert "Place 1 of 2" in said and "feedback for Aces" in said


def test_a_file_dropped_into_a_canvas_download():
    write("in/leeann_11_900_p.py", program()), write("in/Bo Rao.py", program())
    assert "canvas.csv leaves out work that has no Canvas id: Bo Rao" in run_class()[1].stderr
    export = write("e.csv", 'Student,ID,Lab (1)\n"Lee, Ann",11,\n"Rao, Bo",12,\n')
    run_class("--gradebook", export)
    assert [row["ID"] for row in rows("out/canvas.csv")] == ["11", "12"]


def test_each_adjustment_shows():
    write("in/ann.py", hits_below(12)), write("in/bo.py", hits_below(7))
    write("in/cy.py", "1 / 0"), write("staff/cy.py", program())
    write("in/di/a.py", hits_below(30)), write("in/di/b.py", hits_below(5))
    write("in/ed.py", "1 / 0"), write("in/fay.py", "1 / 0")
    adjustments = write(
        "staff/adjust.csv",
        "Student,Grade,Penalty,Bonus,Entry,Files,Same as,Comment\n"
        "ann,,,no\ncy,,20,,,cy.py\ndi,,,,b.py\ned,,,,,,bo\nfay,55,,,,,,=ill; <b>\n",
    )
    players, done = run_class("--adjust", adjustments, "--seed", SEED, *FLAT)
    assert {name: (each["grade"], each["bonus"]) for name, each in players.items()} == {
        "ann": (100, 0),
        "bo": (100, 100),
        "ed": (100, 100),
        "di": (100, 80),
        "cy": (80, 60),
        "fay": (55, 0),
    }
    table = {row["name"]: row["adjustments"] for row in rows("out/grades.csv")}
    for name, said in {
        "ann": "not eligible for a bonus",
        "cy": "graded on a copy from staff; penalty of 20 taken off 100",
        "di": "staff chose b.py",
        "ed": "graded on the work of bo",
        "fay": "grade set to 55 by staff",
    }.items():
        pages = "report.html", players[name]["feedback"], players[name]["report"]
        assert all(
            said in each for each in (table[name], done.stdout, *(text(f"out/{p}") for p in pages))
        )
    assert '"grade set to 55 by staff; comment: =ill; <b>"' in text("out/grades.csv")
    assert "=ill; &lt;b&gt;" in text("out/feedback/fay.html")

    before = outputs("out")
    for bad in ["--adjust", write("bad.csv", "Student,Grade\nzed,1")], ["--regrade", "zed"]:
        refused = slackjack(*arguments(*bad))
        assert (refused.returncode, '"zed" is nobody' in refused.stderr) == (2, True)
    assert outputs("out") == before
    write(adjustments, text(adjustments).replace("fay,55", "fay,65"))
    assert "\n  fay: grade 55 -> 65\n\n" in run_class(*FLAT)[1].stdout

    write(adjustments, "Student,Entry\ndi,c.py")
    assert "the Entry c.py" in run_class(code=2)[0]["di"]["error"]


def test_our_failure_is_not_the_students():
    write("in/ann_1_11_p.py", program()), write("in/bo_2_12_Player.java", template("Player.java"))
    write("in/cy_3_13_p.py", "import no_such_package")
    lab = write("lab.toml", 'packages = ["No-Such.package>=2", "click"]')
    done = slackjack(*arguments("--lab", lab, "--json"), env={**os.environ, "PATH": str(BIN)})
    data = json.loads(done.stdout)
    assert (done.returncode, data["bonuses_provisional"]) == (2, True)
    assert [each["absence"] for each in data["players"]] == [None, "ungraded", "ungraded"]
    assert "through no fault of theirs: bo; cy" in done.stderr
    assert "The lab allows No-Such.package, which" in done.stderr
    assert [row["ID"] for row in rows("out/canvas.csv")] == ["1"]
    assert "fault on our side" in text("out/feedback/bo_2.txt")
    assert "(provisional)" in text("out/feedback/ann_1.txt")


def test_failed_runs_and_regraded_ones_are_played_again():
    signing_in("a"), signing_in("b")
    signing_in("c", before=f"open({os.path.abspath('needed')!r})")
    assert run_class()[0]["c"]["status"] == "crashed"
    starts(), write("needed", "")
    players, done = run_class("--regrade", "b", *FLAT)
    assert (starts(), players["c"]["status"]) == (["b", "c"], "ok")
    assert "c: grade none -> 100, bonus 0 -> 80" in done.stdout
    assert "--scale was 16:80,18:100, and is 0:90,1:100" in text("out/previous/1/changes.txt")


def test_a_rerun_loses_nothing_and_an_open_file_stops_no_other():
    write("in/ann.py", RANDOM), write("in/bo.py", program())
    run_class()
    left = text("out/feedback/ann.txt")
    game = "show", "--class", "out", "--student", "ANN", "--game", 150
    shown = slackjack(*game).stdout
    assert "150" in shown
    write("out/feedback/bo.txt", "Well done."), os.remove("in/ann.py")
    os.remove("out/grades.csv"), os.mkdir("out/grades.csv")
    players, done = run_class(code=2)
    assert "grades.csv" in done.stderr.split("could not be written")[1]
    assert (list(players), "ann: no longer has a row" in done.stdout) == (["bo"], True)
    assert text("out/previous/1/feedback/bo.txt") == "Well done."
    assert text("out/previous/1/feedback/ann.txt") == left
    assert text("out/previous/1/sources/ann/ann.py") == RANDOM
    assert (os.listdir("out/sources"), "Place 1 of 1" in text("out/feedback/bo.txt")) == (
        ["bo"],
        True,
    )
    assert slackjack(*game).stdout == shown


def test_feedback_holds_none_of_the_staffs_options():
    write("in/ann/a.py", ""), write("in/ann/b.py", "")
    write("in/bo/my_player.py", program()), write("in/bo/final.py", program())
    write("in/cy.py", program(before="keep = b'x' * 90 * 2**20"))
    players, _ = run_class("--memory", "60M")
    assert "--memory" in players["cy"]["error"] and "--entry" in players["ann"]["error"]
    for page in Path("out/feedback").iterdir():
        assert not re.search(r"--[a-z]", text(page).rpartition("</style>")[2])
    assert "a.py, b.py" in text("out/feedback/ann.html")


def test_reasons_to_look_for_copying():
    odd = program("print('hit' if total < 12 or total == 14 else 'stand', flush=True)")
    step = worked("python", "3b", LAB_RULES)
    own = re.sub(r"\b(total|paid|points|hard)\b", r"my_\1", re.sub('""".*"""', "pass", step))
    work = {"ann": odd, "bo": f"# mine\n{odd}", "cy": template("my_player.py"), "di": step}
    work |= {"ed": own, "fay": hits_below(8), "gus": worked("python", "2", LAB_RULES)}
    work["hal"] = work["gus"]
    for name, code in work.items():
        write(f"in/{name}/src/p.py", code)
    players, done = run_class("--seed", SEED)
    assert players["di"]["total"] == players["ed"]["total"]
    marks = column(players, "copying")
    same = "p.py has the same code, comments and layout aside, as the work of"
    assert (marks["ann"], marks["bo"]) == ([f"{same} bo"], [f"{same} ann"])
    assert marks["cy"] == ["the player is the starter, unchanged"]
    assert ["the same as in Slackjack's" in each for each in marks["di"]] == [True]
    assert marks["ed"] == marks["fay"] == []
    assert f"{same} hal" in marks["gus"]
    assert "not proof" in done.stdout and "not proof" in text("out/report.html")
    assert "same code" not in text("out/feedback/ann.txt")
    assert text("out/sources/ann/p.py") == odd


def test_the_pairs_whose_bonus_is_in_doubt():
    for name, limit in {"a": 12, "b": 11, "c": 4}.items():
        write(f"in/{name}.py", hits_below(limit))
    _, done = run_class("--seed", SEED, "--bonuses", "3,2,1", games=1000)
    (call,) = json.loads(text("out/results.json"))["close_calls"]
    assert {*call["ahead"], *call["behind"]} == {"a", "b"}
    assert call["interval"][0] < 0 < call["difference"] < call["interval"][1]
    assert f"About --games {call['games_to_settle']} would settle it" in done.stdout
    assert "within noise" not in run_class("--bonuses", "3,3,1", games=1000)[1].stdout


def saved_run(folder, key):
    runs = (json.loads(text(path)) for path in (ROOT / folder).glob("out/saved/*.json"))
    return next(run for run in runs if run.get("key") == key)


@pytest.mark.parametrize("wrong", ["text", [1], {"a": 1}, float("nan")])
def test_a_stored_value_of_the_wrong_type_is_damage(wrong):
    result = saved_run("tests/course/classroom/format_1", "stands")["result"]
    record = saved_run("tests/course/classroom/format_2", "canvas/11")["record"]
    for read, data in (result_from_format_1, result), (record_from_json, record):
        assert read(data)
        free = {"format", "player", "seed", "error"} if wrong == "text" else {"format"}
        for key in data.keys() - free:
            with pytest.raises(DAMAGED):
                read(data | {key: wrong})


@pytest.mark.parametrize(
    "old, new, said",
    [
        ('"games": 1000', '"games": "1000"', "is damaged"),
        ('"timeout": 5.0', '"timeout": []', "is damaged"),
        ('"format": 1', '"format": 3', "newer Slackjack"),
    ],
)
def test_stored_settings_that_cannot_be_used(old, new, said):
    shutil.copytree(ROOT / "tests/course/classroom/format_1", ".", dirs_exist_ok=True)
    write("out/saved/class.json", text("out/saved/class.json").replace(old, new))
    done = slackjack(*arguments(games=1000))
    assert (done.returncode, said in done.stderr) == (2, True)


def test_a_format_1_run_has_no_moves_until_it_is_regraded():
    shutil.copytree(ROOT / "tests/course/classroom/format_1", ".", dirs_exist_ok=True)
    game = "show", "--class", "out", "--student", "stands", "--game", 3
    assert "were not kept" in slackjack(*game).stderr
    first, done = run_class(games=1000)
    assert "Changed since" not in done.stdout
    assert "were not kept" in slackjack(*game).stderr
    again, _ = run_class("--regrade", "stands", games=1000)
    assert again["stands"]["total"] == first["stands"]["total"]
    assert slackjack(*game).returncode == 0


def test_a_format_2_folder_opens_whole():
    """The folder was written by the first release of format 2. Never regenerate it."""
    shutil.copytree(ROOT / "tests/course/classroom/format_2", ".", dirs_exist_ok=True)
    stored = json.loads(text("out/results.json"))["players"]
    players, done = run_class(games=300)
    assert "2 taken from saved runs" in done.stdout and "Changed since" not in done.stdout
    for before in stored:  # One plays at random, so only its record can give the same result.
        for key in "id", "status", "total", "steps", "grade", "bonus", "late", "adjustments":
            assert players[before["name"]][key] == before[key]
    assert [row["Lab 4 (7)"] for row in rows("out/gradebook.csv")] == [
        "56.91",
        "65.13",
        "25",
        "65.13",
    ]
    assert slackjack("show", "--class", "out", "--student", 12, "--game", 300).returncode == 0


def test_names_in_a_legacy_code_page_get_a_warning():
    legacy = zipped({"Zo#.py": program(), "bo.py": program()}).replace(
        b"Zo#", "Zoë".encode("cp850")
    )
    players, _ = run_class(path=write("in.zip", legacy))
    assert {name: bool(each["notes"]) for name, each in players.items()} == {
        "Zoë": True,
        "bo": False,
    }


def test_the_starters_moves_beside_other_work_and_a_column_of_another_name():
    renamed = template("my_player.py").replace("should_hit", "decide")
    name = "in/Lab 4_{}_attempt_2026-09-24-10-00-00_{}".format
    for who, code in ("ann", renamed), ("bo", program()):
        write(name(who, "my_player.py"), code), write(name(who, "lab.ipynb"), "")
    export = write("e.csv", "Last Name,First Name,Username,Lab 3 |7\n,,ann,\n,,bo,\n")
    players, done = run_class("--gradebook", export, "--lab", write("l.toml", 'title = "Cards"'))
    said = "made exactly the starter's moves, although lab.ipynb"
    assert [said in " ".join(players[who]["warnings"]) for who in ("ann", "bo")] == [True, False]
    assert 'in "Lab 3", but the lab or the download is called "Cards"; "Lab 4"' in done.stderr
    assert "is called" not in run_class("--assignment", "Lab 3")[1].stderr


def test_the_results_are_shown_even_if_the_folders_own_files_cannot_be_written():
    write("in/ann.py", program()), write("out/saved/last", "in the way")
    done = run_class(code=2)[1]
    failed, written = done.stderr.split("could not be written")[1].split("These were written")
    assert ("ann" in done.stdout, "roll.json" in failed, "grades.csv" in written) == (True,) * 3
