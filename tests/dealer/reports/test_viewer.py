"""The page of `watch`, in a real browser."""

import os
import re
import sys
from pathlib import Path

import pytest

from course.assignment.solutions import solution as worked
from dealer.answers.solved import solved_answers
from dealer.starters import template
from protocol.rules import LAB_RULES
from tests.dealer.planners import changed
from tests.support import (
    PHONE,
    eventually,
    grade,
    in_process,
    phone,
    program,
    slackjack,
    visit,
    write,
)

HOSTILE = "</script><img src=x onerror=document.title='owned'>"
GAMES = 300


def written(*arguments, games=GAMES, code=0):
    done = in_process("watch", *arguments, "--seed", "test", "--games", games, "--no-open")
    assert done.returncode == code, done.stderr
    return Path("slackjack-watch.html")


@pytest.fixture(scope="module")
def page(browser):
    return phone(browser).new_page()


def watch(page, *arguments, **options):
    page.goto("about:blank")  # Or the browser would take the new page for a place in the old one.
    page.goto(written(*arguments, **options).absolute().as_uri())
    page.wait_for_selector(".felt")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def games_of(name):
    return list(solved_answers(LAB_RULES).run_of(name, "test", GAMES).deal_again())


def hands(page):
    script = """[...document.querySelectorAll(".felt")].map((felt) =>
        [...felt.querySelectorAll(".card")].map((card) => card.ariaLabel))"""
    return page.evaluate(script)


def named(cards):
    return [f"{card.rank} of {card.suit}" for card in cards]


def numbers(page, selector):
    script = "s => [...document.querySelectorAll(s)].map((each) => each.innerText).join(' ')"
    text = page.evaluate(script, selector).replace("\N{MINUS SIGN}", "-")
    return [float(each) for each in re.findall(r"-?[0-9.]+", text)]


def test_it_steps_through_every_card_with_the_true_figures(page):
    watch(page, "starter")
    answers = solved_answers(LAB_RULES)
    games = [game for game in games_of("starter") if game.shuffle < 3][20:26]
    assert games[0].shuffle < games[-1].shuffle
    page.fill("#game", "21")
    page.press("#game", "Enter")
    score = sum(game.reward for game in games_of("starter")[:20])
    for game in games:
        for position, _ in game.decisions:
            assert hands(page) == [named(position.hand)]
            hit, stand = answers.worths(position)
            right = [hit.hand, stand.hand, hit.deck, stand.deck, hit.total, stand.total]
            shown = numbers(page, ".worth td, .counts")
            assert shown == pytest.approx([*right, *position.left[1:]], abs=0.00501)
            last = page.evaluate("document.querySelector('.score').innerText")
            page.keyboard.press("ArrowRight")
        score += game.reward
        assert last.startswith(f"Score {score:,}\naverage {score / game.number:.2f}")


def test_keys_buttons_and_play_under_the_pages_own_policy(browser):
    page = browser.new_context(offline=True).new_page()
    page.goto(written("eleven").absolute().as_uri())
    page.wait_for_selector(".felt")
    first, second, *_ = games_of("eleven")
    page.keyboard.press("ArrowLeft")
    assert hands(page) == [named(first.cards[:1])]
    page.keyboard.press("Shift+ArrowRight")
    assert hands(page) == [named(second.cards[:1])]
    page.get_by_label("Previous card").click()
    assert hands(page) == [named(first.cards)]
    page.get_by_label("Previous game").press("Space")
    assert hands(page) == [named(first.cards[:1])]

    page.fill("#game", str(GAMES))
    page.press("#game", "Enter")
    page.select_option("#speed", index=2)
    page.keyboard.press("Space")
    page.get_by_text("Stands on").first.wait_for()
    page.get_by_text("Play", exact=True).wait_for()  # It stops at the end.
    assert hands(page) == [named(games_of("eleven")[-1].cards)]


def test_the_strip_leads_to_the_costly_moves(page):
    result = grade("aces", "--review", games=GAMES)
    watch(page, "aces")
    worst = result["worst_moves"][0]
    assert f"Costly moves {result['mistakes']}" in page.inner_text("#kinds")
    boxes = page.locator("#bars i").evaluate_all("bars => bars.map(b => b.getBoundingClientRect())")
    tallest = max(boxes, key=lambda box: box["height"])
    page.mouse.click(tallest["x"] + 1, tallest["y"] + 1)
    assert page.input_value("#game") == str(worst["game"])
    assert page.inner_text(".judgement").startswith(f"Costs {worst['cost']:.2f}")

    answers = solved_answers(LAB_RULES)
    costly = [at for g in games_of("aces") for at, move in g.decisions if answers.cost(at, move)]
    page.fill("#game", "1")
    page.press("#game", "Enter")
    for key, index in ("n", 0), ("n", 1), ("p", 0):
        page.keyboard.press(key)
        assert hands(page) == [named(costly[index].hand)]
    page.locator(".jumps button").first.click()
    assert page.input_value("#game") == str(worst["game"])


