"""Runs that are played in this process, for the tests that need no real hand-in."""

from course.classroom.runs import Run
from dealer.examiner import Examiner
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.seats.local import StrategySeat
from player.strategies import lookahead, optimal
from protocol.rules import HIT


def played(strategy, games, seed="test"):
    examiner = Examiner(Lab(games=games), review=True)
    record = play(examiner.table(seed), StrategySeat(strategy))
    return Run(examiner.analysed("p.py", record), record)


def hitting_on_ties(when):
    """Step 3b, which hits on a tie in the positions for which `when` holds."""

    def strategy(at):
        gains = at.rules.gains[at.total, at.soft]
        is_a_tie = not sum(left * gain for left, gain in zip(at.left, gains, strict=True))
        return HIT if is_a_tie and when(at) else lookahead(at)

    return strategy


def with_an_endgame(strategy, cards):
    """It plays perfectly once only this many cards are left."""
    return lambda at: optimal(at) if sum(at.left) <= cards else strategy(at)
