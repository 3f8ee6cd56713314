"""`slackjack class`, from the download to the gradebook."""

import csv
import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from dealer.home import ROOT
from tests.support import (
    JAVA_STARTER,
    background,
    eventually,
    grade,
    hits_below,
    needs_java,
    needs_linux,
    program,
    running,
    slackjack,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("solution")
SEED = "the-secret-seed"


def arguments(*more, path="in", out="out", games=200, sandbox="off"):
    return "class", path, "--out", out, "--games", games, "--sandbox", sandbox, *more


def run_class(*more, code=0, **how):
    done = slackjack(*arguments(*more, **how))
    assert done.returncode == code, done.stderr
    players = json.loads(Path(how.get("out", "out"), "results.json").read_text())["players"]
    return {player["name"]: player for player in players}, done


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def signing_in(name, limit=12, before=""):
    """A player that notes each start in a file, which it can reach as there is no sandbox."""
    note = f"print({name!r}, file=open({os.path.abspath('starts')!r}, 'a'), flush=True)\n"
    write(f"in/{name}.py", hits_below(limit, before=note + before))


def starts():
    names = sorted(Path("starts").read_text().split())
    write("starts", "")
    return names


def outputs(folder):
    files = [
        path for path in Path(folder).rglob("*.*") if not {"saved", "previous"} & {*path.parts}
    ]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_canvas_download():
    files = {
        "zoë_1_11_my_player-1.py": hits_below(12),
        "twin_2_12_a.py": hits_below(12),
        "twin_LATE_3_13_lab.zip": zipped({"lab/bot.py": hits_below(9)}),
        "=1+1_4_14_p.py": hits_below(30),
        "crash_5_15_p.py": "1 / 0",
        "torn_6_16_a.py": "",
        "torn_6_17_b.py": "",
        "sly_7_18_x.zip": zipped({"../x.py": ""}),
    }
    write("in.zip", zipped(files))
    _, done = run_class("--seed", SEED, "--assignment", "Lab 4", path="in.zip", sandbox="auto")
    data = json.loads(Path("out/results.json").read_text())
    by_id = {int(player["id"]): player for player in data["players"]}
    assert (data["format"], data["seed"]) == (1, SEED)
    assert [by_id[n]["rank"] for n in range(1, 8)] == [1, 1, 3, 4, None, None, None]
    assert [by_id[n]["bonus"] for n in range(1, 8)] == [90, 90, 60, 40, 0, 0, 0]
    assert [n for n in by_id if by_id[n]["late"]] == [3]
    assert 'File "p.py", line 1' in by_id[5]["error"]
    assert "a.py, b.py" in by_id[6]["error"]
    assert "leaves its folder" in by_id[7]["error"]
    assert "the run is too short for an interval" in done.stdout
    assert "within noise" not in done.stdout

    alone = grade(write("my_player.py", hits_below(12)), "--review", "--seed", SEED)
    assert {key: by_id[1][key] for key in alone} == alone

    assert Path("out/canvas.csv").read_bytes().startswith(b"\xef\xbb\xbfStudent,ID,Section,Lab 4,")
    canvas = {int(row["ID"]): row for row in rows("out/canvas.csv")}
    assert float(canvas[1]["Lab 4"]) == pytest.approx(alone["grade"], abs=0.005)
    assert (canvas[1]["Student"], canvas[1]["Lab 4 bonus"]) == ("zoë", "90")
    assert (
        canvas[4]["Student"],
        canvas[4]["Lab 4"],
    ) == ("'=1+1", "0")
    assert sorted(canvas) == [1, 2, 3, 4]  # A blank would erase a grade.
    table = {int(row["id"]): row for row in rows("out/grades.csv")}
    assert (table[4]["name"], table[4]["average"]) == ("'=1+1", "-10.0")
    assert "exited with code 1" in table[5]["note"]

    assert len(os.listdir("out/feedback")) == 2 * 7
    assert "ZeroDivisionError" in Path("out", by_id[5]["feedback"]).read_text()
    showing_the_seed = [path for path, data in outputs("out").items() if SEED.encode() in data]
    assert showing_the_seed == [Path("results.json")]
    assert SEED not in done.stdout


@needs_java
def test_java_in_a_package_and_under_another_name():
    helped = "package a.b;\n" + JAVA_STARTER.replace("hand.size() < 2", "c.Mind.hit(hand.size())")
    write("in/ann/src/a/b/Player.java", helped)
    mind = "package c; public class Mind { public static boolean hit(int n) { return n < 2; } }"
    write("in/ann/src/c/Mind.java", f"{mind} // café".encode("cp1252"))
    write("in/bo.java", JAVA_STARTER)
    players, _ = run_class("--seed", "test", sandbox="auto")
    assert players["ann"]["total"] == players["bo"]["total"] == grade("starter")["total"]
    assert not Path("out/canvas.csv").exists()


def test_messy_projects_that_work_at_home_work_here():
    for name, line in (
        ("absolute", "from lab.mind import MOVE"),
        ("relative", "from .mind import MOVE"),
    ):
        write(f"in/{name}/lab/bot.py", program("print(MOVE)", before=line))
        write(f"in/{name}/lab/mind.py", "MOVE = 'stand'")
    write(
        "in/crlf/bot",
        '#!/bin/sh\r\nwhile read l; do [ "$l" = "hit or stand?" ] && echo s; done\r\n',
    )
    write("in/crlf/screenshots.zip", "damaged")
    write("in/two/my_player.py", program()), write("in/two/final.py", program())
    players, done = run_class("--entry", "nosuch.py", sandbox="auto")
    assert [player["status"] for player in players.values()] == ["ok"] * 4
    assert [name for name in players if players[name]["warnings"]] == ["two"]
    assert "started my_player.py, not final.py" in done.stdout
    assert "nosuch.py" in done.stderr


def test_the_result_does_not_depend_on_the_jobs():
    by_hash = program("print('hit' if hash(str(asked)) % 2 else 'stand')")
    for name in "abcd":
        write(f"in/{name}.py", by_hash)
    write("in/e.py", "raise SystemExit(__file__)")
    players, _ = run_class("--seed", SEED, "--jobs", 1)
    run_class("--seed", SEED, "--jobs", 3, out="again")
    assert len({players[name]["total"] for name in "abcd"}) == 1
    assert outputs("out") == outputs("again")


def test_a_rerun_plays_only_what_is_new_or_changed():
    for name in "abc":
        signing_in(name)
    first, _ = run_class()
    assert starts() == ["a", "b", "c"]
    signing_in("b", limit=10), signing_in("d"), os.remove("in/c.py")
    _, done = run_class()
    assert starts() == ["b", "d"]
    assert "1 saved run left out" in done.stderr
    run_class("--seed", first["a"]["seed"], out="unbroken")
    assert outputs("out") == outputs("unbroken")


def test_a_damaged_saved_run_is_played_again():
    signing_in("a")
    first, _ = run_class()
    (saved,) = set(Path("out/saved").glob("*.json")) - {Path("out/saved/class.json")}
    saved.write_bytes(saved.read_bytes()[:50])
    assert run_class()[0] == first
    assert starts() == ["a", "a"]


@needs_linux
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_carrying_on_after_a_kill(number, tmp_path):
    signing_in("a")
    signing_in("b", before=f"while os.path.exists({str(write('hold', '').absolute())!r}): pass")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    first = background(*arguments("--jobs", 1), env={**os.environ, "TMPDIR": str(scratch)})
    eventually(lambda: Path("starts").exists() and "b" in Path("starts").read_text())
    assert "another `slackjack class`" in slackjack(*arguments()).stderr
    assert running(scratch)
    first.send_signal(number)
    assert "Traceback" not in first.communicate(timeout=60)[1]
    eventually(lambda: not running(scratch))
    os.remove("hold")
    players, _ = run_class()
    assert starts() == ["a", "b", "b"]
    run_class("--seed", players["a"]["seed"], out="unbroken")
    assert outputs("out") == outputs("unbroken")


def test_a_new_scheme_needs_no_replay():
    signing_in("a", limit=11), signing_in("b", limit=7)
    run_class("--seed", SEED), starts()
    scheme = "--grade-by", "skill", "--rank-by", "skill", "--scale", "0:0,20:10", "--bonuses", "7"
    players, _ = run_class(*scheme)
    assert starts() == []
    assert players["a"]["grade"] == pytest.approx(players["a"]["skill"] / 2)
    assert (players["a"]["bonus"], players["b"]["bonus"]) == (7, 0)


def test_clearly_different_players_get_no_note_about_noise():
    signing_in("a", limit=12), signing_in("b", limit=5)
    assert "within noise" not in run_class("--seed", SEED, games=2000)[1].stdout


def test_other_settings_are_refused_and_nothing_is_touched():
    signing_in("a")
    run_class()
    before = outputs("out")
    for changed, said in [
        (["--games", 201], "--games 200"),
        (["--seed", "x"], "another seed"),
        (["--timeout", 4], "--timeout 5"),
        (["--memory", "500M"], "--memory 1024M"),
    ]:
        done = slackjack(*arguments(*changed))
        assert done.returncode == 2
        assert said in done.stderr
    shutil.rmtree("out/saved")
    assert "cannot be added to" in slackjack(*arguments()).stderr
    assert outputs("out") == before


def test_a_time_out_is_retried_and_only_failed_runs_are_played_again():
    signing_in("fine")
    signing_in("hungry", before="keep = b'x' * 150 * 2**20")
    pause = "real = print\ndef print(*a, **k): time.sleep(1.2 * (asked == 2)); real(*a, **k)"
    signing_in("slow", before=pause)
    players, _ = run_class("--timeout", 0.8, "--memory", "100M")
    assert starts() == ["fine", "hungry", "slow", "slow"]
    assert (players["hungry"]["status"], players["slow"]["status"]) == ("memory", "timeout")
    players, _ = run_class("--timeout", 0.8, "--memory", "400M")
    assert (starts(), players["hungry"]["status"]) == (["hungry", "slow", "slow"], "ok")
    players, _ = run_class("--timeout", 0, "--memory", "400M")
    assert (starts(), players["slow"]["status"]) == (["slow"], "ok")


@needs_linux
def test_a_player_that_kills_its_dealer_costs_only_its_own_row(tmp_path):
    signing_in("a"), signing_in("c")
    stays = f"os.execvp('sh', ['sh', '-c', 'sleep 99; :', {str(tmp_path / 'left')!r}])"
    signing_in("b", before=f"os.kill(os.getppid(), 9); {stays}")
    players, _ = run_class("--jobs", 1, code=2)
    assert [players[name]["status"] for name in "abc"] == ["ok", "crashed", "ok"]
    assert not running(tmp_path / "left")


def test_the_output_folder_may_be_inside_the_submissions():
    signing_in("a")
    run_class(out="in/out")
    assert list(run_class(out="in/out")[0]) == ["a"]


def test_a_format_1_folder_opens_whole():
    """tests/course/classroom/format_1 was written by release 1.0. Never regenerate it."""
    shutil.copytree(ROOT / "tests/course/classroom/format_1", ".", dirs_exist_ok=True)
    stored = json.loads(Path("out/results.json").read_text())["players"]
    players, done = run_class(games=1000)
    assert "1 taken from saved runs" in done.stdout
    for before in stored:
        assert {key: players[before["name"]][key] for key in before} == before
