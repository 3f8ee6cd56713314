"""From the results and the ledger to what goes into the LMS, or to what must be asked first."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from course.classroom.imports.cells import Doubt
from course.classroom.imports.columns import Answers, Change, Line, decide_lines
from course.classroom.imports.delivery import deliveries_of
from course.classroom.imports.ledger import Account, GivenExport, Ledger, updated_from
from course.classroom.reports.feedback import Letter, letter_of
from course.classroom.results.standings import Results
from course.classroom.results.students import Student
from course.lms.download import ReadFile
from course.lms.export import BONUSES, GRADEBOOK, Export, Feedback, Upload
from course.lms.gradebook import Gradebook


@dataclass(frozen=True, kw_only=True)
class Plan:
    upload: Upload
    factor: float
    """What turns the scale's points into the column's."""
    ledger: Ledger
    """As it will be once the files are written."""
    letters: Mapping[Student, Letter]
    """The feedback of each student with a row, which states nothing that the LMS overrules."""
    doubts: Mapping[Doubt, Sequence[Change]]
    needs_a_current_export: bool
    is_as_before: bool
    """Whether the import is the last one, and no export has shown if that was uploaded."""
    are_bonuses_as_before: bool
    """Whether they went with grades that are uploaded, into a column that the export lacks."""
    left: Sequence[Change]
    """The cells in which the import leaves something else than our points."""
    with_0_and_a_bonus: Sequence[str]
    has_assumed_feedback: bool
    """Whether feedback now counts as uploaded, although no grade went with it to show that."""
    by_hand: Sequence[str]
    """Those who have new feedback that the upload cannot take to them."""


def plan_upload(
    results: Results,
    given: GivenExport,
    before: Ledger,
    answers: Answers,
    resend: Collection[Student],
    page_of: Callable[[Letter], str],
) -> Plan:
    """Decide the imports and the upload of feedback. The column of grades must have a maximum."""
    book = given.book
    assert book.column.maximum
    top = results.terms.top_grade
    factor = book.column.maximum / top if top > 0 else 1
    ledger = updated_from(before, given)
    lines = decide_lines(results, book, ledger, answers, factor)
    letters = {
        line.standing.student: letter_of(
            line.standing,
            results,
            is_grade_overruled=line.grade.is_overruled,
            is_bonus_overruled=line.bonus.is_overruled or line.has_a_bonus_with_0,
        )
        for line in lines
    }
    deliveries = deliveries_of(lines, letters, book.export, ledger, resend, page_of)
    after = _ledger_after(ledger, lines, deliveries.checksums)
    upload = _upload(book, lines, deliveries.feedback, results.terms.lab.late_penalty)

    changes = [change for line in lines for change in (line.grade, line.bonus)]
    doubts = defaultdict(list)
    for change in changes:
        if change.doubt:
            doubts[change.doubt].append(change)
    has_new_bonuses = any(
        line.bonus.cell.pending and not line.bonus.cell.may_be_uploaded for line in lines
    )
    are_bonuses_as_before = not book.shows_bonuses and not has_new_bonuses
    has_rows = bool(
        upload.grades
        or (upload.bonuses and not are_bonuses_as_before)
        or (upload.feedback and book.export.imports_feedback_with_grades)
    )
    # An export that was used before hides what was uploaded or edited since. That does no harm
    # only if the import stays as it is, and staff did not offer the export as news.
    is_changed = bool(doubts) or _content(after, book) != _content(before, book)
    is_risky = is_changed or (has_rows and not given.is_remembered)
    is_current = given.is_current(before)
    return Plan(
        upload=upload,
        factor=factor,
        ledger=after,
        letters=letters,
        doubts=doubts,
        needs_a_current_export=is_risky and not is_current,
        is_as_before=has_rows and not is_current,
        are_bonuses_as_before=are_bonuses_as_before and bool(upload.bonuses),
        left=[change for change in changes if _is_left(change)],
        with_0_and_a_bonus=[line.standing.label for line in lines if line.has_a_bonus_with_0],
        has_assumed_feedback=_has_assumed_feedback(before, ledger),
        by_hand=deliveries.by_hand,
    )


def files_of(upload: Upload, export: Export, read: ReadFile) -> dict[str, bytes]:
    """Write the files to upload, by name. That of the grades is there even if it has no rows."""
    files = {GRADEBOOK: export.write_grades(upload)}
    if upload.bonuses and (bonuses := export.write_bonuses(upload)):
        files[BONUSES] = bonuses
    if upload.feedback:
        files |= export.write_feedback(upload, read)
    return files


def _is_left(change: Change) -> bool:
    """Leave out a person's points where we have none, and a bonus that no export has shown."""
    is_known = change.cell.shown or not change.is_bonus
    return change.is_overruled and bool(is_known and (change.ours or change.cell.is_ours))


def _has_assumed_feedback(before: Ledger, after: Ledger) -> bool:
    if any(each.grade.pending for each in before.accounts.values()):
        return False
    return any(
        each.feedback_sent != before.account(key).feedback_sent
        for key, each in after.accounts.items()
    )


def _ledger_after(ledger: Ledger, lines: Sequence[Line], feedback: Mapping[Student, str]) -> Ledger:
    # Those who have left the class stay in the ledger, but are in no import.
    accounts = {
        key: Account(
            grade=replace(account.grade, pending=""),
            bonus=replace(account.bonus, pending=""),
            feedback_sent=account.feedback_sent,
        )
        for key, account in ledger.accounts.items()
    }
    for line in lines:
        key = line.row.lasting_key
        accounts[key] = Account(
            grade=line.grade.cell,
            bonus=line.bonus.cell,
            feedback_sent=ledger.account(key).feedback_sent,
            feedback_pending=feedback.get(line.standing.student, ""),
        )
    return replace(ledger, accounts=accounts)


def _upload(
    book: Gradebook, lines: Sequence[Line], feedback: Sequence[Feedback], late_penalty: float
) -> Upload:
    graded = [line for line in lines if line.grade.cell.pending]
    late = [
        line.row
        for line in graded
        if late_penalty and (attempt := line.standing.student.lms_attempt) and attempt.late
    ]
    return Upload(
        column=book.column,
        bonus_column=book.bonus_column,
        grades={line.row: line.grade.cell.pending for line in graded},
        bonuses={line.row: line.bonus.cell.pending for line in lines if line.bonus.cell.pending},
        feedback=feedback,
        late=late,
    )


def _content(ledger: Ledger, book: Gradebook) -> dict[str, tuple[str, ...]]:
    """Sum up what the imports that the ledger describes would do to the LMS's cells."""
    has_feedback = book.export.imports_feedback_with_grades
    rows = {
        key: (each.grade.pending, each.bonus.pending, each.feedback_pending * has_feedback)
        for key, each in ledger.accounts.items()
    }
    return {key: row for key, row in rows.items() if any(row)}
