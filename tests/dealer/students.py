"""Players as students write them: the worked last step, with a slip typed over part of it."""

import json
import textwrap

from course.assignment.solutions import solution
from dealer.check.checker import Checker
from dealer.lab.steps import STEPS
from dealer.loop import Seat, play
from dealer.seats.local import StrategySeat
from dealer.table import Table
from protocol.messages import SHUFFLE, Deal, Reward
from protocol.replies import Working, parse_working
from protocol.rules import LAB_RULES
from tests.support import slackjack

PAID = "sum(left[v] * reward(hand_sum([*hand, v])) for v in range(1, 11))"
STANDING = "reward(hand_sum(hand))"
FULL = "[0, 4, 4, 4, 4, 4, 4, 4, 4, 4, 16]"


def student(change="", rules=LAB_RULES, step="3b"):
    """A later definition replaces the worked one."""
    source = solution("python", step, rules)
    return source.replace("if __name__", f"{textwrap.dedent(change)}\n\nif __name__")


def deciding(*lines):
    return "\ndef should_hit():\n" + "".join(f"    {line}\n" for line in lines)


def summing(expression):
    return f"\ndef hand_sum(cards): return {expression}\n"


def deck(counts):
    return f"\ndef shuffled(): left[:] = {counts}\n"


def drawing(new_sum):
    """The right sum for the hand, but another for the hand with one more card."""
    paid = f"sum(left[v] * reward({new_sum}) for v in range(1, 11))"
    return deciding(f"return {paid} / sum(left) > {STANDING}")


GUARDED = deciding(f"return sum(left) != 0 and {PAID} / sum(left) > {STANDING}")
MULTIPLIED = deciding(f"return {PAID} > sum(left) * {STANDING}")
EARLIER_RULES = (
    "if hand_sum(hand) <= 11 or (is_soft(hand) and hand_sum(hand) <= 18): return True",
    "if hand_sum(hand) == 21: return False",
)
STACKED = deciding(*EARLIER_RULES, f"return sum(left) > 0 and {PAID} / sum(left) > {STANDING}")
ONLY_SAFE = deciding(
    *EARLIER_RULES,
    "return hand_sum(hand) == sum(hand) and all(n <= 0 for n in left[22 - hand_sum(hand) :])",
)
NEVER_SHUFFLED = f"\nleft = {FULL}\ndef shuffled(): pass\n"
CLAMPED = "\ndef track_values(value): left[value] = max(left[value] - 1, 0)\n"
WHEN_ASKED = """
def track_values(value): pass
decide = should_hit
def should_hit():
    left[hand[-1]] -= 1
    return decide()
"""
TWICE = "\ndef track_values(value): left[value] -= 2\n"

