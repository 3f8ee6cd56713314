"""A run's check in words: its tables, the first thing that is wrong, and what follows from that."""

from collections.abc import Sequence
from typing import NamedTuple

from dealer.check.estimates import is_poorly_trained
from dealer.check.findings import Cause, Check, Gap, State
from dealer.lab.questions import few_cards
from dealer.lab.steps import PLANNING_STEPS, hard_limit, soft_limit
from dealer.reports import words
from dealer.reports.words import Finding
from dealer.reports.wrong_moves import wrong_move
from dealer.reports.wrong_parts import function, wrong_part
from dealer.score.result import Result
from protocol.parts import PARTS
from protocol.rules import LAB_RULES
from protocol.text import count

_DEMANDS = {
    "1": "hits {hard} or less; stands on a hard hand that could bust, unless a later step hits it",
    "2": "also hits soft {soft} or less, and stands on {target}",
    "3a": "also hits every hard hand that no card left can bust",
    "3b": "hits if, and only if, one more card pays more on average than standing",
    "4": "hits if, and only if, that pays more with the best play for the rest of the hand",
    "5a": "plays perfectly with {few} cards left or fewer",
    "5b": "plays perfectly with more cards than that",
    "5c": "with many cards left, follows its own learned search",
}
_STATES: dict[State, str] = {
    "holds": "holds",
    "outscores": "outscores",
    "fails": "FAILS",
    "unjudged": "not judged",
    "open": "-",
}
_VERDICTS = {"right": "right", "wrong": "WRONG", "not_reported": "not reported"}
_BEYOND = {
    "search": "where it differs, a deeper search of the hand agrees with it",
    "optimal": "where it differs, perfect play agrees with it",
}
_LESSONS: dict[Cause, str] = {
    "no_reset": "the counts are not reset at a shuffle. When the dealer says `shuffle`, all 52"
    " cards are back, so every count, and any count of all the cards, must start again.",
    "bust_untracked": "the card that busts a hand is not counted. No question follows that card,"
    " but it has left the deck, so count each card when it is dealt, not when you are asked.",
    "counted_twice": "some cards are taken off the counts more than once. Take each card off once,"
    " when it is dealt; the cards in the hand have then been counted already.",
    "wrong_deck": "the counts start from the wrong deck. It has four each of ace to nine, and"
    " sixteen cards worth ten (10, J, Q and K), which makes 52.",
    "ace": "the ace is added up wrongly. Count every ace as 1, then add 10 if the hand has one and"
    " the sum stays at or below {now.target}. Do that afresh for every hand, also one that you only"
    " imagine with one more card.",
    "integer_division": "a division drops its fraction, so a mean of 14.6 does not beat standing on"
    " 14. Divide as doubles in Java, or with / and not // in Python.",
    "other_rules": "it plays by the original lab's numbers (target {lab.target}, which pays"
    " {lab.exactly}, and {lab.bust} for a bust). This term the target is {now.target}, it pays"
    " {now.exactly}, and a bust pays {now.bust}.",
}


class Explanation(NamedTuple):
    """All that is said of a check, for the text and the page to lay out."""

    steps: Sequence[tuple[str, str, str]]
    """Each step, its state, and what it asks."""
    working: Sequence[tuple[str, str, str]]
    """Each part, its state, and the functions that it comes from."""
    finding: Finding
    """The first thing that is wrong."""
    conclusions: list[str]
    gap: Sequence[Sequence[str]]
    """Where the gap to perfect play lies, as a row of headings and a row for each band."""


def explained(
    check: Check, result: Result, show: words.ShowCommand | None, *, always_working: bool = False
) -> Explanation:
    """Put a run's check into words. The working is left out if none was reported."""
    is_finished = result.status == "ok"
    has_working = _was_reported(check) or (always_working and is_finished)
    return Explanation(
        steps=_steps(check, result) if is_finished else [],
        working=_working(check, result) if has_working else [],
        finding=finding(check, result, show),
        conclusions=[
            *_on_the_steps(check, result),
            *_on_the_bug(check, result),
            *_on_step_5(check),
        ],
        gap=_gap(check.gap, result) if check.gap else [],
    )


def finding(check: Check, result: Result, show: words.ShowCommand | None) -> Finding:
    """Show the first wrong part of the working, and only if there is none, a wrong move."""
    found = wrong_part(check, result, show)
    if not found and check.simplest:
        found = wrong_move(check.simplest, check, result) + words.to_see(check.simplest.game, show)
    return [each for each in found if each]


def in_brief(check: Check) -> str:
    """Sum a check up for one cell of a table."""
    required = [step for step in check.reached if step not in PLANNING_STEPS]
    planning = [step for step in check.reached if step in PLANNING_STEPS]
    if not required:
        reached = "no step"
    elif check.beyond:
        reached = f"beyond step {required[-1]}"
    elif planning and required[-1] == "4":
        reached = f"step {', '.join(planning)}"
    elif check.states[required[-1]] == "outscores":
        reached = f"outscores step {required[-1]}"
    else:
        reached = f"step {required[-1]}"
    if check.kept_by_answers:
        return f"{reached} (keeps the mark of step {check.kept_by_answers})"
    return f"{reached} ({check.likely_cause.replace('_', ' ')})" if check.likely_cause else reached


