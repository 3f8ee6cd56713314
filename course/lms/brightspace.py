"""Brightspace. A download names each attempt `{user}-{folder} - First Last - Sep 24, 2024 926 PM`.

That is a folder, or is followed by ` - {file}`. Some institutions put the student's number before
the name, as a field of its own. `{user}` is not in the gradebook's export, so students are matched
by that number or else by name. Feedback goes back in folders that are named as the attempts were.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from course.archive import zipped
from course.lms.download import Attempt, File, ReadFile, Unsorted, order_of
from course.lms.export import BONUSES, GRADEBOOK, Column, Export, ExportRow, Reader, Upload, as_csv
from course.lms.people import Person, plain_id
from course.lms.spreadsheet import Spreadsheet, maximum_in
from dealer.reports.words import points
from protocol.text import quote

NAME = "Brightspace"
NUMBERS_ITS_USERS = True
FEEDBACK_ZIP = "brightspace-feedback.zip"

# A group's name is followed by that of the member who handed in. The date's dash may lack a space.
_ATTEMPT = re.compile(
    r"(?P<attempt>(?P<user>[0-9]+)-(?P<folder>[0-9]+) - (?P<first>.+?)"
    r"(?: - (?P<second>(?:(?! - ).)+))??"
    r" ?- (?P<date>(?:(?!- ).){0,30}?\b20[0-9]{2}\b(?:(?!- ).){0,20}?))(?: ?- (?P<file>.+))?"
)
_STUDENT_NUMBER = re.compile(r"[A-Za-z]{0,3}[0-9]{5,}[A-Za-z]?")
_CLOCK = re.compile(r"\s([0-9]{1,2})[:_h.]?([0-9]{2})(?:\s?([ap])\.?\s?m\.?)?$", re.IGNORECASE)
_LINE_END = "End-of-Line Indicator"
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(?: <(?:(?P<kind>\w+) MaxPoints:(?P<points>[0-9.,]+))?.*>)?",
    re.IGNORECASE,
)
_NOT_NUMERIC = {"passfail", "selectbox", "formula", "calculated", "text"}
_HOW = 'under "Grades", choose "Enter Grades" and then "Import".'


def take_attempts(unsorted: Unsorted) -> list[Attempt]:
    known = {plain_id(id) for each in unsorted.roster for id in (each.id, *each.aliases) if id}
    files: dict[str, list[File]] = defaultdict(list)
    names: dict[Person, dict[str, re.Match[str]]] = defaultdict(dict)
    for match in unsorted.named(_ATTEMPT):
        files[match["attempt"]] += unsorted.take(match.string, match["file"])
        names[_sender(match, known)][match["attempt"]] = match
        unsorted.numbers.add(match["folder"])
    if names:
        unsorted.take("index.html")
    attempts = []
    for sender, theirs in names.items():
        times = {name: _time(match["date"]) for name, match in theirs.items()}
        doubt = None
        if len(times) > 1 and None in times.values():
            dates = "; ".join(match["date"] for match in theirs.values())
            doubt = f"cannot tell which attempt is the latest: {dates}"
        for name, time in times.items():
            attempt = Attempt(
                senders=(sender,),
                files=tuple(files[name]),
                order=order_of(time) if time else None,
                handed_in=time,
                doubt=doubt,
                feedback_name=name,
            )
            attempts.append(attempt)
    return attempts


def read_export(sheet: Spreadsheet) -> Export | None:
    username, org_id, end = map(sheet.place, ("Username", "OrgDefinedId", _LINE_END))
    columns = []
    for place, match in sheet.headed(_COLUMN):
        is_numeric = (match["kind"] or "").lower() not in _NOT_NUMERIC
        unfit = "" if is_numeric else "Make a numeric grade item for it, and export again."
        maximum = maximum_in(match["points"] or "")
        columns.append(Column(place, match[0], match["title"], maximum, unfit))
    if (username is None and org_id is None) or (end is None and not columns):
        return None
    first, last, email = map(sheet.place, ("First Name", "Last Name", "Email"))
    rows = []
    for line in sheet.lines:
        ids = [line.cell(place).removeprefix("#") for place in (username, org_id)]
        if any(ids) and (end is None or line.cell(end)):
            name = f"{line.cell(first)} {line.cell(last)}".strip()
            cells = sheet.cells_by_heading(line, org_id, username)  # The import takes no names.
            rows.append(ExportRow.of(line, name, *ids, line.cell(email), import_cells=cells))
    return BrightspaceExport(sheet, rows, columns)


class BrightspaceExport(Export):
    lms = NAME
    caps_grades = True

    def bonus_column(self, title: str) -> Column:
        column = super().bonus_column(title)
        return column._replace(heading=f"{title} Points Grade") if column.place is None else column

    def write_points(self, column: Column, amounts: Mapping[ExportRow, str]) -> bytes:
        mark = self.sheet.decimal_mark()
        lines = [
            [*row.import_cells.values(), amount.replace(".", mark), "#"]
            for row, amount in amounts.items()
        ]
        return as_csv([*self.rows[0].import_cells, column.heading, _LINE_END], lines)

    def feedback_addresses(self, readers: Sequence[Reader]) -> list[str | None]:
        return [(each.attempt.feedback_name or None) if each.attempt else None for each in readers]

    def write_feedback(self, upload: Upload, read: ReadFile) -> dict[str, bytes]:
        files = {}
        for each in upload.feedback:
            assert each.reader.attempt
            folder = each.reader.attempt.feedback_name
            files[f"{folder}/feedback.txt"] = each.text.encode()
            files[f"{folder}/feedback.html"] = each.page().encode()
        return {FEEDBACK_ZIP: zipped(files)}

    def steps(self, upload: Upload) -> list[str]:
        steps = []
        # Feedback comes first, so that publishing its drafts, which have no score, undoes no grade.
        if upload.feedback:
            steps.append(
                f"Upload {FEEDBACK_ZIP}: among the assignment's submissions, choose \"Add Feedback"
                ' Files", and leave "Overwrite Duplicate Files" ticked. Then publish the feedback.'
            )
        if upload.grades:
            steps.append(f"Upload {GRADEBOOK}: {_HOW}")
        if upload.bonuses and upload.bonus_column.place is None:
            steps.append(_how_to_make_the_bonus_item(upload))
        if upload.bonuses:
            steps.append(f"Upload {BONUSES}: {_HOW}")
        return steps


def _how_to_make_the_bonus_item(upload: Upload) -> str:
    """With the lab's maximum and weight, a point of the bonus is worth a point of the lab."""
    lab = quote(upload.column.title)
    return (
        f'Under "Manage Grades", make a numeric item {quote(upload.bonus_column.title)} of'
        f' {points(upload.column.maximum)} points, in the category of {lab}. Tick "Bonus" and "Can'
        f' Exceed". In a weighted gradebook, give it the weight of {lab}. To let a total pass 100%,'
        ' tick "Can Exceed" for the category and the final grade too.'
    )


def _sender(name: re.Match[str], known: Collection[str]) -> Person:
    """Read who handed in. The first of two fields is a student's number, or a group's name."""
    user = name["user"]
    first = name["first"]
    if name["second"] and (plain_id(first) in known or _STUDENT_NUMBER.fullmatch(first)):
        return Person(f"brightspace/{user}/{first}", name["second"], user, NAME, (first,))
    return Person(f"brightspace/{user}/{first}", first, user, NAME)


def _time(text: str) -> datetime | None:
    """Read an attempt's time, which has no colon."""
    if not (clock := _CLOCK.search(text)) or not (day := _day(text[: clock.start()])):
        return None
    hour = int(clock[1])
    if clock[3]:
        hour = hour % 12 + 12 * (clock[3].lower() == "p")
    with suppress(ValueError):
        return day.replace(hour=hour, minute=int(clock[2]))
    return None


@cache
def _day(text: str) -> datetime | None:
    """Read a date in any language. Its month must be a word, as 03.04.2026 is two dates."""
    import dateparser

    strictly: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    day: datetime | None = dateparser.parse(text, settings=strictly)
    return day if any(map(str.isalpha, text)) else None
