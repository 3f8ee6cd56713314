"""Runs that are played in this process, for the tests that need no real hand-in."""

from dataclasses import replace

from course.classroom.results.facts import Download, Facts
from course.classroom.results.run import Run
from course.classroom.results.standings import Terms, results_of
from course.classroom.results.students import enrol
from course.classroom.results.work import candidates_of
from course.lms.download import Attempt, File
from course.lms.people import Person
from course.lms.reading import Reading
from dealer.answers.solved import solved_answers
from dealer.examiner import Examiner
from dealer.lab.scheme import Scheme
from dealer.lab.settings import Lab
from dealer.loop import play
from dealer.score import comparison
from dealer.score.marks import score_of
from dealer.seats.local import StrategySeat
from player.strategies import lookahead, optimal
from protocol.rules import HIT, LAB_RULES


def played(strategy, games, seed="test"):
    examiner = Examiner(Lab(games=games), review=True)
    record = play(examiner.table(seed), StrategySeat(strategy))
    return Run(examiner.analysed("p.py", record), record)


def shuffles_by(measure):
    if measure == "average":
        return comparison.rewards_by_shuffle
    return lambda record: comparison.skill_by_shuffle(record, solved_answers(LAB_RULES))


def ranked(runs, **settings):
    """The results of a class that made these runs, which are given by the students' names."""
    attempts = [Attempt(senders=(Person(name, name),), files=(File((name,)),)) for name in runs]
    download = Download(number=1, name="in", reading=Reading(attempts=tuple(attempts)))
    students = enrol(Facts(downloads=(download,)), None, None, [])
    candidates = {each: candidates_of(each, bool) for each in students}
    by_work = {
        candidates[each].newest: replace(runs[each.label], fingerprint=each.label)
        for each in students
    }
    first = next(iter(runs.values())).result
    scheme = Scheme(**settings)
    answers = solved_answers(LAB_RULES)
    terms = Terms(
        title="Lab",
        seed=first.seed,
        lab=Lab(games=first.games),
        scheme=scheme,
        starter_score=score_of(answers, scheme.rank_by, "starter", first.seed, first.games),
        shuffles_of=shuffles_by(scheme.rank_by),
    )
    return results_of(terms, candidates, by_work)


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
