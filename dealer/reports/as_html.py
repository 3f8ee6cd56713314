"""Self-contained pages: one for a run, one for a class."""

from collections.abc import Sequence
from functools import cache
from html import escape
from math import ceil, floor

from jinja2 import Environment, PackageLoader, StrictUndefined

from dealer.grading.ranking import ClassResult
from dealer.grading.result import History, Result
from dealer.reports import as_text, class_text, steps, words
from protocol.cards import SUIT_SYMBOLS
from protocol.rules import LAB_RULES
from protocol.text import count, harmless

_AXIS_BELOW_OPTIMUM = 2.5  # At most.


def run_page(
    result: Result, history: History | None = None, show: words.ShowCommand | None = None
) -> str:
    """With a `history` it has charts, which take far longer to draw than all the rest."""
    figures, review = {}, result.review
    if history and history.points:
        from dealer.reports import charts

        optimum = review.optimum if review else None
        figures["running"] = charts.running_average(history.points, result.scheme, optimum)
        figures["spread"] = charts.reward_spread(history.rewards, result.rules)
    sums = {(each.total, each.soft): each for each in review.sums} if review else {}
    return render(
        "run.html",
        result=result,
        review=review if result.games else None,
        other_rules=result.rules != LAB_RULES,
        remarks=as_text.remarks(result),
        charts=figures,
        hands=[(*hand, sums.get(hand)) for hand in result.rules.live_hands] if sums else [],
        suits=SUIT_SYMBOLS,
        show=show,
    )


def framed(page: str) -> str:
    """A page to put inside another, such as a notebook's, whose style it must not touch."""
    style = "width: 100%; height: 44rem; border: 0; resize: vertical"
    return f'<iframe title="Report" sandbox style="{style}" srcdoc="{escape(page)}"></iframe>'


def class_page(results: ClassResult, assignment: str) -> str:
    """Without the seed, so that it can be shown to the class."""
    ranked = [each for each in results.standings if each.rank]
    reviews = [each.result.review for each in ranked if each.result.review]
    optimum = reviews[0].optimum if reviews else None
    low, high = _axis([each.result for each in ranked], optimum or 0)
    return render(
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


def render(template: str, **values: object) -> str:
    return _pages().get_template(template).render(words=words, steps=steps, count=count, **values)


@cache
def _pages() -> Environment:
    pages = Environment(
        loader=PackageLoader("dealer.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["harmless"] = harmless
    return pages
