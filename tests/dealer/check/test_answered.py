"""The dealer's questions about searches and decks, and what it says of a wrong answer."""

import json
import re

import pytest

from course.assignment.solutions import solution
from dealer.lab.questions import after_each_card, few_cards, questions_of
from dealer.reports.words import points
from dealer.starters import lab_file
from protocol.cards import FULL_DECK, counts_of, sum_of
from protocol.rules import Rules
from tests.dealer.planners import REMEMBERED, changed, planner, searcher
from tests.dealer.students import ADVANCED, ModuleSeat, checked, deciding, student
from tests.support import ADVANCED_RULES, OTHER_RULES, in_process, needs_java, program, write

pytestmark = pytest.mark.usefixtures("solution")
SHORT = "--lab", "lab.toml", "--seed", "test", "--games", 100


@pytest.fixture
def lab():
    write("lab.toml", lab_file(advanced=True))


def asked(source, games=1):
    return checked(ModuleSeat(source, "working"), games, **ADVANCED)


@pytest.mark.parametrize(
    "rules", [ADVANCED_RULES, OTHER_RULES, Rules(15), Rules(shuffle_at=170)], ids=str
)
def test_the_questions_are_real_positions_and_come_after_all_that_follows_them(rules):
    questions = questions_of("any", rules, advanced=True)
    assert questions != questions_of("other", rules, advanced=True)
    seen = set()
    for each in questions:
        used = zip(counts_of(each.hand), each.left, FULL_DECK, strict=True)
        assert all(0 <= left <= full - held for held, left, full in used)
        if each.part in ("search", "learned"):
            position = rules.position(each.hand, each.left)
            assert sum(each.hand) + sum_of(each.left) > rules.target
            after = [at[1:] for at in after_each_card(position) if at.total <= rules.target]
            assert seen.issuperset(after)
            seen.add(position[1:])
    decks = [each.left for each in questions if each.part == "deck"]
    small = {sum_of(deck) - rules.shuffle_at for deck in decks if sum(deck) <= few_cards(rules)}
    assert {0, 1} <= small


@pytest.mark.parametrize("seed", "abc")
def test_a_right_planner_has_nothing_wrong(seed):
    found = checked(ModuleSeat(planner(), "working"), 400, seed=seed, **ADVANCED)
    assert found.unwritten == ("features", "estimate", "learned")
    assert "wrong" not in found.working.values()
    assert (found.first_wrong, found.last_cards) == (None, None)
    assert found.steps_that("holds")[:6] == ("1", "2", "3a", "3b", "4", "5a")
    assert (found.passes, found.beyond) == (True, None)


AGAIN = "search_after_hit(longer, rest))"
SEARCH_BUGS = {
    "always stands after the next card": (f"max(best, {AGAIN}", "best"),
    "always hits again below TARGET": (f"max(best, {AGAIN}", AGAIN[:-1]),
    "is better, but only when the new hand is soft": (
        f"max(best, {AGAIN}",
        f"max(best * (not is_soft(longer)), {AGAIN}",
    ),
    "goes by the plain sum": (
        "best = reward(hand_sum(longer))",
        "best = reward(hand_sum(longer) if hand_sum(longer) >= TARGET else sum(longer))",
    ),
    "takes the worse of": ("max(best", "min(best"),
    "is not divided": ("paid / sum(counts)", "paid"),
    "divided by 52": ("paid / sum(counts)", "paid / 52"),
    "rounded down": ("paid / sum(counts)", "paid // sum(counts)"),
    "each value counts once": ("count * best", "best"),
    "a 10 counts for nothing": ("range(1, 11)", "range(1, 10)"),
    "an ace counts for nothing": ("range(1, 11)", "range(2, 11)"),
    "with the sum of `left`": ("paid / sum(counts)", "paid / sum(left)"),
    "not taken out of the counts": (
        "rest[value] -= 1",
        "pass",
        REMEMBERED.replace("KEY", "(*sorted(cards), *counts)"),
    ),
    "running total is an int": ("paid += count * best", "paid = int(paid + count * best)"),
    "only one card ahead": (AGAIN, "mean_after_hit(longer, rest))"),
    "never hits again on a sum of 17": ("< TARGET", "< 17"),
    "mean stands in for hitting again": (
        AGAIN,
        f"mean if (mean := mean_after_hit(longer, rest)) > best else {AGAIN}",
    ),
    "may stand on the hand as it is": (
        "paid / sum(counts)",
        "max(paid / sum(counts), reward(hand_sum(cards)))",
    ),
}
BUSTS = "            if hand_sum(list(longer)) <= TARGET:"
DECK_BUGS = {
    "not charged AVERAGE": (" - AVERAGE +", " +"),
    "AVERAGE is added": (" - AVERAGE +", " + AVERAGE +"),
    "charged another number": ("AVERAGE = 24.9642", "AVERAGE = 18.11"),
    "the hand leaves counts for nothing": (" + deck_value(list(deck))", ""),
    "a poor deck that the hand leaves counts as 0": (
        "deck_value(list(deck))",
        "max(0, deck_value(list(deck)))",
    ),
    "counts for nothing, where a card busts it": (
        BUSTS,
        f"{BUSTS.replace('<=', '>')} best = -AVERAGE\n            else:",
    ),
    "in the middle of a hand": (
        "    worth = 0.0\n",
        "    worth = 0.0\n    if sum(v * n for v, n in enumerate(deck)) <= SHUFFLE_AT: return 0\n",
    ),
    "taken for one that is shuffled": ("<= SHUFFLE_AT", "<= SHUFFLE_AT + 1"),
    "is not divided": ("worth / sum(deck)", "worth / (sum(deck) if cards else 1)"),
}


