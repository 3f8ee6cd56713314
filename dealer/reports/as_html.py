"""A run as a self-contained page, and what all pages share."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from html import escape

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from dealer.answers import Answers
from dealer.lab.steps import STEPS
from dealer.reports import as_text, charts, steps, viewer, words, working
from dealer.score.result import History, Result
from protocol.rules import LAB_RULES
from protocol.text import count, printable


def run_page(
    result: Result,
    history: History | None = None,
    show: words.ShowCommand | None = None,
    answers: Answers | None = None,
    template: str = "run.html",
    package: str = __package__,
    **more: object,
) -> str:
    """With a `history` it has charts, and with `answers` it steps through its worst moves.

    Another `template`, of another `package`, extends the usual one, and is given `more`.
    """
    figures: dict[str, charts.Chart] = {}
    review = result.review
    if history and history.points:
        optimum = review.optimum if review else None
        figures["running"] = charts.running_average(history.points, result.scheme, optimum)
        figures["spread"] = charts.reward_spread(history.rewards, result.rules)
    sums = {(each.total, each.soft): each for each in review.sums} if review else {}
    cited = None
    if answers and review and review.worst_moves:
        last_step = result.check.asked[-1] if result.check else STEPS[-1]
        cited = viewer.cited_games(review.worst_moves, result.rules, answers, last_step)
    return render(
        template,
        package,
        result=result,
        review=review if result.games else None,
        other_rules=result.rules != LAB_RULES,
        remarks=as_text.remarks(result),
        charts=figures,
        hands=[(*hand, sums.get(hand)) for hand in result.rules.live_hands] if sums else [],
        viewer=cited,
        show=show,
        **more,
    )


def watch_page(results: Sequence[Result], data: str, note: str | None) -> str:
    """Make the page of `watch`, around the viewer's `data`."""
    remarks = [remark for result in results for remark in as_text.remarks(result)]
    return render("watch.html", results=results, viewer=data, remarks=remarks, note=note)


def framed(page: str) -> str:
    """A page to put inside another, such as a notebook's, whose style it must not touch."""
    style = "width: 100%; height: 44rem; border: 0; resize: vertical"
    return (
        f'<iframe title="Report" sandbox="allow-scripts" style="{style}"'
        f' srcdoc="{escape(page)}"></iframe>'
    )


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
    pages.filters["sha256"] = lambda text: b64encode(sha256(text.encode()).digest()).decode()
    return pages
