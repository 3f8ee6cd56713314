"""What `class` says at its end: what has changed, what to upload, and who has no grade yet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from course.classroom.asking.on_downloads import how_to_take_back
from course.classroom.asking.on_imports import as_text
from course.classroom.imports.uploads import Plan
from course.classroom.reports import staff
from course.classroom.results.facts import Download
from course.classroom.results.standings import Results
from course.lms.export import BONUSES, GRADEBOOK
from course.lms.gradebook import Gradebook
from protocol.text import count, listed, quote


def changes(lines: Sequence[str], new_downloads: Sequence[Download]) -> list[str]:
    if not lines:
        return []
    indented = [f"  {line}" for line in lines]
    return ["Changed since the last run:", *indented, *map(how_to_take_back, new_downloads)]


def next_steps(results: Results, plan: Plan | None, book: Gradebook | None) -> list[list[str]]:
    """Write the paragraphs that say what is left for staff to do."""
    uploads = list(_uploads(plan, book)) if plan and book else []
    return [uploads, _without_a_grade(results, book)]


def _uploads(plan: Plan, book: Gradebook) -> Iterator[str]:
    upload = plan.upload
    lms = book.export.lms
    sizes = [f"{GRADEBOOK} has {count(len(upload.grades), 'grade')}"]
    if upload.bonuses:
        sizes.append(f"{BONUSES} has {count(len(upload.bonuses), 'row')}")
    scaled = f" Points are multiplied by {plan.factor:g} to fit." if plan.factor != 1 else ""
    yield f"The import for {quote(book.column.title)} in {lms}: {', and '.join(sizes)}.{scaled}"
    if left := list(map(as_text, plan.left)):
        yield (
            f"It leaves what {lms} holds for these: {listed(left, len(left))}. --replace STUDENT"
            " would import ours."
        )
    if plan.with_0_and_a_bonus:
        yield (
            f"These have your 0 and still win a bonus: {listed(plan.with_0_and_a_bonus)}. To pass"
            " it on to those behind, put no under Bonus in --adjust."
        )
    if plan.has_assumed_feedback:
        yield "The last feedback counts as uploaded. If it was not, give --resend STUDENT."
    if plan.are_bonuses_as_before:
        yield f"{BONUSES} is as it was, and the export lacks its column. Only if you never did so:"
        bonuses_alone = replace(upload, grades={}, feedback=(), late=())
        yield from (f"  - {step}" for step in book.export.steps(bonuses_alone))
        upload = replace(upload, bonuses={})
    steps = book.export.steps(upload)
    if plan.by_hand:
        steps.append(
            "Send these their own files from feedback/, as the upload cannot take all of it to"
            f" them alone: {listed(plan.by_hand, len(plan.by_hand))}."
        )
    if plan.is_as_before:
        yield (
            "This is the same import as last time. If you have uploaded it, do not do so again, as"
            f" it would undo any edits in {lms}. Otherwise:"
        )
    for number, step in enumerate(steps, 1):
        yield f"  {number}. {step}"


def _without_a_grade(results: Results, book: Gradebook | None) -> list[str]:
    """Name everybody whom neither we nor the LMS have a grade for."""
    lines = []
    for each in results.standings:
        row = each.student.row
        has_one_in_the_lms = book and row and book.column.grade_of(row)
        if each.grade is None and not (each.student.left_out or has_one_in_the_lms):
            lines.append(f"  {each.label}: {'; '.join(staff.failure(each))}")
    opening = (
        "These have no grade. An LMS may leave a blank out of a total, which can count as better"
        " than a low grade, so give each a Grade in --adjust or in the LMS:"
    )
    return [opening, *lines] if lines else []
