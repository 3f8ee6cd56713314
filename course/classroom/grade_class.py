"""Grade a class from end to end: who is in it, their runs, their standings, and the outputs."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from course.classroom import notices
from course.classroom.folder import OutputFolder
from course.classroom.history import ROLL_FILE, last_roll, roll_of, updated_roll
from course.classroom.outputs import import_notes, lms_imports, write_outputs
from course.classroom.request import Inputs, Request
from course.classroom.results import ClassResult
from course.classroom.runs import ClassRuns
from course.classroom.standings import Ranking
from course.classroom.store import Store
from course.lms.adjustments import adjust, read_adjustments
from course.lms.gradebook import Gradebook, read_gradebook
from course.lms.roster import Roster, open_roster
from course.lms.students import Student, check_fit, enrol, index_of
from dealer.built_ins import Progress
from dealer.examiner import Examiner
from dealer.faults import InputError
from dealer.lab.settings import Lab
from dealer.process.interpreters import lacking_packages
from dealer.process.workspace import find_python
from protocol.text import quote

Playing = Callable[[str, int, Callable[[], int]], AbstractContextManager[None]]
"""Entered while the class plays, with its layout, its size and a count of those who are done."""


@dataclass(frozen=True)
class Outcome:
    """The results, and what to say about this run of the command, which no output file holds."""

    results: ClassResult
    reused: int
    """How many runs were taken from their saved moves."""
    changes: list[str]
    """What has changed since the last run into this folder."""
    notes: list[str]
    warnings: list[str]
    errors: list[str]


def grade_class(request: Request, playing: Playing, progress: Progress) -> Outcome:
    with Store(request.out).locked() as store:
        inputs = Inputs(request, store)
        book = _gradebook(inputs)
        with open_roster(request.path, request.out, book.export if book else None) as roster:
            students, warnings = _students(request, inputs, roster, book)
            runner = _runner(request, inputs, store, students)
            inputs.remember()
            examiner = Examiner(inputs.lab, review=True, progress=progress)
            examiner.prepare()
            works = list(dict.fromkeys(each.work for each in students if each.work))
            with playing(roster.layout, len(works), lambda: len(runner.runs)):
                runner.play(works, request.jobs)

        lab, seed, runs = inputs.lab, inputs.settings.seed, runner.runs
        scheme = examiner.scheme(seed)
        ranking = Ranking(students, runs, lab, seed, scheme)
        standings = ranking.standings()
        title = _title(inputs, book)
        imports, import_warnings = lms_imports(standings, book, roster, lab, title)
        results = ClassResult(
            title=title,
            layout=roster.layout,
            seed=seed,
            games=lab.games,
            scheme=scheme,
            late_penalty=lab.late_penalty,
            standings=tuple(standings.values()),
            places=ranking.places,
            provisional=ranking.provisional,
            ignored=tuple(name for name in roster.ignored if not _was_given(name, inputs)),
            warnings=(
                *warnings,
                *notices.without_effect(runner, students),
                *notices.lowered_with_a_bonus(standings.values()),
                *import_warnings,
            ),
        )
        folder, before = OutputFolder(store), last_roll(store)
        write_outputs(folder, results, standings, runs, imports, book)
        now = roll_of(standings, runs, results.scheme, lab)
        changes, roll = updated_roll(before, now)
        with folder.attempt(f"saved/{ROLL_FILE}"):
            store.write(ROLL_FILE, roll)
        folder.close(changes)
        people = (person for each in roster.submissions for person in (each, *each.partners))
        others = store.count_others(each.key for each in (*people, *works))

    return Outcome(
        results,
        sum(run.reused for run in runs.values()),
        changes,
        inputs.notes + import_notes(book, results) + notices.kept_files(folder),
        notices.about_saved_runs(runner.damaged, others, request.path),
        notices.errors(results, folder),
    )


def _gradebook(inputs: Inputs) -> Gradebook | None:
    if not (name := inputs.options.gradebook):
        return None
    named = inputs.options.assignment
    data = inputs.files["gradebook"]
    return read_gradebook(data, Path(name).name, named or inputs.lab.title, insist=bool(named))


def _title(inputs: Inputs, book: Gradebook | None) -> str:
    if book and not book.export.is_worksheet:
        return book.column.title
    return inputs.options.assignment or inputs.lab.title


def _was_given(name: str, inputs: Inputs) -> bool:
    """Whether a loose file in the download is one that an option names."""
    paths = inputs.options.lab, inputs.options.adjust, inputs.options.gradebook
    return any(Path(path).name == name for path in paths if path)


def _students(
    request: Request, inputs: Inputs, roster: Roster, book: Gradebook | None
) -> tuple[list[Student], list[str]]:
    """Everyone who gets a row, with their adjustments, and the warnings on matching them."""
    if due := inputs.lab.due:
        for work in roster.submissions:
            work.hold_to(due)
    students = enrol(roster.submissions, book.export if book else None)
    warnings = list(roster.notes)
    if name := inputs.options.adjust:
        adjustments, unread = read_adjustments(inputs.files["adjust"], Path(name))
        students = adjust(students, adjustments, request.path)
        warnings += unread
    if book:
        check_fit(students, book.export)
    if book and not inputs.options.assignment:
        titles = [inputs.lab.title] if inputs.lab.title != Lab.title else []
        warnings += book.check_column([*titles, *roster.assignments])
    return students, warnings


def _runner(request: Request, inputs: Inputs, store: Store, students: list[Student]) -> ClassRuns:
    settings, directory = inputs.settings, index_of(students)
    regrade = set()
    for name in request.regrade:
        if not (work := directory.one(name, "--regrade").work):
            raise InputError(f"--regrade: {quote(name)} has no work to play")
        regrade.add(work)
    setup = replace(
        request.setup,
        python=settings.python,
        packages=inputs.lab.packages,
        entries=inputs.options.entry or (),
        memory=settings.limit("memory"),
        trusted=False,
        secrets=(request.path.resolve(), request.out.resolve()),
    )
    lacking = lacking_packages(inputs.lab.packages, find_python(settings.python))
    return ClassRuns(store, inputs.lab, settings.seed, setup, regrade, lacking)
