"""The step check: what holds, the move that proves what does not, and the cause."""

import random
import re
import shlex
from functools import cache

import pytest

import player
from course.assignment.solutions import solution as worked
from dealer.lab.steps import ADVANCED_STEPS
from player.solver.cache import solved
from protocol.replies import Working
from protocol.rules import LAB_RULES, Rules
from tests.dealer import students
from tests.dealer.students import (
    PAID,
    SLIPS,
    STANDING,
    ModuleSeat,
    check,
    checked,
    deciding,
    student,
)
from tests.support import (
    ADVANCED_RULES,
    OTHER_LAB,
    OTHER_RULES,
    grade,
    needs_java,
    program,
    slackjack,
    write,
    zipped,
)

ALL = "1", "2", "3a", "3b"


@pytest.mark.parametrize("rules", [LAB_RULES, OTHER_RULES, Rules(17, 17, 0, 170)], ids=str)
@pytest.mark.parametrize(
    "name, steps", [("starter", 0), ("eleven", 1), ("aces", 2), ("safe", 3), ("lookahead", 4)]
)
def test_each_built_in_holds_its_own_step_and_is_blamed_for_nothing(name, steps, rules):
    found = checked(getattr(player, name), 3000, rules)
    assert found.held[:steps] == ALL[:steps]
    if rules.shuffle_at < 170:  # With that many cards left, some card can always bust a hand.
        assert len(found.held) == steps
    assert (found.likely_cause, found.beyond) == (None, None)


def test_the_evidence_is_the_earliest_move_that_breaks_the_first_step_to_fail():
    seen = []

    def strategy(position):
        seen.append(position)
        return player.aces(position)

    evidence = checked(strategy).evidence
    safe = [each for each in seen if player.safe(each) != player.aces(each)]
    assert (evidence.step, evidence.times) == ("3a", len(safe))
    assert (evidence.hand, evidence.left) == (safe[0].hand, safe[0].left)
    assert evidence.game == sum(len(each.hand) == 1 for each in seen[: seen.index(safe[0]) + 1])
    sums = [evidence.total + v for v, n in enumerate(evidence.left) for _ in range(n)]
    mean = sum(42 if total == 21 else total for total in sums) / len(sums)
    assert (evidence.move, evidence.expected) == ("stand", "hit")
    assert evidence.mean_after_hit == pytest.approx(mean)


def test_a_tie_may_go_either_way():
    ties_hit = student(deciding(f"return {PAID} >= sum(left) * {STANDING}"))
    assert checked(ModuleSeat(ties_hit)).held == ALL
    assert (
        grade(write("p.py", ties_hit), games=3000)["total"]
        != grade("lookahead", games=3000)["total"]
    )


@pytest.mark.parametrize("depth, takes", [(2, 1), (9, 1), (20, 0)])
def test_a_deeper_search_has_gone_beyond(depth, takes):
    @cache
    def best(hard, ace, left, depth):
        total = hard + 10 * (ace and hard <= 11)
        stand = LAB_RULES.reward(total)
        if total >= 21 or not depth:
            return stand, "stand"
        hit = sum(
            n * best(hard + v, ace or v == 1, (*left[:v], n - takes, *left[v + 1 :]), depth - 1)[0]
            for v, n in enumerate(left)
            if n
        ) / sum(left)
        return max((hit, "hit"), (stand, "stand"))

    def search(at):
        hard = at.total - 10 * at.soft
        return "hit" if at.total <= 11 else best(hard, at.soft, at.left, depth)[1]

    found = checked(search, 1500)
    assert (found.held, found.beyond) == (ALL, "search")


