"""The advanced lab: its handout, its solutions and its kit."""

import json
import shutil

import pytest

from tests.support import ADVANCED_EXACT, grade, slackjack, visit, write

OWN_TEXT = "No <b>chatbots</b> & no {{ copying }}.\n\nHand in one page."
GAP = ADVANCED_EXACT["optimal"] - ADVANCED_EXACT["search"]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advanced")
    slackjack("new", "lab", "--advanced", cwd=folder)
    lab = folder / "lab.toml"
    write(lab, f'handout_text = """{OWN_TEXT}"""\n{lab.read_text()}')
    done = slackjack("assign", "lab.toml", "--out", ".", cwd=folder)
    assert f"{11 if shutil.which('javac') else 6} of them passed" in done.stdout
    assert "marks" not in done.stderr
    return folder


def test_the_handout_has_steps_4_and_5_and_the_instructors_text(kit, browser):
    page = visit(browser, "handout.html")
    text = page.inner_text("main")
    for words in "five steps", "expectimax", "Markov decision process", "24.81", "24.96":
        assert words in text
    assert "step 4\t90\nperfect play\t100" in text
    assert page.locator(".own").all_inner_texts() == OWN_TEXT.split("\n\n")


def test_step_5_closes_most_of_the_gap_and_the_kit_sees_that(term, kit):
    four, five = (term / f"solutions/step{step}/my_player.py" for step in "45")
    ours = grade(five, "--lab", term / "lab.toml", games=10_000)
    assert ours["skill"] > ADVANCED_EXACT["search"] + 0.7 * GAP
    assert (ours["beyond"], ours["grade"] >= 97) == ("optimal", True)

    theirs = json.loads(kit("grade", five, "--json", "--seed", "kit"))
    assert theirs["unjudged"]
    assert 90 < theirs["grade_range"][0] < ours["grade"] < theirs["grade_range"][1]
    assert "A is better" in kit("compare", five, four, "--seed", "kit", "--games", 5000)
    checked = kit("check", five, "--seed", "kit", "--games", 500)
    assert "FAILS" not in checked
    assert "`compare`" in checked
