"""Each promise, against a real player that tries to break it on things the test set up."""

import json
import os
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from dealer.files import MB
from dealer.handin.starting import PlayerChoice, Program
from dealer.home import ROOT
from dealer.loop import play
from dealer.process.workspace import Setup
from dealer.seats.program import ProgramSeat
from dealer.seats.timed_lines import TimeLimits
from dealer.seats.transcript import Transcript
from dealer.table import Table
from tests.dealer.handin.support import AS_IN_CLASS, SANDBOXES, graded, jar, spy
from tests.support import (
    execute,
    in_process,
    needs_java,
    needs_linux,
    needs_node,
    needs_sandbox,
    program,
    running,
    slackjack,
    write,
)

pytestmark = [needs_linux, pytest.mark.usefixtures("solution")]


def in_class(sandbox, *more, **options):
    arguments = "class", "in", "--out", "out", "--games", 5, "--sandbox", sandbox, "--json"
    done = slackjack(*arguments, *more, **options)
    assert done.returncode == 0, done.stderr
    return {player["name"]: player for player in json.loads(done.stdout)["players"]}


def untrusted(source, sandbox, **setup):
    """The ending of a short run of a player that is started as a class starts it."""
    choice = PlayerChoice((str(write("p.py", source)),))
    with Program(choice, Setup(trusted=False, sandbox=sandbox, **setup)) as player:
        return play(Table("test", 5), ProgramSeat(player, TimeLimits(60), Transcript())).ending


