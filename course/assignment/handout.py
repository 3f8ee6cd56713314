"""The handout, with its worked examples computed for the term's rules."""

import re

from course.assignment import autograder
from dealer.answers import PRACTICE_SEEDS
from dealer.answers.solved import solved_answers
from dealer.check.searches import Leaves, branches_of
from dealer.home import KIT_FILE
from dealer.lab.questions import examples, few_cards
from dealer.lab.settings import Lab
from dealer.lab.steps import STEP_OF_PLAYER
from dealer.process.guard import java_heap
from dealer.process.interpreters import versions
from dealer.reports.as_html import render
from dealer.reports.trees import deck_table
from dealer.score.marks import free_steps, step_marks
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
        java_heap=java_heap,
        versions=versions(),
        on_gradescope=autograder.VERSIONS,
        practice_seeds=PRACTICE_SEEDS,
        practice_games=practice_games,
        asked=examples(lab.rules).ask,
        few_cards=few_cards(lab.rules),
        tree=_small_tree(lab.rules) if lab.is_advanced else None,
        deck=_small_deck(lab.rules) if lab.is_advanced else None,
    )


def _small_tree(rules: Rules) -> dict[str, object]:
    position = examples(rules).tree
    return {
        "position": position,
        "branches": branches_of(position, Leaves()),
        "mean": mean_after_hit(position),
        "search": solved_answers(rules).search(position),
    }


def _small_deck(rules: Rules) -> dict[str, object]:
    position = examples(rules).plan
    answers = solved_answers(rules)
    leaves = Leaves(answers.deck_value, charge=answers.average)
    branches = branches_of(rules.position([], position.left), leaves)
    return {
        "left": position.left,
        "table": "\n".join(deck_table(branches, indent="")),
        "value": answers.deck_value(position.left),
        "worths": answers.worths(position),
    }
