"""A run as a self-contained page, and what all pages share."""

from functools import cache
from html import escape

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from dealer.reports import as_text, charts, steps, words, working
from dealer.score.result import History, Result
from protocol.cards import SUIT_SYMBOLS
from protocol.rules import LAB_RULES
from protocol.text import count, printable


def run_page(
    result: Result,
    history: History | None = None,
    show: words.ShowCommand | None = None,
    template: str = "run.html",
    package: str = __package__,
    **more: object,
) -> str:
    """With a `history` it has charts.

    Another `template`, of another `package`, extends the usual one, and is given `more`.
    """
    figures: dict[str, charts.Chart] = {}
    review = result.review
    if history and history.points:
        optimum = review.optimum if review else None
        figures["running"] = charts.running_average(history.points, result.scheme, optimum)
        figures["spread"] = charts.reward_spread(history.rewards, result.rules)
    sums = {(each.total, each.soft): each for each in review.sums} if review else {}
    return render(
        template,
        package,
        result=result,
        review=review if result.games else None,
        other_rules=result.rules != LAB_RULES,
        remarks=as_text.remarks(result),
        charts=figures,
        hands=[(*hand, sums.get(hand)) for hand in result.rules.live_hands] if sums else [],
        suits=SUIT_SYMBOLS,
        show=show,
        **more,
    )


def framed(page: str) -> str:
    """A page to put inside another, such as a notebook's, whose style it must not touch."""
    style = "width: 100%; height: 44rem; border: 0; resize: vertical"
    return f'<iframe title="Report" sandbox style="{style}" srcdoc="{escape(page)}"></iframe>'


def render(template: str, package: str = __package__, /, **values: object) -> str:
    """A page from the `templates` folder of a package. It may extend those of this one."""
    page = _pages(package).get_template(template)
    return page.render(words=words, steps=steps, working=working, count=count, **values)


@cache
def _pages(package: str) -> Environment:
    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["printable"] = printable
    return pages