@pytest.mark.parametrize("pattern", SEARCH_BUGS)
def test_a_wrong_search_is_traced_to_one_step(pattern):
    found = asked(searcher(*SEARCH_BUGS[pattern]))
    wrong = found.wrong_number
    assert (found.first_wrong, wrong.game) == ("search", None)
    assert pattern in wrong.pattern
    paid = sum(each.count * each.best for each in wrong.branches)
    assert paid / sum(wrong.left) == pytest.approx(wrong.right, abs=1e-3)


@pytest.mark.parametrize("pattern", DECK_BUGS)
def test_a_wrong_deck_value_is_traced_to_one_hand(pattern):
    found = asked(planner(*DECK_BUGS[pattern]))
    wrong = found.wrong_number
    assert found.first_wrong == "deck"
    assert pattern in wrong.pattern
    paid = sum(each.count * each.best for each in wrong.branches)
    assert paid / sum(wrong.left) == pytest.approx(wrong.right, abs=1e-3)


def test_a_deck_that_is_raised_to_0_is_not_only_blamed_on_the_shuffle():
    more = "plain = deck_value\ndef deck_value(counts): return max(plain(counts), 0)\nif __name__"
    assert "raised to 0" in asked(planner("if __name__", more)).wrong_number.pattern


def test_a_shuffled_deck_that_is_charged_is_not_said_to_be_charged_twice():
    head = "    is_shuffled ="
    charged = "    if sum(v * n for v, n in enumerate(counts)) <= SHUFFLE_AT: return -AVERAGE\n"
    wrong = asked(planner(head, charged + head)).wrong_number
    assert (wrong.right, wrong.pattern) == (0, None)
    assert wrong.only_where == "the deck is about to be shuffled"


def test_a_plan_that_never_hits_21_is_found():
    found = asked(planner(BUSTS, BUSTS.replace("<=", "<")))
    assert found.first_wrong == "deck"


def test_a_mistake_that_is_not_known_gets_no_advice_but_where_it_shows():
    wrong = asked(searcher(AGAIN, f"0.9 * {AGAIN}")).wrong_number
    assert wrong.pattern is None
    assert "can hit again after the next card" in wrong.only_where


def test_a_store_within_one_search_is_named_by_its_key():
    source = changed(
        solution("python", "4", ADVANCED_RULES), "key := tuple(counts)", "key := total"
    )
    assert "stored under the hand's sum alone" in asked(source).wrong_number.pattern


def test_a_search_that_leaves_a_card_in_the_hand_is_told_so():
    wrong = asked(
        searcher("    return paid /", "    cards.append(2)\n    return paid /")
    ).wrong_number
    assert wrong.hand_after[-1] == 2


@pytest.mark.parametrize("key", ["hand_sum(cards)", "tuple(counts)", "(sum(cards), sum(counts))"])
def test_results_stored_under_too_short_a_key_give_two_answers(key):
    wrong = asked(searcher(more=REMEMBERED.replace("KEY", key))).wrong_number
    assert float(wrong.other_answer) != float(wrong.reported)


STORED = """
stored = {}
plain_hit = hit_value.__wrapped__
def hit_value(cards, deck):
    if (key := KEY) in stored:
        return stored[key]
    result = plain_hit(cards, deck)
    stored[key] = KEPT
    return result
if __name__"""


@pytest.mark.parametrize(
    "key, kept, pattern",
    [
        ("(hand_sum(list(cards)), deck)", "result", "whether the hand is soft"),
        ("deck", "result", "holds nothing of the hand"),
        ("(cards, deck[1:10])", "result", "leaves out the count of tens"),
        ("(cards, deck if cards else tuple(sorted(deck)))", "result", "which value has which"),
        ("(cards, deck)", "result * sum(deck)", "stored before it is divided"),
    ],
)
def test_a_store_that_lasts_is_named_by_what_it_lacks(key, kept, pattern):
    source = planner("if __name__", STORED.replace("KEY", key).replace("KEPT", kept))
    assert pattern in asked(source).wrong_number.pattern


def test_a_search_that_changes_the_counts_is_blamed_and_not_the_tracking():
    source = searcher("paid += count * best", "paid += count * best; counts[value] *= value != 5")
    found = asked(source.replace("paid / sum(counts)", "paid / (sum(counts) or 1)"), games=40)
    assert (found.working["left"], found.first_wrong) == ("wrong", "search")
    assert found.wrong_number.left_after[5] == 0 < found.wrong_number.left[5]


