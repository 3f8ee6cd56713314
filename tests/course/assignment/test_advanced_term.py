"""The advanced lab: its handout, its solutions and its kit."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from course.assignment import worked
from course.assignment.solutions import solution_files
from dealer.answers import PRACTICE_SEEDS
from dealer.answers.stored import file_of
from dealer.lab.settings import Lab, LabFile
from dealer.starters import lab_file, with_weights
from tests.course.assignment.kits import kit_of
from tests.course.classroom.classes import column, rows, run_class, text
from tests.dealer.planners import planner
from tests.support import ADVANCED_EXACT, execute, in_process, needs_java, visit, write, zipped

GAMES = 500
OWN_TEXT = "No <b>chatbots</b> & no {{ copying }}.\n\nHand in one page."
# As `solve --ladder` gives them, which takes half a minute.
AVERAGES = {"starter": 18.4014, "eleven": 21.7693, "aces": 22.4502, "safe": 22.585} | ADVANCED_EXACT
GAP = ADVANCED_EXACT["optimal"] - ADVANCED_EXACT["search"]


@pytest.fixture(scope="module")
def term(built_once):
    return built_once("advanced", build)


def build(folder):
    """As `assign`, but with fewer games than it would allow, and without its slow checks."""
    settings = lab_file(advanced=True).replace("games = 10000", f"games = {GAMES}")
    file = write(folder / "lab.toml", f'handout_text = """{OWN_TEXT}"""\n{settings}')
    lab = LabFile.read(file).over(Lab())
    for name, _, source in solution_files(lab):
        write(folder / "solutions" / name, source)
    write(folder / "student.zip", kit_of(lab, AVERAGES))


def test_the_handout_has_steps_4_and_5_and_the_instructors_text(kit, browser):
    page = visit(browser, "handout.html")
    said = page.inner_text("main")
    for words in "five steps", "expectimax", "Bellman equation", "24.81", "24.9642", "400 MB":
        assert words in said
    assert "temporal-difference" in said
    assert "Best column, which is 33.33" in said  # (50 + 50 + 0) / 3
    assert "the best move is to stand, on a sum of 5" in said
    assert "step 4\t90\nperfect play\t100" in said
    assert page.locator(".own").all_inner_texts() == OWN_TEXT.split("\n\n")


@pytest.mark.parametrize("seed", PRACTICE_SEEDS)
def test_the_kit_gives_the_instructors_own_result_on_each_practice_seed(seed, term, kit):
    bug = {
        "practice-1": ("", ""),
        "practice-2": (" - AVERAGE +", " +"),
        "practice-3": ("1e-9", "40"),
    }
    run = "grade", write("p.py", planner(*bug[seed])), "--json", "--seed", seed
    theirs = json.loads(kit(*run))
    assert theirs == json.loads(in_process(*run, "--lab", term / "lab.toml").stdout)
    assert theirs["grade"] >= 90
    assert (theirs["first_wrong"] is None) == (seed == "practice-1")


def test_step_5_closes_most_of_the_gap_and_learning_nearly_all(term, kit):
    solves, learns = (term / f"solutions/step{step}/my_player.py" for step in ("5", "5c"))
    both, one = json.loads(kit("compare", learns, solves, "--json"))["skills"]
    assert both > one > ADVANCED_EXACT["search"] + 0.7 * GAP
    assert both > ADVANCED_EXACT["search"] + 0.9 * GAP


@needs_java
def test_a_java_student_trains_and_hands_in_the_whole_folder(term, kit):
    solved = term / "solutions/step5c"
    write("Player.java", with_weights(text(solved / "Player.java"), []))
    shorter = text(solved / "learn.py").replace("500_000", "150_000")
    write("learn.py", shorter.replace("SEED = None", "SEED = 1"))
    said = execute(*kit.python, "learn.py", "Player.java", env=kit.env, check=True).stdout
    errors = re.findall(r"([0-9.]+)  #", said)
    assert float(errors[-1]) < 0.8 * float(errors[0])
    write("mine.zip", zipped({path.name: path.read_bytes() for path in Path().glob("*.*")}))
    result = json.loads(kit("grade", "mine.zip", "--json"))
    assert (result["grade"] > 97, result["first_wrong"]) == (True, None)


def test_the_kit_has_the_right_numbers_for_each_ask_in_the_handout(term, kit):
    commands = re.findall(r'ask my_player.py "(.*?)" --left "(.*?)"', text("handout.html"))
    assert ("4 8", "4 5 10") in commands
    for hand, left in [*commands, ("5", "A A 10 10"), ("", "A A 10 10")]:
        run = "ask", term / "solutions/step5/my_player.py", hand, "--left", left
        assert kit(*run) == in_process(*run, "--lab", term / "lab.toml").stdout


def test_on_a_students_own_seed_nothing_is_claimed_that_was_not_measured(kit):
    said = kit("check", write("p.py", planner()), "--seed", "mine")
    assert re.search(r"4 +not judged", said)
    assert not re.search("score less|outscores|All steps hold", said)


def test_the_kit_advises_nothing_that_grading_would_not_honour(kit):
    write("slow.py", planner())
    assert f"play {GAMES} to be sure" in kit("check", "slow.py", "--games", 50)
    assert "--time-limit" not in kit("grade", "slow.py", "--time-limit", 0.001, code=1)
    assert "--memory" not in kit("grade", write("p.py", "b = b'x' * 450 * 2**20; input()"), code=1)


def test_the_kit_applies_the_labs_memory_cap(kit):
    write("p.py", planner("LAST_CARDS = 5", "LAST_CARDS = 5\nKEPT = b'x' * 450 * 2**20"))
    assert json.loads(kit("grade", "p.py", "--json", code=1).splitlines()[0])["status"] == "memory"


def test_the_kit_would_stay_under_4_mb_with_the_answers_for_10000_games(kit):
    with zipfile.ZipFile("slackjack.pyz") as archive:
        answers = sum(archive.getinfo(file_of(seed)).compress_size for seed in PRACTICE_SEEDS)
    assert Path("slackjack.pyz").stat().st_size + answers * (10_000 / GAMES - 1) < 4_000_000


def test_the_kit_holds_no_ready_player_and_no_line_of_the_answers_to_learning(kit):
    with zipfile.ZipFile("slackjack.pyz") as archive:
        assert not [name for name in archive.namelist() if re.search("expectimax|solve", name)]
        everything = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    everything += text("learn.py") + text("my_player.py")
    answers = "".join([*worked.LEARN.values(), worked.PYTHON["5c"]["learned_search"]]).splitlines()
    assert not [line for line in map(str.strip, answers) if len(line) > 40 and line in everything]


def test_a_class_is_graded_by_all_five_steps(term):
    for step in "step3a", "step3b", "step4":
        write(f"in/{step}/my_player.py", text(term / "solutions" / step / "my_player.py"))
    write("in/step5/my_player.py", planner())
    four = text("in/step4/my_player.py")
    assert "\n" * 4 not in four
    write("in/ties/my_player.py", four.replace("> standing", ">= standing"))
    players, _ = run_class("--lab", term / "lab.toml", "--seed", "test", games=GAMES)
    grades = column(players, "grade")
    assert grades["step3a"] < grades["step3b"] == 80 < grades["step4"] == 90 < grades["step5"]
    assert players["ties"]["total"] != players["step4"]["total"]
    assert players["step5"]["bonus"] == 10
    assert players["step4"]["bonus"] == players["ties"]["bonus"]
    reached = {row["name"]: row["steps"] for row in rows("out/grades.csv")}
    assert (reached["step3b"], reached["step4"]) == ("step 3b", "step 4")
    assert reached["step5"].startswith("step 5a")
    assert "Step 4 fails" in text("out/feedback/step3b.txt")
    shown = in_process("show", "--class", "out", "--student", "step4", "--game", 2)
    assert "A search of this hand alone" in shown.stdout
