"""The first wrong part of a player's working in words, with the right working beside it."""

import re
from operator import mul

from dealer.check.estimates import has_other_features, is_the_same_feature
from dealer.check.findings import Case, Check, Counts, Formula, Learning, WrongNumber
from dealer.check.fitting import CARDS_LEFT
from dealer.check.numbers import agrees
from dealer.lab.questions import SAMPLE_DECK
from dealer.reports import trees, words
from dealer.reports.words import Finding
from dealer.score.result import Result
from protocol.cards import RANKS, sum_of
from protocol.parts import PARTS
from protocol.rules import Rules
from protocol.text import count, table

_EVENTS = {
    "start": "The run had just begun, and the first card was {card}.",
    "shuffle": "The deck had just been shuffled, and the first card was {card}.",
    "bust": "The hand before ({last}) had just bust, and this one began with {card}.",
    "new_hand": "The hand before ({last}) had just ended, and this one began with {card}.",
    "card": "The hand ({hand}) had just drawn {card}.",
}
_RAISED = re.compile(r"\b([A-Z]\w*(?:Error|Exception))( in line [0-9]+)?$")
_ENDLESS = (
    " It calls itself without end: a call must be given fewer cards than its caller had, or come"
    " to a bust or a shuffle."
)
_ABOUT_ERRORS = {"RecursionError": _ENDLESS, "StackOverflowError": _ENDLESS}
_STORED_RESULTS = (
    "If you store results, two things must be true. What is stored is the very number that is"
    " returned. And two positions share a key only if they have the same count of each value, the"
    " same sum and the same softness. A key that packs these into one number needs room for each"
    " count from 0 to 4, and to 16 for tens, and must not overflow a Java int."
)
_FEATURES_SHOWN = 12


def function(name: str, result: Result) -> str:
    """Name a starter's function in the player's language, if its file shows that."""
    in_java = re.sub("_(.)", lambda found: found[1].upper(), name)
    if result.player.endswith(".py") or in_java == name:
        return name
    return in_java if result.player.endswith(".java") else f"{name} (in Java, {in_java})"


def wrong_part(check: Check, result: Result, show: words.ShowCommand | None) -> Finding:
    """Explain the first wrong part of the working. The finding is empty if there is none."""
    learning = check.learning
    if wrong := check.wrong_number:
        lacks_training = learning and learning.trained_error is None
        if wrong.part == "estimate" and lacks_training and _RAISED.search(wrong.reported):
            return _untrained(wrong, result)
        return _wrong_number(wrong, result) + words.to_see(wrong.game, show)
    if check.first_wrong == "left" and check.counts:
        return _miscount(check.counts, result) + words.to_see(check.counts.game, show)
    if check.first_wrong == "features" and learning:
        is_a_bad_copy = has_other_features(learning)
        return _other_features(learning, result) if is_a_bad_copy else _weak(learning, result)
    if check.first_wrong == "estimate" and learning:
        return _wrong_error(learning, result)
    return []


def mean_worked_out(case: Case, rules: Rules, formula: Formula | None = None) -> Finding:
    """Lay out the mean after one more card, beside the player's own formula if that is known."""
    left = case.left[1:]
    sums = [total for total, _ in rules.after_draw[case.total, case.soft][1:]]
    rewards = tuple(map(rules.reward, sums))
    rows = {"Next card": RANKS[:10], "Cards left": left, "New sum": sums, "Reward": rewards}
    paid = sum(map(mul, left, rewards))
    cards = sum(left)
    return [
        words.columns(rows, ("Its reward", formula.rewards) if formula else None),
        f"Cards left times reward adds up to {paid}, so one more card pays {paid} / {cards}"
        f" = {paid / cards:.2f}.",
        _formula(formula, rewards) if formula else "",
    ]


def _miscount(counts: Counts, result: Result) -> Finding:
    hand = words.ranks(counts.hand)
    if counts.game:
        heading = f"The counts first go wrong in game {counts.game}."
        last = words.ranks(counts.last_hand)
        event = _EVENTS[counts.after or "card"]
        event = event.format(card=counts.hand[-1].rank, hand=hand, last=last)
    else:
        heading = "The counts are wrong in a question."
        event = f"The deck was shuffled, and cards were dealt until the hand was {hand}."
    return [
        heading,
        event,
        words.counts_table(counts.left, counts.told),
        f"Open {function('track_values', result)}, and all else that changes `left`.",
    ]


