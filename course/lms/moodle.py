"""Moodle. A download names each folder or file `{name}_{id}_assignsubmission_file[_{file}]`.

A group's work is repeated for each member as `Group-Full Name_{id}`, or in newer versions stands
once as `Group_{group id}`. Only the grading worksheet tells that from a student's. Feedback files
go back under the same ids. Moodle has two exports: an assignment's worksheet, and the course's.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from course.archive import zipped
from course.lms.download import Attempt, File, ReadFile, Unsorted
from course.lms.export import BONUSES, GRADEBOOK, Column, Export, ExportRow, Reader, Upload, as_csv
from course.lms.people import Person, simplified
from course.lms.spreadsheet import CsvLine, Spreadsheet, maximum_in
from dealer.reports.words import points
from protocol.text import listed, quote

NAME = "Moodle"
NUMBERS_ITS_USERS = True
FEEDBACK_ZIP = "moodle-feedback.zip"

# The default group has no id.
_ENTRY = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"(?P<word>[^0-9]+?) ?(?P<id>[0-9]+)")
_GRADE_ITEM = re.compile(r"(?:[^:]+: )?(?P<title>.+) \(((?P<real>Real)|Percentage|Letter)\)", re.I)
_FULL_NAME = re.compile(r"[^\d ]+ \D+")
_is_email = re.compile(r"[^@\s]+@[^@\s]+").fullmatch
_NO = {"no", "non", "nao", "nee", "nein"}
_HEADINGS = "Identifier", "Full name", "ID number", "Group", "Status", "Grade", "Maximum grade"
_MODIFIED = "Last modified (grade)"
_ACCOUNTS = "Email address", "Username", "ID number"
"""All that the course's import can match a student by, besides an id that no export shows."""
_AS_REAL = 'Export the grades again with "Real" ticked.'


def take_attempts(unsorted: Unsorted) -> list[Attempt]:
    senders: dict[str, Person] = {}
    files: dict[Person, list[File]] = defaultdict(list)
    for match in unsorted.named(_ENTRY):
        key = f"moodle/{match['id'] or match['name']}"
        sender = senders.setdefault(key, Person(key, match["name"], match["id"], NAME))
        files[sender] += unsorted.take(match.string, match["file"])
    attempts = []
    for prefix, members in _teams(files, unsorted).items():
        team = tuple(replace(each, name=each.name.removeprefix(prefix)) for each in members)
        copies = [files.pop(each) for each in members]
        attempts.append(Attempt(senders=team, files=tuple(copies[0])))
    return attempts + [Attempt(senders=(each,), files=tuple(files[each])) for each in files]


def read_export(sheet: Spreadsheet) -> Export | None:
    return _worksheet(sheet) or _course_export(sheet)


@dataclass(frozen=True)
class _MoodleExport(Export):
    account_heading: str
    """Which of _ACCOUNTS every student has in this export, or "" if there is none."""
    accounts: Mapping[ExportRow, str]

    lms = NAME
    caps_grades = True

    def write_bonuses(self, upload: Upload) -> bytes | None:
        if not self.account_heading:
            return None
        lines = [[row.name, self.accounts[row], amount] for row, amount in upload.bonuses.items()]
        return as_csv(["Full name", self.account_heading, upload.bonus_column.heading], lines)

    def feedback_addresses(self, readers: Sequence[Reader]) -> list[str | None]:
        return [each.sender.id if each.sender else None for each in readers]

    def write_feedback(self, upload: Upload, read: ReadFile) -> dict[str, bytes]:
        files = {}
        for each in upload.feedback:
            owner = each.reader.sender or each.reader.row
            # Moodle takes what follows the first underscore for the id.
            name = " ".join(re.findall(r"[^\W_]+", owner.name))[:80] or "Participant"
            folder = f"{name}_{owner.id}_assignsubmission_file_"
            files[f"{folder}/feedback.txt"] = each.text.encode()
            files[f"{folder}/feedback.html"] = each.page().encode()
        return {FEEDBACK_ZIP: zipped(files)}

    def steps(self, upload: Upload) -> list[str]:
        steps = []
        if upload.grades:
            steps.append(f"Upload {GRADEBOOK}: {self._how_to_import_grades(upload.column)}")
        if upload.bonuses:
            steps += self._steps_for_bonuses(upload)
        if upload.feedback:  # It comes last, since Moodle counts feedback as a change to a grade.
            steps.append(
                f'Upload {FEEDBACK_ZIP}: in the assignment, choose "Upload multiple feedback files'
                ' in a zip".'
            )
        return steps

    def _how_to_import_grades(self, column: Column) -> str:
        return self._how_to_import(column)

    def _how_to_import(self, column: Column) -> str:
        return (
            f'under "Grades", choose "Import". Set both "Map from" and "Map to" to'
            f' "{self.account_heading}", and map the last column to {quote(column.title)}.'
        )

    def _steps_for_bonuses(self, upload: Upload) -> list[str]:
        title = quote(upload.bonus_column.title)
        # One grade above the item's maximum would stop the whole import, and no export states it.
        maximum = points(max(upload.column.maximum or 0, *map(float, upload.bonuses.values())))
        if upload.bonus_column.place is None:
            first = (
                f'Unless you have it, add a grade item {title} under "Gradebook setup", with a'
                f" maximum of {maximum}, in the category of the lab. Then edit its settings, and"
                ' tick "Extra credit". Moodle offers that if the category\'s aggregation is'
                ' "Natural".'
            )
        else:
            highest = points(max(map(float, upload.bonuses.values())))
            first = f'See that {title} is "Extra credit", with a maximum of at least {highest}.'
        if self.account_heading:
            return [first, f"Upload {BONUSES}: {self._how_to_import(upload.bonus_column)}"]
        typed = [f"{row.name} {amount}" for row, amount in upload.bonuses.items()]
        by_hand = (
            f"Type these into {title}, since the export has no e-mail address, username or ID"
            f" number for Moodle's import to go by: {listed(typed, len(typed))}."
        )
        return [first, by_hand]


