"""Canvas. A download names each file `{name}[_LATE]_{user id}_{attachment id}_{file}`.

The name may be a group's. Under anonymous grading, `[LATE_]anon_{token}` stands for name and id.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from statistics import median
from typing import NamedTuple

from course.lms.people import describe
from course.lms.spreadsheet import Column, Export, Spreadsheet, number, row
from course.lms.submission import Download, Recognized, Submission, is_document
from dealer.programs.items import Item
from dealer.programs.suffixes import ARCHIVE_SUFFIXES, CODE_SUFFIXES
from dealer.starters import STARTERS
from protocol.text import listed

NAME = "Canvas"
TEST_STUDENT = "Student, Test"

_FILE = r"(?:(?P<attachment>[1-9][0-9]{0,17})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_USER = rf"(?P<late>_LATE|_late)?_(?P<id>[1-9][0-9]*)_{_FILE}"
_NAMED = re.compile(rf"(?P<name>.+?){_USER}")
_NUMBERED = re.compile(rf"(?P<name>.+?_[0-9]+){_USER}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{{5}})(?P<id>)_{_FILE}")
# Canvas adds -1 to a name that it has seen before, and a browser adds (1).
_COPY_NUMBER = re.compile(r"(?:-[0-9]{1,4}| ?\([0-9]{1,4}\)){1,4}(?=(?:\.tar)?\.\w+$)")
_ASSIGNMENT = re.compile(r"(.+) \([0-9]+\)")
_TOO_ODD = 2
_ANONYMOUS_NOTE = (
    "Canvas's anonymous grading hides whose work this is, and takes no import until the grades are"
    " posted. Enter them by token, or post them and download the submissions again."
)


class Upload(NamedTuple):
    student: str
    user_id: str
    late: bool
    attachment: int
    file: str
    doubt: str = ""


def recognize(download: Download, known: Collection[str]) -> Recognized:
    uploads, doubtful = _uploads_among(download, known)
    by_user: dict[str, list[tuple[Upload, Item]]] = defaultdict(list)
    for name, upload in uploads.items():
        by_user[upload.user_id or upload.student] += [(upload, item) for item in download[name]]
    submissions = []
    for user, uploaded in by_user.items():
        first = uploaded[0][0]
        found = Submission(f"canvas/{user}", first.student, first.user_id or None, NAME, timed=True)
        found.late = any(upload.late for upload, _ in uploaded)
        found.items, found.notes = _as_submitted(uploaded)
        found.notes += sorted({upload.doubt for upload, _ in uploaded} - {""})
        submissions.append(found)
    anonymous = any(each.id is None for each in submissions)
    notes = [_ANONYMOUS_NOTE] * anonymous
    if doubtful:
        who = listed([describe(each) for each in submissions if each.id in doubtful])
        notes.append(
            "These were read as Canvas's students and ids, but may only be files with two"
            f" numbers in their names: {who}. If so, rename each file after its student."
            " --gradebook confirms a true id."
        )
    return Recognized(set(uploads), submissions, notes)


def read_export(sheet: Spreadsheet) -> Export | None:
    id, whole, last, first = map(sheet.place, ("ID", "Student", "LastName", "FirstName"))
    if id is None or (whole is None and (last is None or first is None)):
        return None
    others = [sheet.place(each) for each in ("SIS User ID", "SIS Login ID", "Integration ID")]
    rows, points = [], None
    for line in sheet.lines:
        name = line.cell(whole) or f"{line.cell(last)}, {line.cell(first)}"
        if line.cell(id):
            rows.append(row(line, name, *map(line.cell, (id, *others)), lms=NAME))
        elif "Points Possible" in name:
            points = line
    columns = [
        Column(place, match[1], points and number(points.cell(place)))
        for place, heading in enumerate(sheet.header.cells)
        if (match := _ASSIGNMENT.fullmatch(heading))
    ]
    return Export(NAME, sheet, rows, columns)


def _uploads_among(
    names: Collection[str], known: Collection[str]
) -> tuple[dict[str, Upload], set[str]]:
    """By name, leaving out those that cannot be Canvas's. Also the user ids that are in doubt."""
    readings = {name: each for name in names if (each := _readings(name))}
    sure = [each[0].attachment for each in readings.values() if len(each) == 1]
    usual = median(filter(None, sure)) if any(sure) else None
    found = {name: _likeliest(each, known, usual) for name, each in readings.items()}
    users = defaultdict(list)
    for upload in found.values():
        if upload.user_id:
            users[upload.user_id].append(upload)
    odds = _oddities(users, known, sum(not is_document(name) for name in names))
    kept = {name: upload for name, upload in found.items() if odds[upload.user_id] < _TOO_ODD}
    return kept, {user for user, signs in odds.items() if 0 < signs < _TOO_ODD}


