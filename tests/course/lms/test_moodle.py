"""Moodle's downloads, worksheets and feedback files."""

import io
import zipfile

import pytest

from course.lms.moodle import feedback_zip
from course.lms.students import moodle_recipients
from tests.course.lms.support import EXPORTS, gradebook, imported, matches, roster_of, students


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
    roster = roster_of({f"{name}_assignsubmission_file/p.py": "" for name in names})
    assert [each.id for each in roster.submissions] == ["1", "2", None]


def test_one_moodle_student_without_a_group_dissolves_no_team():
    def sorted_out(*names):
        entries = [f"{name}_{id}_assignsubmission_file_/p.py" for id, name in enumerate(names)]
        roster = roster_of(dict.fromkeys(entries, ""))
        return [len(each.partners) for each in roster.submissions], roster.notes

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
    (row,) = gradebook("Identifier,Full name,Grade\nParticipant 7,Ann_1 O'Lee/..,").export.rows
    archive = zipfile.ZipFile(io.BytesIO(feedback_zip({row: {"feedback.txt": "text"}})))
    assert archive.read("Ann 1 O Lee_7_assignsubmission_file_/feedback.txt") == b"text"


def worksheet(*members):
    """For members written `id,name,group`."""
    return "\n".join(
        ["Identifier,Full name,Group,Grade", *(f"Participant {each}," for each in members)]
    )


def folders(*names):
    return [f"{name}_assignsubmission_file_/p.py" for name in names]


def teams_of(files, export=None):
    roster = roster_of(files, export)
    return [
        [who.name for who in (each, *each.partners)] for each in roster.submissions
    ], roster.notes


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
    recipients = moodle_recipients(students(names, export), gradebook(export).export)
    assert [each and each.id for each in recipients.values()] == ids


def test_the_worksheets_import_leaves_the_comments_alone():
    assert imported(EXPORTS["Moodle"])[0] == [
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
    assert imported(export) == (
        [f"{id},{name},{modified},{grade}", f"{identifier},Ann Lee,Friday,97.25"],
        [],
    )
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
    assert (ann.work.late, ann.work.timed) == (bool(late), late is not None)
    assert (status in (ann.note or "")) == noted


def test_a_locked_grade_is_asked_about():
    export = (
        "Identifier,Full name,Grade,Grade can be changed\n"
        "Participant 1,Ann,,Yes\nParticipant 2,Bo,,No"
    )
    (question,) = imported(export, count=2)[1]
    assert "locked or overridden: Bo (none -> 97.25)." in question


def test_the_course_gradebooks_import_has_no_id_column_with_a_blank():
    export = (
        "First name,Last name,ID number,Email address,Quiz: Q (Real),Assignment: Lab 4 (Real)\n"
        "Ann,Lee,42,a@example.edu,7,-\nBo,Rao,,b@example.edu,8,-"
    )
    assert imported(export)[0] == [
        "First name,Last name,Email address,Assignment: Lab 4 (Real)",
        "Ann,Lee,a@example.edu,97.25",
    ]


@pytest.mark.parametrize(
    "group, members", [("Team 1.1", ["1"]), ("Team 11", ["2"]), ("Whos next", ["3"])]
)
def test_groups_whose_names_differ_only_in_punctuation(group, members):
    export = worksheet("1,Ann,Team 1.1", "2,Bo,Team_11", "3,Cy,Who's next?")
    found = students(folders(f"{group}_9"), export)
    assert [each.row.id for each in found if each.work] == members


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
    names, export = folders(f"{name}_1"), worksheet("1,Ann Lee,")
    (work,) = [each for each in students(names, export) if each.work]
    assert (work.row, [row.id for row in work.candidates]) == (None, ["1"])
    assert matches(students(names, export, "Student,Same as\n1,moodle/1")) == {("1", name)}


def test_a_group_that_is_named_with_its_own_id():
    found = students(folders("2_2"), worksheet("1,Ann,2", "2,Bo,1"))
    assert matches(found) == {("1", "2"), ("2", None)}
