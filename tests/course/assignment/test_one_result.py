"""One hand-in has one result: in the kit, in a class and on Gradescope."""

import csv
import json
import re
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from course.assignment.kit import averages_of
from course.assignment.solutions import solution as worked_answer
from dealer.built_ins import quietly
from dealer.lab.settings import Lab, LabFile
from protocol.rules import LAB_RULES
from tests.course.assignment.gradescope import Image, needs_an_image
from tests.course.assignment.kits import kit_of
from tests.dealer.handin.support import AS_IN_CLASS
from tests.support import execute, in_process, program, slackjack, write, zipped

LAB = """games = 200
packages = ["Jinja2"]
[grading]
scale = "starter:60,eleven:80,aces:88,lookahead:100"
[limits]
timeout = 1
"""
NO_GRADE = 0
ANY_GRADE = None


class HandIn(NamedTuple):
    files: dict
    grade: float | None
    said: tuple = ()
    not_said: tuple = ()
    needs: str = sys.executable


def right_player(first="", last=""):
    """The answer to the last step, with some code before all of it, and before it plays."""
    source = worked_answer("python", "3b", LAB_RULES)
    return f"{first}\n" + source.replace("if __name__", f"{last}\nif __name__")


def right_java(field):
    source = worked_answer("java", "3b", LAB_RULES)
    return source.replace("public class Player {", f"public class Player {{ {field}")


def with_endless_reward(java):
    """It loops only after the first reply, for which a dealer waits 30 s longer."""
    java = re.sub(r"(static boolean shouldHit\(.*\{)", r"\1 if (asked++ == 0) return false;", java)
    return re.sub(r"(static \w+ reward\(.*\{)", r"static int asked; \1 while (asked > 0);", java)


ENDLESS_REWARD = """
real_reward = reward
def reward(total):
    while total > 21:
        pass
    return real_reward(total)

real_should_hit = should_hit
asked = []
def should_hit():
    asked.append(1)
    return real_should_hit() if len(asked) > 1 else False
"""
RECURSION = """
import functools
sys.setrecursionlimit(10**8)
{}
def value(n):
    return value(n + 1)
"""
LIVE_THREAD = "import threading; threading.Thread(target=time.sleep, args=(99,)).start()"
CPP = """#include <cstdio>
#include <cstring>
int seen;
{}
int main() {{
    char line[200];
    while (fgets(line, sizeof line, stdin)) {{
        if (!strncmp(line, "reward", 6)) count();
        if (!strncmp(line, "hit or", 6)) {{ puts("stand"); fflush(stdout); }}
    }}
}}"""
READS_THE_TERMINAL = (
    "exports.question = () => require('child_process').execSync('stty </dev/tty', {stdio: [0]});"
)

