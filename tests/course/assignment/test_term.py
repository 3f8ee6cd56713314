"""A term under other rules: the lab file, the kit in a student's hands, and the gradebook."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pexpect
import pytest

from course.assignment.kit import averages_of
from course.assignment.solutions import solution
from dealer.built_ins import quietly
from dealer.home import KIT_LAB
from dealer.lab.settings import Lab, LabFile
from dealer.lab.steps import STEPS
from dealer.starters import lab_file
from protocol.rules import LAB_RULES
from tests.course.assignment.kits import kit_of
from tests.dealer.students import WHEN_ASKED
from tests.support import (
    OTHER_EXACT,
    OTHER_LAB,
    execute,
    in_process,
    visit,
    write,
    zipped,
)

TITLE = "Lab 4 <Slackjack>"


@pytest.fixture(scope="module")
def term(built_once):
    return built_once("term", build)


def build(folder):
    text = lab_file(advanced=False)
    for old, new in {
        'title = "Slackjack"': f'title = "{TITLE}"',
        "# due = ": "due = ",
        "games = 10000": "games = 600",
        "target = 21": "target = 19",
        "exactly = 42": "exactly = 50",
        "bust = -10": "bust = -5",
        "# shuffle_at = 21": "shuffle_at = 30",
        "late_penalty = 0": "late_penalty = 10",
    }.items():
        assert old in text
        text = text.replace(old, new)
    done = in_process("assign", write(folder / "lab.toml", text), "--out", folder)
    assert done.returncode == 0, done.stderr
    assert f"{8 if shutil.which('javac') else 4} of them passed" in done.stdout
    assert "Its scores have no late penalty" in done.stdout


def edited(source, change):
    return source.replace("if __name__", f"{change}\nif __name__")


def test_from_the_kit_to_the_gradebook(term, kit):
    right = (term / "solutions/step3b/my_player.py").read_text()
    players = {
        "right": right,
        "buggy": edited(right, WHEN_ASKED),
        "stale": solution("python", "3b", LAB_RULES),
    }
    write("my_player.py", players["buggy"])
    found = execute(*kit.command, "check", "my_player.py", env=kit.env).stdout
    assert "the card that busts a hand is not counted" in found
    command = shlex.split(re.findall("To see game .*?: (.*)", found)[-1])
    assert "Its counts" in kit(*command[2:])
    write("my_player.py", right)
    whole_folder = zipped({path.name: path.read_bytes() for path in Path().glob("*.*")})
    assert "Grade     100 " in kit("grade", write("mine.zip", whole_folder))

    download = {}
    for user, source in players.items():
        prefix = f"Lab 4_{user}_attempt_2030-01-30-12-00-00"
        download[f"{prefix}.txt"] = f"Name: A {user.title()} ({user})\nAssignment: Lab 4\n"
        download[f"{prefix}_my_player.py"] = source
    download["Lab 4_tardy_attempt_2030-02-01-09-00-00_mine.zip"] = whole_folder
    column = f"{TITLE} [Total Pts: 100 Score] |771"
    rows = [f'"{user.title()}","A","{user}",""' for user in (*players, "tardy", "absent")]
    write("export.csv", "\n".join([f'"Last Name","First Name","Username","{column}"', *rows]))
    done = in_process(
        *("class", write("download.zip", zipped(download)), "--out", "out", "--seed", "term"),
        *("--lab", term / "lab.toml", "--gradebook", "export.csv", "--sandbox", "off"),
    )
    assert done.returncode == 0, done.stderr
    assert "Blackboard" in done.stdout

    with open("out/gradebook.csv", encoding="utf-8-sig", newline="") as file:
        grades = {row["Username"]: row[column] for row in csv.DictReader(file)}
    assert (float(grades["right"]), float(grades["tardy"]), "absent" in grades) == (100, 90, False)
    assert 80 <= float(grades["stale"]) < float(grades["buggy"]) < 100
    results = json.loads(Path("out/results.json").read_text())["players"]
    files = {each["id"]: (each["feedback"], each["report"]) for each in results}
    for user, said in {
        "right": "holds",
        "buggy": "the card that busts a hand is not counted",
        "stale": "This term the target is 19",
    }.items():
        for name in files[user]:
            feedback = " ".join(Path("out", name).read_text().split())
            assert said in feedback
            assert ("Likely cause" in feedback) == (user != "right")


def test_the_kit_holds_licences_but_no_ready_player(term, kit):
    assert sorted(os.listdir()) == [
        "Player.java",
        "handout.html",
        "my_player.py",
        "slackjack.pyz",
        "talk_to_dealer.py",
    ]
    with zipfile.ZipFile("slackjack.pyz") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    libraries = {name.split("/")[0] for name in files if "/" in name} - {
        "dealer",
        "player",
        "protocol",
        "licenses",
        "slackjack.dist-info",
    }
    assert libraries == {name.split("/")[1] for name in files if name.startswith("licenses/")}
    assert not [
        name for name in files if re.search("solver|strategies|solutions|worked|learn", name)
    ]
    ours = b"".join(data for name, data in files.items() if name.startswith(("dealer", "player")))
    assert b"def lookahead" not in ours
    assert ours.count(b"def should_hit") == ours.count(b"boolean shouldHit") == 1


def test_the_kit_does_not_offer_what_it_lacks(kit):
    refusals = {
        "solve": "No such command",
        "learn": "No such command",
        "class in --out out": "No such command",
        "new learner": "is not one of 'python', 'java'",
        "grade lookahead": "the student kit does not include",
        "grade my_player.py --sandbox on": "No such option",
        "grade my_player.py --gradescope results.json": "No such option",
        "show --class . --student a --game 1": "No such option",
        "compare my_player.py my_player.py --seed mine": "practice-2",
    }
    for command, said in refusals.items():
        assert said in kit(*command.split(), code=2)
    commands = re.findall(r"^  (\w+)  ", kit("--help").partition("Commands")[2], re.MULTILINE)
    assert "compare" in commands
    for command in commands:
        assert not re.search("players`|learner|instructor|sandbox", kit(command, "--help"))


def test_the_kit_at_a_terminal_and_as_a_server(kit):
    os.remove("my_player.py")
    kit("new", "python")
    assert "TARGET = 19" in Path("my_player.py").read_text()
    by_hand = execute(*kit.command, "grade", "human", "--games", 1, stdin="stand\n", env=kit.env)
    assert "human: 1 game" in by_hand.stdout
    game = pexpect.spawn(kit.command[0], [*kit.command[1:], "play", "--hints"], env=kit.env)
    game.expect(b"50 for exactly 19.*Cards left.*hit or stand")
    game.sendline("quit")
    game.expect(pexpect.EOF)
    bar = pexpect.run(shlex.join([*kit.command, "grade", "my_player.py"]), env=kit.env, timeout=99)
    assert b"Playing" in bar
    assert b"On these shuffles" in bar

    serve = [*kit.command, "serve", "--check", "--port=0", "--games=50"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, env=kit.env) as server:
        try:
            done = execute(sys.executable, "my_player.py", server.stdout.readline().split()[-1])
        finally:
            server.terminate()
    assert "hits 9 or less" in done.stdout


def test_each_solution_has_its_step_and_not_the_next(term, kit):
    for number, step in enumerate(STEPS, start=1):
        path = term / f"solutions/step{step}/my_player.py"
        checked = kit("check", path, "--json", code=int(step != STEPS[-1]))
        assert sum(json.loads(checked)["steps"].values()) == number


def test_the_kit_says_what_the_steps_that_hold_earn(term, kit):
    shutil.copy(term / "solutions/step2/my_player.py", ".")
    assert "earn a grade of at least 88" in kit("check", "my_player.py", code=1)


def test_the_handout(kit, browser):
    page = visit(browser, "handout.html")
    assert page.inner_text("h1") == TITLE
    text = page.inner_text("main")
    for words in (
        "Due Thursday, 31 January 2030, at 23:59.",
        "sum of 9 or less",
        "soft hand of 14 or less",
        "sum to 30 or less",
        "the sum\t50\t-5",
        "step 3b\t100",
        "Late work loses 10 points",
        f"We grade with Python 3.{sys.version_info.minor}",
        "Gradescope, count on only Python 3.10 and Java 17",
        "It may use 400 MB",
        f"{OTHER_EXACT['lookahead']:.2f}",
    ):
        assert words in text
    assert not re.search(r"\b(21|42|learn\.py)\b", re.sub(r"Java \d+", "", text))
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) <= 4


def test_the_kit_and_the_autograder_have_the_lab_file_whole(term, kit):
    lab = LabFile.read(term / "lab.toml").over(Lab())
    for archive, name in ("slackjack.pyz", KIT_LAB), (term / "autograder.zip", "lab.toml"):
        assert LabFile(name, zipfile.Path(archive, name).read_text("utf-8")).over(Lab()) == lab


def test_with_no_scale_the_kit_carries_the_marks():
    lab = LabFile.read(write("lab.toml", "games = 20\n" + OTHER_LAB)).over(Lab())
    kit = kit_of(lab, averages_of(lab, quietly))
    zipfile.ZipFile(io.BytesIO(kit)).extractall()
    arguments = "grade", "my_player.py", "--seed", "marks", "--json"
    theirs = execute(sys.executable, "-I", "-S", "slackjack.pyz", *arguments)
    ours = in_process(*arguments, "--lab", "lab.toml")
    assert json.loads(theirs.stdout)["grade"] == json.loads(ours.stdout)["grade"] > 0


@pytest.mark.parametrize("other", ["--seed=mine", "--games=601"])
def test_on_other_cards_the_kit_gives_what_needs_no_answers_and_says_so(other, term, kit):
    shutil.copy(term / "solutions/step2/my_player.py", ".")
    result = json.loads(kit("grade", "my_player.py", "--json", other))
    assert (result["grade"], result["evidence"], "skill" in result) == (None, None, False)
    assert (result["steps"]["2"], result["working"]["sum"]) == (True, "right")
    assert result["average"] > 14
    assert "no answers for these cards" in result["grade_note"]


def test_the_kit_reviews_and_reports(term, kit, browser):
    shutil.copy(term / "solutions/step1/my_player.py", "1.py")
    short = "--games", 500
    text = kit("grade", "1.py", "--review", "--report", "r.html", *short)
    ours = in_process("grade", "1.py", "--seed", "practice-1", "--lab", term / "lab.toml", *short)
    # The two are started by other commands, and no two runs take the same time and memory.
    comparable = partial(re.sub, r".* show .*|  (?:Time|Memory)  .*", "")
    assert comparable(text) == comparable(ours.stdout)
    page = visit(browser, "r.html")
    assert "Grade 80" in page.inner_text(".verdict")
    assert "Best hits" in page.inner_text(".grid")
    assert page.locator("figure").count() == 2


@pytest.mark.parametrize(("seed", "said"), [("practice-1", "Deck left"), ("mine", "not known")])
def test_the_kit_watches_on_any_cards(seed, said, term, kit, browser):
    shutil.copy(term / "solutions/step3b/my_player.py", ".")
    kit("watch", "my_player.py", "--seed", seed, "--games", 50, "--no-open")
    page = visit(browser, "slackjack-watch.html")
    assert said in page.inner_text(".worth")
    assert page.inner_text(".numbers").count("✓") == 3
    page.keyboard.press("Shift+ArrowRight")
    assert "Game 2," in page.inner_text(".felt")
