"""What only staff can settle. All of it is asked at once, and each question says what to type."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from textwrap import fill

from course.classroom.imports.cells import Doubt
from course.classroom.imports.columns import Answers, Change
from course.classroom.imports.uploads import Plan
from course.classroom.results.facts import Download, Facts
from course.classroom.results.history import histories_of
from course.classroom.results.roll import RollEntry, decision_of, has_new_work
from course.classroom.results.standings import Results, Standing
from course.classroom.results.students import Student
from course.lms.download import version_of
from course.lms.gradebook import Gradebook, titles_agree
from course.lms.people import Person, describe
from dealer.reports import words
from dealer.score.result import graded
from protocol.text import count, listed, printable, quote

_ABOUT_CELLS: dict[Doubt, str] = {
    "lower": "The import would lower these: {}. Give --replace STUDENT to import ours, or --keep"
    " STUDENT to leave what the LMS has.",
    "theirs": "These have new work or a new adjustment, but the LMS holds what Slackjack did not"
    " write: {}. Give --replace STUDENT to import ours, or --keep STUDENT to leave what it has.",
    "undone": "The last import was uploaded, but the LMS does not show it for these: {}. Give"
    " --replace STUDENT to import it again, or --keep STUDENT to leave what the LMS has.",
    "lost": "These were given a grade before, and now have none: {}. Give them a Grade or Files in"
    " --adjust, or erase it in the LMS and export again, or give --keep STUDENT to leave it there.",
    "unseen": "Some bonuses have changed, and the export lacks their column, so it cannot show"
    " whether anybody has edited these: {}. Export that column too, if it can be. Otherwise give"
    " --replace STUDENT to import ours, or --keep STUDENT to leave what the LMS has.",
    "zero": "These have won a bonus, but staff have given them 0 in the LMS: {}. Put no under Bonus"
    " in --adjust, and those behind move up. Or give --replace STUDENT to import both of ours.",
    "locked": "The LMS would skip these, whose grades are locked or overridden: {}. Unlock them and"
    " export again, or give --keep STUDENT to leave what it has.",
    "above": "These are above their column's maximum: {}. Lower them in --adjust, or raise the"
    " maximum and export again. If the LMS is set to take more, give --replace STUDENT.",
}


class Unanswered(Exception):
    """The class cannot be graded rightly until staff answer these questions."""

    def __init__(self, questions: Sequence[str]) -> None:
        self.questions = questions
        opening = (
            f"{count(len(questions), 'question')} to answer. Then run the command again, with all"
            " the answers. The download and the finished runs are saved. Until then the results"
            " and the import are not updated."
        )
        numbered = [f"{number}. {each}" for number, each in enumerate(questions, 1)]
        lines = [
            fill(printable(each), words.WIDTH, break_long_words=False, break_on_hyphens=False)
            for each in (opening, *numbered)
        ]
        super().__init__("\n\n".join(lines))


def about_downloads(facts: Facts) -> Iterator[str]:
    """Ask about a download that is of another assignment, out of order, or unclear in its names."""
    trusted = [each for each in facts.downloads if each.is_accepted or each is facts.downloads[0]]
    for each in facts.downloads:
        if each.is_accepted:
            continue
        either = f"Give --take-back {each.number} if it came by mistake, or --accept {each.number}"
        if other := _with_another_assignment(each, trusted):
            yield (
                f"{_capital(each)} is of {_assignment_of(each)}, but {other} is of"
                f" {_assignment_of(other)}. {either} if both are this lab's."
            )
        elif other := _with_other_ids(each, trusted):
            yield (
                f"{_capital(each)} has the students of {other} under other ids, as another"
                f" assignment would. {either} if both are this lab's."
            )
        elif replaced := _replaced_by_older_work(each, facts):
            yield (
                f"{_capital(each)} looks older than one that was given before it, and would bring"
                f" back earlier work of {listed(replaced)}. {either} if its work is the newer."
                " If it is an earlier download of this lab, take the later ones back and give them"
                " again."
            )
        for doubt in each.reading.doubts:
            yield f"{doubt} Otherwise give --accept {each.number}."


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
        remedy += " Or give a fresh download and export, taken together."
    if names := listed([each.label for each in students], 50):
        yield f"The downloads do not tell whether these were late: {names}. {remedy}"


def about_lowered_grades(
    entries: Mapping[Standing, RollEntry], new: Sequence[Download]
) -> Iterator[str]:
    """Ask if new downloads replace most students' work, and lower most of those grades."""
    replaced = {
        each: entry.grade
        for each, entry in entries.items()
        if entry.grade is not None and has_new_work(each, entry)
    }
    lowered = [
        f"{each.label} ({words.points(grade)} -> {words.points(each.grade) or 'none'})"
        for each, grade in replaced.items()
        if each.grade is None or each.grade < grade
    ]
    unsure = [each for each in new if not each.is_accepted]
    graded_before = sum(entry.grade is not None for entry in entries.values())
    is_most_of_the_class = len(replaced) > graded_before / 2
    if unsure and is_most_of_the_class and len(lowered) > max(1, len(replaced) / 2):
        numbers = " or ".join(str(each.number) for each in unsure)
        yield (
            f"Is {' or '.join(map(str, unsure))} of another lab? It lowers {listed(lowered)}. Give"
            f" --take-back {numbers} if it came by mistake, or else --accept {numbers}."
        )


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


