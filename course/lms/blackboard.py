"""Blackboard. A download names each file `{assignment}_{username}_attempt_{time}_{file}`.

Each attempt also has a receipt, `..._attempt_{time}.txt`, that begins `Name: Ann Lee (alee)`.
Feedback goes back as HTML, in a column of the import of the grades.
"""

import html
import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from course.lms.download import Attempt, File, ReadFile, Unsorted, checksum, order_of
from course.lms.export import BONUSES, GRADEBOOK, Column, Export, ExportRow, Reader, Upload, as_csv
from course.lms.people import Person, simplified
from course.lms.spreadsheet import Spreadsheet, maximum_in
from protocol.text import decode_file, quote

NAME = "Blackboard"
NUMBERS_ITS_USERS = False

# The word "attempt" is in the course's language.
_FILE = re.compile(
    r"(?P<head>.+?)_(?P<word>[^\W\d_]+)_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:]*: *(?P<name>.+) \((?P<username>[^()]+)\)")
_COLUMN = re.compile(r"(?P<title>.+?) ?(?:\[(?P<points>[^\[\]]*)\] ?)?\|[0-9]+")
_POINTS = re.compile(r"Total Pts: (?P<maximum>.+?)(?: (?P<shown>[A-Za-z].*))?")
_FEEDBACK = "Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"
_FORMAT = "SMART_TEXT"
_SIGNED = re.compile(r"(?s)(?P<text>.*)\(Slackjack (?P<signature>[0-9a-f]{8})\)\s*")
_AS_POINTS = 'In its settings, set "Grade using" to "Points", and download the gradebook again.'
_HOW = 'in the "Gradebook", choose the "Upload Gradebook" icon.'


def take_attempts(unsorted: Unsorted) -> list[Attempt]:
    matches = unsorted.named(_FILE)
    words = {"attempt"} | {match["word"] for match in matches if not match["file"]}
    times = {m: time for m in matches if m["word"] in words and (time := _time(m["time"]))}
    receipts = {m["head"]: who for m in times if not m["file"] and (who := _receipt(m, unsorted))}
    usernames = _usernames({match["head"] for match in times}, receipts, unsorted.ids_from(NAME))
    files: dict[tuple[str, datetime], list[File]] = defaultdict(list)
    for match, time in times.items():
        taken = unsorted.take(match.string, match["file"])
        files[usernames[match["head"]], time] += taken if match["file"] else []
    titles = {head.removesuffix(username).rstrip("_") for head, username in usernames.items()}
    unsorted.titles |= titles - {""}
    names = {each["username"]: each["name"] for each in receipts.values()}
    return [
        Attempt(
            senders=(Person(f"blackboard/{user}", names.get(user, user), user, NAME),),
            files=tuple(theirs),
            order=order_of(time),
            handed_in=time,
        )
        for (user, time), theirs in files.items()
    ]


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
            ids = line.cell(username), line.cell(student_id)
            cells = sheet.cells_by_heading(line, last, first, username, student_id)
            is_staff = is_preview_user(name) or is_preview_user(line.cell(username))
            row = ExportRow.of(line, name, *ids, lms=NAME, import_cells=cells, is_staff=is_staff)
            rows.append(row)
    return BlackboardExport(sheet, rows, columns)


def is_preview_user(name: str) -> bool:
    return name.casefold().endswith("_previewuser")


