"""Find the steps of a lab that teach nothing, and the marks that would not give fair grades.

`averages` has the exact average of each built-in player that the lab uses, weakest first.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import ceil, hypot, sqrt

from dealer.answers.solved import solved_answers
from dealer.examiner import Examiner
from dealer.lab.settings import Lab
from dealer.lab.steps import STEP_OF_PLAYER
from dealer.score import marks
from dealer.table import LAB_GAMES

_WORTH_A_STEP = 0.001


def weak_steps(lab: Lab, averages: Mapping[str, float]) -> Iterator[str]:
    """Warn of each step that asks nothing new, or gains nothing, under the lab's rules."""
    for (before, average_before), (name, average) in pairwise(averages.items()):
        step = STEP_OF_PLAYER.get(name)
        if step and marks.is_free(step, lab.rules):
            yield (
                f"under these rules step {step} asks almost nothing that {before} does not do"
                " already, so passing its check earns no mark. Only a higher score does."
            )
        elif step and average < average_before + _WORTH_A_STEP:
            yield (
                f"under these rules step {step} is no gain: {name} averages {average:.3f}, and"
                f" {before} {average_before:.3f}. Other numbers would make a better lab."
            )


def unfair_marks(lab: Lab, averages: Mapping[str, float]) -> Iterator[str]:
    """Say what to change where two marks are in the wrong order, or closer than their noise."""
    scale = lab.scale or marks.default_scale(lab.rules)
    scores = [averages[mark] if isinstance(mark, str) else mark for mark, _ in scale]
    nearest = [min(averages, key=lambda name: abs(averages[name] - score)) for score in scores]
    noise = {name: _noise(name, lab) for name in set(nearest)}
    for low, high in pairwise(range(len(scale))):
        if scale[low][1] == scale[high][1]:
            continue
        first, second = (_described(*scale[each], scores[each]) for each in (low, high))
        gap = scores[high] - scores[low]
        noise_of_gap = hypot(noise[nearest[low]], noise[nearest[high]])
        if gap <= 0:
            yield (
                f"The marks {first} and {second} are in the wrong order: the higher grade does not"
                " have the higher score. Change or leave out one of them in grading.scale."
            )
        elif gap < noise_of_gap:
            enough = ceil(lab.games * (noise_of_gap / gap) ** 2 / 1000) * 1000
            yield (
                f"The marks {first} and {second} are too close for {lab.games:,} games to tell"
                f" apart. Leave one out of grading.scale, or set games = {enough}."
            )


def _described(mark: float | str, grade: float, score: float) -> str:
    if isinstance(mark, str):
        return f"{mark}:{grade:g} (a score of {score:.3f})"
    return f"{mark:g}:{grade:g}"


def _noise(name: str, lab: Lab) -> float:
    """Give half the width of the 95% interval of a built-in's score in the lab's games."""
    examiner = Examiner(lab, review=lab.measure == "skill", check=False, grade=False)
    result = examiner.analysed(name, solved_answers(lab.rules).run_of(name, "reference", LAB_GAMES))
    low, high = (result.review.skill_interval if result.review else result.interval) or (0, 0)
    return (high - low) / 2 * sqrt(LAB_GAMES / lab.games)
