"""What our imports have put into the LMS, and what its exports have shown of that."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from course.classroom.imports.cells import Cell, observed
from course.lms.gradebook import Gradebook


@dataclass(frozen=True, kw_only=True)
class Account:
    """One student's part of the ledger. Feedback is known by a checksum of its text."""

    grade: Cell = field(default_factory=Cell)
    bonus: Cell = field(default_factory=Cell)
    feedback_sent: str = ""
    feedback_pending: str = ""


@dataclass(frozen=True, kw_only=True)
class Ledger:
    column: str = ""
    """The title of the column of grades that this is about."""
    exports: tuple[str, ...] = ()
    """The checksums of the exports that imports have been made from, with the latest last."""
    export_saved_at: float = 0
    """When the file of that latest export was saved."""
    accounts: Mapping[str, Account] = field(default_factory=dict)
    """By the lasting key of each student's row."""

    def account(self, key: str) -> Account:
        return self.accounts.get(key, Account())


@dataclass(frozen=True, kw_only=True)
class GivenExport:
    """The gradebook's export that a command goes by."""

    book: Gradebook
    checksum: str
    saved_at: float
    is_remembered: bool
    """Whether it comes from an earlier command, as this one has no --gradebook."""
    is_called_current: bool = False
    """Whether staff say that the LMS is still as it shows."""

    def is_new(self, ledger: Ledger) -> bool:
        """Tell whether it was exported after the last import was made.

        An LMS in which nothing has changed exports the same bytes again. We believe that of a newer
        file, unless an import should have changed something.
        """
        if self.checksum not in ledger.exports:
            return True
        is_saved_again = (
            self.checksum == ledger.exports[-1] and self.saved_at > ledger.export_saved_at
        )
        return is_saved_again and not self.is_remembered and not self._should_differ(ledger)

    def is_current(self, ledger: Ledger) -> bool:
        return self.is_called_current or self.is_new(ledger)

    def _should_differ(self, ledger: Ledger) -> bool:
        """Tell whether uploading the last import would have changed an export of this kind."""
        shows_bonuses = not self.book.bonus_column.is_never_exported
        accounts = ledger.accounts.values()
        return any(
            each.grade.pending or (shows_bonuses and each.bonus.pending) for each in accounts
        )


def for_column(ledger: Ledger, book: Gradebook) -> Ledger:
    """Start afresh if the grades now go into another column."""
    column = book.column.title if book.column.is_named_by_the_lms else book.column.heading
    return (
        replace(ledger, column=column) if ledger.column in ("", column) else Ledger(column=column)
    )


def updated_from(ledger: Ledger, given: GivenExport) -> Ledger:
    """Take in what an export shows, if it is current."""
    if not given.is_current(ledger):
        return ledger
    book = given.book
    rows = {row.lasting_key: row for row in book.export.rows}
    grades = {key: book.column.grade_of(row) for key, row in rows.items()}
    bonuses = {key: book.bonus_column.grade_of(row) for key, row in rows.items()}
    has_grades = _shows_upload({key: ledger.account(key).grade for key in rows}, grades)
    has_bonuses = _shows_upload({key: ledger.account(key).bonus for key in rows}, bonuses)
    # No export shows feedback, so it is taken to be uploaded along with the grades.
    has_the_rest = given.is_new(ledger) and has_grades is not False
    if book.bonus_column.is_never_exported:
        has_bonuses = has_the_rest

    accounts = dict(ledger.accounts)
    for key in rows:
        before = ledger.account(key)
        is_sent = has_the_rest and before.feedback_pending
        accounts[key] = Account(
            grade=observed(before.grade, grades[key], is_uploaded=bool(has_grades)),
            bonus=observed(before.bonus, bonuses[key], is_uploaded=bool(has_bonuses)),
            feedback_sent=before.feedback_pending if is_sent else before.feedback_sent,
            feedback_pending="" if is_sent else before.feedback_pending,
        )
    exports = (*(each for each in ledger.exports if each != given.checksum), given.checksum)
    return replace(ledger, exports=exports, export_saved_at=given.saved_at, accounts=accounts)


def _shows_upload(cells: Mapping[str, Cell], shown: Mapping[str, str]) -> bool | None:
    """Tell whether the last import of a column was uploaded. It is None if that had no rows."""
    pending = {key: cell for key, cell in cells.items() if cell.pending}
    if not pending:
        return None
    is_any_shown = any(shown[key] == cell.pending for key, cell in pending.items())
    return is_any_shown or all(shown[key] != cell.shown for key, cell in pending.items())
