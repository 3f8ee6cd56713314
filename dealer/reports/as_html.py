"""A run as a self-contained page, and what all pages share."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from textwrap import dedent

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from dealer.answers import Answers
from dealer.lab.steps import Step
from dealer.reports import as_text, explanation, plots, viewer, words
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
    """Make a run's page. A `history` adds charts, and `answers` a viewer of the worst moves.

    Another `template`, of another `package`, extends the usual one, and is given `more`.
    """
    review = result.review
    check = result.check
    drawn = None
    cited = None
    if history and history.points:
        optimum = review.optimum if review else None
        running = plots.running_average(history.points, result.scheme, optimum)
        drawn = {"running": running, "spread": plots.reward_spread(history.rewards, result.rules)}
    if answers and review and review.worst_moves:
        last_step: Step = "4" if check and "4" in check.states else "3b"
        cited = viewer.cited_games(review.worst_moves, result.rules, answers, last_step)
    return render(
        template,
        package,
        result=result,
        review=review if result.games else None,
        check=check and explanation.explained(check, result, show),
        other_rules=result.rules != LAB_RULES,
        remarks=as_text.remarks(result),
        charts=drawn,
        sums={(each.total, each.soft): each for each in review.sums} if review else {},
        viewer=cited,
        **more,
    )


def framed(page: str) -> str:
    """Wrap a page to put inside another, such as a notebook's, whose style it must not touch."""
    style = "width: 100%; height: 44rem; border: 0; resize: vertical"
    return (
        f'<iframe title="Report" sandbox="allow-scripts" style="{style}"'
        f' srcdoc="{escape(page)}"></iframe>'
    )


def render(template: str, package: str = __package__, /, **values: object) -> str:
    """Fill in a page from a package's `templates` folder. It may extend those of this one."""
    page = _pages(package).get_template(template)
    return page.render(words=words, steps=explanation, count=count, **values)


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
    pages.filters["dedent"] = dedent
    pages.filters["sha256"] = lambda text: b64encode(sha256(text.encode()).digest()).decode()
    return pages
