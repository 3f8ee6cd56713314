"""The advanced lab: its handout, its solutions and its kit."""

import json
import re
import shutil
import zipfile

import pytest

from dealer.answers import PRACTICE_SEEDS
from tests.course.classroom.classes import column, rows, run_class, text
from tests.dealer.planners import planner
from tests.support import ADVANCED_EXACT, in_process, slackjack, visit, write

OWN_TEXT = "No <b>chatbots</b> & no {{ copying }}.\n\nHand in one page."
GAP = ADVANCED_EXACT["optimal"] - ADVANCED_EXACT["search"]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advanced")
    slackjack("new", "lab", "--advanced", cwd=folder)
    lab = folder / "lab.toml"
    write(lab, f'handout_text = """{OWN_TEXT}"""\n{lab.read_text()}')
    write(lab, lab.read_text().replace("games = 10000", "games = 1500"))
    done = slackjack("assign", "lab.toml", "--out", ".", cwd=folder)
    assert f"{12 if shutil.which('javac') else 6} of them passed" in done.stdout
    return folder


def test_the_handout_has_steps_4_and_5_and_the_instructors_text(kit, browser):
    page = visit(browser, "handout.html")
    said = page.inner_text("main")
    for words in "five steps", "expectimax", "Bellman equation", "24.81", "24.9642", "400 MB":
        assert words in said
    assert "Best column, which is 33.33" in said  # (50 + 50 + 0) / 3
    assert "the best move is to stand, on a sum of 5" in said
    assert "step 4\t90\nperfect play\t100" in said
    assert page.locator(".own").all_inner_texts() == OWN_TEXT.split("\n\n")


@pytest.mark.parametrize("seed", PRACTICE_SEEDS)
def test_the_kit_gives_the_instructors_own_result_on_each_practice_seed(seed, term, kit):
    bug = {
        "practice-1": ("", ""),
        "practice-2": (" - AVERAGE +", " +"),
        "practice-3": ("1e-9", "4"),
    }
    run = "grade", write("p.py", planner(*bug[seed])), "--json", "--seed", seed
    theirs = json.loads(kit(*run))
    assert theirs == json.loads(in_process(*run, "--lab", term / "lab.toml").stdout)
    assert theirs["grade"] >= 90
    assert (theirs["first_wrong"] is None) == (seed == "practice-1")


def test_step_5_closes_most_of_the_gap_and_the_kit_sees_that(term, kit):
    four, five = (term / f"solutions/step{step}/my_player.py" for step in "45")
    compared = json.loads(kit("compare", five, four, "--json"))
    assert (compared["better"], compared["a"]["seed"]) == ("a", "practice-1")
    assert compared["skills"][0] > ADVANCED_EXACT["search"] + 0.7 * GAP


def test_the_kit_applies_the_labs_memory_cap(kit):
    write("p.py", planner("LAST_CARDS = 5", "LAST_CARDS = 5\nKEPT = b'x' * 450 * 2**20"))
    assert json.loads(kit("grade", "p.py", "--json", code=1).splitlines()[0])["status"] == "memory"


def test_the_kit_holds_no_search(kit):
    with zipfile.ZipFile("slackjack.pyz") as archive:
        assert not [name for name in archive.namelist() if re.search("expectimax|solve", name)]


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
    shown = slackjack("show", "--class", "out", "--student", "step4", "--game", 2)
    assert "A search of this hand alone" in shown.stdout
