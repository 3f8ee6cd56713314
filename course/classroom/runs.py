"""Get a run for every piece of work: a saved one if it still holds, else by playing."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from course.classroom.sources import Sources
from course.classroom.store import DamagedRun, Store, fingerprint_of, listing_of
from course.classroom.workers import Job, WorkerPool
from course.lms.submission import Submission
from dealer.built_ins import strategy
from dealer.check.findings import Check
from dealer.faults import Ending, Fault, InputError, MachineFault, PlayerFault, explain
from dealer.files import scratch_folder
from dealer.handin.entry import Contents, find_entry, passed_over
from dealer.handin.staging import stage
from dealer.lab.settings import Lab
from dealer.loop import ending_of
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.score.result import Result, conclude
from dealer.score.review import SkillReview

_GLANCE_SECONDS = 0.2


@dataclass
class Run:
    """What came of one piece of work."""

    result: Result
    record: Record | None = None
    """None if nothing was played, the fault was ours, or only the result was stored."""
    reused: bool = False
    """Whether it was taken from the saved runs, and not played this time."""
    sources: Sources = field(default_factory=Sources)
    fingerprint: str = ""

    @property
    def is_saved(self) -> bool:
        return bool(self.record or self.reused)

    @property
    def is_ungraded(self) -> bool:
        """Whether it failed, and the fault is not known to be the student's."""
        return self.result.blame in ("machine", "user")

    @property
    def may_be_hurried(self) -> bool:
        """Whether a busy machine may have cost it its run, or an answer that earns a mark."""
        unanswered = self.record and any(each.failure for each in self.record.answers)
        return not self.reused and (self.result.status == "timeout" or bool(unanswered))


def unplayed(name: str, lab: Lab, seed: str, ending: Ending) -> Result:
    """The result of a run that ended before its first card."""
    result = conclude(name, seed, lab.rules, (), ending)
    return replace(result, review=SkillReview(), check=Check())