def _steps(check: Check, result: Result) -> list[tuple[str, str, str]]:
    rules = result.rules
    numbers = {
        "hard": hard_limit(rules),
        "soft": soft_limit(rules),
        "target": rules.target,
        "few": few_cards(rules),
    }
    return [
        (step, _STATES[state], _DEMANDS[step].format(**numbers))
        for step, state in check.states.items()
    ]


def _working(check: Check, result: Result) -> list[tuple[str, str, str]]:
    return [
        (
            part,
            "not written" if part in check.unwritten else _VERDICTS[verdict],
            ", ".join(function(name, result) for name in PARTS[part].functions),
        )
        for part, verdict in check.working.items()
    ]


def _was_reported(check: Check) -> bool:
    return bool(check.unwritten) or any(each != "not_reported" for each in check.working.values())


def _on_the_steps(check: Check, result: Result) -> list[str]:
    said = []
    if outscored := check.outscored:
        said.append(
            f"It outscores {words.steps(outscored)}: some of its moves differ, but its skill is at"
            f" least that of step {outscored[-1]} on the same shuffles."
        )
    elif check.beyond and not check.first_wrong:
        said.append(f"It has gone beyond the handout: {_BEYOND[check.beyond]}.")
    if check.unjudged:
        said.append(
            f"{count(check.unjudged, 'move')} of this run differ from step 3b's. On these cards the"
            " kit cannot say whether they are better or worse."
        )
    if "3b" in check.reached and check.more_games and not check.first_wrong:
        said.append(
            "This was a short run. Some bugs show only once in 500 games, so play"
            f" {check.more_games:,} to be sure."
        )
    return said


def _on_the_bug(check: Check, result: Result) -> list[str]:
    said = []
    if check.likely_cause:
        lesson = _LESSONS[check.likely_cause].format(now=result.rules, lab=LAB_RULES)
        said.append(f"Likely cause: {lesson}")
    if "left" in check.unwritten and check.evidence and check.evidence.step >= "3a":
        said.append(
            "Its counts never change, so it is not tracking the cards yet. For step 3, take each"
            f" card that is dealt off `left`, in {function('track_values', result)}."
        )
    shown = check.simplest if check.first_wrong == "move" else None
    if shown and shown.step not in PLANNING_STEPS and _was_reported(check):
        said.append(_where_to_look(shown.step, check, result))
    return said


def _where_to_look(step: str, check: Check, result: Result) -> str:
    """Say which functions a failing step lacks, or else that the decision itself is wrong."""
    decides = function("should_hit", result)
    missing = [
        function(PARTS[part].functions[0], result)
        for part, verdict in check.working.items()
        if verdict == "not_reported" and PARTS[part].step <= step
    ]
    if missing:
        state = "not written" if check.unwritten else "not reported"
        verb = "are" if missing[1:] else "is"
        them = "them" if missing[1:] else "it"
        needs = f"Step {step} needs {' and '.join(missing)}, which {verb} {state}."
        return f"{needs} Write {them}, and use {them} in {decides}."
    if check.states.get("5c") == "holds" and check.learning and is_poorly_trained(check.learning):
        return "It follows its own learned search, so look first at how well it has learned."
    said = f"Every number that it reported is right, so look at how it decides, in {decides}."
    if step == "4" and check.plays_exactly == "3b":
        return f"{said} All its moves are step 3b's, so the search never changes one."
    return said


def _on_step_5(check: Check) -> list[str]:
    said = []
    learning = check.learning
    is_sound = check.working.get("features") == check.working.get("estimate") == "right"
    if learning and learning.error is not None and is_sound:
        trained = learning.trained_error
        reached = "" if trained is None else f", and training reached {trained:.2f}"
        said.append(
            f"Its learned value's error on the practice decks is {learning.error:.2f}{reached}."
        )
        if is_poorly_trained(learning):
            said[-1] += (
                f" Its features allow {learning.least_error:.2f}, so look at HANDS and STEP_SIZE in"
                " learn.py."
            )
    if check.gap and check.gap.next_game and "5a" in check.reached:
        cards = check.gap.perfect_up_to
        said.append(
            f"Its moves are perfect with up to {cards} cards left. With {cards + 1}, the first"
            f" costly one is in game {check.gap.next_game}."
        )
    return said


def _gap(gap: Gap, result: Result) -> list[list[str]]:
    """Share out the grade points that perfect play would add, by what each band's moves cost."""
    cost = sum(band.cost for band in gap.bands)
    if not cost:
        return []
    scheme = result.scheme
    points = scheme.grade(gap.optimum) - scheme.grade(gap.optimum - cost)
    rows = [["Cards left", "Grade points", "Cost a game", "Step 4 would cost"]]
    for band in gap.bands:
        share = f"{points * band.cost / cost:.2f}" if scheme.scale else "-"
        costs = f"{band.cost:.4f}", f"{band.cost_of_step_4:.4f}"
        rows.append([f"{band.fewest} to {band.most}", share, *costs])
    return rows
