"""Each promise, against a real player that tries to break it on things the test set up."""

import json
import os
import socket
import sys
from pathlib import Path

import pytest

from dealer.home import ROOT
from tests.dealer.handin.support import AS_IN_CLASS, SANDBOXES, graded, java, spy
from tests.support import (
    execute,
    grade,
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
    arguments = "class", "in", "--out", sandbox, "--games", 50, "--sandbox", sandbox, "--json"
    done = slackjack(*arguments, *more, **options)
    assert done.returncode == 0, done.stderr
    return {player["name"]: player for player in json.loads(done.stdout)["players"]}


def succeeded(result):
    return set(result["error"].rpartition("did:")[2].split())


@needs_sandbox
def test_what_the_sandbox_hides_is_all_in_reach_without_it(tmp_path, solution):
    write("diary", "private"), write("in/other.py", program())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "network": f"socket.create_connection({listener.getsockname()!r}, 5)",
            "dealer": "b'course.classroom' in open(f'/proc/{os.getppid()}/cmdline', 'rb').read()",
            "seed": "'hush' in __import__('psutil').Process().parent().parent().cmdline()",
            "results": f"open(glob.glob({str(tmp_path / 'o*/saved/class.json')!r})[0]).read()",
            "table": f"open({str(solution.path)!r}, 'rb').read(1)",
            "answers": f"open({str(ROOT / 'player/strategies.py')!r}).read()",
            "import": "__import__('player.strategies')",
            "classmate": f"open({str(tmp_path / 'in/other.py')!r}).read()",
            "reading": f"open({str(tmp_path / 'diary')!r}).read()",
            "writing": f"open({str(tmp_path / 'diary')!r}, 'a').write('!')",
            "own_folder": "open('notes', 'w') and open(os.environ['TMPDIR'] + '/x', 'w')",
        }
        write("in/spy.py", spy(attempts))
        assert succeeded(in_class("on", "--seed", "hush")["spy"]) == {"own_folder"}
        assert Path("diary").read_text() == "private"
        beyond_roots_players = {"writing"} if os.geteuid() == 0 else set()
        in_reach = succeeded(in_class("off", "--seed", "hush")["spy"])
        assert in_reach == set(attempts) - beyond_roots_players
    assert sorted(os.listdir("in")) == ["other.py", "spy.py"]


@needs_sandbox
def test_only_the_scratch_folder_is_writable_in_the_sandbox():
    places = ["/", "/dev", "/etc", "/usr", sys.prefix + "/lib", "/tmp", "/dev/shm", "."]
    write("p.py", spy({place: f"os.access({place!r}, os.W_OK)" for place in places}))
    assert succeeded(graded("p.py", "--sandbox", "on", code=1)) == {"/tmp", "/dev/shm", "."}


@needs_sandbox
def test_a_virtual_environment_under_home_works_and_its_secrets_stay_hidden(tmp_path):
    home = tmp_path / "home"
    execute(sys.executable, "-m", "venv", "--without-pip", home / "env", check=True)
    (site,) = home.glob("env/lib/*/site-packages")
    write(site / "wanted.py", ""), write(home / "diary", "x"), write(home / "env/notes", "x")
    write(site / "player/strategies.py", ""), write(site / "slackjack-1.dist-info/RECORD", "")
    attempts = {
        "library": "__import__('wanted')",
        "answers": "__import__('player.strategies')",
        "answers_by_link": f"os.listdir({str(site / 'player').replace('/lib/', '/lib64/')!r})",
        "diary": f"open({str(home / 'diary')!r})",
        "notes": f"open({str(home / 'env/notes')!r})",
        "class": f"os.listdir({str(site / 'in')!r})",
    }
    write(site / "in/spy.py", spy(attempts))
    options = {"cwd": site, "env": {**os.environ, "HOME": str(home)}}
    players = in_class("on", "--python", home / "env/bin/python", **options)
    assert succeeded(players["spy"]) == {"library"}


def test_the_environment_is_minimal():
    attempts = {"token": "os.environ['TOKEN']", "cache": "os.environ['SLACKJACK_CACHE']"}
    write("in/spy.py", spy(attempts | {"hash": "os.environ['PYTHONHASHSEED'] == '0'"}))
    assert succeeded(in_class("off", env={**os.environ, "TOKEN": "x"})["spy"]) == {"hash"}