def test_a_second_player_opens_where_the_two_part_and_gets_the_same_cards(page):
    watch(page, "eleven", "--beside", "aces")
    moves = (
        [each for game in games_of(name) for each in game.decisions] for name in ("eleven", "aces")
    )
    position = next(a[0] for a, b in zip(*moves, strict=False) if a != b)
    assert hands(page) == [named(position.hand)] * 2
    assert [text.split()[0] for text in page.locator(".deed").all_inner_texts()] == [
        "Stands",
        "Hits",
    ]
    page.keyboard.press("ArrowRight")
    new, longer = hands(page)
    assert longer == [*named(position.hand), *new]


def test_wrong_numbers_stand_beside_the_right_ones(page):
    write("p.py", changed(worked("python", "3b", LAB_RULES), "paid / sum", "paid // sum"))
    watch(page, "p.py")
    page.get_by_text("Wrong numbers").first.click()
    page.keyboard.press("n")
    reported, right = numbers(page, ".numbers tr:has(.wrong) td")
    assert reported == int(right) != right
    assert "Mean" in page.inner_text(".numbers tr:has(.wrong)")
    assert numbers(page, ".told") == numbers(page, ".counts")
    page.locator(".jumps button").last.click()
    assert 0 < page.locator(".numbers .wrong").bounding_box()["y"] < PHONE["height"] - 80


def test_a_players_text_stays_text_and_a_failed_run_is_shown_to_its_end(browser):
    reply = f"""
        print({HOSTILE!r}, asked, file=sys.stderr, flush=True)
        print("mean", {HOSTILE!r})
        print("stand" if asked < 3 else {HOSTILE!r}, flush=True)"""
    name = HOSTILE.removeprefix("</script>") + ".py"
    path = written(write(name, program(reply)), "--beside", name, "--game", 2, code=1)
    page = visit(browser, path)
    page.wait_for_selector(".felt")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert name in page.inner_text("h1") and name in page.inner_text(".felt")
    assert HOSTILE in page.inner_text(".numbers .wrong")
    assert page.inner_text("#stage pre") == f"{HOSTILE} 2"
    page.keyboard.press("ArrowRight")
    assert "The run ends" in page.inner_text(".deed")
    assert page.inner_text("#stage pre") == f"{HOSTILE} 3"
    assert HOSTILE in page.inner_text("summary")
    assert page.locator("img").count() == 0


def test_a_whole_run_that_prints_too_much_stays_under_a_megabyte(page):
    talks = "print(asked, os.urandom(99).hex(), file=sys.stderr); print('stand', flush=True)"
    watch(page, write("p.py", program(talks)), "--game", 9000, games=10_000)
    assert Path("slackjack-watch.html").stat().st_size < 1_000_000
    assert page.inner_text("#stage pre").startswith("9000 ")
    page.keyboard.press("Shift+ArrowLeft")
    assert "--game 8999" in page.inner_text(".working")


def test_the_address_keeps_the_place_for_reload_and_back(page):
    watch(page, "aces")
    page.get_by_text("Costly, unlike").click()
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    before = hands(page)
    page.locator(".jumps button").first.click()
    after = hands(page)
    page.reload()
    page.wait_for_selector(".felt")
    assert hands(page) == after != before
    assert page.get_by_label("Costly, unlike").is_checked()
    page.go_back()
    eventually(lambda: hands(page) == before)


def test_a_run_that_crashed_opens_at_the_crash(page):
    watch(page, write("p.py", program("assert asked < 9; print('stand', flush=True)")), code=1)
    assert (page.input_value("#game"), "The run ends" in page.inner_text(".deed")) == ("9", True)


def test_a_player_that_never_moved_is_not_praised(page):
    watch(page, write("p.py", program("sys.exit(1)")), code=1)
    assert page.inner_text("#kinds") == "It made no move."


def test_the_untouched_starter_has_no_wrong_numbers(page):
    watch(page, write("p.py", template("my_player.py")))
    assert "Wrong numbers" not in page.inner_text("#kinds")


def test_a_strip_that_is_chosen_by_keyboard_leaves_the_arrows_to_the_cards(page):
    watch(page, "starter")
    page.get_by_label("Costly moves").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    assert page.get_by_label("Costly, unlike").is_checked()
    assert hands(page) == [named(games_of("starter")[0].cards)]


def test_it_opens_the_page(solution):
    write("browser.py", "import sys; open('opened', 'w').write(sys.argv[1])")
    env = {**os.environ, "BROWSER": f"{sys.executable} browser.py %s"}
    assert slackjack("watch", "eleven", "--games", 1, env=env).returncode == 0
    assert Path("opened").read_text() == Path("slackjack-watch.html").absolute().as_uri()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eleven", "--games", 10_001], "up to 10,000"),
        (["eleven", "--games", 5, "--game", 6], "ends at game 5"),
        (["eleven", "--beside", "p.py", "--out", "p.py"], "will not write"),
        (["eleven", "--games", 1, "--beside", "missing.py"], "missing.py"),
        (["human"], "slackjack play"),
    ],
)
def test_what_is_refused(arguments, cause, solution):
    write("p.py", program())
    done = in_process("watch", *arguments, "--no-open")
    assert done.returncode == 2 and cause in done.stderr
    assert not Path("slackjack-watch.html").exists()
