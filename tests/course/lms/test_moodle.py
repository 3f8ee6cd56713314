"""Moodle's downloads, worksheets and feedback files."""

import io
import zipfile

import pytest

from course.lms.export import Feedback
from tests.course.lms.support import (
    EXPORTS,
    gradebook,
    imported,
    lines_of,
    matches,
    reader_of,
    reading_of,
    senders_of,
    students,
    upload_of,
)


def test_moodle(read):
    files = {
        "Ann Lee_21_assignsubmission_file_/p.py": "1",
        "Ann Lee_22_assignsubmission_file/sub/p.py": "2",
        "José Ñu_23_assignsubmission_file_my_player.py": "3",
        "José Ñu_23_assignsubmission_file_help.py": "4",
    }
    assert read(files)[0] == [
        ("Ann Lee", "21", False, {"p.py": "1"}),
        ("Ann Lee", "22", False, {"sub/p.py": "2"}),
        ("José Ñu", "23", False, {"my_player.py": "3", "help.py": "4"}),
    ]


def test_moodle_students_with_hyphens_and_the_same_files_are_no_group():
    names = "Anne-Marie Lee_1", "Anne-Sophie Wu_2", "Default group"
    senders = senders_of({f"{name}_assignsubmission_file/p.py": "" for name in names})
    assert [each.id for each in senders] == ["1", "2", None]


def test_one_moodle_student_without_a_group_dissolves_no_team():
    def sorted_out(*names):
        entries = [f"{name}_{id}_assignsubmission_file_/p.py" for id, name in enumerate(names)]
        teams, doubts = teams_of(dict.fromkeys(entries, ""))
        return [len(each) - 1 for each in teams], doubts

    assert sorted_out("Team A-Ann Lee", "Team A-Bo Rao", "Ed Fo") == ([1, 0], [])
    partners, (note,) = sorted_out("Aces-Ann Lee", "Aces-Bo Rao", "Ed Fo")
    assert (partners, "If they are one team" in note) == ([0, 0, 0], True)


def test_a_moodle_groups_id_is_not_taken_for_a_students():
    export = (
        "Identifier,Full name,Group,Grade\n"
        "Participant 1,Ann,Team_A,\nParticipant 2,Bo,Team_A,\nParticipant 3,Cy,B,\n"
    )
    names = "Team A_3_assignsubmission_file/p.py", "Gone_2_assignsubmission_file/p.py"
    expected = {("1", "Team A"), ("2", "Team A"), ("3", None), (None, "Gone")}
    assert matches(students(names, export)) == expected


def test_moodles_feedback_zip():
    export = "Identifier,Full name,Grade\nParticipant 7,Ann_1 O'Lee/..,"
    book = gradebook(export)
    (student,) = students(["7.py"], export)
    feedback = [Feedback(reader=reader_of(student), text="text", page=str)]
    (data,) = book.export.write_feedback(upload_of(book, feedback=feedback), None).values()
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert archive.read("Ann 1 O Lee_7_assignsubmission_file_/feedback.txt") == b"text"


def worksheet(*members):
    """For members written `id,name,group`."""
    return "\n".join(
        ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    )


def folders(*names):
    return [f"{name}_assignsubmission_file_/p.py" for name in names]


def teams_of(files, export=None):
    reading = reading_of(files, export)
    return [[who.name for who in each.senders] for each in reading.attempts], list(reading.doubts)


def test_groups_whose_work_is_repeated_for_each_member():
    names = folders("Lab-1-Ann Lee_1", "Lab-1-Bo Rao-Ng_2", "Lab-2-Cy_3", "Lab-3-Di_4")
    assert teams_of(dict(zip(names, "aaad", strict=True))) == (
        [["Ann Lee", "Bo Rao-Ng"], ["Lab-2-Cy"], ["Lab-3-Di"]],
        [],
    )


