"""Get a run for every piece of work: a saved one if it still holds, or else by playing."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from course.classroom.copying import Sources
from course.classroom.formats import FORMAT
from course.classroom.store import Store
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


@dataclass(eq=False)
class Run:
    """What came of one piece of work."""

    result: Result
    record: Record | None = None
    """None if nothing was played, the fault was ours, or only the result was stored."""
    reused: bool = False
    """Whether it was taken from the saved runs, and not played this time."""
    fingerprint: str = ""
    sources: Sources = field(default_factory=Sources)

    @classmethod
    def unplayed(cls, name: str, lab: Lab, seed: str, ending: Ending) -> "Run":
        """Make a run that ended before its first card."""
        result = conclude(name, seed, lab.rules, (), ending)
        return cls(replace(result, review=SkillReview(), check=Check()))

    @property
    def is_ungraded(self) -> bool:
        """Whether it failed, and the fault is not known to be the student's."""
        return self.result.blame in ("machine", "user")

    @property
    def may_be_hurried(self) -> bool:
        """Whether a busy machine may have cost it its run, or an answer that earns a mark."""
        unanswered = self.record and any(each.failure for each in self.record.answers)
        return not self.reused and (self.result.status == "timeout" or bool(unanswered))

    def warn(self, notes: Sequence[str]) -> None:
        self.result = replace(self.result, warnings=(*self.result.warnings, *notes))


@dataclass
class Runner:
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

    def play(self, works: Sequence[Submission], jobs: int | None) -> None:
        """Play `jobs` at a time, and then those that may have been hurried once more, alone."""
        with scratch_folder() as temporary, WorkerPool(temporary, jobs) as pool:
            pool.for_each(works, partial(self._settle, pool=pool, alone=False))
            for work in works:
                if work not in self.runs:
                    pool.for_each([work], partial(self._settle, pool=pool, alone=True))

    def _settle(self, work: Submission, *, pool: WorkerPool, alone: bool) -> None:
        sources = Sources()
        try:
            if work.doubt:
                raise InputError(f"{work.doubt}. Name the right files under Files in --adjust.")
            with scratch_folder(pool.temporary) as folder:
                stage(work.items, folder)
                sources.gather(_files_in(folder))
                get = self._as_saved if work.run_only else self._run
                run = get(work, folder, sources, pool)
            if run.may_be_hurried and not alone:
                return
            if run.record and not run.reused:
                self.store.save_run(work.key, run.fingerprint, run.record)
        except Exception as error:  # Not even a bug of ours may cost the others their grades.
            run = Run.unplayed(work.name, self.lab, self.seed, ending_of(_as_fault(error)))
        run.warn(work.notes)
        run.sources = sources
        self.runs[work] = run

    def _run(self, work: Submission, folder: Path, sources: Sources, pool: WorkerPool) -> Run:
        files, saved = _files_in(folder), self.store.run(work.key)
        if not saved and self.store.has_run(work.key):
            self.damaged.add(work.name)
        listing, wanted = _listing(files), [*self.setup.entries]
        # An earlier release chose the player by other rules. Its choice stands for the same files.
        if saved and saved.format < FORMAT:
            wanted += [name for name in files if _fingerprint(name, listing) == saved.fingerprint]
        entry = _chosen(work.entry, folder) if work.entry else find_entry(folder, wanted)
        sources.identify(entry.as_posix(), folder / entry)
        fingerprint, before = _fingerprint(sources.entry, listing), None
        if saved and saved.fingerprint == fingerprint and work not in self.regrade:
            before = saved.run if self._still_holds(saved.run) else None
        if isinstance(before, Result):
            run = Run(before, reused=True, fingerprint=fingerprint)
            run.warn(passed_over(folder, entry))  # A record holds these notes, but no result did.
            return run

        secrets = *self.setup.secrets, pool.temporary
        setup = replace(self.setup, entries=[str(entry)], secrets=secrets)
        record, result = pool.play(Job(sources.entry, folder, self.lab, self.seed, setup, before))
        run = Run(result, record, reused=bool(before), fingerprint=fingerprint)
        if len(files) > 1 and result.status == "ok" and _makes_the_starters_moves(record):
            run.warn(Contents(folder).notes_on_starter_moves(folder / entry))
        return replace(run, record=None) if run.is_ungraded else run

    def _as_saved(self, work: Submission, folder: Path, sources: Sources, pool: WorkerPool) -> Run:
        """Take the saved run of work whose files the folder lacks, however that run ended."""
        if not (saved := self.store.run(work.key)):
            if work.refusal:
                raise PlayerFault("not_started", work.refusal)
            raise InputError(
                "the folder has no copy of this work. Give the download that holds it."
            )
        if isinstance(saved.run, Result):
            return Run(saved.run, reused=True)
        if name := max(sources.files, key=lambda name: len(sources.files[name]), default=""):
            sources.identify(name, folder / name)
        job = Job(name or work.name, folder, self.lab, self.seed, self.setup, saved.run)
        return Run(pool.play(job)[1], saved.run, reused=True)

    def _still_holds(self, run: Record | Result) -> bool:
        """Tell whether a saved run finished, and has all that its grade now rests on."""
        if (run.seed, run.games, run.rules) != (self.seed, self.lab.games, self.lab.rules):
            return False
        if isinstance(run, Result):  # Without its moves, no step could earn its mark.
            return run.status == "ok" and not self.lab.named_marks
        # The scale may have gained steps 4 and 5 since, whose marks can rest on answers.
        asked = {each.question.part for each in run.answers}
        is_complete = not asked or "search" in asked or any(each.failure for each in run.answers)
        return run.ending.status == "ok" and (is_complete or not self.lab.is_advanced)


def _files_in(folder: Path) -> dict[str, Path]:
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path for path in paths}


def _listing(files: Mapping[str, Path]) -> bytes:
    """Join the name and a hash of each file."""
    return b"".join(
        f"\0{name}\0".encode(errors="surrogatepass") + sha256(files[name].read_bytes()).digest()
        for name in sorted(files)
    )


def _fingerprint(entry: str, listing: bytes) -> str:
    """Hash a submission's files, and which one is started."""
    return sha256(entry.encode(errors="surrogatepass") + listing).hexdigest()


def _as_fault(error: Exception) -> Fault:
    if isinstance(error, Fault):
        return error
    if isinstance(error, OSError):
        return MachineFault(explain(error))
    return MachineFault(f"a bug in Slackjack: {error!r}")


def _makes_the_starters_moves(record: Record) -> bool:
    starter = strategy("starter")
    return all(starter(at) == move for game in record.deal_again() for at, move in game.decisions)


def _chosen(name: str, folder: Path) -> Path:
    """Find the file that staff have named as Entry. A wrong name is not the student's fault."""
    ending = "/" + Path(name.replace("\\", "/")).as_posix().casefold()
    with suppress(PlayerFault):
        entry = find_entry(folder, [name])
        if f"/{entry.as_posix()}".casefold().endswith(ending):
            return entry
    raise InputError(f"the Entry {name} in --adjust does not name one program in this work")