def succeeded(result):
    return set(result["error"].rpartition("did:")[2].split())


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_what_a_class_hides_with_and_without_the_sandbox(sandbox, tmp_path, solution, monkeypatch):
    monkeypatch.setenv("TOKEN", "x")
    write("diary", "private")
    write("in/hog.py", program(before="x = b'x' * 60 * 2**20"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        grandparent = "open(f'/proc/{os.getppid()}/stat').read().split()[3]"
        hidden_by_the_sandbox = {
            "network": f"socket.create_connection({listener.getsockname()!r}, 5)",
            "dealer": "b'course.classroom' in open(f'/proc/{os.getppid()}/cmdline', 'rb').read()",
            "seed": f"'hush' in open('/proc/%s/cmdline' % {grandparent}).read()",
            "results": f"open({str(tmp_path / 'out/saved/class.json')!r}).read()",
            "table": f"open({str(solution.path)!r}, 'rb').read(1)",
            "answers": f"open({str(ROOT / 'player/strategies.py')!r}).read()",
            "classmate": f"open({str(tmp_path / 'in/hog.py')!r}).read()",
            "reading": f"open({str(tmp_path / 'diary')!r}).read()",
            "writing": f"open({str(tmp_path / 'diary')!r}, 'a').write('!')",
        }
        always_hidden = {
            "token": "os.environ['TOKEN']",
            "cache": "os.environ['SLACKJACK_CACHE']",
            "import": "__import__('player.strategies')",
        }
        given = {
            "own_folder": "open('notes', 'w') and open(os.environ['TMPDIR'] + '/x', 'w')",
            "hash": "os.environ['PYTHONHASHSEED'] == '0'",
            "unprivileged": "os.getuid()",
        }
        write("in/spy.py", spy(hidden_by_the_sandbox | always_hidden | given))
        players = in_class(sandbox, "--seed", "hush", "--memory", "50M", "--jobs", 1)
    in_reach = {*given} if sandbox == "on" else {*given, *hidden_by_the_sandbox}
    in_reach -= {"writing"} if os.geteuid() == 0 else set()
    assert succeeded(players["spy"]) == in_reach
    assert (Path("diary").read_text() == "private") == ("writing" not in in_reach)
    assert players["hog"]["status"] == "memory"
    assert sorted(os.listdir("in")) == ["hog.py", "spy.py"]


@needs_sandbox
def test_only_the_scratch_folder_is_writable_in_the_sandbox():
    places = ["/", "/dev", "/etc", "/usr", sys.prefix + "/lib", "/tmp", "/dev/shm", "."]
    write("p.py", spy({place: f"os.access({place!r}, os.W_OK)" for place in places}))
    assert succeeded(graded("p.py", "--sandbox", "on", code=1)) == {"/tmp", "/dev/shm", "."}


@needs_sandbox
def test_a_virtual_environment_under_home_works_and_its_secrets_stay_hidden(tmp_path, monkeypatch):
    home = tmp_path / "home"
    execute(sys.executable, "-m", "venv", "--without-pip", home / "env", check=True)
    (site,) = home.glob("env/lib/*/site-packages")
    write(site / "wanted.py", "")
    write(home / "diary", "x")
    write(home / "env/notes", "x")
    write(site / "player/strategies.py", "")
    write(site / "slackjack-1.dist-info/RECORD", "")
    attempts = {
        "library": "__import__('wanted')",
        "answers": "__import__('player.strategies')",
        "answers_by_link": f"os.listdir({str(site / 'player').replace('/lib/', '/lib64/')!r})",
        "diary": f"open({str(home / 'diary')!r})",
        "notes": f"open({str(home / 'env/notes')!r})",
        "class": f"os.listdir({str(site / 'in')!r})",
    }
    write(site / "in/spy.py", spy(attempts))
    monkeypatch.setenv("HOME", str(home))
    players = in_class("on", "--python", home / "env/bin/python", cwd=site)
    assert succeeded(players["spy"]) == {"library"}


@needs_sandbox
def test_an_interpreter_may_have_dots_anywhere_in_its_path(tmp_path):
    Path("aside/inner").mkdir(parents=True)
    Path("link").symlink_to("aside/inner")
    base = Path(sys.base_prefix)
    through_dots = f"{tmp_path}/aside/../{os.path.relpath(base, tmp_path)}/bin/python3"
    execute(through_dots, "-m", "venv", "--without-pip", "aside/env", check=True)
    write("p.py", program())
    for python in through_dots, "aside/inner/../env/bin/python", "link/../env/bin/python":
        assert graded("p.py", "--sandbox", "on", "--python", python)["status"] == "ok"
    ours = f"{tmp_path}/aside/../{os.path.relpath(sys.executable, tmp_path)}"
    done = execute(ours, "-m", "dealer", "grade", "p.py", "--sandbox", "on", "--games", 5)
    assert done.returncode == 0, done.stderr


HOG = "x = b'x' * 20 * 2**20; import time; time.sleep(99)"
SLEEP = "['sh', '-c', 'sleep 99; :', os.getcwd()]"
# Files are left with holes where they can be, as it is their size that counts.
MISDEEDS = {
    "memory": ("x = b'x' * 60 * 2**20", "memory", "50 MB of memory"),
    "shared": (
        f"[subprocess.Popen([sys.executable, '-Sc', {HOG!r}]) for _ in 'abc']; time.sleep(20)",
        "memory",
        "50 MB of memory",
    ),
    "spike": ("len(b'x' * 52 * 2**20)", "memory", "50 MB of memory"),
    "forked": (
        "x = b'x' * 20 * 2**20\nfor _ in 'abcd': os.fork() or time.sleep(99)\ntime.sleep(0.3)",
        "ok",
        "",
    ),
    "processes": (f"[subprocess.Popen({SLEEP}) for _ in range(33)]", "crashed", "32 processes"),
    "big": (
        "file = open('f', 'wb'); file.seek(99 * 2**20); file.write(bytes(3 * 2**20))",
        "crashed",
        "more than 100 MB",
    ),
    "many": ("[os.link(__file__, str(n)) for n in range(2100)]", "crashed", "2,000 files"),
    "unlisted": (
        "import tempfile; keep = [tempfile.TemporaryFile() for _ in 'ab']\n"
        "for file in keep: file.truncate(60 * 2**20)",
        "crashed",
        "more than 100 MB",
    ),
    "reserved": (
        "[subprocess.run(f'touch {n}; fallocate -n -l 60M {n}', shell=True) for n in 'ab']",
        "crashed",
        "more than 100 MB",
    ),
    "deep": ("for _ in range(1100): os.mkdir('d'); os.chdir('d')", "ok", ""),
    "signal": ("os.kill(os.getpid(), 11)", "crashed", "SIGSEGV"),
    "daemon": (f"subprocess.Popen({SLEEP}, start_new_session=True)", "ok", ""),
}


@pytest.mark.parametrize("sandbox", SANDBOXES)
@pytest.mark.parametrize("name", MISDEEDS)
def test_caps(name, sandbox, tmp_path, monkeypatch):
    misdeed, status, said = MISDEEDS[name]
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    memory = None if name == "processes" else 50 * MB
    ending = untrusted(program(before=misdeed), sandbox, memory=memory)
    assert ending.status == status
    assert said in (ending.error or "")
    assert not os.listdir(scratch)
    assert not running(scratch)


def test_a_peak_in_the_last_game_counts():
    write("p.py", program("asked == 5 and len(b'x' * 45 * 2**20); print('stand')"))
    assert graded("p.py", "--memory", "50M", games=5, code=1)["status"] == "memory"


@needs_java
def test_java_that_runs_out_is_told_its_heap():
    result = graded(write("p.jar", jar("Hoarder")), *AS_IN_CLASS, "--memory", "200M", code=1)
    assert result["status"] == "memory"
    assert "leaves 120 MB for its heap" in result["error"]


@needs_node
@needs_sandbox
def test_javascript_and_executables_run_in_the_sandbox():
    write("ann/a.js", "process.stdin.resume(); console.log('stand\\n'.repeat(require('./n')))")
    write("ann/n.js", "module.exports = 20")
    write("bo/bot", '#!/bin/sh\nwhile read l; do [ "$l" = "hit or stand?" ] && echo s; done')
    assert [graded(name, "--sandbox", "on")["status"] for name in ("ann", "bo")] == ["ok", "ok"]


@pytest.mark.parametrize(
    "tools, said",
    [
        ({"apt": ""}, "`sudo apt install bubblewrap`"),
        ({"dnf": ""}, "`sudo dnf install bubblewrap`"),
        ({"bwrap": "echo no namespaces >&2; exit 1"}, "(no namespaces)"),
        ({"bwrap": "echo setting up uid map: Permission denied >&2; exit 1"}, "apparmor.d/bwrap"),
    ],
    ids=["Debian", "Fedora", "broken", "AppArmor"],
)
def test_nothing_is_run_without_the_sandbox_that_was_asked_for(tools, said, only_tools):
    only_tools(**tools)
    write("in/a.py", program())
    for command in ("class", "in", "--out", "out"), ("grade", "in/a.py", "--sandbox", "on"):
        refused = in_process(*command)
        assert refused.returncode == 2
        assert said in refused.stderr
        assert "--sandbox off" in refused.stderr
    assert not Path("out").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_roots_players_are_unprivileged_and_the_kernel_caps_them(sandbox):
    source = """import os, sys, threading, time
open("/dev/stdin")
open("/dev/stderr", "w")
threading.stack_size(2**16)
try:
    for _ in range(700): threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
finally:
    print("result", os.getuid(), threading.active_count(), file=sys.stderr, flush=True)
    os._exit(1)"""
    user, threads = map(int, untrusted(source, sandbox).error.rpartition("result")[2].split())
    assert user != 0
    assert 500 < threads <= 512
