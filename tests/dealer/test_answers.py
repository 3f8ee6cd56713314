"""The answers that the kit stores are the solver's own, for all that any player can meet."""

import random

import pytest

from dealer.answers import NoAnswer
from dealer.answers.solved import solved_answers
from dealer.answers.stored import StoredAnswers, packed
from dealer.lab.questions import examples, questions_of
from dealer.loop import play
from dealer.seats.local import StrategySeat
from dealer.table import Table
from protocol.expectation import gain
from protocol.rules import LAB_RULES
from tests.support import OTHER_RULES, position

GAMES = 150


@pytest.mark.parametrize("rules", [LAB_RULES, OTHER_RULES], ids=str)
def test_stored_answers_equal_the_solvers(rules):
    solved = solved_answers(rules)
    dice = random.Random(1)
    stored = StoredAnswers(packed(solved, rules, "s", GAMES, {"aces": 17.5}))
    assert stored.known_skills == {("aces", "s", GAMES): 17.5}
    for chance in 0, 0.5, 0.8, 1:

        def strategy(_, chance=chance):
            return "hit" if dice.random() < chance else "stand"

        for game in play(Table("s", GAMES, rules), StrategySeat(strategy)).deal_again():
            for at, move in game.decisions:
                assert stored.cost(at, move) == solved.cost(at, move)
                assert stored.worths(at) == solved.worths(at)
                assert gain(at) > 0 or stored.search(at) == solved.search(at)
    for question in questions_of("s", rules, advanced=True):
        assert stored.deck_value(question.left) == solved.deck_value(question.left)
        if question.part == "search":
            at = rules.position(question.hand, question.left)
            assert stored.search(at) == solved.search(at)
    for at in examples(rules):
        assert (stored.worths(at), stored.search(at)) == (solved.worths(at), solved.search(at))
    for games in 7, GAMES:
        assert stored.run_of("aces", "s", games) == solved.run_of("aces", "s", games)
    with pytest.raises(NoAnswer):
        stored.hit(position("5", "AAAA2222TTTTTTTTT", rules))


def test_the_two_parts_of_a_moves_worth():
    """With A A 10 10 left, a hit on 5 gains in this hand, and loses more in the next."""
    hit, stand = solved_answers(LAB_RULES).worths(position("5", "AATT"))
    assert (stand.hand, hit.deck) == (5, 0)
    assert hit.hand > stand.hand
    assert stand.total > hit.total
