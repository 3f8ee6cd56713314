"""Writing a class's outputs loses nothing, and one failure stops nothing else."""

import os

import pytest

from tests.course.classroom.classes import (
    RANDOM,
    run_class,
    text,
)
from tests.support import program, slackjack, write

pytestmark = pytest.mark.usefixtures("solution")


def test_a_rerun_loses_nothing_and_an_open_file_stops_no_other():
    write("in/ann.py", RANDOM), write("in/bo.py", program())
    run_class()
    left = text("out/feedback/ann.txt")
    game = "show", "--class", "out", "--student", "ANN", "--game", 47
    shown = slackjack(*game).stdout
    assert "47" in shown
    write("out/feedback/bo.txt", "Well done."), os.remove("in/ann.py")
    os.remove("out/grades.csv"), os.mkdir("out/grades.csv")
    players, done = run_class(code=2)
    assert "grades.csv" in done.stderr.split("could not be written")[1]
    assert (list(players), "ann: no longer has a row" in done.stdout) == (["bo"], True)
    assert text("out/previous/1/feedback/bo.txt") == "Well done."
    assert text("out/previous/1/feedback/ann.txt") == left
    assert text("out/previous/1/sources/ann/ann.py") == RANDOM
    assert os.listdir("out/sources") == ["bo"]
    assert "Place 1 of 1" in text("out/feedback/bo.txt")
    assert slackjack(*game).stdout == shown


def test_the_results_are_shown_even_if_the_folders_own_files_cannot_be_written():
    write("in/ann.py", program()), write("out/saved/last", "in the way")
    done = run_class(code=2)[1]
    failed, written = done.stderr.split("could not be written")[1].split("These were written")
    assert "ann" in done.stdout and "roll.json" in failed and "grades.csv" in written
