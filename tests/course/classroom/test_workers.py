"""The processes that play a class: how many there are makes no difference, and nor does a kill."""

import json
import os
import signal
from pathlib import Path

import psutil
import pytest

from tests.course.classroom.classes import (
    SEED,
    arguments,
    column,
    outputs,
    run_class,
    signing_in,
    starts,
    waiting_for,
)
from tests.support import (
    background,
    eventually,
    in_process,
    needs_linux,
    program,
    running,
    write,
)

pytestmark = pytest.mark.usefixtures("solution")


def test_the_result_does_not_depend_on_the_jobs():
    by_hash = program("print('hit' if hash(str(asked)) % 2 else 'stand')")
    for name in "ab":
        write(f"in/{name}.py", by_hash)
    write("in/e.py", "raise SystemExit(__file__)")
    players, _ = run_class("--seed", SEED)
    run_class("--seed", SEED, "--jobs", 2, out="again")
    assert len({players[name]["total"] for name in "ab"}) == 1
    assert outputs("out") == outputs("again")


@needs_linux
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_carrying_on_after_a_kill(number, tmp_path):
    signing_in("a")
    signing_in("b", before=waiting_for("hold"))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    first = background(*arguments(), env={**os.environ, "TMPDIR": str(scratch)})
    eventually(lambda: "b" in Path("starts").read_text())
    assert "another `slackjack class`" in in_process(*arguments()).stderr
    assert running(scratch)
    first.send_signal(number)
    assert "Traceback" not in first.communicate(timeout=60)[1]
    eventually(lambda: not running(scratch))
    os.remove("hold")
    starts()
    players, _ = run_class()
    assert starts() == ["b"]
    assert column(players, "status") == {"a": "ok", "b": "ok"}
    if number == signal.SIGKILL:
        run_class("--seed", players["a"]["seed"], out="unbroken")
        assert outputs("out") == outputs("unbroken")


@needs_linux
def test_a_killed_worker_costs_only_its_own_row(tmp_path):
    signing_in("a")
    signing_in("c")
    marker = str(tmp_path / "left")
    signing_in("b", before=f"exec sh -c 'sleep 99; :' '{marker}'")
    grading = background(*arguments("--json", "--timeout", 60))
    eventually(lambda: running(marker))
    (worker,) = psutil.Process(grading.pid).children()
    worker.kill()
    players = json.loads(grading.communicate(timeout=60)[0])["players"]
    assert [each["name"] for each in players if each["status"] == "ok"] == ["a", "c"]
    assert (grading.returncode, running(marker)) == (2, [])
