"""Choose the moves that show why a step does not hold."""

from collections.abc import Collection, Sequence
from typing import Any

from dealer.answers import Answers
from dealer.check.decisions import Choice, comparison_behind, mixture_behind
from dealer.check.findings import Evidence
from dealer.check.moves import WORTH_NAMING, Kind, Made, Stretch
from dealer.check.numbers import simplicity
from dealer.lab.steps import Step
from protocol.expectation import gain, mean_after_hit
from protocol.rules import HIT, STAND
from protocol.text import span

_ENOUGH_FOR_A_KIND = 3


def against_a_step(
    step: Step, stretches: Sequence[Stretch], answers: Answers
) -> tuple[Evidence, Evidence]:
    """Give the earliest and the simplest move that is wrong for a step, or for one before it."""
    wrong = [moves for each in stretches for broken, moves in each.wrong.items() if broken <= step]
    times = sum(each.times for each in wrong)
    sizes = {size for each in wrong for size in each.sizes}
    examples = [made for each in wrong for made in each.examples]
    kinds = {kind for each in wrong for kind in each.kinds}
    in_common = _one_kind(kinds) if step == "4" and times >= _ENOUGH_FOR_A_KIND else None

    def shown(made: Made) -> Evidence:
        needs_the_search = step == "4" and gain(made.position) <= 0
        hit_worth = answers.search(made.position) if needs_the_search else None
        return _evidence(
            step, made, answers, times, sizes, hit_worth=hit_worth, in_common=in_common
        )

    earliest = min(examples, key=lambda made: (made.game, len(made.position.hand)))
    simplest = min(examples, key=lambda made: simplicity(made.position))
    return shown(earliest), shown(simplest)


def against_step_5a(
    with_few_cards: Sequence[Made], learned: Sequence[Choice], answers: Answers
) -> Evidence | None:
    """Give the costliest of the moves that were made with few cards left, if any has a cost.

    `learned` has the player's own learned numbers for some of those moves.
    """
    costly = [made for made in with_few_cards if made.cost > WORTH_NAMING]
    if not costly:
        return None
    choices = [_with_exact_numbers(made, answers) for made in with_few_cards]
    pairs = [(_with_exact_numbers(each.made, answers), each) for each in learned]
    costliest = max(costly, key=lambda made: made.cost)
    sizes = [sum(made.position.left) for made in costly]
    pattern = comparison_behind(choices) or mixture_behind(pairs)
    return _evidence("5a", costliest, answers, len(costly), sizes, pattern=pattern)


def against_its_own_search(choices: Sequence[Choice]) -> Evidence | None:
    """Give the costliest move that the player's own learned numbers would have avoided."""
    avoidable = [each for each in choices if each.made.cost and not each.follows(each.lead)]
    if not avoidable:
        return None
    costliest = max(avoidable, key=lambda each: each.made.cost)
    return _evidence(
        "5c",
        costliest.made,
        costliest.answers,
        len(avoidable),
        [sum(each.made.position.left) for each in avoidable],
        own_worths=(costliest.hit, costliest.deck),
        pattern=comparison_behind(choices),
    )


def _with_exact_numbers(made: Made, answers: Answers) -> Choice:
    hit, stand = answers.worths(made.position)
    return Choice(made, hit.total, stand.deck, answers)


def _one_kind(kinds: Collection[Kind]) -> str | None:
    """Describe some wrong moves, as in "a hit on soft 19 to 21", unless they go both ways."""
    moves = {each.move for each in kinds}
    if len(moves) > 1:
        return None
    hands = {"soft" if each.soft else "hard" for each in kinds}
    hand = hands.pop() if len(hands) == 1 else "a sum of"
    sums = [each.total for each in kinds]
    return f"a {moves.pop()} on {hand} {span(min(sums), max(sums))}"


def _evidence(
    step: str, made: Made, answers: Answers, times: int, sizes: Collection[int], **more: Any
) -> Evidence:
    position = made.position
    return Evidence(
        step=step,
        game=made.game,
        **position._asdict(),
        move=made.move,
        expected=STAND if made.move == HIT else HIT,
        mean_after_hit=mean_after_hit(position),
        reward_for_standing=position.rules.reward(position.total),
        times=times,
        cards_left=(min(sizes), max(sizes)),
        worths=answers.worths(position),
        **more,
    )
