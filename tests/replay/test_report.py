"""The night as a page, in a real browser at a phone's width."""

import re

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


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_the_page(browser):
    page, printed = open_report(browser, NIGHT, "--table", "6 decks", "--amounts", "won")
    assert page.inner_text("h1") == printed.splitlines()[0]
    parts = texts(page, ".parts dd")
    assert parts[3] == "-500.50"
    assert all(part in printed for part in parts)

    # Both lines are on one scale, on which the first round lost 1,000.
    scale = -1000 / heights(page, "yours")[1]
    money = [0, -1000, 0, -2500.5, -1500.5, -2500.5, 499.5, -500.5]
    assert [scale * each for each in heights(page, "yours")] == pytest.approx(money, abs=2)
    assert scale * heights(page, "expected")[-1] == pytest.approx(float(parts[0]), abs=2)

    # Standing on 10 6 is a close call, and the two stands on 12 are one mistake.
    twelve, eleven = texts(page, ".lessons li")
    assert twelve.startswith(
        "8 4 vs 9 1 Hard 12 against a 9 You chose stand. Better: hit."
        " 2 times, in round 1 (line 2), round 3 (line 4) -"
    )
    assert eleven == (
        "6 5 vs 6 2 Hard 11 against a 6 You chose hit. Better: double."
        " Once, in round 4 (line 5) -341.33"
    )
    text = page.inner_text("main")
    assert "1 close call" in text
    assert "Line 8: the dealer drew on a hand that must stand: 19" in text
    assert "Columns passed over: <img src=x>" in text
    assert "The dealer's first card was the face-up one" in text

    page.click("summary")
    assert page.locator("details tbody tr").count() == 7
    assert page.eval_on_selector("details", "each => each.scrollWidth <= each.clientWidth")


def test_a_mistake_has_one_number_and_its_places_are_linked(browser):
    page, _ = open_report(browser, NIGHT, "--amounts", "won")
    page.click("#round-4")
    assert page.inner_text("#round-4") == page.inner_text(":target .number") == "2"
    page.click(":target a")
    assert page.get_attribute(":target", "id") == "round-4"

    # Both stands on 12 against a 9 are one cell of the strategy chart.
    assert texts(page, ".marked") == ["Dh 1\u00d7", "H 2\u00d7"]
    page.click("tr:has(th:text-is('12')) td:nth-of-type(8) a")
    assert "Hard 12 against a 9" in page.inner_text(":target")


def test_the_page_follows_a_dark_screen_but_prints_light(browser):
    page, _ = open_report(browser, "10 2 vs 9 10", "--bet", 5)
    background = "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) == "rgb(18, 22, 20)"
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_a_page_opens_with_the_table_to_give(browser):
    page, _ = open_report(browser, "10 6 surrender vs 10", "--bet", 5)
    assert page.inner_text(".notice").startswith('Give --table "6 decks, surrender"')
    assert "Line 1: these rules have no surrender." in page.inner_text("main")


def test_the_longest_chart_prints_on_one_postcard(browser):
    table = "1 deck, H17, RSA, surrender"
    printed = run("--chart", "--table", table, "--report", "chart.html").stdout
    page = visit(browser, "chart.html")
    rows = [" ".join(line.split()) for line in printed.splitlines()]
    assert set(texts(page, "tr")) <= set(rows)
    for width, height in ("105mm", "148mm"), ("4in", "6in"):
        pdf = page.pdf(width=width, height=height)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
