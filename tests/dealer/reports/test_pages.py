"""The pages, in a real browser."""

import json
from pathlib import Path

from tests.support import PHONE, grade, hits_below, in_process, program, visit, write

SEED = "the-secret-seed"
HOSTILE = "<img src=x onerror=document.title='owned'>"


def test_a_runs_page(browser):
    result = grade(write(f"{HOSTILE}.py", hits_below(12)), "--report", "r.html", games=600)
    page = visit(browser, "r.html")
    assert HOSTILE in page.inner_text("h1")
    assert f"{result['average']:.3f}" in page.inner_text(".verdict")
    assert page.locator(".verdict").bounding_box()["y"] < 200
    assert f"{result['skill']:.3f}" in page.inner_text(".figures")
    assert page.locator("figure > svg").count() == 2
    for label in "16 earns 80", "18 earns 100", "optimum, 18.11", "95% interval":
        assert label in page.inner_text("figure + p")

    hard = {
        row.split()[0]: row.split()[2:]
        for row in page.locator(".grid").first.inner_text().replace("\n\t", "\t").splitlines()
        if row.strip()
    }
    assert (hard["11"][0], hard["12"][0], hard["20"][0]) == ("100%", "0%", "0%")
    assert hard["12"][1] != "0%"
    cards = page.locator("#stage .card")
    cards.first.wait_for()
    labels = [card.get_attribute("aria-label").replace(" of", "") for card in cards.all()]
    assert labels == result["worst_moves"][0]["hand"]


def test_a_failed_runs_page(browser):
    page = None
    for games_before in 50, 1, 0:
        reply = f"print('stand' if asked <= {games_before} else {HOSTILE!r})"
        grade(write("p.py", program(reply)), "--report", "r.html", code=1)
        page = page or visit(browser, "r.html")
        page.reload()
        assert "No grade" in page.inner_text(".verdict")
        assert f"game {games_before + 1}" in page.inner_text(".notice")
        assert HOSTILE in page.inner_text(".notice")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_classs_page_and_feedback_that_holds_no_card_beyond_its_worst_moves(browser):
    write(f"in/{HOSTILE}.py", hits_below(12))
    write(f"in/{'long' * 30}.py", hits_below(19))
    write("in/crash.py", f"raise SystemExit({HOSTILE!r})")
    done = in_process("class", "in", "--out", "out", "--games", 600, "--json", "--seed", SEED)
    best, reckless, _ = json.loads(done.stdout)["players"]
    page = visit(browser, "out/report.html")
    first = page.locator(".board tbody tr").first
    for shown in HOSTILE, f"{best['average']:.3f}", f"{best['skill']:.3f}":
        assert shown in first.inner_text()
    widths = [line.bounding_box()["width"] for line in first.locator("line:not(.optimum)").all()]
    assert widths[0] > widths[1] > 0
    assert HOSTILE in page.inner_text("pre")
    assert f"{best['habits'][0]['times']} times" in page.inner_text(".habits")

    [feedback] = Path("out/feedback").glob("long*.html")
    page.goto(feedback.absolute().as_uri())
    page.wait_for_selector(".felt")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    dealt = page.evaluate("steps.map(([{hand}]) => `${hand.at(-1).rank} ${hand.at(-1).suit}`)")
    assert dealt == [card for move in reckless["worst_moves"] for card in move["hand"]]
    assert SEED not in page.content() + page.evaluate("unpack(viewer.dataset.packed.split(' ')[0])")
    page.locator(".jumps button").last.click()
    last = reckless["worst_moves"][-1]
    assert page.inner_text(".counts").split()[1:] == list(map(str, last["left"].values()))
    assert f"{last['cost']:.2f}" in page.inner_text(".judgement")
