"""What a student is told."""

import json
import re
from pathlib import Path

import pytest

from course.assignment.solutions import solution
from dealer.starters import starter_files
from protocol.rules import LAB_RULES
from tests.course.classroom.classes import SEED, run_class, text
from tests.support import in_process, program, write

pytestmark = pytest.mark.usefixtures("solution")


def test_feedback_holds_none_of_the_staffs_options():
    write("in/ann/a.py", "")
    write("in/ann/b.py", "")
    write("in/bo/my_player.py", program())
    write("in/bo/final.py", program())
    write("in/cy.py", program(before="keep = b'x' * 90 * 2**20"))
    players, _ = run_class("--memory", "60M")
    assert "--memory" in players["cy"]["staff_advice"]
    assert "--entry" in players["ann"]["staff_advice"]
    for page in Path("out/feedback").iterdir():
        assert not re.search(
            r"--[a-z]", text(page).rpartition("</style>")[2].partition("<script")[0]
        )
    assert "a.py, b.py" in text("out/feedback/ann.html")


def test_feedback_says_what_check_says_also_from_a_saved_run():
    for name, code in starter_files("python", LAB_RULES, None, for_kit=False).items():
        write(f"in/ann/{name}", code)
    faulty = solution("python", "2", LAB_RULES).replace("+ 10", "+ 11")
    write("in/ann/my_player.py", f"{faulty}\nimport sys; print('Hello, staff.', file=sys.stderr)")
    checked = in_process("check", "in/ann", "--seed", SEED, "--games", 50, "--json")
    checked = json.loads(checked.stdout)
    assert checked["first_wrong"] == "sum"

    first, _ = run_class("--seed", SEED)
    feedback = text("out/feedback/ann.txt")
    again, done = run_class()
    assert "1 taken from saved runs" in done.stdout
    assert (again, text("out/feedback/ann.txt")) == (first, feedback)
    for key in "steps", "working", "first_wrong", "printed":
        assert again["ann"][key] == checked[key]
    assert "hand_sum" in feedback and "Hello, staff." in feedback
    game = "--game", 3
    shown = in_process("show", "--class", "out", "--student", "ann", *game).stdout
    assert "It reported: sum" in shown
