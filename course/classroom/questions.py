"""What only staff can settle. All of it is asked at once, and each question says what to type."""

from collections.abc import Collection, Iterator, Sequence
from textwrap import fill

from course.classroom.standings import ClassResult, Standing
from course.lms.imports import Age
from course.lms.people import describe
from course.lms.students import Student
from dealer.reports import words
from protocol.text import count, listed, printable, quote


class Unanswered(Exception):
    """The class cannot be graded rightly until staff answer these questions."""

    def __init__(self, questions: Sequence[str]) -> None:
        opening = (
            f"{count(len(questions), 'question')} to answer. Then run the command again: the"
            " finished runs are saved. Until then there is no import, and the results are not"
            " updated."
        )
        numbered = [f"{number}. {each}" for number, each in enumerate(questions, 1)]
        lines = [
            fill(printable(each), words.WIDTH, break_long_words=False, break_on_hyphens=False)
            for each in (opening, *numbered)
        ]
        super().__init__("\n\n".join(lines))


def about_owners(students: Collection[Student]) -> Iterator[str]:
    """Ask about work that may belong to a student who has neither work nor a grade from staff."""
    waiting = {each.row for each in students if not each.work and each.adjustment.grade is None}
    unsettled = [each for each in students if not each.adjustment.where]
    for each in unsettled:
        could_be_anybodys = each.left_out and not each.person.lms  # No LMS has named the file.
        if not each.row and (each.candidates & waiting or (waiting and could_be_anybodys)):
            rows = listed(sorted(map(describe, each.candidates))) or "no student"
            yield (
                f"Whose is the work of {describe(each.person)}? It fits {rows}, and is given to"
                f" nobody yet. In --adjust, put the student's id under Student and"
                f" {quote(each.person.key)} under Same as. If it is nobody's, put that alone under"
                " Student."
            )
    teams = [f"{each.label} (as {each.team})" for each in unsettled if each.team]
    if teams and waiting:
        yield (
            f"These handed in under a team's name: {listed(teams, len(teams))}. In --adjust, put"
            " each other member under Student, and the one named here under Same as. Put one who"
            " worked alone under Student."
        )


def about_adjustments(standings: Sequence[Standing]) -> Iterator[str]:
    """Ask where work has changed under an adjustment. To edit that is an answer too."""
    names = []
    for each in standings:
        if each.was and not each.same and each.student.answer != "keep":
            decision, earned = decision_of(each.student), words.points(each.result.grade)
            if decision and each.was.decision in ("", decision):
                names.append(f"{each.label} ({decision}; the run now earns {earned or 'no grade'})")
    if names:
        yield (
            f"New work has come from these, who have an adjustment: {'; '.join(names)}. Take the"
            " adjustment out to grade the new work as it is, or give --keep STUDENT."
        )


def decision_of(student: Student) -> str:
    """Write down those of a student's adjustments that were made for one version of their work."""
    change = student.adjustment
    grade = words.points(change.grade)
    made = {"Grade": grade, "Files": change.files and change.files.name, "Entry": change.entry}
    return ", ".join(f"{heading} {value}" for heading, value in made.items() if value)


def about_lateness(results: ClassResult, age: Age) -> Iterator[str]:
    """Ask whether work was late, where that decides a penalty or lowers another's bonus."""
    bonuses_fall = any(each.same and each.bonus < each.same.bonus for each in results.standings)
    students = []
    for each in results.standings:
        student, same = each.student, each.same
        work, row, change = student.work, student.row, student.adjustment
        if not work or student.left_out or change.late is not None or (same and same.on_time):
            continue
        # A worksheet that was exported before the work came says nothing about it.
        outdated = each.was and not same and row and row.late is False and age != "new"
        is_adjusted = change.penalty is not None or change.grade is not None
        penalty = results.lab.late_penalty and each.grade and not is_adjusted
        displaces = bonuses_fall and not same and each.bonus and not change.bonus
        if (outdated or not work.timed) and (penalty or displaces):
            students.append(student)
    remedy = "In --adjust, put yes under Late for those who were, and give --on-time for the rest."
    if any(each.work and each.work.handed_in for each in students):
        remedy += " Or give the lab file a due date."
    elif any(each.row and each.row.account_cells for each in students):
        remedy += " Or give a fresh worksheet, in English."
    if names := listed([each.label for each in students], 50):
        yield f"The download does not tell whether these were late: {names}. {remedy}"
