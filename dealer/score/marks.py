"""Where a scale's marks lie, and which steps earn a mark by holding."""

from functools import cache, lru_cache
from itertools import pairwise

from dealer import built_ins
from dealer.answers import Answers
from dealer.lab.scheme import LAB, Measure
from dealer.lab.settings import Lab
from dealer.lab.steps import STEP_OF_PLAYER, Step, step_broken_by
from dealer.score.result import result_of
from dealer.table import LAB_GAMES
from protocol.rules import LAB_RULES, Rules

Scale = tuple[tuple[float, float], ...]

LAB_AVERAGES = {"starter": 15.605007, "lookahead": 18.099873}
"""Under the lab's rules, as `slackjack solve --ladder` gives them."""

_PLAYER_BEFORE = {STEP_OF_PLAYER[name]: before for before, name in pairwise(built_ins.LADDER[:-1])}
_ENOUGH_NEW_MOVES = 15  # In 10,000 games. Then no seed is likely to have none of them.


def default_scale(rules: Rules, progress: built_ins.Progress = built_ins.quietly) -> Scale:
    """Give the lab's marks, or under other rules, marks as far from `starter` to `lookahead`."""
    if rules == LAB_RULES:
        return LAB.scale
    low, high = LAB_AVERAGES.values()
    start, end = built_ins.exact_averages(LAB_AVERAGES, rules, progress).values()
    return tuple(
        (round(start + (score - low) / (high - low) * (end - start), 3), grade)
        for score, grade in LAB.scale
    )


def placed(
    lab: Lab, seed: str | None, answers: Answers | None, progress: built_ins.Progress
) -> tuple[Scale, str | None]:
    """Give the lab's marks as rising scores, and a note on where they lie if one is needed.

    A mark that names a player needs the run's `seed` and its `answers`.
    """
    if not lab.scale:
        scale = default_scale(lab.rules, progress)
        note = (
            f"Under these rules {_earnings(scale)}. That is as far from starter to lookahead as"
            " 16 and 18 are under the lab's."
        )
        return scale, None if lab.rules == LAB_RULES else note

    kept: list[tuple[float, float]] = []
    for mark, grade in lab.scale:
        if isinstance(mark, str):
            assert answers and seed
            score = score_of(answers, lab.measure, mark, seed, lab.games)
        else:
            score = mark
        # On few games, or under odd rules, a later player can score no more than an earlier one.
        # A step's grade is then left to its check, so that the earlier player does not get it.
        if kept and kept[-1][0] >= score and mark in STEP_OF_PLAYER:
            continue
        while kept and kept[-1][0] >= score:
            kept.pop()
        kept.append((score, grade))
    if len(kept) == 1:  # A line needs two marks. This is the slope of the lab's own.
        kept.insert(0, (kept[0][0] - 2, kept[0][1] * 0.8))
    return tuple(kept), f"On these shuffles {_earnings(tuple(kept))}." if lab.named_marks else None


def step_marks(lab: Lab) -> tuple[tuple[Step, float], ...]:
    """List the least that a player gets for each step whose built-in player the scale names."""
    named = [(STEP_OF_PLAYER.get(name), grade) for name, grade in lab.named_marks]
    return tuple((step, grade) for step, grade in named if step and not is_free(step, lab.rules))


def free_steps(lab: Lab) -> list[Step]:
    return [step for step in lab.steps if is_free(step, lab.rules)]


@cache
def is_free(step: Step, rules: Rules) -> bool:
    """Tell whether a step asks so little under these rules that the player before could hold it."""
    if not built_ins.ARE_INSTALLED:
        return step in built_ins.kit_figures(rules)["free_steps"]
    from dealer.answers.solved import solved_answers

    answers = solved_answers(rules)
    # Most steps are settled within a few games, so the longer run is seldom played.
    for games in LAB_GAMES // 10, LAB_GAMES:
        run = answers.run_of(_PLAYER_BEFORE[step], "reference", games)
        wrong = sum(
            (broken := step_broken_by(*made, step, answers.search)) is not None
            and broken <= step
            and answers.cost(*made) > 0
            for game in run.deal_again()
            for made in game.decisions
        )
        if wrong >= _ENOUGH_NEW_MOVES:
            return False
    return True


@lru_cache(maxsize=32)  # A class shares its seed.
def score_of(answers: Answers, measure: Measure, name: str, seed: str, games: int) -> float:
    """Give a built-in player's skill or average on a seed's shuffles."""
    from dealer.score.review import skill_of

    record = answers.run_of(name, seed, games)
    if measure == "average":
        return result_of(name, record).total / games
    return skill_of(record.deal_again(), answers)


def _earnings(scale: Scale) -> str:
    earned = [f"{score:.3f} earns {grade:g}" for score, grade in scale]
    return f"{', '.join(earned[:-1])} and {earned[-1]}"