@pytest.mark.parametrize(
    "one, other", [("Team-1", "Team-2"), ("Team-A", "Team-B"), ("Lab 4-Team 1", "Lab 4-Team 2")]
)
def test_two_groups_with_the_same_files_stay_two(one, other):
    teams, (note,) = teams_of(dict.fromkeys(folders(f"{one}_1", f"{other}_2"), ""))
    assert (teams, "--gradebook" in note) == ([[one], [other]], True)


def test_the_worksheet_tells_a_group_from_a_member():
    files = dict.fromkeys(
        folders("Team-Red Fox_1", "Team-Blue Jay_2", "Aces-李明_3", "Aces-王芳_4"), ""
    )
    export = worksheet("7,Ann,Team-Red Fox", "8,Bo,Team-Blue Jay", "3,李明,Aces", "4,王芳,Aces")
    teams, notes = teams_of(files, export)
    assert (sorted(map(sorted, teams)), notes) == (
        [["Team-Blue Jay"], ["Team-Red Fox"], ["李明", "王芳"]],
        [],
    )


@pytest.mark.parametrize(
    "names, ids",
    [
        (folders("Aces_3", "Default group"), ["3", "3", None]),
        (folders("Aces-Ann_1", "Aces-Bo_2"), ["1", "2", "3"]),
        (["Ann.py", "Bo.py"], [None, None, None]),
    ],
)
def test_feedback_goes_back_under_the_kind_of_id_that_the_download_has(names, ids):
    export = worksheet("1,Ann,Aces", "2,Bo,Aces", "3,Cy,Default group")
    readers = list(map(reader_of, students(names, export)))
    assert gradebook(export).export.feedback_addresses(readers) == ids


def test_the_worksheets_import_leaves_the_comments_alone():
    assert imported(EXPORTS["Moodle"]) == [
        "Identifier,Full name,Last modified (grade),Grade",
        "Participant 11,Ann Lée,-,97.25",
    ]


@pytest.mark.parametrize(
    "headings, identifier, maximum",
    [
        (
            "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),"
            "Geändert (Bewertung),Feedback",
            "Teilnehmer/in11",
            '"100,00"',
        ),
        (
            "标识符,全名,状态,小组,成绩,最高成绩,可以更改,最后修改（学生）,最后修改（教师）,评语",  # noqa: RUF001
            "参与者11",
            "100.00",
        ),
    ],
)
def test_a_worksheet_in_another_language(headings, identifier, maximum):
    export = f"{headings}\n{identifier},Ann Lee,ok,Asse,,{maximum},Ja,Monday,Friday,Good"
    id, name, _, _, grade, *_, modified, _ = headings.split(",")
    assert imported(export) == [
        f"{id},{name},{modified},{grade}",
        f"{identifier},Ann Lee,Friday,97.25",
    ]
    assert matches(students(folders("Asse_3"), export)) == {("11", "Asse")}


@pytest.mark.parametrize(
    "status, late, noted",
    [
        ("Submitted for grading - Graded", False, False),
        ("Submitted for grading - 2 days 1 hour late", True, False),
        ("Draft (not submitted)", False, True),
        ("Draft (not submitted) - 2 days 1 hour late", None, True),
        ("Draft (not submitted) - Assignment is overdue by: 2 days", None, True),
        ("No submission", None, False),
        ("Reopened - 5 days late", None, True),
    ],
)
def test_only_work_that_was_submitted_is_late(status, late, noted):
    export = f"Identifier,Full name,Status,Grade\nParticipant 1,Ann,{status},"
    (ann,) = students(folders("Ann_1"), export)
    assert ann.attempts[0].late is late
    assert (status in (ann.note or "")) == noted


def test_a_locked_grade():
    export = "Identifier,Grade,Grade can be changed\nParticipant 1,,Yes\nParticipant 2,,No"
    assert [row.locked for row in gradebook(export).export.rows] == [False, True]


