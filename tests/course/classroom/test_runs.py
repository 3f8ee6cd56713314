"""Which work is played and which is taken from its saved moves, and whose fault a failure is."""

import json
import os
import pickle
import shutil
from pathlib import Path

import pytest

from course.assignment.solutions import solution as worked
from course.lms.download import checksum
from dealer.starters import template
from protocol.rules import LAB_RULES
from tests.course.classroom.classes import (
    FLAT,
    SEED,
    arguments,
    column,
    outputs,
    run_class,
    shared,
    signing_in,
    stands_at,
    starts,
    text,
    waiting_for,
)
from tests.support import BIN, program, slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


def test_a_rerun_plays_only_what_is_new_changed_or_damaged():
    for name in "abcd":
        signing_in(name)
    first, _ = run_class(out="in/out")  # The results may lie among the submissions.
    assert starts() == ["a", "b", "c", "d"]
    signing_in("b", limit=10)
    os.remove("in/c.sh")
    signing_in("e")
    (saved,) = [path for path in Path("in/out/saved/runs").iterdir() if '"d.sh"' in text(path)]
    saved.write_bytes(saved.read_bytes()[:50])
    players, done = run_class(out="in/out")
    assert (starts(), sorted(players)) == (["b", "d", "e"], ["a", "b", "c", "d", "e"])
    assert "holds download 1 (in); download 2 (in)." in done.stdout
    assert "their saved runs were damaged: d." in done.stdout
    shutil.move("in/out", "out")
    signing_in("c")
    run_class("--seed", first["a"]["seed"], out="unbroken")
    assert outputs("out") == outputs("unbroken")


def test_a_failed_run_is_played_again_only_under_other_limits():
    signing_in("a")
    signing_in("b")
    signing_in("c", before=f"[ -e '{os.path.abspath('needed')}' ] || exit 1")
    write("in/hungry.py", program(before="keep = b'x' * 40 * 2**20"))
    players, _ = run_class("--memory", "30M")
    assert (players["c"]["status"], players["hungry"]["status"]) == ("crashed", "memory")
    starts()
    write("needed", "")
    assert (run_class()[0], starts()) == (players, [])
    players, done = run_class("--regrade", "b", "--memory", "400M", *FLAT)
    assert starts() == ["b", "c"]
    assert set(column(players, "status").values()) == {"ok"}
    assert "c: grade none -> 100" in done.stdout
    assert "--scale was 16:80,18:100, and is 0:90,1:100" in text("out/previous/1/changes.txt")


def test_a_time_out_is_tried_once_more_and_a_higher_limit_mends_it():
    # Its second reply never comes while the file is there, so no machine is quick enough.
    signing_in("slow", asked=f'[ "$again" ] && {waiting_for("hold")}; again=yes')
    players, _ = run_class("--timeout", 0.1)
    # Each of the two runs is followed by a start that looks for an offer to take questions.
    assert (text("starts").split(), players["slow"]["status"]) == (["slow"] * 4, "timeout")
    starts()
    assert (run_class()[0], starts()) == (players, [])
    os.remove("hold")
    players, _ = run_class("--timeout", 0)
    assert (starts(), players["slow"]["status"]) == (["slow"], "ok")


def answering(reply):
    """A player that notes the part of each question, and then runs `reply`."""
    lines = f"""
    if line.startswith("tell answers"): print("answers", flush=True)
    if line.startswith("ask"):
        print(line.split()[1], file=open({shared("starts")!r}, "a"), flush=True)
        {reply}
"""
    write("in/ann.py", program() + lines)


def test_a_player_that_fails_at_a_question_keeps_its_run_and_is_asked_once_more():
    answering("sys.exit()")
    players, _ = run_class()
    assert (players["ann"]["status"], text("starts").split()) == ("ok", ["sum", "sum"])


def test_a_scale_that_gains_steps_4_and_5_gets_their_answers():
    answering("print('done', flush=True)")
    run_class()
    assert "search" not in starts()
    run_class("--scale", "starter:50,search:90")
    assert "search" in starts()
    run_class()
    assert starts() == []


def test_our_failure_is_not_the_students():
    write("in/ann_1_11_p.sh", stands_at(12))
    write("in/bo_2_12_Player.java", template("Player.java"))
    done = slackjack(*arguments("--json", "--seed", SEED), env={**os.environ, "PATH": str(BIN)})
    data = json.loads(done.stdout)
    assert (done.returncode, data["bonuses_provisional"]) == (2, True)
    assert [each["absence"] for each in data["players"]] == [None, "ungraded"]
    assert "not known to be theirs: bo." in done.stderr
    assert "fault may be on our side" in text("out/feedback/bo_2.txt")
    assert "(provisional)" in text("out/feedback/ann_1.txt")


def test_a_rerun_with_nothing_new_analyses_nothing_again():
    write("in/ann.py", worked("python", "2", LAB_RULES))
    write("in/bo.sh", stands_at(11))
    run_class("--scale", "starter:60,lookahead:100", "--rank-by", "skill", "--ties", "noise")
    before = outputs("out")
    cached = {path: path.stat().st_mtime_ns for path in Path("out/saved/cache").iterdir()}
    run_class(path=None)
    assert {path: path.stat().st_mtime_ns for path in Path("out/saved/cache").iterdir()} == cached

    # The cache is only that: whatever it holds, the results are the same and nothing is run.
    runs_code = pickle.dumps(type("Trap", (), {"__reduce__": lambda _: (os.mkdir, ("trap",))})())
    for number, path in enumerate(cached):
        write(path, b"damaged" if number % 2 else checksum(runs_code).encode() + b"\n" + runs_code)
    run_class(path=None)
    assert (outputs("out"), os.path.exists("trap")) == (before, False)
