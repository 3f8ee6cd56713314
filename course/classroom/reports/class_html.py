"""A class's report for staff, as one page."""

from collections.abc import Sequence
from math import ceil, floor

from course.classroom.ranking import ClassResult
from course.classroom.reports import class_text, feedback
from dealer.grading.result import Result
from dealer.reports.as_html import render

_AXIS_BELOW_OPTIMUM = 2.5  # At most.


def class_page(results: ClassResult) -> str:
    scored = [each for each in results.standings if each.result.status == "ok"]
    reviews = [each.result.review for each in scored if each.result.review]
    optimum = reviews[0].optimum if reviews else None
    low, high = _axis([each.result for each in scored], optimum or 0)
    return render(
        "class.html",
        __package__,
        results=results,
        scored=scored,
        unscored=[each for each in results.standings if each.result.status != "ok"],
        text=class_text,
        path_of=feedback.path_of,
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
