"""Mistakes in choosing, after the next card, between standing and hitting again."""

from collections.abc import Callable, Iterator
from functools import partial
from math import trunc

from dealer.check.searches import RIGHT, Draw, Leaves, Method, worth_of_a_hit
from protocol.cards import TEN
from protocol.expectation import gain, mean_after_hit
from protocol.rules import Rules

_ALWAYS_STANDS = Method(may_hit=lambda _draw: False)
_KINDS_OF_HAND: dict[str, Callable[[Draw], bool]] = {
    ", but only when the new hand is soft": lambda draw: draw.after.soft,
    ", but only when the new hand is hard": lambda draw: not draw.after.soft,
}


def mistakes() -> Iterator[tuple[str, Method]]:
    yield from _not_the_better_one().items()
    yield from _an_earlier_step_inside().items()
    words = "the better of standing and hitting again is kept in an int, which drops its fraction"
    yield words, Method(stand=lambda draw: trunc(draw.stand), choose=_better_as_an_int)


def for_some_hands() -> Iterator[tuple[str, str, Method]]:
    """Yield the wrong choices that are made for only one kind of hand, and that kind in words."""
    for where, applies in _KINDS_OF_HAND.items():
        for words, method in _for_any_kind_of_hand().items():
            yield words, where, _only_where(applies, method)


def wrong_limits(rules: Rules) -> Iterator[tuple[str, Method]]:
    """Yield the searches that stop hitting on too low a sum, and the one that never stops."""
    for limit in range(rules.target - 1, rules.target - TEN, -1):
        words = f"the hand never hits again on a sum of {limit} or more"
        yield words, Method(may_hit=partial(_is_below, limit))
    yield "a hand that is bust may go on hitting", Method(may_hit=lambda _draw: True)


def _for_any_kind_of_hand() -> dict[str, Method]:
    return {
        "the hand always hits again, even where standing is better": Method(
            may_hit=_is_below_the_target, choose=_the_hit
        ),
        "the hand always stands after the next card": _ALWAYS_STANDS,
        "hitting again looks only one card ahead, as step 3b's mean does": Method(
            choose=_by_one_card
        ),
    }


def _not_the_better_one() -> dict[str, Method]:
    return {
        "the hand always stands after the next card": _ALWAYS_STANDS,
        "the hand always hits again below TARGET, even where standing is better": Method(
            may_hit=_is_below_the_target, choose=_the_hit
        ),
        "the hand always hits again, even where standing is better": Method(choose=_the_hit),
        "it takes the worse of standing and hitting again": Method(
            may_hit=_is_below_the_target, choose=_the_worse
        ),
        "it takes the worse of standing and hitting again, even at TARGET": Method(
            choose=_the_worse
        ),
        "it takes the mean of standing and hitting again, and not the better": Method(
            may_hit=_is_below_the_target, choose=lambda _draw, stand, hit: (stand + hit) / 2
        ),
        "it adds standing and hitting again, and does not take the better": Method(
            may_hit=_is_below_the_target, choose=lambda _draw, stand, hit: stand + hit
        ),
        "a hand at TARGET may not hit, though that can pay by leaving a better deck": Method(
            may_hit=_is_below_the_target
        ),
        "a soft hand never hits again": Method(
            may_hit=lambda draw: not (draw.is_bust or draw.after.soft)
        ),
    }


def _an_earlier_step_inside() -> dict[str, Method]:
    return {
        "hitting again looks only one card ahead, as step 3b's mean does": Method(
            choose=_by_one_card
        ),
        "hitting again is worked out by step 3b's mean, which leaves the deck out": Method(
            choose=_by_step_3b
        ),
        "hitting again is worked out by step 4's search, which leaves the deck out": Method(
            choose=_by_step_4
        ),
        "inside the search, step 3b's mean stands in for hitting again wherever it beats standing."
        " That shortcut settles a move, but the mean is not what the hit is worth": Method(
            choose=_by_the_shortcut
        ),
        "inside the search, the hand hits again only where step 3b's mean says to hit": Method(
            may_hit=_step_3b_hits
        ),
        "inside the search, step 3b's rule decides whether to hit again": Method(
            may_hit=_step_3b_hits, choose=_the_hit
        ),
        "inside the search, a low hand always hits again, as in step 1": Method(choose=_by_step_1),
    }


def _only_where(applies: Callable[[Draw], bool], mistaken: Method) -> Method:
    def method_for(draw: Draw) -> Method:
        return mistaken if applies(draw) else RIGHT

    return Method(
        may_hit=lambda draw: method_for(draw).may_hit(draw),
        choose=lambda draw, stand, hit: method_for(draw).choose(draw, stand, hit),
    )


def _is_below(limit: int, draw: Draw) -> bool:
    return draw.after.total < limit


def _is_below_the_target(draw: Draw) -> bool:
    return _is_below(draw.after.rules.target, draw)


def _step_3b_hits(draw: Draw) -> bool:
    return not draw.is_bust and gain(draw.after) > 0


def _the_hit(_draw: Draw, _stand: float, hit: float) -> float:
    return hit


def _the_worse(_draw: Draw, stand: float, hit: float) -> float:
    return min(stand, hit)


def _better_as_an_int(_draw: Draw, stand: float, hit: float) -> float:
    return trunc(max(stand, hit))


def _by_one_card(draw: Draw, stand: float, _hit: float) -> float:
    return max(stand, worth_of_a_hit(draw.after, draw.leaves, _ALWAYS_STANDS))


def _by_step_1(draw: Draw, stand: float, hit: float) -> float:
    is_low = draw.after.total <= draw.after.rules.target - TEN
    return hit if is_low else max(stand, hit)


def _by_step_3b(draw: Draw, stand: float, _hit: float) -> float:
    return max(stand, mean_after_hit(draw.after))


def _by_step_4(draw: Draw, stand: float, _hit: float) -> float:
    return max(stand, worth_of_a_hit(draw.after, Leaves()))


def _by_the_shortcut(draw: Draw, stand: float, hit: float) -> float:
    return mean_after_hit(draw.after) if _step_3b_hits(draw) else max(stand, hit)
