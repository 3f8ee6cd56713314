"""One `class` command as two pure steps, between which the work is played.

`take_in` adds what the command gives to the folder's facts, and lists the class. `conclude` turns
the results into what is written, or into questions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from course.classroom.asking import Unanswered, on_downloads, on_imports, on_students
from course.classroom.imports.cells import Answer
from course.classroom.imports.columns import Answers
from course.classroom.imports.ledger import GivenExport, Ledger
from course.classroom.imports.uploads import Plan, plan_upload
from course.classroom.reports.feedback import Letter
from course.classroom.results import facts as changing
from course.classroom.results.adjustments import Adjustment
from course.classroom.results.facts import Download, Facts
from course.classroom.results.roll import Roll, changes_since, entries_of, roll_of
from course.classroom.results.standings import Results
from course.classroom.results.students import Student, enrol, index_of
from course.lms.download import ReadFile
from dealer.faults import InputError
from dealer.lab.settings import Lab
from protocol.text import listed, quote

_EVERYBODY = "all"


@dataclass(frozen=True, kw_only=True)
class Replies:
    """The options that hold for one command only, each under its own name."""

    take_back: tuple[str, ...] = ()
    accept: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    on_time: bool = False
    keep: tuple[str, ...] = ()
    replace: tuple[str, ...] = ()
    resend: tuple[str, ...] = ()
    regrade: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Given:
    """What one command is given, or remembers."""

    download: Download | None
    export: GivenExport | None
    lab: Lab
    adjustments: Sequence[Adjustment]
    replies: Replies


@dataclass(frozen=True, kw_only=True)
class Intake:
    facts: Facts
    questions: tuple[str, ...] = ()
    """About the downloads. If there are any, the class is not listed yet."""
    students: Sequence[Student] = ()
    answers: Answers = field(default_factory=Answers)
    resend: frozenset[Student] = frozenset()
    regrade: frozenset[Student] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Conclusion:
    plan: Plan | None
    """None without a gradebook."""
    roll: Roll
    changes: list[str]
    new_downloads: list[Download]
    """Those that the last results did not have."""


def take_in(facts: Facts, given: Given, read: ReadFile) -> Intake:
    """Raise InputError if what is given cannot be used. The facts are then as they were."""
    replies = given.replies
    export = given.export
    book = export.book if export else None
    facts = changing.taking_back(facts, replies.take_back)
    known = facts.downloads_given
    if given.download:
        facts = changing.with_download(facts, given.download)
    if not facts.downloads:
        raise InputError("the folder would hold no download. Give one as PATH.")
    facts = changing.accepting(facts, replies.accept)
    if export:
        facts = _with_export(facts, export, read)
    else:
        facts = changing.with_readings(facts, read, None, "")

    # All else rests on the downloads, and playing a wrong one would take minutes.
    if questions := tuple(on_downloads.about_downloads(facts)):
        return Intake(facts=facts, questions=questions)

    students = enrol(facts, given.lab.due, book, given.adjustments)
    if replies.drop:
        dropped = [index_of(students).one(name, "--drop") for name in replies.drop]
        facts = changing.dropping(facts, (p.key for each in dropped for p in each.people))
    if replies.on_time:
        graded = [each for each in students if not each.left_out]
        unknown = [a for each in graded for a in each.attempts if a.late is None]
        facts = changing.calling_on_time(facts, unknown)
    if replies.drop or replies.on_time:
        students = enrol(facts, given.lab.due, book, given.adjustments)
    if export:
        _check_fit(students, export, facts.downloads[-1] if facts.downloads_given > known else None)
    return Intake(
        facts=facts,
        students=students,
        answers=_answers(students, replies),
        resend=frozenset(_named(students, replies.resend, "--resend")),
        regrade=frozenset(_to_regrade(students, replies.regrade)),
    )


def conclude(
    intake: Intake,
    given: Given,
    results: Results,
    roll: Roll,
    ledger: Ledger,
    page_of: Callable[[Letter], str],
) -> Conclusion:
    """Raise Unanswered if staff have anything to settle. `roll` and `ledger` are the last ones."""
    export = given.export
    entries = entries_of(results, roll)
    new = [each for each in intake.facts.downloads if each.number > roll.downloads_given]
    new = new if roll.entries else []
    asked = [
        *on_students.about_owners(intake.students, export.book if export else None),
        *on_downloads.about_lowered_grades(entries, new),
        *on_students.about_adjustments(results, entries, intake.answers),
        *on_students.about_lateness(results, entries),
    ]
    plan = None
    if export:
        asked += on_students.about_missing_winners(entries, export.book)
    if export and not export.book.column.maximum:
        asked.append(on_imports.about_the_maximum(export.book))
    elif export:
        plan = plan_upload(results, export, ledger, intake.answers, intake.resend, page_of)
        asked += on_imports.about_the_import(plan, export.book, new)
    if asked:
        raise Unanswered(asked)
    return Conclusion(
        plan=plan,
        roll=roll_of(results, intake.facts.downloads_given),
        changes=changes_since(roll, results),
        new_downloads=new,
    )


def _with_export(facts: Facts, given: GivenExport, read: ReadFile) -> Facts:
    export = given.book.export
    facts = changing.with_readings(facts, read, export, given.checksum)
    return changing.with_export(facts, export, given.checksum, given.saved_at)


def _check_fit(students: Sequence[Student], given: GivenExport, new: Download | None) -> None:
    """Refuse an export that has nothing to do with the new download, or else with the class."""
    with_work = [each for each in students if each.attempts]
    if new:
        senders = {each.key for attempt in new.reading.attempts for each in attempt.senders}
        with_work = [
            student
            for student in with_work
            if any(each.key in senders for attempt in student.attempts for each in attempt.senders)
        ]
    fits = any(each.row or each.match.candidates or not each.left_out for each in with_work)
    if len(with_work) > 1 and not fits:
        export = given.book.export
        has_no_names = all(row.name == row.id for row in export.rows)
        names = listed([each.person.name for each in with_work], 3)
        raise InputError(
            f"nobody in the download ({names}) is in {export.sheet.name}. "
            + ("Export it with the students' names." if has_no_names else "Are both this lab's?")
            + " If these are teams, list their members under Same as, in --adjust."
        )


def _answers(students: Sequence[Student], replies: Replies) -> Answers:
    by_answer: dict[Answer, tuple[str, ...]] = {"replace": replies.replace, "keep": replies.keep}
    for_all = None
    by_student: dict[Student, Answer] = {}
    for answer, names in by_answer.items():
        for_all = answer if _EVERYBODY in names else for_all
        singly = [name for name in names if name != _EVERYBODY]
        by_student |= dict.fromkeys(_named(students, singly, f"--{answer}"), answer)
    return Answers(for_all=for_all, by_student=by_student)


def _to_regrade(students: Sequence[Student], names: Sequence[str]) -> Sequence[Student]:
    found = _named(students, names, "--regrade")
    for each in found if _EVERYBODY not in names else ():
        if not each.attempts:
            raise InputError(f"--regrade: {quote(each.label)} has no work to play")
        if each.attempts[-1].saved_run and not each.team_adjustment.files:
            raise InputError(f"--regrade: give the download with the work of {quote(each.label)}")
    return found


def _named(students: Sequence[Student], names: Sequence[str], option: str) -> Sequence[Student]:
    if _EVERYBODY in names:
        return students
    index = index_of(students if names else ())
    return [index.one(name, option, lambda each: each.row) for name in names]