class Worksheet(_MoodleExport):
    """An assignment's grading worksheet. It names neither the assignment nor any other column."""

    def grade_column(self, assignment: str, *, insist: bool) -> Column:
        return self.columns[0]._replace(title=assignment, is_named_by_the_lms=False)

    def bonus_column(self, title: str) -> Column:
        return Column(None, title, title)

    def feedback_addresses(self, readers: Sequence[Reader]) -> list[str | None]:
        """Use a participant's id only where the work is not by groups.

        In a team assignment, a newer Moodle looks up only the ids of groups. A participant's id
        would then reach whichever group has the same number.
        """
        if any(each.sender for each in readers):
            is_by_groups = any(each.is_in_a_group for each in readers)
        else:
            is_by_groups = self.sheet.place("Group") is not None
        if is_by_groups:
            return [
                each.sender.id if each.sender and each.is_in_a_group else None for each in readers
            ]
        return [(each.sender or each.row).id for each in readers]

    def _how_to_import_grades(self, column: Column) -> str:
        return (
            'in the assignment, choose "Upload grading worksheet", and tick "Allow updating records'
            ' that have been modified more recently in Moodle than in the spreadsheet".'
        )


def _teams(files: Mapping[Person, list[File]], unsorted: Unsorted) -> dict[str, list[Person]]:
    """Find the equal copies that are named `Group-Full Name`, and list them under `Group-`."""
    groups = set(map(simplified, unsorted.groups))
    has_worksheet = bool(unsorted.ids_from(NAME))
    by_prefix = defaultdict(list)
    for sender in files:
        for hyphen in re.finditer("-", sender.name):
            prefix = sender.name[: hyphen.end()]
            is_member = simplified(prefix) in groups and simplified(sender.name) not in groups
            if is_member or not has_worksheet:
                by_prefix[prefix].append(sender)
    teams = {}
    taken: set[Person] = set()
    for prefix in sorted(by_prefix, key=len, reverse=True):
        members = by_prefix[prefix]
        are_equal = all(files[each] == files[members[0]] for each in members)
        if len(members) < 2 or not are_equal or not taken.isdisjoint(members):
            continue
        taken.update(members)
        # Team-1 and Team-2 may have the same files, and so may Anne-Marie Lee and Anne-Sophie Wu.
        full_names = all(_FULL_NAME.fullmatch(each.name.removeprefix(prefix)) for each in members)
        given_name = prefix[:-1].isalpha() and not all("-" in each.name for each in files)
        if has_worksheet or (full_names and not given_name):
            teams[prefix] = members
        else:
            unsorted.doubts.append(
                f"{listed([each.name for each in members])} handed in the same files. If they are"
                " one team, give Moodle's grading worksheet as --gradebook."
            )
    return teams


