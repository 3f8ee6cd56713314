"""Choosing an export's column."""

import pytest

from dealer.faults import InputError
from tests.course.lms.support import gradebook
from tests.support import zipped


def test_an_only_column_is_taken_unasked_just_if_it_is_empty():
    text = "Student,ID,Lab 3 (1)\nAnn,1,"
    assert gradebook(text, "Slackjack", insist=False).column.title == "Lab 3"
    for grade, insist in ("9", False), ("", True):
        with pytest.raises(InputError, match='Give --assignment one of: "Lab 3"'):
            gradebook(text + grade, "Slackjack", insist)


@pytest.mark.parametrize(
    "content, said",
    [
        ("name,grade\nann,3", "not a gradebook"),
        (b"", "not a gradebook"),
        (zipped({"a": ""}), "Save it as CSV"),
        ("Student,ID,Lab 4 (1)\n", "lists no students"),
        ("Student,ID,Section\na,1,x", "no column that takes points"),
        ("Student,ID,Lab 4 (1),Lab 4 (2)\na,1", r"whole heading of one: Lab 4 \(1\); Lab 4 \(2\)"),
        ("Student,ID,Lab 4 (1)\na,1\n\nb,1", 'line 4: "1" is also on line 2'),
        ("Student,ID,Lab 4 (1)\nLee, Ann,1,5", "line 2: there are more cells than headings"),
    ],
)
def test_an_export_that_cannot_be_used(content, said):
    with pytest.raises(InputError, match=said):
        gradebook(content)


def test_a_column_that_is_called_something_else_than_the_work():
    text = "Student,ID,Lab 4 (1)\nAnn,1,"
    gradebook(text).check_column(["Lab_04", "lab4: Blackjack"])
    for title in "Lab 3", "Lab 4.1", "Lab 41", "Quiz 4":
        with pytest.raises(InputError, match=f'is called "{title}".* give --assignment "Lab 4"'):
            gradebook(text).check_column([title])


BLACKBOARD = 'Username,"Lab 4 [Total Pts: {}] |7"\nann,'.format
BRIGHTSPACE = 'Username,"Lab 4 Points Grade <{}>"\nann,'.format
CANVAS = 'Student,ID,Lab 4 (7)\nPoints Possible,,"{}"\nAnn,1,'.format
MOODLE = "First name,Last name,Username,{}\nAnn,Lee,alee".format


@pytest.mark.parametrize(
    "export, maximum",
    [
        (BLACKBOARD("1,000 Score"), 1000),
        (BLACKBOARD("1,250.5 Score"), 1250.5),
        (BLACKBOARD("1\xa0000 Score"), 1000),
        (BLACKBOARD("12,5 Score"), 12.5),
        (BLACKBOARD("12.500 Score"), None),
        ("Username,Lab 4 [Gesamt: 50 Prozentsatz] |7\nann,", None),
        (BRIGHTSPACE("Numeric MaxPoints:1,000 Weight:10"), 1000),
        (CANVAS("50,00"), 50),
        ('Identifier,Grade,Maximum grade\nParticipant 1,,"1.000,00"', 1000),
        (MOODLE("Lab 4 (Percentage),Lab 4 (Real)"), None),
    ],
)
def test_a_columns_maximum(export, maximum):
    assert gradebook(export).column.maximum == maximum


@pytest.mark.parametrize(
    "export, remedy",
    [
        *(
            (BLACKBOARD(f"100 {shown}"), '"Grade using" to "Points"')
            for shown in ("Percentage", "Letter", "Complete/Incomplete", "Text")
        ),
        ("First name,Last name,Lab 4 (Real)\nAnn,Lee", "e-mail address, username or ID"),
        (BRIGHTSPACE("PassFail MaxPoints:10"), "numeric grade item"),
        (MOODLE("Assignment: Lab 4 (Percentage)"), '"Real" ticked'),
        (MOODLE("Assignment: Lab 3 (Letter)"), '"Real" ticked'),
        ('Identifier,Full name,Grade,Scale\nParticipant 1,Ann,,"Fail\nPass"', '"Point"'),
    ],
)
def test_a_column_that_takes_no_points(export, remedy):
    with pytest.raises(InputError, match=remedy):
        gradebook(export)


@pytest.mark.parametrize("title", ["Lab Final Grade", "Final Score", "Labs Current Points"])
def test_a_column_that_canvas_would_drop_is_neither_offered_nor_filled(title):
    export = f"Student,ID,{title} (2026),Lab 3 (1)\nAnn,1,,"
    assert gradebook(export, insist=False).column.title == "Lab 3"
    with pytest.raises(InputError, match="Rename the assignment"):
        gradebook(export, title)


def test_headings_that_lie_too_far_down_name_the_limit():
    assert gradebook("A title\n" * 19 + CANVAS(5)).column.maximum == 5
    with pytest.raises(InputError, match="in the first 20 lines"):
        gradebook("A title\n" * 20 + CANVAS(5))


def test_a_moodle_item_with_a_colon_in_its_name():
    headings = (
        "First name,Last name,Username,Assignment: Lab 4: Cards (Real),Lab 4: Cards bonus (Real)"
    )
    book = gradebook(f"{headings}\nAnn,Lee,alee,-,-", "Lab 4: Cards")
    assert (book.column.place, book.bonus_column.place) == (3, 4)


@pytest.mark.parametrize("heading", ["{} [Total Pts: 100 Score] |7", "{} Points Grade"])
def test_a_title_with_more_in_brackets_is_another_assignment(heading):
    redo = heading.format("Lab 4 (redo)")
    lab = heading.format("Lab 4")
    assert gradebook(f"Username,{redo},{lab}\nann").column.heading == lab
    with pytest.raises(InputError, match='no column for "lab 4"'):
        gradebook(f"Username,{redo}\nann")


@pytest.mark.parametrize(
    "export, remedy",
    [
        ("Username,Lab 4 |7,Lab 4 bonus [Total Pts: 0 Text] |8\nann", '"Grade using"'),
        ("Username,Lab 4 |7,Lab 4 bonus [Total Pts: 100 Score] |8\nann", '"Maximum points" to 0'),
        ("Student,ID,Lab 4 (7),Lab 4 bonus (8)\nPoints Possible,,5,5\nAnn,1", '"Points" to 0'),
    ],
)
def test_a_column_in_which_a_bonus_would_not_add_its_points(export, remedy):
    assert remedy in gradebook(export).bonus_column.unfit
