"""Whose fault a failure is. Exit code 1 blames the player, and 2 does not."""

import json
import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from dealer.process.interpreters import lacking_packages
from tests.dealer.handin.support import SANDBOXES, graded
from tests.support import (
    background,
    eventually,
    execute,
    needs_linux,
    needs_sandbox,
    program,
    running,
    write,
)


@needs_linux
def test_time_in_which_the_dealer_was_stopped_is_not_the_players():
    waits = "open('asked', 'w')\n    while not os.path.exists('go'): time.sleep(0.01)"
    write("p.py", program(f"if asked == 2:\n    {waits}\nprint('stand')"))
    dealer = background("grade", "p.py", "--json", "--games", 3, "--timeout", 2, "--time-limit", 2)
    eventually(Path("asked").exists)
    dealer.send_signal(signal.SIGSTOP)
    time.sleep(2.5)
    dealer.send_signal(signal.SIGCONT)
    write("go", "")
    assert json.loads(dealer.communicate(timeout=60)[0])["status"] == "ok"


def test_no_failed_import_is_the_players_while_an_allowed_package_is_missing():
    write("p.py", "import its_module")
    write("lab.toml", 'packages = ["click", "Some-Distribution>=1"]')
    result = graded("p.py", "--lab", "lab.toml", code=2)
    assert result["blame"] == "machine"
    assert "the lab allows Some-Distribution, which" in result["error"]
    write("lab.toml", 'packages = ["click"]')
    assert graded("p.py", "--lab", "lab.toml", code=1)["blame"] == "player"


def test_a_package_is_known_by_any_spelling_of_its_distribution():
    wanted = "Charset.Normalizer", "charset-normalizer[x]>=2", "markdown-it-py", "markdown_it"
    assert lacking_packages(wanted, sys.executable) == ["markdown_it"]


@pytest.mark.parametrize(
    "source, status",
    [
        ("raise KeyError('x')  # MemoryError was fixed", "crashed"),
        ("raise KeyError('MemoryError')", "crashed"),
        ("try: raise MemoryError\nexcept MemoryError: 1 / 0", "crashed"),
        ("bytes(2**60)", "memory"),
    ],
)
def test_only_the_last_exception_says_that_memory_ran_out(source, status):
    assert graded(write("p.py", source), "--memory", "200M", code=1)["status"] == status


@needs_linux
def test_an_exit_code_is_the_players_if_no_signal_can_hide_behind_it():
    error = graded(write("p.py", program("sys.exit(137)")), code=1)["error"]
    assert "exited with code 137" in error


@needs_sandbox
def test_in_the_sandbox_that_exit_code_may_be_a_kill():
    error = graded(write("p.py", program("sys.exit(137)")), "--sandbox", "on", code=2)["error"]
    assert "SIGKILL (or exited with code 137), and we cannot tell" in error


@needs_linux
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_kill_is_not_held_against_the_player(sandbox, tmp_path):
    name = f"{tmp_path.name}.py"
    write(name, program("open('asked', 'w'); time.sleep(99)"))
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    dealer = background("grade", name, "--sandbox", sandbox, env=env)
    eventually(lambda: list(tmp_path.rglob("asked")))
    (player,) = [each for each in running(tmp_path) if each.cmdline()[1] == "-u"]
    player.kill()
    assert "from outside" in dealer.communicate(timeout=60)[1]
    assert dealer.returncode == 2


@needs_linux
@pytest.mark.parametrize("sandbox", SANDBOXES)
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_player_that_kills_itself_is_left_ungraded_too(sandbox, number):
    write("p.py", program(f"os.kill(os.getpid(), {number:d})"))
    assert "cannot tell" in graded("p.py", "--sandbox", sandbox, code=2)["error"]


@needs_linux
@pytest.mark.parametrize(
    "name, source, tools",
    [
        ("P.java", "class P { public static void main(String[] a) {} }", ["java", "javac"]),
        ("p.jar", "", ["java"]),
        ("p.js", "", ["node"]),
        ("p.c", "int main() {}", ["cc"]),
        ("p.cpp", "int main() {}", ["c++"]),
    ],
)
def test_a_missing_tool_or_its_stub_is_ours(name, source, tools, only_tools):
    only_tools()
    assert "is not installed" in graded(write(name, source), code=2)["error"]
    only_tools(**dict.fromkeys(tools, "echo Unable to locate it. >&2; exit 1"))
    error = graded(name, code=2)["error"]
    assert f"`{tools[-1]}` does not work (Unable to locate it.)" in error


@needs_sandbox
@pytest.mark.parametrize("filled_by", ["unpacking", "playing"])
def test_a_full_disk_is_ours(filled_by, tmp_path):
    write("work/p.py", program(before="open('notes', 'wb').write(bytes(2**21))"))
    if filled_by == "unpacking":
        write("work/table", bytes(2**21))
    (small := tmp_path / "small").mkdir()
    on_a_small_disk = shutil.which("bwrap"), "--dev-bind", "/", "/", "--size", 2**20, "--tmpfs"
    dealer = sys.executable, "-m", "dealer", "grade", "work"
    done = execute(*on_a_small_disk, small, *dealer, env={**os.environ, "TMPDIR": str(small)})
    if "Unknown option" in done.stderr:
        pytest.skip("this bubblewrap cannot make a small disk")
    assert done.returncode == 2
    assert "disk" in done.stderr.splitlines()[0]


def test_a_player_cannot_just_say_that_the_disk_is_full():
    graded(write("p.py", "raise OSError(28, 'No space left on device')"), code=1)


@needs_linux
def test_a_sandbox_that_fails_later_is_ours(only_tools):
    only_tools(bwrap='case "$*" in *--chdir*) echo "bwrap: no more mounts" >&2; exit 1; esac')
    error = graded(write("p.py", program()), "--sandbox", "on", code=2)["error"]
    assert "the sandbox could not be set up (bwrap: no more mounts)" in error


@needs_linux
@pytest.mark.parametrize("python", ["#!/bin/sh\necho Install the tools. >&2; exit 1", "garbage"])
def test_a_broken_python_is_ours(python):
    write("python", python).chmod(0o755)
    assert graded(write("p.py", program()), "--python", "./python", code=2)["blame"] == "machine"


@needs_linux
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_script_for_a_program_that_is_not_there_is_the_players(sandbox):
    write("work/bot", "#!/no/such/program")
    error = graded("work", "--sandbox", sandbox, code=1)["error"]
    assert "whose first line names a program that is installed" in error
