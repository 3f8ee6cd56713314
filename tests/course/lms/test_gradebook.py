"""Gradebook exports and adjustments: reading them, matching students, and filling in grades."""

import io
import zipfile
from pathlib import Path

import pytest

from course.lms.adjustments import adjust, read_adjustments
from course.lms.gradebook import read_gradebook
from course.lms.moodle import feedback_zip
from course.lms.roster import open_roster
from course.lms.students import check_fit, enrol
from dealer.faults import InputError
from tests.support import write, zipped

# Ann's grade goes where the § is. Bo's cell holds a grade, which must stay.
EXPORTS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (70),Lab 4 (71),Current Score\n"
        ",,,,,Manual Posting,,\n"
        "    Points Possible,,,,,10.00,100.00,(read only)\n"
        '"Lée, Ann",11,0042,alee,A,9.50,§,95\n'
        '"Rao, Bo",12,0043,brao,A,,55.00,\n'
        '"Student, Test",13,,,A,,,\n'
    ),
    "Blackboard": (
        '"Last Name","First Name","Username","Student ID","Total [Total Pts: up to 100 Score] |1",'
        '"Lab 4 [Total Pts: 100 Score] |71"\r\n'
        '"Lée","Ann","alee","0042","","§"\r\n'
        '"Rao","Bo","brao","0043","","55.00"\r\n'
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,"
        "Lab 4 Points Grade <Numeric MaxPoints:100 Weight:10>,End-of-Line Indicator\r\n"
        "#0042,#alee,Lée,Ann,§,#\r\n"
        "#0043,#brao,Rao,Bo,55,#"
    ),
    "Moodle": (
        'Identifier,"Full name","Email address",Status,Grade,"Maximum grade",'
        '"Last modified (grade)","Feedback comments"\n'
        '"Participant 11","Ann Lée",alee@example.edu,"Submitted - 2 hours late",§,100.00,-,\n'
        '"Participant 12","Bo Rao",brao@example.edu,"No submission",55.00,100.00,-,"a ""b""\nc"\n'
    ),
    "Moodle's gradebook": (
        '"First name","Last name","ID number","Assignment: Lab 4 (Real)","Course total (Real)"\n'
        "Ann,Lée,0042,§,-\nBo,Rao,0043,55.00,-\n"
    ),
}
ANN = {
    "Canvas": "léeann_11_900_p.py",
    "Blackboard": "Lab 4_alee_attempt_2026-09-24-10-00-00_p.py",
    "Brightspace": "77-500 - Ann Lée - Sep 24, 2026 926 PM/p.py",
    "Moodle": "Ann Lée_11_assignsubmission_file/p.py",
    "Moodle's gradebook": "Ann Lée_11_assignsubmission_file/p.py",
}


def gradebook(text, assignment="lab 4", insist=True):
    data = text.replace("§", "").encode() if isinstance(text, str) else text
    return read_gradebook(data, "export.csv", assignment, insist=insist)


def students(names, export=None, adjustments=None):
    path = write("in.zip", zipped(dict.fromkeys(names, "")))
    with open_roster(path, Path("out")) as roster:
        found = enrol(roster.submissions, export and gradebook(export).export)
    if adjustments:
        found = adjust(found, read_adjustments(adjustments.encode(), Path("a.csv"))[0], path)
    return found


def matches(found):
    return {(each.row and each.row.id, each.work and each.work.name) for each in found}


@pytest.mark.parametrize("lms", EXPORTS)
@pytest.mark.parametrize(
    "encoding, separator, grade",
    [
        ("utf-8", ",", "97.25"),
        ("utf-8-sig", ",", "97.25"),
        ("cp1252", ";", "97,25"),
        ("utf-16", "\t", "97.25"),
        ("utf-16-be", "\t", "97.25"),
    ],
)
def test_only_the_students_cell_changes(lms, encoding, separator, grade):
    text = EXPORTS[lms].replace(",", separator).replace(f"{separator} ", ", ")
    text = text.replace(".", grade[2])
    book = gradebook(text.replace("§", "").encode(encoding))
    with open_roster(write("in.zip", zipped({ANN[lms]: ""})), Path("out")) as roster:
        ann, bo = enrol(roster.submissions, book.export)
    assert (bool(ann.work), bo.work, book.column.maximum or 100) == (True, None, 100)
    assert ann.work.late == (lms == "Moodle")
    assert book.filled({ann.row: (97.2512, 0)}) == (text.replace("§", grade).encode(encoding), [])