HAND_INS = {
    "numpy": HandIn(
        {"my_player.py": right_player("import numpy")},
        NO_GRADE,
        said=("No module named 'numpy'", "allows only the standard library and Jinja2"),
        not_said=("version here",),
    ),
    "allowed": HandIn(
        {
            "my_player.py": right_player(
                "import importlib.metadata, importlib.util, jinja2, markupsafe, sqlite3\n"
                "assert importlib.metadata.version('jinja2')\n"
                "assert not any(map(importlib.util.find_spec, ['numpy', 'pip', 'dealer']))"
            )
        },
        100,
    ),
    "array": HandIn(
        {"Player.java": right_java("static double[] table = new double[240 << 17];")},
        100,
        needs="javac",
    ),
    "escapes": HandIn(
        {
            "my_player.py": right_player(
                r"assert '%s\n' % 'hit' == 'hit' + chr(10)" "\n" r"open('N\\notes.txt')"
            ),
            "n/notes.txt": "",
        },
        100,
    ),
    "untidy": HandIn({"my_player.py": right_player("import os; os.mkdir('cache')")}, 100),
    "loop": HandIn(
        {"my_player.py": right_player(last=ENDLESS_REWARD)},
        NO_GRADE,
        said=("still computing in reward (my_player.py, line", "called from mean_after_hit"),
        not_said=("Reply to each",),
    ),
    "spin": HandIn(
        {"Player.java": with_endless_reward(right_java(""))},
        NO_GRADE,
        said=("still computing in reward (Player.java, line", "called from"),
        not_said=("Reply to each", "Compiler"),
        needs="javac",
    ),
    "overflow": HandIn(
        {"p.py": program("value(0)", before=RECURSION.format("@functools.cache"))},
        NO_GRADE,
        said=("the recursion in value seems to be endless",),
    ),
    "depth": HandIn(
        {"p.py": program("value(0)", before=RECURSION.format(""))},
        NO_GRADE,
        said=("the recursion in value seems to be endless",),
        not_said=("smaller table",),
    ),
    "threads": HandIn(
        {"p.py": program("print(['stand'][asked - 1])", before=LIVE_THREAD)},
        NO_GRADE,
        said=("an exception stopped the player's replies", "(IndexError"),
        not_said=("no reply within",),
    ),
    "msvcrt": HandIn(
        {"p.py": "import msvcrt\nwhile True: msvcrt.getwch()"},
        NO_GRADE,
        said=("msvcrt reads the terminal and not the player's input",),
        not_said=("hand it in",),
    ),
    "terminal": HandIn(
        {
            "p.js": "const line = require('readline-sync').question();",
            "node_modules/readline-sync/index.js": READS_THE_TERMINAL,
        },
        NO_GRADE,
        said=("readline-sync reads the terminal", "process.stdin"),
        needs="node",
    ),
    "return": HandIn(
        {"p.cpp": CPP.format("int count() { seen++; }")},
        ANY_GRADE,  # What such a function does is undefined.
        said=("the compiler said: p.cpp:4:", "return"),
        not_said=("fflush(stdout).",),
        needs="c++",
    ),
    "linker": HandIn(
        {"p.cpp": CPP.format("int count();")},
        NO_GRADE,
        said=("no source file defines it",),
        not_said=("version here",),
        needs="c++",
    ),
}
RUNNABLE = {name: each for name, each in HAND_INS.items() if shutil.which(each.needs)}


def check(name, grade, text):
    hand_in = HAND_INS[name]
    text = " ".join(text.split())
    assert hand_in.grade in (ANY_GRADE, grade or NO_GRADE), f"{name}: {text}"
    for words in hand_in.said:
        assert words in text, name
    for words in (*hand_in.not_said, "--memory", "--timeout"):
        assert words not in text, name


def error_and_warnings(result):
    return " ".join([result["error"] or "", *result["warnings"]])


@pytest.fixture(scope="module")
def term(built_once, solution):
    def build(folder):
        lab = LabFile.read(write(folder / "lab.toml", LAB)).over(Lab())
        kit = kit_of(lab, averages_of(lab, quietly))
        write(folder / "student.zip", kit)

    return built_once("one-result", build)


def test_in_the_kit(kit):
    for name, hand_in in RUNNABLE.items():
        archive = write(f"{name}.zip", zipped(hand_in.files))
        done = execute(*kit.command, "grade", archive, "--json", env=kit.env)
        check(name, json.loads(done.stdout)["grade"], done.stderr)


def test_a_lone_file_in_the_kit_is_held_to_the_labs_packages(kit):
    write("my_player.py", HAND_INS["numpy"].files["my_player.py"])
    for command in "check", "grade":
        check("numpy", NO_GRADE, kit(command, "my_player.py", code=1))


def test_a_lone_file_in_the_kit_finds_a_fresh_folder_at_each_start(kit):
    write("my_player.py", HAND_INS["untidy"].files["my_player.py"])
    result = json.loads(kit("grade", "my_player.py", "--json"))
    assert result["warnings"] == []
    assert result["working"]["mean"] == "right"


