"""The step check in words: which steps hold, the move that shows one does not, and why."""

from __future__ import annotations

from textwrap import fill, wrap
from typing import TYPE_CHECKING

from dealer.lab.steps import Step, hard_limit, soft_limit
from dealer.reports import words, working
from dealer.score.result import Result
from dealer.table import LAB_GAMES
from protocol.rules import HIT, LAB_RULES, Rules
from protocol.text import count, table

if TYPE_CHECKING:
    from dealer.check.findings import Cause, Check, Evidence

_BEYOND = {
    "search": "It has gone beyond the handout: where it differs, a deeper search of the hand"
    " agrees with it.",
    "optimal": "It has gone beyond the handout: some of its moves differ, and its skill is at least"
    " that of the last step on the same shuffles.",
}
_LATE_IN_THE_DECK = 20


def demands(rules: Rules) -> dict[Step, str]:
    return {
        "1": f"hits {hard_limit(rules)} or less; stands on a hard hand that could bust, unless a"
        " later step hits it",
        "2": f"also hits soft {soft_limit(rules)} or less, and stands on {rules.target}",
        "3a": "also hits every hard hand that no card left can bust",
        "3b": "hits if, and only if, one more card pays more on average than standing",
        "4": "hits if, and only if, that pays more with the best play for the rest of the hand",
    }


def states(check: Check) -> dict[Step, str]:
    """Only the step that the student is working on fails, since it replaces the earlier ones."""
    failed = check.evidence.step if check.evidence else None
    return {
        step: "holds" if step in check.held else "FAILS" if step == failed else "-"
        for step in check.asked
    }


def in_brief(check: Check) -> str:
    """For one cell of a table."""
    reached = f"step {check.held[-1]}" if check.held else "no step"
    if check.beyond:
        return f"beyond {reached}"
    return f"{reached} ({check.likely_cause.replace('_', ' ')})" if check.likely_cause else reached


def section(
    result: Result, show: words.ShowCommand | None = None, *, always_working: bool = False
) -> list[str]:
    """The steps, the working if any was reported, and below them what was found."""
    if not (check := result.check):
        return []
    parts, demand = [], demands(result.rules)
    if result.status == "ok":
        rows = ((step, state, demand[step]) for step, state in states(check).items())
        parts.append(["Steps", *table(rows, indent="  ")])
    if working.was_reported(check) or (always_working and result.status == "ok"):
        parts.append(["Working", *table(working.rows(result), indent="  ")])
    parts += findings(result, show)
    parts += [[fill(said, words.WIDTH)] for said in conclusions(result)]
    return words.paragraphs(*parts)


def conclusions(result: Result) -> list[str]:
    """Sentences that sum up the check."""
    check = result.check
    if not check:
        return []
    said = [_BEYOND[check.beyond]] if check.beyond and not check.first_wrong else []
    if check.held_by_answers:
        name = "search_after_hit" if check.held[-1] == "4" else "mean_after_hit"
        said.append(
            f"Step {check.held[-1]} holds because {working.function(name, result)} answers every"
            " question rightly, although its moves score less than that step's."
        )
    if "3b" in check.held and result.games < LAB_GAMES and not check.first_wrong:
        said.append(
            f"This was a short run. Some bugs show only once in 500 games, so play {LAB_GAMES:,}"
            " to be sure."
        )
    if check.likely_cause:
        said.append(f"Likely cause: {lesson(check.likely_cause, result.rules)}")
    if "left" in check.unwritten and check.evidence and check.evidence.step >= "3a":
        said.append(
            "Its counts never change, so it is not tracking the cards yet. For step 3, take each"
            f" card that is dealt off `left`, in {working.function('track_values', result)}."
        )
    if check.first_wrong == "move" and working.was_reported(check):
        said.append(working.where_the_move_goes_wrong(result))
    return said


def findings(result: Result, show: words.ShowCommand | None) -> list[list[str]]:
    """The first part that is wrong, as lines that keep their columns.

    A wrong move is shown only if no reported number explains it.
    """
    check = result.check
    if not check:
        return []
    if wrong := working.explained(result, show):
        return [wrong]
    if case := check.simplest:
        return [_wrong_move(case, result) + words.to_see(case.game, show)]
    if case := check.last_cards:
        return [_unplanned_move(case, result) + words.to_see(case.game, show)]
    return []


