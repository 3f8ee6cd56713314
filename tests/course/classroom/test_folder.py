"""Writing a class's outputs loses nothing, and one failure stops nothing else."""

import os

import pytest

from tests.course.classroom.classes import (
    RANDOM,
    run_class,
    text,
)
from tests.support import in_process, program, write

pytestmark = pytest.mark.usefixtures("solution")


def test_a_rerun_loses_nothing_and_an_open_file_stops_no_other():
    write("in/ann.py", RANDOM), write("in/bo.py", program())
    run_class()
    game = "show", "--class", "out", "--student", "ANN", "--game", 47
    shown = in_process(*game).stdout
    assert "47" in shown
    write("out/feedback/bo.txt", "Well done."), os.remove("in/ann.py")
    os.remove("out/grades.csv"), os.mkdir("out/grades.csv")
    players, done = run_class(code=2)
    assert "grades.csv" in done.stderr.split("could not be written")[1]
    assert sorted(players) == sorted(os.listdir("out/sources")) == ["ann", "bo"]
    assert text("out/previous/1/feedback/bo.txt") == "Well done."
    assert "feedback for bo" in text("out/feedback/bo.txt")
    assert in_process(*game).stdout == shown


def test_the_results_are_shown_even_if_the_folders_own_files_cannot_be_written():
    write("in/ann.py", program()), write("out/saved/last", "in the way")
    done = run_class(code=2)[1]
    assert "ann" in done.stdout and "saved/last" in done.stderr.split("could not be written")[1]
    assert "ann" in text("out/grades.csv")
