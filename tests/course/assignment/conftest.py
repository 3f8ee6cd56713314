import json
import os
import subprocess
import sys
import zipfile

import pytest
from filelock import FileLock

BARE_PYTHON = sys.executable, "-I", "-S"

# The kit takes a second to compile itself at every start, so most commands share one process.
IN_ONE_PROCESS = """
import json, os, sys
sys.path.insert(0, sys.argv[1])
from click.testing import CliRunner
from dealer.cli import slackjack
requests = open(os.dup(0))
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Or a player could wait on it for ever.
for line in requests:
    folder, arguments = json.loads(line)
    os.chdir(folder)
    run = CliRunner().invoke(slackjack, arguments, catch_exceptions=False)
    print(json.dumps([run.exit_code, run.stdout + run.stderr]), flush=True)
"""


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Gives a folder that `build` has filled, and that all the workers of a run share."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base

    def folder_of(name, build):
        folder = shared / name
        with FileLock(shared / f"{name}.lock"):
            if not (folder / "built").exists():
                folder.mkdir(exist_ok=True)
                build(folder)
                (folder / "built").touch()
        return folder

    return folder_of


@pytest.fixture(scope="module")
def running_kit(term, tmp_path_factory):
    """The kit of a module's `term`, on a Python that sees no package and no solved table."""
    folder = tmp_path_factory.mktemp("kit")
    with zipfile.ZipFile(term / "student.zip") as archive:
        command = *BARE_PYTHON, "-c", IN_ONE_PROCESS, archive.extract("slackjack.pyz", folder)
    env = {**os.environ, "SLACKJACK_CACHE": str(folder / "no-cache")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as process:

        def run(*arguments, code=0):
            request = os.getcwd(), list(map(str, arguments))
            print(json.dumps(request), file=process.stdin, flush=True)
            exit_code, output = json.loads(process.stdout.readline())
            assert exit_code == code, output
            return output

        run.python = BARE_PYTHON
        run.command = [*BARE_PYTHON, "slackjack.pyz"]
        run.env = env
        yield run
    assert not (folder / "no-cache").exists()


@pytest.fixture
def kit(term, running_kit):
    """Unpacks student.zip here, and runs its commands. `kit.command` starts it as students do."""
    with zipfile.ZipFile(term / "student.zip") as archive:
        archive.extractall()
    return running_kit
