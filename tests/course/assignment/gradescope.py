"""An autograder's zip, set up and run as Gradescope would do it."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from tests.support import execute, write

_TOOLS = "javac", "node", "g++", "curl", "/usr/bin/python3"
needs_an_image = pytest.mark.skipif(
    os.geteuid() != 0 or not all(map(shutil.which, _TOOLS)),
    reason="needs root, and a system where setup.sh has nothing to install",
)


class Image:
    """The bundle unpacked in `root`. It borrows our packages and our `cache`, to save time."""

    def __init__(self, bundle, root, cache):
        self.root = root
        self.env = {**os.environ, "AUTOGRADER_ROOT": str(root), "PIP_NO_INDEX": "1"}
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(root / "source")
        root.chmod(0o755)
        (root / "results").mkdir()
        (root / "source/venv").symlink_to(sys.prefix)
        (root / "source/cache").symlink_to(cache)

    def run(self, script, **variables):
        return execute("bash", self.root / "source" / script, env=self.env | variables)

    def set_up(self, **variables):
        done = self.run("setup.sh", **variables)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def hand_in(self, files):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        for name, content in files.items():
            write(self.root / "submission" / name, content)

    def results_of(self, files):
        self.hand_in(files)
        done = self.run("run_autograder")
        assert done.returncode == 0, done.stderr
        return json.loads((self.root / "results/results.json").read_text())
