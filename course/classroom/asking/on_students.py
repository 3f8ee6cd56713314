"""Questions about whose some work is, whether it was late, and whether it counts."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from course.classroom.imports.columns import Answers
from course.classroom.results.roll import RollEntry, decision_of, has_new_work
from course.classroom.results.standings import Results, Standing
from course.classroom.results.students import Student
from course.lms.gradebook import Gradebook
from course.lms.people import describe
from dealer.reports import words
from dealer.score.result import graded
from protocol.text import listed, quote


def about_owners(students: Collection[Student], book: Gradebook | None) -> Iterator[str]:
    """Ask about work that may belong to a student who has a row of their own."""
    unsettled = [each for each in students if not each.is_named_by_staff]
    if not book:
        yield from _about_loose_files(students, unsettled)
        return
    waiting = {each.row for each in students if not each.attempts and each.adjustment.grade is None}
    for each in unsettled:
        candidates = each.match.candidates
        could_be_anybodys = each.left_out and not each.person.lms  # No LMS has named the file.
        is_open = each.match.is_a_rival or candidates & waiting or (waiting and could_be_anybodys)
        if not each.row and is_open:
            rows = listed(sorted(map(describe, candidates))) or "no student"
            yield (
                f"Whose is the work of {describe(each.person)}? It fits {rows}, and is given to"
                f" nobody yet. In --adjust, put the student's id under Student and"
                f" {quote(each.person.key)} under Same as. If it is nobody's, put that alone under"
                " Student."
            )
    in_teams = [each for each in unsettled if each.match.lacks_members and not each.left_out]
    teams = [f"{each.label} (as {each.people[-1].name})" for each in in_teams]
    if teams and waiting:
        yield (
            f"These handed in under a team's name: {listed(teams, len(teams))}. In --adjust, put"
            " each other member under Student, and the one named here under Same as. Put one who"
            " worked alone under Student."
        )


def about_adjustments(
    results: Results, entries: Mapping[Standing, RollEntry], answers: Answers
) -> Iterator[str]:
    """Ask where an adjustment sets aside work that staff have not seen. To edit it answers too."""
    names = []
    for each in results.standings:
        decision = decision_of(each)
        entry = entries.get(each)
        is_new = entry and has_new_work(each, entry) and entry.decision in ("", decision)
        hides_own_work = "Same as" in decision and not (entry and "Same as" in entry.decision)
        if decision and each.newest_run and (is_new or hides_own_work):
            earned = words.points(graded(each.newest_run.result, results.terms.scheme).grade)
            if answers.of(each.student) != "keep":
                names.append(f"{each.label} ({decision}; that work earns {earned or 'no grade'})")
    if names:
        yield (
            f"These have handed in work that an adjustment would set aside: {'; '.join(names)}."
            " Take the adjustment out to grade that work, or give --keep STUDENT."
        )


def about_lateness(results: Results, entries: Mapping[Standing, RollEntry]) -> Iterator[str]:
    """Ask whether work was late, where that decides a penalty or lowers another's bonus."""
    unchanged = {each for each, entry in entries.items() if not has_new_work(each, entry)}
    do_bonuses_fall = any(each.bonus < entries[each].bonus for each in unchanged)
    students = []
    for each in results.standings:
        student = each.student
        adjustment = student.adjustment
        is_unknown = any(a.late is None and not a.has_only_documents for a in student.attempts)
        may_be_penalised = results.terms.lab.late_penalty and adjustment.grade is None
        displaces = (
            do_bonuses_fall and each not in unchanged and each.bonus and not adjustment.bonus
        )
        if is_unknown and not student.left_out and ((may_be_penalised and each.grade) or displaces):
            students.append(student)
    remedy = "In --adjust, put yes under Late for those who were, and give --on-time for the rest."
    if any(attempt.handed_in for each in students for attempt in each.attempts):
        remedy += " Or give the lab file a due date."
    elif any(each.row and each.row.tells_lateness for each in students):
        remedy += " If the download or the export is out of date, a fresh one may do."
    if names := listed([each.label for each in students], 50):
        yield f"The downloads do not tell whether these were late: {names}. {remedy}"


def about_missing_winners(entries: Mapping[Standing, RollEntry], book: Gradebook) -> Iterator[str]:
    """Ask before a bonus passes on only because its winner is not in this export."""
    names = [
        entry.label
        for each, entry in entries.items()
        if entry.bonus and not each.student.row and each.student.adjustment.bonus is None
        if any(person.key.startswith("row/") for person in entry.people)
    ]
    if names:
        yield (
            f"These have a bonus, and are not in {book.export.sheet.name}: {listed(names)}. Export"
            " the whole class. If they have left it, give --drop STUDENT."
        )


def _about_loose_files(students: Collection[Student], unsettled: list[Student]) -> Iterator[str]:
    """Without a gradebook, ask about a file that would give a student a second row."""
    has_lms_names = any(each.person.lms for each in students)
    uses = Counter(each.person.name.casefold() for each in unsettled)
    loose = [
        each.person.key
        for each in unsettled
        if not each.person.lms and (has_lms_names or uses[each.person.name.casefold()] > 1)
    ]
    if loose:
        yield (
            f"Each of these may be from a student who has another row: {listed(loose, 50)}. In"
            " --adjust, put that student under Student and this name under Same as. Put one who has"
            " no other row alone under Student."
        )
