"""What only staff can settle. All of it is asked at once, and each question says what to type."""

from collections.abc import Collection, Mapping, Sequence
from textwrap import fill

from course.classroom.history import RollEntry
from course.classroom.results import Standing
from course.lms.imports import Age
from course.lms.people import describe
from course.lms.spreadsheet import ExportRow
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


def decision_of(student: Student) -> str:
    """Write down those of a student's adjustments that were made for one version of their work."""
    change = student.adjustment
    grade = words.points(change.grade)
    made = {"Grade": grade, "Files": change.files and change.files.name, "Entry": change.entry}
    return ", ".join(f"{heading} {value}" for heading, value in made.items() if value)


def about_owners(students: Sequence[Student]) -> list[str]:
    """Ask about each piece of work that may belong to a student who has none."""
    waiting, questions = _waiting(students), []
    for each in students:
        if each.row or each.adjustment.where:
            continue
        # A file that no LMS has named could be anybody's.
        if each.candidates & waiting or (waiting and each.left_out and not each.person.lms):
            rows = listed(sorted(map(describe, each.candidates))) or "no student"
            questions.append(
                f"Whose is the work of {describe(each.person)}? It fits {rows}, and is given to"
                f" nobody yet. In --adjust, put the student's id under Student and"
                f" {quote(each.person.key)} under Same as. If it is nobody's, put that alone under"
                " Student."
            )
    return questions


def about_teams(students: Sequence[Student]) -> list[str]:
    """Ask who is in a team that names only one member, if the others could be going without."""
    teams = [
        f"{each.label} (as {each.team})"
        for each in students
        if each.team and not each.adjustment.where
    ]
    question = (
        f"These handed in under a team's name: {listed(teams, len(teams))}. In --adjust, put each"
        " other member under Student, and the one named here under Same as. Put one who worked"
        " alone under Student."
    )
    return [question] if teams and _waiting(students) else []


def about_adjustments(
    standings: Mapping[Student, Standing], changed: Mapping[Student, RollEntry]
) -> list[str]:
    """Ask where work has changed under an adjustment. To edit that is an answer too."""
    names = [
        f"{student.label} ({decision}; the run now earns"
        f" {words.points(standings[student].result.grade) or 'no grade'})"
        for student, was in changed.items()
        if (decision := decision_of(student)) and was.decision in ("", decision)
        if student.answer != "keep"
    ]
    question = (
        f"New work has come from these, who have an adjustment: {'; '.join(names)}. Take the"
        " adjustment out to grade the new work as it is, or give --keep STUDENT."
    )
    return [question] if names else []


def about_lateness(
    standings: Mapping[Student, Standing],
    timed: Collection[Student],
    changed: Mapping[Student, RollEntry],
    same: Mapping[Student, RollEntry],
    late_penalty: float,
    age: Age,
) -> list[str]:
    """Ask whether work was late, where that decides a penalty or lowers another's bonus."""
    bonuses_fall = any(standings[each].bonus < was.bonus for each, was in same.items())
    students = []
    for each, standing in standings.items():
        work, change = each.work, each.adjustment
        if not work or each in timed or each.left_out or change.late is not None:
            continue
        # A worksheet that was exported before the work came says nothing about it.
        outdated = each in changed and each.row and each.row.late is False and age != "new"
        penalty = late_penalty and standing.grade and (change.penalty, change.grade) == (None, None)
        displaces = bonuses_fall and each not in same and standing.bonus and not change.bonus
        if (outdated or not work.timed) and (penalty or displaces):
            students.append(each)
    if not students:
        return []
    remedy = "In --adjust, put yes under Late for those who were, and give --on-time for the rest."
    if any(each.work and each.work.handed_in for each in students):
        remedy += " Or give the lab file a due date."
    elif any(each.row and each.row.account_cells for each in students):
        remedy += " Or give a fresh worksheet, in English."
    names = listed([each.label for each in students], 50)
    return [f"The download does not tell whether these were late: {names}. {remedy}"]


def _waiting(students: Sequence[Student]) -> set[ExportRow | None]:
    """Find the rows that have neither work nor a grade from staff."""
    return {each.row for each in students if not each.work and each.adjustment.grade is None}
