"""The student kit's estimate of a grade, from rough values and the marks' exact averages."""

from dataclasses import replace

from dealer import built_ins
from dealer.lab.steps import STEP_OF_PLAYER, Step, asks_for
from dealer.loop import play
from dealer.record import Record
from dealer.score.comparison import paired, skill_by_shuffle
from dealer.score.result import Result
from dealer.score.rough_values import RoughValues
from dealer.seats.local import StrategySeat
from dealer.table import Table
from protocol.rules import HIT, STAND, Rules

# The instructor's cards move a grade a little as well, so the range is wider than a 95% interval.
_RANGE_OVER_INTERVAL = 1.5


def as_estimate(result: Result) -> Result:
    """A result that the kit graded, with the range in which the instructor's grade will lie."""
    scheme, check, review = result.scheme, result.check, result.review
    interval = review.skill_interval if review and scheme.grade_by == "skill" else result.interval
    score = result.score(scheme.grade_by) or 0
    reach = interval and (interval[1] - score) * _RANGE_OVER_INTERVAL
    if check and check.plays_exactly and scheme.grade_by == "skill":  # Its average is known.
        score, reach = _exact_average(check.plays_exactly, result.rules), 0
    _, least = scheme.best_step_mark(check.held if check else ()) or (None, 0)

    def grade(score: float) -> float:
        return round(max(scheme.grade(score), least), 1)

    note = "This grade is an estimate, and your instructor plays other cards."
    return replace(
        result,
        grade=grade(score),
        grade_range=(
            (scheme.min_grade, scheme.scale[-1][1])
            if reach is None
            else (grade(score - reach), grade(score + reach))
        ),
        grade_note=f"{note} {scheme.note or ''}".strip(),
    )


def measured_against_the_last_step(result: Result, record: Record) -> Result:
    """For a player that seldom leaves the lab's last step: that step's average, plus its lead.

    The two have mostly the same luck on the same shuffles, so the lead is the surer figure.
    """
    check, review, rules = result.check, result.review, record.rules
    if not (check and review and review.skill_interval):
        return result
    step, values = check.asked[-1], RoughValues(rules)
    seat = StrategySeat(lambda position: STAND if asks_for(position, STAND, step) else HIT)
    by_the_step = play(Table(record.seed, record.games, rules), seat)
    lead = paired(skill_by_shuffle(record, values), skill_by_shuffle(by_the_step, values))
    if not lead.interval or by_the_step.ending.status != "ok":
        return result
    base = _exact_average(step, rules)
    skill, interval = base + lead.value, (base + lead.interval[0], base + lead.interval[1])
    luck = result.total / result.games - skill
    return replace(result, review=replace(review, skill=skill, skill_interval=interval, luck=luck))


def _exact_average(step: Step, rules: Rules) -> float:
    name = next(name for name, each in STEP_OF_PLAYER.items() if each == step)
    return built_ins.exact_averages([name], rules, built_ins.quietly)[name]
