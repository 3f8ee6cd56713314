"""Moodle. A download names each folder or file `{name}_{id}_assignsubmission_file[_{file}]`.

A group's work is repeated for each member as `Group-Full Name_{id}`, or in newer versions stands
once as `Group_{group id}`. Only the grading worksheet tells that from a student's. Feedback files
go back under the same ids.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import pairwise

from course.archive import zipped
from course.lms.people import Person, simplified
from course.lms.spreadsheet import CsvLine, Export, ExportRow, GradeColumn, Spreadsheet, maximum_in
from course.lms.submission import Download, Submission, peek
from protocol.text import listed

NAME = "Moodle"
FEEDBACK_ZIP = "moodle-feedback.zip"

# The default group has no id.
_ENTRY = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"(?P<word>[^0-9]+?) ?(?P<id>[0-9]+)")
_GRADE_ITEM = re.compile(r"(?:[^:]+: )?(?P<title>.+) \(((?P<real>Real)|Percentage|Letter)\)", re.I)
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
_HOW_TO_ADD = (
    'in the import under "Grades", map {} to "New grade item", or to that item if you have it.'
    " Then set the item to be extra credit."
)
_AS_REAL = 'Export the grades again with "Real" ticked.'
_export = partial(Export, NAME, how_to_add=_HOW_TO_ADD, new_maximum=100, caps=True)


def take_work(download: Download) -> list[Submission]:
    works: dict[str, Submission] = {}
    for match in download.named(_ENTRY):
        key = f"moodle/{match['id'] or match['name']}"
        work = works.setdefault(key, Submission(key, match["name"], match["id"], NAME))
        work.items += download.take(match.string, match["file"])
    for prefix, (first, *others) in _teams(works.values(), download).items():
        first.name = first.name.removeprefix(prefix)
        for each in others:
            first.partners.append(Person(each.key, each.name.removeprefix(prefix), each.id, NAME))
            del works[each.key]
    return list(works.values())


def read_export(sheet: Spreadsheet) -> Export | None:
    return _worksheet(sheet) or _course_grades(sheet)


def feedback_zip(files: Mapping[Person, Mapping[str, str]]) -> bytes:
    """Pack each participant's or group's files, as Moodle takes feedback in a zip."""
    entries = {}
    for recipient, named in files.items():
        # Moodle takes what follows the first underscore for the id.
        name = " ".join(re.findall(r"[^\W_]+", recipient.name))[:80] or "Participant"
        for file, content in named.items():
            entries[f"{name}_{recipient.id}_assignsubmission_file_/{file}"] = content.encode()
    return zipped(entries)


def _teams(works: Collection[Submission], download: Download) -> dict[str, list[Submission]]:
    """Find the equal copies that are named `Group-Full Name`, and list them under `Group-`."""
    groups = {simplified(group) for row in download.rows for group in row.groups}
    has_worksheet = bool(download.ids_from(NAME))
    by_prefix = defaultdict(list)
    for work in works:
        for hyphen in re.finditer("-", work.name):
            prefix = work.name[: hyphen.end()]
            is_member = simplified(prefix) in groups and simplified(work.name) not in groups
            if is_member or not has_worksheet:
                by_prefix[prefix].append(work)
    teams, taken = {}, set[Submission]()
    for prefix in sorted(by_prefix, key=len, reverse=True):
        members = by_prefix[prefix]
        if len(members) < 2 or not taken.isdisjoint(members) or not _have_equal_files(members):
            continue
        taken.update(members)
        # Team-1 and Team-2 may have the same files, and so may Anne-Marie Lee and Anne-Sophie Wu.
        full_names = all(_FULL_NAME.fullmatch(each.name.removeprefix(prefix)) for each in members)
        given_name = prefix[:-1].isalpha() and not all("-" in each.name for each in works)
        if has_worksheet or (full_names and not given_name):
            teams[prefix] = members
        else:
            download.notes.append(
                f"{listed([each.name for each in members])} handed in the same files. If they are"
                " one team, give Moodle's grading worksheet as --gradebook."
            )
    return teams


def _have_equal_files(works: list[Submission]) -> bool:
    files = ([(item.parts, item.size, peek(item, 2**20)) for item in work.items] for work in works)
    return all(one == other for one, other in pairwise(files))


def _worksheet(sheet: Spreadsheet) -> Export | None:
    """Read a grading worksheet. If its headings are not English, find its columns by position."""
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
    account = _without_blanks(ids, name, id_number, *emails[:1])
    rows = []
    for line, match in ids.items():
        aliases = match[0], line.cell(id_number), *filter(_is_email, line.cells)
        row = ExportRow.of(line, line.cell(name) or match[0], match["id"], *aliases, lms=NAME)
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
    column = GradeColumn(grade, sheet.header.cell(grade), sheet.header.cell(grade), most, unfit)
    return _export(sheet, rows, [column], _HOW_WORKSHEET, is_worksheet=True)


def _places_in_any_language(header: CsvLine, lines: Collection[CsvLine]) -> tuple[int, int] | None:
    """Find the columns of the grade and of `Last modified (grade)`.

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
    """Read the export of the whole gradebook, which holds none of the download's ids."""
    first, last = sheet.place("First name"), sheet.place("Last name", "Surname")
    columns = [
        GradeColumn(place, match[0], match["title"], None, "" if match["real"] else _AS_REAL)
        for place, match in sheet.headed(_GRADE_ITEM)
        if not match["title"].lower().endswith(" total")
    ]
    if first is None or last is None or not columns:
        return None
    ids = [sheet.place(each) for each in ("ID number", "Username", "Email address")]
    lines = [line for line in sheet.lines if line.cell(first) and line.cell(last)]
    # Moodle's import can give the grade on a line with a blank id to the student above it.
    complete = _without_blanks(lines, *ids)
    rows = []
    for line in lines:
        row = ExportRow.of(line, f"{line.cell(first)} {line.cell(last)}", *map(line.cell, ids))
        row.import_cells = sheet.cells_by_heading(line, first, last, *complete)
        rows.append(row)
    return _export(sheet, rows, columns, _HOW_COURSE)


def _without_blanks(lines: Collection[CsvLine], *places: int | None) -> list[int | None]:
    """Keep those of the columns that are filled on each of these lines."""
    return [place for place in places if all(line.cell(place) for line in lines)]