def _wrong_number(wrong: WrongNumber, result: Result) -> Finding:
    """Say what was asked, what the player said, what is wrong with that, and what to open."""
    noun = PARTS[wrong.part].noun
    asked = _question(wrong)
    said = words.reported(wrong.reported, wrong.reported_soft)
    right = _right(wrong)
    finding: Finding
    if wrong.failure:
        finding = [
            f"The {noun} gave no answer to a question.",
            f"With {asked}, it should be {right}. Instead, {wrong.failure}.",
        ]
    elif wrong.left_after:
        finding = [
            f"Working out the {noun} changes the counts.",
            f"With {asked}, it answered {said}, and left the counts like this.",
            words.counts_table(wrong.left, wrong.left_after),
            _failure_behind(wrong.reported)
            or "Put back each card that you take out, on every way out of the loop, or work on a"
            " copy of the counts.",
        ]
    elif wrong.hand_after is not None:
        held = " ".join(map(str, wrong.hand_after)) or "no cards"
        finding = [
            f"Working out the {noun} changes the hand.",
            f"With {asked}, it answered {said}, and left the hand's values as {held}.",
            _failure_behind(wrong.reported)
            or "Take off each card that you add, and no other, or work on a copy of the hand.",
        ]
    elif wrong.other_answer:
        finding = [
            f"The {noun} gives two answers to the same question.",
            f"With {asked}, it answered {said} at one time and {words.reported(wrong.other_answer)}"
            f" at another. It should be {right}. So it remembers something from earlier calls.",
            f"Its numbers are what comes out if {wrong.pattern}."
            if wrong.pattern
            else _STORED_RESULTS,
        ]
    elif wrong.game:
        finding = [
            f"The {noun} is wrong in {count(wrong.times, 'report')}. The simplest is in game"
            f" {wrong.game}.",
            f"With {_held_in_a_game(wrong)} it reported {said}, and it should be {right}.",
            *_right_working(wrong, result.rules),
        ]
    else:
        finding = [
            f"The {noun} is wrong in {count(wrong.times, 'question')}. This is the simplest.",
            f"With {asked}, it answered {said}, and it should be {right}.",
            *_right_working(wrong, result.rules),
        ]
    return [*finding, f"Open {_functions_to_open(wrong, result)}."]


def _functions_to_open(wrong: WrongNumber, result: Result) -> str:
    part = PARTS[wrong.part]
    names = [function(name, result) for name in part.functions]
    if wrong.part == "estimate" and wrong.right is None:  # `learned_value` is written for them.
        return f"{function('features', result)}, and {names[0]} if you have changed it"
    if part.is_recursive:
        return f"{names[0]}, and any helper that it calls"
    if wrong.failure:  # Nothing shows which of a part's functions it was in.
        return " and ".join(names)
    # After a right sum, it is the word from `is_soft` that is wrong.
    return names[-1] if agrees(wrong.reported.partition(" ")[0], wrong.total) else names[0]


def _question(wrong: WrongNumber) -> str:
    hand = f"the hand {words.ranks(wrong.hand)}"
    deck = f"the cards {words.each_card(wrong.left)} left"
    if not PARTS[wrong.part].is_of_a_hand:
        return deck
    simple = {"sum": hand, "pays": f"{hand} (sum {wrong.total})"}
    return simple.get(wrong.part, f"the hand {words.held(wrong)} and {deck}")


def _held_in_a_game(wrong: WrongNumber) -> str:
    if wrong.part == "deck":
        return _question(wrong)
    return words.ranks(wrong.hand) if wrong.part == "sum" else words.held(wrong)


def _right(wrong: WrongNumber) -> str:
    if wrong.right is None:
        return "a list of numbers" if wrong.part == "features" else "a number"
    return words.right_number(wrong.right, None if wrong.reported_soft is None else wrong.soft)


def _failure_behind(reported: str) -> str:
    """Say what a report means that is no number, if it is one that the starters give."""
    if raised := _RAISED.search(reported):
        about = _ABOUT_ERRORS.get(raised[1], "")
        return f"That means that a function failed with {raised[0]}.{about}"
    if reported in ("None", "null"):
        return "That means that the function ended without returning a number."
    return ""


def _right_working(wrong: WrongNumber, rules: Rules) -> Finding:
    failure = _failure_behind(wrong.reported)
    if wrong.part == "mean":
        return [failure, *mean_worked_out(wrong, rules, wrong.formula), wrong.pattern or ""]
    if wrong.part == "estimate" and wrong.right == 0:
        return [failure, f"These cards sum to {sum_of(wrong.left)}, so they are shuffled."]
    if not PARTS[wrong.part].is_recursive:
        return [failure]
    if not wrong.game:
        return [failure, *trees.worked_out(wrong, rules)]
    return [
        failure,
        words.counts_table(wrong.left),
        "No small case that it was asked about shows this.",
        _STORED_RESULTS,
    ]


