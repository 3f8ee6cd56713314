"""Where a scale's marks lie, and which steps earn a mark by holding."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import islice, pairwise

from dealer import built_ins
from dealer.answers import Answers
from dealer.lab.scheme import LAB, Measure
from dealer.lab.settings import Lab
from dealer.lab.steps import STEP_OF_PLAYER, Step, step_broken_by
from dealer.score.result import result_of
from dealer.table import LAB_GAMES
from protocol.rules import LAB_RULES, Move, Position, Rules

Scale = tuple[tuple[float, float], ...]

LAB_AVERAGES = {"starter": 15.605007, "lookahead": 18.099873}
"""Under the lab's rules, as `slackjack solve --ladder` gives them."""

_PLAYER_BEFORE = {STEP_OF_PLAYER[name]: before for before, name in pairwise(built_ins.LADDER[:-1])}
_ENOUGH_NEW_MOVES = 15  # In 10,000 games. Then no seed is likely to have none of them.


def _solved_averages(names: Iterable[str], rules: Rules) -> dict[str, float]:
    return built_ins.exact_averages(names, rules, built_ins.quietly)


def default_scale(
    rules: Rules, averages: Callable[[Iterable[str], Rules], dict[str, float]] = _solved_averages
) -> Scale:
    """Give the lab's marks, or under other rules, marks as far from `starter` to `lookahead`."""
    if rules == LAB_RULES:
        return LAB.scale
    low, high = LAB_AVERAGES.values()
    start, end = averages(LAB_AVERAGES, rules).values()
    return tuple(
        (round(start + (score - low) / (high - low) * (end - start), 3), grade)
        for score, grade in LAB.scale
    )


def placed(lab: Lab, seed: str | None, answers: Answers | None) -> Scale:
    """Give a lab's own marks as rising scores. One that names a player needs the run's cards."""
    kept: list[tuple[float, float]] = []
    for mark, grade in lab.scale or ():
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
    return tuple(kept)


def note_on(scale: Scale, lab: Lab) -> str | None:
    """Say where the marks lie, if the user did not give them as numbers."""
    if lab.named_marks:
        return f"On these shuffles {_earnings(scale)}."
    if lab.scale or lab.rules == LAB_RULES:
        return None
    return (
        f"Under these rules {_earnings(scale)}. That is as far from starter to lookahead as"
        " 16 and 18 are under the lab's."
    )


@cache
def is_free(step: Step, rules: Rules) -> bool:
    """Tell whether a step asks so little under these rules that the player before could hold it."""
    from dealer.answers.solved import solved_answers

    answers = solved_answers(rules)
    played = answers.games_of(_PLAYER_BEFORE[step], "reference", LAB_GAMES)
    moves = (made for game in played for made in game.decisions)
    wrong = (made for made in moves if _is_wrong_for(step, *made, answers))
    # The games are played only as they are needed, and most steps are settled within a few.
    return len(list(islice(wrong, _ENOUGH_NEW_MOVES))) < _ENOUGH_NEW_MOVES


def _is_wrong_for(step: Step, position: Position, move: Move, answers: Answers) -> bool:
    broken = step_broken_by(position, move, step, answers.search)
    return broken is not None and broken <= step and answers.cost(position, move) > 0


def step_marks(
    lab: Lab, is_free: Callable[[Step, Rules], bool] = is_free
) -> tuple[tuple[Step, float], ...]:
    """List the least that a player gets for each step whose built-in player the scale names."""
    named = [(STEP_OF_PLAYER.get(name), grade) for name, grade in lab.named_marks]
    return tuple((step, grade) for step, grade in named if step and not is_free(step, lab.rules))


def free_steps(lab: Lab) -> list[Step]:
    return [step for step in lab.steps if is_free(step, lab.rules)]


@lru_cache(maxsize=32)  # A class shares its seed.
def score_of(answers: Answers, measure: Measure, name: str, seed: str, games: int) -> float:
    """Give a built-in player's skill or average on a seed's shuffles."""
    from dealer.score.review import skill_of

    if measure == "average":
        return result_of(name, answers.run_of(name, seed, games)).total / games
    if name == "optimal":  # None of its moves has a cost.
        return answers.average
    if (name, seed, games) in answers.known_skills:
        return answers.known_skills[name, seed, games]
    return skill_of(answers.games_of(name, seed, games), answers)


def _earnings(scale: Scale) -> str:
    earned = [f"{score:.3f} earns {grade:g}" for score, grade in scale]
    return f"{', '.join(earned[:-1])} and {earned[-1]}"
