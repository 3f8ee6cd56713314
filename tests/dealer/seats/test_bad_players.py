"""No traceback, no hang and no process left behind, whatever the player or the user does."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.dealer.handin.support import LEAVES_CHILDREN, SLEEPER
from tests.support import (
    background,
    eventually,
    grade,
    in_process,
    needs_java,
    needs_linux,
    program,
    running,
    write,
)


def at_third_question(action):
    return program(f"if asked == 3: {action}\nprint('stand')")


@pytest.mark.parametrize(
    "source, status, said",
    [
        (at_third_question("print('debug 17')"), "invalid", ["game 3", '"debug 17"', "stderr"]),
        (at_third_question("print('banana'); 1 / 0"), "invalid", ['"banana"', "ZeroDivisionError"]),
        (at_third_question("os.write(1, b'\\xb7\\n')"), "invalid", [r'"\xb7"']),
        (at_third_question("print('\\x1b[2J')"), "invalid", [r"< \x1b[2J"]),
        ("while True: print('x' * 999, end='')", "invalid", ["over 1,024 bytes"]),
        (at_third_question("time.sleep(99)"), "timeout", ["game 3", "within 0.5 s", "waiting"]),
        (
            at_third_question("[1 for _ in iter(int, 1) if _]"),
            "timeout",
            ["too slow", "p.py, line"],
        ),
        (at_third_question("print('hit', end=''); continue"), "timeout", ["no line break"]),
        (at_third_question("[print() for _ in iter(int, 1)]"), "timeout", ["p.py, line"]),
        ("while True: print('stand')", "timeout", ["stopped reading"]),
        ("", "crashed", ["game 1", "exited with code 0"]),
        ("def (", "crashed", ["code 1", "needed (SyntaxError"]),
        (at_third_question("sys.exit('\\x07oh')"), "crashed", ["game 3", "< stand", r"\x07oh"]),
        (at_third_question("os.kill(os.getpid(), 11)"), "crashed", ["SIGSEGV"]),
        (at_third_question("os.close(1); time.sleep(99)"), "crashed", ["closed its output"]),
        (
            at_third_question(f"subprocess.Popen({SLEEPER}); os._exit(4)"),
            "crashed",
            ["code 4"],
        ),
        (at_third_question("print('quit')"), "quit", ["game 3"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_failure_names_its_cause(source, status, said, tmp_path):
    result = grade(write("p.py", source), "--timeout", 0.5, games=10_000, code=1)
    assert result["status"] == status
    assert result["grade"] is None
    for words in said:
        assert words in result["error"]
    assert len(result["error"]) < 2000
    assert result["error"].replace("\n", "").isprintable()
    assert not running(tmp_path)


def test_a_player_that_is_slow_on_every_move():
    write("p.py", program("time.sleep(0.05); print('stand')"))
    result = grade("p.py", "--time-limit", 0.5, code=1)
    assert result["status"] == "timeout"
    assert "time limit of 0.5 s" in result["error"]
    assert grade("p.py", "--time-limit", 0, "--timeout", 0, games=15)["status"] == "ok"


def test_the_player_is_told_why_it_was_stopped():
    grade(write("p.py", program("print('quit')")), "--log", "quit.log", code=1)
    grade(write("p.py", program("print('no')")), "--log", "no.log", code=1)
    assert Path("quit.log").read_text().endswith("< quit\n> error quit\n")
    assert Path("no.log").read_text().splitlines()[-1].startswith("> error invalid: the player")


@needs_linux
def test_nothing_is_left_of_a_player_that_ignores_end(tmp_path):
    write("p.py", program(before=LEAVES_CHILDREN, after="time.sleep(99)"))
    assert grade("p.py")["status"] == "ok"
    assert not running(tmp_path)


@needs_linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_nothing_is_left_when_the_dealer_is_interrupted(number, tmp_path):
    write("p.py", program("time.sleep(99)", before=LEAVES_CHILDREN))
    dealer = background("grade", "p.py", "--json")
    eventually(Path("ready").exists)
    assert len(running(tmp_path)) == 3
    dealer.send_signal(number)
    out, err = dealer.communicate(timeout=60)
    assert dealer.returncode == 130
    assert err == "Error: interrupted\n"
    assert json.loads(out)["grade"] is None
    assert not running(tmp_path)


@needs_java
def test_java_that_does_not_compile():
    source = "public class Player { public static void main(String[] a) { int x = } }"
    result = grade(write("Player.java", source), code=1)
    assert result["status"] == "not_started"
    assert "Player.java does not compile (Player.java:1: error" in result["error"]


def test_java_that_is_not_installed():
    result = grade(write("Player.java", ""), code=2, env={**os.environ, "PATH": "/nowhere"})
    assert "`java` is not installed" in result["error"]


@pytest.mark.parametrize(
    "arguments, said",
    [
        (["lookahed"], 'Did you mean "lookahead"?'),
        (["my_playr.py"], 'Did you mean "my_player.py"?'),
        (["nothing.py"], "no file or built-in"),
        (["--", "no-such-command", "x"], "no command no-such-command"),
        (["moves.txt"], 'moves.txt, line 2: "hti"'),
        (["bot.rb"], "put -- before"),
        (["my_player.py", "--python", "python9"], "no program python9"),
    ],
)
def test_a_player_that_cannot_be_started(arguments, said):
    write("moves.txt", "hit\nhti")
    write("my_player.py", "")
    write("bot.rb", "")
    result = grade(*arguments, code=2)
    assert result["status"] == "not_started"
    assert result["games"] == 0
    assert result["average"] is None
    assert said in result["error"]


def test_the_log_spares_a_player_that_it_names_in_another_way():
    """A second link stands in for a Mac's disk, where Moves.txt is moves.txt."""
    os.link(write("moves.txt", "stand\n"), "same.txt")
    assert "it is the player" in in_process("grade", "moves.txt", "--log", "same.txt").stderr
    assert Path("moves.txt").read_text() == "stand\n"


@pytest.mark.parametrize(
    "arguments, said",
    [
        (["--games", "0"], "at least one"),
        (["--games", "1000000000000"], "too large: give at most 999,999,999,999"),
        (["--games", "9" * 5000], "too large"),
        (["--timeout", "1000000000000"], "too large"),
        (["--memory", "1000000000000G"], "too large"),
        (["--timeout", "nan"], "not a number"),
        (["--seed", ""], "empty"),
        (["--scale", "16:80"], "two or more"),
        (["--scale", "16:80,18:70"], "lower grade"),
        (["--min-grade", "101"], "top of the scale"),
        (["--memory", "lots"], "400M"),
        (["--log", "nowhere/log"], "no folder"),
        (["--log", "p.py"], "it is the player"),
        (["--report", "helper.py"], "other code"),
        (["other.py"], "put -- before"),
    ],
)
def test_bad_usage(arguments, said):
    write("helper.py", "")
    done = in_process("grade", write("p.py", program()), *arguments)
    assert done.returncode == 2
    assert done.stdout == ""
    assert said in done.stderr
    assert Path("p.py").read_text() == program()


@needs_linux
def test_a_log_on_a_full_disk_does_not_cost_the_run():
    done = in_process("grade", "eleven", "--games", 500, "--log", "/dev/full")
    assert done.returncode == 0
    assert done.stdout.splitlines()[0] == "eleven: 500 games"
    assert "/dev/full is incomplete" in done.stderr
