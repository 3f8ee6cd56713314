import json
import os
import sys
import zipfile

import pytest
from filelock import FileLock

from tests.support import execute

# The kit compiles itself at every start, so commands that start no player share one process.
IN_ONE_PROCESS = """
import json, sys
sys.path.insert(0, "slackjack.pyz")
from click.testing import CliRunner
from dealer.cli import slackjack
runs = [CliRunner().invoke(slackjack, each, catch_exceptions=False) for each in sys.argv[1:]]
print(json.dumps([[run.exit_code, run.output] for run in runs]))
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


@pytest.fixture
def kit(term):
    """Runs the kit of a module's `term` on a Python that sees no package and no solved table."""
    with zipfile.ZipFile(term / "student.zip") as archive:
        archive.extractall()

    def python(*arguments, code=0, **options):
        done = execute(*run.command[:-1], *arguments, env=run.env, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def run(*arguments, **options):
        return python("slackjack.pyz", *arguments, **options)

    run.python = python
    run.each = lambda commands: json.loads(python("-c", IN_ONE_PROCESS, *commands))
    run.command = [sys.executable, "-I", "-S", "slackjack.pyz"]
    run.env = {**os.environ, "SLACKJACK_CACHE": os.path.abspath("no-cache")}
    yield run
    assert not os.path.exists("no-cache")