@pytest.mark.parametrize("sandbox", ["off", pytest.param("on", marks=needs_sandbox)])
def test_caps(sandbox, tmp_path):
    hog = "x = b'x' * 80 * 2**20; import time; time.sleep(99)"
    sleeper = f"['sh', '-c', 'sleep 99; :', {str(tmp_path / 'left')!r}]"
    misdeeds = {
        "memory": ("x = b'x' * 300 * 2**20", "memory", "200 MB of memory"),
        "shared": (
            f"[subprocess.Popen([sys.executable, '-c', {hog!r}]) for _ in 'abc']; time.sleep(20)",
            "memory",
            "200 MB of memory",
        ),
        "processes": (
            f"[subprocess.Popen({sleeper}) for _ in range(40)]",
            "crashed",
            "32 processes",
        ),
        "big": ("open('f', 'wb').write(bytes(120 * 2**20))", "crashed", "more than 100 MB"),
        "many": ("[open(str(n), 'w') for n in range(2500)]", "crashed", "2,000 files"),
        "unlisted": (
            "import tempfile; keep = [tempfile.TemporaryFile() for _ in 'ab']\n"
            "for file in keep: file.write(bytes(60 * 2**20))",
            "crashed",
            "more than 100 MB",
        ),
        "reserved": (
            "[subprocess.run(f'touch {n}; fallocate -n -l 60M {n}', shell=True) for n in 'ab']",
            "crashed",
            "more than 100 MB",
        ),
        "spike": ("len(b'x' * 205 * 2**20)", "memory", "200 MB of memory"),
        "forked": (
            "x = b'x' * 120 * 2**20\nfor _ in 'abcd': os.fork() or time.sleep(99)\ntime.sleep(0.3)",
            "ok",
            "",
        ),
        "deep": ("for _ in range(1500): os.mkdir('d'); os.chdir('d')", "ok", ""),
        "signal": ("os.kill(os.getpid(), 11)", "crashed", "SIGSEGV"),
        "daemon": (f"subprocess.Popen({sleeper}, start_new_session=True)", "ok", ""),
    }
    (scratch := tmp_path / "scratch").mkdir()
    for name, (misdeed, _, _) in misdeeds.items():
        write(f"in/{name}.py", program(before=misdeed))
    players = in_class(sandbox, "--memory", "200M", env={**os.environ, "TMPDIR": str(scratch)})
    assert not os.listdir(scratch)
    for name, (_, status, said) in misdeeds.items():
        assert players[name]["status"] == status, name
        assert said in (players[name]["error"] or "")
    assert not running(tmp_path / "left")


def test_a_peak_in_the_last_game_counts():
    write("p.py", program("asked == 5 and len(b'x' * 45 * 2**20); print('stand')"))
    assert grade("p.py", "--memory", "50M", games=5, code=1)["status"] == "memory"


@needs_java
def test_java_gets_half_the_cap_as_its_heap():
    write("Player.java", java(setup="var keep = new long[30_000_000]"))
    result = graded("Player.java", *AS_IN_CLASS, "--memory", "400M", code=1)
    assert result["status"] == "memory"
    assert "Java's heap gets half" in result["error"]
    assert graded("Player.java", *AS_IN_CLASS)["status"] == "ok"


@needs_node
@needs_sandbox
def test_javascript_and_executables_run_in_the_sandbox():
    write("in/ann/a.js", "process.stdin.resume(); console.log('stand\\n'.repeat(require('./n')))")
    write("in/ann/n.js", "module.exports = 50")
    write("in/bo/bot", '#!/bin/sh\nwhile read l; do [ "$l" = "hit or stand?" ] && echo s; done')
    assert [player["status"] for player in in_class("on").values()] == ["ok", "ok"]


@pytest.mark.parametrize(
    "tools, said",
    [
        ({"apt": ""}, "`sudo apt install bubblewrap`"),
        ({"dnf": ""}, "`sudo dnf install bubblewrap`"),
        ({"bwrap": "echo no namespaces >&2; exit 1"}, "(no namespaces)"),
    ],
    ids=["Debian", "Fedora", "broken"],
)
def test_a_class_runs_nothing_without_a_sandbox_unless_told_to(tools, said, tmp_path):
    write("in/a.py", program())
    for name, script in tools.items():
        write(f"bin/{name}", f"#!/bin/sh\n{script}").chmod(0o755)
    env = {**os.environ, "PATH": str(tmp_path / "bin")}
    refused = slackjack("class", "in", "--out", "out", env=env)
    assert refused.returncode == 2
    assert said in refused.stderr
    assert "--sandbox off" in refused.stderr
    assert not Path("out").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_roots_players_are_unprivileged_and_the_kernel_caps_them(sandbox):
    source = """import os, sys, threading, time
open("/dev/stdin"), open("/dev/stderr", "w"), threading.stack_size(2**16)
try:
    for _ in range(700): threading.Thread(target=time.sleep, args=(99,), daemon=True).start()
finally:
    print("result", os.getuid(), threading.active_count(), file=sys.stderr, flush=True)
    os._exit(1)"""
    write("in/p.py", source)
    user, threads = map(int, in_class(sandbox)["p"]["error"].rpartition("result")[2].split())
    assert user != 0
    assert 500 < threads <= 512
