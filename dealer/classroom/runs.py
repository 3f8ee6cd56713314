"""Get a result for every submission: a saved one if it still holds, else by playing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from dealer.classroom.job import Job
from dealer.classroom.pool import Pool
from dealer.classroom.settings import Settings
from dealer.classroom.store import Store, fingerprint_of
from dealer.files import scratch_folder
from dealer.game.ending import PlayerFault
from dealer.game.record import Record
from dealer.gradebook.roster import Submission
from dealer.grading.result import Result
from dealer.lab.examiner import Examiner
from dealer.lab.settings import Lab
from dealer.launch.workspace import Setup
from dealer.submissions.entry import find_entry, passed_over
from dealer.submissions.staging import stage


class ClassRuns:
    def __init__(self, store: Store, settings: Settings, lab: Lab, setup: Setup) -> None:
        self.results: dict[str, Result] = {}
        """By the submissions' keys. It fills as they end."""
        self.reused: set[str] = set()
        self._store = store
        self._settings = settings
        self._lab = lab
        self._setup = setup

    def play(self, submissions: Sequence[Submission], jobs: int) -> None:
        with scratch_folder() as temporary:
            pool, threads = Pool(temporary), ThreadPoolExecutor(jobs)
            settle = partial(self._settle, pool=pool, temporary=temporary)
            try:
                list(threads.map(partial(settle, alone=False), submissions))
                # A time-out may have been the fault of a busy machine.
                for submission in submissions:
                    if submission.key not in self.results:
                        threads.submit(settle, submission, alone=True).result()
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
                pool.close()
                threads.shutdown()

    def _settle(self, submission: Submission, *, pool: Pool, temporary: Path, alone: bool) -> None:
        key, settings = submission.key, self._settings
        with scratch_folder(temporary) as folder:
            job = Job(submission.name, folder, self._lab, settings.seed, self._setup)
            try:
                stage(submission.items, folder)
                entry = find_entry(folder, self._setup.entries)
            except PlayerFault as fault:
                self._record(submission, job.fail(fault)[1])
                return
            fingerprint = fingerprint_of(folder, entry)
            if saved := self._store.load(key, fingerprint, settings):
                self.reused.add(key)
                examiner = Examiner(self._lab, review=True)
                result = (
                    examiner.analysed(entry.as_posix(), saved)
                    if isinstance(saved, Record)
                    else saved
                )
            else:
                secrets = *self._setup.secrets, temporary
                setup = replace(self._setup, entries=[str(entry)], secrets=secrets)
                record, result = pool.play(replace(job, name=entry.as_posix(), setup=setup))
                ending = record.ending
                if result.status == "timeout" and not alone:
                    return
                if ending.blame in (None, "player"):
                    hit = {ending.limit: settings.limit(ending.limit)} if ending.limit else {}
                    self._store.save(key, fingerprint, record, hit)
            # A player that fails at once may be the wrong file, so then its helpers are named too.
            others = passed_over(folder, entry, helpers_too=not result.games)
            self._record(submission, result, *others)

    def _record(self, submission: Submission, result: Result, *notes: str) -> None:
        warnings = (*result.warnings, *submission.notes, *notes)
        self.results[submission.key] = replace(result, warnings=warnings)
