"""Grade a class from end to end: who is in it, their runs, their standings, and the outputs."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from course.classroom import notices, questions
from course.classroom.folder import OutputFolder
from course.classroom.formats import checksum
from course.classroom.history import Roll, RollEntry, as_options, last_roll, next_roll
from course.classroom.kept import plain_person, with_kept_work, without
from course.classroom.outputs import write_import, write_outputs
from course.classroom.request import Inputs, Request
from course.classroom.results import ClassResult, Standing
from course.classroom.runs import ClassRuns
from course.classroom.standings import Ranking
from course.classroom.store import Store
from course.lms.adjustments import adjust, read_adjustments
from course.lms.gradebook import Gradebook, is_excused, read_gradebook
from course.lms.imports import BONUSES, GRADEBOOK, Age, Import, Written
from course.lms.roster import Roster, open_roster
from course.lms.students import Answer, Student, check_fit, enrol, index_of, label
from dealer.built_ins import Progress, strategy
from dealer.examiner import Examiner
from dealer.faults import InputError
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.seats.local import StrategySeat
from protocol.text import count, listed, quote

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
    uploads: list[str]
    """What the import holds, and the numbered steps that take it into the LMS."""
    errors: list[str]


def grade_class(request: Request, playing: Playing, progress: Progress) -> Outcome:
    """Raises Unanswered, before any result is written, if staff have something to settle."""
    with Store(request.out).locked() as store:
        inputs = Inputs(request, store)
        book = _gradebook(inputs)
        with open_roster(request.path, request.out, book.export if book else None) as roster:
            grading = _Grading(request, store, inputs, book, roster)
            examiner = Examiner(inputs.lab, review=True, progress=progress)
            examiner.prepare()
            grading.play(playing)
        return grading.conclude(examiner)


class _Grading:
    """One run of the command. To make one checks all that was given, and changes no result."""

    def __init__(
        self, request: Request, store: Store, inputs: Inputs, book: Gradebook | None, roster: Roster
    ) -> None:
        self._request, self._store, self._inputs = request, store, inputs
        self._book, self._roster, self._lab = book, roster, inputs.lab
        self._warnings = list(roster.notes)
        if book and not inputs.options.assignment and not book.export.is_worksheet:
            titles = [self._lab.title] if self._lab.title != Lab.title else []
            book.check_column([*titles, *roster.assignments])
            # The next export will have grades in it, and so no longer settles the column alone.
            inputs.options = replace(inputs.options, assignment=book.column.title)
        self._before = last_roll(store)
        kept = without(request.drop, self._before.work)
        self._work = with_kept_work(roster.submissions, request.path, kept, store)
        self._students = self._enrolled()
        self._was = self._before.entries_of(self._students)
        self._runner = self._class_runs()
        self._folder = OutputFolder(store)
        self._export = checksum(inputs.files["gradebook"]) if book else ""
        self._age: Age = "same" if request.given.gradebook else "remembered"
        is_same_column = not book or self._before.column in ("", book.column.title)
        if self._export != self._before.export or not is_same_column:
            self._age = "new"

    def play(self, playing: Playing) -> None:
        # An old folder's roll is made from what this run is about to replace.
        with self._folder.attempt("saved/last"):
            self._before.save(self._store)
        self._inputs.remember()
        self._folder.withdraw(GRADEBOOK, BONUSES, "canvas.csv")  # Formats 1 and 2 had the last.
        works = list(dict.fromkeys(each.work for each in self._students if each.work))
        with playing(self._roster.layout, len(works), lambda: len(self._runner.runs)):
            self._runner.play(works, self._request.jobs)

    def conclude(self, examiner: Examiner) -> Outcome:
        lab, seed, runs, folder = self._lab, self._runner.seed, self._runner.runs, self._folder
        changed = {each: was for each, was in self._was.items() if self._has_changed(each, was)}
        same = {each: was for each, was in self._was.items() if each not in changed}
        scheme = examiner.scheme(seed)
        record = play(examiner.table(seed), StrategySeat(strategy("starter")))
        if (starter := examiner.analysed("starter", record).score(scheme.rank_by)) is None:
            raise KeyboardInterrupt  # Nothing else ends its run.
        placed = {each for each, was in same.items() if was.keeps_place}
        ranking = Ranking(self._students, runs, lab, seed, scheme, starter, placed)
        standings = ranking.standings()

        timed = {each for each, was in same.items() if was.on_time}
        timed.update(self._students if self._request.on_time else ())
        asked = [
            *questions.about_owners(self._students),
            *questions.about_teams(self._students),
            *questions.about_adjustments(standings, changed),
            *questions.about_lateness(standings, timed, changed, same, lab.late_penalty, self._age),
        ]
        upload, written = self._import(standings, scheme.scale[-1][1], asked)
        if asked:
            raise questions.Unanswered(asked)

        results = ClassResult(
            answers=examiner.answers(seed),
            title=self._title(),
            layout=self._roster.layout,
            seed=seed,
            games=lab.games,
            scheme=scheme,
            late_penalty=lab.late_penalty,
            standings=tuple(standings.values()),
            places=ranking.places,
            provisional=ranking.provisional,
            ignored=tuple(name for name in self._roster.ignored if not self._was_given(name)),
            warnings=(*self._warnings, *notices.warnings(self._runner, self._students)),
        )
        entries = tuple(
            RollEntry(
                label=each.label,
                people=tuple(map(plain_person, each.people)),
                run=each.work.key if each.work and runs[each.work].is_saved else None,
                grade=row.grade,
                bonus=row.bonus,
                written=written[each],
                version=each.work.version if each.work else "",
                decision=questions.decision_of(each),
                on_time=each in timed,
                keeps_place=each in placed,
            )
            for each, row in standings.items()
        )
        now = Roll(
            as_options(scheme, lab.late_penalty),
            entries,
            lab.steps[-1],
            tuple(self._work.values()),
            self._export,
            self._book.column.title if self._book else "",
            self._before.out_of,
        )
        roll, changes = next_roll(self._before, now, self._was, standings)
        write_outputs(folder, results, standings, runs)
        uploads = write_import(folder, results, standings, upload) if upload else []
        # What an import that could not be written would have changed is still to be imported.
        if not upload or upload.files().keys() <= set(folder.fresh):
            with folder.attempt("saved/last"):
                roll.save(self._store)
        folder.close(changes)
        reused = sum(run.reused for run in runs.values())
        return Outcome(
            results, reused, changes, self._notes(), uploads, notices.errors(results, folder)
        )

    def _enrolled(self) -> list[Student]:
        """List everyone who gets a row, with their adjustments and answers."""
        request, book = self._request, self._book
        if due := self._lab.due:
            for work in self._work:
                work.hold_to(due)
        students = enrol(list(self._work), book.export if book else None)
        if name := self._inputs.options.adjust:
            adjustments, unread = read_adjustments(self._inputs.files["adjust"], Path(name))
            students = adjust(students, adjustments, request.path)
            self._warnings += unread
        if book:
            check_fit(students, book.export)
            for each in students:
                if each.row and is_excused(each.row.line.cell(book.column.place)):
                    each.left_out = "excused from the work, or not assigned it"
        label(students)
        directory = index_of(students)
        answers: dict[str, Answer] = dict.fromkeys(request.replace, "replace")
        answers |= dict.fromkeys(request.keep, "keep")
        for_all = answers.pop("all", None)
        for student in students:
            student.answer = for_all
        for name, answer in answers.items():
            directory.one(name, f"--{answer}", lambda each: each.row).answer = answer
        return students

    def _class_runs(self) -> ClassRuns:
        request, settings, directory = (
            self._request,
            self._inputs.settings,
            index_of(self._students),
        )
        regrade = set()
        for name in request.regrade:
            if not (work := directory.one(name, "--regrade").work):
                raise InputError(f"--regrade: {quote(name)} has no work to play")
            if work.run_only:
                raise InputError(f"--regrade: give the download with the work of {quote(name)}")
            regrade.add(work)
        setup = replace(
            request.setup,
            python=settings.python,
            packages=self._lab.packages,
            entries=self._inputs.options.entry or (),
            memory=settings.limit("memory"),
            trusted=False,
            secrets=(request.path.resolve(), request.out.resolve()),
        )
        return ClassRuns(self._store, self._lab, settings.seed, setup, regrade)

    def _has_changed(self, student: Student, was: RollEntry) -> bool:
        """Whether the student's work is not the last run's. An old folder has its fingerprint."""
        work = student.work
        now = (work.version, self._runner.runs[work].fingerprint or work.version) if work else ("",)
        return was.version not in (None, *now)

    def _import(
        self, standings: Mapping[Student, Standing], top: float, asked: list[str]
    ) -> tuple[Import | None, dict[Student, Written]]:
        """Decide the import and what to remember of it, and add its questions to `asked`."""
        written = {
            each: self._was[each].written if each in self._was else Written() for each in standings
        }
        if not (book := self._book):
            return None, written
        maximum = book.column.maximum or self._inputs.options.out_of or self._before.out_of
        if not maximum:
            asked.append(
                f"How many points is {quote(book.column.title)} worth? {book.export.sheet.name}"
                " does not say. See that the column shows points, and give --out-of POINTS."
            )
            return None, written
        book = replace(book, column=book.column._replace(maximum=maximum))
        upload = Import(book, self._age, maximum / top if top > 0 else 1)
        for each, standing in standings.items():
            if each.row:
                written[each] = upload.add(each, standing.grade, standing.bonus, written[each])
        asked += upload.questions()
        return upload, written

    def _notes(self) -> list[str]:
        notes = self._inputs.notes + notices.kept_files(self._folder)
        if kept := sorted(work.name for work in self._work if work.is_kept):
            pieces = count(len(kept), "submission")
            notes.append(
                f"Kept from earlier downloads, {pieces}: {listed(kept)}. --drop forgets one."
            )
        if damaged := sorted(self._runner.damaged):
            notes.append(f"Played again, as their saved runs were damaged: {listed(damaged)}.")
        return notes

    def _title(self) -> str:
        if self._book and not self._book.export.is_worksheet:
            return self._book.column.title
        return self._inputs.options.assignment or self._lab.title

    def _was_given(self, name: str) -> bool:
        """Whether a loose file in the download is one that an option names."""
        options = self._inputs.options
        paths = options.lab, options.adjust, options.gradebook
        return any(Path(path).name == name for path in paths if path)


def _gradebook(inputs: Inputs) -> Gradebook | None:
    if not (name := inputs.options.gradebook):
        return None
    named = inputs.options.assignment
    data = inputs.files["gradebook"]
    return read_gradebook(data, Path(name).name, named or inputs.lab.title, insist=bool(named))