@pytest.mark.parametrize("rules", [LAB_RULES, OTHER_RULES], ids=str)
@pytest.mark.parametrize("steps", [ALL, ADVANCED_STEPS], ids=len)
def test_optimal_has_gone_beyond_and_the_kit_does_not_fail_it(rules, steps):
    found = checked(player.optimal, 4000, rules, solved(rules=rules), steps=steps)
    assert (found.held, found.beyond) == (steps, "optimal")
    in_the_kit = checked(player.optimal, 4000, rules, steps=steps)
    assert in_the_kit.unjudged
    assert (in_the_kit.evidence, in_the_kit.first_wrong, in_the_kit.likely_cause) == (None,) * 3


def test_step_4_tells_a_search_from_one_card_ahead():
    advanced = {"games": 2000, "rules": ADVANCED_RULES, "steps": ADVANCED_STEPS}
    assert checked(player.search, **advanced).held == ADVANCED_STEPS
    found = checked(player.lookahead, **advanced)
    case = found.evidence
    assert (found.held, case.step, case.move) == (ALL, "4", "stand")
    assert case.mean_after_hit <= case.reward_for_standing < case.hit_worth


@pytest.mark.parametrize(
    "cause, way", [(cause, way) for cause, ways in SLIPS.items() for way in ways]
)
def test_a_slip_is_named_from_the_moves_alone(cause, way, solution):
    games = 10_000 if cause == "bust_untracked" else 2000
    found = checked(ModuleSeat(student(SLIPS[cause][way])), games, solution=solution)
    assert (found.likely_cause, "3b" in found.held) == (cause, False)


@pytest.mark.parametrize("step", ALL)
@pytest.mark.parametrize("rules", [OTHER_RULES, Rules(target=20)], ids=str)
def test_last_terms_solution_is_named(step, rules):
    found = checked(ModuleSeat(student(step=step)), 2000, rules)
    assert found.likely_cause == "other_rules"


def test_one_stale_number_is_named():
    found = checked(ModuleSeat(student(rules=Rules(19, 50, -10, 30))), 2000, OTHER_RULES)
    assert found.likely_cause == "other_rules"


def sometimes(chance):
    dice = random.Random(0)
    other = {"hit": "stand", "stand": "hit"}
    return lambda at: (
        other[player.lookahead(at)] if dice.random() < chance else player.lookahead(at)
    )


NO_KNOWN_SLIP = {
    "random": lambda: sometimes(0.5),
    "a rare random move": lambda: sometimes(0.001),
    "always hits": lambda: lambda at: "hit",
    "always stands": lambda: lambda at: "stand",
    "hits to 16": lambda: lambda at: "hit" if at.total <= 16 else "stand",
    "hits to 9": lambda: lambda at: "hit" if at.total <= 9 else "stand",
    "three cards": lambda: lambda at: "hit" if len(at.hand) < 3 else "stand",
    "a margin": lambda: ModuleSeat(
        student(deciding(f"return {PAID} / sum(left) > {STANDING} + 2"))
    ),
    "even odds": lambda: (
        lambda at: "hit" if 2 * sum(at.left[22 - at.total :]) < sum(at.left) else player.aces(at)
    ),
    "keeps step 2": lambda: ModuleSeat(student(students.STACKED)),
    "a loop that skips the tens": lambda: ModuleSeat(
        student(
            deciding(
                f"n = sum(left[1:10]); return n and {PAID.replace('11', '10')} / n > {STANDING}"
            )
        )
    ),
    "counts only for soft 18": lambda: (
        lambda at: player.lookahead(at) if (at.total, at.soft) == (18, True) else player.aces(at)
    ),
    "forgets the 42": lambda: ModuleSeat(student("EXACTLY = 21")),
    "two slips": lambda: ModuleSeat(
        student(students.TWICE + students.GUARDED + students.summing("sum(cards)"))
    ),
}


@pytest.mark.parametrize("name", NO_KNOWN_SLIP)
@pytest.mark.parametrize("games", [500, 2000])
def test_it_never_guesses(name, games):
    assert checked(NO_KNOWN_SLIP[name](), games).likely_cause is None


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
    assert cause is None or found.likely_cause == cause
    if counts.game > 1:
        earlier = checked(ModuleSeat(source, tells="left"), counts.game - 1)
        assert earlier.counts.verdict == "right"