def about_the_maximum(book: Gradebook) -> str:
    return (
        f"How many points is {quote(book.column.title)} worth? {book.export.sheet.name} does not"
        " say. See that the column shows points, and give --out-of POINTS."
    )


def about_the_import(plan: Plan, book: Gradebook, new: Sequence[Download]) -> Iterator[str]:
    name = book.export.sheet.name
    if plan.needs_a_current_export:
        yield (
            f"{name} was used before or is older than one that was, so it cannot show what has"
            f" been uploaded or edited in {book.export.lms} since. Export the gradebook again, and"
            " give that as --gradebook. If nothing has been uploaded or edited, give"
            " --export-is-current."
        )
    for doubt, changes in plan.doubts.items():
        question = _ABOUT_CELLS[doubt].format("; ".join(map(as_text, changes)))
        if doubt in ("lower", "lost"):
            question += "".join(f" {how_to_take_back(each)}" for each in new)
        yield question
    if plan.upload.bonuses and book.bonus_column.unfit:
        title = quote(book.bonus_column.title)
        yield f"{title} in {name} cannot take the bonuses as it is. {book.bonus_column.unfit}"


def how_to_take_back(download: Download) -> str:
    return f"If {download} came by mistake, give --take-back {download.number}."


def as_text(change: Change) -> str:
    which = "bonus " if change.is_bonus else ""
    before = change.cell.shown or (change.cell.pending if change.doubt == "unseen" else "")
    return f"{change.label} ({which}{before or 'none'} -> {change.ours or 'none'})"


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


def _with_another_assignment(download: Download, trusted: Sequence[Download]) -> Download | None:
    """Find a trusted download that names the assignment, if none of those agrees with this one."""
    titles = [title for each in trusted for title in each.reading.titles]
    numbers = {number for each in trusted for number in each.reading.numbers}
    own = download.reading
    if titles and not all(any(titles_agree(a, b) for b in titles) for a in own.titles):
        return next(each for each in trusted if each.reading.titles)
    if numbers and not numbers.issuperset(own.numbers):
        return next(each for each in trusted if each.reading.numbers)
    return None


def _with_other_ids(download: Download, trusted: Sequence[Download]) -> Download | None:
    """Find a trusted download with several of the same names, and none of the same ids.

    Moodle's files do not name the assignment, but it numbers the students anew for each.
    """
    own = _senders_from_an_lms(download)
    for other in trusted:
        theirs = _senders_from_an_lms(other)
        names = {(each.lms, each.name) for each in own} & {(each.lms, each.name) for each in theirs}
        if len(names) > 1 and {each.key for each in own}.isdisjoint(each.key for each in theirs):
            return other
    return None


def _senders_from_an_lms(download: Download) -> list[Person]:
    return [each for attempt in download.reading.attempts for each in attempt.senders if each.lms]


def _assignment_of(download: Download) -> str:
    reading = download.reading
    return listed([*map(quote, reading.titles), *(f"assignment {n}" for n in reading.numbers)])


def _replaced_by_older_work(download: Download, facts: Facts) -> list[str]:
    """Name those whose work a download replaces only by coming later, if it looks older.

    A copied folder gets new times, so a folder also looks older if it repeats an earlier download.
    """
    earlier = [each for each in facts.downloads if each.number < download.number]
    version = version_of(download.files)
    is_a_copy = not download.is_zip and any(version_of(each.files) == version for each in earlier)
    newer = {each.number for each in earlier if is_a_copy or each.saved_at > download.saved_at}
    if not newer:
        return []
    return [
        sender.name
        for sender, (*before, last) in histories_of([*earlier, download]).items()
        if last.first == download.number and last.attempt.order is None
        if before and before[-1].first in newer
    ]


def _capital(download: Download) -> str:
    return f"D{str(download)[1:]}"
