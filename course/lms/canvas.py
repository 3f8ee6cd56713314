"""Canvas. A download names each file `{name}[_LATE]_{user id}_{attachment id}_{file}`.

The name may be a group's. Under anonymous grading, `[LATE_]anon_{token}` stands for name and id.
A download holds only each student's latest attempt. Feedback goes back as a comment on one file of
that attempt, and is shown under that file's name, so it has to be a file of the same kind.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from course.archive import tarred, zipped
from course.lms.commented import with_comment
from course.lms.download import Attempt, File, ReadFile, Unsorted, is_document
from course.lms.export import (
    BONUSES,
    GRADEBOOK,
    Column,
    Export,
    ExportRow,
    Feedback,
    Reader,
    Upload,
)
from course.lms.people import Person, simplified
from course.lms.spreadsheet import Spreadsheet, maximum_in
from dealer.handin.languages import ARCHIVE_SUFFIXES, CODE_SUFFIXES, JAR
from dealer.handin.source import archive_suffix, original_name, original_suffix, without_number
from dealer.starters import PLUMBING, STARTERS
from protocol.text import listed, quote

NAME = "Canvas"
NUMBERS_ITS_USERS = True
FEEDBACK_ZIP = "canvas-feedback.zip"

# An attachment's id rises with each upload. Text that was typed into Canvas has none.
_FILE = r"(?:(?P<attachment>[1-9][0-9]{0,17})_|(?=(?:text|link)\.html$))(?P<file>.+)"
_USER = rf"(?P<late>_LATE|_late)?_(?P<id>[1-9][0-9]*)_{_FILE}"
_NAMED = re.compile(rf"(?P<name>.+?){_USER}")
_NUMBERED = re.compile(rf"(?P<name>.+?_[0-9]+){_USER}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{{5}})(?P<id>)_{_FILE}")
_ASSIGNMENT = re.compile(r"(.+) \([0-9]+\)")
# The import drops a column that has one of these anywhere in its heading.
_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
# The test student's name is translated, but its login is a SHA-1 hash in every language.
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_RENAME = 'Canvas drops a column with "{}" in its name. Rename the assignment, and export again.'
_ANONYMOUS_NOTE = (
    "Canvas's anonymous grading hides whose work this is, and takes no import until the grades are"
    " posted. Enter them by token, or post them and download the submissions again."
)
_SOURCES = tuple(suffix for suffix in CODE_SUFFIXES if suffix not in JAR.suffixes)
_SCRIPTS = "", ".sh", ".rb", ".pl"
_PLAIN_TEXT = ".txt", ".md"

_Name = re.Match[str]


def take_attempts(unsorted: Unsorted) -> list[Attempt]:
    known = unsorted.ids_from(NAME)
    names = {each.string: each for each in unsorted.named(_NAMED) + unsorted.named(_ANONYMOUS)}
    by_user = defaultdict(list)
    doubtful = set()
    for text, name in names.items():
        if as_group := _as_group(name):
            doubtful.add(text)
            name = _likelier(name, as_group, known)
        by_user[name["id"] or name["name"]].append(name)

    attempts = []
    for user, theirs in by_user.items():
        first = theirs[0]
        if any(each["name"] != first["name"] for each in theirs):
            continue  # Canvas gives a user one name.
        is_confirmed = user in known or not first["id"] or any(each["late"] for each in theirs)
        if is_confirmed or _is_believable(theirs, len(by_user)):
            attempts.append(_take_attempt(user, theirs, unsorted))
        else:
            doubtful.update(each.string for each in theirs)
    if any(attempt.senders[0].id is None for attempt in attempts):
        unsorted.notes.append(_ANONYMOUS_NOTE)
    if doubtful and not unsorted.roster:
        unsorted.doubts.append(
            f"These names can be read in two ways: {listed(sorted(doubtful), 3)}. If Canvas gave"
            " them, give --gradebook, which settles whose work each is."
        )
    return attempts


def read_export(sheet: Spreadsheet) -> Export | None:
    id, whole, last, first = map(sheet.place, ("ID", "Student", "LastName", "FirstName"))
    if id is None or (whole is None and (last is None or first is None)):
        return None
    sis_id, login, other_id = map(sheet.place, ("SIS User ID", "SIS Login ID", "Integration ID"))
    rows = []
    points = None
    for line in sheet.lines:
        name = line.cell(whole) or f"{line.cell(last)}, {line.cell(first)}"
        if line.cell(id):
            # Canvas refuses a file without a Section column, but does not read it.
            cells = {"Student": name, "ID": line.cell(id), "Section": ""}
            has_test_login = _TEST_LOGIN.fullmatch(line.cell(login)) and not line.cell(sis_id)
            is_staff = is_test_student(name) or bool(has_test_login and line is sheet.lines[-1])
            ids = map(line.cell, (id, sis_id, login, other_id))
            row = ExportRow.of(line, name, *ids, lms=NAME, import_cells=cells, is_staff=is_staff)
            rows.append(row)
        elif "Points Possible" in name:
            points = line
    columns = []
    for place, match in sheet.headed(_ASSIGNMENT):
        total = _TOTAL.search(match[1])
        unfit = _RENAME.format(total[0]) if total else ""
        maximum = maximum_in(points.cell(place)) if points else None
        columns.append(Column(place, match[0], match[1], maximum, unfit))
    return CanvasExport(sheet, rows, columns)


def is_test_student(name: str) -> bool:
    return simplified(name) == "studenttest"


class CanvasExport(Export):
    lms = NAME

    def bonus_column(self, title: str) -> Column:
        column = super().bonus_column(title)
        if column.maximum:  # A bonus of 8 out of 100 would lower its winner's total.
            return column._replace(unfit='Set its "Points" to 0, and export again.')
        return column

    def feedback_addresses(self, readers: Sequence[Reader]) -> list[str | None]:
        """Go by the attachment, since Canvas shows a comment to the whole group that shares it."""
        return [_attachment_of(each.attempt) for each in readers]

    def write_feedback(self, upload: Upload, read: ReadFile) -> dict[str, bytes]:
        return {FEEDBACK_ZIP: zipped(dict(_feedback_file(each, read) for each in upload.feedback))}

    def steps(self, upload: Upload) -> list[str]:
        steps = []
        if upload.grades:
            steps.append(
                f'Upload {GRADEBOOK}: under "Grades", choose "Import". The assignment must not be'
                " complete/incomplete."
            )
        if late := [row.name for row in upload.late]:
            steps.append(
                "If the course has a late policy, Canvas takes its own penalty on top of ours. To"
                ' prevent that, open the grade of each of these and set its "Status" to "None":'
                f" {listed(late, len(late))}."
            )
        if upload.bonuses:
            step = f'Upload {BONUSES}: under "Grades", choose "Import".'
            if upload.bonus_column.place is None:
                step += (
                    f' When Canvas asks what {quote(upload.bonus_column.title)} is, choose "A new'
                    ' assignment", of 0 points. Then edit that assignment, and set its "Assignment'
                    f' Group" to the one that {quote(upload.column.title)} is in.'
                )
            steps.append(step)
        if upload.feedback:
            steps.append(
                f'Upload {FEEDBACK_ZIP}: on the assignment\'s page, choose "Re-Upload Submissions".'
            )
        return steps


def _as_group(name: _Name) -> _Name | None:
    """Read a name like `team_3_44_70_p.py` again, with its first number as part of a group's."""
    group = _NUMBERED.fullmatch(name.string)
    return group if group and group.end("name") == name.end("id") and not name["late"] else None