def test_in_a_class(term):
    for name, hand_in in RUNNABLE.items():
        write(f"in/{name}.zip", zipped(hand_in.files))
    done = slackjack("class", "in", "--out", "out", "--lab", term / "lab.toml", *AS_IN_CLASS)
    assert done.returncode == 0, done.stderr
    results = json.loads(Path("out/results.json").read_text())["players"]
    assert sorted(result["name"] for result in results) == sorted(RUNNABLE)
    for result in results:
        check(result["name"], result["grade"], error_and_warnings(result))
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        grades = {row["name"]: row["grade"] for row in csv.DictReader(file)}
    assert grades["numpy"] == ""
    assert float(grades["allowed"]) == 100


@needs_an_image
def test_on_gradescope(term, solution):
    assert in_process("autograder", "a.zip", "--lab", term / "lab.toml").returncode == 0
    with tempfile.TemporaryDirectory() as root:
        image = Image("a.zip", Path(root), solution.path.parent)
        write(image.root / "source/packages.txt", "")  # Copying ours needs no network.
        image.set_up()
        (site,) = image.root.glob("python/lib/*/site-packages")
        for pattern in "[jJ]inja2*", "[mM]arkup[sS]afe*":
            for folder in Path(sysconfig.get_path("purelib")).glob(pattern):
                shutil.copytree(folder, site / folder.name)
        for name, hand_in in RUNNABLE.items():
            results = image.results_of(hand_in.files)
            check(name, results["score"], results["output"])


@pytest.mark.parametrize("grading", ["", "scale = '16:80,18:100'"])
@pytest.mark.parametrize("command", ["assign lab.toml --out term", "autograder --lab lab.toml"])
def test_a_lab_that_leaves_its_measure_open_is_not_handed_out(command, grading):
    write("lab.toml", f"[grading]\n{grading}")
    done = in_process(*command.split())
    assert done.returncode == 2
    assert 'add grade_by = "skill"' in done.stderr
    assert not list(Path().rglob("*.zip"))


@pytest.mark.parametrize(
    "grading", ["grade_by = 'average'", "grade_by = 'skill'", "scale = 'starter:0,aces:9'"]
)
def test_the_autograder_carries_the_lab_that_a_class_reads(grading):
    in_class = LabFile.read(write("lab.toml", f"[grading]\n{grading}")).over(Lab())
    assert in_process("autograder", "a.zip", "--lab", "lab.toml").returncode == 0
    carried = zipfile.Path("a.zip", "lab.toml").read_text("utf-8")
    assert LabFile("a.zip", carried).over(Lab()) == in_class


def test_the_kit_compiles_itself_once_and_survives_the_loss_of_that_work(kit):
    def version():
        return execute(*kit.command, "--version", check=True).stdout

    said = version()
    (cached,) = Path("__pycache__").glob("*/dealer.cli")
    bytecode = cached.read_bytes()
    written = cached.stat().st_mtime_ns
    assert version() == said
    assert cached.stat().st_mtime_ns == written
    cached.write_bytes(bytecode[:100])
    assert version() == said
    assert cached.stat().st_size > 100
    shutil.rmtree("__pycache__")
    write("__pycache__", "a file, so that nothing can be stored")
    assert version() == said


def test_a_damaged_kit_says_to_download_it_again(kit):
    sound = Path("slackjack.pyz").read_bytes()
    with zipfile.ZipFile("slackjack.pyz") as archive:
        start_of_main = archive.getinfo("__main__.py").header_offset
    dice = Random(0)
    for _ in range(6):
        place = dice.randrange(100, start_of_main)
        write("slackjack.pyz", sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        done = execute(*kit.command, "check", "my_player.py")
        assert done.returncode == 2
        assert done.stderr == "Error: slackjack.pyz is damaged. Download it again.\n"
        write("slackjack.pyz", sound[:place])
        assert "Download it again" in execute(*kit.command, "check", "my_player.py").stderr
