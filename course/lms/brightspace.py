"""Brightspace. A download names each attempt `{user}-{folder} - First Last - Sep 24, 2024 926 PM`.

That is a folder, or is followed by ` - {file}`. The user's number is not in the gradebook export,
so students are matched by name.
"""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any

from course.lms.spreadsheet import Export, ExportRow, GradeColumn, Spreadsheet, maximum_in
from course.lms.submission import Download, Submission
from dealer.handin.items import Item

NAME = "Brightspace"

# A group's name is followed by that of the member who handed in. The date's dash may lack a space.
_ATTEMPT = re.compile(
    r"(?P<user>[0-9]+)-[0-9]+ - (?P<name>.+?)(?: - (?:(?! - ).)+)??"
    r" ?- (?P<date>(?:(?!- ).){0,30}?\b20[0-9]{2}\b(?:(?!- ).){0,20}?)(?: ?- (?P<file>.+))?"
)
_CLOCK = re.compile(r"\s([0-9]{1,2})[:_h.]?([0-9]{2})(?:\s?([ap])\.?\s?m\.?)?$", re.IGNORECASE)
_LINE_END = "End-of-Line Indicator"
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(?: <(?:(?P<kind>\w+) MaxPoints:(?P<points>[0-9.,]+))?.*>)?",
    re.IGNORECASE,
)
_NOT_NUMERIC = {"passfail", "selectbox", "formula", "calculated", "text"}
_HOW_TO_ADD = (
    'Tick "Create new grade item when an unrecognized item is referenced". Make {} numeric, with'
    " a maximum that fits every bonus, and then edit it to be a bonus item."
)


def take_work(download: Download) -> list[Submission]:
    attempts: dict[tuple[str, str], dict[str, list[Item]]] = defaultdict(dict)
    for match in download.named(_ATTEMPT):
        attempt = attempts[match["user"], match["name"]].setdefault(match["date"], [])
        attempt += download.take(match.string, match["file"])
    if attempts:
        download.take("index.html")
    works = []
    for (user, name), by_date in attempts.items():
        works.append(work := Submission(f"brightspace/{user}/{name}", name, user, NAME))
        by_time = {time: files for date, files in by_date.items() if (time := _time(date))}
        if len(by_time) == len(by_date):
            work.use_latest(by_time)
        elif len(by_date) == 1:
            (work.items,) = by_date.values()
        else:
            work.doubt = f"cannot tell which attempt is the latest: {'; '.join(by_date)}"
    return works


def read_export(sheet: Spreadsheet) -> Export | None:
    username, org_id = sheet.place("Username"), sheet.place("OrgDefinedId")
    columns = []
    for place, match in sheet.headed(_COLUMN):
        is_numeric = (match["kind"] or "").lower() not in _NOT_NUMERIC
        unfit = "" if is_numeric else "Make a numeric grade item for it, and export again."
        maximum = maximum_in(match["points"] or "")
        columns.append(GradeColumn(place, match[0], match["title"], maximum, unfit))
    end = sheet.place(_LINE_END)
    if (username is None and org_id is None) or (end is None and not columns):
        return None
    first, last, email = map(sheet.place, ("First Name", "Last Name", "Email"))
    rows = []
    for line in sheet.lines:
        own = [line.cell(place).removeprefix("#") for place in (username, org_id)]
        if any(own) and (end is None or line.cell(end)):
            name = f"{line.cell(first)} {line.cell(last)}".strip()
            row = ExportRow.of(line, name, *own, line.cell(email))
            row.import_cells = sheet.cells_by_heading(line, org_id, username)  # It takes no names.
            rows.append(row)
    return Export(
        NAME,
        sheet,
        rows,
        columns,
        'under "Grades", choose "Enter Grades" and then "Import".',
        _HOW_TO_ADD,
        new_heading="{} Points Grade",
        caps=True,
        decimal_mark=sheet.decimal_mark(),
        closing_cells={_LINE_END: "#"},
    )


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
