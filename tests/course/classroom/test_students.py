"""Matching a download's work to a gradebook's rows."""

import pytest

from course.classroom.asking.on_students import about_owners
from tests.course.lms.support import ANN, EXPORTS, gradebook, lines_of, matches, students


@pytest.mark.parametrize("lms", EXPORTS)
def test_each_lmss_download_fits_its_export(lms):
    ann, bo = students([ANN[lms]], EXPORTS[lms])
    assert (bool(ann.attempts[0].late), bo.attempts) == (lms == "Moodle", ())
    assert ("Ann" in ann.row.name, ann.note) == (True, None)


def test_teams_that_the_download_names_without_their_members():
    names = [f"Lab_Team {n}_attempt_2026-09-24-10-00-00_p.py" for n in (1, 2)]
    found = students(names, EXPORTS["Blackboard"], "Student,Same as\nalee,Team 2\nbrao,Team 2")
    assert matches(found) == {("alee", "Team 2"), ("brao", "Team 2"), (None, "Team 1")}


@pytest.mark.parametrize(
    "name", ["alee.py", "42.zip", "Ann Lee/p.py", "LEE_ann.tar.gz", "alee.py.txt"]
)
def test_a_file_sent_by_mail_finds_its_row(name):
    ann, bo = students([name, "raobo_12_901_p.py"], EXPORTS["Canvas"])
    assert (ann.row.id, ann.people[1].key, bo.people[1].id) == ("11", name.partition("/")[0], "12")


def test_a_namesake_who_left_the_course_does_not_get_the_row():
    found = students(["leeann_99_900_p.py", "raobo_12_901_p.py"], EXPORTS["Canvas"])
    assert matches(found) == {("11", None), ("12", "raobo"), (None, "leeann")}


def test_two_pieces_of_work_for_one_row_wait_for_staff():
    names = "alee.py", ANN["Canvas"]
    found = students(names, EXPORTS["Canvas"])
    assert matches(found) == {("11", "léeann"), ("12", None), (None, "alee")}
    (question,) = about_owners(found, gradebook(EXPORTS["Canvas"]))
    assert "Whose is the work of alee" in question
    settled = students(names, EXPORTS["Canvas"], "Student,Same as\n11,alee.py")
    assert matches(settled) == {("11", "alee"), ("12", None)}
    assert [each.senders[0].name for each in settled[0].attempts] == ["léeann", "alee"]
    for line in "alee.py,", "11,canvas/11":
        settled = students(names, EXPORTS["Canvas"], f"Student,Same as\n{line}")
        assert matches(settled) == {("11", "léeann"), ("12", None), (None, "alee")}


@pytest.mark.parametrize(
    "names, answer, rows",
    [
        ([ANN["Canvas"], "bo_12_901_p.py", "alee.py"], "11,alee.py", 2),
        ([ANN["Canvas"], "bo_12_901_p.py", "alee.py"], "alee.py,", 3),
        (["bo.py", "Bo.zip", "cy.py"], "bo.py,Bo.zip", 2),
        (["bo.py", "Bo.zip", "cy.py"], "bo.py,", 3),
    ],
)
def test_without_a_gradebook_a_loose_file_gives_no_second_row_unasked(names, answer, rows):
    (question,) = about_owners(students(names), None)
    assert "may be from a student who has another row" in question
    settled = students(names, None, f"Student,Same as\n{answer}")
    assert (list(about_owners(settled, None)), len(settled)) == ([], rows)


@pytest.mark.parametrize(
    "lms, name",
    [
        ("Canvas", "raobo_11_900_p.py"),
        ("Moodle", "Bo Rao_11_assignsubmission_file/p.py"),
        ("Blackboard", "Lab 4_alee_attempt_2026-09-24-10-00-00.txt"),
    ],
)
def test_an_lmss_id_that_fits_one_student_and_a_name_that_fits_another(lms, name):
    found = students({name: "Name: Bo Rao (alee)"}, EXPORTS[lms])
    assert [(each.row, len(each.match.candidates)) for each in found if each.attempts] == [
        (None, 2)
    ]


def test_namesakes_are_not_guessed_at_and_staff_can_settle_them():
    export = EXPORTS["Brightspace"].replace("Rao,Bo", "Lee,Ann")
    names = [f"{id}-500 - Ann Lee - Sep 24, 2026 926 PM/p.py" for id in (77, 78)]
    found = students(names, export)
    assert matches(found) == {("alee", None), ("brao", None), (None, "Ann Lee")}
    assert [len(each.match.candidates) for each in found if each.attempts] == [2, 2]
    settled = students(names, export, "Student,Same as\nalee,78\nAnn Lee (0043),77")
    assert {(each.row.id, each.attempts[0].senders[0].id, each.note) for each in settled} == {
        ("alee", "78", None),
        ("brao", "77", None),
    }


@pytest.mark.parametrize(
    "name, sid, row, candidates",
    [
        ("Bo Rao", "11", "12", 0),  # 11 is Canvas's own number for Ann.
        ("Cy Wu", "11", None, 0),
        ("Bo Rao", "0042", None, 2),
        ("Su Lee", "0042", None, 1),
        ("Ann Marie Lee", "0042", "11", 0),
    ],
)
def test_an_id_that_the_name_contradicts(name, sid, row, candidates):
    metadata = f"submission_1: {{':submitters': [{{':name': {name}, ':sid': '{sid}'}}]}}"
    files = {"submission_metadata.yml": metadata, "submission_1/p.py": ""}
    found = students(files, EXPORTS["Canvas"])
    (student,) = [each for each in found if each.attempts]
    assert (student.row and student.row.id) == row
    assert len(student.match.candidates) == candidates


def test_canvass_test_student_is_staff_without_a_gradebook_too():
    found = students([ANN["Canvas"], "studenttest_13_901_p.py"])
    assert [each.person.id for each in found if each.left_out] == ["13"]


@pytest.mark.parametrize(
    "name, export, line",
    [
        ("Lab_0042_attempt_2026-09-24-10-00-00_p.py", "Username,Lab 4 |1\n42,", '"0042","90"'),
        ("ann_11_900_p.py", "Student,ID,Lab 4 (1)\nAnn,11.0,", "Ann,11,,90"),
    ],
)
def test_an_id_that_a_spreadsheet_changed_goes_back_as_the_lms_wrote_it(name, export, line):
    book = gradebook(export)
    (student,) = students([name], export)
    data = book.export.write_points(book.column, {student.row: "90"})
    assert lines_of(data)[1:] == [line]
