"""What staff's adjustments do to grades and bonuses."""

import pytest

from tests.course.classroom.classes import (
    FLAT,
    SEED,
    arguments,
    column,
    outputs,
    rows,
    run_class,
    text,
)
from tests.support import hits_below, program, slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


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
    players, done = run_class("--adjust", adjustments, "--seed", SEED, *FLAT, games=200)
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
        refused = slackjack(*arguments(*bad, games=200))
        assert (refused.returncode, '"zed" is nobody' in refused.stderr) == (2, True)
    assert outputs("out") == before
    write(adjustments, text(adjustments).replace("fay,55", "fay,65").replace("b.py", "c.py"))
    players, done = run_class(games=200, code=2)
    assert "\n  fay: grade 55 -> 65\n" in done.stdout
    assert "the Entry c.py" in players["di"]["error"]


def test_a_grade_lowered_to_0_leaves_the_contest_and_any_other_gets_a_warning():
    for name, limit in {"ann": 12, "bo": 12, "cy": 7, "di": 7, "ed": 30}.items():
        write(f"in/{name}.py", hits_below(limit))
    adjust = write("adjust.csv", "Student,Grade,Penalty\nann,0\nbo,,150\ncy,50\ndi,110")
    players, done = run_class("--adjust", adjust, "--seed", SEED, "--scale", "0:0,1:100")
    assert column(players, "grade") == {"ann": 0, "bo": 0, "cy": 50, "di": 110, "ed": 0}
    # Ed's run earned its 0, and so keeps its place.
    assert column(players, "bonus") == {"ann": 0, "bo": 0, "cy": 90, "di": 90, "ed": 60}
    assert (players["ann"]["rank"], players["cy"]["rank"]) == (None, 1)
    assert "not eligible for a bonus with a grade of 0" in text("out/feedback/ann.txt")
    assert "their grade was lowered: cy (100 to 50, bonus 90). To" in done.stderr