def test_a_sound_player_that_keeps_its_counts_in_another_way_is_not_accused():
    class Repurposed(ModuleSeat):
        def ask(self, messages):
            self._table.hear(
                Working(
                    left=(0, *self._table.position.left[1:10], self._table.position.left[10] - 12)
                )
            )
            return super().ask(messages)

    found = checked(Repurposed(student()), 300)
    assert (found.held, found.likely_cause, found.counts) == (ALL, None, None)


def test_a_short_run_says_that_it_proves_little():
    assert "only once in 500 games" in slackjack("check", "lookahead", "--games", 999).stdout
    assert "500 games" not in slackjack("check", "lookahead").stdout


def test_the_command_needs_no_table_and_its_show_command_works(tmp_path, solution, monkeypatch):
    write("my player.py", student(students.WHEN_ASKED))
    with monkeypatch.context() as patch:
        patch.setenv("SLACKJACK_CACHE", str(tmp_path / "empty"))
        done, found = slackjack("check", "my player.py", "--seed", "test"), check("my player.py")
    assert not (tmp_path / "empty").exists()
    assert done.returncode == 1
    assert (found["likely_cause"], found["evidence"]["step"]) == (
        "bust_untracked",
        "3b",
    )
    assert "the card that busts a hand is not counted" in done.stdout
    assert "had just bust" in done.stdout
    command = re.search("To see game .*?: (.*)", done.stdout)[1]
    shown = slackjack(*shlex.split(command)[1:]).stdout
    assert f"game {found['counts']['game']}, in shuffle" in shown
    assert "^" in shown


def test_a_sound_hand_in_passes_as_a_zip():
    files = {"lab/my_player.py": student("import words"), "lab/words.py": ""}
    found = check(write("mine.zip", zipped(files)), code=0)
    assert found["steps"] == dict.fromkeys(ALL, True)
    assert (found["likely_cause"], found["evidence"]) == (None, None)
    assert found["counts"] == {"verdict": "right"}


def test_a_player_is_told_to_track_the_cards_only_once_a_step_needs_that():
    slackjack("new", "python")
    assert "tracking" not in slackjack("check", "my_player.py", "--games", 200).stdout
    done = slackjack("check", write("p.py", student(step="2")), "--games", 2000, "--seed", "test")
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


def test_counts_are_asked_for_only_by_check_and_must_be_well_formed():
    write("p.py", program("print('left' + ' 4' * 10); print('stand')"))
    assert grade("p.py", code=1)["status"] == "invalid"
    assert check("p.py", "--games", 5, "--log", "log")["status"] == "ok"
    assert open("log").read().startswith("> slackjack 1\n> tell left\n> tell working\n")  # noqa: SIM115
    write("p.py", program("print('left 4 4'); print('stand')"))
    assert "ten whole numbers" in check("p.py")["error"]


@needs_java
def test_java_that_divides_integers_under_other_rules():
    write("Player.java", worked("java", "3b", OTHER_RULES).replace("double paid", "int paid"))
    found = check("Player.java", "--lab", write("lab.toml", OTHER_LAB))
    assert (found["likely_cause"], found["counts"]) == ("integer_division", {"verdict": "right"})


def test_the_steps_lead_a_review_which_excuses_the_handouts_moves(solution):
    text = slackjack("grade", "lookahead", "--review", "--seed", "test").stdout
    assert text.index("3b  holds") < text.index("stronger than the handout") < text.index("Skill")
    assert text.count("as the handout asks") == 1 + 5 + 5
    result = grade(write("p.py", student(SLIPS["ace"]["always 1"])), "--review", games=2000)
    assert result["likely_cause"] == "ace"
    assert result["handout_mistakes"] < result["mistakes"] / 5
    assert not result["worst_moves"][0]["handout"]
