"""Get a run for every piece of work: a saved one if it still holds, or else by playing."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from math import inf
from pathlib import Path

from course.classroom.copying import Sources
from course.classroom.formats import FORMAT, KeptWork
from course.classroom.request import Inputs
from course.classroom.workers import Job, WorkerPool
from course.lms.submission import Submission
from dealer.built_ins import strategy
from dealer.check.findings import Check
from dealer.faults import Ending, Fault, InputError, MachineFault, PlayerFault, explain
from dealer.files import scratch_folder
from dealer.handin.entry import Contents
from dealer.handin.staging import stage
from dealer.lab.settings import Lab
from dealer.loop import ending_of
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.score.result import Result, result_from_rewards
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
        result = result_from_rewards(name, seed, lab.rules, (), ending)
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


class Runner:
    """Plays the work of a class on one seed, saves each run as it ends, and notes it in `kept`."""

    def __init__(
        self, inputs: Inputs, kept: dict[Submission, KeptWork], regrade: Collection[Submission]
    ) -> None:
        self._inputs, self._kept, self._regrade = inputs, kept, regrade
        self._store, self._lab, self._seed = inputs.store, inputs.lab, inputs.settings.seed
        self.runs: dict[Submission, Run] = {}
        """The runs that have ended so far."""
        self.damaged: set[str] = set()
        """The names of those whose saved run could not be read."""

    def play(self, works: Sequence[Submission]) -> None:
        """Play several at a time, and then those that may have been hurried once more, alone."""
        with scratch_folder() as scratch, WorkerPool(scratch, self._inputs.request.jobs) as pool:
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
                run = self._run(work, folder, sources, pool)
            if run.may_be_hurried and not alone:
                return
            if run.record and not run.reused:
                self._store.save_run(work.key, run.fingerprint, run.record)
        except Exception as error:  # Not even a bug of ours may cost the others their grades.
            run = Run.unplayed(work.name, self._lab, self._seed, ending_of(_as_fault(error)))
        if work in self._kept and not work.run_only:
            own = not work.mended and (run.record or run.reused)
            is_refused = (run.result.status, run.result.blame) == ("not_started", "player")
            self._kept[work] = replace(
                self._kept[work],
                fingerprint=run.fingerprint if own else "",
                refusal=run.result.error if is_refused and not work.mended else None,
            )
        run.warn(work.notes)
        run.sources = sources
        self.runs[work] = run

    def _run(self, work: Submission, folder: Path, sources: Sources, pool: WorkerPool) -> Run:
        """Unpack work into `folder`, and play it unless its saved run holds."""
        stage(work.items, folder)
        files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
        sources.gather(files)
        if work.run_only:
            if name := max(sources.files, key=lambda name: len(sources.files[name]), default=""):
                sources.identify(name, folder / name)
            return self._from_a_worker(name or work.name, self._last_run(work), folder, pool)
        saved, listing = self._store.run(work.key), _listing(files)
        if not saved and self._store.has_run(work.key):
            self.damaged.add(work.name)

        wanted = [*self._inputs.options.get("entry", ())]
        # An earlier release chose the player by other rules. Its choice stands for the same files.
        if saved and saved.format < FORMAT:
            wanted += [name for name in files if _fingerprint(name, listing) == saved.fingerprint]
        contents = Contents(folder)
        entry = _chosen(work.entry, contents) if work.entry else contents.entry(wanted)
        sources.identify(entry.relative_to(folder).as_posix(), entry)
        fingerprint, before = _fingerprint(sources.entry, listing), None
        if saved and saved.fingerprint == fingerprint and work not in self._regrade:
            before = saved.run if self._still_holds(saved.run) else None

        run = self._from_a_worker(sources.entry, before, folder, pool)
        run.fingerprint = fingerprint
        if isinstance(before, Result):  # A record holds these notes, but format 1 did not.
            run.warn(contents.passed_over(entry))
        if len(files) > 1 and run.record and _makes_the_starters_moves(run.record):
            run.warn(contents.notes_on_starter_moves(entry))
        return run

    def _last_run(self, work: Submission) -> Record | Result:
        """Read the run that stands for work whose files the folder lacks, however that ended."""
        kept, saved = self._kept[work], self._store.run(work.key)
        if saved and kept.fingerprint in (None, saved.fingerprint):
            return saved.run
        if kept.refusal:
            raise PlayerFault("not_started", kept.refusal)
        raise InputError("the folder has no copy of this work. Give the download that holds it.")

    def _from_a_worker(
        self, entry: str, saved: Record | Result | None, folder: Path, pool: WorkerPool
    ) -> Run:
        """Have a worker play the file `entry` unless its run is `saved`, and analyse the run."""
        if isinstance(saved, Result):
            return Run(saved, reused=True)
        request, settings = self._inputs.request, self._inputs.settings
        setup = Setup(
            python=settings.python,
            packages=self._lab.packages,
            entries=[entry],
            memory=settings.memory or inf,
            sandbox="on" if settings.sandbox else "off",
            trusted=False,
            secrets=(request.path.resolve(), request.out.resolve(), pool.temporary),
        )
        record, result = pool.play(Job(entry, folder, self._lab, self._seed, setup, saved))
        run = Run(result, reused=bool(saved))
        return run if run.is_ungraded else replace(run, record=record)

    def _still_holds(self, run: Record | Result) -> bool:
        """Tell whether a saved run finished, and has all that its grade now rests on."""
        if (run.seed, run.games, run.rules) != (self._seed, self._lab.games, self._lab.rules):
            return False
        if isinstance(run, Result):  # Without its moves, no step could earn its mark.
            return run.status == "ok" and not self._lab.named_marks
        # The scale may have gained steps 4 and 5 since, whose marks can rest on answers.
        asked = {each.question.part for each in run.answers}
        is_complete = not asked or "search" in asked or any(each.failure for each in run.answers)
        return run.ending.status == "ok" and (is_complete or not self._lab.is_advanced)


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
    """Tell whether a run finished, and made only the moves that the unchanged starter makes."""
    starter = strategy("starter")
    same = (starter(at) == move for game in record.deal_again() for at, move in game.decisions)
    return record.ending.status == "ok" and all(same)


def _chosen(name: str, contents: Contents) -> Path:
    """Find the file that staff have named as Entry. A wrong name is not the student's fault."""
    ending = "/" + Path(name.replace("\\", "/")).as_posix().casefold()
    with suppress(PlayerFault):
        entry = contents.entry([name])
        if f"/{entry.relative_to(contents.folder).as_posix()}".casefold().endswith(ending):
            return entry
    raise InputError(f"the Entry {name} in --adjust does not name one program in this work")
