"""Moodle. A download names each folder or file `{name}_{id}_assignsubmission_file[_{file}]`.

A group's work is repeated for each member as `Group-Full Name_{id}`, or in newer versions stands
once as `Group_{group id}`. Only the grading worksheet tells that from a student's.
"""

import hashlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from course.lms.people import Person, simplified
from course.lms.spreadsheet import Column, CsvLine, Export, ExportRow, Spreadsheet, number, row
from course.lms.submission import Download, Recognized, Submission, files_under, peek
from protocol.text import listed

NAME = "Moodle"

# The default group has no id.
_ENTRY = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"(?P<word>[^0-9]+?) ?(?P<id>[0-9]+)")
_GRADE_ITEM = re.compile(r"(?:[^:]+: )?(?P<title>.+) \(Real\)", re.IGNORECASE)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_NO = {"no", "non", "nao", "nee", "nein"}
_HEADINGS = "Identifier", "Full name", "ID number", "Group", "Status", "Grade", "Maximum grade"


def recognize(download: Download, known: Collection[str]) -> Recognized:
    found: dict[str, Submission] = {}
    names = set()
    for name, items in download.items():
        if match := _ENTRY.fullmatch(name):
            names.add(name)
            key = f"moodle/{match['id'] or match['name']}"
            owner = found.setdefault(key, Submission(key, match["name"], match["id"], NAME))
            owner.items += files_under(items, match["file"])
    return Recognized(names, *_with_groups_joined(list(found.values())))


def read_export(sheet: Spreadsheet) -> Export | None:
    return _worksheet(sheet) or _course_grades(sheet)


def feedback_zip(files: Mapping[ExportRow, Mapping[str, str]]) -> bytes:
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


def _with_groups_joined(submissions: list[Submission]) -> tuple[list[Submission], list[str]]:
    """A group is a name before a hyphen under which everybody has the same files.

    Anne-Marie and Anne-Sophie may have the same files too, so where some names have no group,
    one that could be a given name only gets a note.
    """
    hyphenated = [each for each in submissions if "-" in each.name]
    contents = {each: _digest(each) for each in hyphenated}
    notes = []
    under = defaultdict(list)
    for each in hyphenated:
        for hyphen in re.finditer("-", each.name):
            under[each.name[: hyphen.end()]].append(each)
    joined = dict.fromkeys(submissions)
    taken: set[Submission] = set()
    for group in sorted(under, key=len, reverse=True):
        first, *others = members = under[group]
        if not others or not taken.isdisjoint(members) or len({contents[m] for m in members}) > 1:
            continue
        taken.update(members)
        whole_names = all(" " in each.name.removeprefix(group) for each in members)
        if len(hyphenated) < len(submissions) and (group[:-1].isalpha() or not whole_names):
            notes.append(
                f"{listed([each.name for each in members])} handed in the same files. If they are"
                " a team, say so with Same as, in --adjust."
            )
            continue
        for each in members:
            each.name = each.name.removeprefix(group)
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
    """Its headings are in the teacher's language, so its shape is read where they are not known."""
    identifier, name, id_number, group, status, grade, maximum = map(sheet.place, _HEADINGS)
    ids = {
        line: match
        for line in sheet.lines
        if (match := _PARTICIPANT.fullmatch(line.cell(identifier or 0)[:100]))
    }
    groups: Sequence[int | None] = [group]
    changeable = sheet.place("Grade can be changed")
    if identifier is None or grade is None:
        if len({match["word"] for match in ids.values()}) != 1:
            return None
        if (grade := _grade_column(sheet.header, ids)) is None:
            return None
        name, status, maximum, groups = 1 if grade > 2 else None, None, grade + 1, range(2, grade)
        changeable = grade + 2
    rows = []
    for line, match in ids.items():
        others = line.cell(id_number), *(each for each in line.cells if _EMAIL.fullmatch(each))
        student = row(line, line.cell(name) or match[0], match["id"], match[0], *others, lms=NAME)
        student.groups = tuple(map(line.cell, groups))
        said = set(line.cell(status).lower().split())
        # A draft is overdue by now, whenever its files were uploaded.
        student.late = None if status is None or "overdue" in said else "late" in said
        if said & {"draft", "reopened"}:
            student.caution = f"not submitted for grading: Moodle says {line.cell(status)[:200]}"
        student.locked = simplified(line.cell(changeable)) in _NO
        rows.append(student)
    most = number(rows[0].line.cell(maximum)) if rows else None
    return Export(
        NAME, sheet, rows, [Column(grade, sheet.header.cells[grade], most)], worksheet=True
    )


def _grade_column(header: CsvLine, lines: Collection[CsvLine]) -> int | None:
    """In any language it is followed by the maximum, and later by `Last modified (grade)`."""
    modified = max(
        (n for n, heading in enumerate(header.cells) if heading.endswith(")")), default=0
    )
    for place in reversed(range(2, modified)):
        maxima = {line.cell(place) for line in lines}
        if len(maxima) == 1 and number(maxima.pop()):
            return place - 1
    return None


def _course_grades(sheet: Spreadsheet) -> Export | None:
    """The export of the whole gradebook, which holds none of the download's ids."""
    first, last = sheet.place("First name"), sheet.place("Last name", "Surname")
    columns = [
        Column(place, match["title"])
        for place, match in sheet.headed(_GRADE_ITEM)
        if not match["title"].lower().endswith(" total")
    ]
    if first is None or last is None or not columns:
        return None
    ids = [sheet.place(each) for each in ("ID number", "Username", "Email address")]
    rows = [
        row(line, f"{line.cell(first)} {line.cell(last)}", *map(line.cell, ids))
        for line in sheet.lines
        if line.cell(first) and line.cell(last)
    ]
    return Export(NAME, sheet, rows, columns)
