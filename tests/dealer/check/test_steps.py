"""The step check: what holds, the move that proves what does not, and the cause."""

import random
import re
import shlex
from functools import cache

import pytest

import player
from course.assignment.solutions import solution as worked
from dealer.answers.solved import solved_answers
from dealer.lab.steps import ADVANCED_STEPS
from protocol.expectation import gain
from protocol.rules import LAB_RULES
from tests.dealer import students
from tests.dealer.students import (
    ADVANCED,
    PAID,
    ModuleSeat,
    check,
    checked,
    deciding,
    student,
)
from tests.support import (
    OTHER_LAB,
    OTHER_RULES,
    grade,
    in_process,
    needs_java,
    program,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("solution")
ALL = "1", "2", "3a", "3b"


@pytest.mark.parametrize("rules", [LAB_RULES, OTHER_RULES], ids=str)
@pytest.mark.parametrize(
    "name, steps", [("starter", 0), ("eleven", 1), ("aces", 2), ("safe", 3), ("lookahead", 4)]
)
def test_each_built_in_holds_its_own_step_and_is_blamed_for_nothing(name, steps, rules):
    found = checked(getattr(player, name), 3000, rules)
    assert found.reached == ALL[:steps]
    assert (found.likely_cause, found.beyond) == (None, None)


def test_the_evidence_is_the_earliest_move_that_breaks_the_first_step_to_fail():
    seen = []

    def strategy(position):
        seen.append(position)
        return player.aces(position)

    evidence = checked(strategy, 3000).evidence
    answers = solved_answers(LAB_RULES)
    safe = [at for at in seen if player.safe(at) != player.aces(at) and answers.cost(at, "stand")]
    assert (evidence.step, evidence.times) == ("3a", len(safe))
    assert (evidence.hand, evidence.left) == (safe[0].hand, safe[0].left)
    assert evidence.game == sum(len(each.hand) == 1 for each in seen[: seen.index(safe[0]) + 1])
    sums = [evidence.total + v for v, n in enumerate(evidence.left) for _ in range(n)]
    mean = sum(42 if total == 21 else total for total in sums) / len(sums)
    assert (evidence.move, evidence.expected) == ("stand", "hit")
    assert evidence.mean_after_hit == pytest.approx(mean)


def test_a_tie_may_go_either_way():
    ties = []

    def hits_ties(position):
        ties.extend([position] * (gain(position) == 0))
        return "hit" if gain(position) >= 0 else "stand"

    found = checked(hits_ties, 3000)
    assert ties
    assert (found.reached, found.plays_exactly) == (ALL, "3b")


@pytest.mark.parametrize("depth", [2, 9])
def test_a_deeper_search_has_gone_beyond(depth):
    @cache
    def best(hard, ace, left, depth):
        total = hard + 10 * (ace and hard <= 11)
        stand = LAB_RULES.reward(total)
        if total >= 21 or not depth:
            return stand, "stand"
        hit = sum(
            n * best(hard + v, ace or v == 1, (*left[:v], n - 1, *left[v + 1 :]), depth - 1)[0]
            for v, n in enumerate(left)
            if n
        ) / sum(left)
        return max((hit, "hit"), (stand, "stand"))

    def search(at):
        hard = at.total - 10 * at.soft
        return "hit" if at.total <= 11 else best(hard, at.soft, at.left, depth)[1]

    found = checked(search, 1500)
    assert (found.reached, found.beyond) == (ALL, "search")


@pytest.mark.parametrize("lab", [{}, {"rules": OTHER_RULES}], ids=len)
def test_optimal_has_gone_beyond(lab):
    found = checked(player.optimal, 4000, **lab)
    assert (found.reached, found.beyond, found.evidence) == (ALL, "optimal", None)


def test_step_4_tells_a_search_from_one_card_ahead():
    assert checked(player.search, 2000, **ADVANCED).reached == ADVANCED_STEPS
    found = checked(player.lookahead, 2000, **ADVANCED)
    case = found.evidence
    assert (found.reached, case.step, case.move) == (ALL, "4", "stand")
    assert case.mean_after_hit <= case.reward_for_standing < case.hit_worth


def slipping(strategy, chance):
    dice = random.Random(0)
    other = {"hit": "stand", "stand": "hit"}
    return lambda at: other[strategy(at)] if dice.random() < chance else strategy(at)


@pytest.mark.parametrize("chance, held", [(0.0005, 5), (0.004, 4), (0.1, 0)])
def test_a_player_outscores_each_step_whose_skill_it_matches(chance, held):
    found = checked(slipping(player.optimal, chance), 3000, **ADVANCED)
    required = tuple(step for step in found.reached if step in ADVANCED_STEPS)
    assert required == ADVANCED_STEPS[:held]
    assert found.states["1"] == ("outscores" if held else "fails")


def test_a_move_that_perfect_play_makes_is_never_cited():
    def strategy(at):  # It plans rightly late in the deck, and fails early in it.
        return player.optimal(at) if sum(at.left) < 45 else player.starter(at)

    found = checked(strategy, 3000, **ADVANCED)
    for case in found.evidence, found.simplest:
        assert sum(case.left) >= 45
    assert found.evidence.times < 3000 / 4


@pytest.mark.parametrize("step", ALL)
def test_last_terms_solution_is_named(step):
    found = checked(ModuleSeat(student(step=step), "working"), 300, OTHER_RULES)
    assert found.likely_cause == "other_rules"


def test_a_wrong_soft_is_not_blamed_on_last_terms_rules():
    source = student(step="2") + "\ndef is_soft(cards): return 1 in cards\n"
    found = checked(ModuleSeat(source, "working"), 300, **ADVANCED)
    assert (found.first_wrong, found.likely_cause) == ("sum", None)


@pytest.mark.parametrize(
    "change, cause",
    [
        (students.summing("sum(cards)"), "ace"),
        (students.summing("sum(cards) + 10 * cards.count(1)"), "ace"),
        (students.summing("sum(cards) + 10 * (1 in cards and sum(cards) < 11)"), "ace"),
        (
            students.summing("sum(cards) + 10 * (1 in cards and sum(cards) <= 11) + (9 in cards)"),
            None,
        ),
        ("def is_soft(cards): return 1 in cards", None),
        (f"def mean_after_hit(hand, left): return {PAID} // sum(left)", "integer_division"),
        (f"def mean_after_hit(hand, left): return round({PAID} / sum(left))", None),
        ("def mean_after_hit(hand, left): return 14", None),
        (deciding("return is_soft(hand) or hand_sum(hand) <= 11"), None),
        ("def track_values(v): left[v - 1] -= 1" + students.GUARDED, None),
    ],
)
def test_a_cause_is_named_only_if_the_reported_numbers_prove_it(change, cause):
    found = checked(ModuleSeat(student(change), "working"), 400)
    assert found.first_wrong
    assert found.likely_cause == cause
    assert checked(ModuleSeat(student(change)), 200).likely_cause is None


@pytest.mark.parametrize(
    "change, after, cause",
    [
        (students.NEVER_SHUFFLED, "shuffle", "no_reset"),
        (students.WHEN_ASKED, "bust", "bust_untracked"),
        (students.TWICE, "start", "counted_twice"),
        (students.deck("[0] + [5] * 9 + [7]"), "start", "wrong_deck"),
        ("def track_values(v): left[v] -= len(hand) != 3", "card", None),
    ],
)
def test_reported_counts_show_the_first_miscount(change, after, cause):
    source = student(deciding("return sum(hand) < 15") + change)
    found = checked(ModuleSeat(source, tells="left"), 100)
    counts = found.counts
    assert (counts.verdict, counts.after) == ("wrong", after)
    assert counts.told != counts.left
    assert found.likely_cause == cause
    if counts.game > 1:
        earlier = checked(ModuleSeat(source, tells="left"), counts.game - 1)
        assert earlier.counts.verdict == "right"


def test_a_sound_player_that_keeps_its_counts_in_another_way_is_not_accused():
    class Repurposed(ModuleSeat):
        def ask(self, messages):
            *low, tens = self._table.position.left[1:]
            self._table.hear({"left": " ".join(map(str, [*low, tens - 12]))})
            return super().ask(messages)

    found = checked(Repurposed(student()), 300)
    assert (found.reached, found.likely_cause, found.counts) == (ALL, None, None)


def test_a_short_run_says_that_it_proves_little():
    assert "only once in 500 games" in in_process("check", "lookahead", "--games", 99).stdout
    assert "500 games" not in in_process("check", "lookahead").stdout


def test_the_command_names_a_cause_and_its_show_command_works():
    write("my player.py", student(students.WHEN_ASKED))
    run = "my player.py", "--games", 1500
    done = in_process("check", *run, "--seed", "test")
    found = check(*run)
    assert (done.returncode, found["likely_cause"]) == (1, "bust_untracked")
    assert "the card that busts a hand is not counted" in done.stdout
    assert "had just bust" in done.stdout
    command = re.search("To see game .*?: (.*)", done.stdout)[1]
    shown = in_process(*shlex.split(command)[1:]).stdout
    assert f"game {found['counts']['game']}, in shuffle" in shown
    assert "^" in shown


def test_missing_the_busting_card_fails_step_3b_by_its_moves_alone():
    assert checked(ModuleSeat(student(students.WHEN_ASKED)), seed="test").evidence.step == "3b"


def test_a_sound_hand_in_passes_as_a_zip():
    files = {"lab/my_player.py": student("import words"), "lab/words.py": ""}
    found = check(write("mine.zip", zipped(files)), "--games", 200, code=0)
    assert found["steps"] == dict.fromkeys(ALL, True)
    assert (found["likely_cause"], found["evidence"]) == (None, None)
    assert found["counts"] == {"verdict": "right"}


def test_a_player_is_told_to_track_the_cards_only_once_a_step_needs_that():
    in_process("new", "python")
    assert "tracking" not in in_process("check", "my_player.py", "--games", 200).stdout
    done = in_process("check", write("p.py", student(step="2")), "--games", 400, "--seed", "test")
    assert "not tracking the cards yet" in done.stdout
    assert "go wrong" not in done.stdout


def test_a_crash_holds_no_step_and_still_gets_its_cause():
    found = check(
        write(
            "p.py",
            student(
                students.NEVER_SHUFFLED
                + "\nleft = left[:]\n"
                + deciding("assert min(left) >= -1", "return sum(hand) < 12")
            ),
        )
    )
    assert (found["status"], found["likely_cause"]) == ("crashed", "no_reset")
    assert not any(found["steps"].values())


def test_the_run_that_counts_is_asked_for_nothing():
    invited = "if line.startswith('tell'): sys.exit()"
    write(
        "p.py",
        program().replace(
            "    if line.startswith('card')", f"    {invited}\n    if line.startswith('card')"
        ),
    )
    assert check("p.py", "--games", 5, "--log", "log")["status"] == "ok"
    with open("log") as log:
        _, offer, run, again = log.read().split("> slackjack 1\n")
    assert offer.startswith("> tell answers\n")
    assert "tell" not in run and "> end 5" in run
    assert again.startswith("> tell left\n> tell working\n> tell answers\n")


@needs_java
def test_java_that_divides_integers_under_other_rules_is_told_the_name_of_its_method():
    write("Player.java", worked("java", "3b", OTHER_RULES).replace("double paid", "int paid"))
    done = in_process("check", "Player.java", "--lab", write("lab.toml", OTHER_LAB), "--games", 100)
    assert done.returncode == 1
    for words in "left  right", "Open meanAfterHit.", "Likely cause: a division drops its fraction":
        assert words in done.stdout


def test_the_steps_lead_a_review_which_excuses_the_handouts_moves(solution):
    text = in_process("grade", "lookahead", "--review", "--seed", "test", "--games", 2000).stdout
    assert text.index("3b  holds") < text.index("stronger than the handout") < text.index("Skill")
    assert text.count("as the handout asks") == 1 + 5 + 5
    result = grade(write("p.py", student(students.summing("sum(cards)"))), "--review", games=500)
    assert result["likely_cause"] == "ace"
    assert result["handout_mistakes"] < result["mistakes"] / 5
    assert not result["worst_moves"][0]["handout"]