def test_a_deck_value_may_stop_at_five_cards():
    head = "    is_shuffled ="
    found = asked(planner(head, f"    if sum(counts) > 5: return 0.3 * counts[1]\n{head}"))
    assert (found.working["deck"], found.first_wrong) == ("right", None)


def test_trying_step_5_cannot_cost_step_4(lab):
    write("p.py", planner("> stand_value(cards, deck)", "> stand_value(cards, deck) + 30"))
    result = json.loads(in_process("grade", "p.py", "--json", *SHORT).stdout)
    assert (result["grade"], result["kept_by_answers"], result["first_wrong"]) == (90, "4", "move")
    assert not result["steps"]["4"]
    assert f"alone would earn {points(result['step_mark']['play_grade'])}." in result["grade_note"]


def test_outside_a_lab_with_step_5_right_answers_hold_no_step():
    found = checked(ModuleSeat(student(deciding("return len(hand) < 2")), "working"), 200)
    assert (found.working["mean"], found.earned) == ("right", ())


def test_a_planner_that_does_not_use_its_values_is_shown_what_that_costs():
    found = asked(planner("LAST_CARDS = 5", "LAST_CARDS = 0"), games=1000)
    assert (found.states["4"], found.states["5a"], found.first_wrong) == ("holds", "fails", "move")
    assert "as step 4 does" in found.last_cards.pattern
    hit, stand = found.last_cards.worths
    assert (hit.total > stand.total) == (found.last_cards.move == "stand")


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=needs_java)])
def test_the_shuffle_at_its_very_limit(language, lab):
    name = {"python": "p.py", "java": "Player.java"}[language]
    done = in_process(
        "check", write(name, planner("<= SHUFFLE_AT", "< SHUFFLE_AT", language)), *SHORT
    )
    said = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert "sum to 21 with aces as 1. That is SHUFFLE_AT (21) or less" in said
    assert re.search("Open deck_?[vV]alue", said)


def test_a_search_that_crashes_the_first_game_is_still_asked(lab):
    write(
        "p.py",
        searcher("(longer, rest)", "(cards, counts)").replace(
            "mean_after_hit(hand, left) > standing or ", ""
        ),
    )
    found = json.loads(in_process("check", "p.py", "--json", *SHORT).stdout)
    assert (found["status"], found["games"], found["first_wrong"]) == ("crashed", 0, "search")
    assert found["wrong_number"]["reported"].startswith("RecursionError in line")


@pytest.mark.parametrize(
    "fails", ["import time; time.sleep(99)", "sys.exit(3)", "print('hm', file=sys.__stdout__)"]
)
def test_a_function_that_fails_when_asked_costs_the_run_nothing(fails, lab):
    write("p.py", searcher(more=f"def deck_value(counts):\n    {fails}\n"))
    found = json.loads(in_process("grade", "p.py", "--json", "--timeout", 1, *SHORT).stdout)
    assert (found["status"], found["grade"], found["first_wrong"]) == ("ok", 90, "deck")
    assert found["wrong_number"]["failure"]


def test_a_player_that_takes_no_part_gets_no_question(lab):
    done = in_process("check", write("p.py", program()), "--log", "log", *SHORT)
    with open("log") as log:
        assert not [line for line in log if line.startswith("> ask")]
    assert "search    not reported" in done.stdout
    refused = in_process("ask", "p.py", "10 6")
    assert (refused.returncode, "does not take questions" in refused.stderr) == (2, True)


def test_ask_shows_why_a_player_failed_before_its_offer():
    done = in_process("ask", write("p.py", "print('hello')\n" + student()), "10 6")
    assert (done.returncode, '"hello"' in done.stderr) == (1, True)


def test_ask_sets_a_players_numbers_beside_the_right_ones(lab):
    write("p.py", searcher("count * best", "best"))
    done = in_process("ask", "p.py", "K 6", "--left", "A 5 5 10 10", "--lab", "lab.toml")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["mean", "43.4", "43.4"] in rows  # (17 + 100 + 100 + 0 + 0) / 5
    assert ["search", "23.4", "43.4", "WRONG"] in rows
    assert ["deck", "not", "written"] in [row[:3] for row in rows]
    assert ["Stand", "16.00"] in [row[:2] for row in rows]
    shown = in_process("ask", "lookahead", "5", "--left", "A A 10 10").stdout
    assert re.search(r"move +hit +stand", shown)


@pytest.mark.parametrize(
    "hand, left, said",
    [
        ("10 x", "5", '"X" is not a card'),
        ("A A", "A A A 10 10", "5 cards of the value A"),
        ("10 9 8", "5", "bust"),
        ("2", "3 4", "would have been shuffled"),
    ],
)
def test_ask_refuses_a_position_that_cannot_occur(hand, left, said):
    done = in_process("ask", "eleven", hand, "--left", left)
    assert (done.returncode, said in done.stderr) == (2, True)
