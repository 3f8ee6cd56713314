"""Where a scale's marks lie, and which steps earn a mark by holding."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice, pairwise

from dealer import built_ins
from dealer.faults import INTERRUPTED
from dealer.lab.scheme import LAB, Measure
from dealer.lab.settings import Lab
from dealer.lab.steps import (
    STEP_OF_PLAYER,
    Step,
    first_step_against,
    step_3b_allows,
    step_4_allows,
)
from dealer.loop import play
from dealer.record import Record
from dealer.score.result import result_of
from dealer.seats.local import StrategySeat
from dealer.table import LAB_GAMES, Table
from protocol.rules import LAB_RULES, Move, Position, Rules

Scale = tuple[tuple[float, float], ...]

LAB_AVERAGES = {"starter": 15.605007, "lookahead": 18.099873}
"""Under the lab's rules, as `slackjack solve --ladder` gives them."""

_PLAYER_BEFORE = {STEP_OF_PLAYER[name]: before for before, name in pairwise(built_ins.LADDER[:-1])}
_ENOUGH_NEW_MOVES = 15  # In 10,000 games. Then no seed is likely to have none of them.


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


def placed(lab: Lab, seed: str | None, progress: built_ins.Progress) -> tuple[Scale, str | None]:
    """The lab's marks as rising scores, and a note on where they came from, if one is needed."""
    if not lab.scale:
        scale = default_scale(lab.rules, progress)
        note = (
            f"Under these rules {_earnings(scale)}. That is as far from starter to lookahead as"
            " 16 and 18 are under the lab's."
        )
        return scale, None if lab.rules == LAB_RULES else note

    kept: list[tuple[float, float]] = []
    for mark, grade in lab.scale:
        score = _score(mark, lab, seed) if isinstance(mark, str) else mark
        # On few games, or under odd rules, a later player can score no more than an earlier one.
        # A step's grade is then left to its check, so that the earlier player does not get it.
        if kept and kept[-1][0] >= score and mark in STEP_OF_PLAYER:
            continue
        while kept and kept[-1][0] >= score:
            kept.pop()
        kept.append((score, grade))
    if len(kept) == 1:  # A line needs two marks. This is the slope of the lab's own.
        kept.insert(0, (kept[0][0] - 2, kept[0][1] * 0.8))
    where = "On these shuffles" if built_ins.ARE_INSTALLED else "In the long run"
    return tuple(kept), f"{where} {_earnings(tuple(kept))}." if lab.named_marks else None


def step_marks(lab: Lab) -> tuple[tuple[Step, float], ...]:
    """The least that a player gets for each step whose built-in player the scale names."""
    named = [(STEP_OF_PLAYER.get(name), grade) for name, grade in lab.named_marks]
    return tuple((step, grade) for step, grade in named if step and not is_free(step, lab.rules))


@cache
def is_free(step: Step, rules: Rules) -> bool:
    """Whether a step asks so little under these rules that the player before it could hold it."""
    if not built_ins.ARE_INSTALLED:
        return step in built_ins.kit_figures(rules)["free_steps"]
    moves = _moves_of(_PLAYER_BEFORE[step], rules)
    breaking = (each for each in moves if _breaks(*each, step))
    return len(list(islice(breaking, _ENOUGH_NEW_MOVES))) < _ENOUGH_NEW_MOVES


def run_of(name: str, rules: Rules, seed: str, games: int) -> Record:
    """A built-in's run, played in this process."""
    record = play(Table(seed, games, rules), StrategySeat(built_ins.strategy(name)))
    if record.ending == INTERRUPTED:
        raise KeyboardInterrupt
    return record


def _moves_of(name: str, rules: Rules) -> Iterator[tuple[Position, Move]]:
    table, seat = Table("reference", LAB_GAMES, rules), StrategySeat(built_ins.strategy(name))
    seat.join(table)
    messages = table.start()
    while not table.over:
        move = seat.ask(messages)
        yield table.position, move
        messages = table.play(move)


def _breaks(position: Position, move: Move, step: Step) -> bool:
    if step == "4":
        return not step_4_allows(position, move)
    return not step_3b_allows(position, move) and first_step_against(position, move) <= step


def _score(name: str, lab: Lab, seed: str | None) -> float:
    if not built_ins.ARE_INSTALLED:
        return built_ins.exact_averages([name], lab.rules, built_ins.quietly)[name]
    assert seed is not None
    return _score_on_these_shuffles(name, lab.measure, lab.rules, seed, lab.games)


@lru_cache(maxsize=16)  # A class shares its seed.
def _score_on_these_shuffles(
    name: str, measure: Measure, rules: Rules, seed: str, games: int
) -> float:
    from dealer.score.review import Reviewer

    record = run_of(name, rules, seed, games)
    if measure == "average":
        return result_of(name, record).total / games
    reviewer = Reviewer(built_ins.solution(rules), "3b")
    for game in record.deal_again():
        reviewer.add(game)
    return reviewer.review().skill or 0


def _earnings(scale: Scale) -> str:
    earned = [f"{score:.3f} earns {grade:g}" for score, grade in scale]
    return f"{', '.join(earned[:-1])} and {earned[-1]}"