def test_a_worksheet_in_another_language():
    text = (
        'ID,"Vollständiger Name",Status,Gruppe,Bewertung,Bestwertung,"Bewertung kann geändert'
        ' werden","Zuletzt geändert (Bewertung)"\n'
        'Teilnehmer/in11,"Ann Lee",Abgegeben,Asse,§,"100,00",Ja,-\n'
    )
    book = gradebook(text)
    (ann,) = book.export.rows
    assert (ann.name, ann.id) == ("Ann Lee", "11")
    assert book.filled({ann: (97.5, 0)})[0].decode() == text.replace("§", '"97,5"')
    assert matches(students(["Asse_3_assignsubmission_file/p.py"], text)) == {("11", "Asse")}


def test_what_to_know_before_importing():
    book = gradebook(
        "Student,ID,Lab 4 (1),Lab 4 bonus (2)\nPoints Possible,,50\na,1,EX\nb,2,7\nc,3"
    )
    data, notes = book.filled(dict.fromkeys(book.export.rows, (60, 20)))
    assert data.endswith(b"a,1,EX\nb,2,60,20\nc,3,60,20")
    excused, replaced, above = notes
    assert "Excused" in excused and "b (was 7)" in replaced and "maximum of 50" in above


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
        ('Student,ID,Lab 4 (1)\n"a,1,\n"b",2,', "line 2: a quotation mark is not closed"),
    ],
)
def test_an_export_that_cannot_be_used(content, said):
    with pytest.raises(InputError, match=said):
        gradebook(content)


def test_another_courses_export():
    found = students(["a_1_5_p.py", "b_2_6_p.py"], EXPORTS["Canvas"])
    with pytest.raises(InputError, match="nobody in the download"):
        check_fit(found, gradebook(EXPORTS["Canvas"]).export)


def test_teams_that_the_download_names_without_their_members():
    names = [f"Lab_Team {n}_attempt_2026-09-24-10-00-00_p.py" for n in (1, 2)]
    found = students(names, EXPORTS["Blackboard"], "Student,Same as\nalee,Team 2\nbrao,Team 2")
    check_fit(found, gradebook(EXPORTS["Blackboard"]).export)
    assert matches(found) == {("alee", "Team 2"), ("brao", "Team 2"), (None, "Team 1")}


def test_nobody_is_called_missing_while_the_work_is_anonymous():
    found = students(["anon_Ab3xZ_71_p.py"], EXPORTS["Canvas"])
    assert [each.note for each in found if each.row] == ["the work is anonymous"] * 2


@pytest.mark.parametrize(
    "name", ["alee.py", "42.zip", "Ann Lee/p.py", "LEE_ann.tar.gz", "alee.py.txt"]
)
def test_a_file_sent_by_mail_finds_its_row(name):
    ann, bo = students([name, "raobo_12_901_p.py"], EXPORTS["Canvas"])
    assert (ann.row.id, ann.work.key, bo.work.id) == ("11", name.partition("/")[0], "12")


def test_a_namesake_who_left_the_course_does_not_get_the_row():
    found = students(["leeann_99_900_p.py", "raobo_12_901_p.py"], EXPORTS["Canvas"])
    assert matches(found) == {("11", None), ("12", "raobo"), (None, "leeann")}


def test_work_through_the_lms_goes_before_a_file_beside_it():
    found = students(["alee.py", ANN["Canvas"]], EXPORTS["Canvas"])
    assert matches(found) == {("11", "léeann"), ("12", None), (None, "alee")}
    assert [each.person.name for each in found if each.spare] == ["alee"]


def test_namesakes_are_not_guessed_at_and_staff_can_settle_them():
    export = EXPORTS["Brightspace"].replace("Rao,Bo", "Lee,Ann")
    names = [f"{id}-500 - Ann Lee - Sep 24, 2026 926 PM/p.py" for id in (77, 78)]
    found = students(names, export)
    assert matches(found) == {("alee", None), ("brao", None), (None, "Ann Lee")}
    assert all(each.note for each in found)
    settled = students(names, export, "Student,Same as\nalee,78\nAnn Lee (0043),77")
    assert {(each.row.id, each.work.id, each.note) for each in settled} == {
        ("alee", "78", None),
        ("brao", "77", None),
    }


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


