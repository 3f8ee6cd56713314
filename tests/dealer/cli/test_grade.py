"""`slackjack grade` with players that work."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from dealer.lab.settings import default_time_limit
from dealer.loop import run
from dealer.process.child import Child
from dealer.seats.channel import ThreadedPipeChannel
from dealer.seats.lines import LineSeat
from dealer.seats.timed_lines import TimeLimits
from dealer.seats.transcript import Transcript
from dealer.table import Table
from tests.support import (
    EXACT,
    JAVA_STARTER,
    QUICK_JAVA,
    SLACKJACK,
    execute,
    grade,
    in_process,
    needs_java,
    needs_node,
    program,
    slackjack,
    write,
)


@pytest.fixture(scope="module")
def standing():
    """The total of a player that always stands."""
    table = Table("test", 200)
    table.start()
    while not table.over:
        table.play("stand")
    return table.total


def test_the_main_job():
    done = slackjack("grade", "lookahead", "--seed", "main")
    heading, average, *rest = done.stdout.splitlines()
    assert (done.returncode, done.stderr, heading) == (0, "", "lookahead: 10,000 games")
    assert float(average.split()[1]) == pytest.approx(18.1, abs=0.23)
    assert "95% interval" in average
    assert [line.split()[0] for line in rest[:-1]] == ["Grade", "Busts", "21s", "Seed"]
    assert "--review" in rest[-1]


def test_the_json_and_the_log_tell_the_same_story():
    result = grade("lookahead", "--log", "run.log")
    log = Path("run.log").read_text().splitlines()
    rewards = [int(line.split()[2]) for line in log if line.startswith("> reward")]
    assert log[:2] == ["> slackjack 1", "> shuffle"]
    assert log[-1] == f"> end 200 {sum(rewards)}"
    assert log.count("> hit or stand?") == log.count("< hit") + log.count("< stand")
    assert result == {
        "format": 1,
        "player": "lookahead",
        "status": "ok",
        "error": None,
        "games": 200,
        "total": sum(rewards),
        "average": sum(rewards) / 200,
        "interval": None,
        "grade": pytest.approx(min(100, 80 + 10 * (sum(rewards) / 200 - 16))),
        "busts": rewards.count(-10),
        "twenty_ones": rewards.count(42),
        "shuffles": log.count("> shuffle"),
        "seed": "test",
        "warnings": [],
    }


def test_the_secret_seed_is_shown_afterwards_and_never_reaches_the_player():
    spy = "print(sys.argv, os.environ, file=open('seen', 'w'))"
    done = in_process("grade", write("p.py", program(before=spy)), "--games", 5, "--log", "log")
    seed = done.stdout.split("Seed")[1].split()[0]
    assert len(seed) == 32
    assert seed not in Path("seen").read_text() + Path("log").read_text()
    assert in_process("grade", "p.py", "--games", 5, "--seed", seed).stdout == done.stdout


def test_players_lists_the_built_ins():
    names = [line.split()[0] for line in in_process("players").stdout.splitlines()]
    assert names == [*EXACT, "human"]


@pytest.mark.parametrize(
    "language, file",
    [("python", "my_player.py"), pytest.param("java", "Player.java", marks=needs_java)],
)
def test_a_new_starter_plays_as_the_built_in_and_is_never_overwritten(language, file):
    assert in_process("new", language).returncode == 0
    assert grade(file)["total"] == grade("starter")["total"]
    assert set(os.listdir()) - {"talk_to_dealer.py", "__pycache__"} == {file}
    write(file, "my work")
    assert in_process("new", language).returncode == 2
    assert Path(file).read_text() == "my work"


def test_a_script():
    assert grade(write("moves.txt", "Hit, stand"))["total"] == grade("starter")["total"]


@pytest.mark.parametrize(
    "source",
    [
        program("print('stand')"),
        program(before="sys.stderr.write('x' * 2**20)"),
        program("[(os.write(1, part), time.sleep(0.001)) for part in (b'STA', b'ND\\r', b'\\n')]"),
        program(before="os.write(1, b'\\xef\\xbb\\xbf')"),
        program("print('\\n\\n  s  ')"),
        program(before="time.sleep(1.5)"),
        program(after="print('goodbye'); sys.exit(3)"),
        "print('stand\\n' * 199 + 'stand', end='')",
    ],
    ids=["no flush", "stderr", "split", "bom", "blanks", "slow start", "late failure", "early"],
)
def test_these_work_as_normal(source, standing):
    result = grade(write("my földer/a playér.py", source), "--timeout", 1)
    assert (result["total"], result["warnings"]) == (standing, [])


def test_surplus_moves_give_a_warning(standing):
    result = grade(write("p.py", program("print('stand\\nstand')")))
    assert result["total"] == standing
    assert "out of step" in result["warnings"][0]


def test_stderr_is_shown_on_request_and_made_printable():
    write("p.py", program(before="print('thinking \\x1b[2J', file=sys.stderr)"))
    assert slackjack("grade", "p.py", "--games", 1).stderr == ""
    assert slackjack("grade", "p.py", "--games", 1, "--show-stderr").stderr == "thinking \\x1b[2J\n"


def test_the_users_own_modules_do_not_shadow_ours_nor_ours_theirs(standing):
    write("protocol.py", "MOVE = 'stand'")
    write("player.py", program("print(protocol.MOVE)", before="import protocol"))
    done = execute(sys.executable, "-m", "dealer", "grade", "eleven", "--games", 9, "--review")
    assert done.stdout.startswith("eleven: 9 games\n")
    assert grade("eleven", env={**os.environ, "PYTHONPATH": "."})["status"] == "ok"
    write("dealer.py", "raise SystemExit('shadowed')")
    assert grade("lookahead")["status"] == "ok"
    assert grade("player.py")["total"] == standing


def test_an_executable_a_command_and_another_python(standing):
    script = '#!/bin/sh\nwhile read l; do [ "$l" = "hit or stand?" ] && echo ${1:-stand}; done'
    write("bot", script).chmod(0o755)
    assert grade("bot")["total"] == standing
    assert grade("--", "sh", "bot", "hit")["average"] == -10
    write("python", "#!/bin/sh\nexec ./bot hit").chmod(0o755)
    assert grade(write("p.py", program()), "--python", "./python")["average"] == -10


@needs_node
def test_javascript(standing):
    source = """require("readline").createInterface({input: process.stdin})
        .on("line", line => line === "hit or stand?" && console.log("stand"));"""
    assert grade(write("p.js", source))["total"] == standing


@needs_java
def test_java_with_a_package_helpers_and_a_broken_neighbour(standing):
    source = "package lab.four; // café\n" + JAVA_STARTER.replace("hand.size() < 2", "Mind.hit()")
    write("my work/Player-1.java", source.encode("cp1252"))
    mind = "package lab.four; public class Mind { static boolean hit() { return false; } }"
    write("my work/Mind.java", mind.encode("utf-8-sig"))
    write("my work/Old.java", "class Old { does not compile")
    assert grade("my work/Player-1.java")["total"] == standing
    assert len(os.listdir("my work")) == 3


@needs_java
def test_a_class_tucked_into_another_file_and_a_jar(standing):
    write("Player.java", JAVA_STARTER.replace("hand.size() < 2", "Mind.hit()"))
    write("Parts.java", "class Mind { static boolean hit() { return false; } }")
    assert grade("Player.java")["total"] == standing
    execute("javac", "-J-XX:TieredStopAtLevel=1", "Player.java", "Parts.java", check=True)
    execute("jar", "cfe", "p.jar", "Player", "Player.class", "Mind.class", check=True)
    assert grade("p.jar")["total"] == standing


def test_the_bridge_that_windows_uses_carries_a_run(standing):
    table = Table("test", 200)
    with Child([sys.executable, str(write("p.py", program()))]) as child:
        channel = ThreadedPipeChannel(child.stdout, child.stdin, child.has_exited)
        ending = run(table, LineSeat(channel, TimeLimits(timeout=30), Transcript()))
        assert child.wait(30)
    assert (ending.status, table.total) == ("ok", standing)


def test_the_default_time_limit():
    assert [default_time_limit(games) for games in (10, 10_000, 100_000)] == [60, 300, 3000]


def test_the_log_can_go_to_stdout():
    done = slackjack("grade", "eleven", "--games", 2, "--log", "-")
    assert done.stdout.startswith("> slackjack 1\n")
    assert done.stdout.index("> end 2") < done.stdout.index("eleven: 2 games")
    assert not os.listdir()
    assert in_process("grade", "eleven", "--log", "-", "--json").returncode == 2


def test_a_built_in_says_when_it_hides_a_folder_of_its_name(standing):
    write("eleven/p.py", program())
    assert "./eleven for yours" in in_process("grade", "eleven", "--games", 1).stderr
    assert grade("./eleven")["total"] == standing


@pytest.mark.parametrize("redirect", [">&-", "| true"])
def test_the_report_is_written_with_stdout_closed(redirect, solution):
    done = execute("sh", "-c", f"{SLACKJACK} grade eleven --games 50 --report r.html {redirect}")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Grade" in Path("r.html").read_text()


@pytest.mark.parametrize(
    "language, command",
    [
        ("python", [sys.executable, "my_player.py"]),
        pytest.param("java", [*QUICK_JAVA, "Player.java"], marks=needs_java),
    ],
)
def test_a_starter_with_no_dealer_says_what_to_do(language, command):
    in_process("new", language)
    # As in an IDE, where stdin is open and silent.
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as waiting:
        assert "needs a dealer" in waiting.stderr.readline()
        assert "slackjack serve" in waiting.stderr.readline() + waiting.stderr.readline()
        waiting.communicate("\n", timeout=60)
    assert waiting.returncode == 1
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        refused = execute(*command, f"127.0.0.1:{deaf.getsockname()[1]}")
    assert (refused.returncode, refused.stderr[:14]) == (1, "Cannot connect")
