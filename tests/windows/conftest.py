import os
import zipfile

import pytest

from tests import support
from tests.windows.wine import CACHE


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    """As a user's own folder may, it has a space and letters from outside the code page."""
    folder = tmp_path / "Zoë Łoś"
    folder.mkdir()
    monkeypatch.chdir(folder)


@pytest.fixture(scope="session")
def student_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    support.write(folder / "lab.toml", "games = 300\n[grading]\ngrade_by = 'average'\n")
    # With no PATH it finds no JDK, and spends no time on the Java solutions.
    quick = {**os.environ, "SLACKJACK_CACHE": str(CACHE), "PATH": ""}
    done = support.slackjack("assign", "lab.toml", "--out", ".", cwd=folder, env=quick)
    assert done.returncode == 0, done.stderr
    return folder / "student.zip"


@pytest.fixture
def kit_file(student_zip):
    """The kit, unpacked here."""
    with zipfile.ZipFile(student_zip) as archive:
        archive.extractall()
    return "slackjack.pyz"
