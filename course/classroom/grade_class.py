"""Grade a class from end to end: who is in it, their runs, their standings, and the outputs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from course.classroom import history, questions
from course.classroom.formats import Roll
from course.classroom.kept import latest_work
from course.classroom.outputs import OutputFolder, write_import, write_reports
from course.classroom.reports.staff import tally
from course.classroom.request import Inputs, Request
from course.classroom.runs import Runner
from course.classroom.standings import ClassResult
from course.classroom.store import Store
from course.lms.adjustments import adjust, read_adjustments
from course.lms.gradebook import is_excused
from course.lms.imports import Age, Import
from course.lms.roster import open_roster
from course.lms.students import Answer, Student, check_fit, enrol, index_of, label
from course.lms.submission import Submission
from dealer.answers.solved import solved_answers
from dealer.built_ins import Progress
from dealer.examiner import Examiner
from dealer.faults import InputError
from protocol.text import count, listed, quote

Playing = Callable[[str, int, Callable[[], int]], AbstractContextManager[None]]
"""Entered while the class plays, with its layout, its size and a count of those who are done."""


class Outcome(NamedTuple):
    """The results, and what to say about this one command, which no output file holds."""

    results: ClassResult
    paragraphs: list[list[str]]
    errors: list[str]


def grade_class(request: Request, playing: Playing, progress: Progress) -> Outcome:
    """Grade a class, or raise Unanswered before any result is written."""
    with Store(request.out).locked() as store:
        inputs, before, folder = Inputs(request, store), store.roll(), OutputFolder(store)
        book, lab, seed = inputs.book, inputs.lab, inputs.settings.seed
        with open_roster(request.path, request.out, book.export if book else None) as roster:
            inputs.settle_column(roster.assignments)
            work = latest_work(roster.submissions, before.work, request, store)
            students, unread = _students(list(work), inputs)
            runner = Runner(inputs, work, _to_regrade(students, request))
            answers = solved_answers(lab.rules, progress)

            # All that was given is good, so the folder may change from here on.
            with folder.attempt("saved/last"):
                store.save_roll(before)  # An old folder's is made from what will now be replaced.
            inputs.remember()
            folder.withdraw_imports()
            works = list(dict.fromkeys(each.work for each in students if each.work))
            with playing(roster.layout, len(works), lambda: len(runner.runs)):
                runner.play(works)

        results = ClassResult(
            title=inputs.title,
            layout=roster.layout,
            seed=seed,
            lab=lab,
            scheme=Examiner(lab, progress=progress).scheme(seed),
            answers=answers,
            ignored=[name for name in roster.ignored if not inputs.has_file(name)],
            warnings=[*roster.notes, *unread, *_warnings(inputs, runner, students)],
        )
        results.rank(students, runner.runs, history.entries_of(students, before))

        age = history.age_of_export(inputs, before)
        asked = [*questions.about_owners(students), *questions.about_adjustments(results.standings)]
        if not request.on_time:
            asked += questions.about_lateness(results, age)
        upload = _import(results, inputs, before, age, asked)
        if asked:
            raise questions.Unanswered(asked)

        write_reports(folder, results)
        uploads = write_import(folder, results, upload) if upload else []
        # What an import that could not be written would have changed is still to be imported.
        if not (upload and upload.files().keys() & folder.failures):
            with folder.attempt("saved/last"):
                store.save_roll(history.next_roll(before, results, inputs, work.values()))
        changes = history.changes_since(before, results)
        folder.close(changes)
    changed = ["Changed since the last run:", *(f"  {line}" for line in changes)] if changes else []
    notes = [*inputs.notes, *_notes(results, runner, folder)]
    return Outcome(results, [changed, notes, uploads], list(_errors(results, folder)))


def _students(work: list[Submission], inputs: Inputs) -> tuple[list[Student], list[str]]:
    """List everyone who gets a row, with their adjustments, and any warnings about those."""
    request, book = inputs.request, inputs.book
    if due := inputs.lab.due:
        for each in work:
            each.hold_to(due)
    students, warnings = enrol(work, book.export if book else None), list[str]()
    if path := inputs.options.get("adjust"):
        adjustments, warnings = read_adjustments(inputs.files["adjust"], Path(path))
        students = adjust(students, adjustments, request.path)
    if book:
        check_fit(students, book.export)
        for student in students:
            if student.row and is_excused(student.row.line.cell(book.column.place)):
                student.left_out = "excused from the work, or not assigned it"
    label(students)
    index = index_of(students)
    answers: dict[str, Answer] = dict.fromkeys(request.replace, "replace")
    answers |= dict.fromkeys(request.keep, "keep")
    for_all = answers.pop("all", None)
    for student in students:
        student.answer = for_all
    for name, answer in answers.items():
        index.one(name, f"--{answer}", lambda each: each.row).answer = answer
    return students, warnings


def _to_regrade(students: Sequence[Student], request: Request) -> set[Submission]:
    index, found = index_of(students), set()
    for name in request.regrade:
        if not (work := index.one(name, "--regrade").work):
            raise InputError(f"--regrade: {quote(name)} has no work to play")
        if work.run_only:
            raise InputError(f"--regrade: give the download with the work of {quote(name)}")
        found.add(work)
    return found


def _import(
    results: ClassResult, inputs: Inputs, before: Roll, age: Age, asked: list[str]
) -> Import | None:
    """Decide what the import holds, if there is a gradebook, and add its questions to `asked`."""
    if not (book := inputs.book):
        return None
    if not (maximum := book.column.maximum or inputs.options.get("out_of") or before.out_of):
        asked.append(
            f"How many points is {quote(book.column.title)} worth? {book.export.sheet.name}"
            " does not say. See that the column shows points, and give --out-of POINTS."
        )
        return None
    book = replace(book, column=book.column._replace(maximum=maximum))
    top = results.scheme.scale[-1][1]
    upload = Import(book, age, maximum / top if top > 0 else 1)
    for each in results.standings:
        if each.student.row:
            each.written = upload.add(each.student, each.grade, each.bonus, each.written)
    asked += upload.questions()
    return upload


def _warnings(inputs: Inputs, runner: Runner, students: Sequence[Student]) -> Iterator[str]:
    started = {Path(run.sources.entry).name.casefold() for run in runner.runs.values()}
    entries = inputs.options.get("entry", ())
    if unused := [name for name in entries if Path(name).name.casefold() not in started]:
        yield f"--entry {listed(unused, 50)} chose nobody's player."
    graded = [each for each in students if each.work]
    if left_out := [f"{each.label} ({each.left_out})" for each in graded if each.left_out]:
        yield f"Graded, but left out of the import: {listed(left_out, 50)}."


def _notes(results: ClassResult, runner: Runner, folder: OutputFolder) -> Iterator[str]:
    """Say what was kept, what was played again, and how the class did."""
    for why, names in folder.kept.items():
        yield f"Kept in {folder.previous}, as {why}: {listed(names)}."
    if kept := sorted(work.name for work in runner.runs if work.is_kept):
        pieces = count(len(kept), "submission")
        yield f"Kept from earlier downloads, {pieces}: {listed(kept)}. --drop forgets one."
    if runner.damaged:
        yield f"Played again, as their saved runs were damaged: {listed(sorted(runner.damaged))}."
    reused = sum(run.reused for run in runner.runs.values())
    yield f"{tally(results)}. {reused:,} taken from saved runs. Results are in {folder.out}."


def _errors(results: ClassResult, folder: OutputFolder) -> Iterator[str]:
    """Say what was left undone, and so makes the command exit with 2."""
    ungraded = [each for each in results.standings if each.absence == "ungraded"]
    if names := [each.label for each in ungraded if each.grade is None]:
        yield (
            f"{count(len(names), 'student')} could not be graded, and the fault is not known to"
            f" be theirs: {listed(names)}. Mend the cause that each row gives and run the same"
            " command again, or give them a Grade in --adjust."
        )
    if files := [f"{folder.out / name} ({why})" for name, why in folder.failures.items()]:
        yield (
            f"these could not be written, and are out of date: {listed(files)}. The other files"
            " were written. Close any program that has one open, or make room on the disk, and run"
            " the same command again."
        )
