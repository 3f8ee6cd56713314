"""Canvas's downloads, exports and imports."""

import io
import tarfile
import zipfile
from uuid import UUID

import pytest

from course.lms.export import Feedback
from course.lms.people import simplified
from tests.course.classroom.in_memory import read as read_file
from tests.course.lms.support import (
    EXPORTS,
    gradebook,
    imported,
    reader_of,
    reading_of,
    students,
    upload_of,
)
from tests.support import zipped

EXPORT = "Student,ID,Lab 4 (1)\nAnn,11,"
OTHER = {"zed_5000_90001_p.py": ""}


def test_canvas(read):
    files = {
        "leeann_11_900_Player-1.java": "new",
        "leeann_11_80_Player.java": "old",
        "leeann_11_901_my_1_2_helper-2.py": "h",
        "leeann_LATE_12_902_lab.zip": zipped({"p.py": "z"}),
        "raobo_13_902_essay.pdf": "e",
        "wucy_14_text.html": "t",
    }
    assert read(files)[0] == [
        ("leeann", "11", False, {"Player.java": "new", "my_1_2_helper.py": "h"}),
        ("leeann", "12", True, {"p.py": "z"}),
        ("raobo", "13", False, {"essay.pdf": "e"}),
        ("wucy", "14", False, {"text.html": "t"}),
    ]


def test_canvas_numbers_that_are_not_resubmissions(read):
    files = {"a_1_10_step-1.py": "1", "a_1_11_step-2.py": "2", "a_1_12_table-1.csv": "t"}
    kept = {"step-1.py": "1", "step-2.py": "2", "table-1.csv": "t", "table.csv": "t"}
    assert read(files | OTHER)[0][0] == ("a", "1", False, kept)


@pytest.mark.parametrize("pattern", ["{}_2026_12_lab.py", "cs_3793_4_{}/p.py"])
def test_names_that_only_look_like_canvass_are_not_merged(read, pattern):
    rows, _ = read({pattern.format(name): name for name in ("ann", "bo")})
    assert [(id, list(files.values())) for _, id, _, files in rows] == [
        (None, ["ann"]),
        (None, ["bo"]),
    ]


def test_canvas_with_anonymous_grading():
    files = {"anon_Ab3xZ_71_p.py": "", "anon_Ab3xZ_72_q.py": "", "LATE_anon_12345_73_p.py": ""}
    reading = reading_of(files)
    assert [
        (a.senders[0].name, a.senders[0].id, a.late, len(a.files)) for a in reading.attempts
    ] == [
        ("anon_12345", None, True, 1),
        ("anon_Ab3xZ", None, False, 2),
    ]
    assert "until the grades are posted" in reading.notes[0]


def test_nobody_is_called_missing_while_the_work_is_anonymous():
    found = students(["anon_Ab3xZ_71_p.py"], EXPORTS["Canvas"])
    assert [each.note for each in found if each.row] == ["the work is anonymous"] * 2


@pytest.mark.parametrize("mark", ["-1", "-7", f"-{UUID(int=2**127 + 10**30)}", " (1)-2"])
def test_a_file_that_was_uploaded_before_gets_its_name_back(read, mark):
    files = {
        f"a_1_10_my_player{mark}.py": "p",
        f"a_1_11_helper{mark}.py": "h",
        f"a_1_12_policy{mark}.v2.csv": "t",
    }
    found = read(files | OTHER)[0][0][3]
    assert found == {
        "my_player.py": "p",
        "helper.py": "h",
        "policy.v2.csv": "t",
        f"policy{mark}.v2.csv": "t",
    }


def test_a_students_own_copy_does_not_replace_the_player(read):
    files = {"a_1_10_my_player.py": "p", "a_1_11_my_player copy.py": "old"}
    assert read(files | OTHER)[0][0][3] == {"my_player.py": "p", "my_player copy.py": "old"}


def export_of(*ids):
    return "Student,ID,Lab 4 (1)\n" + "".join(f"Name,{id},\n" for id in ids) if ids else None


@pytest.mark.parametrize(
    "name, known, who, file, doubted",
    [
        ("team_3_4411_7001_my_player.py", (), ("team_3", "4411"), "my_player.py", True),
        ("team_3_4411_7001_my_player.py", [4411], ("team_3", "4411"), "my_player.py", False),
        ("team_3_LATE_4411_7001_p.py", (), ("team_3", "4411"), "p.py", False),
        ("team_3_4411_text.html", (), ("team_3", "4411"), "text.html", True),
        ("class_of_2027_4411_90017_p.py", [4411], ("class_of_2027", "4411"), "p.py", False),
        ("leeann_11_90017_2027_lab.py", (), ("leeann", "11"), "2027_lab.py", True),
        ("leeann_11_700_2027_lab.py", [11], ("leeann", "11"), "2027_lab.py", False),
        ("leeann_4411_7001_20231234_p.py", (), ("leeann", "4411"), "20231234_p.py", True),
    ],
)
def test_names_with_three_numbers(name, known, who, file, doubted):
    reading = reading_of({name: ""} | OTHER, export_of(*known))
    found, _ = reading.attempts
    assert ((found.senders[0].name, found.senders[0].id), found.files[0].parts) == (who, (file,))
    assert any("--gradebook" in note for note in reading.doubts) == doubted


CLASS = ["leeann_4408_7001_p.py", "raobo_LATE_4419_7002_p.py"]


