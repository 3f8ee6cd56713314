"""Moodle. A download names each folder or file `{name}_{id}_assignsubmission_file[_{file}]`.

A group's work is repeated for each member as `Group-Full Name_{id}`, or in newer versions stands
once as `Group_{group id}`. Only the grading worksheet tells that from a student's. Feedback files
go back under the same ids.
"""

import hashlib
import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from course.lms.people import Person, simplified
from course.lms.spreadsheet import (
    CsvLine,
    Export,
    ExportRow,
    GradeColumn,
    NewColumn,
    Spreadsheet,
    export_row,
    maximum_in,
    without_blanks,
)
from course.lms.submission import Download, Recognized, Submission, files_under, peek
from protocol.text import listed

NAME = "Moodle"
FEEDBACK_ZIP = "moodle-feedback.zip"

# The default group has no id.
_ENTRY = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"(?P<word>[^0-9]+?) ?(?P<id>[0-9]+)")
_GRADE_ITEM = re.compile(r"(?:[^:]+: )?(?P<title>.+) \((?P<shown>Real|Percentage|Letter)\)", re.I)
_FULL_NAME = re.compile(r"[^\d ]+ \D+")
_is_email = re.compile(r"[^@\s]+@[^@\s]+").fullmatch
_NO = {"no", "non", "nao", "nee", "nein"}
_HEADINGS = "Identifier", "Full name", "ID number", "Group", "Status", "Grade", "Maximum grade"
_MODIFIED = "Last modified (grade)"
_HOW_WORKSHEET = (
    'in the assignment, choose "Upload grading worksheet", and tick "Allow updating records that'
    ' have been modified more recently in Moodle than in the spreadsheet".'
)
_HOW_COURSE = 'under "Grades", choose "Import", and map each column of points to its grade item.'
_NEW_COLUMN = NewColumn(
    'in the import under "Grades", map {} to "New grade item", or to that item if you have it.'
    " Then set the item to be extra credit.",
    maximum=100,
)


def recognize(download: Download, export: Export | None) -> Recognized:
    found: dict[str, Submission] = {}
    names = set()
    for name, items in download.items():
        if match := _ENTRY.fullmatch(name):
            names.add(name)
            key = f"moodle/{match['id'] or match['name']}"
            owner = found.setdefault(key, Submission(key, match["name"], match["id"], NAME))
            owner.items += files_under(items, match["file"])
    groups = None
    if export and export.is_worksheet:
        groups = {simplified(group) for row in export.rows for group in row.groups}
    return Recognized(names, *_with_groups_joined(list(found.values()), groups))


def read_export(sheet: Spreadsheet) -> Export | None:
    return _worksheet(sheet) or _course_grades(sheet)


