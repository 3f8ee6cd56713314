"""The step check in words: which steps hold, the move that shows one does not, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from dealer.check.findings import Cause, Check, Evidence
from dealer.lab.steps import hard_limit, soft_limit
from dealer.reports import words, working
from dealer.reports.working import PARTS, function
from dealer.score.result import Result
from dealer.table import LAB_GAMES
from protocol.rules import HIT, LAB_RULES, Rules
from protocol.text import count

_DEMANDS = {
    "1": "hits {hard} or less; stands on a hard hand that could bust, unless a later step hits it",
    "2": "also hits soft {soft} or less, and stands on {target}",
    "3a": "also hits every hard hand that no card left can bust",
    "3b": "hits if, and only if, one more card pays more on average than standing",
    "4": "hits if, and only if, that pays more with the best play for the rest of the hand",
}
_BEYOND = {
    "search": "where it differs, a deeper search of the hand agrees with it",
    "optimal": "some of its moves differ, and its skill is at least that of the last step on the"
    " same shuffles",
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
_STATES = {"right": "right", "wrong": "WRONG", "not_reported": "not reported"}
_LATE_IN_THE_DECK = 20


class Explanation(NamedTuple):
    """All that is said of a check, for the text and the page to lay out."""

    steps: Sequence[tuple[str, str, str]]
    """Each step, its state, and what it asks."""
    working: Sequence[tuple[str, str, str]]
    """Each part, its state, and the functions that it comes from."""
    finding: list[str]
    """The first thing that is wrong, as lines that keep their columns."""
    conclusions: list[str]


def explained(
    check: Check, result: Result, show: words.ShowCommand | None, *, always_working: bool = False
) -> Explanation:
    """Put a run's check into words. The working is left out if none was reported."""
    rules, is_finished = result.rules, result.status == "ok"
    limits = {"hard": hard_limit(rules), "soft": soft_limit(rules), "target": rules.target}
    # Only the step that the student is working on fails, since it replaces the earlier ones.
    states = {check.evidence.step: "FAILS"} if check.evidence else {}
    states |= dict.fromkeys(check.held, "holds")
    steps = [(step, states.get(step, "-"), _DEMANDS[step].format(**limits)) for step in check.asked]

    parts = []
    if _was_reported(check) or (always_working and is_finished):
        for part, verdict in check.working.items():
            names = ", ".join(function(name, result) for name in PARTS[part].functions)
            parts.append(
                (part, "not written" if part in check.unwritten else _STATES[verdict], names)
            )
    finding = _finding(check, result, show)
    return Explanation(steps if is_finished else [], parts, finding, _conclusions(check, result))


def in_brief(check: Check) -> str:
    """Sum a check up for one cell of a table."""
    reached = f"step {check.held[-1]}" if check.held else "no step"
    if check.beyond:
        return f"beyond {reached}"
    return f"{reached} ({check.likely_cause.replace('_', ' ')})" if check.likely_cause else reached


def _was_reported(check: Check) -> bool:
    return bool(check.unwritten) or any(each != "not_reported" for each in check.working.values())


def _finding(check: Check, result: Result, show: words.ShowCommand | None) -> list[str]:
    """Show the first wrong number or count, and only if there is none, a wrong move."""
    if wrong := check.wrong_number:
        return working.wrong_number(wrong, result) + words.to_see(wrong.game, show)
    if check.first_wrong == "left" and check.counts:
        return working.miscount(check.counts, result) + words.to_see(check.counts.game, show)
    if case := check.simplest or check.last_cards:
        return _wrong_move(case, check, result) + words.to_see(case.game, show)
    return []


