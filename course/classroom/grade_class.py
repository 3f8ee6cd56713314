"""The `class` command from end to end: read what is given, play, and write the results."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from course.classroom import asking, closing
from course.classroom.folder.cache import Cache
from course.classroom.folder.outputs import OutputFolder
from course.classroom.folder.receiving import receive
from course.classroom.folder.request import Inputs, Request, inputs_of
from course.classroom.folder.store import ROLL, Store
from course.classroom.folder.upgrade.whole_folder import upgrade
from course.classroom.folder.writing import write_reports, write_upload
from course.classroom.grading import Given, Intake, conclude
from course.classroom.playing import assembly
from course.classroom.playing.runner import Runner
from course.classroom.reports import feedback, staff
from course.classroom.reports.feedback import Letter
from course.classroom.results.facts import Facts
from course.classroom.results.standings import Results, Terms, results_of
from course.classroom.results.students import Student
from course.classroom.results.work import Candidates, Work, candidates_of
from course.lms.reading import PLAIN
from dealer.answers import Answers
from dealer.answers.solved import solved_answers
from dealer.built_ins import Progress
from dealer.examiner import Examiner
from dealer.lab.scheme import Scheme
from dealer.record import Record
from dealer.score import comparison
from dealer.score.marks import score_of
from protocol.text import count, listed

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
        facts = intake.facts
        book = given.export.book if given.export else None
        if intake.questions:
            raise asking.Unanswered(intake.questions)

        layouts = sorted({name for each in facts.downloads for name in each.reading.layouts})
        layout = " and ".join(layouts) or PLAIN
        holds_a_player = cache(lambda files: assembly.holds_a_player(store.items_of(files)))
        candidates = {each: candidates_of(each, holds_a_player) for each in intake.students}
        works = list(dict.fromkeys(work for each in candidates.values() for work in each.works))
        kept = Cache(store.folder / "cache")
        answers = cache(partial(solved_answers, inputs.lab.rules, progress))
        terms = _terms(inputs, given, kept, answers, progress)
        runner = Runner(inputs, kept, facts.settled_runs)
        with playing(layout, len(works), lambda: len(runner.runs)):
            runner.play(works, _to_regrade(candidates, intake))
        results = results_of(terms, candidates, runner.runs, facts.settled_places)

        def page_of(letter: Letter) -> str:
            key = letter.text, letter.fingerprint, letter.result.grade, inputs.lab
            return kept.memoised(key, lambda: feedback.as_page(letter, answers()))

        conclusion = conclude(intake, given, results, store.roll(), store.ledger(), page_of)
        about = _about(inputs, facts, results, layout, warnings)
        folder = OutputFolder(store)
        write_upload(folder, store, conclusion.plan, book)
        write_reports(folder, results, about, conclusion.plan, page_of)
        with folder.attempt(f"saved/{ROLL}"):
            store.save(ROLL, conclusion.roll)
        folder.close(conclusion.changes)
        kept.drop_unused()

    paragraphs = [
        closing.changes(conclusion.changes, conclusion.new_downloads),
        [*inputs.notes, *_notes(facts, results, runner, folder)],
        *closing.next_steps(results, conclusion.plan, book),
    ]
    return Outcome(results, about, paragraphs, list(_errors(results, folder)))


def _terms(
    inputs: Inputs, given: Given, kept: Cache, answers: Callable[[], Answers], progress: Progress
) -> Terms:
    lab = inputs.lab
    seed = inputs.settings.seed

    def shuffles_of(record: Record) -> comparison.Shuffles:
        key = seed, lab.rules, lab.rank_by, record.moves, record.hits
        if lab.rank_by == "average":
            return kept.memoised(key, lambda: comparison.rewards_by_shuffle(record))
        return kept.memoised(key, lambda: comparison.skill_by_shuffle(record, answers()))

    def marks() -> tuple[Scheme, float]:
        starter_score = score_of(answers(), lab.rank_by, "starter", seed, lab.games)
        return Examiner(lab, progress=progress).scheme(seed), starter_score

    scheme, starter_score = kept.memoised((seed, lab), marks)
    title = given.export.book.column.title if given.export else inputs.options.assignment
    return Terms(
        title=title or lab.title,
        seed=seed,
        lab=lab,
        scheme=scheme,
        starter_score=starter_score,
        shuffles_of=shuffles_of,
    )


def _to_regrade(candidates: Mapping[Student, Candidates], intake: Intake) -> set[Work]:
    works = {work for student in intake.regrade for work in candidates[student].works}
    return {work for work in works if not work.saved_run}


def _about(
    inputs: Inputs, facts: Facts, results: Results, layout: str, warnings: list[str]
) -> staff.About:
    readings = [each.reading for each in facts.downloads]
    given = {file.path.name for file in inputs.files.values()}
    ignored = {name for each in readings for name in each.ignored} - given
    warnings = [*sorted({note for each in readings for note in each.notes}), *warnings]
    started = {Path(each.run.sources.entry).name.casefold() for each in results.standings}
    if unused := [name for name in inputs.entries if Path(name).name.casefold() not in started]:
        warnings.append(f"--entry {listed(unused, 50)} chose nobody's player.")
    students = [each.student for each in results.standings if each.student.attempts]
    if left_out := [f"{each.label} ({each.left_out})" for each in students if each.left_out]:
        warnings.append(f"Graded, but left out of the import: {listed(left_out, 50)}.")
    return staff.About(layout=layout, ignored=sorted(ignored), warnings=warnings)


def _notes(facts: Facts, results: Results, runner: Runner, folder: OutputFolder) -> Iterator[str]:
    """Say what the folder holds, what was played again, and how the class did."""
    for why, names in folder.kept.items():
        yield f"Kept in {folder.previous}, as {why}: {listed(names)}."
    if len(facts.downloads) > 1:
        yield f"The folder holds {listed(list(map(str, facts.downloads)), 50)}."
    if damaged := [
        each.label for each in results.standings if each.run.fingerprint in runner.damaged
    ]:
        yield f"Played again, as their saved runs were damaged: {listed(damaged)}."
    was_played = (run for run in runner.runs.values() if run.result.status != "not_started")
    reused = {run.fingerprint for run in was_played if not run.is_ungraded} - runner.played
    saved = f"{len(reused):,} taken from saved runs"
    yield f"{staff.tally(results)}. {saved}. Results are in {folder.out}."


def _errors(results: Results, folder: OutputFolder) -> Iterator[str]:
    """Say what was left undone, and so makes the command exit with 2."""
    ungraded = [each for each in results.standings if each.absence == "ungraded"]
    if names := [each.label for each in ungraded if each.grade is None]:
        yield (
            f"{count(len(names), 'student')} could not be graded, and the fault is not known to"
            f" be theirs: {listed(names)}. Mend the cause that each row gives and run the"
            " command again, or give them a Grade in --adjust."
        )
    if files := [f"{folder.out / name} ({why})" for name, why in folder.failures.items()]:
        yield (
            f"these could not be written, and are out of date: {listed(files)}. The other files"
            " were written. Close any program that has one open, or make room on the disk, and run"
            " the command again."
        )
