"""Get a result for every submission: a saved one if it still holds, else by playing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from dealer.classroom.job import Job, unplayed
from dealer.classroom.pool import Pool
from dealer.classroom.settings import Settings
from dealer.classroom.store import Store, fingerprint_of
from dealer.errors import PlayerFault
from dealer.files import scratch_folder
from dealer.gradebook.roster import Submission
from dealer.grading.result import Result
from dealer.match import not_started
from dealer.submissions.entry import find_entry, passed_over
from dealer.submissions.staging import stage


class ClassRuns:
    def __init__(
        self, store: Store, settings: Settings, entries: Sequence[str], secrets: Sequence[Path]
    ) -> None:
        self.results: dict[str, Result] = {}
        """By the submissions' keys. It fills as they end."""
        self.reused: set[str] = set()
        self._store = store
        self._settings = settings
        self._entries = entries
        self._secrets = tuple(path.resolve() for path in secrets)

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
            try:
                stage(submission.items, folder)
                entry = find_entry(folder, self._entries)
            except PlayerFault as fault:
                self._record(submission, unplayed(submission.name, settings, not_started(fault)))
                return
            fingerprint = fingerprint_of(folder, entry)
            if result := self._store.load(key, fingerprint, settings):
                self.reused.add(key)
            else:
                job = Job(folder, entry, settings, (*self._secrets, temporary))
                result, ending = pool.play(job)
                if result.status == "timeout" and not alone:
                    return
                if not ending.blameless:
                    hit = {ending.limit: settings.limit(ending.limit)} if ending.limit else {}
                    self._store.save(key, fingerprint, result, hit)
            # A player that fails at once may be the wrong file, so then its helpers are named too.
            others = passed_over(folder, entry, helpers_too=not result.games)
            self._record(submission, result, *others)

    def _record(self, submission: Submission, result: Result, *notes: str) -> None:
        warnings = (*result.warnings, *submission.notes, *notes)
        self.results[submission.key] = replace(result, warnings=warnings)