@pytest.mark.parametrize(
    "names, known, ids, doubted",
    [
        (CLASS, (), {"4408", "4419"}, False),
        ([*CLASS, "cs_3793_001_tom.py"], (), {"4408", "4419"}, False),
        ([*CLASS, "CS_3793_20231234_tom.py"], (), {"4408", "4419"}, True),
        ([*CLASS, "lab_4_2026_su.py", "lab_4_2027_tom.py"], (), {"4408", "4419"}, True),
        ([*CLASS, "Lab_4_2026_tom.py"], [4408], {"4408", "4419"}, False),
        ([*CLASS, "Aces_4_7003_p.py"], [4], {"4408", "4419", "4"}, False),
        ([*CLASS, "old_512_123456789_p.py"], (), {"4408", "4419", "512"}, False),
        (["lab_4_20231234_ann.py", "lab_4_20231235_bo.py"], (), set(), True),
        (["cs_3793_20231234_ann.py", "cs_3793_20231235_bo.py"], (), set(), True),
        (["cs_3793_1_ann.py", "cs_3793_2_bo.py"], [4408], set(), False),
        (["ann_2026_12_lab.py", "bo_2026_12_lab.py"], (), set(), False),
        (["ann_2026_12_lab.py", "bo_2026_12_lab.py"], [2026], set(), False),
        (["zoë_1_11_my_player.py"], (), {"1"}, False),
    ],
)
def test_two_numbers_in_a_name_do_not_make_it_canvass(names, known, ids, doubted):
    reading = reading_of(dict.fromkeys(names, ""), export_of(*known))
    assert {each.senders[0].id for each in reading.attempts} - {None} == ids
    assert len(reading.attempts) == len(names)
    assert any("--gradebook" in note for note in reading.doubts) == doubted


@pytest.mark.parametrize(
    "user, other, known", [("11", "table.csv", ()), ("11", "h.py", [11]), ("LATE_11", "h.py", ())]
)
def test_a_download_of_one_students_several_files(user, other, known):
    files = {f"ann_{user}_901_p.py": "", f"ann_{user}_902_{other}": ""}
    reading = reading_of(files, export_of(*known))
    assert (
        [(each.senders[0].id, len(each.files)) for each in reading.attempts],
        reading.doubts,
    ) == (
        [("11", 2)],
        (),
    )


def test_the_import_holds_no_other_assignment_student_or_points_possible():
    assert imported(EXPORTS["Canvas"]) == ["Student,ID,Section,Lab 4 (71)", '"Lée, Ann",11,,97.25']


def test_the_import_begins_as_canvas_requires_whatever_the_export_does():
    lines = imported("id;FirstName;LastName;Lab 4 (1);Quiz (2)\n7;Ann;=Lee;;1,5")
    assert lines == ["Student,ID,Section,Lab 4 (1)", '"\'=Lee, Ann",7,,97.25']


@pytest.mark.parametrize("name, login", [("Student, Test", ""), ("Teststudent", "0a" * 20)])
def test_the_test_student_is_staff_in_any_language(name, login):
    export = f'Student,ID,SIS User ID,SIS Login ID,Lab 4 (1)\nAnn,11,,alee\n"{name}",13,,{login}'
    assert [each.label for each in students(["ann_11_900_p.py"], export)] == ["Ann"]
    found = students(["ann_11_900_p.py", f"{simplified(name)}_13_901_p.py"], export)
    assert [each.person.id for each in found if each.left_out] == ["13"]


def feedback_for(files):
    """The one file in the upload of feedback for a student who handed in these."""
    (ann,) = students({f"ann_11_90{n}_{k}": v for n, (k, v) in enumerate(files.items())}, EXPORT)
    book = gradebook(EXPORT)
    if book.export.feedback_addresses([reader_of(ann)]) == [None]:
        return None
    feedback = [Feedback(reader=reader_of(ann), text="Well done.", page=lambda: "<p>Well done.")]
    (data,) = book.export.write_feedback(upload_of(book, feedback=feedback), read_file).values()
    archive = zipfile.ZipFile(io.BytesIO(data))
    (name,) = archive.namelist()
    return name, archive.read(name)


def test_feedback_is_a_file_of_the_kind_that_canvas_will_name_it():
    name, source = feedback_for({"my_player-1.py": "x = 1", "my_links.py": "", "a.pdf": ""})
    assert (name, b"# Well done." in source, source[-6:]) == (
        "feedback_11_900_file.py",
        True,
        b"\nx = 1",
    )
    name, archive = feedback_for({"notes.txt": "", "lab.zip": "z"})
    assert name == "feedback_11_901_file.zip"
    assert zipfile.ZipFile(io.BytesIO(archive)).read("feedback.html") == b"<p>Well done."
    name, archive = feedback_for({"lab.tar.gz": "z"})
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as tar:
        assert tar.extractfile("feedback.txt").read() == b"Well done."
    assert feedback_for({"notes.txt": "n"}) == ("feedback_11_900_file.txt", b"Well done.")
    assert feedback_for({"essay.pdf": "e"}) is None


def test_members_of_a_group_that_is_graded_one_by_one_share_an_address():
    files = {"leeann_11_900_p.py": "x", "raobo_12_900_p.py": "x"}
    readers = list(map(reader_of, students(files, EXPORTS["Canvas"])))
    first, second = gradebook(EXPORTS["Canvas"]).export.feedback_addresses(readers)
    assert first == second
