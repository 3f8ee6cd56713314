"""Self-contained pages: one for a run, one for a class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil, floor
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from dealer.grading.history import Point
from dealer.grading.result import Result
from dealer.grading.review import HandRecord
from dealer.grading.scheme import Scheme
from dealer.grading.tally import Tally
from dealer.reports import as_text, words
from protocol.cards import SUIT_SYMBOLS
from protocol.rules import LIVE_HANDS
from protocol.text import count, harmless

if TYPE_CHECKING:
    from dealer.classroom.ranking import ClassResult

_AXIS_BELOW_OPTIMUM = 2.5  # At most.


def run_page(
    result: Result,
    scheme: Scheme,
    history: Sequence[Point],
    tally: Tally,
    hands: Mapping[tuple[int, bool], HandRecord],
) -> str:
    figures = {}
    if result.review and result.review.optimum is not None:
        from dealer.reports import charts

        figures["running"] = charts.running_average(history, scheme, result.review.optimum)
        figures["spread"] = charts.reward_spread(tally.rewards)
    return _render(
        "run.html",
        result=result,
        review=result.review,
        scheme=scheme,
        remarks=as_text.remarks(result),
        charts=figures,
        hands=[(*hand, hands.get(hand)) for hand in LIVE_HANDS],
        suits=SUIT_SYMBOLS,
    )


def class_page(results: ClassResult, assignment: str) -> str:
    """Without the seed, so that it can be shown to the class."""
    from dealer.reports import class_text

    ranked = [each for each in results.standings if each.rank]
    reviews = [each.result.review for each in ranked if each.result.review]
    optimum = reviews[0].optimum if reviews else None
    low, high = _axis([each.result for each in ranked], optimum or 0)
    return _render(
        "class.html",
        results=results,
        assignment=assignment,
        ranked=ranked,
        failed=[each for each in results.standings if not each.rank],
        text=class_text,
        optimum=optimum,
        axis=(low, high),
        across=lambda score: f"{min(max((score - low) / (high - low), 0), 1):.2%}",
    )


def _axis(results: Sequence[Result], optimum: float) -> tuple[float, float]:
    """In half points. Stragglers fall off its left, or the others' error bars would vanish."""
    averages = sorted(result.average or 0 for result in results) or [optimum]
    lower_quartile = max(averages[len(averages) // 4], optimum - _AXIS_BELOW_OPTIMUM)
    low, high = min(lower_quartile, optimum) - 0.1, max(averages[-1], optimum) + 0.2
    return floor(2 * low) / 2, ceil(2 * high) / 2


def _render(template: str, **values: object) -> str:
    pages = Environment(
        loader=PackageLoader("dealer.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["harmless"] = harmless
    return pages.get_template(template).render(words=words, count=count, **values)
