"""Starting and stopping a player: its notes, and that no process is left behind."""

import os
import sys
from pathlib import Path

import pytest

from dealer.handin.starting import PlayerChoice, Program
from dealer.process.child import Child
from dealer.process.workspace import Setup
from tests.dealer.handin.support import SANDBOXES, dealer_after, graded
from tests.support import (
    background,
    eventually,
    execute,
    in_process,
    needs_linux,
    needs_sandbox,
    program,
    running,
    write,
)


def test_a_second_player_is_refused_and_the_first_plays_on():
    echo = [sys.executable, "-c", "print(input())"]
    with Child(echo) as first:
        with pytest.raises(RuntimeError, match="one player at a time"):
            Child(echo)
        first.stdin.write(b"alive\n")
        assert first.stdout.read().strip() == b"alive"
    with Child(echo) as second:
        assert not second.has_exited()


UNTIDY = """import os
here = os.path.dirname(os.path.abspath(__file__))
os.mkdir("cache")
os.mkdir(os.path.join(here, "beside"))
print(open(os.path.join(here, "data.txt")).read())
"""


def first_line(player, **how):
    with player.start(**how) as child:
        return child.stdout.readline().strip()


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_no_start_of_a_hand_in_sees_what_an_earlier_one_did(sandbox):
    spoiling = "os.mkdir('../above'); os.remove('data.txt'); os.mkdir(os.environ['TMP'] + '/t')"
    write("work/p.py", f"{UNTIDY.replace('print', 'data = ')}{spoiling}; print(data)")
    write("work/data.txt", "whole")
    with Program(PlayerChoice(("work",)), Setup(spool_stderr=True, sandbox=sandbox)) as player:
        assert [first_line(player) for _ in range(3)] == [b"whole"] * 3
    assert sorted(os.listdir("work")) == ["data.txt", "p.py"]


def test_only_one_start_of_a_trusted_file_changes_the_users_folder():
    write("work/p.py", UNTIDY)
    write("work/data.txt", "whole")
    with Program(PlayerChoice(("work/p.py",)), Setup()) as player:
        assert first_line(player, in_copy=True) == b"whole"
        assert not Path("cache").exists()
        assert first_line(player) == b"whole"
        assert Path("cache").exists()
        assert first_line(player, in_copy=True) == b"whole"


def test_a_trusted_file_that_reads_above_its_folder_is_never_moved(monkeypatch):
    write("data.txt", "whole")
    write("work/p.py", "print(open('../data.txt').read())")
    monkeypatch.chdir("work")
    with Program(PlayerChoice(("p.py",)), Setup()) as player:
        assert first_line(player, in_copy=True) == b"whole"


@needs_linux
@pytest.mark.parametrize("has_proc", [True, False], ids=["through /proc", "through ps"])
def test_the_memory_cap_needs_no_library(has_proc, tmp_path):
    """The student kit has no psutil, and macOS has no /proc."""
    hog = "x = b'x' * 40 * 2**20; import time; time.sleep(99)"
    child = f"subprocess.Popen([sys.executable, '-c', {hog!r}, {str(tmp_path / 'left')!r}])"
    write("p.py", program(before=f"x = b'x' * 40 * 2**20; {child}; time.sleep(99)"))
    dealer = dealer_after(
        "import sys; sys.modules['psutil'] = None\n"
        f"from dealer.process import processes; processes._HAS_PROC = {has_proc}"
    )
    done = execute(*dealer, "grade", "p.py", "--games", 20, "--json", "--memory", "70M")
    assert '"status": "memory"' in done.stdout
    assert "Java" not in done.stderr
    assert not running(tmp_path / "left")


def test_a_built_in_player_is_started_without_what_only_other_players_need():
    dealer = dealer_after("import atexit, sys; atexit.register(lambda: print(*sys.modules))")
    loaded = execute(*dealer, "grade", "lookahead", "--games", 300).stdout.split()
    assert "dealer.process.child" in loaded
    assert not {"ctypes", "tempfile", "dealer.handin.source", "dealer.process.users"} & {*loaded}


def test_a_folder_gets_the_notes_that_a_class_gives():
    write("work/my_player.py", program())
    write("work/final.py", program())
    note = "started my_player.py, not final.py"
    assert graded("work")["warnings"] == [note]
    assert note in in_process("check", "work", "--games", 20).stderr


def test_a_learner_gets_no_note():
    write("work/my_player.py", program())
    write("work/train.py", "")
    write("work/q.json", "")
    assert graded("work")["warnings"] == []


@needs_linux
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_player_ends_with_a_dealer_that_is_killed(sandbox, tmp_path):
    name = f"{tmp_path.name}.py"
    write(name, program("open('asked', 'w'); time.sleep(99)"))
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with background("grade", name, "--sandbox", sandbox, "--timeout", 0, env=env) as dealer:
        eventually(lambda: list(tmp_path.rglob("asked")))
        assert running(tmp_path)
        dealer.kill()
    eventually(lambda: not running(tmp_path), 20)


@needs_sandbox
def test_a_linked_jdk_with_a_jre_folder_runs_in_the_sandbox(tmp_path, monkeypatch):
    """JDK 8 keeps its runtime in that folder. Here a script stands in for each part."""
    launcher = '#!/bin/sh\n. "$(dirname "$(readlink -f "$0")")/../jre/runtime"'
    write("jdk/bin/java", launcher).chmod(0o755)
    write(
        "jdk/jre/runtime", 'while read l; do if [ "$l" = "hit or stand?" ]; then echo s; fi; done'
    )
    Path("links").mkdir()
    Path("links/java").symlink_to("../jdk/bin/java")
    monkeypatch.setenv("PATH", str(tmp_path / "links"), prepend=":")
    assert graded(write("p.jar", ""), "--sandbox", "on")["status"] == "ok"
