"""Write a class's files: for the LMS, for staff and for each student."""

import json
from collections.abc import Callable

from course.classroom.folder.outputs import OutputFolder
from course.classroom.folder.store import LEDGER, Store
from course.classroom.imports.uploads import Plan, files_of
from course.classroom.reports import as_csv, as_json, feedback, staff
from course.classroom.reports.feedback import Letter
from course.classroom.results.standings import Results
from course.lms.gradebook import Gradebook


def write_upload(
    folder: OutputFolder, store: Store, plan: Plan | None, book: Gradebook | None
) -> None:
    if not (plan and book):
        return
    files = files_of(plan.upload, book.export, store.content_of)
    # The ledger comes first. Points that it did not know of would later pass for a person's.
    store.save(LEDGER, plan.ledger)
    for name, content in files.items():
        folder.write(name, content, is_upload=True)


def write_reports(
    folder: OutputFolder,
    results: Results,
    about: staff.About,
    plan: Plan | None,
    page_of: Callable[[Letter], str],
) -> None:
    folder.write("results.json", json.dumps(as_json.class_to_json(results, about), indent=1) + "\n")
    folder.write("grades.csv", as_csv.grades_csv(results))
    folder.write("report.html", staff.class_page(results, about))
    letters = plan.letters if plan else {}
    with_sources: set[str] = set()
    for each in results.standings:
        letter = letters.get(each.student) or feedback.letter_of(each, results)
        folder.write(feedback.path_of(each, "txt"), letter.text)
        folder.write(feedback.path_of(each, "html"), page_of(letter))
        if with_sources.isdisjoint(each.partners):  # A team would be found to have copied itself.
            with_sources.add(each.label)
            for name, content in each.run.sources.flattened().items():
                folder.write(f"sources/{each.student.stem}/{name}", content)
