"""Which of a student's work gives their grade, and what penalties and adjustments make of it."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from course.classroom.results.run import Run
from course.classroom.results.students import Student
from course.classroom.results.work import Candidate, Work
from dealer.lab.scheme import Scheme
from dealer.reports.words import points
from dealer.score.result import Result, graded


@dataclass(frozen=True)
class Played:
    candidate: Candidate
    run: Run
    result: Result
    """With the grade that it earned."""

    @property
    def team(self) -> Hashable:
        """What is equal for all who handed this work in together."""
        return tuple(each.key for each in self.candidate.attempt.senders), self.run.fingerprint


def played_of(
    candidate: Candidate | None, runs: Mapping[Work, Run], scheme: Scheme
) -> Played | None:
    if not candidate:
        return None
    run = runs[candidate.work]
    return Played(candidate, run, graded(run.result, scheme))


def counting_work(on_time: Played | None, late: Played | None, penalty: float) -> Played | None:
    """Choose the work that gives the grade. Late work has to earn more, after its penalty."""
    if not (on_time and late):
        return on_time or late
    for each in on_time, late:
        if each.run.is_ungraded:  # It is not known which would earn more.
            return each
    if on_time.result.grade is None:
        return late if late.run.fingerprint != on_time.run.fingerprint else on_time
    if late.result.grade is None:
        return on_time
    return late if _less(late.result.grade, penalty) > on_time.result.grade else on_time


def about_attempts(student: Student, counting: Played) -> Iterator[str]:
    """Say which of several attempts counts, unless it is simply the last."""
    attempts = student.attempts
    attempt = counting.candidate.attempt
    if attempt is attempts[-1]:
        return
    which = f", of {attempt.handed_in:%Y-%m-%d %H:%M}," if attempt.handed_in else ""
    why = "no player could be found in a later one"
    if attempts[-1].late and not counting.candidate.is_late:
        why = "what came late would not raise the grade"
    yield f"an earlier attempt{which} counts, as {why}"


def adjusted_grade(
    earned: float | None, student: Student, late_penalty: float
) -> tuple[float | None, list[str]]:
    """Return the grade that counts, and each reason why it is not what the run earned."""
    adjustment = student.adjustment
    grade = earned
    reasons = []
    if adjustment.grade is not None:
        grade = adjustment.grade
        reasons.append(f"grade set to {points(grade)} by staff")
    elif late_penalty and grade is not None:
        reasons.append(f"late penalty of {points(late_penalty)} taken off {points(grade)}")
        grade = _less(grade, late_penalty)
    if grade is None:
        if adjustment.penalty or adjustment.extra:
            reasons.append("there is no grade to take a penalty off or to add points to")
        return None, reasons
    if adjustment.extra:
        reasons.append(f"{points(adjustment.extra)} added to {points(grade)}")
        grade = round(grade + adjustment.extra, 6)
    if adjustment.penalty:
        reasons.append(f"penalty of {points(adjustment.penalty)} taken off {points(grade)}")
        grade = _less(grade, adjustment.penalty)
    return grade, reasons


def _less(grade: float, penalty: float) -> float:
    """Take a penalty off, down to 0. A grade below 0 is not raised by it."""
    return round(max(grade - penalty, min(grade, 0)), 6)


def changes_of_work(student: Student, counting: Played) -> Iterator[str]:
    """Say how staff changed what is run for a student, and when it counts as handed in."""
    decided = student.team_adjustment
    if student.adjustment.same_as:
        yield f"graded on the work of {counting.candidate.attempt.senders[0].name}"
    if decided.files:
        yield "graded on a copy from staff"
    if decided.entry:
        yield f"staff chose {decided.entry} as the player"
    if decided.late is counting.candidate.is_late:
        yield f"staff count the work as {'late' if decided.late else 'on time'}"
