"""Players as students write them: the worked last step, with a slip typed over part of it."""

import json
import textwrap
from dataclasses import replace

from course.assignment.solutions import solution
from dealer.examiner import Examiner
from dealer.lab.kinds import SCALE
from dealer.lab.questions import second_round
from dealer.lab.settings import Lab
from dealer.loop import Seat, play
from dealer.record import Answer
from dealer.seats.local import StrategySeat
from dealer.starters.talk_to_dealer import Player, counts_line
from protocol.messages import SHUFFLE, Deal, Reward
from protocol.replies import NO_WORKING, parse_working
from protocol.rules import LAB_RULES
from tests.support import ADVANCED_RULES, in_process

ADVANCED = {"rules": ADVANCED_RULES, "scale": SCALE.read("lookahead:80,search:90,optimal:100")}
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


GUARDED = deciding(f"return sum(left) != 0 and {PAID} / sum(left) > {STANDING}")
NEVER_SHUFFLED = f"\nleft = {FULL}\ndef shuffled(): pass\n"
WHEN_ASKED = """
def track_values(value): pass
decide = should_hit
def should_hit():
    left[hand[-1]] -= 1
    return decide()
"""
TWICE = "\ndef track_values(value): left[value] -= 2\n"


class ModuleSeat(Seat):
    """Calls a starter's functions through its own plumbing, without the cost of a process."""

    def __init__(self, source, tells=None):
        """`tells` is "left" or "working", for what it is to report."""
        self.source, self.tells = source, tells
        self._player = Player(names := {"__name__": "student"})
        exec(source, names)

    def join(self, table):
        self._table = table

    def ask(self, messages):
        player = self._player
        for message in messages:
            if message is SHUFFLE:
                player.call("shuffled")
            elif isinstance(message, Deal):
                player.deal(message.card.value)
            elif isinstance(message, Reward):
                player.end_hand()
        move = player.move().strip()
        if self.tells:
            working = player.working_for_a_move() if self.tells == "working" else ""
            self._table.hear(working_in(counts_line(player.counts()) + working))
        return move

    def answer(self, question):
        return Answer(question, working_in(self._player.answer(str(question).removeprefix("ask "))))


def working_in(lines):
    working = NO_WORKING
    for line in lines.encode().splitlines():
        working = parse_working(line, working) or working
    return working


def checked(seat, games=10_000, rules=LAB_RULES, seed="slips", scale=None):
    """The check of a seat or a strategy. A seat that tells its working is asked questions too."""
    examiner = Examiner(Lab(games=games, rules=rules, scale=scale), check=True, grade=False)
    record = play(examiner.table(seed), StrategySeat(seat) if callable(seat) else seat)
    if getattr(seat, "tells", None) == "working":
        questions = examiner.questions(seed)
        answers = (
            *map(ModuleSeat(seat.source).answer, questions),
            *map(seat.answer, second_round(questions)),
        )
        record = replace(record, answers=answers)
    return examiner.analysed("student", record).check


def check(*arguments, code=1):
    """The JSON of `slackjack check`, whose exit code must be `code`."""
    done = in_process("check", "--json", "--seed", "test", *arguments)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)
