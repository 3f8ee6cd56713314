"""What a student is told."""

import re
from pathlib import Path

import pytest

from tests.course.classroom.classes import run_class, text
from tests.support import program, write

pytestmark = pytest.mark.usefixtures("solution")


def test_feedback_holds_none_of_the_staffs_options():
    write("in/ann/a.py", ""), write("in/ann/b.py", "")
    write("in/bo/my_player.py", program()), write("in/bo/final.py", program())
    write("in/cy.py", program(before="keep = b'x' * 90 * 2**20"))
    players, _ = run_class("--memory", "60M")
    assert "--memory" in players["cy"]["error"] and "--entry" in players["ann"]["error"]
    for page in Path("out/feedback").iterdir():
        assert not re.search(r"--[a-z]", text(page).rpartition("</style>")[2])
    assert "a.py, b.py" in text("out/feedback/ann.html")
