"""Each student's two cells, of the grade and of the bonus: what we have for them, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from course.classroom.imports.cells import Answer, Basis, Cell, Doubt, decide
from course.classroom.imports.ledger import Ledger
from course.classroom.results.roll import scheme_as_options
from course.classroom.results.standings import Results, Standing
from course.classroom.results.students import Student
from course.lms.download import checksum, version_of
from course.lms.export import Column, ExportRow
from course.lms.gradebook import Gradebook
from dealer.reports.words import points


@dataclass(frozen=True, kw_only=True)
class Answers:
    """What --keep and --replace say in one command."""

    for_all: Answer | None = None
    """This answers what would be asked, and changes no other cell."""
    by_student: Mapping[Student, Answer] = field(default_factory=dict)

    def of(self, student: Student) -> Answer | None:
        return self.by_student.get(student, self.for_all)


@dataclass(frozen=True, kw_only=True)
class Change:
    """Our points for one cell, and what becomes of that cell."""

    label: str
    is_bonus: bool
    ours: str
    cell: Cell
    doubt: Doubt | None = None

    @property
    def is_overruled(self) -> bool:
        """Whether the LMS will go on holding other points than ours."""
        cell = self.cell
        return cell.shown != self.ours and not cell.pending and bool(cell.shown or cell.answer)


@dataclass(frozen=True)
class Line:
    row: ExportRow
    standing: Standing
    grade: Change
    bonus: Change

    @property
    def has_a_bonus_with_0(self) -> bool:
        """Whether staff have given 0 in the LMS to a student who still wins a bonus."""
        is_zeroed = self.grade.is_overruled and self.grade.cell.shown == "0"
        return is_zeroed and bool(self.standing.bonus) and not self.bonus.is_overruled


def decide_lines(
    results: Results, book: Gradebook, ledger: Ledger, answers: Answers, factor: float
) -> list[Line]:
    """Decide the cells of everybody in the export but the staff, in the export's order."""
    standings = {each.student.row: each for each in results.standings if each.student.row}
    rows = sorted((row for row in standings if not row.is_staff), key=lambda row: row.line.number)
    options = scheme_as_options(results.terms)
    scheme = checksum(ascii([options, results.terms.lab.due, factor]).encode())
    cells = {row: ledger.account(row.lasting_key) for row in rows}
    bonuses = {row: _bonus_points(standings[row], cells[row].bonus, book, factor) for row in rows}
    is_any_bonus_new = any(_is_new(bonuses[row], cells[row].bonus) for row in rows)

    lines = []
    for row in rows:
        standing = standings[row]
        ours = "" if standing.grade is None else points(standing.grade * factor)
        grade = Change(label=standing.label, is_bonus=False, ours=ours, cell=cells[row].grade)
        bonus = Change(
            label=standing.label, is_bonus=True, ours=bonuses[row], cell=cells[row].bonus
        )
        # A student whom we failed to run is reported as an error, and has lost nothing yet.
        is_waiting = standing.absence == "ungraded"

        if book.column.excuses(row) or (is_waiting and not ours):
            grade = _left(grade)
        else:
            obstacle = "locked" if row.locked else _above(ours, book.column, book)
            grade = _decided(grade, _basis_of_grade(standing, scheme), obstacle, standing, answers)

        if book.bonus_column.excuses(row) or is_waiting:
            bonus = _left(bonus)
        else:
            obstacle = _obstacle_to_bonus(bonus, grade, book, is_any_bonus_new)
            bonus = _decided(bonus, _basis_of_bonus(standing), obstacle, standing, answers)
        lines.append(Line(row, standing, grade, bonus))
    return lines


def _obstacle_to_bonus(
    bonus: Change, grade: Change, book: Gradebook, is_any_bonus_new: bool
) -> Doubt | None:
    cell = bonus.cell
    if not book.shows_bonuses and (cell.may_be_uploaded or cell.shown):
        # If any bonus changes, the whole file is uploaded again, over what we cannot see.
        return "unseen" if is_any_bonus_new or bonus.ours != cell.pending else None
    if grade.is_overruled and grade.cell.shown == "0" and bonus.ours not in ("", "0"):
        return "zero"
    return _above(bonus.ours, book.bonus_column, book)


def _bonus_points(standing: Standing, cell: Cell, book: Gradebook, factor: float) -> str:
    """Give a bonus in the column's points. Only a student who has lost one gets a 0."""
    if standing.bonus:
        return points(standing.bonus * factor)
    may_hold_one_unseen = cell.written and not book.shows_bonuses
    return "0" if cell.is_ours or may_hold_one_unseen else ""


def _is_new(ours: str, cell: Cell) -> bool:
    is_answered = cell.answer and cell.answer[0] == ours
    return ours not in (cell.pending, cell.shown) and not (is_answered or cell.is_a_persons)


def _above(ours: str, column: Column, book: Gradebook) -> Doubt | None:
    is_above = ours and column.maximum and float(ours) > round(column.maximum, 2)
    return "above" if is_above and book.export.caps_grades else None


def _left(change: Change) -> Change:
    return replace(change, cell=replace(change.cell, pending=""))


def _decided(
    change: Change, basis: Basis, obstacle: Doubt | None, standing: Standing, answers: Answers
) -> Change:
    student = standing.student
    decision = decide(
        change.cell,
        change.ours,
        basis,
        obstacle=obstacle,
        answer=answers.of(student),
        is_forced=answers.by_student.get(student) == "replace",
    )
    return replace(change, cell=decision.cell, doubt=decision.doubt)


def _basis_of_grade(standing: Standing, scheme: str) -> Basis:
    adjustment = standing.student.adjustment
    team = standing.student.team_adjustment
    parts = {
        "Penalty": points(adjustment.penalty or None),
        "Extra": points(adjustment.extra or None),
        "Late": team.late,
        "Entry": team.entry,
        "Files": team.files and version_of(team.files.files),
        "Same as": adjustment.same_as,
    }
    made = [f"{heading} {value}" for heading, value in parts.items() if value not in (None, "")]
    # A run that failed at first and is graded now counts as new work.
    newest = standing.newest_run if standing.grade is not None else None
    return Basis(
        work=newest.fingerprint if newest else "",
        scheme=scheme,
        set_grade=points(adjustment.grade),
        adjustment=", ".join(made),
    )


def _basis_of_bonus(standing: Standing) -> Basis:
    """A bonus moves with others' work, so only losing one's place is an adjustment of it."""
    adjustment = standing.student.adjustment
    is_set_to_0 = standing.grade == 0 and (adjustment.grade == 0 or adjustment.penalty)
    is_called_late = standing.student.team_adjustment.late and standing.late and not standing.place
    is_taken_out = adjustment.bonus is False or is_set_to_0 or is_called_late
    return Basis(adjustment="no place" if is_taken_out and not standing.bonus else "")
