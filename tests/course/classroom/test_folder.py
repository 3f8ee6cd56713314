"""Writing a class's outputs loses nothing, and one failure stops nothing else."""

import json
import os
import shutil

import pytest

from tests.course.classroom.classes import (
    run_class,
    text,
    without_code,
)
from tests.support import in_process, program, write

pytestmark = pytest.mark.usefixtures("solution")


def test_a_rerun_loses_nothing_and_an_open_file_stops_no_other():
    at_random = program("print(random.choice(['hit', 'stand']))", before="import random")
    write("in/ann.py", at_random)
    without_code("bo")
    run_class()
    game = "show", "--class", "out", "--student", "ANN", "--game", 47
    shown = in_process(*game).stdout
    assert "47" in shown
    write("out/feedback/bo.txt", "Well done.")
    os.remove("in/ann.py")
    os.remove("out/grades.csv")
    os.mkdir("out/grades.csv")
    players, done = run_class(code=2)
    assert "grades.csv" in done.stderr.split("could not be written")[1]
    assert (sorted(players), os.listdir("out/sources")) == (["ann", "bo"], ["ann"])
    assert text("out/previous/1/feedback/bo.txt") == "Well done."
    assert "feedback for bo" in text("out/feedback/bo.txt")
    assert in_process(*game).stdout == shown


def test_the_results_are_shown_even_if_the_folders_own_files_cannot_be_written():
    without_code("ann")
    write("out/saved/last", "in the way")
    done = run_class(code=2)[1]
    assert "ann" in done.stdout and "saved/last" in done.stderr.split("could not be written")[1]
    assert "ann" in text("out/grades.csv")


def test_what_is_no_longer_written_is_moved_away_and_nothing_outside_the_folder_is():
    without_code("ann", "bo")
    run_class()
    listed = json.loads(text("out/saved/last/outputs.json")) | {"../mine.txt": ""}
    write("out/saved/last/outputs.json", json.dumps(listed))
    write("mine.txt", "")
    shutil.rmtree("in/bo")
    said = run_class("--drop", "bo")[1].stdout
    assert "no longer written: feedback/bo.html; feedback/bo.txt." in said
    assert sorted(os.listdir("out/feedback")) == ["ann.html", "ann.txt"]
    assert "bo: no longer has a row" in text("out/previous/1/changes.txt")
    assert os.path.exists("out/previous/1/feedback/bo.txt") and os.path.exists("mine.txt")
