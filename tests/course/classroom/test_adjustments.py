"""The file of adjustments: reading it, and giving each student theirs."""

from pathlib import Path

import pytest

from course.classroom.results.adjustments import read_adjustments
from dealer.faults import InputError
from tests.course.lms.support import ANN, EXPORTS, students
from tests.support import write


def test_adjustments_as_a_spreadsheet_saves_them():
    write("staff/fixed/p.py", "")
    text = (
        "Lab 4;;\r\n\r\n STUDENT ;same_as;Grade;Penalty;Bonus;Files;Comment;Checked by\r\n"
        'Zoë;;87,5;0;No;.\\fixed;"a; ""b""\nc";me\r\n;;;\r\n007;Zoë\r\n'
    )
    (zoe, other), notes = read_adjustments(
        text.encode("cp1252"), Path("staff/a.csv"), lambda path: path
    )
    assert (zoe.student, zoe.grade, zoe.penalty, zoe.bonus) == ("Zoë", 87.5, 0, False)
    assert (zoe.files.files, zoe.comment) == (Path("staff/fixed"), 'a; "b" c')
    assert (other.same_as, other.grade, other.bonus) == ("Zoë", None, None)
    assert other.where.endswith("a.csv, line 7")
    assert ["Checked by" in note for note in notes] == [True]


@pytest.mark.parametrize(
    "text, said",
    [
        ("Name,Grade\nann,3", "no Student column"),
        ("Student,Penality\nann,3", "Did you mean Penalty"),
        ("Student,Grade,grade\nann,3,4", "two columns"),
        ("Student,Grade\nann,A-", 'line 2: Grade is "A-"'),
        ("Student,Grade\nann,nan", "must be a number"),
        ("Student,Grade\nann,87,5", "more cells than headings"),
        ("Student,Penalty\nann,-10", "0 or more"),
        ("Student,Penalty\nann,10%", "number of points"),
        ("Student,Bonus\nann,20", "must be yes, no or empty"),
        ("Student,Late\nann,2 days", "must be yes, no or empty"),
        ("Student,Grade\n,3", "Student is empty"),
        ("Student,Files\nann,nowhere", "does not exist"),
        ("Student,Grade\nanne,3", r"nobody in this class. Did you mean ann \(ann.py\)"),
        ("Student,Grade\nbo,3", r"fits several. Write one of: bo \(bo.py\); bo \(bo.zip\)"),
        ("Student,Grade\nann,3\nANN.py,4", "line 3: .* is also in a.csv, line 2"),
        ("Student,Same as\nann,bo.py\nbo.py,ann", "circle"),
        ("Student,Same as,Entry\nann,bo.py,p.py", "put Files and Entry on theirs"),
        ("Student,Same as,Late\nann,bo.py,yes\nbo.py,,no", "line 3: Late holds for the whole team"),
        ("Student,Extra\nann,-1", "0 or more"),
    ],
)
def test_adjustments_that_are_refused(text, said):
    with pytest.raises(InputError, match=said):
        students(["ann.py", "bo.py", "bo.zip"], None, text)


def test_partners_share_mended_files():
    write("fixed.py", "")
    text = "Student,Same as,Files\nbrao,,fixed.py\n11,Bo Rao,"
    ann, bo = students([ANN["Canvas"]], EXPORTS["Canvas"], text)
    assert ann.team_adjustment == bo.team_adjustment
    assert [file.parts for file in ann.team_adjustment.files.files] == [("fixed.py",)]
