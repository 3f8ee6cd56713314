"""Grade runs by a lab's settings. Every command, a class and the Python API do it through here."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from dealer import built_ins
from dealer.faults import Fault
from dealer.grading.lab import Lab
from dealer.grading.result import Result, graded, result_of
from dealer.grading.scheme import LAB, Measure, Scheme
from dealer.loop import Seat, play
from dealer.record import Record
from dealer.seats.local import EmptySeat, StrategySeat
from dealer.table import Table
from protocol.rules import LAB_RULES, Rules

if TYPE_CHECKING:
    from player.solver.solution import Solution

LAB_AVERAGES = {"starter": 15.605007, "lookahead": 18.099873}
"""Under the lab's rules, as `slackjack solve --ladder` gives them."""

Scale = tuple[tuple[float, float], ...]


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
        self.reviews = review or (grade and lab.measure == "skill" and built_ins.ARE_INSTALLED)
        needed = self.reviews or bool(grade and lab.step_marks)
        self.checks = needed if check is None else check
        self._grades = grade
        self._progress = progress

    def table(self, seed: str, *, ask_working: bool = False) -> Table:
        return Table(seed, self.lab.games, self.lab.rules, ask_working=ask_working)

    def solution(self) -> Solution:
        return built_ins.solution(self.lab.rules, self._progress)

    def prepare(self) -> None:
        """Do what is slow, and may fail, before any player's clock starts."""
        if self.reviews and not built_ins.open_in_background(self.lab.rules):
            self.solution()
        if self._grades and not self.lab.scale:
            default_scale(self.lab.rules, self._progress)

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
        from dealer.grading.review import Reviewer, SkillReview
        from dealer.grading.steps import Checker

        reviewer = Reviewer(self.solution()) if self.reviews and result.games else None
        checker = Checker(record) if self.checks else None
        for game in record.deal_again(unfinished=True):
            if reviewer and game.number <= result.games:
                reviewer.add(game)
            if checker:
                checker.add(game)
        at_hand = partial(built_ins.solution_at_hand, record.rules)
        return replace(
            result,
            review=reviewer.review() if reviewer else SkillReview() if self.reviews else None,
            check=checker.check(at_hand) if checker else None,
        )

    def graded(self, result: Result) -> Result:
        """Marks can be slow to place, so a run that has no grade goes without."""
        finished = result.status == "ok"
        return graded(result, self.scheme(result.seed) if finished else self._bare_scheme())

    def scheme(self, seed: str | None) -> Scheme:
        """The lab's scheme, with each mark as a number. A named mark needs the run's seed."""
        lab, scheme = self.lab, self._bare_scheme()
        if not built_ins.ARE_INSTALLED and lab.named_marks:
            note = "This is what your steps guarantee. Your instructor's grade may be higher."
            return replace(scheme, scale=(), grade_by="average", note=note)
        if not lab.scale:
            scheme = replace(scheme, scale=default_scale(lab.rules, self._progress))
            if lab.rules != LAB_RULES:
                note = (
                    f"Under these rules {_earnings(scheme.scale)}. That is as far from starter"
                    " to lookahead as 16 and 18 are under the lab's."
                )
                scheme = replace(scheme, note=note)
        else:
            scale = _rising((self._score(mark, seed), grade) for mark, grade in lab.scale)
            note = f"On these shuffles {_earnings(scale)}."
            scheme = replace(scheme, scale=scale, note=note if lab.named_marks else None)
        if not built_ins.ARE_INSTALLED and lab.measure == "skill":
            note = "This grade has luck in it. Your instructor's goes by skill, and has none."
            return replace(scheme, grade_by="average", note=note)
        return scheme

    def _bare_scheme(self) -> Scheme:
        lab = self.lab
        scale = LAB.scale if not lab.scale and lab.rules == LAB_RULES else ()
        return Scheme(
            scale,
            lab.min_grade,
            lab.measure,
            lab.rank_by,
            lab.bonuses,
            lab.step_marks,
            ties=lab.ties,
        )

    def _score(self, mark: float | str, seed: str | None) -> float:
        if not isinstance(mark, str):
            return mark
        assert seed is not None
        return _score_of(mark, self.lab.measure, self.lab.rules, seed, self.lab.games)


def default_scale(rules: Rules, progress: built_ins.Progress = built_ins.quietly) -> Scale:
    """The lab's marks, or under other rules, marks as far from `starter` to `lookahead`."""
    if rules == LAB_RULES:
        return LAB.scale
    low, high = LAB_AVERAGES.values()
    start, end = built_ins.exact_averages(LAB_AVERAGES, rules, progress).values()
    return tuple(
        (round(start + (score - low) / (high - low) * (end - start), 3), grade)
        for score, grade in LAB.scale
    )


@lru_cache(maxsize=16)  # A class shares its seed.
def _score_of(name: str, measure: Measure, rules: Rules, seed: str, games: int) -> float:
    lab = Lab(games=games, rules=rules)
    examiner = Examiner(lab, review=measure == "skill", check=False, grade=False)
    record = play(examiner.table(seed), StrategySeat(built_ins.strategy(name)))
    if (score := examiner.result(name, record).score(measure)) is None:
        raise KeyboardInterrupt  # Nothing else stops a built-in.
    return score


def _rising(marks: Iterable[tuple[float, float]]) -> Scale:
    """Marks by rising grade, less any that asks as much as a better one.

    On few games, or under odd rules, a later step's player can score below an earlier one's.
    """
    kept: list[tuple[float, float]] = []
    for score, grade in marks:
        while kept and kept[-1][0] >= score:
            kept.pop()
        kept.append((score, grade))
    if len(kept) == 1:  # A line needs two marks. This is the slope of the lab's own.
        kept.insert(0, (kept[0][0] - 2, kept[0][1] * 0.8))
    return tuple(kept)


def _earnings(scale: Scale) -> str:
    earned = [f"{score:.3f} earns {grade:g}" for score, grade in scale]
    return f"{', '.join(earned[:-1])} and {earned[-1]}"
