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

_WIDEST_AXIS = 3  # Points of average. A wider axis would shrink the error bars to nothing.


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
    shown = [each.result.average for each in ranked] + [review.skill for review in reviews]
    shown += [bound for each in ranked for bound in each.result.interval or ()]
    optimum = reviews[0].optimum if reviews else None
    scores = [score for score in (*shown, optimum) if score is not None] or [0]
    high = ceil(max(scores) * 2 + 0.1) / 2
    low = max(
        floor(min(scores) * 2 - 0.1) / 2, min(high, optimum or high) // 1 + 0.5 - _WIDEST_AXIS
    )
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
