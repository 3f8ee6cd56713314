"""What a class needs of the solver. Each answer is cached, so a rerun need not open its table."""

from functools import cached_property

from course.classroom.folder.cache import Cache
from course.classroom.reports import feedback
from course.classroom.reports.feedback import Letter
from course.classroom.results.standings import Terms
from dealer.answers import Answers
from dealer.answers.solved import solved_answers
from dealer.built_ins import Progress
from dealer.examiner import Examiner
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from dealer.record import Record
from dealer.score import comparison
from dealer.score.marks import score_of


class Solver:
    def __init__(self, lab: Lab, seed: str, cache: Cache, progress: Progress) -> None:
        self._lab = lab
        self._seed = seed
        self._cache = cache
        self._progress = progress

    def terms(self, title: str) -> Terms:
        """Place the scale's marks. The first call for a lab builds the table, before any worker."""
        scheme, starter_score = self._cache.memoised((self._seed, self._lab), self._marks)
        return Terms(
            title=title,
            seed=self._seed,
            lab=self._lab,
            scheme=scheme,
            starter_score=starter_score,
            shuffles_of=self._shuffles_of,
        )

    def page_of(self, letter: Letter) -> str:
        """Make a page of feedback, whose worst moves show what each choice was worth."""
        key = letter.text, letter.fingerprint, letter.result.grade, self._lab
        return self._cache.memoised(key, lambda: feedback.as_page(letter, self._answers))

    @cached_property
    def _answers(self) -> Answers:
        return solved_answers(self._lab.rules, self._progress)

    def _marks(self) -> tuple[Scheme, float]:
        lab = self._lab
        starter_score = score_of(self._answers, lab.rank_by, "starter", self._seed, lab.games)
        return Examiner(lab, progress=self._progress).scheme(self._seed), starter_score

    def _shuffles_of(self, record: Record) -> comparison.Shuffles:
        def score_each_shuffle() -> comparison.Shuffles:
            if self._lab.rank_by == "average":
                return comparison.rewards_by_shuffle(record)
            return comparison.skill_by_shuffle(record, self._answers)

        key = self._seed, self._lab.rules, self._lab.rank_by, record.moves, record.hits
        return self._cache.memoised(key, score_each_shuffle)