@pytest.mark.parametrize(
    "headings, cells, account",
    [
        ("Identifier,Full name,Email address,Grade", "Ann,a@x.edu,", "Email address,a@x.edu"),
        ("Identifier,Full name,ID number,Grade", "Ann,0042,", "ID number,0042"),
        (
            "ID,Name,E-Mail,Note,Max,Offen,Zeit (Note)",
            "Ann,a@x.edu,,9,Ja,-",
            "Email address,a@x.edu",
        ),
        ("Identifier,Full name,Email address,Grade", "Ann,,", None),
    ],
)
def test_bonuses_are_keyed_on_what_the_courses_import_can_match(headings, cells, account):
    book = gradebook(f"{headings}\nParticipant 1,{cells}")
    upload = upload_of(book, bonuses={book.export.rows[0]: "120"})
    data = book.export.write_bonuses(upload)
    make, enter = book.export.steps(upload)
    assert "with a maximum of 120" in make and '"Extra credit"' in make
    if account:
        heading, cell = account.split(",")
        assert lines_of(data) == [f"Full name,{heading},lab 4 bonus", f"Ann,{cell},120"]
        assert f'"Map to" to "{heading}"' in enter
    else:
        assert (data, enter.endswith("Ann 120.")) == (None, True)


def test_the_course_gradebooks_import_has_no_id_column_with_a_blank():
    export = (
        "First name,Last name,ID number,Email address,Quiz: Q (Real),Assignment: Lab 4 (Real)\n"
        "Ann,Lee,42,a@example.edu,7,-\nBo,Rao,,b@example.edu,8,-"
    )
    assert imported(export) == [
        "First name,Last name,Email address,Assignment: Lab 4 (Real)",
        "Ann,Lee,a@example.edu,97.25",
    ]


@pytest.mark.parametrize(
    "group, members", [("Team 1.1", ["1"]), ("Team 11", ["2"]), ("Whos next", ["3"])]
)
def test_groups_whose_names_differ_only_in_punctuation(group, members):
    export = worksheet("1,Ann,Team 1.1", "2,Bo,Team_11", "3,Cy,Who's next?")
    found = students(folders(f"{group}_9"), export)
    assert [each.row.id for each in found if each.attempts] == members


@pytest.mark.parametrize(
    "in_worksheet, in_download",
    [("Participant ", "Participant"), ("Teilnehmer/in", "Teilnehmerin"), ("参与者", "参与者")],
)
def test_anonymous_grading(in_worksheet, in_download):
    export = f"ID,Status,Note,Max,Offen,Zeit (Note)\n{in_worksheet}11,ok,,100,Ja,-"
    assert matches(students(folders(f"{in_download}_11"), export)) == {("11", in_download)}


def test_a_username_in_another_languages_worksheet_is_no_group():
    export = (
        "ID,Name,Anmeldename,Status,Note,Max,Offen,Zeit (Note)\n"
        "Teilnehmer/in1,Ann Lee,ann.lee,ok,,100,Ja,-\nTeilnehmer/in2,Ann Lee,ann.lee2,ok,,100,Ja,-"
    )
    assert matches(students(folders("Ann Lee_2"), export)) == {("1", None), ("2", "Ann Lee")}


@pytest.mark.parametrize("name", ["Ann Wu", "Annie Wu"])
def test_work_under_a_participants_id_and_another_name_waits_for_staff(name):
    names = folders(f"{name}_1")
    export = worksheet("1,Ann Lee,")
    (work,) = [each for each in students(names, export) if each.attempts]
    assert (work.row, [row.id for row in work.match.candidates]) == (None, ["1"])
    assert matches(students(names, export, "Student,Same as\n1,moodle/1")) == {("1", name)}


def test_a_group_that_is_named_with_its_own_id():
    found = students(folders("2_2"), worksheet("1,Ann,2", "2,Bo,1"))
    assert matches(found) == {("1", "2"), ("2", None)}