SLIPS = {
    "no_reset": {
        "never": NEVER_SHUFFLED + GUARDED,
        "never, comparing sums": NEVER_SHUFFLED + MULTIPLIED,
        "never, not below 0": NEVER_SHUFFLED + CLAMPED + GUARDED,
        "all but the tens": f"left = {FULL}\ndef shuffled(): left[1:10] = [4] * 9" + GUARDED,
        "never, then back to step 1": NEVER_SHUFFLED
        + deciding(
            f"return {PAID} / sum(left) > {STANDING} if sum(left) > 0 else hand_sum(hand) <= 11"
        ),
        "adds a deck": f"def shuffled(): left[:] = map(sum, zip(left, {FULL}))",
        "not the counter": "cards = 52\n"
        "def track_values(value):\n    global cards\n    cards -= 1; left[value] -= 1\n"
        + deciding(f"return cards != 0 and {PAID} / cards > {STANDING}"),
    },
    "bust_untracked": {
        "counts when asked": WHEN_ASKED,
        "after the earlier rules": STACKED + WHEN_ASKED,
        "the whole bust hand": "def track_values(value):\n    left[value] -= 1\n"
        "    for each in hand * (sum(hand) > TARGET): left[each] += 1",
    },
    "counted_twice": {
        "each card": TWICE + GUARDED,
        "each card, not below 0": "def track_values(v): left[v] = max(left[v] - 2, 0)" + STACKED,
        "when dealt and when asked": deciding(
            "left[hand[-1]] -= 1",
            f"return {PAID} / sum(left) > {STANDING} if sum(left) > 0 else hand_sum(hand) <= 11",
        ),
        "the hand at every card": "def track_values(_):\n    for v in hand: left[v] -= 1"
        + MULTIPLIED,
        "the hand again to decide": deciding(
            "now = [n - hand.count(v) for v, n in enumerate(left)]",
            f"return {PAID.replace('left', 'now')} > sum(now) * {STANDING}",
        ),
    },
    "wrong_deck": {
        "four tens": deck("[0] + [4] * 10") + GUARDED,
        "four tens, step 3a": deck("[0] + [4] * 10") + ONLY_SAFE,
        "twelve tens": deck("[0] + [4] * 9 + [12]") + CLAMPED + STACKED,
        "a 4 in the unused place": deck("[4] * 10 + [16]"),
    },
    "ace": {
        "always 1": summing("sum(cards)"),
        "always 11": summing("sum(cards) + 10 * cards.count(1)"),
        "adds 11": summing("sum(cards) + 11 * (1 in cards and sum(cards) <= 10)"),
        "only a single ace": summing(
            "sum(cards) + 10 * (cards.count(1) == 1 and sum(cards) <= 11)"
        ),
        "soft with any ace": deciding("return hand_sum(hand) <= (17 if 1 in hand else 11)"),
        "11 only below 21": summing("sum(cards) + 10 * (1 in cards and sum(cards) < 11)"),
        "the next card is just added": drawing("hand_sum(hand) + v"),
        "the next ace is 11": drawing("hand_sum(hand) + (11 if v == 1 else v)"),
        "step 1 on the plain sum": deciding("return sum(hand) <= 11"),
    },
    "integer_division": {
        "the mean": deciding(f"return {PAID} // sum(left) > {STANDING}"),
        "after the earlier rules": STACKED.replace(" / ", " // "),
        "each term": deciding(
            f"return {PAID.replace('v]))', 'v])) // sum(left)')} > {STANDING}",
        ),
        "each term, as in Java": deciding(
            f"return {PAID.replace('sum(', 'sum(int(', 1).replace('v]))', 'v])) / sum(left))')}"
            f" > {STANDING}"
        ),
    },
}


class ModuleSeat(Seat):
    """Calls a starter's functions as its own loop would, without the cost of a process."""

    def __init__(self, source, tells=None):
        """`tells` is "left" or "working", for what it is to report."""
        self._module = {"__name__": "student"}
        self._tells = tells
        self._asked = 0
        exec(source, self._module)

    def join(self, table):
        self._table = table

    def ask(self, messages):
        module = self._module
        for message in messages:
            if message is SHUFFLE:
                module["shuffled"]()
            elif isinstance(message, Deal):
                module["hand"].append(message.card.value)
                module["track_values"](message.card.value)
            elif isinstance(message, Reward):
                module["hand"].clear()
        move = "hit" if module["should_hit"]() else "stand"
        working = Working(left=(0, *module["left"][1:]))
        self._asked += 1
        if self._tells == "working":
            for line in module["working_lines"](module["hand"], self._asked).encode().splitlines():
                working = parse_working(line, working)
        if self._tells:
            self._table.hear(working)
        return move


def checked(seat, games=10_000, rules=LAB_RULES, solution=None, seed="slips", steps=STEPS):
    """The check of a seat or a strategy. Without a `solution` it is the student kit's."""
    seat = StrategySeat(seat) if callable(seat) else seat
    record = play(Table(seed, games, rules), seat)
    checker = Checker(record, steps)
    for game in record.deal_again(unfinished=True):
        checker.add(game)
    return checker.check(lambda: solution)


def check(*arguments, code=1, **options):
    """The JSON of `slackjack check`, whose exit code must be `code`."""
    done = slackjack("check", "--json", "--seed", "test", *arguments, **options)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)
