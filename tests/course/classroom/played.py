"""Runs that are played in this process, for the tests that need no real hand-in."""

from course.classroom.runs import Run
from course.classroom.standings import ClassResult
from course.lms.students import enrol, label
from course.lms.submission import Submission
from dealer.answers.solved import solved_answers
from dealer.examiner import Examiner
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.seats.local import StrategySeat
from player.strategies import lookahead, optimal
from protocol.rules import HIT, LAB_RULES


def played(strategy, games, seed="test"):
    examiner = Examiner(Lab(games=games), review=True)
    record = play(examiner.table(seed), StrategySeat(strategy))
    return Run(examiner.analysed("p.py", record), record)


def ranked(runs, **scheme):
    """The results of a class that made these runs, which are given by the students' names."""
    by_work = {Submission(name, name): run for name, run in runs.items()}
    label(students := enrol(list(by_work), None))
    first = next(iter(runs.values())).result
    results = ClassResult(
        title="Lab",
        layout="any",
        seed=first.seed,
        lab=Lab(games=first.games),
        scheme=Scheme(**scheme),
        answers=solved_answers(LAB_RULES),
    )
    results.rank(students, by_work, {})
    return results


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
