"""The files that `slackjack class` writes for the LMS, read as its import would read them."""

import zipfile
from pathlib import Path

import pytest

from tests.course.classroom.classes import (
    STANDS,
    arguments,
)
from tests.support import in_process, write

pytestmark = pytest.mark.usefixtures("solution")


def graded(*options):
    """Every player that finishes earns 90."""
    done = in_process(*arguments("--scale", "0:90,1:90", "--out-of", 90, *options))
    assert done.returncode == 0, done.stderr
    return done


def lines(path):
    return Path(path).read_text("utf-8-sig").splitlines()


def test_a_moodle_groups_feedback_reaches_only_those_whose_it_is():
    for folder in "Aces_3", "Kings_1", "Default group":
        write(f"in/{folder}_assignsubmission_file/p.sh", STANDS)
    members = "1,Ann,Aces", "2,Bo,Aces", "3,Cy,Kings", "4,Di,Kings", "5,Ed,Default group"
    sheet = ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    done = graded(
        *("--gradebook", write("sheet.csv", "\n".join(sheet))),
        *("--adjust", write("adjust.csv", "Student,Comment\nDi,Get well soon")),
    )
    with zipfile.ZipFile("out/moodle-feedback.zip") as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
    assert folders == {"Aces_3_assignsubmission_file_"}
    assert "what is personal: Cy; Di; Ed." in done.stdout
    assert len(lines("out/gradebook.csv")) == 1 + len(members)
    assert '1. Upload gradebook.csv: in the assignment, choose "Upload grading' in done.stdout
    assert "2. Upload moodle-feedback.zip" in done.stdout
    assert 'tick "Allow updating records that have been modified' in done.stdout
