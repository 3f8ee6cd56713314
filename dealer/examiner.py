"""Grade runs by a lab's settings. Every command, a class and the Python API do it through here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from dealer import built_ins
from dealer.answers import PRACTICE_SEEDS, Answers
from dealer.deck import secret_seed
from dealer.lab.scheme import LAB, Scheme
from dealer.lab.settings import Lab
from dealer.lab.steps import PLAYER_OF_STEP, Step
from dealer.record import Record
from dealer.score import marks
from dealer.score.result import Result, graded, result_of
from dealer.table import Table
from protocol.rules import LAB_RULES

if TYPE_CHECKING:
    from protocol.messages import Ask, Invitation

_SAME_SKILL = 1e-9


def default_seed() -> str:
    """Choose the first practice seed in the kit, and a secret one in a full installation."""
    return secret_seed() if built_ins.ARE_INSTALLED else PRACTICE_SEEDS[0]


class Examiner:
    """`review` and `check` ask for those analyses even if the grade does not need them.

    A review brings the check with it, unless `check` is False. Without `grade`, runs get
    no grade, and nothing is done for one.
    """

    def __init__(
        self,
        lab: Lab,
        *,
        review: bool = False,
        check: bool | None = None,
        grade: bool = True,
        progress: built_ins.Progress = built_ins.quietly,
    ) -> None:
        self.lab = lab
        self.reviews = review or (grade and lab.measure == "skill")
        needed = self.reviews or bool(grade and lab.named_marks)
        self.checks = needed if check is None else check
        self._grades = grade
        self._progress = progress

    def table(self, seed: str, invitations: Sequence[Invitation] = ()) -> Table:
        return Table(seed, self.lab.games, self.lab.rules, invitations)

    def answers(self, seed: str | None) -> Answers | None:
        """Give the answers for a seed's cards. Only the kit can lack them."""
        if built_ins.ARE_INSTALLED:
            from dealer.answers.solved import solved_answers

            return solved_answers(self.lab.rules, self._progress)
        from dealer.answers.stored import from_the_kit

        return from_the_kit(self.lab.rules, seed, self.lab.games)

    def questions(self, seed: str) -> list[Ask]:
        """List the questions that go with a run on this seed."""
        from dealer.lab.questions import questions_of

        asked = questions_of(self._seed_of_questions(seed), self.lab.rules)
        return [
            each for each in asked if self.lab.is_advanced or each.part not in ("search", "deck")
        ]

    def prepare(self, *, solved: bool = False) -> None:
        """Do what is slow, and may fail, before any clock starts. `solved` asks for the table."""
        if solved or (built_ins.ARE_INSTALLED and (self.reviews or self.checks)):
            built_ins.solution(self.lab.rules, self._progress)
        if self._grades and not self.lab.scale:
            marks.default_scale(self.lab.rules, self._progress)

    def result(self, player: str, record: Record) -> Result:
        result = self.analysed(player, record)
        return self.graded(result) if self._grades else result

    def analysed(self, player: str, record: Record) -> Result:
        """Work out a run's figures, review and steps, none of which depends on the scheme."""
        result = result_of(player, record)
        if not (self.reviews or self.checks):
            return result
        # Imported on use, as a plain run would lose a tenth of its start to them.
        from dealer.check.checker import Checker
        from dealer.check.questions import QuestionChecker
        from dealer.score.review import Reviewer, SkillReview

        steps, started = self.lab.steps, record.ending.status != "not_started"
        answers = self.answers(record.seed) if started else None
        reviewer = Reviewer(answers, steps[-1]) if answers and result.games else None
        checker = Checker(record, steps, answers) if self.checks else None
        for game in record.deal_again(unfinished=True):
            if reviewer and game.number <= result.games:
                reviewer.add(game)
            if checker:
                checker.add(game)
        review = reviewer.review() if reviewer else SkillReview()

        def is_beyond(step: Step) -> bool:
            assert answers and review.skill is not None
            run = PLAYER_OF_STEP[step], record.seed, record.games
            return review.skill >= marks.score_of(answers, "skill", *run) - _SAME_SKILL

        if checker:
            to_questions = self._answers_to_questions(record.seed) if record.answers else None
            check = checker.check(QuestionChecker(record, to_questions), is_beyond)
            result = replace(result, check=check)
        if started and not answers:
            return replace(result, grade_note=self.no_answers())
        return replace(result, review=review if self.reviews else None)

    def graded(self, result: Result) -> Result:
        """Add the grade. Marks can be slow to place, so a run that can have none goes without."""
        needs_answers = self.lab.measure == "skill" or self.lab.named_marks
        if needs_answers and not built_ins.ARE_INSTALLED and not self.answers(result.seed):
            return replace(result, scheme=self.scheme_without_scale())
        scheme = self.scheme(result.seed) if result.status == "ok" else self.scheme_without_scale()
        return graded(result, scheme)

    def scheme(self, seed: str | None) -> Scheme:
        """Give the lab's scheme, with each mark as a number. A named mark needs the run's seed."""
        answers = self.answers(seed) if self.lab.named_marks else None
        scale, note = marks.placed(self.lab, seed, answers, self._progress)
        return replace(self.scheme_without_scale(), scale=scale, note=note)

    def scheme_without_scale(self) -> Scheme:
        """Give what is quick to find of the scheme. Only the original lab's marks are placed."""
        lab = self.lab
        return Scheme(
            scale=LAB.scale if not lab.scale and lab.rules == LAB_RULES else (),
            min_grade=lab.min_grade,
            grade_by=lab.measure,
            rank_by=lab.rank_by,
            bonuses=lab.bonuses,
            step_marks=marks.step_marks(lab),
            ties=lab.ties,
        )

    def no_answers(self) -> str:
        """Say why the kit cannot judge a run, and what to type."""
        seeds = f"{', '.join(PRACTICE_SEEDS[:-1])} and {PRACTICE_SEEDS[-1]}"
        return (
            "This kit has no answers for these cards, so it cannot give a skill score, or say"
            f" which moves are wrong. It has them for the seeds {seeds}, under its own rules and"
            " up to its own number of games. Leave out --seed, --games and --lab to play the first."
        )

    def _seed_of_questions(self, seed: str) -> str:
        return seed if built_ins.ARE_INSTALLED or seed in PRACTICE_SEEDS else PRACTICE_SEEDS[0]

    def _answers_to_questions(self, seed: str) -> Answers | None:
        return Examiner(replace(self.lab, games=1)).answers(self._seed_of_questions(seed))
