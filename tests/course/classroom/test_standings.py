"""What staff's adjustments do to grades and bonuses."""

import re
from dataclasses import replace

import pytest

from course.classroom.reports.feedback import letter_of
from dealer.starters import template
from player.strategies import aces, lookahead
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
from tests.course.classroom.played import played, ranked
from tests.support import hits_below, in_process, write

pytestmark = pytest.mark.usefixtures("solution")


def test_each_adjustment_shows():
    write("in/ann.sh", stands_at(12))
    write("in/bo.sh", stands_at(11))
    write("in/cy.sh", CRASHES)
    write("staff/cy.sh", STANDS)
    write("in/di/a.sh", stands_at(30))
    write("in/di/b.sh", stands_at(5))
    write("in/ed.sh", CRASHES)
    write("in/fay.sh", CRASHES)
    adjustments = write(
        "staff/adjust.csv",
        "Student,Grade,Penalty,Bonus,Entry,Files,Same as,Comment\n"
        "ann,,,no\ncy,,20,yes,,cy.sh\ndi,,,yes,b.sh\ned,,,,,,bo\nfay,55,,,,,,=ill; <b>\n",
    )
    players, done = run_class(
        "--adjust", adjustments, "--keep", "ed", "--seed", SEED, *FLAT, games=200
    )
    assert {name: (each["grade"], each["bonus"]) for name, each in players.items()} == {
        "ann": (100, 0),
        "bo": (100, 100),
        "ed": (100, 100),
        "di": (100, 80),
        "cy": (80, 60),
        "fay": (55, 0),
    }
    table = {row["name"]: row["adjustments"] + row["no_place"] for row in rows("out/grades.csv")}
    for name, said in {
        "ann": "staff have decided so",
        "cy": "graded on a copy from staff; penalty of 20 taken off 100",
        "di": "staff chose b.sh",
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
        refused = in_process(*arguments(*bad, games=200))
        assert (refused.returncode, '"zed" is nobody' in refused.stderr) == (2, True)
    assert outputs("out") == before
    write(adjustments, text(adjustments).replace("fay,55", "fay,65").replace("b.sh", "c.sh"))
    players, done = run_class(games=200, code=2)
    assert "\n  fay: grade 55 -> 65\n" in done.stdout
    assert "the Entry c.sh" in players["di"]["error"]


def test_who_takes_a_place():
    work = {"ann_1": 11, "bo_LATE_2": 11, "cy_LATE_3": 12, "di_4": 12, "ed_5": 12, "fay_6": 12}
    for name, limit in (work | {"gus_7": 5, "hal_8": 12}).items():
        write(f"in/{name}_90_p.sh", stands_at(limit))
    write("in/ida_9_90_p.py", template("my_player.py"))
    cells = "ann,1,", "bo,2,", "cy,3,", "di,4,EX", "ed,5,N/A", "gus,7,", "hal,8,", "ida,9,"
    export = write("e.csv", "\n".join(["Student,ID,Lab (1)", "Points Possible,,100", *cells]))
    adjust = write("adjust.csv", "Student,Grade,Bonus\ncy,,yes\nhal,0")
    given = "--gradebook", export, "--adjust", adjust, "--rank-by", "skill", "--ties", "noise"
    players, _ = run_class(*given, "--seed", SEED)
    assert {name: each["no_place"] or each["bonus"] for name, each in players.items()} == {
        "ann": 100,
        "bo": "the work was late",
        "cy": 80,
        "di": "excused from the work, or not assigned it",
        "ed": "excused from the work, or not assigned it",
        "fay": "not in the gradebook",
        "gus": "it does not beat the starter",
        "hal": "the grade was lowered to 0",
        "ida": "it does not beat the starter",
    }
    assert [row["Student"] for row in rows("out/gradebook.csv")] == [
        "ann",
        "bo",
        "cy",
        "gus",
        "hal",
        "ida",
    ]
    assert "Place 1 by skill, with a bonus of 100.\n\n" in text("out/feedback/ann_1.txt")
    assert "for the bonuses: the work was late." in text("out/feedback/bo_2.txt")
    assert "chain" in text("out/report.html") and "chain" not in text("out/feedback/ann_1.html")


def test_each_adjustment_does_only_what_its_name_says():
    for name in "ann_LATE_1", "bo_LATE_2", "cy_LATE_3", "di_4":
        write(f"in/{name}_90_p.sh", stands_at(12))
    lines = "Student,Penalty,Extra,Late,Grade", "ann,3", "bo,,4", "cy,,,no", "di,,,,7"
    given = "--adjust", write("a.csv", "\n".join(lines)), "--late-penalty", 10
    players, _ = run_class(*given, "--seed", SEED, "--scale", "0:91,1:93")
    assert column(players, "grade") == {"ann": 80, "bo": 87, "cy": 93, "di": 7}
    assert players["di"]["notes"] == ["the run earned 93"]
    for kind in "txt", "html":
        assert not re.search(r"(Grade +|earn\w* |of )93\b", text(f"out/feedback/di_4.{kind}"))
        assert re.search(r"(Grade +|earn\w* |of )93\b", text(f"out/feedback/cy_3.{kind}"))


def test_only_the_winners_are_told_a_place():
    results = ranked({"a": played(lookahead, 200), "b": played(aces, 200)}, bonuses=(5,))
    told = ["Place" in letter_of(each, results).text for each in results.standings]
    assert ([each.rank for each in results.standings], told) == ([1, 2], [True, False])


def test_impossible_luck_takes_no_place():
    run = played(lookahead, 200)
    lucky = replace(run.result, review=replace(run.result.review, suspicious=True))
    results = ranked({"a": run, "b": replace(run, result=lucky)})
    assert [each.bonus for each in results.standings] == [100, 0]


def test_staff_see_what_a_failed_run_was_worth():
    write("in/ann.py", hits_below(12) + "        if asked > 300: 1 / 0")
    players, done = run_class(
        "--seed", SEED, "--grade-by", "skill", "--scale", "0:0,20:100", games=200
    )
    ann = players["ann"]
    assert (ann["grade"], ann["would_earn"]) == (None, pytest.approx(5 * ann["skill"]))
    said = f"skill {ann['skill']:.3f}) would earn {ann['would_earn']:.1f}"[:-2]
    assert all(
        said in each for each in (done.stdout, text("out/report.html"), text("out/grades.csv"))
    )
    assert "too few to go by" in done.stdout
    assert "would earn" not in text("out/feedback/ann.txt")
