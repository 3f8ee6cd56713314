"""Which files a graded class gives: for the LMS, for staff and for each student."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from course.classroom.folder import OutputFolder
from course.classroom.reports import as_csv, as_json, feedback, staff
from course.classroom.request import GRADEBOOK
from course.classroom.results import ClassResult, Standing
from course.classroom.runs import Run
from course.lms import canvas, moodle
from course.lms.gradebook import Gradebook
from course.lms.people import Person
from course.lms.roster import Roster
from course.lms.spreadsheet import Export, number
from course.lms.students import Student, moodle_recipients
from course.lms.submission import Submission
from dealer.lab.scheme import LAB
from dealer.lab.settings import Lab
from protocol.text import listed, quote

CANVAS_CSV = "canvas.csv"

_FEEDBACK_VIEWS = {"txt": feedback.as_plain_text, "html": feedback.as_page}


def lms_imports(
    standings: Mapping[Student, Standing],
    book: Gradebook | None,
    roster: Roster,
    lab: Lab,
    title: str,
) -> tuple[dict[str, bytes], list[str]]:
    """The grade files that go back into the LMS, and what to know before importing them."""
    files, warnings = {}, []
    graded = {student: each for student, each in standings.items() if each.grade is not None}
    if book:
        files[GRADEBOOK], notes = book.import_file(
            {student.row: each.grade or 0 for student, each in graded.items() if student.row},
            {student.row: each.bonus for student, each in graded.items() if student.row},
        )
        notes += _gradebook_warnings(standings, book, lab)
        warnings += [*book.export.sheet.warnings, *(f"{GRADEBOOK}: {note}" for note in notes)]
        if book.export.is_worksheet:
            warnings += _moodle_feedback(standings, book.export)[1]
    if any(work.lms == canvas.NAME and work.id for work in roster.submissions):
        unexcused = [
            each
            for student, each in graded.items()
            if not (book and student.row and book.is_excused(student.row))
        ]
        files[CANVAS_CSV] = as_csv.canvas_csv(unexcused, title)
        if not book and (lost := [each.label for each in standings.values() if not each.canvas_id]):
            warnings.append(
                f"{CANVAS_CSV} leaves out work that has no Canvas id: {listed(lost)}."
                " --gradebook matches it by name."
            )
    return files, warnings


def import_notes(book: Gradebook | None, results: ClassResult) -> list[str]:
    """Which file to import, how, and what that will change."""
    if not book:
        if not any(each.canvas_id for each in results.standings):
            return []
        return [
            f"{CANVAS_CSV} can be imported into Canvas, where it replaces these students' grades"
            f" in {quote(results.title)}, even of those who are excused. --assignment names"
            " another column, and --gradebook is safer."
        ]
    export = book.export
    holds = f"{GRADEBOOK} is for {export.lms}, with the grades in {quote(book.column.title)}."
    if any(each.bonus for each in results.standings):
        if book.bonus_column:
            holds += f" The bonuses are in {quote(book.bonus_column.title)}."
        else:
            holds += " It has no column for the bonuses, which are in grades.csv."
    return [
        holds,
        *(f"  {step}" for step in export.import_steps),
        f"If you changed one of these grades in {export.lms} after you exported"
        f" {export.sheet.name}, the import undoes that. Give a fresh export to see which.",
    ]


def _gradebook_warnings(
    standings: Mapping[Student, Standing], book: Gradebook, lab: Lab
) -> list[str]:
    found = []
    top = (lab.scale or LAB.scale)[-1][1]
    if (maximum := book.column.maximum) and maximum > top:
        found.append(
            f"The column is out of {maximum:g}, but the scale ends at {top:g}."
            " --scale changes that."
        )
    kept = [
        f"{each.label} ({cell})"
        for student, each in standings.items()
        if student.row and each.grade is None
        if number(cell := student.row.line.cell(book.column.place)) is not None
    ]
    if kept:
        found.append(f"These got no grade here, and keep the one that they had: {listed(kept)}.")
    if unmatched := [each for student, each in standings.items() if not student.row]:
        winners = " Some of it takes a bonus place." if any(e.bonus for e in unmatched) else ""
        found.append(
            "It leaves out work that was matched to no student:"
            f" {listed([each.label for each in unmatched])}.{winners} In --adjust, say whose it is"
            " with Same as, or give it Bonus no."
        )
    return found


def _moodle_feedback(
    standings: Mapping[Student, Standing], worksheet: Export
) -> tuple[dict[Person, Student], list[str]]:
    """Whose feedback goes to each participant or group, and warnings on those who get none."""
    readers = defaultdict(list)
    for student, recipient in moodle_recipients(standings, worksheet).items():
        readers[recipient].append(student)
    told, no_id, private = {}, [], []
    for recipient, students in readers.items():
        team = [standings[each] for each in students]
        waiting = [each.label for each in team if not each.absence or each.grade is not None]
        personal = {
            (student.work, each.grade, each.bonus, each.adjustments, each.comment)
            for student, each in zip(students, team, strict=True)
        }
        if not recipient:
            no_id += waiting
        elif len(personal) > 1:
            private += waiting
        elif waiting:
            told[recipient] = students[0]
    reasons = {
        "Moodle takes it by group, and the download has no id for theirs": no_id,
        "a whole group sees the same files, and their adjustments differ": private,
    }
    return told, [
        f"{moodle.FEEDBACK_ZIP} has no feedback for {listed(names)}, as {why}. Send them their"
        " own, from feedback/."
        for why, names in reasons.items()
        if names
    ]


def _moodle_zip(
    standings: Mapping[Student, Standing],
    results: ClassResult,
    worksheet: Export,
    pages: Mapping[Student, Mapping[str, str]],
) -> bytes:
    """`pages` are each student's own. A group's are made again, under the group's name."""
    files = {}
    for recipient, student in _moodle_feedback(standings, worksheet)[0].items():
        theirs = pages[student]
        if student.group:
            team = replace(standings[student], name=recipient.name, partners=())
            theirs = {kind: _FEEDBACK_VIEWS[kind](team, results) for kind in theirs}
        files[recipient] = {f"feedback.{kind}": page for kind, page in theirs.items()}
    return moodle.feedback_zip(files)


def write_outputs(
    folder: OutputFolder,
    results: ClassResult,
    standings: Mapping[Student, Standing],
    runs: Mapping[Submission, Run],
    imports: Mapping[str, bytes],
    book: Gradebook | None,
) -> None:
    folder.render_class("results.json", as_json.results_json, results)
    folder.render_class("grades.csv", as_csv.grades_csv, results)
    folder.render_class("report.html", staff.class_page, results)
    for name, content in imports.items():
        folder.write(name, content)
    pages: dict[Student, dict[str, str]] = defaultdict(dict)
    unwritten = dict(runs)
    for student, standing in standings.items():
        for kind, view in _FEEDBACK_VIEWS.items():
            path = feedback.path_of(standing, kind)
            if page := folder.render(path, partial(view, standing, results)):
                pages[student][kind] = page
        # A team's work stands once, or it would be found to be a copy of itself.
        if student.work and (run := unwritten.pop(student.work, None)):
            for name, content in run.sources.flattened().items():
                folder.write(f"sources/{standing.stem}/{name}", content)
    if book and book.export.is_worksheet:
        folder.render(
            moodle.FEEDBACK_ZIP, partial(_moodle_zip, standings, results, book.export, pages)
        )
