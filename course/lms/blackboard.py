"""Blackboard. A download names each file `{assignment}_{username}_attempt_{time}_{file}`.

Each attempt also has a receipt, `..._attempt_{time}.txt`, that begins `Name: Ann Lee (alee)`.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from course.lms.spreadsheet import Export, ExportRow, GradeColumn, Spreadsheet, maximum_in
from course.lms.submission import Download, Submission, peek
from dealer.handin.items import Item
from protocol.text import decode_file

NAME = "Blackboard"

# The word "attempt" is in the course's language.
_FILE = re.compile(
    r"(?P<head>.+?)_(?P<word>[^\W\d_]+)_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:]*: *(?P<name>.+) \((?P<username>[^()]+)\)")
_COLUMN = re.compile(r"(?P<title>.+?) ?(?:\[(?P<points>[^\[\]]*)\] ?)?\|[0-9]+")
_POINTS = re.compile(r"Total Pts: (?P<maximum>.+?) (?P<shown>[A-Za-z].*)")
_AS_SCORE = 'In Blackboard, set its primary display to "Score", and download it again.'
_HOW = 'in the Grade Center, choose "Work Offline" and then "Upload".'
_HOW_TO_ADD = (
    'Blackboard creates {} as text. Edit that column: set its primary display to "Score", with 0'
    " points possible."
)


def take_work(download: Download) -> list[Submission]:
    matches = download.named(_FILE)
    words = {"attempt"} | {match["word"] for match in matches if not match["file"]}
    files = {m: time for m in matches if m["word"] in words and (time := _time(m["time"]))}
    names, assignments = {}, set()
    for match in files:
        if not match["file"] and (who := _receipt(download.entries[match.string][0])):
            assignment = match["head"].removesuffix(who["username"])
            if assignment.endswith("_"):
                names[who["username"]] = who["name"]
                assignments.add(assignment)

    usernames = _usernames({match["head"] for match in files}, assignments, download.ids_from(NAME))
    attempts: dict[str, dict[datetime, list[Item]]] = defaultdict(dict)
    for match, time in files.items():
        items = download.take(match.string, match["file"])
        attempt = attempts[usernames[match["head"]]].setdefault(time, [])
        attempt += items if match["file"] else []
    titles = {head.removesuffix(username).rstrip("_") for head, username in usernames.items()}
    download.assignments += sorted(titles - {""})
    works = {id: Submission(f"blackboard/{id}", names.get(id, id), id, NAME) for id in attempts}
    for username, work in works.items():
        work.use_latest(attempts[username])
    return list(works.values())


def read_export(sheet: Spreadsheet) -> Export | None:
    columns = [
        _column(place, match)
        for place, match in sheet.headed(_COLUMN)
        if "up to" not in (match["points"] or "")  # A total, which Blackboard works out itself.
    ]
    last, first, username = map(sheet.place, ("Last Name", "First Name", "Username"))
    if username is None and columns and (columns[0].place or 0) > 2:
        last, first, username = range(3)  # Their places in every language.
    if username is None or not columns:
        return None
    student_id = sheet.place("Student ID")
    rows = []
    for line in sheet.lines:
        if line.cell(username):
            name = f"{line.cell(first)} {line.cell(last)}".strip()
            row = ExportRow.of(line, name, line.cell(username), line.cell(student_id), lms=NAME)
            row.import_cells = sheet.cells_by_heading(line, last, first, username, student_id)
            rows.append(row)
    point = sheet.decimal_mark()
    return Export(NAME, sheet, rows, columns, _HOW, _HOW_TO_ADD, decimal_mark=point, quote_all=True)


def _time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def _receipt(item: Item) -> re.Match[str] | None:
    """Read the student's name and username from the first line of an attempt's receipt."""
    first_line, *_ = decode_file(peek(item)).strip().splitlines() or [""]
    return _RECEIPT.fullmatch(first_line[:1000].strip())


def _usernames(
    heads: Collection[str], assignments: Collection[str], known: Collection[str | None]
) -> dict[str, str]:
    """Find the username in each `{assignment}_{username}`, where both may hold underscores.

    If neither part is known, the assignment is what all of them begin with.
    """
    shared = os.path.commonprefix(list(heads)).rfind("_") + 1  # noqa: RUF071
    usernames = {}
    for head in heads:
        cuts = [underscore.end() for underscore in re.finditer("_", head)]
        fitting = (cut for cut in cuts if head[:cut] in assignments or head[cut:] in known)
        usernames[head] = head[next(fitting, shared) :]
    return usernames


def _column(place: int, heading: re.Match[str]) -> GradeColumn:
    """Read a heading. One in another language gives no maximum, as it may be a percentage's."""
    if not (points := _POINTS.fullmatch(heading["points"] or "")):
        return GradeColumn(place, heading[0], heading["title"])
    unfit = "" if points["shown"] == "Score" else _AS_SCORE
    return GradeColumn(place, heading[0], heading["title"], maximum_in(points["maximum"]), unfit)
