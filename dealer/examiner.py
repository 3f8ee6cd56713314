"""Grade runs by a lab's settings. Every command, a class and the Python API do it through here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from dealer import built_ins
from dealer.answers import PRACTICE_SEEDS, Answers
from dealer.edition import FULL, Edition
from dealer.lab.scheme import LAB, Scheme
from dealer.lab.settings import Lab
from dealer.lab.steps import PLAYER_OF_STEP, Step
from dealer.record import Record
from dealer.score import marks
from dealer.score.result import Result, graded, result_of
from dealer.table import Table
from protocol.rules import LAB_RULES

if TYPE_CHECKING:
    from dealer.check.findings import Check
    from dealer.check.moves import Moves
    from dealer.score.review import SkillReview
    from protocol.messages import Ask, Invitation

NO_ANSWERS = (
    "This kit has no answers for these cards, so it cannot give a skill score, or say which moves"
    f" are wrong. It has them for the seeds {', '.join(PRACTICE_SEEDS[:-1])} and"
    f" {PRACTICE_SEEDS[-1]}, under its own rules and up to its own number of games. Leave out"
    " --seed, --games and --lab to play the first."
)

_SAME_SKILL = 1e-9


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
        edition: Edition = FULL,
    ) -> None:
        self.lab = lab
        self.reviews = review or (grade and lab.measure == "skill")
        needs_check = self.reviews or bool(grade and lab.named_marks)
        self.checks = needs_check if check is None else check
        self._grades = grade
        self._progress = progress
        self._edition = edition

    def table(self, seed: str, invitations: Sequence[Invitation] = ()) -> Table:
        return Table(seed, self.lab.games, self.lab.rules, invitations)

    def answers(self, seed: str | None) -> Answers | None:
        """Give the answers for a seed's cards. Only the kit can lack them."""
        return self._edition.answers(self.lab, seed, self._progress)

    def questions(self, seed: str) -> tuple[Ask, ...]:
        """List the questions that go with a run on this seed."""
        from dealer.lab.questions import questions_of

        drawn_from = self._edition.seed_of_questions(seed)
        return questions_of(drawn_from, self.lab.rules, advanced=self.lab.is_advanced)

    def prepare(self, seed: str | None = None) -> None:
        """Do what is slow, and may fail, before any clock starts."""
        if self.reviews or self.checks:
            self.answers(seed)
        if self._grades and not self.lab.scale:
            self._default_scale()

    def solve(self) -> None:
        """Have the solver's table ready, for the built-in player that reads it."""
        built_ins.solution(self.lab.rules, self._progress)

    def result(self, player: str, record: Record) -> Result:
        result = self.analysed(player, record)
        return self.graded(result) if self._grades else result

    def analysed(self, player: str, record: Record) -> Result:
        """Work out a run's figures, review and steps, none of which depends on the scheme."""
        result = result_of(player, record)
        if not (self.reviews or self.checks):
            return result
        has_started = record.ending.status != "not_started"
        answers = self.answers(record.seed) if has_started else None
        review, check = self._review_and_check(record, result.games, answers)
        if has_started and not answers:
            return replace(result, check=check, grade_note=NO_ANSWERS)
        return replace(result, check=check, review=review if self.reviews else None)

    def graded(self, result: Result) -> Result:
        """Add the grade. Marks can be slow to place, so a run that can have none goes without."""
        if result.status != "ok":
            return graded(result, self.scheme_without_scale())
        needs_answers = self.lab.measure == "skill" or self.lab.named_marks
        if needs_answers and not self.answers(result.seed):
            return replace(result, scheme=self.scheme_without_scale())
        return graded(result, self.scheme(result.seed))

    def scheme(self, seed: str | None) -> Scheme:
        """Give the lab's scheme, with each mark as a number. A named mark needs the run's seed."""
        if self.lab.scale:
            answers = self.answers(seed) if self.lab.named_marks else None
            scale = marks.placed(self.lab, seed, answers)
        else:
            scale = self._default_scale()
        note = marks.note_on(scale, self.lab)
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
            step_marks=marks.step_marks(lab, self._edition.is_free),
            ties=lab.ties,
        )

    def _default_scale(self) -> marks.Scale:
        averages = partial(self._edition.exact_averages, progress=self._progress)
        return marks.default_scale(self.lab.rules, averages)

    def _review_and_check(
        self, record: Record, games: int, answers: Answers | None
    ) -> tuple[SkillReview, Check | None]:
        """Deal the run again once, for both. `games` is how many it finished."""
        # Imported on use, as a plain run would lose a tenth of its start to them.
        from dealer.check import estimates
        from dealer.check.answered import Answered
        from dealer.check.moves import Moves
        from dealer.check.reported import Reported
        from dealer.check.verdict import Facts, check_of
        from dealer.score.review import Reviewer, SkillReview, costs_of

        steps = self.lab.steps
        answers_to_questions = self._answers_to_questions(record) if self.checks else None
        answered = Answered(record, answers_to_questions)
        asked_about = estimates.learned_searches(answered, record.rules)
        moves = Moves(record.rules, steps[-1], answers, asked_about)
        reported = Reported(record, answers)
        reviewer = Reviewer(answers, steps[-1]) if answers and games else None
        for game in record.deal_again(unfinished=True):
            costs = costs_of(game, answers)
            if reviewer and game.number <= games:
                reviewer.add(game, costs)
            if self.checks:
                moves.add(game, costs)
                reported.add(game)
        review = reviewer.review() if reviewer else SkillReview()
        if not self.checks:
            return review, None
        facts = Facts(
            steps=steps,
            games=games,
            is_finished=record.ending.status == "ok",
            answers=answers,
            moves=moves,
            reported=reported,
            answered=answered,
            learning=estimates.learning_of(answered, record.rules, answers_to_questions),
            learned_choices=estimates.own_choices(moves.asked_about, answered, answers),
            scores_as_well_as=self._steps_matched(record, review.skill, moves, answers),
        )
        return review, check_of(facts)

    def _steps_matched(
        self, record: Record, skill: float | None, moves: Moves, answers: Answers | None
    ) -> tuple[Step, ...]:
        """List the steps whose players' skill a finished run matches, as far as that matters.

        Each such skill takes a run to find, so the steps that the moves obey are passed over.
        """
        from dealer.check.verdict import FLOOR

        if not answers or skill is None or record.ending.status != "ok":
            return ()
        in_doubt = {step for step in self.lab.steps if not moves.obeys(step)}
        if in_doubt and self.lab.is_advanced:
            in_doubt.add(FLOOR)

        def is_matched(step: Step) -> bool:
            run = PLAYER_OF_STEP[step], record.seed, record.games
            return skill >= marks.score_of(answers, "skill", *run) - _SAME_SKILL

        return tuple(takewhile(is_matched, sorted(in_doubt)))

    def _answers_to_questions(self, record: Record) -> Answers | None:
        """Give the answers for a record's questions, which a kit has for any seed and length."""
        if not record.answers:
            return None
        seed = self._edition.seed_of_questions(record.seed)
        return self._edition.answers(replace(self.lab, games=1), seed, self._progress)
