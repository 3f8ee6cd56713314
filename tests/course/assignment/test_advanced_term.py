"""The advanced lab: its handout, its solutions and its kit."""

import json
import shutil

import pytest

from tests.course.classroom.classes import column, rows, run_class, text
from tests.support import ADVANCED_EXACT, grade, slackjack, visit, write

OWN_TEXT = "No <b>chatbots</b> & no {{ copying }}.\n\nHand in one page."
GAP = ADVANCED_EXACT["optimal"] - ADVANCED_EXACT["search"]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advanced")
    slackjack("new", "lab", "--advanced", cwd=folder)
    lab = folder / "lab.toml"
    write(lab, f'handout_text = """{OWN_TEXT}"""\n{lab.read_text()}')
    done = slackjack("assign", "lab.toml", "--out", ".", cwd=folder)
    assert f"{11 if shutil.which('javac') else 6} of them passed" in done.stdout
    assert "marks" not in done.stderr
    return folder


def test_the_handout_has_steps_4_and_5_and_the_instructors_text(kit, browser):
    page = visit(browser, "handout.html")
    said = page.inner_text("main")
    for words in "five steps", "expectimax", "Markov decision process", "24.81", "24.96":
        assert words in said
    assert "step 4\t90\nperfect play\t100" in said
    assert page.locator(".own").all_inner_texts() == OWN_TEXT.split("\n\n")


def test_step_5_closes_most_of_the_gap_and_the_kit_sees_that(term, kit):
    four, five = (term / f"solutions/step{step}/my_player.py" for step in "45")
    ours = grade(five, "--lab", term / "lab.toml", games=10_000)
    assert ours["skill"] > ADVANCED_EXACT["search"] + 0.7 * GAP
    assert (ours["beyond"], ours["grade"] >= 97) == ("optimal", True)

    theirs = json.loads(kit("grade", five, "--json", "--seed", "kit"))
    assert theirs["unjudged"]
    assert 90 < theirs["grade_range"][0] < ours["grade"] < theirs["grade_range"][1]
    assert "A is better" in kit("compare", five, four, "--seed", "kit", "--games", 5000)
    checked = kit("check", five, "--seed", "kit", "--games", 500)
    assert "FAILS" not in checked
    assert "`compare`" in checked


def test_a_class_is_graded_by_all_five_steps(term):
    shutil.copytree(term / "solutions", "in", ignore=shutil.ignore_patterns("*.java", "step[12]"))
    four = text("in/step4/my_player.py")
    assert "\n" * 4 not in four
    write("in/ties/my_player.py", four.replace("> standing", ">= standing"))
    players, _ = run_class("--lab", term / "lab.toml", "--seed", "test", games=2000)
    grades = column(players, "grade")
    assert grades["step3a"] < grades["step3b"] == 80 < grades["step4"] == 90 < grades["step5"]
    assert players["ties"]["total"] != players["step4"]["total"]
    assert players["step5"]["bonus"] == 100
    assert players["step4"]["bonus"] == players["ties"]["bonus"]
    reached = {row["name"]: row["steps"] for row in rows("out/grades.csv")}
    assert [reached[f"step{n}"] for n in ("3b", 4, 5)] == ["step 3b", "step 4", "beyond step 4"]
    assert "Step 4 fails" in text("out/feedback/step3b.txt")
    shown = slackjack("show", "--class", "out", "--student", "step4", "--game", 1)
    assert "A search of this hand alone" in shown.stdout