def lesson(cause: Cause, rules: Rules) -> str:
    target = rules.target
    match cause:
        case "no_reset":
            return (
                "the counts are not reset at a shuffle. When the dealer says `shuffle`, all 52"
                " cards are back, so every count, and any count of all the cards, must start again."
            )
        case "bust_untracked":
            return (
                "the card that busts a hand is not counted. No question follows that card, but it"
                " has left the deck, so count each card when it is dealt, not when you are asked."
            )
        case "counted_twice":
            return (
                "some cards are taken off the counts more than once. Take each card off once, when"
                " it is dealt; the cards in the hand have then been counted already."
            )
        case "wrong_deck":
            return (
                "the counts start from the wrong deck. It has four each of ace to nine, and sixteen"
                " cards worth ten (10, J, Q and K), which makes 52."
            )
        case "ace":
            return (
                "the ace is added up wrongly. Count every ace as 1, then add 10 if the hand has one"
                f" and the sum stays at or below {target}. Do that afresh for every hand, also one"
                " that you only imagine with one more card."
            )
        case "integer_division":
            return (
                "a division drops its fraction, so a mean of 14.6 does not beat standing on 14."
                " Divide as doubles in Java, or with / and not // in Python."
            )
        case "other_rules":
            lab = LAB_RULES
            return (
                f"it plays by the original lab's numbers (target {lab.target}, which pays"
                f" {lab.exactly}, and {lab.bust} for a bust). This term the target is {target}, it"
                f" pays {rules.exactly}, and a bust pays {rules.bust}."
            )


def _wrong_move(case: Evidence, result: Result) -> list[str]:
    assert result.check
    moves = count(case.times, "move")
    fails = f"Step {case.step} fails in {moves}."
    if case.step in result.check.held:
        fails = f"Neither step {case.step} nor perfect play would make {moves} of this run."
    lines = [f"{fails} The simplest is in game {case.game}.", _the_move(case)]
    if result.check.working.get("deck") == "right":
        lines += _with_the_deck(case, result)
    else:
        lines += _within_the_hand(case, result)
    if case.times > 1 and case.most_left <= _LATE_IN_THE_DECK:
        lines.append(f"  Each of the wrong moves came with {case.most_left} cards left, or fewer.")
    return lines


def _unplanned_move(case: Evidence, result: Result) -> list[str]:
    deck_value = working.function("deck_value", result)
    return [
        *wrap(
            f"{deck_value} is right, but with {case.most_left} cards left or fewer, perfect play"
            f" would not make {count(case.times, 'move')} of this run. The costliest is in game"
            f" {case.game}.",
            words.WIDTH,
        ),
        _the_move(case),
        *_with_the_deck(case, result),
    ]


def _within_the_hand(case: Evidence, result: Result) -> list[str]:
    lines = [
        *(f"  {reason}" for reason in _reasons(case, result.rules)),
        *working.mean_worked_out(working.position_of(case, result)),
    ]
    if case.hit_worth is not None:
        lines.append(f"  With the best play after that card, a hit pays {case.hit_worth:.2f}.")
    than = "more" if case.expected == HIT else "less"
    return [*lines, f"  That is {than} than the {case.reward_for_standing} for standing."]


def _with_the_deck(case: Evidence, result: Result) -> list[str]:
    return [
        f"  The cards left were {words.each_card(case.left)}.",
        *words.worths(*case.worths),
        *words.sentence(
            f"In {working.function('should_hit', result)}, count the value of the deck that is"
            " left, both for standing and at the end of every line that a hit can take. Charge"
            " AVERAGE to both moves or to neither."
        ),
    ]


def _the_move(case: Evidence) -> str:
    held = f"{words.ranks(case.hand)} ({words.hand(case.total, case.soft)})"
    return f"  With {held} the move was {case.move}, and it should be {case.expected}."


def _reasons(case: Evidence, rules: Rules) -> list[str]:
    """Why the earliest step that covers a move asks for the other one."""
    if case.expected != HIT:
        if case.total == rules.target:
            return [f"No sum pays more than {rules.target}."]
        return [] if case.soft else ["A card that is left could bust it."]
    if case.total <= hard_limit(rules):
        return [f"No card can bust a sum of {hard_limit(rules)} or less."]
    if case.soft and case.total <= soft_limit(rules):
        return ["One more card cannot bust a soft hand, as the ace can go back to 1."]
    if case.soft:
        return ["From step 3b on, the mean decides for soft hands too, in place of step 2's rule."]
    room = rules.target - case.total
    return (
        []
        if any(case.left[room + 1 :])
        else [f"No card left is above {room}, so none can bust it."]
    )
