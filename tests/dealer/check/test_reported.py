"""The check of the numbers that a player reports, and what it says of a wrong one."""

import pytest

from dealer.check.fitting import CARDS_LEFT
from dealer.check.numbers import agrees
from protocol.rules import LAB_RULES
from tests.dealer import students
from tests.dealer.students import ModuleSeat, check, checked, deciding, student, summing
from tests.support import grade, in_process, program, write

pytestmark = pytest.mark.usefixtures("solution")
NEVER_SOFT = "def is_soft(cards): return False"


def averaging(paid="reward(hand_sum([*cards, v]))", values="range(1, 11)", over="sum(counts)"):
    mean = f"sum(counts[v] * {paid} for v in {values}) / {over}"
    return f"def mean_after_hit(cards, counts): return {mean}"


def with_working(change, step="3b", games=400, rules=LAB_RULES, **options):
    return checked(ModuleSeat(student(change, rules, step), "working"), games, rules, **options)


@pytest.mark.parametrize(
    "step, change, part",
    [
        ("3b", "", None),
        ("1", summing("sum(cards) + 10 * cards.count(1)"), "sum"),
        ("2", "def is_soft(cards): return 1 in cards", "sum"),
        ("2", deciding("return is_soft(hand) or hand_sum(hand) <= 11"), "move"),
        ("3a", students.TWICE, "left"),
        ("3b", summing("sum(cards)"), "sum"),
        ("3b", students.deck("[0] + [6] * 10"), "left"),
        ("3b", "def reward(total): return total if total <= TARGET else BUST", "pays"),
        ("3b", "BUST = 0", "pays"),
        ("3b", averaging(over="52"), "mean"),
        ("3b", deciding("return mean_after_hit(hand, left) < reward(hand_sum(hand))"), "move"),
    ],
)
def test_the_first_wrong_part_is_named_and_so_is_the_step_being_worked_on(step, change, part):
    found = with_working(change, step)
    assert found.first_wrong == part
    assert step == "1" or not part or found.evidence.step == step


@pytest.mark.parametrize(
    "change, differs, divisor",
    [
        (averaging(values="range(1, 10)"), {10: 0}, (CARDS_LEFT, None)),
        (averaging(values="range(2, 11)"), {1: 0}, (CARDS_LEFT, None)),
        (
            averaging(paid="max(reward(hand_sum([*cards, v])), 0)"),
            {9: 0, 10: 0},
            (CARDS_LEFT, None),
        ),
        (averaging(over="52"), {}, ("a fixed number", 52)),
        (averaging(over="1"), {}, ("a fixed number", 1)),
        (
            averaging(values="range(1, 10)", over="max(sum(counts[:10]), 1)"),
            {10: 0},
            (f"{CARDS_LEFT} without the tens", None),
        ),
    ],
)
def test_a_wrong_mean_gives_back_the_students_formula(change, differs, divisor):
    wrong = with_working(change, games=1000).wrong_number
    right = [
        LAB_RULES.reward(total) for total, _ in LAB_RULES.after_draw[wrong.total, wrong.soft][1:]
    ]
    pairs = enumerate(zip(wrong.formula.rewards, right, strict=True), start=1)
    assert {value: own for value, (own, due) in pairs if own != due} == differs
    assert (wrong.formula.divisor, wrong.formula.fixed) == divisor
    assert len(wrong.hand) == (2 if "max(reward" in change else 1)


def test_a_mean_that_fits_no_row_gets_no_explanation():
    found = with_working(averaging(paid="counts[v] * reward(hand_sum([*cards, v]))"), games=1000)
    wrong = found.wrong_number
    assert (wrong.part, wrong.formula, wrong.pattern, found.likely_cause) == ("mean", *[None] * 3)


def test_a_rare_hand_is_covered_by_a_question():
    found = with_working(summing("sum(cards) + 10 * (0 < cards.count(1) < 4 and sum(cards) <= 11)"))
    assert (found.first_wrong, found.wrong_number.game, found.wrong_number.total) == (
        "sum",
        None,
        14,
    )


def test_a_function_that_is_not_written_is_never_wrong():
    found = with_working("def track_values(value): pass" + deciding("return sum(hand) < 12"))
    assert (found.unwritten, found.first_wrong) == (("left",), "move")
    assert "wrong" not in found.working.values()


@pytest.mark.parametrize("text", ["13.5", "13.509", "1.35e+01", "1.35E1", "13,5", "27/2"])
def test_a_number_may_be_printed_in_any_usual_way(text):
    assert agrees(text, 13.5)


@pytest.mark.parametrize("text", ["13.52", "nan", "None", "null", "Infinity", "1/0", ""])
def test_anything_else_is_a_wrong_number_and_no_broken_protocol(text):
    told = program(f"print('mean {text}' * told); print('stand')", before="told = False")
    write(
        "p.py",
        told.replace(
            "    if line.startswith('card')",
            "    told |= 'tell' in line\n    if line.startswith('card')",
        ),
    )
    found = check("p.py", "--games", 40)
    assert (found["status"], found["first_wrong"]) == ("ok", "mean")
    assert found["working"] == dict.fromkeys(("sum", "left", "pays"), "not_reported") | {
        "mean": "wrong"
    }


def test_check_and_grade_explain_a_wrong_mean_in_the_same_words(solution):
    write("p.py", student(averaging(values="range(1, 10)")))
    run = "p.py", "--seed", "test", "--games", 700
    text = in_process("check", *run).stdout
    for words in "mean  WRONG", "Its reward", "nothing for drawing 10.", "Open mean_after_hit.":
        assert words in text
    assert "1   FAILS" not in text
    assert text[text.index("Steps") :] in in_process("grade", *run, "--review").stdout


def test_grade_names_no_cause_that_check_would_not(solution):
    write("p.py", student(deciding("return is_soft(hand) or hand_sum(hand) <= 11"), step="2"))
    result = grade("p.py", "--review", games=300)
    assert (result["first_wrong"], result["likely_cause"]) == ("move", None)


def test_a_function_that_fails_is_a_wrong_number_and_does_not_end_the_run():
    write("p.py", student("def reward(total): return [][total]", step="3a"))
    text = in_process("check", "p.py", "--games", 100).stdout
    assert "it reported IndexError" in text
    assert "Open reward." in text


@pytest.mark.parametrize(
    "change, name",
    [
        ("def is_soft(cards): return cards[9]", "is_soft"),
        (summing("sum(cards) + 10.0 * (1 in cards and sum(cards) <= 11)") + NEVER_SOFT, "is_soft"),
        (summing("sum(cards)"), "hand_sum"),
    ],
)
def test_a_wrong_sum_is_laid_to_the_one_function_that_is_wrong(change, name):
    write("p.py", student(change + deciding("return len(hand) < 2"), step="2"))
    assert f"Open {name}." in in_process("check", "p.py", "--games", 30, "--seed", "test").stdout