def _formula(formula: Formula, rewards: tuple[int, ...]) -> str:
    said = ["All its means for this hand fit the row `Its reward`."]
    pairs = zip(RANKS, formula.rewards, rewards, strict=False)
    if missing := [rank for rank, own, right in pairs if right and not own]:
        said.append(f"It counts nothing for drawing {', '.join(missing)}.")
    if formula.fixed == 1:
        said.append(f"It does not divide by {CARDS_LEFT}.")
    elif formula.fixed:
        said.append(f"It always divides by {formula.fixed}, and not by {CARDS_LEFT}.")
    elif formula.divisor != CARDS_LEFT:
        said.append(f"It divides by {formula.divisor}.")
    return " ".join(said)


def _train_again(result: Result) -> str:
    player = "Player.java" if result.player.endswith(".java") else "my_player.py"
    return f"`python learn.py {player}`"


def _untrained(wrong: WrongNumber, result: Result) -> Finding:
    return [
        "The learned value fails, and learn.py has saved nothing in this player.",
        f"With {_question(wrong)}, it answered {words.reported(wrong.reported)}.",
        f"Run {_train_again(result)}, which trains the weights and saves them in WEIGHTS.",
    ]


def _other_features(learning: Learning, result: Result) -> Finding:
    own = learning.features
    trained = learning.trained_features
    rows = []
    for index in range(max(len(own), len(trained))):
        pair = [*trained[index : index + 1], *own[index : index + 1]]
        if len(pair) < 2 or not is_the_same_feature(*pair):
            rows.append([index, _feature(trained, index), _feature(own, index)])
    lengths = f" It gives {len(own)} numbers, and learn.py gave {len(trained)}."
    is_whole = all(each.is_integer() for each in own) and len(own) == len(trained)
    return [
        "The features are not those that the weights were trained for.",
        f"For the counts {list(SAMPLE_DECK)}, these differ."
        + (lengths if len(own) != len(trained) else ""),
        table(
            [["Index", "In learn.py", "In the player"], *rows[:_FEATURES_SHOWN]], (0, 1, 2), "    "
        ),
        "All of the player's are whole numbers, as when a division drops its fraction."
        if is_whole and not all(each.is_integer() for each in trained)
        else "",
        _errors(learning),
        f"Open {function('features', result)}, and make it the same as in learn.py. If the change"
        f" was meant, make it there too, and run {_train_again(result)} again.",
    ]


def _weak(learning: Learning, result: Result) -> Finding:
    ignored = " or ".join(RANKS[value - 1] for value in learning.ignored_values)
    return [
        "The features describe a deck worse than the handout's eleven do.",
        f"The least error that any weights reach with them is {learning.least_error:.2f}. With the"
        f" handout's it is {learning.least_error_of_counts:.2f}.",
        f"No feature changes with the count of {ignored}." if ignored else "",
        f"Open {function('features', result)}, in learn.py and in the player, and then run"
        f" {_train_again(result)} again.",
    ]


def _feature(features: tuple[float, ...], index: int) -> str:
    return f"{features[index]:.4g}" if index < len(features) else "none"


def _wrong_error(learning: Learning, result: Result) -> Finding:
    if learning.trained_error is None:
        return [
            "The learned value is no better than calling every deck 0.",
            _errors(learning),
            f"Run {_train_again(result)}, which trains the weights and saves them in WEIGHTS.",
        ]
    return [
        "The learned value is worse than training left it.",
        _errors(learning),
        f"Its features are those of learn.py for the counts {list(SAMPLE_DECK)}. So they differ for"
        f" other decks, or WEIGHTS or {function('learned_value', result)} has been changed.",
        f"Run {_train_again(result)} again. If this stays, compare {function('features', result)}"
        f" with learn.py's, and {function('learned_value', result)} with the starter's.",
    ]


def _errors(learning: Learning) -> str:
    if learning.error is None:
        return ""
    trained = learning.trained_error
    reached = "" if trained is None else f", where training reached {trained:.2f}"
    return (
        f"Its error on the practice decks is {learning.error:.2f}{reached}. Calling every deck 0"
        f" gives {learning.error_of_zeros:.2f}."
    )
