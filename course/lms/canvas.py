"""Canvas. A download names each file `{name}[_LATE]_{user id}_{attachment id}_{file}`.

The name may be a group's. Under anonymous grading, `[LATE_]anon_{token}` stands for name and id.
Its import takes every cell as the student's grade from now on, and a blank erases one.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from course.lms.people import describe
from course.lms.spreadsheet import (
    Export,
    GradeColumn,
    NewColumn,
    Spreadsheet,
    export_row,
    maximum_in,
)
from course.lms.submission import Download, Recognized, Submission, is_document
from dealer.handin.items import Item
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.handin.source import without_number
from dealer.starters import STARTERS
from protocol.text import listed

NAME = "Canvas"
TEST_STUDENT = "Student, Test"

_FILE = r"(?:(?P<attachment>[1-9][0-9]{0,17})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_USER = rf"(?P<late>_LATE|_late)?_(?P<id>[1-9][0-9]*)_{_FILE}"
_NAMED = re.compile(rf"(?P<name>.+?){_USER}")
_NUMBERED = re.compile(rf"(?P<name>.+?_[0-9]+){_USER}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{{5}})(?P<id>)_{_FILE}")
_ASSIGNMENT = re.compile(r"(.+) \([0-9]+\)")
# The import drops a column that has one of these anywhere in its heading.
_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
_RENAME = 'Canvas drops a column with "{}" in its name. Rename the assignment, and export again.'
_NEW_COLUMN = NewColumn('When Canvas asks what {} is, choose "A new assignment", of 0 points.')
_ANONYMOUS_NOTE = (
    "Canvas's anonymous grading hides whose work this is, and takes no import until the grades are"
    " posted. Enter them by token, or post them and download the submissions again."
)


class Upload(NamedTuple):
    """What one name in a download says."""

    name: str
    student: str
    user_id: str
    """Empty under anonymous grading."""
    late: bool
    attachment: int
    """It rises with each upload. Text typed into Canvas has 0."""
    file: str


def recognize(download: Download, export: Export | None) -> Recognized:
    known = export.ids_from(NAME) if export else set()
    readings = {name: each for name in download if (each := _readings(name))}
    by_user = defaultdict(list)
    for each in readings.values():
        upload = _chosen(each, known)
        by_user[upload.user_id or upload.student].append(upload)

    names: set[str] = set()
    submissions, unconfirmed, ambiguous = [], [], []
    for user, uploads in by_user.items():
        first, late = uploads[0], any(each.late for each in uploads)
        if len({each.student for each in uploads}) > 1:
            continue  # Canvas gives a user one name.
        confirmed = user in known or late or not first.user_id
        if not confirmed and not _is_believable(uploads, only_user=len(by_user) == 1):
            unconfirmed += [each.name for each in uploads]
            continue
        work = Submission(f"canvas/{user}", first.student, first.user_id or None, NAME)
        work.late, work.timed = late, True
        work.items, work.notes = _as_submitted(uploads, download)
        names.update(each.name for each in uploads)
        submissions.append(work)
        if any(len(readings[each.name]) > 1 for each in uploads):
            ambiguous.append(describe(work))

    notes = [_ANONYMOUS_NOTE] if any(each.id is None for each in submissions) else []
    if unconfirmed and not export:
        notes.append(
            f"Each of these was graded as one student's work: {listed(sorted(unconfirmed), 3)}."
            " If Canvas gave them these names, give --gradebook, which confirms their ids."
        )
    if ambiguous and not export:
        notes.append(
            f"Canvas's names for these could also be read with another id: {listed(ambiguous)}."
            " Give --gradebook, which settles it."
        )
    return Recognized(names, submissions, notes)


def read_export(sheet: Spreadsheet) -> Export | None:
    id, whole, last, first = map(sheet.place, ("ID", "Student", "LastName", "FirstName"))
    if id is None or (whole is None and (last is None or first is None)):
        return None
    others = [sheet.place(each) for each in ("SIS User ID", "SIS Login ID", "Integration ID")]
    rows, points = [], None
    for line in sheet.lines:
        name = line.cell(whole) or f"{line.cell(last)}, {line.cell(first)}"
        if line.cell(id):
            row = export_row(line, name, *map(line.cell, (id, *others)), lms=NAME)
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
    how = 'under "Grades", choose "Import". The assignment must not be complete/incomplete.'
    return Export(NAME, sheet, rows, columns, how, _NEW_COLUMN)


def _readings(name: str) -> list[Upload]:
    """In `team_3_44_70_p.py`, either the name ends in a number or the file's begins with one."""
    if not (first := _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)):
        return []
    matches = [first]
    group = _NUMBERED.fullmatch(name)
    if group and group.end("name") == first.end("id") and not first["late"]:
        matches.append(group)
    return [
        Upload(
            name=name,
            student=match["name"],
            user_id=match["id"],
            late=bool(match["late"]),
            attachment=int(match["attachment"] or 0),
            file=match["file"] or match["typed"],
        )
        for match in matches
    ]


def _chosen(readings: list[Upload], known: Collection[str]) -> Upload:
    """The reading whose id is `known`, or else a group's if its number is small and ids rise."""
    fitting = [each for each in readings if each.user_id in known] or readings
    if len(fitting) == 1:
        return fitting[0]
    as_student, as_group = readings
    rising = not as_group.attachment or int(as_group.user_id) < as_group.attachment
    return as_group if len(as_student.user_id) <= 2 and rising else as_student


def _is_believable(uploads: list[Upload], *, only_user: bool) -> bool:
    """Whether to take an id for Canvas's when nothing confirms it.

    A student's own `lab_4_20231234_ann.py` has the same shape, and would be merged with others. So
    the name must be in lower case, the id must have at least a third as many digits as the next
    number, and it must not be the only id on several files of code.
    """
    first = uploads[0]
    return (
        first.student == first.student.lower()
        and 3 * len(first.user_id) >= len(str(first.attachment))
        and not (only_user and sum(not is_document(each.file) for each in uploads) > 1)
    )


def _as_submitted(uploads: list[Upload], download: Download) -> tuple[list[Item], list[str]]:
    """One student's items under the names that their code expects, and notes on any left out."""
    versions = defaultdict(list)
    for upload in sorted(uploads, key=lambda each: each.attachment):
        for item in download[upload.name]:
            versions[(without_number(upload.file), *item.parts[1:])].append((upload.file, item))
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
