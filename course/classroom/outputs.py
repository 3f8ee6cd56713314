"""Which files a graded class gives: for the LMS, for staff and for each student."""

import json
from collections.abc import Mapping
from functools import partial

from course.classroom.folder import OutputFolder
from course.classroom.reports import as_csv, as_json, feedback, staff
from course.classroom.request import GRADEBOOK
from course.classroom.results import ClassResult, Standing
from course.classroom.runs import Run
from course.lms import moodle
from course.lms.gradebook import Gradebook
from course.lms.roster import Roster
from course.lms.spreadsheet import number
from course.lms.students import Student
from course.lms.submission import Submission
from dealer.grading.lab import Lab
from dealer.grading.scheme import LAB
from protocol.text import listed


def lms_imports(
    standings: Mapping[Student, Standing],
    book: Gradebook | None,
    roster: Roster,
    lab: Lab,
    title: str,
) -> tuple[dict[str, bytes], list[str]]:
    """The files that go back into the LMS, and what to know before importing them."""
    files, warnings = {}, []
    graded = {student: each for student, each in standings.items() if each.grade is not None}
    if book:
        marks = {s.row: (each.grade or 0, each.bonus) for s, each in graded.items() if s.row}
        files[GRADEBOOK], notes = book.filled(marks)
        warnings += [f"{GRADEBOOK}: {note}" for note in notes]
        top = (lab.scale or LAB.scale)[-1][1]
        if (maximum := book.column.maximum) and maximum > top:
            warnings.append(
                f"{GRADEBOOK}: the column is out of {maximum:g}, but the scale ends at"
                f" {top:g}. --scale changes that."
            )
        if kept := [
            f"{each.label} ({cell})"
            for s, each in standings.items()
            if s.row and s not in graded and (cell := s.row.line.cell(book.column.place))
            if number(cell) is not None
        ]:
            warnings.append(
                f"{GRADEBOOK}: These got no grade here, and keep the one that they had:"
                f" {listed(kept)}."
            )
        if out := [each for s, each in standings.items() if not s.row]:
            winners = " Some of it takes a bonus place." * any(each.bonus for each in out)
            warnings.append(
                f"{GRADEBOOK} leaves out work that was matched to no student:"
                f" {listed([each.label for each in out])}.{winners} In --adjust, say whose it is"
                " with Same as, or give it Bonus no."
            )
    if any(work.canvas for work in roster.submissions):
        files["canvas.csv"] = as_csv.canvas_csv(list(graded.values()), title)
        if not book and (lost := [each.label for each in standings.values() if not each.canvas_id]):
            warnings.append(
                f"canvas.csv leaves out work that has no Canvas id: {listed(lost)}."
                " --gradebook matches it by name."
            )
    return files, warnings


def write_outputs(
    folder: OutputFolder,
    results: ClassResult,
    standings: Mapping[Student, Standing],
    runs: Mapping[Submission, Run],
    imports: Mapping[str, bytes],
    book: Gradebook | None,
) -> None:
    folder.render(
        "results.json", lambda: json.dumps(as_json.class_to_json(results), indent=1) + "\n"
    )
    folder.render("grades.csv", partial(as_csv.grades_csv, results))
    folder.render("report.html", partial(staff.class_page, results))
    for name, content in imports.items():
        folder.write(name, content)
    for_moodle, unwritten = {}, dict(runs)
    for student, standing in standings.items():
        pages = {}
        for kind, view in ("txt", feedback.as_plain_text), ("html", feedback.as_page):
            if page := folder.render(
                feedback.path_of(standing, kind), partial(view, standing, results)
            ):
                pages[kind] = page
        if student.row and (not standing.absence or standing.grade is not None):
            for_moodle[student.row] = {f"feedback.{kind}": page for kind, page in pages.items()}
        # A team's work stands once, or it would be found to be a copy of itself.
        if student.work and (run := unwritten.pop(student.work, None)):
            for name, content in run.sources.flattened().items():
                folder.write(f"sources/{standing.stem}/{name}", content)
    if book and book.export.worksheet:
        folder.write("moodle-feedback.zip", moodle.feedback_zip(for_moodle))
