"""A small export and download from each LMS, and short ways to read them."""

from dataclasses import replace
from pathlib import Path

from course.classroom.results.adjustments import read_adjustments
from course.classroom.results.facts import Facts, with_download, with_export, with_readings
from course.classroom.results.students import enrol
from course.lms.export import Reader, Upload
from course.lms.gradebook import read_gradebook
from course.lms.listing import list_path
from course.lms.reading import read_download
from tests.course.classroom.in_memory import download_of, files_from, read
from tests.course.lms.simulated import as_bytes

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


def in_order(attempts):
    return sorted(
        attempts, key=lambda a: (a.senders[0].name.casefold(), a.senders[0].key, a.order or 0)
    )


def reading_of(files, export=None):
    """Read a zip of these files. `export` is the text of a gradebook."""
    listed = files_from({name: as_bytes(content) for name, content in files.items()})
    reading = read_download(listed, read, export and gradebook(export).export, is_zip=True)
    return replace(reading, attempts=tuple(in_order(reading.attempts)))


def senders_of(files, export=None):
    return [each.senders[0] for each in reading_of(files, export).attempts]


def students(files, export=None, adjustments="Student", due=None):
    """Enrol the class of one download. `files` may be only their names."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, "")
    contents = {name: as_bytes(content) for name, content in files.items()}
    book = export and gradebook(export)
    facts = with_download(Facts(), download_of("in.zip", contents, 1))
    facts = with_readings(facts, read, book and book.export, "checksum")
    facts = with_export(facts, book.export, "checksum") if book else facts
    lines, _ = read_adjustments(adjustments.encode(), Path("a.csv"), lambda p: list_path(p).files)
    return enrol(facts, due, book, lines)


def matches(found):
    """For each student, the id of their row and the name on their newest work."""
    names = [each.attempts[-1].senders[0].name if each.attempts else None for each in found]
    return {(each.row and each.row.id, name) for each, name in zip(found, names, strict=True)}


def upload_of(book, **parts):
    empty = {"grades": {}, "bonuses": {}, "feedback": (), "late": ()}
    return Upload(column=book.column, bonus_column=book.bonus_column, **empty | parts)


def reader_of(student):
    return Reader(
        row=student.row,
        sender=student.lms_sender,
        attempt=student.lms_attempt,
        is_in_a_group=student.is_in_an_lms_group,
        has_a_grade_from_staff=False,
    )


def lines_of(data):
    return data.decode("utf-8-sig").splitlines()


def imported(export, grade="97.25"):
    """The lines of the import that gives the export's first student a grade."""
    book = gradebook(export)
    return lines_of(book.export.write_grades(upload_of(book, grades={book.export.rows[0]: grade})))
