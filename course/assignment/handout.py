"""The handout, with its worked examples computed for the term's rules."""

import re
from itertools import count

from course.assignment import autograder
from dealer.answers import PRACTICE_SEEDS
from dealer.answers.solved import solved_answers
from dealer.check.questions import branches_of
from dealer.home import KIT_FILE
from dealer.lab.questions import few_cards
from dealer.lab.settings import Lab
from dealer.lab.steps import STEP_OF_PLAYER
from dealer.process.interpreters import versions
from dealer.reports.as_html import render
from dealer.reports.questions import deck_table
from dealer.score.marks import free_steps, step_marks
from protocol.cards import ACE, FULL_DECK, TEN, counts_of
from protocol.expectation import mean_after_hit
from protocol.rules import Rules


def handout(lab: Lab, averages: dict[str, float], practice_games: int) -> str:
    """Render the page. `averages` has the exact average of each built-in that the lab uses."""
    return render(
        "handout.html",
        __package__,
        lab=lab,
        rules=lab.rules,
        averages=averages,
        step_of=STEP_OF_PLAYER,
        step_marks=step_marks(lab),
        free_steps=free_steps(lab),
        own_paragraphs=re.split(r"\n\s*\n", lab.handout_text) if lab.handout_text else [],
        kit=KIT_FILE,
        versions=versions(),
        on_gradescope=autograder.VERSIONS,
        practice_seeds=PRACTICE_SEEDS,
        practice_games=practice_games,
        few_cards=few_cards(lab.rules),
        tree=_small_tree(lab.rules) if lab.is_advanced else None,
        deck=_small_deck(lab.rules) if lab.is_advanced else None,
    )


def _small_tree(rules: Rules) -> dict[str, object]:
    """Work out a hand that two of the three cards left would take to the target."""
    position = rules.position([4, rules.target - 13], counts_of([4, 5, TEN]))
    answers = solved_answers(rules)
    return {
        "position": position,
        "branches": branches_of(position, answers, plans=False),
        "mean": mean_after_hit(position),
        "search": answers.search(position),
    }


def _small_deck(rules: Rules) -> dict[str, object]:
    """Work out the value of two aces and just enough tens to escape the shuffle."""
    cards = [ACE, ACE, *[TEN] * FULL_DECK[TEN], 9]
    size = next(size for size in count() if not rules.needs_shuffle(sum(cards[:size])))
    left, answers = counts_of(cards[:size]), solved_answers(rules)
    branches = branches_of(rules.position([], left), answers, plans=True)
    return {
        "left": left,
        "branches": branches,
        "table": "\n".join(line[4:] for line in deck_table(branches)),
        "value": answers.deck_value(left),
        "worths": answers.worths(rules.position([5], left)),
    }
