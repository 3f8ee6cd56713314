"""Blackboard's downloads, exports and imports."""

import pytest

from tests.course.lms.support import EXPORTS, imported, roster_of
from tests.support import zipped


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
            ("Bo Lee", "bo_lee", False, {}),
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
    roster = roster_of({f"{head}_attempt_2026-09-24-10-00-00_p.py": "" for head in heads}, export)
    assert (roster.layout, [each.id for each in roster.submissions]) == ("Blackboard", usernames)


@pytest.mark.parametrize(
    "later, used",
    [
        (zipped({"report/report.pdf": "", "more.zip": zipped({"plot.png": ""})}), "p.py"),
        (zipped({"report.pdf": "", "p.py": ""}), "more.zip"),
        (b"damaged", "more.zip"),
    ],
)
def test_a_later_archive_counts_as_what_it_holds(later, used):
    name = "Lab_cy_attempt_2026-09-{}-10-00-00_{}".format
    (cy,) = roster_of({name(24, "p.py"): "", name(25, "more.zip"): later}).submissions
    assert [item.parts for item in cy.items] == [(used,)]


def test_the_import_is_quoted_and_holds_one_grade_column():
    assert imported(EXPORTS["Blackboard"])[0] == [
        '"Last Name","First Name","Username","Student ID","Lab 4 [Total Pts: 100 Score] |71"',
        '"Lée","Ann","alee","0042","97.25"',
    ]


def test_an_export_in_another_language():
    export = (
        "Nachname\tVorname\tBenutzername\tLab 4 [Gesamt: 100 Punkte] |7\tQuiz |8\n"
        "Lee\tAnn\talee\t\t7,50"
    )
    assert imported(export.encode("utf-16"))[0] == [
        '"Nachname","Vorname","Benutzername","Lab 4 [Gesamt: 100 Punkte] |7"',
        '"Lee","Ann","alee","97,25"',
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_receipt_however_it_was_saved(line_end, encoding):
    receipt = f"Name: Zoë (Jo) Ng (z_ng) {line_end}Assignment: Lab (4){line_end}".encode(encoding)
    (work,) = roster_of({"Lab_4_z_ng_attempt_2026-09-24-10-00-00.txt": receipt}).submissions
    assert (work.name, work.id) == ("Zoë (Jo) Ng", "z_ng")
