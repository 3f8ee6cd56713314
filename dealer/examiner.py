"""Grade runs by a lab's settings. Every command, a class and the Python API do it through here."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from dealer import built_ins
from dealer.faults import Fault
from dealer.lab.scheme import LAB, Scheme
from dealer.lab.settings import Lab
from dealer.loop import Seat
from dealer.record import Record
from dealer.score import marks
from dealer.score.result import Result, graded, result_of
from dealer.seats.local import EmptySeat
from dealer.table import Table
from protocol.rules import LAB_RULES

if TYPE_CHECKING:
    from dealer.score.rough_values import RoughValues
    from player.solver.solution import Solution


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

    def table(self, seed: str, *, ask_working: bool = False) -> Table:
        return Table(seed, self.lab.games, self.lab.rules, ask_working=ask_working)

    def solution(self) -> Solution:
        return built_ins.solution(self.lab.rules, self._progress)

    def values(self) -> Solution | RoughValues:
        """What takes the luck out of a score: the solved game, or rough values in the kit."""
        from dealer.score.rough_values import RoughValues

        return self._solution_if_installed() or RoughValues(self.lab.rules)

    def prepare(self) -> None:
        """Do what is slow, and may fail, before any player's clock starts."""
        if self.reviews and not built_ins.open_in_background(self.lab.rules):
            self.values()
        if self._grades and not self.lab.scale:
            marks.default_scale(self.lab.rules, self._progress)

    def ready(self, seat: Seat, *, solved: bool = False) -> Seat:
        """The seat, or one that fails at once if `prepare` does. A `solved` one needs the table."""
        try:
            if solved:
                self.solution()
            self.prepare()
        except Fault as fault:
            return EmptySeat(fault)
        return seat

    def result(self, player: str, record: Record) -> Result:
        result = self.analysed(player, record)
        return self.graded(result) if self._grades else result

    def analysed(self, player: str, record: Record) -> Result:
        """The figures, the review and the steps. They do not depend on the scheme."""
        result = result_of(player, record)
        if not (self.reviews or self.checks):
            return result
        # Imported on use, as a plain run would lose a tenth of its start to them.
        from dealer.check.checker import Checker
        from dealer.score.review import Reviewer, SkillReview

        steps = self.lab.steps
        reviewer = Reviewer(self.values(), steps[-1]) if self.reviews and result.games else None
        checker = Checker(record, steps) if self.checks else None
        for game in record.deal_again(unfinished=True):
            if reviewer and game.number <= result.games:
                reviewer.add(game)
            if checker:
                checker.add(game)
        result = replace(
            result,
            review=reviewer.review() if reviewer else SkillReview() if self.reviews else None,
            check=checker.check(self._solution_if_installed) if checker else None,
        )
        if result.check and result.check.unjudged and result.status == "ok":
            from dealer.score.estimated_grade import measured_against_the_last_step

            return measured_against_the_last_step(result, record)
        return result

    def checked_again(self, result: Result, record: Record) -> Result:
        """`result`, with the check of a record that has the same moves and more of the working."""
        from dealer.check.checker import Checker

        checker = Checker(record, self.lab.steps)
        for game in record.deal_again(unfinished=True):
            checker.add(game)
        return replace(result, check=checker.check(self._solution_if_installed))

    def _solution_if_installed(self) -> Solution | None:
        return self.solution() if built_ins.ARE_INSTALLED else None

    def graded(self, result: Result) -> Result:
        """Marks can be slow to place, so a run that has no grade goes without."""
        if result.status != "ok":
            return graded(result, self.scheme_without_scale())
        result = graded(result, self.scheme(result.seed))
        if built_ins.ARE_INSTALLED:
            return result
        from dealer.score.estimated_grade import as_estimate

        return as_estimate(result)

    def scheme(self, seed: str | None) -> Scheme:
        """The lab's scheme, with each mark as a number. A named mark needs the run's seed."""
        scale, note = marks.placed(self.lab, seed, self._progress)
        return replace(self.scheme_without_scale(), scale=scale, note=note)

    def scheme_without_scale(self) -> Scheme:
        """All of the scheme that is quick to find. Only the original lab's marks are placed."""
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
