"""Which files a graded class gives: for the LMS, for staff and for each student."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from course.classroom.folder import OutputFolder
from course.classroom.reports import as_csv, as_json, feedback, staff
from course.classroom.results import ClassResult, Standing
from course.classroom.runs import Run
from course.lms import moodle
from course.lms.imports import Import
from course.lms.people import Person
from course.lms.spreadsheet import Export
from course.lms.students import Student, moodle_recipients
from course.lms.submission import Submission
from protocol.text import listed

_FEEDBACK_VIEWS = {"txt": feedback.as_plain_text, "html": feedback.as_page}


def write_outputs(
    folder: OutputFolder,
    results: ClassResult,
    standings: Mapping[Student, Standing],
    runs: Mapping[Submission, Run],
) -> None:
    folder.write("results.json", as_json.results_json(results))
    folder.write("grades.csv", as_csv.grades_csv(results))
    folder.write("report.html", staff.class_page(results))
    unwritten = dict(runs)
    for student, standing in standings.items():
        for kind, view in _FEEDBACK_VIEWS.items():
            folder.write(feedback.path_of(standing, kind), view(standing, results))
        # A team's work stands once, or it would be found to be a copy of itself.
        if student.work and (run := unwritten.pop(student.work, None)):
            for name, content in run.sources.flattened().items():
                folder.write(f"sources/{standing.stem}/{name}", content)


def write_import(
    folder: OutputFolder,
    results: ClassResult,
    standings: Mapping[Student, Standing],
    upload: Import,
) -> list[str]:
    """Write the files for the LMS, and say what to do with them."""
    export, steps, said = upload.book.export, upload.steps(), [upload.summary()]
    for name, content in upload.files().items():
        folder.write(name, content)
    if export.is_worksheet:  # After the grades, as Moodle counts feedback as a change to them.
        steps += _write_moodle_feedback(folder, results, standings, export)
    again = f"give a fresh export as --gradebook if you have changed a grade in {export.lms}"
    if upload.age == "remembered":
        said.append(
            f"It holds only what has changed since the last run. Run this again and {again}, or"
            " have not uploaded that run's import."
        )
    elif upload.age == "same":
        said.append(f"{export.sheet.name} is as it was last time. Run this again and {again}.")
    return [*said, *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]


def _write_moodle_feedback(
    folder: OutputFolder,
    results: ClassResult,
    standings: Mapping[Student, Standing],
    worksheet: Export,
) -> list[str]:
    """Write the zip of feedback, and return the steps that take it to the students."""
    readers = defaultdict(list)
    for student, recipient in moodle_recipients(standings, worksheet).items():
        readers[recipient].append(student)
    files: dict[Person, dict[str, str]] = {}
    by_hand = []
    for recipient, students in readers.items():
        team = [standings[each] for each in students]
        waiting = [each.label for each in team if not each.absence or each.grade is not None]
        personal = {
            (student.work, each.grade, each.bonus, each.no_place, each.adjustments, each.comment)
            for student, each in zip(students, team, strict=True)
        }
        if not recipient or len(personal) > 1:
            by_hand += waiting
        elif waiting:
            shown = (
                replace(team[0], name=recipient.name, partners=()) if students[0].group else team[0]
            )
            pages = {
                f"feedback.{kind}": view(shown, results) for kind, view in _FEEDBACK_VIEWS.items()
            }
            files[recipient] = pages
    folder.write(moodle.FEEDBACK_ZIP, moodle.feedback_zip(files))
    steps = [f'Upload {moodle.FEEDBACK_ZIP}: choose "Upload multiple feedback files in a zip".']
    if by_hand:
        steps.append(
            "Send these their own files from feedback/, as Moodle has no id for their group, or"
            f" would show it what is personal: {listed(by_hand, len(by_hand))}."
        )
    return steps