@dataclass
class ClassRuns:
    """Plays the work of a class on one seed, and saves each run as it ends."""

    store: Store
    lab: Lab
    seed: str
    setup: Setup
    regrade: Collection[Submission]
    runs: dict[Submission, Run] = field(default_factory=dict)
    """The runs that have ended so far."""
    damaged: set[str] = field(default_factory=set)
    """The names of those whose saved run could not be read."""

    def play(self, works: Sequence[Submission], jobs: int) -> None:
        """Play `jobs` at a time, and then those that may have been hurried once more, alone."""
        with scratch_folder() as temporary:
            pool, threads = WorkerPool(temporary), ThreadPoolExecutor(jobs)
            settle = partial(self._settle, pool=pool, temporary=temporary)
            try:
                for job in [threads.submit(settle, work, alone=False) for work in works]:
                    _finish(job)
                for work in works:
                    if work not in self.runs:
                        _finish(threads.submit(settle, work, alone=True))
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
                pool.close()
                threads.shutdown()

    def _settle(self, work: Submission, *, pool: WorkerPool, temporary: Path, alone: bool) -> None:
        sources = Sources()
        try:
            if work.doubt:
                raise InputError(f"{work.doubt}. Name the right files under Files in --adjust.")
            with scratch_folder(temporary) as folder:
                run = self._run(work, folder, sources, pool)
            if run.may_be_hurried and not alone:
                return
            if run.record and not run.reused:
                self.store.save(work.key, run.fingerprint, run.record)
        except Exception as error:  # Not even a bug of ours may cost the others their grades.
            run = Run(unplayed(work.name, self.lab, self.seed, ending_of(_as_fault(error))))
        result = replace(run.result, warnings=(*run.result.warnings, *work.notes))
        self.runs[work] = replace(run, result=result, sources=sources)

    def _run(self, work: Submission, folder: Path, sources: Sources, pool: WorkerPool) -> Run:
        stage(work.items, folder)
        files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
        sources.gather(files)
        if work.run_only:
            return self._as_saved(work, folder, sources, pool)
        # An earlier release chose the player by other rules. Its choice stands for the same files.
        listing, old = listing_of(files), self.store.old_fingerprint(work.key)
        as_before = [name for name in files if old and fingerprint_of(listing, name) == old]
        entry = _chosen(work.entry, folder) or find_entry(folder, [*self.setup.entries, *as_before])
        sources.identify(entry.as_posix(), folder / entry)
        fingerprint = fingerprint_of(listing, entry.as_posix())
        saved = self._finished(work, fingerprint)
        if isinstance(saved, Result):  # A record holds these notes, but format 1 did not.
            warnings = *saved.warnings, *passed_over(folder, entry)
            return Run(replace(saved, warnings=warnings), reused=True, fingerprint=fingerprint)

        secrets = *self.setup.secrets, folder.parent
        setup = replace(self.setup, entries=[str(entry)], secrets=secrets)
        record, result = pool.play(Job(sources.entry, folder, self.lab, self.seed, setup, saved))
        if len(files) > 1 and result.status == "ok" and _makes_the_starters_moves(record):
            notes = Contents(folder).notes_on_starter_moves(folder / entry)
            result = replace(result, warnings=(*result.warnings, *notes))
        run = Run(result, reused=bool(saved), fingerprint=fingerprint)
        return run if run.is_ungraded else replace(run, record=record)

    def _as_saved(self, work: Submission, folder: Path, sources: Sources, pool: WorkerPool) -> Run:
        """Take the saved run of work whose files the folder lacks, however that run ended."""
        saved = None
        with suppress(DamagedRun):
            saved = self.store.load(work.key)
        if not saved and work.refusal:
            raise PlayerFault("not_started", work.refusal)
        if not saved:
            raise InputError(
                "the folder has no copy of this work. Give the download that holds it."
            )
        if isinstance(saved, Result):
            return Run(saved, reused=True)
        if name := max(sources.files, key=lambda name: len(sources.files[name]), default=""):
            sources.identify(name, folder / name)
        job = Job(name or work.name, folder, self.lab, self.seed, self.setup, saved)
        return Run(pool.play(job)[1], saved, reused=True)

    def _finished(self, work: Submission, fingerprint: str) -> Record | Result | None:
        """The saved run of these very files, if it finished. A failure may have been mended."""
        try:
            saved = None if work in self.regrade else self.store.load(work.key, fingerprint)
        except DamagedRun:
            self.damaged.add(work.name)
            return None
        if isinstance(saved, Result):  # Format 1 kept no moves, so no step could earn its mark.
            is_usable = saved.status == "ok" and not self.lab.named_marks
        else:
            is_usable = bool(saved and saved.ending.status == "ok" and self._was_asked_all(saved))
        cards = self.seed, self.lab.games, self.lab.rules
        return (
            saved
            if saved and is_usable and (saved.seed, saved.games, saved.rules) == cards
            else None
        )

    def _was_asked_all(self, record: Record) -> bool:
        """False if the scale has gained steps 4 and 5 since, whose marks can rest on answers."""
        asked = {each.question.part for each in record.answers}
        is_complete = not asked or "search" in asked or any(a.failure for a in record.answers)
        return is_complete or not self.lab.is_advanced


def _as_fault(error: Exception) -> Fault:
    if isinstance(error, Fault):
        return error
    if isinstance(error, OSError):
        return MachineFault(explain(error))
    return MachineFault(f"a bug in Slackjack: {error!r}")


def _makes_the_starters_moves(record: Record) -> bool:
    """Whether every move of a run is the one that the unchanged starter makes."""
    starter = strategy("starter")
    return all(starter(at) == move for game in record.deal_again() for at, move in game.decisions)


def _finish(job: Future[None]) -> None:
    """Wait for a job in short spells, since on Windows Ctrl-C does not end a wait for a thread."""
    while not job.done():
        wait([job], _GLANCE_SECONDS)
    job.result()


def _chosen(name: str, folder: Path) -> Path | None:
    """The file that staff have named as Entry, if any. A wrong name is not the student's fault."""
    if not name:
        return None
    ending = "/" + Path(name.replace("\\", "/")).as_posix().casefold()
    with suppress(PlayerFault):
        entry = find_entry(folder, [name])
        if f"/{entry.as_posix()}".casefold().endswith(ending):
            return entry
    raise InputError(f"the Entry {name} in --adjust does not name one program in this work")
