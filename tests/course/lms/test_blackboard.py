"""Blackboard's downloads, exports and imports."""

import csv
import html
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.lms.export import Feedback
from tests.course.lms.support import (
    EXPORTS,
    gradebook,
    imported,
    reader_of,
    senders_of,
    students,
    upload_of,
)
from tests.support import zipped

FEEDBACK = ',"Grading Notes","Notes Format","Feedback to Learner","Feedback Format"'


def test_blackboard(read):
    files = {
        "Lab_4_20231234_attempt_2026-09-24-21-26-00.txt": "Name: Zoë Ng (20231234)\r\nAssig",
        "Lab_4_20231234_attempt_2026-09-24-21-26-00_my_player.py": "old",
        "Lab_4_20231234_attempt_2026-09-24-21-26-00_gone.py": "old",
        "Lab_4_20231234_attempt_2026-09-25-08-00-00_my_player.py": "new",
        "Lab_4_20231234_attempt_2026-09-25-08-00-00_notes.txt": "n",
        "Lab_4_ann_lee_attempt_2026-09-24-10-00-00_lab.zip": zipped({"p.py": "a"}),
        "Lab_4_ann_lee_attempt_2026-09-26-10-00-00_report.pdf": "r",
        "Lab_4_bo_lee_attempt_2026-09-24-10-00-00.txt": "Name: Bo Lee (bo_lee)\n",
    }
    assert read(files) == (
        [
            ("ann_lee", "ann_lee", False, {"p.py": "a"}),
            ("ann_lee", "ann_lee", False, {"report.pdf": "r"}),
            ("Bo Lee", "bo_lee", False, {}),
            ("Zoë Ng", "20231234", False, {"my_player.py": "old", "gone.py": "old"}),
            ("Zoë Ng", "20231234", False, {"my_player.py": "new", "notes.txt": "n"}),
        ],
        [],
    )


@pytest.mark.parametrize(
    "heads, export, usernames",
    [
        (["Lab 4_a_lee", "Lab 4_b_lee"], None, ["a_lee", "b_lee"]),
        (["Lab_4_s_1", "Lab_4_s_2"], "Username,Lab 4 |1\ns_1\ns_2", ["s_1", "s_2"]),
        (["Lab_4_ann"], None, ["ann"]),
        (["Lab_a_lee", "Redo_b_lee"], None, ["Lab_a_lee", "Redo_b_lee"]),
    ],
)
def test_blackboard_usernames_without_receipts(heads, export, usernames):
    files = {f"{head}_attempt_2026-09-24-10-00-00_p.py": "" for head in heads}
    assert [each.id for each in senders_of(files, export)] == usernames


def test_the_import_is_quoted_and_holds_one_grade_column():
    assert imported(EXPORTS["Blackboard"]) == [
        '"Last Name","First Name","Username","Student ID","Lab 4 [Total Pts: 100 Score] |71"'
        + FEEDBACK,
        '"Lée","Ann","alee","0042","97.25","","","",""',
    ]


def test_an_export_in_another_language():
    export = (
        "Nachname\tVorname\tBenutzername\tLab 4 [Gesamt: 100 Punkte] |7\tQuiz |8\n"
        "Lee\tAnn\talee\t\t7,50"
    )
    assert imported(export.encode("utf-16")) == [
        '"Nachname","Vorname","Benutzername","Lab 4 [Gesamt: 100 Punkte] |7"' + FEEDBACK,
        '"Lee","Ann","alee","97,25","","","",""',
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_receipt_however_it_was_saved(line_end, encoding):
    receipt = f"Name: Zoë (Jo) Ng (z_ng) {line_end}Assignment: Lab (4){line_end}".encode(encoding)
    (work,) = senders_of({"Lab_4_z_ng_attempt_2026-09-24-10-00-00.txt": receipt})
    assert (work.name, work.id) == ("Zoë (Jo) Ng", "z_ng")


@pytest.mark.parametrize(
    "cell, grade",
    [("Needs Grading", ""), ("In Progress", ""), ("Needs Marking(69.00)", "69"), ("0.00", "0")],
)
def test_the_cells_of_an_ultra_download(cell, grade):
    book = gradebook(
        "Last Name,First Name,Username,Student ID,Last Access,Availability,Child Course ID,"
        "Overall Grade [Total Pts: up to 55 Letter] |1,Lab 4 [Total Pts: 10] |2\n"
        f"Lee,Ann,alee,,2026-09-02 10:00:00,Yes,,,{cell}",
        insist=False,
    )
    assert (book.column.maximum, book.column.grade_of(book.export.rows[0])) == (10, grade)


@pytest.mark.parametrize("export", [None, "Last Name,First Name,Username,Lab 4 |1\nLee,Ann,alee"])
def test_a_preview_user_is_staff(export):
    export = export and f"{export}\nPoe_PreviewUser,Al,apoe_previewuser"
    names = [
        f"Lab 4_{who}_attempt_2026-09-24-10-00-00_p.py" for who in ("alee", "apoe_previewuser")
    ]
    assert [each.person.id for each in students(names, export) if each.left_out] == [
        "apoe_previewuser"
    ]


def with_feedback(cell):
    quoted = cell.replace('"', '""')
    return f'Username,Lab 4 |1,Feedback to Learner,Feedback Format\nalee,7,"{quoted}",SMART_TEXT'


def line_for(export, **parts):
    book = gradebook(export)
    data = book.export.write_grades(upload_of(book, **parts))
    return list(csv.reader(io.StringIO(data.decode())))[1]


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('<>&\n"=')))
def test_feedback_stays_text_and_is_replaced_only_if_nobody_has_edited_it(text):
    def address_with(cell):
        export = with_feedback(cell)
        return gradebook(export).export.feedback_addresses(
            list(map(reader_of, students(["alee.py"], export)))
        )

    (student,) = students(["alee.py"], with_feedback(""))
    feedback = [Feedback(reader=reader_of(student), text=text, page=None)]
    _, grade, _, _, cell, _ = line_for(with_feedback(""), feedback=feedback)
    assert grade == "7"
    assert set(re.findall("<[^>]*>", cell)) <= {"<pre>", "</pre>", "<br>"}
    assert html.unescape(cell.replace("<br>", "\n")).startswith(f"<pre>{text}")
    assert address_with(cell) == address_with(cell.replace("<br>", "<br />\n")) == ["row/alee"]
    for edited in f"{cell} See me.", cell.replace("<pre>", "<pre>See me. "):
        assert address_with(edited) == [None]
    for wordless in '<img src="a.png">', "<VIDEO SRC='a.mp4'></VIDEO>", '<a href="a.pdf"></a>':
        assert address_with(wordless) == address_with(cell + wordless) == [None]
    assert address_with("<p><br></p>") == ["row/alee"]


def test_a_new_grade_leaves_the_feedback_of_staff_as_it_is():
    export = with_feedback("<p>See me.</p>")
    (row,) = gradebook(export).export.rows
    assert line_for(export, grades={row: "9"}) == [
        "alee",
        "9",
        "",
        "",
        "<p>See me.</p>",
        "SMART_TEXT",
    ]
