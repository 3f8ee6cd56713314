"""Moodle. A download names each folder or file `{name}_{id}_assignsubmission_file[_{file}]`.

A group's work is repeated for each member as `Group-Full Name_{id}`, or in newer versions stands
once as `Group_{group id}`. Only the grading worksheet tells that from a student's.
"""

import hashlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from dealer.gradebook.model import (
    Claim,
    Column,
    Download,
    Export,
    Person,
    Row,
    Submission,
    files_under,
    peek,
    row,
)
from dealer.gradebook.sheet import Sheet, number

NAME = "Moodle"

# The default group has no id.
_ENTRY = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"(?P<word>[^0-9]+?) ?(?P<id>[0-9]+)")
_GRADE_ITEM = re.compile(r"(?:[^:]+: )?(?P<title>.+) \(Real\)")


def claim(download: Download, known: Collection[str]) -> Claim:
    found: dict[str, Submission] = {}
    names = set()
    for name, items in download.items():
        if match := _ENTRY.fullmatch(name):
            names.add(name)
            key = f"moodle/{match['id'] or match['name']}"
            owner = found.setdefault(key, Submission(key, match["name"], match["id"], NAME))
            owner.items += files_under(items, match["file"])
    return Claim(names, _with_groups_joined(list(found.values())))


def read_export(sheet: Sheet) -> Export | None:
    return _worksheet(sheet) or _course_grades(sheet)


def feedback_zip(files: Mapping[Row, Mapping[str, bytes]]) -> bytes:
    """For "Upload multiple feedback files in a zip", given each participant's files by name."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for student, named in files.items():
            # Moodle takes what follows the first underscore for the id.
            name = " ".join(re.findall(r"[^\W_]+", student.name))[:80] or "Participant"
            for file, content in named.items():
                entry = zipfile.ZipInfo(f"{name}_{student.id}_assignsubmission_file_/{file}")
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _with_groups_joined(submissions: list[Submission]) -> list[Submission]:
    """A group is a name before a hyphen under which everybody has the same files."""
    if not all("-" in each.name for each in submissions):
        return submissions
    contents = {each: _digest(each) for each in submissions}
    under = defaultdict(list)
    for each in submissions:
        for hyphen in re.finditer("-", each.name):
            under[each.name[: hyphen.end()]].append(each)
    joined = dict.fromkeys(submissions)
    taken: set[Submission] = set()
    for group in sorted(under, key=len, reverse=True):
        first, *others = members = under[group]
        if others and taken.isdisjoint(members) and len({contents[m] for m in members}) == 1:
            taken.update(members)
            for each in members:
                each.name = each.name.removeprefix(group)
            for each in others:
                first.partners.append(Person(each.key, each.name, each.id, NAME))
                del joined[each]
    return list(joined)


def _digest(submission: Submission) -> tuple[object, ...]:
    return tuple(
        (item.parts, item.size, hashlib.sha256(peek(item, 2**20)).digest())
        for item in submission.items
    )


def _worksheet(sheet: Sheet) -> Export | None:
    """Its headings are in the teacher's language, so its shape is read where they are not known."""
    identifier = sheet.place("Identifier") or 0
    ids = [_PARTICIPANT.fullmatch(line.cell(identifier)[:100]) for line in sheet.lines]
    if not all(ids) or len({match["word"] for match in ids if match}) != 1:
        return None
    if (grade := _grade_column(sheet)) is None:
        return None
    english = sheet.place("Identifier") is not None
    name, id_number, group, status = map(sheet.place, ("Full name", "ID number", "Group", "Status"))
    between = range(identifier + 2, grade)
    if not english and grade > 2:
        name = 1
    rows = []
    for line, match in zip(sheet.lines, ids, strict=True):
        assert match
        others = line.cell(id_number), *(c for c in line.cells[:grade] if "@" in c)
        student = row(line, line.cell(name) or match[0], match["id"], match[0], *others, lms=NAME)
        groups = tuple(map(line.cell, [group] if english else between))
        late = "late" in line.cell(status).split() if english and status else None
        rows.append(replace(student, groups=groups, late=late))
    maximum = number(sheet.lines[0].cell(sheet.place("Maximum grade") or grade + 1))
    column = Column(grade, sheet.header.cells[grade], maximum)
    return Export(NAME, sheet, rows, [column], worksheet=True)


def _grade_column(sheet: Sheet) -> int | None:
    """In any language it is followed by the maximum, and later by `Last modified (grade)`."""
    if sheet.place("Identifier") is not None and sheet.place("Grade") is not None:
        return sheet.place("Grade")
    headings = sheet.header.cells
    modified = max((place for place, each in enumerate(headings) if each.endswith(")")), default=0)
    for place in reversed(range(2, modified)):
        maxima = {line.cell(place) for line in sheet.lines}
        if len(maxima) == 1 and number(maxima.pop()):
            return place - 1
    return None


def _course_grades(sheet: Sheet) -> Export | None:
    """The export of the whole gradebook, which holds none of the download's ids."""
    first, last = sheet.place("First name"), sheet.place("Last name", "Surname")
    columns = [
        Column(place, match["title"])
        for place, heading in enumerate(sheet.header.cells)
        if len(heading) < 1000 and (match := _GRADE_ITEM.fullmatch(heading))
        if not match["title"].endswith(" total")
    ]
    if first is None or last is None or not columns:
        return None
    ids = [sheet.place(each) for each in ("ID number", "Username", "Email address")]
    rows = [
        row(line, f"{line.cell(first)} {line.cell(last)}", *map(line.cell, ids))
        for line in sheet.lines
    ]
    return Export(NAME, sheet, rows, columns)
