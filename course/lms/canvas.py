"""Canvas. A download names each file `{name}[_LATE]_{user id}_{attachment id}_{file}`.

The name may be a group's. Under anonymous grading, `[LATE_]anon_{token}` stands for name and id.
Its import takes every cell as the student's grade from now on, and a blank erases one.
"""

import re
from collections import defaultdict
from collections.abc import Collection

from course.lms.spreadsheet import Export, ExportRow, GradeColumn, Spreadsheet, maximum_in
from course.lms.submission import Download, Submission, is_document
from dealer.handin.items import Item
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.handin.source import without_number
from dealer.starters import STARTERS
from protocol.text import listed

NAME = "Canvas"
TEST_STUDENT = "Student, Test"

# An attachment's id rises with each upload. Text that was typed into Canvas has none.
_FILE = r"(?:(?P<attachment>[1-9][0-9]{0,17})_|(?=(?:text|link)\.html$))(?P<file>.+)"
_USER = rf"(?P<late>_LATE|_late)?_(?P<id>[1-9][0-9]*)_{_FILE}"
_NAMED = re.compile(rf"(?P<name>.+?){_USER}")
_NUMBERED = re.compile(rf"(?P<name>.+?_[0-9]+){_USER}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{{5}})(?P<id>)_{_FILE}")
_ASSIGNMENT = re.compile(r"(.+) \([0-9]+\)")
# The import drops a column that has one of these anywhere in its heading.
_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
_RENAME = 'Canvas drops a column with "{}" in its name. Rename the assignment, and export again.'
_HOW = 'under "Grades", choose "Import". The assignment must not be complete/incomplete.'
_HOW_TO_ADD = 'When Canvas asks what {} is, choose "A new assignment", of 0 points.'
_ANONYMOUS_NOTE = (
    "Canvas's anonymous grading hides whose work this is, and takes no import until the grades are"
    " posted. Enter them by token, or post them and download the submissions again."
)

_Upload = re.Match[str]


def take_work(download: Download) -> list[Submission]:
    known = download.ids_from(NAME)
    uploads = {each.string: each for each in download.named(_NAMED) + download.named(_ANONYMOUS)}
    by_user, doubtful = defaultdict(list), set()
    for name, upload in uploads.items():
        if as_group := _as_group(upload):
            doubtful.add(name)
            upload = _likelier(upload, as_group, known)
        by_user[upload["id"] or upload["name"]].append(upload)

    works = []
    for user, theirs in by_user.items():
        first, late = theirs[0], any(each["late"] for each in theirs)
        if any(each["name"] != first["name"] for each in theirs):
            continue  # Canvas gives a user one name.
        if user in known or late or not first["id"] or _is_believable(theirs, len(by_user)):
            work = Submission(f"canvas/{user}", first["name"], first["id"] or None, NAME)
            work.late, work.timed = late, True
            work.items, work.notes = _as_submitted(theirs, download)
            works.append(work)
        else:
            doubtful.update(each.string for each in theirs)
    if any(work.id is None for work in works):
        download.notes.append(_ANONYMOUS_NOTE)
    if doubtful and not download.rows:
        download.notes.append(
            f"These names can be read in two ways: {listed(sorted(doubtful), 3)}. If Canvas gave"
            " them, give --gradebook, which settles whose work each is."
        )
    return works


def read_export(sheet: Spreadsheet) -> Export | None:
    id, whole, last, first = map(sheet.place, ("ID", "Student", "LastName", "FirstName"))
    if id is None or (whole is None and (last is None or first is None)):
        return None
    others = [sheet.place(each) for each in ("SIS User ID", "SIS Login ID", "Integration ID")]
    rows, points = [], None
    for line in sheet.lines:
        name = line.cell(whole) or f"{line.cell(last)}, {line.cell(first)}"
        if line.cell(id):
            row = ExportRow.of(line, name, *map(line.cell, (id, *others)), lms=NAME)
            # Canvas refuses a file without a Section column, but does not read it.
            row.import_cells = {"Student": name, "ID": line.cell(id), "Section": ""}
            rows.append(row)
        elif "Points Possible" in name:
            points = line
    columns = []
    for place, match in sheet.headed(_ASSIGNMENT):
        total = _TOTAL.search(match[1])
        unfit = _RENAME.format(total[0]) if total else ""
        maximum = maximum_in(points.cell(place)) if points else None
        columns.append(GradeColumn(place, match[0], match[1], maximum, unfit))
    return Export(NAME, sheet, rows, columns, _HOW, _HOW_TO_ADD)


def _as_group(upload: _Upload) -> _Upload | None:
    """Read a name like `team_3_44_70_p.py` again, with its first number as part of a group's."""
    group = _NUMBERED.fullmatch(upload.string)
    return group if group and group.end("name") == upload.end("id") and not upload["late"] else None


def _likelier(student: _Upload, group: _Upload, known: Collection[str | None]) -> _Upload:
    """Choose the reading whose id is known, or else a group's of a small number and rising ids."""
    if (student["id"] in known) != (group["id"] in known):
        return student if student["id"] in known else group
    rising = not group["attachment"] or int(group["id"]) < _attachment(group)
    return group if len(student["id"]) <= 2 and rising else student


def _attachment(upload: _Upload) -> int:
    return int(upload["attachment"] or 0)


def _is_believable(uploads: list[_Upload], users: int) -> bool:
    """Decide whether to take the id of these uploads for Canvas's, when nothing confirms it.

    A student's own `lab_4_20231234_ann.py` has the same shape, and would be merged with others. So
    the name must be in lower case, the id must have at least a third as many digits as the next
    number, and it must not be the only id on several files of code.
    """
    first = uploads[0]
    return (
        first["name"] == first["name"].lower()
        and 3 * len(first["id"]) >= len(first["attachment"] or "")
        and (users > 1 or sum(not is_document(each["file"]) for each in uploads) <= 1)
    )


def _as_submitted(uploads: list[_Upload], download: Download) -> tuple[list[Item], list[str]]:
    """Take a student's items under the names that their code expects, and note any left out."""
    versions = defaultdict(list)
    for upload in sorted(uploads, key=_attachment):
        file = upload["file"]
        for item in download.entries.pop(upload.string):
            versions[(without_number(file), *item.parts[1:])].append((file, item))
    items, notes = [], []
    for (original, *inside), named in versions.items():
        as_named = dict(named)
        newest, item = named[-1]
        if not original.lower().endswith(CODE_SUFFIXES + ARCHIVE_SUFFIXES):
            kept = as_named | {original: item}  # Data may be opened under either name.
        elif len(as_named) == 1 or original in (*as_named, *STARTERS.values()):
            kept = {original: item}
            if len(named) > 1:
                notes.append(
                    f"{original} was uploaded {len(named)} times; the last, {newest}, was used"
                )
        else:
            kept = as_named  # step-1.py and step-2.py are different files.
        items += [each.at(name, *inside) for name, each in kept.items()]
    return items, notes
