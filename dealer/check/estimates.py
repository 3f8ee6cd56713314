"""Judge step 5c's learned value, and choose the moves to set beside the player's learned search."""

from dataclasses import replace
from heapq import nlargest
from itertools import islice
from math import isclose, isfinite

from dealer.answers import Answers
from dealer.check.answered import Answered
from dealer.check.decisions import Choice
from dealer.check.findings import Learning
from dealer.check.linear import least_error, rms_error
from dealer.check.moves import Made
from dealer.check.numbers import TOLERANCE, number_in, numbers_in
from dealer.lab.questions import (
    SAMPLE_DECK,
    few_cards,
    practice_decks,
    question_about,
    sample_deck_changed_at,
)
from dealer.lab.steps import is_hit_by_steps_1_and_2
from dealer.record import Record
from protocol.cards import VALUES
from protocol.expectation import gain
from protocol.messages import Ask
from protocol.parts import TRAINED
from protocol.rules import HIT, Position, Rules

_MOST_FEATURES = 60  # The starters cut a longer list short, so that it fits on one line.
_FAR_WORSE = 1.5  # Training's luck alone moves an error by up to a third.
_MOVES_OF_A_KIND = 30
_MORE_CARDS_SOLVED = 4  # Step 5b commonly solves this many more cards than step 5a does.


def learning_of(answered: Answered, rules: Rules, answers: Answers | None) -> Learning | None:
    """Set a player's features and its error beside training's, if it has written `features`."""
    said = {asked.left: some[0].working for asked, some in answered.said["features"].items()}
    if not said.get(SAMPLE_DECK, {}).get("features"):
        return None
    features = {deck: numbers_in(working.get("features", "")) for deck, working in said.items()}
    sample = features[SAMPLE_DECK]
    trained = numbers_in(said[SAMPLE_DECK].get(TRAINED, ""))
    ignored = [v for v in VALUES if features.get(sample_deck_changed_at(v)) == sample]
    without_errors = Learning(
        features=sample,
        trained_features=trained[1:],
        trained_error=trained[0] if trained else None,
        ignored_values=tuple(ignored),
    )
    decks = practice_decks(rules)
    if not (answers and all(deck in answered.estimates for deck in decks)):
        return without_errors
    values = [answers.deck_value(deck) for deck in decks]
    rows = [features.get(deck, ()) for deck in decks]
    are_whole = set(map(len, rows)) == {len(sample)} and 0 < len(sample) < _MOST_FEATURES
    return replace(
        without_errors,
        error=rms_error([answered.estimates[deck] for deck in decks], values),
        error_of_zeros=rms_error([0] * len(decks), values),
        least_error=least_error(rows, values) if are_whole else None,
        least_error_of_counts=least_error([(1, *deck[1:]) for deck in decks], values),
    )


def is_the_same_feature(own: float, trained: float) -> bool:
    return isclose(own, trained, rel_tol=1e-4, abs_tol=1e-6)  # Each is written with six digits.


def has_other_features(learning: Learning) -> bool:
    """Tell whether the player's features differ from those that its weights were trained for."""
    if not learning.trained_features:
        return False
    if len(learning.features) != len(learning.trained_features):
        return True
    return not all(map(is_the_same_feature, learning.features, learning.trained_features))


def has_weak_features(learning: Learning) -> bool:
    """Tell whether its features are far worse than the handout's, or worse and blind to a value."""
    factor = 1 if learning.ignored_values else _FAR_WORSE
    return _is_worse(learning.least_error, learning.least_error_of_counts, factor)


def is_poorly_trained(learning: Learning) -> bool:
    return _is_worse(learning.error, learning.least_error, _FAR_WORSE)


def _is_worse(error: float | None, other: float | None, factor: float) -> bool:
    return error is not None and other is not None and error > factor * other + TOLERANCE


def has_a_wrong_error(learning: Learning) -> bool:
    """Tell whether its estimates are worse than training left them, or no better than zeros."""
    if learning.error is None or learning.error_of_zeros is None:
        return False
    if learning.trained_error is None:
        return learning.error >= learning.error_of_zeros
    return learning.error > learning.trained_error + TOLERANCE


def questions_about_moves(record: Record, answers: Answers) -> list[Ask]:
    """Ask for the learned numbers behind some moves of a run.

    The costliest moves show whether the player follows those numbers. Its unusual moves and its
    ordinary ones tell one mistaken comparison from another. Its moves with the last cards show
    whether it uses a learned number where it has an exact one.
    """
    moves = [made for game in record.deal_again() for made in game.decisions]
    searched = [(at, move) for at, move in moves if is_for_the_learned_search(at)]
    unlike_step_3b = ((at, move) for at, move in searched if (gain(at) > 0) != (move == HIT))
    last = [(at, move) for at, move in moves if is_for_step_5a(at)]
    chosen = list(islice(unlike_step_3b, _MOVES_OF_A_KIND))
    for some in searched, last:
        chosen += nlargest(_MOVES_OF_A_KIND, some, key=lambda made: answers.cost(*made))
        chosen += some[:_MOVES_OF_A_KIND]
    positions = dict.fromkeys(at for at, _ in chosen)
    estimates = [Ask("estimate", (), at.left) for at in positions]
    return [*estimates, *(question_about("learned", at) for at in positions)]


def learned_searches(answered: Answered, rules: Rules) -> dict[tuple[object, ...], float]:
    """Give the player's learned search for each position, less its hand, that it was asked for."""
    numbers = {
        rules.position(asked.hand, asked.left)[1:]: number_in(said[0].working.get("learned", ""))
        for asked, said in answered.said["learned"].items()
    }
    return {position: number for position, number in numbers.items() if isfinite(number)}


def own_choices(moves: list[Made], answered: Answered, answers: Answers | None) -> list[Choice]:
    """Set each of the moves that were asked about beside the player's own numbers for it."""
    if not (moves and answers):
        return []
    searches = learned_searches(answered, moves[0].position.rules)
    return [
        Choice(made, searches[made.position[1:]], answered.estimates[made.position.left], answers)
        for made in moves
        if made.position.left in answered.estimates
    ]


def is_for_step_5a(at: Position) -> bool:
    return sum(at.left) <= few_cards(at.rules)


def is_for_the_learned_search(at: Position) -> bool:
    """Leave out the moves that the handout lets a player make without it."""
    may_be_solved = sum(at.left) <= few_cards(at.rules) + _MORE_CARDS_SOLVED
    return not (may_be_solved or is_hit_by_steps_1_and_2(at))
