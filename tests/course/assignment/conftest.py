import os
import sys
import zipfile

import pytest

from tests.support import execute


@pytest.fixture
def kit(term):
    """Runs the kit of a module's `term` on a Python that sees no package and no solved table."""
    with zipfile.ZipFile(term / "student.zip") as archive:
        archive.extractall()

    def run(*arguments, code=0, **options):
        done = execute(*run.command, *arguments, env=run.env, **options)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    run.command = [sys.executable, "-I", "-S", "slackjack.pyz"]
    run.env = {**os.environ, "SLACKJACK_CACHE": os.path.abspath("no-cache")}
    yield run
    assert not os.path.exists("no-cache")
