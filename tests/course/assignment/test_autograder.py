import hashlib
import http.server
import io
import json
import os
import platform
import pwd
import re
import tarfile
import tempfile
import threading
import zipfile
from functools import partial
from pathlib import Path

import pytest

from tests.course.assignment.gradescope import Image, needs_an_image
from tests.dealer.handin.support import spy
from tests.support import (
    JAVA_STARTER,
    hits_below,
    in_process,
    program,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("solution")


def results_for(player, *more):
    done = in_process("grade", player, "--gradescope", "results.json", "--games", 300, *more)
    results = json.loads(Path("results.json").read_text())
    assert results["output_format"] == "text"
    assert not re.search("[0-9a-f]{32}", done.stdout + done.stderr + results["output"])
    return results


def test_a_submissions_folder():
    write("submission/lab/my_player.py", hits_below(12))
    results = results_for("submission", "--scale", "0:0,100:100")
    board = {entry["name"]: entry["value"] for entry in results["leaderboard"]}
    assert list(board) == ["average", "skill"]
    assert results["score"] == pytest.approx(board["average"], abs=0.006)
    assert "Costliest habits" in results["output"]


@pytest.mark.parametrize(
    "player, said", [("empty", "is empty"), ("missing", "no file"), ("p.py", "banana")]
)
def test_a_failed_submission_scores_0_with_the_cause(player, said):
    os.mkdir("empty")
    write("p.py", program("print('banana')"))
    results = results_for(player)
    assert results["score"] == 0
    assert results["leaderboard"] == []
    assert said in results["output"]


@pytest.fixture(scope="module")
def image(solution):
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        assert in_process("autograder", root / "a.zip", "--games", 300).returncode == 0
        with zipfile.ZipFile(root / "a.zip") as bundle:
            assert bundle.getinfo("run_autograder").external_attr >> 16 & 0o111
        image = Image(root / "a.zip", root, solution.path.parent)
        assert "18.11009" in image.set_up()
        yield image


@needs_an_image
def test_the_bundle_grades_by_skill_on_fresh_cards(image):
    first = image.results_of({"bot.py": hits_below(11)})
    second = image.results_of({"bot.py": hits_below(11)})
    skill = first["leaderboard"][1]["value"]
    assert first["score"] == pytest.approx(80 + 10 * (skill - 16), abs=0.006)
    assert first["leaderboard"] != second["leaderboard"]
    assert "slackjack show" not in first["output"]
    assert first["output"].index("FAILS") < first["output"].index("Costliest habits")


@needs_an_image
def test_the_bundles_player_is_unprivileged_and_capped(image):
    root = image.root
    attempts = {
        "root": "os.getuid() == 0 or 0 in os.getgroups()",
        "answers": f"open('{root}/source/player/strategies.py')",
        "table": f"os.listdir('{root}/source/cache')",
        "results": f"open('{root}/results/results.json', 'w')",
        "own_folder": "open('notes', 'w')",
    }
    assert image.results_of({"spy.py": spy(attempts)})["output"].count("did: own_folder\n") == 1
    hog = program(before="x = b'x' * 450 * 2**20")
    assert "400 MB" in image.results_of({"hog.py": hog})["output"]


@needs_an_image
def test_each_run_has_a_user_of_its_own(image):
    """Where a container has few ids, two runs can draw the same one, but hardly three."""
    player = {"p.py": "import os, sys; sys.exit(f'user {os.getuid()}')"}
    outputs = [image.results_of(player)["output"] for _ in range(3)]
    users = {int(re.search(r"user (\d+)", output)[1]) for output in outputs}
    assert len(users) > 1
    assert users.isdisjoint(entry.pw_uid for entry in pwd.getpwall())


@needs_an_image
def test_a_failure_of_ours_fails_the_autograder_instead_of_scoring_0(image):
    image.hand_in({"Player.java": JAVA_STARTER})
    results = write(image.root / "results/results.json", "from an earlier run")
    stub = "#!/bin/sh\necho 'Unable to locate a Java Runtime.' >&2; exit 1"
    write(image.root / "stub/javac", stub).chmod(0o755)
    done = image.run("run_autograder", PATH=f"{image.root}/stub:{os.environ['PATH']}")
    assert done.returncode != 0
    assert "JDK" in done.stderr
    assert not results.exists()


@needs_an_image
def test_an_old_image_gets_a_new_jdk_and_node_and_the_labs_packages(image, solution):
    """The set-up talks to a stand-in for apt, and to a Node.js release and a wheel made here."""
    write("lab.toml", "games = 50\npackages = ['tinylib']\n[grading]\nscale = 'starter:1,aces:9'")
    in_process("autograder", "a.zip", "--lab", "lab.toml")
    old = Image("a.zip", image.root / "old", solution.path.parent)
    for tool, script in {
        "javac": "echo javac 11.0.2",
        "node": "echo v12.22.9",
        "apt-get": f'echo "$@" >>{os.path.abspath("apt.log")}; case "$*" in *-25-*) exit 100; esac',
    }.items():
        write(f"bin/{tool}", f"#!/bin/sh\n{script}").chmod(0o755)

    machine = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    name = f"node-v24.0.0-linux-{machine}.tar.gz"
    node = io.BytesIO()
    with tarfile.open(fileobj=node, mode="w:gz") as archive:
        archive.add(write("new", "#!/bin/sh\necho v24.0.0"), "node-v24/bin/node")
    write(f"release/{name}", node.getvalue())
    write("release/SHASUMS256.txt", f"{hashlib.sha256(node.getvalue()).hexdigest()}  {name}\n")
    wheel = {
        "tinylib.py": "MOVE = 'stand'",
        "tinylib-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tinylib\nVersion: 1\n",
        "tinylib-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "tinylib-1.dist-info/RECORD": "",
    }
    write("release/tinylib-1-py3-none-any.whl", zipped(wheel))

    handler = partial(http.server.SimpleHTTPRequestHandler, directory=os.path.abspath("release"))
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        old.set_up(
            PATH=f"{os.path.abspath('bin')}:{os.environ['PATH']}",
            NODE_RELEASE=f"http://127.0.0.1:{server.server_port}",
            no_proxy="127.0.0.1",
            PIP_FIND_LINKS=os.path.abspath("release"),
        )
        server.shutdown()
    assert Path("apt.log").read_text().splitlines()[-1].endswith(" openjdk-21-jdk-headless")
    assert "v24" in (old.root / "node/bin/node").read_text()
    player = program("print(tinylib.MOVE)", before="import tinylib")
    assert "50 games\n" in old.results_of({"p.py": player})["output"]


@pytest.mark.parametrize(
    "options, said",
    [
        ([], "It grades by skill."),
        (["--time-limit", 900], "set the autograder timeout to at least 18 minutes."),
        (["--memory", "1G"], "choose a container with at least 1,424 MB of memory."),
    ],
)
def test_the_settings_that_a_labs_limits_need_are_named(options, said):
    assert in_process("autograder", *options).stdout.endswith(f"{said}\n")


@pytest.mark.parametrize(
    "options", ["--games=100000", "--time-limit=0", "--timeout=0", "--memory=0"]
)
def test_limits_that_gradescope_cannot_hold_are_refused_with_ones_that_it_can(options):
    done = in_process("autograder", options)
    assert done.returncode == 2
    assert not os.path.exists("autograder.zip")
    advised = re.findall(r"(time_limit|timeout|memory) to\D*(\d+M?)", done.stderr)
    more = [f"--{key.replace('_', '-')}={value}" for key, value in advised]
    assert in_process("autograder", options, *more).returncode == 0
