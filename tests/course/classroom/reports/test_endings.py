"""Every way in which a run can end, at the first game and mid-run, through every view."""

import json
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import get_args

import pytest

from course.classroom.folder.outputs import OutputFolder
from course.classroom.folder.store import Store
from course.classroom.folder.writing import write_reports
from course.classroom.reports import feedback, staff
from course.classroom.results.run import Run
from dealer.answers.solved import solved_answers
from dealer.examiner import Examiner
from dealer.faults import Blame, Ending, Status
from dealer.lab.settings import Lab
from dealer.reports import as_html, as_json, as_text, game, gradescope
from dealer.score.comparison import comparison_of
from dealer.score.result import history_of
from player.strategies import aces, lookahead
from protocol.rules import LAB_RULES
from tests.course.classroom.classes import (
    STANDS,
    column,
    rows,
    run_class,
    stands_at,
    text,
    without_code,
)
from tests.course.classroom.played import played, ranked, with_an_endgame
from tests.support import in_process, needs_linux, program, write

pytestmark = pytest.mark.usefixtures("solution")
FAILURES = [status for status in get_args(Status) if status != "ok"]
ENDINGS = [
    (status, blame, moves)
    for status, blame, moves in product(FAILURES, get_args(Blame), (0, 1, 12))
    if not (status == "not_started" and moves)
]


@pytest.fixture(scope="module")
def runs(solution):
    """A finished run, and the same run cut short by each ending after some moves."""
    whole = played(aces, 20)
    examiner = Examiner(Lab(games=20), review=True)
    found = {"fine": whole}
    for status, blame, moves in ENDINGS:
        name = f"{status}-{blame}-{moves}"
        ending = Ending(status, f"the cause of {name}\n  and more", blame=blame)
        record = replace(whole.record, ending=ending, moves=moves, sums=b"")
        found[name] = Run(examiner.result("p.py", record), record)
    return found


def written(runs):
    """Write the outputs of a class that made these runs, and give its results and their folder."""
    results = ranked(runs)
    folder = OutputFolder(Store(Path("out")))
    page_of = partial(feedback.as_page, answers=solved_answers(LAB_RULES))
    write_reports(folder, results, staff.About(layout="any"), None, page_of)
    return results, folder


def test_the_views_of_one_run(runs):
    fine = runs["fine"]
    answers = solved_answers(LAB_RULES)
    for name, run in list(runs.items())[1:]:
        result = run.result
        record = run.record
        cause = f"the cause of {name}"
        assert result.grade is None
        assert cause in as_text.full(result) and cause in as_text.one_line(result)
        # Charts are slow to draw, and do not depend on how the run ended.
        history = history_of(record, result.games) if name.startswith("crashed-player") else None
        assert cause in as_html.run_page(result, history)
        assert cause in json.dumps(as_json.result_to_json(result))
        assert cause in json.loads(gradescope.results_json(result))["output"]
        comparison = comparison_of(fine.result, result, [fine.record, record], answers)
        assert "B did not finish" in as_text.compared(comparison, (None, None))
        assert cause in json.dumps(as_json.comparison_to_json(comparison))
        if games := record.shuffle_up_to(result.games + 1):
            assert f"{result.games + 1}" in game.shown(name, games, {}, {}, answers, "3b")


def test_the_views_of_a_class(runs):
    results, folder = written(runs)
    assert folder.failures == {}
    table = {row["name"]: row for row in rows("out/grades.csv")}
    for_staff = staff.leaderboard(results), text("out/report.html"), text("out/results.json")
    for status, blame, moves in ENDINGS:
        name = f"{status}-{blame}-{moves}"
        assert table[name]["status"] == (status if blame == "player" else "ungraded")
        assert (table[name]["grade"], table[name]["bonus"]) == ("", "0")
        assert all(f"the cause of {name}" in view for view in (*for_staff, table[name]["note"]))
        said = f"the cause of {name}" if blame == "player" else "No grade yet"
        assert said in text(f"out/feedback/{name}.txt") and said in text(
            f"out/feedback/{name}.html"
        )


def test_feedback_calls_no_move_wrong_that_the_solver_agrees_with():
    written({"planner": played(with_an_endgame(lookahead, 12), 1000), "aces": played(aces, 1000)})
    assert "FAILS" in text("out/feedback/aces.txt")
    assert "FAILS" not in text("out/feedback/planner.txt") + text("out/feedback/planner.html")


@needs_linux
def test_real_players_that_end_in_each_way():
    ways = {
        "invalid": ("echo banana", "invalid"),
        "quits": ("echo quit", "quit"),
        "fails": ("exit 1", "crashed"),
        "exits": ("exit 0", "crashed"),
        "exits_137": ("sys.exit(137)", "crashed"),
        "faults": ("kill -s SEGV $$", "crashed"),
        "killed": ("os.kill(os.getpid(), signal.SIGKILL)", "ungraded"),
        "hungry": ("keep = b'x' * 2**30", "memory"),
    }
    expected = {"fine": "ok", "empty": "not_started"}
    write("in/fine.sh", STANDS)
    without_code("empty")
    for (way, (code, status)), when in product(ways.items(), (1, 5)):
        # A shell's exit code 137 is taken for a signal, and a shell has no use for memory.
        if way in ("exits_137", "killed", "hungry"):
            write(f"in/{way}_{when}.py", program(f"if asked == {when}: {code}\nprint('stand')"))
        else:
            ends = f"[ $((moves += 1)) = {when} ] && {code} && continue"
            write(f"in/{way}_{when}.sh", stands_at(0, asked=ends))
        expected[f"{way}_{when}"] = status
    players, done = run_class("--memory", "30M", "--jobs", 2, code=2)
    assert {row["name"]: row["status"] for row in rows("out/grades.csv")} == expected
    assert "bug" not in done.stderr
    assert {column(players, "games")[f"{way}_5"] for way in ways} == {4}
    assert len(list(Path("out/feedback").iterdir())) == 2 * len(expected)
    shown = in_process("show", "--class", "out", "--student", "exits_137_5", "--game", 5)
    assert shown.returncode == 0, shown.stderr
