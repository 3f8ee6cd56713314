"""Starting and stopping a player: its notes, and that no process is left behind."""

import os
import sys
from pathlib import Path

import pytest

from dealer.process.child import Child
from tests.dealer.handin.support import LEAVES_CHILDREN, SANDBOXES, SLEEPER, dealer_after
from tests.support import (
    background,
    eventually,
    execute,
    grade,
    needs_linux,
    needs_sandbox,
    program,
    running,
    slackjack,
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


@needs_linux
@pytest.mark.parametrize("command", ["grade", "check"])
def test_psutil_is_not_needed(command, tmp_path):
    write("bare/psutil.py", "raise SystemExit('psutil was imported')")
    source = LEAVES_CHILDREN.replace("os.getcwd()", repr(str(tmp_path / "left")))
    write("work/p.py", program(before=source))
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "bare")}
    done = slackjack(command, "work", "--games", 20, "--json", env=env)
    assert '"status": "ok"' in done.stdout
    assert not running(tmp_path / "left")


@needs_linux
@pytest.mark.parametrize("has_psutil", [True, False])
def test_a_system_without_proc(has_psutil, tmp_path):
    """There psutil keeps the caps. Without it the player still plays, and its group is ended."""
    child = f"subprocess.Popen({SLEEPER})".replace("os.getcwd()", repr(str(tmp_path / "left")))
    write("work/p.py", program(before=f"x = b'x' * 90 * 2**20; {child}"))
    change = (
        f"import sys\nif not {has_psutil}: sys.modules['psutil'] = None\n"
        "from dealer.process import processes; processes._Proc.is_here = lambda: False"
    )
    done = execute(
        *dealer_after(change), "check", "work", "--games", 20, "--json", "--memory", "60M"
    )
    assert f'"status": "{"memory" if has_psutil else "ok"}"' in done.stdout
    eventually(lambda: not running(tmp_path / "left"), 5)


def test_a_folder_gets_the_notes_that_a_class_gives():
    write("work/my_player.py", program()), write("work/final.py", program())
    note = "started my_player.py, not final.py (--entry NAME chooses)"
    assert grade("work")["warnings"] == [note]
    assert note in slackjack("check", "work", "--games", 20).stderr


def test_a_learner_gets_no_note():
    write("work/my_player.py", program()), write("work/train.py", ""), write("work/q.json", "")
    assert grade("work")["warnings"] == []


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
def test_a_linked_jdk_with_a_jre_folder_runs_in_the_sandbox(tmp_path):
    """JDK 8 keeps its runtime in that folder. Here a script stands in for each part."""
    launcher = '#!/bin/sh\n. "$(dirname "$(readlink -f "$0")")/../jre/runtime"'
    write("jdk/bin/java", launcher).chmod(0o755)
    write(
        "jdk/jre/runtime", 'while read l; do if [ "$l" = "hit or stand?" ]; then echo s; fi; done'
    )
    Path("links").mkdir(), Path("links/java").symlink_to("../jdk/bin/java")
    env = {**os.environ, "PATH": f"{tmp_path / 'links'}:{os.environ['PATH']}"}
    assert grade(write("p.jar", ""), "--sandbox", "on", games=5, env=env)["status"] == "ok"