def _oddities(users: dict[str, list[Upload]], known: Collection[str], entries: int) -> Counter[str]:
    """By user id, the signs that a name such as `Lab_4_20231234_ann.py` is not from Canvas."""
    newest = {user: max(each.attachment for each in uploads) for user, uploads in users.items()}
    usual = median(filter(None, newest.values())) if any(newest.values()) else 0
    capitals = {
        user for user, (first, *_) in users.items() if first.student != first.student.lower()
    }
    if len(capitals) > max(1, len(users) / 2):
        capitals.clear()  # Canvas writes names in lower case, but this download does not.
    odds: Counter[str] = Counter()
    for user, uploads in users.items():
        files = {
            (each.attachment, each.file.partition(".")[0]) for each in uploads if each.attachment
        }
        if len({each.student for each in uploads}) > 1:  # No two students share an id.
            odds[user] = _TOO_ODD
        elif user not in known and not any(each.late for each in uploads):
            far = bool(newest[user]) and not usual / 100 < newest[user] < usual * 100
            signs = (
                (user in capitals)
                + (len(dict(files)) < len(files))  # Two files share an attachment's id.
                + (len(users) == 1 < entries)
                + (len(user) <= 2 and newest[user] >= 10**6)  # Few users, yet so many files.
                + far * (_TOO_ODD if len(users) > 2 else 1)
            )
            odds[user] = signs + bool(signs and known)
    return odds


def _readings(name: str) -> list[Upload]:
    """In `team_3_44_70_p.py`, either the name ends in a number or the file's begins with one."""
    matches = [_ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)]
    group = _NUMBERED.fullmatch(name)
    if (
        matches[0]
        and group
        and group.end("name") == matches[0].end("id")
        and not matches[0]["late"]
    ):
        matches.append(group)
    return [
        Upload(
            m["name"], m["id"], bool(m["late"]), int(m["attachment"] or 0), m["file"] or m["typed"]
        )
        for m in matches
        if m
    ]


def _likeliest(readings: list[Upload], known: Collection[str], usual: float | None) -> Upload:
    """`known` are the gradebook's ids. One assignment's attachments have ids near to `usual`."""
    for fitting in (
        readings,
        [each for each in readings if each.user_id in known],
        [each for each in readings if usual and abs(each.attachment - usual) < usual / 10],
        [each for each in readings if not 0 < each.attachment < 100],
    ):
        if len(fitting) == 1:
            return fitting[0]
    # Groups are numbered from 1, while a university's users run into the thousands.
    chosen, other = readings[::-1] if len(readings[0].user_id) <= 2 else readings
    return chosen._replace(
        doubt=f"the Canvas id was read as {chosen.user_id}, but could be {other.user_id}"
    )


def _as_submitted(uploaded: list[tuple[Upload, Item]]) -> tuple[list[Item], list[str]]:
    """One student's items under the names that their code expects, and notes on any left out."""
    versions = defaultdict(list)
    for upload, item in sorted(uploaded, key=lambda pair: pair[0].attachment):
        versions[(_COPY_NUMBER.sub("", upload.file), *item.parts[1:])].append((upload.file, item))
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
