"""What `assign` says of a lab that would not give fair grades."""

import os

import pytest

from course.assignment.weak_marks import unfair_marks, weak_steps
from dealer.lab.kinds import SCALE
from dealer.lab.settings import Lab, LabFile
from dealer.starters import lab_file
from protocol.rules import Rules
from tests.support import EXACT, OTHER_LAB, in_process, write

pytestmark = pytest.mark.usefixtures("solution")


@pytest.mark.parametrize(
    "scale, games, said",
    [
        ("eleven:80,aces:88", 10_000, None),
        ("16:80,18:100", 10_000, None),
        ("16:80,18:100", 50, "16:80 and 18:100 are too close for 50 games"),
        ("18.05:80,aces:90", 10_000, "18.05:80 and aces:90 (a score of 17.957) are in the wrong"),
    ],
)
def test_marks_that_are_too_close_or_in_the_wrong_order(scale, games, said):
    problems = unfair_marks(Lab(scale=SCALE.read(scale), games=games), EXACT)
    assert [said in each for each in problems] == ([True] if said else [])


def test_the_lab_file_that_new_writes_is_fair():
    lab = LabFile("lab.toml", lab_file(advanced=False)).over(Lab())
    assert (lab.games, list(unfair_marks(lab, EXACT))) == (10_000, [])


def test_a_step_that_asks_nothing_new():
    warnings = " ".join(weak_steps(Lab(rules=Rules(target=15, shuffle_at=170)), EXACT))
    assert "step 2 asks almost nothing that eleven does not do" in warnings
    assert "step 1 asks" not in warnings


def refusal(lab, out="term"):
    done = in_process("assign", write("lab.toml", lab), "--out", out)
    assert done.returncode == 2
    assert not os.path.exists(f"{out}/student.zip")
    return done.stderr


def test_assign_stops_and_says_what_to_change():
    lab = f"games = 50\n{OTHER_LAB}[grading]\ngrade_by = 'average'"
    assert "or set games = 1000." in refusal(lab)


def test_assign_stops_if_a_right_answer_would_break_a_limit():
    scale = "[grading]\nscale = 'starter:60,lookahead:100'\n"
    said = refusal(f"{OTHER_LAB}{scale}[limits]\ntime_limit = 0.001")
    assert "step3b/my_player.py does not finish" in said


def test_assign_refuses_a_folder_that_it_cannot_write_before_it_solves(tmp_path, monkeypatch):
    monkeypatch.setenv("SLACKJACK_CACHE", str(tmp_path / "cache"))
    assert "cannot write into" in refusal(OTHER_LAB.replace("50", "51"), "lab.toml/term")
    assert not (tmp_path / "cache").exists()
