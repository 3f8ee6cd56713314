"""Choosing an export's column, and what its import would change."""

import pytest

from dealer.faults import InputError
from tests.course.lms.support import gradebook, imported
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
    assert gradebook(text).check_column(["Lab_04", "lab4: Blackjack"]) == []
    for title in "Lab 3", "Lab 4.1", "Lab 41", "Quiz 4":
        assert f'is called "{title}"' in gradebook(text).check_column([title])[0]
    for grade in "7", "B+", "85%":
        with pytest.raises(InputError, match="has grades already"):
            gradebook(text + grade).check_column(["Lab 3"])


BONUSES = (
    "Student,ID,Lab 4 (1),Lab 4 bonus (2)\nPoints Possible,,50,10\n"
    "a,1,EX\nb,2,B+,5\nc,3,60.00,EX\nd,4"
)


def test_what_to_know_before_importing():
    lines, warnings = imported(BONUSES, 60, 20, count=4)
    assert lines[1:] == ["b,2,,60,20", "c,3,,60,EX", "d,4,,60,20"]
    excused, replaced, above, bonus_replaced, bonus_above = warnings
    assert "left out: a." in excused
    assert '1 grade in "Lab 4": b (was B+).' in replaced
    assert '1 grade in "Lab 4 bonus": b (was 5).' in bonus_replaced
    assert "maximum of 50" in above and "maximum of 10" in bonus_above


def test_the_bonus_column_is_left_alone_if_nobody_has_a_bonus():
    assert imported(BONUSES, 40, 0, count=2)[0] == ["Student,ID,Section,Lab 4 (1)", "b,2,,40"]