def _conclusions(check: Check, result: Result) -> list[str]:
    said = []
    if check.beyond and not check.first_wrong:
        said.append(f"It has gone beyond the handout: {_BEYOND[check.beyond]}.")
    if check.held_by_answers:
        name = "search_after_hit" if check.held[-1] == "4" else "mean_after_hit"
        said.append(
            f"Step {check.held[-1]} holds because {function(name, result)} answers every"
            " question rightly, although its moves score less than that step's."
        )
    if "3b" in check.held and result.games < LAB_GAMES and not check.first_wrong:
        said.append(
            f"This was a short run. Some bugs show only once in 500 games, so play {LAB_GAMES:,}"
            " to be sure."
        )
    if check.likely_cause:
        lesson = _LESSONS[check.likely_cause].format(now=result.rules, lab=LAB_RULES)
        said.append(f"Likely cause: {lesson}")
    if "left" in check.unwritten and check.evidence and check.evidence.step >= "3a":
        said.append(
            "Its counts never change, so it is not tracking the cards yet. For step 3, take each"
            f" card that is dealt off `left`, in {function('track_values', result)}."
        )
    if check.first_wrong == "move" and check.evidence and _was_reported(check):
        said.append(_where_to_look(check.evidence.step, check, result))
    return said


def _where_to_look(step: str, check: Check, result: Result) -> str:
    """Say which functions a failing step lacks, or else that the decision itself is wrong."""
    decides = function("should_hit", result)
    missing = [
        function(PARTS[part].functions[0], result)
        for part, verdict in check.working.items()
        if verdict == "not_reported" and PARTS[part].step <= step
    ]
    if not missing:
        return f"Every number that it reported is right, so look at how it decides, in {decides}."
    state = "not written" if check.unwritten else "not reported"
    verb, them = ("are", "them") if missing[1:] else ("is", "it")
    needs = f"Step {step} needs {' and '.join(missing)}, which {verb} {state}."
    return f"{needs} Write {them}, and use {them} in {decides}."


def _wrong_move(case: Evidence, check: Check, result: Result) -> list[str]:
    moves, which = count(case.times, "move"), "simplest"
    if case is check.last_cards:
        which = "costliest"
        fails = (
            f"{function('deck_value', result)} is right, but with {case.most_left} cards left or"
            f" fewer, perfect play would not make {moves} of this run."
        )
    elif case.step in check.held:
        fails = f"Neither step {case.step} nor perfect play would make {moves} of this run."
    else:
        fails = f"Step {case.step} fails in {moves}."
    lines = words.wrapped(f"{fails} The {which} is in game {case.game}.")
    lines.append(
        f"  With {words.held(case)} the move was {case.move}, and it should be {case.expected}."
    )
    plans = check.working.get("deck") == "right"
    lines += _with_the_deck(case, result) if plans else _within_the_hand(case, result.rules)
    if case is check.simplest and case.times > 1 and case.most_left <= _LATE_IN_THE_DECK:
        lines.append(f"  Each of the wrong moves came with {case.most_left} cards left, or fewer.")
    return lines


def _within_the_hand(case: Evidence, rules: Rules) -> list[str]:
    lines = words.sentence(_reason(case, rules)) + working.mean_worked_out(case, rules)
    if case.hit_worth is not None:
        lines.append(f"  With the best play after that card, a hit pays {case.hit_worth:.2f}.")
    than = "more" if case.expected == HIT else "less"
    return [*lines, f"  That is {than} than the {case.reward_for_standing} for standing."]


def _with_the_deck(case: Evidence, result: Result) -> list[str]:
    return [
        f"  The cards left were {words.each_card(case.left)}.",
        *words.worths(*case.worths),
        *words.sentence(
            f"In {function('should_hit', result)}, count the value of the deck that is"
            " left, both for standing and at the end of every line that a hit can take. Charge"
            " AVERAGE to both moves or to neither."
        ),
    ]


def _reason(case: Evidence, rules: Rules) -> str:
    """Say why the earliest step that covers a move asks for the other one, if a rule does."""
    room = rules.target - case.total
    can_bust = not case.soft and any(case.left[room + 1 :])
    if case.expected != HIT and not room:
        return f"No sum pays more than {rules.target}."
    if case.expected != HIT:
        return "A card that is left could bust it." if can_bust else ""
    if case.total <= hard_limit(rules):
        return f"No card can bust a sum of {hard_limit(rules)} or less."
    if case.soft and case.total <= soft_limit(rules):
        return "One more card cannot bust a soft hand, as the ace can go back to 1."
    if case.soft:
        return "From step 3b on, the mean decides for soft hands too, in place of step 2's rule."
    return "" if can_bust else f"No card left is above {room}, so none can bust it."
