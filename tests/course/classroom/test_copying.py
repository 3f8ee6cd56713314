"""The marks for copying: who gets one, and who must not."""

import re

import pytest

from course.assignment.solutions import solution as worked
from dealer.starters import template
from protocol.rules import LAB_RULES
from tests.course.classroom.classes import SEED, column, run_class, text
from tests.support import hits_below, program, write

pytestmark = pytest.mark.usefixtures("solution")


def test_reasons_to_look_for_copying():
    odd = program("print('hit' if total < 12 or total == 14 else 'stand', flush=True)")
    step = worked("python", "3b", LAB_RULES)
    own = re.sub(r"\b(total|paid|points|hard)\b", r"my_\1", re.sub('""".*"""', "pass", step))
    work = {"ann": odd, "bo": f"# mine\n{odd}", "cy": template("my_player.py"), "di": step}
    work |= {"ed": own, "fay": hits_below(8), "gus": worked("python", "2", LAB_RULES)}
    work["hal"] = work["gus"]
    for name, code in work.items():
        write(f"in/{name}/src/p.py", code)
    players, done = run_class("--seed", SEED)
    assert players["di"]["total"] == players["ed"]["total"]
    marks = column(players, "copying")
    same = "p.py has the same code, comments and layout aside, as the work of"
    assert (marks["ann"], marks["bo"]) == ([f"{same} bo"], [f"{same} ann"])
    assert marks["cy"] == ["the player is the starter, unchanged"]
    assert ["the same as in Slackjack's" in each for each in marks["di"]] == [True]
    assert marks["ed"] == marks["fay"] == []
    assert f"{same} hal" in marks["gus"]
    assert "not proof" in done.stdout and "not proof" in text("out/report.html")
    assert "same code" not in text("out/feedback/ann.txt")
    assert text("out/sources/ann/p.py") == odd
