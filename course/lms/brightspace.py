"""Brightspace. A download names each attempt `{user}-{folder} - First Last - Sep 24, 2024 926 PM`.

That is a folder, or is followed by ` - {file}`. The user's number is not in the gradebook export,
so students are matched by name.
"""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from course.lms.people import simplified
from course.lms.spreadsheet import Export, GradeColumn, Spreadsheet, export_row, number
from course.lms.submission import Download, Recognized, Submission, files_under, use_latest
from dealer.handin.items import Item

NAME = "Brightspace"

# A group's name is followed by that of the member who handed in. The date's dash may lack a space.
_ATTEMPT = re.compile(
    r"(?P<user>[0-9]+)-[0-9]+ - (?P<name>.+?)(?: - (?:(?! - ).)+)??"
    r" ?- (?P<date>(?:(?!- ).){0,30}?\b20[0-9]{2}\b(?:(?!- ).){0,20}?)(?: ?- (?P<file>.+))?"
)
_CLOCK = re.compile(r"\s([0-9]{1,2})[:_h.]?([0-9]{2})(?:\s?([ap])\.?\s?m\.?)?$", re.IGNORECASE)
# How the months begin in English, French, Spanish, Portuguese, Dutch and German.
_MONTHS = (
    *("jan ene", "feb fev", "mar mrt maa", "apr avr abr", "may mai mei", "jun juin"),
    *("jul juil", "aug aou ago", "sep set", "oct okt out", "nov", "dec dic dez"),
)
_LINE_END = "End-of-Line Indicator"
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(?: <(?:\w+ MaxPoints:(?P<points>[0-9.,]+))?.*>)?", re.IGNORECASE
)


def recognize(download: Download, export: Export | None) -> Recognized:
    attempts: dict[tuple[str, str], dict[str, list[Item]]] = defaultdict(dict)
    names = set()
    for name, items in download.items():
        if match := _ATTEMPT.fullmatch(name):
            names.add(name)
            files = attempts[match["user"], match["name"]].setdefault(match["date"], [])
            files += files_under(items, match["file"])
    submissions = []
    for (user, name), by_date in attempts.items():
        submission = Submission(f"brightspace/{user}/{name}", name, user, NAME)
        by_time = {time: files for date, files in by_date.items() if (time := _time(date))}
        if len(by_time) == len(by_date):
            use_latest(submission, by_time)
        elif len(by_date) == 1:
            (submission.items,) = by_date.values()
        else:
            submission.doubt = f"cannot tell which attempt is the latest: {'; '.join(by_date)}"
        submissions.append(submission)
    return Recognized(names | {"index.html"} if names else names, submissions)


def read_export(sheet: Spreadsheet) -> Export | None:
    username, org_id = sheet.place("Username"), sheet.place("OrgDefinedId")
    columns = [
        GradeColumn(place, match["title"], number(match["points"] or ""))
        for place, match in sheet.headed(_COLUMN)
    ]
    end = sheet.place(_LINE_END)
    if (username is None and org_id is None) or (end is None and not columns):
        return None
    first, last, email = map(sheet.place, ("First Name", "Last Name", "Email"))
    rows = []
    for line in sheet.lines:
        own = [line.cell(place).removeprefix("#") for place in (username, org_id)]
        if any(own) and (end is None or line.cell(end)):
            name = f"{line.cell(first)} {line.cell(last)}".strip()
            row = export_row(line, name, *own, line.cell(email))
            row.import_cells = sheet.cells_by_heading(line, org_id, username)  # It takes no names.
            rows.append(row)
    return Export(
        NAME,
        sheet,
        rows,
        columns,
        ['Under "Grades", choose "Enter Grades" and then "Import".'],
        decimal_mark=sheet.decimal_mark(),
        closing_cells={_LINE_END: "#"},
    )


def _time(text: str) -> datetime | None:
    """An attempt's time. The month is a word, before or after the day, and there is no colon."""
    if not (clock := _CLOCK.search(text)):
        return None
    hour, date = int(clock[1]), text[: clock.start()]
    if clock[3]:
        hour = hour % 12 + 12 * (clock[3].lower() == "p")
    months = [
        month
        for word in date.split()
        for month, starts in enumerate(_MONTHS, 1)
        if simplified(word).startswith(tuple(starts.split()))
    ]
    with suppress(ValueError):
        (month,), (day, year) = months, sorted(map(int, re.findall("[0-9]+", date)))
        return datetime(year, month, day, hour, int(clock[2]))
    return None
