"""What our imports have put into the LMS, and what its exports have shown of that."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from course.classroom.imports.cells import Cell, observed, unobserved
from course.lms.download import checksum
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
    exports: tuple[str, ...] = ()
    """The `points_in` each export that an import has been made from."""
    export_saved_at: float = 0
    """When the file of the latest of those was saved."""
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

        Points that an earlier export showed are believed only of a newer file, and only if they
        are what the LMS should show once the last import is uploaded.
        """
        if points_in(self.book) not in ledger.exports:
            return self.saved_at >= ledger.export_saved_at
        return self.saved_at > ledger.export_saved_at and self._shows_what_is_expected(ledger)

    def is_current(self, ledger: Ledger) -> bool:
        return self.is_called_current or self.is_new(ledger)

    def _shows_what_is_expected(self, ledger: Ledger) -> bool:
        book = self.book
        for row in book.export.rows:
            account = ledger.account(row.lasting_key)
            for column, cell in (book.column, account.grade), (book.bonus_column, account.bonus):
                if column.place is not None and column.grade_of(row) != (
                    cell.pending or cell.shown
                ):
                    return False
        return True


def points_in(book: Gradebook) -> str:
    """Make a checksum of the lab's points in an export, which saving it again does not change."""
    columns = book.column, book.bonus_column
    cells = {row.lasting_key: [each.grade_of(row) for each in columns] for row in book.export.rows}
    return checksum(ascii(sorted(each for each in cells.items() if any(each[1]))).encode())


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
    # What the export cannot show is taken to have been uploaded along with the grades.
    has_the_rest = given.is_new(ledger) and has_grades is not False

    accounts = dict(ledger.accounts)
    for key in rows:
        before = ledger.account(key)
        if book.shows_bonuses:
            bonus = observed(before.bonus, bonuses[key], is_uploaded=bool(has_bonuses))
        else:
            bonus = unobserved(before.bonus, may_be_uploaded=has_the_rest)
        is_sent = has_the_rest and before.feedback_pending
        accounts[key] = Account(
            grade=observed(before.grade, grades[key], is_uploaded=bool(has_grades)),
            bonus=bonus,
            feedback_sent=before.feedback_pending if is_sent else before.feedback_sent,
            feedback_pending="" if is_sent else before.feedback_pending,
        )
    exports = tuple(dict.fromkeys([*ledger.exports, points_in(book)]))
    return replace(ledger, exports=exports, export_saved_at=given.saved_at, accounts=accounts)


def _shows_upload(cells: Mapping[str, Cell], shown: Mapping[str, str]) -> bool | None:
    """Tell whether the last import of a column was uploaded. It is None if that had no rows."""
    pending = {key: cell for key, cell in cells.items() if cell.pending}
    if not pending:
        return None
    is_any_shown = any(shown[key] == cell.pending for key, cell in pending.items())
    return is_any_shown or all(shown[key] != cell.shown for key, cell in pending.items())
