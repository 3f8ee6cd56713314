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
    receipts = {m["head"]: who for m in files if not m["file"] and (who := _receipt(m, download))}
    usernames = _usernames({match["head"] for match in files}, receipts, download.ids_from(NAME))
    attempts: dict[str, dict[datetime, list[Item]]] = defaultdict(dict)
    for match, time in files.items():
        items = download.take(match.string, match["file"])
        attempt = attempts[usernames[match["head"]]].setdefault(time, [])
        attempt += items if match["file"] else []
    titles = {head.removesuffix(username).rstrip("_") for head, username in usernames.items()}
    download.assignments += sorted(titles - {""})
    names = {each["username"]: each["name"] for each in receipts.values()}
    works = []
    for user, by_time in attempts.items():
        works.append(work := Submission(f"blackboard/{user}", names.get(user, user), user, NAME))
        work.use_latest(by_time)
    return works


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


def _receipt(file: re.Match[str], download: Download) -> re.Match[str] | None:
    """Read the student's name and username from the first line of an attempt's receipt."""
    lines = decode_file(peek(download.entries[file.string][0])).strip().splitlines() or [""]
    who = _RECEIPT.fullmatch(lines[0][:1000].strip())
    return who if who and file["head"].endswith(f"_{who['username']}") else None


def _usernames(
    heads: Collection[str], receipts: dict[str, re.Match[str]], known: Collection[str | None]
) -> dict[str, str]:
    """Find the username in each `{assignment}_{username}`, where both may hold underscores.

    Where no receipt and no `known` username tells, the assignment is what all the heads begin with.
    """
    usernames = {head: who["username"] for head, who in receipts.items()}
    assignments = {head.removesuffix(username) for head, username in usernames.items()}
    shared = os.path.commonprefix(list(heads)).rfind("_") + 1  # noqa: RUF071
    for head in heads:
        cuts = [underscore.end() for underscore in re.finditer("_", head)]
        fitting = (cut for cut in cuts if head[:cut] in assignments or head[cut:] in known)
        usernames.setdefault(head, head[next(fitting, shared) :])
    return usernames


def _column(place: int, heading: re.Match[str]) -> GradeColumn:
    """Read a heading. One in another language gives no maximum, as it may be a percentage's."""
    if not (points := _POINTS.fullmatch(heading["points"] or "")):
        return GradeColumn(place, heading[0], heading["title"])
    unfit = "" if points["shown"] == "Score" else _AS_SCORE
    return GradeColumn(place, heading[0], heading["title"], maximum_in(points["maximum"]), unfit)
