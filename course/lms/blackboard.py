"""Blackboard. A download names each file `{assignment}_{username}_attempt_{time}_{file}`.

Each attempt also has a receipt, `..._attempt_{time}.txt`, that begins `Name: Ann Lee (alee)`.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from course.lms.spreadsheet import (
    Export,
    GradeColumn,
    NewColumn,
    Spreadsheet,
    export_row,
    maximum_in,
)
from course.lms.submission import Download, Recognized, Submission, files_under, peek, use_latest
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
_NEW_COLUMN = NewColumn(
    'Blackboard creates {} as text. Edit that column: set its primary display to "Score", with 0'
    " points possible."
)


def recognize(download: Download, export: Export | None) -> Recognized:
    matches = [match for name in download if (match := _FILE.fullmatch(name))]
    words = {"attempt"} | {match["word"] for match in matches if not match["file"]}
    attempts: dict[str, dict[datetime, list[Item]]] = defaultdict(dict)
    names, receipts = set(), {}
    for match in matches:
        name, head = match.string, match["head"]
        if match["word"] not in words or not (time := _time(match["time"])):
            continue
        names.add(name)
        files = attempts[head].setdefault(time, [])
        if match["file"]:
            files += files_under(download[name], match["file"])
        elif receipt := _receipt(download[name][0], head):
            receipts[head] = receipt

    known = export.ids_from(NAME) if export else set()
    usernames = _usernames(attempts, {head: each[1] for head, each in receipts.items()}, known)
    submissions: dict[str, Submission] = {}
    merged: dict[str, dict[datetime, list[Item]]] = defaultdict(dict)
    for head, username in usernames.items():
        name = receipts[head][0] if head in receipts else username
        submissions[username] = Submission(f"blackboard/{username}", name, username, NAME)
        merged[username] |= attempts[head]
    for username, submission in submissions.items():
        use_latest(submission, merged[username])
    titles = {head.removesuffix(username).rstrip("_") for head, username in usernames.items()}
    return Recognized(names, list(submissions.values()), assignments=sorted(titles - {""}))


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
            row = export_row(line, name, line.cell(username), line.cell(student_id), lms=NAME)
            row.import_cells = sheet.cells_by_heading(line, last, first, username, student_id)
            rows.append(row)
    how = 'in the Grade Center, choose "Work Offline" and then "Upload".'
    point = sheet.decimal_mark()
    return Export(NAME, sheet, rows, columns, how, _NEW_COLUMN, decimal_mark=point, quote_all=True)


def _time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def _receipt(item: Item, head: str) -> tuple[str, str] | None:
    """The student's name and username, from the first line of an attempt's receipt."""
    first_line, *_ = decode_file(peek(item)).strip().splitlines() or [""]
    match = _RECEIPT.fullmatch(first_line[:1000].strip())
    if match and head.endswith(f"_{match['username']}"):
        return match["name"], match["username"]
    return None


def _usernames(
    heads: Collection[str], receipts: dict[str, str], known: Collection[str]
) -> dict[str, str]:
    """Split each `{assignment}_{username}`, where both may hold underscores."""
    assignments = {head.removesuffix(username) for head, username in receipts.items()}
    shared = os.path.commonprefix(list(heads)).rpartition("_")[0]  # noqa: RUF071
    sure, guessed = dict(receipts), {}
    for head in heads:
        if head in sure:
            continue
        cuts = [place + 1 for place, letter in enumerate(head) if letter == "_"]
        if fits := [cut for cut in cuts if head[:cut] in assignments or head[cut:] in known]:
            sure[head] = head[fits[0] :]
        else:
            guessed[head] = head[len(shared) + 1 :] if shared else head.rpartition("_")[2]
    uses = Counter([*sure.values(), *guessed.values()])
    return sure | {head: name if uses[name] == 1 else head for head, name in guessed.items()}


def _column(place: int, heading: re.Match[str]) -> GradeColumn:
    """In another language we cannot tell points from a percentage, so no maximum is taken."""
    if not (points := _POINTS.fullmatch(heading["points"] or "")):
        return GradeColumn(place, heading[0], heading["title"])
    unfit = "" if points["shown"] == "Score" else _AS_SCORE
    return GradeColumn(place, heading[0], heading["title"], maximum_in(points["maximum"]), unfit)
