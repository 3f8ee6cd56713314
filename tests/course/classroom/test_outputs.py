"""The files that `slackjack class` writes for the LMS, read as its import would read them."""

import zipfile
from pathlib import Path

import pytest

from tests.support import program, slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


def graded(*options):
    """Every player that finishes earns 90."""
    done = slackjack("class", "in", "--out", "out", "--games", 20, "--scale", "0:90,1:90", *options)
    assert done.returncode == 0, done.stderr
    return done


def lines(path):
    return Path(path).read_text("utf-8-sig").splitlines()


def test_a_rerun_for_late_work_touches_no_other_grade():
    export = (
        "Student,ID,Section,Midterm (5),Lab 4 (7)\nPoints Possible,,,50,90\n"
        "Ann,11,A,41,\nBo,12,A,,\nCy,13,A,33,EX\nDi,14,A,,\n"
    )
    write("in/ann_11_901_p.py", program()), write("in/cy_13_902_p.py", program())
    graded("--gradebook", write("export.csv", export), "--assignment", "Lab 4")
    write("in/bo_LATE_12_903_p.py", program())
    done = graded("--late-penalty", 10)
    assert lines("out/gradebook.csv") == ["Student,ID,Section,Lab 4 (7)", "Ann,11,,90", "Bo,12,,80"]
    assert [line.split(",")[1] for line in lines("out/canvas.csv")] == ["ID", "11", "12"]
    assert "after you exported export.csv, the import undoes that" in done.stdout


def test_a_moodle_groups_feedback_reaches_only_those_whose_it_is():
    for folder in "Aces_3", "Kings_1", "Default group":
        write(f"in/{folder}_assignsubmission_file/p.py", program())
    members = "1,Ann,Aces", "2,Bo,Aces", "3,Cy,Kings", "4,Di,Kings", "5,Ed,Default group"
    sheet = ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    done = graded(
        *("--gradebook", write("sheet.csv", "\n".join(sheet))),
        *("--adjust", write("adjust.csv", "Student,Comment\nDi,Get well soon")),
    )
    with zipfile.ZipFile("out/moodle-feedback.zip") as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
    assert folders == {"Aces_3_assignsubmission_file_"}
    assert "no feedback for Cy; Di, as a whole group sees the same files" in done.stderr
    assert "no feedback for Ed, as Moodle takes it by group" in done.stderr
    assert len(lines("out/gradebook.csv")) == 1 + len(members)
    assert 'First upload it with "Upload grading worksheet"' in done.stdout
    assert "Then upload moodle-feedback.zip" in done.stdout
    assert 'tick "Allow updating records that have been modified' in done.stdout
