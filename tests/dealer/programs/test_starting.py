"""Starting and stopping a player: signals, clean-up, hints, and whose fault a failure is."""

import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from dealer.programs.child import Child
from dealer.programs.one_core import OneCore
from tests.dealer.programs.support import LEAVES_CHILDREN, SLEEPER
from tests.support import (
    background,
    eventually,
    execute,
    grade,
    needs_java,
    needs_linux,
    needs_sandbox,
    program,
    running,
    slackjack,
    write,
)

SANDBOXES = ["off", pytest.param("on", marks=needs_sandbox)]


def with_handlers(source):
    start = "import signal, time, weakref\nfrom dealer import system\nsystem.interrupt_on_signals()"
    return execute(sys.executable, "-c", f"{start}\n{source}")


@pytest.mark.parametrize(
    "place",
    [
        "class Dying:\n    __del__ = stop\nDying()",
        "thing = set(); watcher = weakref.ref(thing, stop); del thing",
        "def steps():\n    try: yield\n    finally: stop()\nnext(steps())",
    ],
    ids=["finalizer", "weak reference", "generator"],
)
def test_a_signal_is_not_lost_where_python_discards_exceptions(place):
    done = with_handlers(
        "def stop(*_): signal.raise_signal(signal.SIGTERM)\n"
        f"try:\n    exec({place!r})\n    for _ in range(400): time.sleep(0.01)\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    assert (done.stdout, done.stderr) == ("interrupted\n", "")


def test_a_signal_waits_for_a_step_that_must_be_finished():
    done = with_handlers(
        "try:\n    with system.interrupts_held():\n"
        "        signal.raise_signal(signal.SIGTERM); print('finished')\n"
        "except KeyboardInterrupt: print('interrupted')"
    )
    assert done.stdout == "finished\ninterrupted\n"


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
    dealer = (
        f"import sys\nif not {has_psutil}: sys.modules['psutil'] = None\n"
        "from dealer.programs import processes; processes._Proc.is_here = lambda: False\n"
        "from dealer.__main__ import main; main()"
    )
    arguments = "check", "work", "--games", 20, "--json", "--memory", "60M"
    done = execute(sys.executable, "-c", dealer, *arguments)
    assert f'"status": "{"memory" if has_psutil else "ok"}"' in done.stdout
    eventually(lambda: not running(tmp_path / "left"), 5)


def test_a_function_alone_is_told_what_it_lacks():
    write("p.py", "def should_hit(position):\n    return position.total < 17\n")
    error = grade("p.py", code=1)["error"]
    assert "no loop that reads the dealer's lines" in error.splitlines()[0]
    assert "slackjack new python" in error
    write("p.py", "import loop\ndef f(): ..."), write("loop.py", "input()")
    assert "no loop" not in grade("p.py", code=1)["error"]


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_a_lone_file_that_misses_its_data_is_told_to_name_the_folder(sandbox):
    write("work/p.py", program(before="open('my table.csv')")), write("work/my table.csv", "")
    error = grade("work/p.py", "--sandbox", sandbox, code=1)["error"]
    assert "need my table.csv, which lies beside it. Name the whole folder" in error
    assert grade("work", "--sandbox", sandbox)["status"] == "ok"
    Path("work/my table.csv").unlink()
    assert "whole folder" not in grade("work/p.py", "--sandbox", sandbox, code=1)["error"]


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
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_is_not_held_against_the_player(sandbox, number, tmp_path):
    name = f"{tmp_path.name}.py"
    write(name, program("open('asked', 'w'); time.sleep(99)  # Avoid a kill (bust)."))
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    dealer = background("grade", name, "--sandbox", sandbox, env=env)
    eventually(lambda: list(tmp_path.rglob("asked")))
    (player,) = [each for each in running(tmp_path) if each.cmdline()[1] == "-u"]
    player.send_signal(number)
    assert "from outside" in dealer.communicate(timeout=60)[1]
    assert dealer.returncode == 2

    write(name, program(f"os.kill(os.getpid(), {number:d})"))
    assert "cannot tell" in grade(name, "--sandbox", sandbox, code=2)["error"]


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
def test_a_missing_tool_or_its_stub_is_ours(name, source, tools, tmp_path):
    env = {**os.environ, "PATH": str(tmp_path / "bin")}
    assert "is not installed" in grade(write(name, source), code=2, env=env)["error"]
    for tool in tools:
        write(f"bin/{tool}", "#!/bin/sh\necho Unable to locate it. >&2; exit 1").chmod(0o755)
    error = grade(name, code=2, env=env)["error"]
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
    grade(write("p.py", "raise OSError(28, 'No space left on device')"), code=1)


@needs_linux
def test_the_remedy_for_apparmor(tmp_path):
    complaint = "bwrap: setting up uid map: Permission denied"
    write("bin/bwrap", f"#!/bin/sh\necho {complaint} >&2; exit 1").chmod(0o755)
    env = {**os.environ, "PATH": str(tmp_path / "bin")}
    error = grade(write("p.py", program()), "--sandbox", "on", code=2, env=env)["error"]
    assert "/etc/apparmor.d/bwrap" in error


@needs_linux
def test_a_sandbox_that_fails_later_is_ours(tmp_path):
    script = '#!/bin/sh\ncase "$*" in *--chdir*) echo "bwrap: no more mounts" >&2; exit 1; esac'
    write("bin/bwrap", script).chmod(0o755)
    env = {**os.environ, "PATH": str(tmp_path / "bin")}
    error = grade(write("p.py", program()), "--sandbox", "on", code=2, env=env)["error"]
    assert "the sandbox could not be set up (bwrap: no more mounts)" in error


@needs_java
@needs_linux
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_an_accent_in_an_ascii_locale(sandbox):
    source = """public class Zoë { public static void main(String[] a) {
        for (int n = 0; n < 200; n++) System.out.println("stand"); }}"""
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert grade(write("Zoë.java", source), "--sandbox", sandbox, env=env)["status"] == "ok"


needs_cores = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


@needs_cores
def test_one_core_is_shared_until_the_player_thinks():
    everywhere = os.sched_getaffinity(0)
    starts_a_helper = f"input(); print(subprocess.Popen({SLEEPER}).pid, flush=True); input()"
    with Child([sys.executable, "-c", f"import os, subprocess, sys; {starts_a_helper}"]) as child:
        (player,) = child.tree.members()
        core = OneCore(child.tree, "")
        try:
            eventually(lambda: core.look() or os.sched_getaffinity(player) != everywhere)
            assert len(os.sched_getaffinity(0)) == 1
            assert os.sched_getaffinity(player) == os.sched_getaffinity(0)
            child.stdin.write(b"\n")
            helper = int(child.stdout.readline())
            time.sleep(0.1)
            core.look(), core.look()
            assert [os.sched_getaffinity(pid) for pid in (0, player, helper)] == [everywhere] * 3
        finally:
            core.release()


CORES = "[line for line in open('/proc/self/status') if 'Cpus_allowed:' in line]"


@needs_cores
@pytest.mark.parametrize(
    "before, thinking",
    [
        ("import threading; threading.Timer(99, int).start()", "pass"),
        ("os.sched_getaffinity(0)", "pass"),
        ("", "time.sleep(0.5)"),
    ],
    ids=["has threads", "counts its cores", "thinks late"],
)
def test_a_player_that_can_use_several_cores_keeps_them(before, thinking):
    reply = f"if asked == 2000: {thinking}; assert {CORES} == at_first\nprint('stand')"
    write("p.py", program(reply, before=f"at_first = {CORES}\n{before}", after="os._exit(0)"))
    assert grade("p.py", games=2001)["status"] == "ok"
