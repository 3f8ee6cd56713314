"""The installed commands: solving, setting the lab, grading a class, and the replay."""

import json
import sys
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests import support
from tests.support import (
    BIN,
    EXACT,
    eventually,
    execute,
    hits_below,
    program,
    running,
    write,
    zipped,
)
from tests.windows.wine import NAME, PYTHON, REPLAY, SLACKJACK, Console, background, run, slackjack

BY_DEFAULT = "class", "in", "--out", "out", "--games", 100, "--seed", "é", "--jobs", 1
CLASS = *BY_DEFAULT, "--sandbox", "off"


def results():
    players = json.loads(Path("out/results.json").read_bytes())["players"]
    return {player["name"]: player for player in players}


@contextmanager
def open_in_excel(path):
    """Python, like Excel, lets nobody replace a file that it has open."""
    with background(PYTHON, "-uc", f"file = open('{path}'); print(); input()") as excel:
        excel.stdout.readline()
        yield
        excel.communicate("\n")


def test_solve():
    solved = json.loads(slackjack("solve", "--json", SLACKJACK_CACHE="own cache").stdout)
    assert solved["average"] == pytest.approx(EXACT["optimal"], abs=1e-5)
    assert "Zoë Łoś\\own cache\\table" in solved["path"]


def test_a_report():
    slackjack("grade", "optimal", "--games", 100, "--review", "--report", "report.html")
    assert "<svg" in Path("report.html").read_text()


def test_a_lab_set_on_windows_runs_on_linux():
    write("lab.toml", f'\ufefftitle = "{NAME}"\r\ngames = 300\r\n[grading]\r\ngrade_by = "average"')
    assert "4 of them passed" in slackjack("assign", "lab.toml", "--out", "term").stdout
    with zipfile.ZipFile("term/student.zip") as archive:
        archive.extractall()
    assert NAME in Path("handout.html").read_text()
    assert (
        "300 games"
        in execute(sys.executable, "-S", "slackjack.pyz", "grade", "my_player.py").stdout
    )
    with zipfile.ZipFile("term/autograder.zip") as archive:
        assert (
            archive.read("setup.sh") == (support.ROOT / "scripts/gradescope/setup.sh").read_bytes()
        )


def test_a_small_class():
    at_home = "import getpass, pathlib; getpass.getuser(); (pathlib.Path.home() / 'x').touch()"
    write(f"in/{NAME}.py", hits_below(12))
    write("in/home.py", program(before=at_home))
    write("in/empty.py", "import sys; sys.exit(3)")
    # A Mac or Linux allows these names, and Windows does not.
    odd = {"lab: final?/my_player.py": program(), "aux.txt": "", "a*b.txt": "", "end./x": ""}
    write("in/odd.zip", zipped(odd))
    assert "WSL 2" in slackjack(*BY_DEFAULT, code=2).stderr
    slackjack(*CLASS, "--jobs", 2)

    players = results()
    statuses = {name: player["status"] for name, player in players.items()}
    assert statuses == {NAME: "ok", "home": "ok", "empty": "crashed", "odd": "ok"}
    expected = support.grade(f"in/{NAME}.py", "--seed", "é", games=100)
    assert players[NAME]["average"] == expected["average"]
    assert NAME in Path("out/grades.csv").read_text("utf-8-sig")
    assert NAME in Path("out", players[NAME]["feedback"]).read_text()
    assert (
        "game 2, in shuffle 1"
        in slackjack("show", "--class", "out", "--student", NAME, "--game", 2).stdout
    )


def test_a_worker_that_dies_and_an_output_that_is_open_in_excel_cost_nobody_a_grade(tmp_path):
    def is_marked(process):
        with suppress(psutil.Error):
            return process.environ().get("MARK") == str(tmp_path)

    write("in/ann.py", program())
    ready = tmp_path / "ready"
    waits_once = f"""
        if not os.path.exists('Z:{ready}'):
            open('Z:{ready}', 'w').close()
            time.sleep(99)
    """
    write("in/unlucky_player.py", program(before=waits_once))
    with background(SLACKJACK, *CLASS, MARK=str(tmp_path)) as grading:
        eventually(ready.exists)
        # The other tests' classes have workers too.
        for worker in [
            each for each in running("course.classroom.playing.workers") if is_marked(each)
        ]:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        errors = grading.communicate(timeout=100)[1]
    assert grading.returncode == 2
    assert "not known to be theirs" in errors
    assert results()["unlucky_player"]["grade"] is None
    assert not running("unlucky_player.py")

    write("in/Tardy.py", program())
    with open_in_excel("out/grades.csv"):
        errors = slackjack(*CLASS, code=2).stderr
    assert "grades.csv" in errors
    assert "Close any program" in errors
    assert [player["status"] for player in results().values()] == ["ok"] * 3
    assert Path("out", results()["Tardy"]["report"]).exists()
    assert "Tardy" in Path("out/report.html").read_text()
    slackjack(*CLASS)
    assert "Tardy" in Path("out/grades.csv").read_text()


def test_ctrl_c_stops_a_class(tmp_path):
    ready = tmp_path / "ready"
    write("in/slow_player.py", program(before=f"open('Z:{ready}', 'w'); time.sleep(99)"))
    with Console(SLACKJACK, *CLASS) as console:
        eventually(ready.exists)
        console.sendintr()
        console.timeout = 20  # The player would time out by itself after 35 s.
        assert console.ending()[0] == 130
    assert not running("slow_player.py")


def test_the_replay():
    write(f"{NAME}.txt", "10♠ 8♥ vs K Q\r\n6 5 2 vs 6 K 3 double\r\n".encode("utf-16"))
    arguments = "--bet", 10, "--money", 100, "--file", f"{NAME}.txt"
    expected = execute(BIN / "blackjack-replay", *arguments).stdout
    assert "Best possible" in expected
    assert run(REPLAY, *arguments).stdout == expected


def test_the_replay_quotes_what_the_code_page_lacks():
    write("night.csv", "Me,Dealer,Łoś\n10 8,K Q,x\n")  # The verdict names the column passed over.
    assert r"\u0141o\u015b" in run(REPLAY, "--bet", 10, "--file", "night.csv").stdout
