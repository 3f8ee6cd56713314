"""The `class` command from end to end: read what is given, play, and write the results."""

import functools
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass

from course.classroom import asking, closing
from course.classroom.folder.cache import Cache
from course.classroom.folder.outputs import OutputFolder
from course.classroom.folder.receiving import receive
from course.classroom.folder.request import Request, inputs_of
from course.classroom.folder.store import ROLL, Store
from course.classroom.folder.upgrade.whole_folder import upgrade
from course.classroom.folder.writing import write_reports, write_upload
from course.classroom.grading import Intake, conclude
from course.classroom.playing import assembly
from course.classroom.playing.runner import Runner
from course.classroom.playing.solving import Solver
from course.classroom.reports import staff
from course.classroom.results.standings import Results, results_of
from course.classroom.results.students import Student
from course.classroom.results.work import Candidates, Work, candidates_of
from course.classroom.summary import about_of, errors_of, layout_of, notes_on
from course.lms.download import Files
from dealer.built_ins import Progress

Playing = Callable[[str, int, Callable[[], int]], AbstractContextManager[None]]
"""Entered while the class plays, with its layout, its size and a count of those who are done."""


@dataclass(frozen=True)
class Outcome:
    """The results, and what to say about this one command, which no output file holds."""

    results: Results
    about: staff.About
    paragraphs: list[list[str]]
    errors: list[str]


def grade_class(request: Request, playing: Playing, progress: Progress) -> Outcome:
    """Grade a class, or raise Unanswered before any result is written."""
    with Store(request.out).locked() as store:
        upgrade(store)
        inputs = inputs_of(request, store)
        given, intake, warnings = receive(inputs)
        if intake.questions:
            raise asking.Unanswered(intake.questions)
        facts = intake.facts
        book = given.export.book if given.export else None

        cache = Cache(store.folder / "cache")
        solver = Solver(inputs.lab, inputs.settings.seed, cache, progress)
        title = book.column.title if book else inputs.options.assignment or inputs.lab.title
        terms = solver.terms(title)
        candidates = _candidates(intake, store)
        works = list(dict.fromkeys(work for each in candidates.values() for work in each.works))
        runner = Runner(inputs, cache, facts.settled_runs)
        with playing(layout_of(facts), len(works), lambda: len(runner.runs)):
            runner.play(works, _to_regrade(candidates, intake))

        results = results_of(terms, candidates, runner.runs, facts.settled_places)
        conclusion = conclude(intake, given, results, store.roll(), store.ledger(), solver.page_of)

        about = about_of(inputs, facts, results, warnings)
        folder = OutputFolder(store)
        write_upload(folder, store, conclusion.plan, book)
        write_reports(folder, results, about, conclusion.plan, solver.page_of)
        with folder.attempt(f"saved/{ROLL}"):
            store.save(ROLL, conclusion.roll)
        folder.close(conclusion.changes)
        cache.drop_unused()

    paragraphs = [
        closing.changes(conclusion.changes, conclusion.new_downloads),
        [*inputs.notes, *notes_on(facts, results, runner, folder)],
        *closing.next_steps(results, conclusion.plan, book),
    ]
    return Outcome(results, about, paragraphs, list(errors_of(results, folder)))


def _candidates(intake: Intake, store: Store) -> dict[Student, Candidates]:
    @functools.cache
    def holds_a_player(files: Files) -> bool:
        return assembly.holds_a_player(store.items_of(files))

    return {each: candidates_of(each, holds_a_player) for each in intake.students}


def _to_regrade(candidates: Mapping[Student, Candidates], intake: Intake) -> set[Work]:
    works = {work for student in intake.regrade for work in candidates[student].works}
    return {work for work in works if not work.saved_run}
