"""A small export and download from each LMS, and short ways to read them."""

from pathlib import Path

from course.lms.adjustments import adjust, read_adjustments
from course.lms.gradebook import read_gradebook
from course.lms.imports import Import, Written
from course.lms.roster import open_roster
from course.lms.students import Student, enrol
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


def matches(found):
    return {(each.row and each.row.id, each.work and each.work.name) for each in found}


def roster_of(files, export=None):
    """`export` is the text of a gradebook."""
    export = export and gradebook(export).export
    with open_roster(write("class.zip", zipped(files)), Path("out"), export) as roster:
        return roster


def students(names, export=None, adjustments=None):
    path, export = (
        write("in.zip", zipped(dict.fromkeys(names, ""))),
        export and gradebook(export).export,
    )
    with open_roster(path, Path("out"), export) as roster:
        found = enrol(roster.submissions, export)
    if adjustments:
        found = adjust(found, read_adjustments(adjustments.encode(), Path("a.csv"))[0], path)
    return found


def imported(export, grade=97.2512, bonus=0, count=1, was=None, age="new", answer=None):
    """The lines of the import that grades the export's first students, and its questions."""
    upload = Import(gradebook(export), age, 1)
    for row in upload.book.export.rows[:count]:
        student = Student(row=row, label=row.name, answer=answer)
        upload.add(student, grade, bonus, was or Written())
    lines = b"".join(upload.files().values()).decode().replace("\ufeff", "").splitlines()
    return lines, upload.questions()
