"""Get a run for every piece of work, and play only what the folder has no run for.

A crash or a time-out is a run like any other, and is played again only under other limits. A fault
of the machine's is never saved, so the next command tries again.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path

from course.classroom.folder.cache import Cache
from course.classroom.folder.request import Inputs
from course.classroom.folder.saved_runs import SavedRun
from course.classroom.folder.store import file_of_run
from course.classroom.playing import assembly
from course.classroom.playing.workers import Job, WorkerPool
from course.classroom.results.copying import Sources, sources_in
from course.classroom.results.run import Run, unplayed, with_warnings
from course.classroom.results.work import Work
from course.lms.download import checksum, version_of
from dealer.built_ins import strategy
from dealer.faults import Fault, InputError, MachineFault, explain
from dealer.files import scratch_folder
from dealer.handin.entry import Contents
from dealer.handin.staging import stage
from dealer.loop import ending_of
from dealer.process.workspace import Setup
from dealer.record import Record
from dealer.score.result import Result
from protocol.text import listed


class _MayBeTooBusy(Exception):
    """A run ran out of time while others were being played, so it gets a second try alone."""


class Runner:
    def __init__(self, inputs: Inputs, cache: Cache, settled_runs: Collection[str]) -> None:
        self._inputs = inputs
        self._store = inputs.store
        self._cache = cache
        self._settled_runs = settled_runs
        self._conditions = inputs.settings.conditions(inputs.lab.packages)
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._regrade: Collection[Work] = ()
        self.runs: dict[Work, Run] = {}
        """The runs that have ended so far."""
        self.played: set[str] = set()
        """The fingerprints of the runs that this command has played."""
        self.damaged: set[str] = set()
        """The fingerprints of those that had a saved run which could not be read."""

    def play(self, works: Sequence[Work], regrade: Collection[Work]) -> None:
        """Fill `runs`. The work in `regrade` is played even if its run is saved."""
        self._regrade = regrade
        self._play([work for work in works if work in regrade])
        for work in works:
            if work not in self.runs and (run := self._cached(work)):
                self.runs[work] = run
        self._play([work for work in works if work not in self.runs])

    def _play(self, works: Sequence[Work]) -> None:
        if not works:
            return
        with scratch_folder() as scratch, WorkerPool(scratch, self._inputs.request.jobs) as pool:
            pool.for_each(works, partial(self._settle, pool=pool, is_alone=False))
            for work in works:
                if work not in self.runs:
                    pool.for_each([work], partial(self._settle, pool=pool, is_alone=True))

    def _cached(self, work: Work) -> Run | None:
        """Return the analysed run of some work, if its saved run is still the one analysed."""
        stamp, run = self._cache.get(self._key(work)) or ("", None)
        return run if run and stamp == self._stamp(run.fingerprint) else None

    def _key(self, work: Work) -> object:
        inputs = self._inputs
        # These settings change no run's analysis, and are the ones that staff change most.
        lab = replace(inputs.lab, title="", due=None, late_penalty=0, bonuses=(), ties="exact")
        return work, inputs.entries, inputs.settings, lab

    def _stamp(self, fingerprint: str) -> str:
        return checksum(self._store.read(file_of_run(fingerprint)) or b"")

    def _settle(self, work: Work, *, pool: WorkerPool, is_alone: bool) -> None:
        with scratch_folder(pool.temporary) as folder:
            try:
                run = self._run(work, folder, pool, is_alone)
            except _MayBeTooBusy:
                return
            except Exception as error:  # Not even a bug of ours may cost the others their grades.
                ending = ending_of(_as_fault(error))
                result = unplayed(self._inputs.lab.rules, self._inputs.settings.seed, ending)
                sources = sources_in(assembly.files_in(folder), entry="")
                run = Run(result, fingerprint=version_of(work.files), sources=sources)
        if not run.is_ungraded:
            self._cache.put(self._key(work), (self._stamp(run.fingerprint), run))
        self.runs[work] = run

    def _run(self, work: Work, folder: Path, pool: WorkerPool, is_alone: bool) -> Run:
        if work.doubt:
            raise InputError(f"{work.doubt}. Name the right files under Files in --adjust.")
        stage(self._store.items_of(work.files), folder)
        if work.saved_run:
            return self._without_files(work.saved_run, folder, pool)
        found = assembly.complete(
            work, folder, self._store.items_of, self._inputs.entries, self._settled_runs
        )
        sources = sources_in(assembly.files_in(folder), found.entry)
        with self._locks[found.fingerprint]:  # Two hand-ins may unpack to the same files.
            saved = self._usable_run(found.fingerprint, is_regraded=work in self._regrade)
            run = self._analysed(found.entry, saved, folder, pool, found.fingerprint, sources)
            if run.record and not saved:
                if _ran_out_of_time(run.record) and not is_alone:
                    raise _MayBeTooBusy
                played = SavedRun(
                    player=found.entry, conditions=self._conditions, played=run.record
                )
                self._store.save_run(found.fingerprint, played)
                self.played.add(found.fingerprint)

        notes = [f"{listed(found.borrowed)} came from another attempt"] if found.borrowed else []
        contents = Contents(folder)
        if len(contents.files) > 1 and run.record and _makes_the_starters_moves(run.record):
            notes += contents.notes_on_starter_moves(folder / found.entry)
        return replace(run, result=with_warnings(run.result, notes))

    def _without_files(self, fingerprint: str, folder: Path, pool: WorkerPool) -> Run:
        """Analyse the run that stands for work of which the folder has at most the sources."""
        if not (saved := self._store.run(fingerprint)):
            raise InputError(
                "the folder has no copy of this work. Give the download that holds it."
            )
        files = assembly.files_in(folder)
        largest = max(files, key=lambda name: files[name].stat().st_size, default="")
        return self._analysed(
            saved.player, saved, folder, pool, fingerprint, sources_in(files, largest)
        )

    def _usable_run(self, fingerprint: str, *, is_regraded: bool) -> SavedRun | None:
        saved = self._store.run(fingerprint)
        if not saved and self._store.read(file_of_run(fingerprint)) is not None:
            self.damaged.add(fingerprint)
        if fingerprint in self.played:
            return saved
        return saved if saved and not is_regraded and self._still_holds(saved) else None

    def _still_holds(self, saved: SavedRun) -> bool:
        """Tell whether playing again could not rightly give another run."""
        lab = self._inputs.lab
        run = saved.played
        if run.seed != self._inputs.settings.seed or saved.conditions.packages != lab.packages:
            return False
        is_under_the_same_limits = saved.conditions == self._conditions
        if isinstance(run, Result):  # Without its moves, no step could earn its mark.
            return not lab.named_marks and (run.status == "ok" or is_under_the_same_limits)
        if run.ending.status != "ok" or any(each.failure for each in run.answers):
            return is_under_the_same_limits
        # The scale may have gained steps 4 and 5 since, whose marks can rest on answers.
        asked = {each.question.part for each in run.answers}
        return not (lab.is_advanced and asked and "search" not in asked)

    def _analysed(
        self,
        entry: str,
        saved: SavedRun | None,
        folder: Path,
        pool: WorkerPool,
        fingerprint: str,
        sources: Sources,
    ) -> Run:
        """Have a worker play the file `entry` unless its run is `saved`, and analyse the run."""
        played = saved.played if saved else None
        if isinstance(played, Result):
            return Run(played, None, fingerprint, sources)
        inputs = self._inputs
        settings = inputs.settings
        setup = Setup(
            python=settings.python,
            packages=inputs.lab.packages,
            entries=[entry],
            memory=settings.memory or inf,
            sandbox="on" if settings.sandbox else "off",
            trusted=False,
            secrets=(*inputs.secrets, pool.temporary),
        )
        record, result = pool.play(Job(entry, folder, inputs.lab, settings.seed, setup, played))
        run = Run(result, None, fingerprint, sources)
        return run if run.is_ungraded else replace(run, record=record)


def _ran_out_of_time(record: Record) -> bool:
    """Tell whether a busy machine may have cost a player its run, or a mark for an answer."""
    return record.ending.status == "timeout" or any(each.failure for each in record.answers)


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
