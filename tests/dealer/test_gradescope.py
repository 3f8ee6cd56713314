import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.dealer.test_containment import spy
from tests.support import JAVA_STARTER, execute, hits_below, needs_java, program, slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


def results_for(player, *more):
    done = slackjack("grade", player, "--gradescope", "results.json", "--games", 300, *more)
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
    os.mkdir("empty"), write("p.py", program("print('banana')"))
    results = results_for(player)
    assert (results["score"], results["leaderboard"]) == (0, [])
    assert said in results["output"]


@pytest.fixture(scope="module")
def autograder(solution):
    """The bundle, set up as Gradescope would, but with our packages and table to save time."""
    if os.geteuid() or not all(map(shutil.which, ["javac", "node", "/usr/bin/python3"])):
        pytest.skip("needs root, and a system where setup.sh has nothing to install")
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        assert slackjack("autograder", root / "a.zip", "--games", 300).returncode == 0
        with zipfile.ZipFile(root / "a.zip") as bundle:
            assert bundle.getinfo("run_autograder").external_attr >> 16 & 0o111
            bundle.extractall(root / "source")
        (root / "results").mkdir()
        (root / "source/venv").symlink_to(sys.prefix)
        (root / "source/cache").mkdir()
        shutil.copy(solution.path, root / "source/cache")
        env = {**os.environ, "AUTOGRADER_ROOT": name}
        assert "18.11009" in execute("bash", root / "source/setup.sh", env=env, check=True).stdout

        def submit(file, source):
            shutil.rmtree(root / "submission", ignore_errors=True)
            write(root / "submission" / file, source)
            execute("bash", root / "source/run_autograder", env=env, check=True)
            return json.loads((root / "results/results.json").read_text())

        submit.root = root
        yield submit


def test_the_bundle_grades_by_skill_on_fresh_cards(autograder):
    first, second = (autograder("bot.py", hits_below(11)) for _ in range(2))
    skill = first["leaderboard"][1]["value"]
    assert first["score"] == pytest.approx(80 + 10 * (skill - 16), abs=0.006)
    assert first["leaderboard"] != second["leaderboard"]


@needs_java
def test_java_compiles_and_runs_in_the_bundle(autograder):
    assert autograder("Player.java", JAVA_STARTER)["score"] > 50


def test_the_bundles_player_is_unprivileged_and_capped(autograder):
    root = autograder.root
    attempts = {
        "root": "os.getuid() == 0 or 0 in os.getgroups()",
        "answers": f"open('{root}/source/player/strategies.py')",
        "table": f"os.listdir('{root}/source/cache')",
        "results": f"open('{root}/results/results.json', 'w')",
        "own_folder": "open('notes', 'w')",
    }
    assert autograder("spy.py", spy(attempts))["output"].count("did: own_folder\n") == 1
    assert "400 MB" in autograder("hog.py", program(before="x = b'x' * 450 * 2**20"))["output"]
