"""`slackjack class`, from the download to the gradebook."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from player.strategies import starter
from tests.course.classroom.classes import (
    CRASHES,
    FLAT,
    SEED,
    STANDS,
    arguments,
    column,
    outputs,
    rows,
    run_class,
    stands_at,
    text,
)
from tests.course.classroom.played import played
from tests.support import (
    JAVA_STARTER,
    hits_below,
    in_process,
    needs_java,
    program,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("solution")


def test_a_canvas_download():
    files = {
        "zoë_1_11_my_player-1.py": hits_below(12),
        "twin_2_12_a.sh": stands_at(12),
        "twin_LATE_3_13_lab.zip": zipped({"lab/bot.sh": stands_at(11)}),
        "=1+1_4_14_p.sh": stands_at(30),
        "crash_5_15_p.py": "1 / 0",
        "torn_6_16_a.py": "",
        "torn_6_17_b.py": "",
        "sly_7_18_x.zip": zipped({"../x.py": ""}),
    }
    write("in.zip", zipped(files))
    _, done = run_class(
        "--seed", SEED, "--assignment", "Lab 4", path="in.zip", games=200, sandbox="on"
    )
    data = json.loads(Path("out/results.json").read_text())
    by_id = {int(player["id"]): player for player in data["players"]}
    assert (data["format"], data["seed"]) == (1, SEED)
    assert [by_id[n]["rank"] for n in range(1, 8)] == [1, 1, None, None, None, None, None]
    assert [by_id[n]["bonus"] for n in range(1, 8)] == [90, 90, 0, 0, 0, 0, 0]
    assert [n for n in by_id if by_id[n]["late"]] == [3]
    assert 'File "p.py", line 1' in by_id[5]["error"]
    assert "a.py, b.py" in by_id[6]["error"]
    assert "leaves its folder" in by_id[7]["error"]

    given = write("my_player.py", hits_below(12)), "--review", "--seed", SEED, "--games", 200
    alone = json.loads(in_process("grade", "--json", *given).stdout)
    assert {key: by_id[1][key] for key in alone} == alone

    assert not Path("out/gradebook.csv").exists()
    table = {int(row["id"]): row for row in rows("out/grades.csv")}
    assert (table[4]["name"], table[4]["average"]) == ("'=1+1", "-10.0")
    assert "exited with code 1" in table[5]["note"]

    assert len(os.listdir("out/feedback")) == 2 * 7
    assert "ZeroDivisionError" in Path("out", by_id[5]["feedback"]).read_text()
    showing_the_seed = [path for path, data in outputs("out").items() if SEED.encode() in data]
    assert showing_the_seed == [Path("results.json")]
    assert SEED not in done.stdout


@needs_java
def test_java_in_a_package_and_under_another_name():
    helped = "package a.b;\n" + JAVA_STARTER.replace("hand.size() < 2", "c.Mind.hit(hand.size())")
    write("in/ann/src/a/b/Player.java", helped)
    mind = "package c; public class Mind { public static boolean hit(int n) { return n < 2; } }"
    write("in/ann/src/c/Mind.java", f"{mind} // café".encode("cp1252"))
    players, _ = run_class("--seed", "test", games=200, sandbox="on")
    assert players["ann"]["total"] == played(starter, 200).result.total


def test_messy_projects_that_work_at_home_work_here():
    for name, line in (
        ("absolute", "from lab.mind import MOVE"),
        ("relative", "from .mind import MOVE"),
    ):
        write(f"in/{name}/lab/bot.py", program("print(MOVE)", before=line))
        write(f"in/{name}/lab/mind.py", "MOVE = 'stand'")
    write(
        "in/crlf/bot",
        '#!/bin/sh\r\nwhile read l; do [ "$l" = "hit or stand?" ] && echo s; done\r\n',
    )
    write("in/crlf/screenshots.zip", "damaged")
    write("in/two/my_player.py", program())
    write("in/two/final.py", program())
    players, done = run_class("--entry", "nosuch.py", sandbox="on")
    assert [player["status"] for player in players.values()] == ["ok"] * 4
    assert [name for name in players if players[name]["warnings"]] == ["two"]
    assert "started my_player.py, not final.py" in done.stdout
    assert "nosuch.py" in done.stderr


def test_from_blackboard_and_back():
    work = {
        "alee_attempt_2026-09-23-10-00-00_p.sh": CRASHES,
        "alee_attempt_2026-09-24-10-00-00_p.sh": stands_at(12),
        "brao_attempt_2026-09-25-00-00-01_p.sh": stands_at(7),
        "cwu_attempt_2026-09-24-10-00-00_p.sh": CRASHES,
        "gone_attempt_2026-09-24-10-00-00_p.sh": STANDS,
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
    assert "left out of the import: gone (not in the gradebook)" in done.stderr
    filled = Path("out/gradebook.csv").read_bytes()
    column_of_grades = "Lab 4 [Total Pts: 100 Score] |7"
    assert [(row["Username"], row[column_of_grades]) for row in rows("out/gradebook.csv")] == [
        ("alee", "100"),
        ("brao", "87.5"),
    ]
    assert text("out/bonuses.csv").endswith('"Lab 4 bonus"\n"Lée","Ann","alee","9"\n')
    assert "to them alone: Cy Wu." in done.stdout  # Staff may have written with their grade.
    assert [(row["name"], row["status"], row["bonus"]) for row in rows("out/grades.csv")] == [
        ("Ann Lée", "ok", "9"),
        ("Bo Rao", "ok", "0"),
        ("gone", "ok", "0"),
        ("Cy Wu", "crashed", "0"),
        ("Di Ng", "missing", "0"),
    ]
    for kind in "feedback", "report":
        assert "late penalty of 12.5 taken off 100" in text(Path("out", players["Bo Rao"][kind]))

    # The folder remembers the options, even once the files are gone.
    before = outputs("out")
    os.remove("export.xls")
    os.remove("lab.toml")
    _, done = run_class(path="in.zip")
    assert outputs("out") == before
    assert "Changed since" not in done.stdout
    players, done = run_class("--forget", "gradebook", "--late-penalty", 0, path="in.zip")
    assert "brao: grade 87.5 -> 100" in done.stdout
    assert "--late-penalty was 12.5, and is 0" in done.stdout
    assert Path("out/previous/1/gradebook.csv").read_bytes() == filled


def test_a_moodle_group_takes_one_place_and_each_member_gets_feedback():
    write("in/Aces_2_assignsubmission_file/p.py", hits_below(12))
    write("in/Kings_1_assignsubmission_file/p.py", hits_below(11))
    members = "1,Ann,Aces", "2,Bo,Kings", "3,Cy_Wu,Aces", "4,Di,Jacks"
    lines = ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    players, _ = run_class(
        "--gradebook",
        write("sheet.csv", "\n".join(lines)),
        *FLAT,
        "--out-of",
        100,
        "--seed",
        SEED,
        games=200,
    )
    assert column(players, "bonus") == {"Ann": 100, "Cy_Wu": 100, "Bo": 80, "Di": 0}
    assert [row["Grade"] for row in rows("out/gradebook.csv")] == ["100", "100", "100"]
    assert sorted(os.listdir("out/sources")) == ["Ann_1", "Bo_2"]
    with zipfile.ZipFile("out/moodle-feedback.zip") as archive:
        assert len(archive.namelist()) == 2 * 2
        said = archive.read("Aces_2_assignsubmission_file_/feedback.txt").decode()
    assert "Place 1 by" in said and "feedback for Ann; Cy_Wu" in said


def test_names_in_a_legacy_code_page_get_a_warning():
    legacy = zipped({"Zo#/notes.txt": "", "bo/notes.txt": ""}).replace(
        b"Zo#", "Zoë".encode("cp850")
    )
    players, _ = run_class(path=write("in.zip", legacy))
    assert {name: bool(each["notes"]) for name, each in players.items()} == {
        "Zoë": True,
        "bo": False,
    }


def test_the_starters_moves_beside_other_work_and_a_column_of_another_name():
    renamed = program("print('hit' if asked % 2 else 'stand')")
    name = "in/Lab 4_{}_attempt_2026-09-24-10-00-00_{}".format
    for who, code in ("ann", renamed), ("bo", program()):
        write(name(who, "my_player.py"), code)
        write(name(who, "lab.ipynb"), "")
    export = write("e.csv", "Last Name,First Name,Username,Lab 3 |7\n,,ann,\n,,bo,\n")
    given = "--gradebook", export, "--lab", write("l.toml", 'title = "Cards"'), "--out-of", 100
    refusal = in_process(*arguments(*given)).stderr
    assert 'in "Lab 3", but the lab or the download is called "Cards"; "Lab 4"' in refusal
    players, _ = run_class(*given, "--assignment", "Lab 3")
    said = "made exactly the starter's moves, although lab.ipynb"
    assert [said in " ".join(players[who]["warnings"]) for who in ("ann", "bo")] == [True, False]