def test_adjustments_as_a_spreadsheet_saves_them():
    write("staff/fixed/p.py", "")
    text = (
        "Lab 4;;\r\n\r\n STUDENT ;same_as;Grade;Penalty;Bonus;Files;Comment;Checked by\r\n"
        'Zoë;;87,5;0;No;.\\fixed;"a; ""b""\nc";me\r\n;;;\r\n007;Zoë\r\n'
    )
    (zoe, other), notes = read_adjustments(text.encode("cp1252"), Path("staff/a.csv"))
    assert (zoe.student, zoe.grade, zoe.penalty, zoe.bonus) == ("Zoë", 87.5, 0, False)
    assert (zoe.files, zoe.comment) == (Path("staff/fixed"), 'a; "b" c')
    assert (other.same_as, other.grade, other.bonus) == ("Zoë", None, True)
    assert other.where.endswith("a.csv, line 7")
    assert "Checked by" in notes[0]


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
        ("Student,Bonus\nann,20", 'must be "no" or empty'),
        ("Student,Grade\n,3", "Student is empty"),
        ("Student,Files\nann,nowhere", "does not exist"),
        ("Student,Grade\nanne,3", r"nobody in this class. Did you mean ann \(ann.py\)"),
        ("Student,Grade\nbo,3", r"fits several. Write one of: bo \(bo.py\); bo \(bo.zip\)"),
        ("Student,Grade\nann,3\nANN.py,4", "line 3: .* is also in a.csv, line 2"),
        ("Student,Same as\nann,bo.py\nbo.py,ann", "circle"),
        ("Student,Same as,Entry\nann,bo.py,p.py", "put Files and Entry on theirs"),
    ],
)
def test_adjustments_that_are_refused(text, said):
    with pytest.raises(InputError, match=said):
        students(["ann.py", "bo.py", "bo.zip"], None, text)


def test_partners_share_mended_files():
    write("fixed.py", "")
    text = "Student,Same as,Files\nbrao,,fixed.py\n11,Bo Rao,"
    ann, bo = students([ANN["Canvas"]], EXPORTS["Canvas"], text)
    assert ann.work is bo.work
    assert [item.parts for item in ann.work.items] == [("fixed.py",)]


@pytest.mark.parametrize("lms", EXPORTS)
def test_an_export_that_has_been_through_a_spreadsheet(lms):
    header, rest = EXPORTS[lms].split("\n", 1)
    book = gradebook(f"sep=,\nLab 4 grades\n\n{header.upper()}\n{rest}\n,,\nTotal\n")
    assert [row.id for row in book.export.rows] == [
        row.id for row in gradebook(EXPORTS[lms]).export.rows
    ]


@pytest.mark.parametrize(
    "name, sid, row, said",
    [
        ("Bo Rao", "11", "12", "by the name"),  # 11 is Canvas's own number for Ann.
        ("Cy Wu", "11", None, "not in the gradebook"),
        ("Bo Rao", "0042", None, "fits several: Lée, Ann (11); Rao, Bo (12)"),
        ("Su Lee", "0042", "11", "the id fits, but the name does not"),
        ("Ann Marie Lee", "0042", "11", None),
    ],
)
def test_an_id_that_the_name_contradicts(name, sid, row, said):
    metadata = f"submission_1: {{':submitters': [{{':name': {name}, ':sid': '{sid}'}}]}}"
    path = write("in.zip", zipped({"submission_metadata.yml": metadata, "submission_1/p.py": ""}))
    with open_roster(path, Path("out")) as roster:
        found = enrol(roster.submissions, gradebook(EXPORTS["Canvas"]).export)
    (student,) = [each for each in found if each.work]
    assert (student.row and student.row.id) == row
    assert said in student.note if said else student.note is None


def test_a_column_that_is_called_something_else_than_the_work():
    text = "Student,ID,Lab 4 (1)\nAnn,1,"
    assert gradebook(text).check_column(["Lab_04", "lab4: Blackjack"]) == []
    for title in "Lab 3", "Lab 4.1", "Lab 41", "Quiz 4":
        assert f'is called "{title}"' in gradebook(text).check_column([title])[0]
    for grade in "7", "B+", "85%":
        with pytest.raises(InputError, match="has grades already"):
            gradebook(text + grade).check_column(["Lab 3"])


def test_moodles_drafts_and_locked_grades():
    export = (
        "Identifier,Full name,Status,Grade,Grade can be changed\n"
        "Participant 1,Ann,Draft (not submitted) - Assignment is overdue by: 2 days,,Yes\n"
        "Participant 2,Bo,Submitted for grading,,No\n"
    )
    ann, bo = students([f"{who}_assignsubmission_file/p.py" for who in ("Ann_1", "Bo_2")], export)
    assert ("Draft" in ann.note, ann.work.timed, bo.note, bo.work.timed) == (
        True,
        False,
        None,
        True,
    )
    book = gradebook(export)
    (note,) = book.filled(dict.fromkeys(book.export.rows, (9, 0)))[1]
    assert "cannot be changed: Bo." in note