def _likelier(student: _Name, group: _Name, known: Collection[str | None]) -> _Name:
    """Choose the reading whose id is known, or else a group's of a small number and rising ids."""
    if (student["id"] in known) != (group["id"] in known):
        return student if student["id"] in known else group
    rising = not group["attachment"] or int(group["id"]) < _attachment(group)
    return group if len(student["id"]) <= 2 and rising else student


def _attachment(name: _Name) -> int:
    return int(name["attachment"] or 0)


def _is_believable(names: list[_Name], users: int) -> bool:
    """Decide whether to take the id in these names for Canvas's, when nothing confirms it.

    A student's own `lab_4_20231234_ann.py` has the same shape, and would be merged with others. So
    the name must be in lower case, the id must have at least a third as many digits as the next
    number, and it must not be the only id on several files of code.
    """
    first = names[0]
    return (
        first["name"] == first["name"].lower()
        and 3 * len(first["id"]) >= len(first["attachment"] or "")
        and (users > 1 or sum(not is_document(each["file"]) for each in names) <= 1)
    )


def _take_attempt(user: str, names: list[_Name], unsorted: Unsorted) -> Attempt:
    names = sorted(names, key=_attachment)
    uploads = {name: unsorted.entries.pop(name.string) for name in names}
    files, notes = _as_submitted(uploads)
    newest = names[-1]
    feedback_name = ""
    feedback_file = None
    if usable := [name for name in reversed(names) if _can_carry_feedback(name, uploads[name])]:
        chosen = max(usable, key=lambda name: _preference(name["file"]))
        # Canvas reads only the two numbers. A group's own name could hold a third.
        feedback_name = f"feedback_{user}_{chosen['attachment']}"
        feedback_file = uploads[chosen][0].at(chosen["file"])
    return Attempt(
        senders=(Person(f"canvas/{user}", newest["name"], newest["id"] or None, NAME),),
        files=tuple(files),
        order=_attachment(newest) or None,
        late=any(name["late"] for name in names),
        notes=tuple(notes),
        feedback_name=feedback_name,
        feedback_file=feedback_file,
    )