class BlackboardExport(Export):
    lms = NAME
    imports_feedback_with_grades = True

    def bonus_column(self, title: str) -> Column:
        column = super().bonus_column(title)
        if column.maximum and not column.unfit:  # 8 out of 100 would lower its winner's total.
            return column._replace(unfit='Set its "Maximum points" to 0, and download it again.')
        return column

    def write_points(self, column: Column, amounts: Mapping[ExportRow, str]) -> bytes:
        return self._import([column.heading], {row: [amounts[row]] for row in amounts})

    def write_grades(self, upload: Upload) -> bytes:
        """Write a line for each grade or feedback. Its other cells repeat what the export shows."""
        texts = {each.reader.row: _as_html(each.text) for each in upload.feedback}
        places = list(map(self.sheet.place, _FEEDBACK))
        lines = {}
        for row in dict.fromkeys([*upload.grades, *texts]):
            grade = upload.grades.get(row) or upload.column.grade_of(row)
            notes, notes_format, *feedback = map(row.line.cell, places)
            if row in texts:
                feedback = [texts[row], _FORMAT]
            lines[row] = [grade, notes, notes_format, *feedback]
        return self._import([upload.column.heading, *_FEEDBACK], lines)

    def feedback_addresses(self, readers: Sequence[Reader]) -> list[str | None]:
        """Leave out those to whom staff may have written, since an import replaces feedback."""
        place = self.sheet.place("Feedback to Learner")
        return [
            reader.row.key
            if not reader.has_a_grade_from_staff and _is_ours_or_empty(reader.row.line.cell(place))
            else None
            for reader in readers
        ]

    def write_feedback(self, upload: Upload, read: ReadFile) -> dict[str, bytes]:
        return {}  # It is in the import of the grades.

    def steps(self, upload: Upload) -> list[str]:
        steps = []
        if upload.grades or upload.feedback:
            steps.append(
                f"Upload {GRADEBOOK}, which holds the feedback too: {_HOW} Students may see the"
                " grades at once."
            )
        if upload.bonuses:
            step = f"Upload {BONUSES}: {_HOW}"
            if upload.bonus_column.place is None:
                step += (
                    f" Blackboard makes {quote(upload.bonus_column.title)} worth 100 points. Edit"
                    ' that item: set its "Maximum points" to 0 and its "Grade category" to the one'
                    f" that {quote(upload.column.title)} is in, and see that the overall grade"
                    " includes it."
                )
            steps.append(step)
        return steps

    def _import(self, headings: list[str], cells: Mapping[ExportRow, list[str]]) -> bytes:
        """Write an import. The first of each row's `cells` is its points."""
        mark = self.sheet.decimal_mark()
        lines = [
            [*row.import_cells.values(), amount.replace(".", mark), *rest]
            for row, (amount, *rest) in cells.items()
        ]
        return as_csv([*self.rows[0].import_cells, *headings], lines, quote_all=True)


def _as_html(text: str) -> str:
    """Write feedback on one line. Its signature tells us later that nobody has edited it."""
    signed = f"{text}\n(Slackjack {_signature(text)})"
    return "<pre>" + html.escape(signed).replace("\n", "<br>") + "</pre>"


def _is_ours_or_empty(cell: str) -> bool:
    # We write no picture, recording or link, so one is a person's even if it has no words.
    if re.search(r"(?i)<[^<>]*\b(?:src|href)\s*=", cell):
        return False
    text = html.unescape(re.sub(r"<[^<>]*>", "", cell))
    signed = _SIGNED.fullmatch(text)
    return signed["signature"] == _signature(signed["text"]) if signed else not text.strip()


def _signature(text: str) -> str:
    """Go by letters and digits alone, since Blackboard may lay the text out anew."""
    return checksum(simplified(text).encode())[:8]


def _time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def _receipt(name: re.Match[str], unsorted: Unsorted) -> re.Match[str] | None:
    """Read the student's name and username from the first line of an attempt's receipt."""
    text = decode_file(unsorted.read(unsorted.entries[name.string][0]))
    lines = text.strip().splitlines() or [""]
    who = _RECEIPT.fullmatch(lines[0][:1000].strip())
    return who if who and name["head"].endswith(f"_{who['username']}") else None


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


def _column(place: int, heading: re.Match[str]) -> Column:
    """Read a heading. One in another language gives no maximum, as it may be a percentage's."""
    if not (points := _POINTS.fullmatch(heading["points"] or "")):
        return Column(place, heading[0], heading["title"])
    unfit = "" if points["shown"] in ("Score", None) else _AS_POINTS
    return Column(place, heading[0], heading["title"], maximum_in(points["maximum"]), unfit)
