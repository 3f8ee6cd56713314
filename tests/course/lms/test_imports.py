"""Which students an import holds, and what it asks about."""

import pytest

from course.lms.imports import Written
from tests.course.lms.support import EXPORTS, imported

ONE = "Student,ID,Lab 4 (1)\nAnn,1,{}".format
BOTH = "Student,ID,Lab 4 (1),Lab 4 bonus (2)\nAnn,1,{},{}".format


@pytest.mark.parametrize(
    "cell, written, age, outcome",
    [
        ("", (), "new", "imported"),
        ("0.00", (), "new", "imported"),
        ("Needs Grading", (), "new", "imported"),
        ("45", (), "new", "did not write: Ann (45 -> 40)"),
        ("B+", (), "remembered", "did not write: Ann (B+ -> 40)"),
        ("EX", (), "new", "left"),
        ("N/A", (), "new", "left"),
        # The result is as it was.
        ("", ("40",), "same", "imported"),
        ("", ("40",), "remembered", "left"),
        ("40.00", ("40",), "new", "left"),
        ("45", ("40",), "new", "left"),
        ("0", ("40",), "new", "left"),
        ("25", ("25", "40"), "same", "imported"),
        ("25", ("25", "40"), "new", "was not uploaded for these, or was undone: Ann (25 -> 40)"),
        # The result has changed.
        ("", ("25",), "remembered", "imported"),
        ("25.00", ("25",), "new", "imported"),
        ("Needs Grading(25.00)", ("25",), "new", "imported"),
        ("45", ("25",), "new", "did not write: Ann (45 -> 40)"),
    ],
)
def test_a_grade_of_40(cell, written, age, outcome):
    def tried(answer):
        return imported(ONE(cell), 40, was=Written(written), age=age, answer=answer)

    lines, questions = tried(None)
    if outcome in ("imported", "left"):
        assert (lines[1:], questions) == (["Ann,1,,40"] * (outcome == "imported"), [])
        assert tried("keep") == tried("replace") == (lines, [])
    else:
        assert [outcome in each for each in questions] == [True]
        assert (tried("keep"), tried("replace")) == ((lines[:1], []), (lines, []))


def test_a_grade_is_not_lost_without_a_word():
    was = Written(("40",), ("20",))
    assert "now have none: Ann (40 -> none)" in imported(BOTH(40, 20), None, was=was)[1][0]
    lines, questions = imported(BOTH(40, 20), None, was=was, answer="keep")
    assert (lines[1:], questions) == (["Ann,1,,40,0"], [])


@pytest.mark.parametrize(
    "cells, age, ours, line",
    [
        ((45, 20), "new", (40, 10), "45,10"),
        ((40, 30), "new", (50, 20), None),
        (("", ""), "remembered", (40, 10), "40,10"),
        (("EX", 20), "new", (40, 0), "EX,0"),
    ],
)
def test_the_other_cell_of_a_row_stays_as_it_is(cells, age, ours, line):
    lines, questions = imported(BOTH(*cells), *ours, was=Written(("40",), ("20",)), age=age)
    assert (lines[1:], questions) == ([f"Ann,1,,{line}" if line else "Ann,1,,50"], [])


@pytest.mark.parametrize(
    "lms, heading",
    [
        ("Canvas", ",Lab 4 (71),Lab 4 bonus"),
        ("Blackboard", '|71","Lab 4 bonus"'),
        ("Brightspace", ",Lab 4 bonus Points Grade,End-of-Line Indicator"),
        ("Moodle's gradebook", "(Real),Lab 4 bonus"),
    ],
)
def test_the_import_creates_the_column_for_the_bonuses(lms, heading):
    assert imported(EXPORTS[lms], 90, 60)[0][0].endswith(heading)


def test_a_worksheets_bonuses_are_an_import_of_their_own():
    assert imported(EXPORTS["Moodle"], 90, 60)[0][2:] == [
        "Full name,Email address,lab 4 bonus",
        "Ann Lée,alee@example.edu,60",
    ]


@pytest.mark.parametrize("lms, asks", [("Canvas", 0), ("Brightspace", 1), ("Moodle", 1)])
def test_a_grade_above_the_maximum_is_asked_about_where_it_would_be_lost(lms, asks):
    assert ["above" in each for each in imported(EXPORTS[lms], 110)[1]] == [True] * asks