def _as_submitted(uploads: dict[_Name, list[File]]) -> tuple[list[File], list[str]]:
    """Give a student's files the names that their code expects, and note any that are left out."""
    versions = defaultdict(list)
    for name, entry in uploads.items():
        for file in entry:
            versions[(without_number(name["file"]), *file.parts[1:])].append((name["file"], file))
    files = []
    notes = []
    for (original, *inside), named in versions.items():
        as_named = dict(named)
        newest, file = named[-1]
        if not original.lower().endswith(CODE_SUFFIXES + ARCHIVE_SUFFIXES):
            kept = as_named | {original: file}  # Data may be opened under either name.
        elif len(as_named) == 1 or original in (*as_named, *STARTERS.values()):
            kept = {original: file}
            if len(named) > 1:
                notes.append(
                    f"{original} was uploaded {len(named)} times; the last, {newest}, was used"
                )
        else:
            kept = as_named  # step-1.py and step-2.py are different files.
        files += [each.at(top, *inside) for top, each in kept.items()]
    return files, notes


def _can_carry_feedback(name: _Name, entry: list[File]) -> bool:
    is_one_file = len(entry) == 1 and len(entry[0].parts) == 1 and bool(entry[0].checksum)
    return bool(name["id"] and name["attachment"] and is_one_file and _preference(name["file"]))


def _preference(file: str) -> int:
    """Rank a file as the one to put feedback on. It is 0 for a kind that we cannot write."""
    suffix = original_suffix(file)
    kinds = [
        suffix in _PLAIN_TEXT,
        suffix in _SCRIPTS or original_name(file) == PLUMBING,
        bool(archive_suffix(file)),
        suffix in _SOURCES and original_name(file) != PLUMBING,
        original_name(file) in STARTERS.values(),
    ]
    return max((rank for rank, fits in enumerate(kinds, 1) if fits), default=0)


def _attachment_of(attempt: Attempt | None) -> str | None:
    if not (attempt and attempt.feedback_file):
        return None
    return f"{attempt.feedback_name.rpartition('_')[2]} {attempt.feedback_file.checksum}"


def _feedback_file(feedback: Feedback, read: ReadFile) -> tuple[str, bytes]:
    """Make a file of the same kind as the student's, and name it as Canvas needs."""
    attempt = feedback.reader.attempt
    assert attempt and attempt.feedback_file
    file = attempt.feedback_file.parts[0]
    suffix = archive_suffix(file) or original_suffix(file)
    source = read(attempt.feedback_file)
    is_compiled = suffix in _SCRIPTS and not source.startswith(b"#!")
    if archive_suffix(file):
        pages = {"feedback.html": feedback.page().encode(), "feedback.txt": feedback.text.encode()}
        content = zipped(pages) if suffix == ".zip" else tarred(pages, gzipped=suffix != ".tar")
    elif suffix in _PLAIN_TEXT or is_compiled:
        content = feedback.text.encode()
    else:
        content = with_comment(file, source, feedback.text)
    return f"{attempt.feedback_name}_file{suffix}", content
