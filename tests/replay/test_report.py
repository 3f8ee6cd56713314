"""The night as a page, in a real browser at a phone's width."""

import pytest

from tests.replay.nights import run
from tests.support import visit, write

NIGHT = """\
Me,Dealer,Bet,<img src=x>
10 2,9 10,1000,
K Q,10 8,1000,
8 4,9 9,2500.50,
6 5 9,6 K 3,1000,
10 6,10 9,1000,
8 3 10 double and 8 K,6 10 9,1000,
10 8,K 9 2 -1000,1000,
"""


def open_report(browser, text, *options):
    arguments = "--file", write("night.csv", text), "--report", "night.html", *options
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return visit(browser, "night.html"), done.stdout


def heights(page, line):
    """How far each of a line's points is above its first."""
    points = page.get_attribute(f"polyline.{line}", "points").split()
    tops = [float(point.split(",")[1]) for point in points]
    return [tops[0] - top for top in tops]


def test_the_page(browser):
    page, printed = open_report(browser, NIGHT, "--table", "6 decks")
    assert page.inner_text("h1") == printed.splitlines()[0]
    parts = page.locator(".parts dd").all_inner_texts()
    assert parts[3] == "-500.50"
    assert all(part in printed for part in parts)

    # Both lines are on one scale, on which the first round lost 1,000.
    scale = -1000 / heights(page, "yours")[1]
    money = [0, -1000, 0, -2500.5, -1500.5, -2500.5, 499.5, -500.5]
    assert [scale * each for each in heights(page, "yours")] == pytest.approx(money, abs=2)
    assert scale * heights(page, "expected")[-1] == pytest.approx(float(parts[0]), abs=2)
    assert page.locator(".plot .slip").count() == 3

    # Standing on 10 6 is a close call, and the two stands on 12 are one mistake.
    twelve, eleven = (" ".join(t.split()) for t in page.locator(".lessons li").all_inner_texts())
    assert twelve.startswith(
        "8 4 vs 9 Hard 12 against a 9 You chose stand. Better: hit. 2 times, on lines 2, 4 -"
    )
    assert eleven == (
        "6 5 vs 6 Hard 11 against a 6 You chose hit. Better: double. Once, on line 5 -341.33"
    )
    text = page.inner_text("main")
    for said in "1 close call", "Line 8: the dealer drew on 19", "Columns passed over: <img src=x>":
        assert said in text

    page.click("summary")
    assert page.locator("tbody tr").count() == 7
    assert page.eval_on_selector("details", "each => each.scrollWidth <= each.clientWidth")


def test_a_page_opens_with_the_table_to_give(browser):
    page, _ = open_report(browser, "10 6 r vs 10", "--bet", 5)
    assert page.inner_text(".notice").startswith('Give --table "6 decks, surrender"')
    assert "Line 1: these rules have no surrender." in page.inner_text("main")