def feedback_zip(files: Mapping[Person, Mapping[str, str]]) -> bytes:
    """For "Upload multiple feedback files in a zip", given each participant's or group's files."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for recipient, named in files.items():
            # Moodle takes what follows the first underscore for the id.
            name = " ".join(re.findall(r"[^\W_]+", recipient.name))[:80] or "Participant"
            for file, content in named.items():
                entry = zipfile.ZipInfo(f"{name}_{recipient.id}_assignsubmission_file_/{file}")
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _with_groups_joined(
    submissions: list[Submission], groups: Collection[str] | None
) -> tuple[list[Submission], list[str]]:
    """Make one submission of the copies that are named `Group-Full Name`, and note any doubt.

    `groups` are the worksheet's, if there is one, and then there is no doubt.
    """
    hyphenated = [each for each in submissions if "-" in each.name]
    contents = {each: _digest(each) for each in hyphenated}
    by_prefix = defaultdict(list)
    for each in hyphenated:
        if simplified(each.name) not in (groups or ()):
            for hyphen in re.finditer("-", each.name):
                by_prefix[each.name[: hyphen.end()]].append(each)
    joined, notes = dict.fromkeys(submissions), []
    taken: set[Submission] = set()
    for prefix in sorted(by_prefix, key=len, reverse=True):
        first, *others = members = by_prefix[prefix]
        if not others or not taken.isdisjoint(members) or len({contents[m] for m in members}) > 1:
            continue
        if groups is not None and simplified(prefix) not in groups:
            continue
        taken.update(members)
        # Team-1 and Team-2 may have the same files, and so may Anne-Marie Lee and Anne-Sophie Wu.
        full_names = all(_FULL_NAME.fullmatch(each.name.removeprefix(prefix)) for each in members)
        given_name = prefix[:-1].isalpha() and len(hyphenated) < len(submissions)
        if groups is None and (given_name or not full_names):
            notes.append(
                f"{listed([each.name for each in members])} handed in the same files. If they are"
                " one team, give Moodle's grading worksheet as --gradebook."
            )
            continue
        for each in members:
            each.name = each.name.removeprefix(prefix)
        for each in others:
            first.partners.append(Person(each.key, each.name, each.id, NAME))
            del joined[each]
    return list(joined), notes


def _digest(submission: Submission) -> tuple[object, ...]:
    return tuple(
        (item.parts, item.size, hashlib.sha256(peek(item, 2**20)).digest())
        for item in submission.items
    )


def _worksheet(sheet: Spreadsheet) -> Export | None:
    """A grading worksheet. If its headings are not English, its columns are found by position."""
    identifier, name, id_number, group, status, grade, maximum = map(sheet.place, _HEADINGS)
    changeable, modified = sheet.place("Grade can be changed"), sheet.place(_MODIFIED)
    groups: Sequence[int] = [] if group is None else [group]
    ids = {
        line: match
        for line in sheet.lines
        if (match := _PARTICIPANT.fullmatch(line.cell(identifier or 0)[:100]))
    }
    headings = "Identifier", _MODIFIED  # Moodle takes these only as it wrote them.
    if identifier is None or grade is None:
        if len({match["word"] for match in ids.values()}) != 1:
            return None
        if not (places := _places_in_any_language(sheet.header, ids)):
            return None
        grade, modified = places
        name = 1 if grade > 2 else None
        status, groups, maximum, changeable = None, range(2, grade), grade + 1, grade + 2
        headings = sheet.header.cell(0), sheet.header.cell(modified)
    emails = [n for n, cell in enumerate(next(iter(ids), sheet.header).cells) if _is_email(cell)]
    account = without_blanks(list(ids), name, id_number, *emails[:1])
    rows = []
    for line, match in ids.items():
        others = line.cell(id_number), *filter(_is_email, line.cells)
        row = export_row(
            line, line.cell(name) or match[0], match["id"], match[0], *others, lms=NAME
        )
        row.import_cells = {
            headings[0]: match[0],
            **sheet.cells_by_heading(line, name),
            headings[1]: line.cell(modified) or "-",
        }
        row.account_cells = sheet.cells_by_heading(line, *account or [identifier or 0])
        row.groups = tuple(map(line.cell, groups))
        row.locked = simplified(line.cell(changeable)) in _NO
        if status is not None:
            _read_status(row, line.cell(status))
        rows.append(row)
    most = next(filter(None, (maximum_in(line.cell(maximum)) for line in ids)), None)
    # Moodle skips a number where it expects a scale's word.
    unfit = "" if sheet.place("Scale") is None else 'Set its grade type to "Point", and export it.'
    heading = sheet.header.cell(grade)
    columns = [GradeColumn(grade, heading, heading, most, unfit)]
    return Export(
        NAME, sheet, rows, columns, _HOW_WORKSHEET, _NEW_COLUMN, caps=True, is_worksheet=True
    )


def _places_in_any_language(header: CsvLine, lines: Collection[CsvLine]) -> tuple[int, int] | None:
    """The columns of the grade and of `Last modified (grade)`.

    The latter is the last with brackets. The grade is before the maximum, which is the same number
    on every line.
    """
    headings = [unicodedata.normalize("NFKC", each) for each in header.cells]
    modified = max((place for place, each in enumerate(headings) if ")" in each), default=0)
    for place in reversed(range(2, modified)):
        maxima = {line.cell(place) for line in lines}
        if len(maxima) == 1 and maximum_in(maxima.pop()):
            return place - 1, modified
    return None


def _read_status(row: ExportRow, status: str) -> None:
    words = set(status.lower().split())
    row.late = "late" in words
    if words & {"draft", "reopened"}:
        row.caution = f"not submitted for grading: Moodle says {status[:200]}"
    # Moodle times a draft by its last change, which may be a teacher's, so staff must decide.
    # Where it knows of no submission, the worksheet is older than the work.
    if words & {"overdue", "no"} or (row.caution and row.late):
        row.late = None


def _course_grades(sheet: Spreadsheet) -> Export | None:
    """The export of the whole gradebook, which holds none of the download's ids."""
    first, last = sheet.place("First name"), sheet.place("Last name", "Surname")
    columns = [
        GradeColumn(place, match[0], match["title"], None, _unfit(match["shown"]))
        for place, match in sheet.headed(_GRADE_ITEM)
        if not match["title"].lower().endswith(" total")
    ]
    if first is None or last is None or not columns:
        return None
    ids = [sheet.place(each) for each in ("ID number", "Username", "Email address")]
    lines = [line for line in sheet.lines if line.cell(first) and line.cell(last)]
    # Moodle's import can give the grade on a line with a blank id to the student above it.
    complete = without_blanks(lines, *ids)
    rows = []
    for line in lines:
        row = export_row(line, f"{line.cell(first)} {line.cell(last)}", *map(line.cell, ids))
        row.import_cells = sheet.cells_by_heading(line, first, last, *complete)
        rows.append(row)
    return Export(NAME, sheet, rows, columns, _HOW_COURSE, _NEW_COLUMN, caps=True)


def _unfit(shown: str) -> str:
    return "" if shown.lower() == "real" else 'Export the grades again with "Real" ticked.'
