"""Players as students write them: the worked last step, with a slip typed over part of it."""

import json
import textwrap
from dataclasses import replace

from course.assignment.solutions import solution
from dealer.check.estimates import questions_about_moves
from dealer.examiner import Examiner
from dealer.lab.kinds import SCALE
from dealer.lab.questions import asked_twice
from dealer.lab.settings import Lab
from dealer.loop import Seat, play
from dealer.record import Answer
from dealer.seats.local import StrategySeat
from dealer.starters.talk_to_dealer import Player, counts_line
from protocol.messages import SHUFFLE, Deal, Reward
from protocol.replies import parse_working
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
        self.source = source
        self.tells = tells
        names = {"__name__": "student"}
        self._player = Player(names)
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
    return dict(filter(None, map(parse_working, lines.encode().splitlines())))


def recorded(seat, examiner, seed):
    """The run of a seat or a strategy. A seat that tells its working is asked questions too."""
    record = play(examiner.table(seed), StrategySeat(seat) if callable(seat) else seat)
    if getattr(seat, "tells", None) != "working":
        return record
    answers = answers_of(seat.source, examiner.questions(seed))
    answers += answers_of(seat.source, asked_twice([each.question for each in answers]))
    if any("learned" in each.working for each in answers):
        answers += answers_of(seat.source, questions_about_moves(record, examiner.answers(seed)))
    return replace(record, answers=answers)


def answers_of(source, questions):
    """What a new start says. As at a real seat, a part that is not written is asked for once."""
    seat = ModuleSeat(source)
    answers = []
    unwritten = set()
    for question in questions:
        if question.part not in unwritten:
            answers.append(seat.answer(question))
            if question.part not in answers[-1].working:
                unwritten.add(question.part)
    return tuple(answers)


def examined(seat, games=10_000, rules=LAB_RULES, seed="slips", scale=None):
    examiner = Examiner(Lab(games=games, rules=rules, scale=scale), check=True, grade=False)
    return examiner.analysed("student.py", recorded(seat, examiner, seed))


def checked(seat, *arguments, **options):
    return examined(seat, *arguments, **options).check


def check(*arguments, code=1):
    """The JSON of `slackjack check`, whose exit code must be `code`."""
    done = in_process("check", "--json", "--seed", "test", *arguments)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)