def _worksheet(sheet: Spreadsheet) -> Export | None:
    """Read a grading worksheet. If its headings are not English, find its columns by position."""
    identifier, name, id_number, group, status, grade, maximum = map(sheet.place, _HEADINGS)
    changeable, modified = map(sheet.place, ("Grade can be changed", _MODIFIED))
    groups: Sequence[int] = [] if group is None else [group]
    ids = {
        line: match
        for line in sheet.lines
        if (match := _PARTICIPANT.fullmatch(line.cell(identifier or 0)[:100]))
    }
    headings = "Identifier", _MODIFIED  # Moodle takes these only as it wrote them.
    if identifier is None or grade is None:
        if len({match["word"] for match in ids.values()}) != 1:
            return None
        if not (places := _places_in_any_language(sheet.header, ids)):
            return None
        grade, modified = places
        name = 1 if grade > 2 else None
        status = None
        groups = range(2, grade)
        maximum = grade + 1
        changeable = grade + 2
        headings = sheet.header.cell(0), sheet.header.cell(modified)
    rows = []
    for line, match in ids.items():
        aliases = match[0], line.cell(id_number), *filter(_is_email, line.cells)
        cells = {
            headings[0]: match[0],
            **sheet.cells_by_heading(line, name),
            headings[1]: line.cell(modified) or "-",
        }
        row = ExportRow.of(
            line,
            line.cell(name) or match[0],
            match["id"],
            *aliases,
            lms=NAME,
            import_cells=cells,
            groups=tuple(map(line.cell, groups)),
            locked=simplified(line.cell(changeable)) in _NO,
        )
        rows.append(row if status is None else _with_status(row, line.cell(status)))
    most = next(filter(None, (maximum_in(line.cell(maximum)) for line in ids)), None)
    # Moodle skips a number where it expects a scale's word.
    unfit = "" if sheet.place("Scale") is None else 'Set its grade type to "Point", and export it.'
    column = Column(grade, sheet.header.cell(grade), sheet.header.cell(grade), most, unfit)
    return Worksheet(sheet, rows, [column], *_accounts(sheet, rows, before=grade))


def _places_in_any_language(header: CsvLine, lines: Collection[CsvLine]) -> tuple[int, int] | None:
    """Find the columns of the grade and of `Last modified (grade)`.

    The latter is the last with brackets. The grade is before the maximum, which is the same number
    on every line.
    """
    headings = [unicodedata.normalize("NFKC", each) for each in header.cells]
    modified = max((place for place, each in enumerate(headings) if ")" in each), default=0)
    for place in reversed(range(2, modified)):
        maxima = {line.cell(place) for line in lines}
        if len(maxima) == 1 and maximum_in(maxima.pop()):
            return place - 1, modified
    return None


def _with_status(row: ExportRow, status: str) -> ExportRow:
    words = set(status.lower().split())
    late = "late" in words
    is_draft = bool(words & {"draft", "reopened"})
    caution = f"not submitted for grading: Moodle says {status[:200]}" if is_draft else None
    # Moodle times a draft by its last change, which may be a teacher's, so staff must decide.
    # Where it knows of no submission, the worksheet is older than the work.
    is_unknown = bool(words & {"overdue", "no"}) or (is_draft and late)
    return replace(row, late=None if is_unknown else late, tells_lateness=True, caution=caution)


def _course_export(sheet: Spreadsheet) -> Export | None:
    """Read the export of the whole gradebook, which holds none of the download's ids."""
    first = sheet.place("First name")
    last = sheet.place("Last name", "Surname")
    columns = [
        Column(place, match[0], match["title"], None, "" if match["real"] else _AS_REAL)
        for place, match in sheet.headed(_GRADE_ITEM)
        if not match["title"].lower().endswith(" total")
    ]
    if first is None or last is None or not columns:
        return None
    ids = [sheet.place(each) for each in reversed(_ACCOUNTS)]
    lines = [line for line in sheet.lines if line.cell(first) and line.cell(last)]
    # Moodle's import can give the grade on a line with a blank id to the student above it.
    complete = [place for place in ids if all(line.cell(place) for line in lines)]
    rows = [
        ExportRow.of(
            line,
            f"{line.cell(first)} {line.cell(last)}",
            *map(line.cell, ids),
            import_cells=sheet.cells_by_heading(line, first, last, *complete),
        )
        for line in lines
    ]
    heading, accounts = _accounts(sheet, rows, before=0)
    if not heading:
        unfit = "Moodle's import needs every student's e-mail address, username or ID number."
        columns = [each._replace(unfit=each.unfit or f"{unfit} Export one.") for each in columns]
    return _MoodleExport(sheet, rows, columns, heading, accounts)


def _accounts(
    sheet: Spreadsheet, rows: Sequence[ExportRow], before: int
) -> tuple[str, dict[ExportRow, str]]:
    """Find a column that the course's import can match every student by, and its English heading.

    In another language, a column of e-mail addresses is looked for `before` that place.
    """
    candidates = [(heading, sheet.place(heading)) for heading in _ACCOUNTS]
    for place in range(before):
        if all(_is_email(row.line.cell(place)) for row in rows):
            candidates.append((_ACCOUNTS[0], place))
    for heading, column in candidates:
        accounts = {row: row.line.cell(column) for row in rows}
        if all(accounts.values()) and len(set(accounts.values())) == len(rows):
            return heading, accounts
    return "", {}
