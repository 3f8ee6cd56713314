"""The step check in words: which steps hold, the move that shows one does not, and why."""

from __future__ import annotations

from textwrap import fill
from typing import TYPE_CHECKING

from dealer.lab.steps import Step, hard_limit, soft_limit
from dealer.reports import words, working
from dealer.score.result import Result
from dealer.table import LAB_GAMES
from protocol.rules import HIT, LAB_RULES, Rules
from protocol.text import count

if TYPE_CHECKING:
    from dealer.check.checker import Check, Evidence
    from dealer.check.faulty import Cause

_BEYOND = {
    "search": "It has gone beyond the handout: where it differs, a deeper search of the hand"
    " agrees with it.",
    "optimal": "It has gone beyond the handout: where it differs, the exact solution agrees"
    " with it.",
}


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
    other = "?" if check.unjudged else "-"
    return {
        step: "holds" if step in check.held else "FAILS" if step == failed else other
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
        rows = (f"  {step:<3} {state:<6} {demand[step]}" for step, state in states(check).items())
        parts.append(["Steps", *rows])
    if working.was_reported(check) or (always_working and result.status == "ok"):
        rows = (f"  {part:<7} {state:<13} {name}" for part, state, name in working.rows(result))
        parts.append(["Working", *rows])
    parts += findings(result, show)
    parts += [[fill(said, words.WIDTH)] for said in conclusions(result)]
    return words.paragraphs(*parts)


def conclusions(result: Result) -> list[str]:
    """Sentences that sum up the check."""
    check = result.check
    if not check:
        return []
    said = [_BEYOND[check.beyond]] if check.beyond else []
    if check.unjudged:
        said.append(
            f"It differs from the handout in {count(check.unjudged, 'move')}, which this dealer"
            " cannot judge. A move changes the deck for later hands, so a player that plans ahead"
            " may rightly differ, and only your instructor's dealer has the exact solution. Use"
            " `compare` with a player that follows the handout, to see which scores more. If you"
            " did not mean to differ, it is a bug."
        )
    if "3b" in check.held and result.games < LAB_GAMES:
        said.append(
            f"This was a short run. Some bugs show only once in 500 games, so play {LAB_GAMES:,}"
            " to be sure."
        )
    if check.likely_cause:
        how_sure = "One likely" if check.first_wrong in (None, "move") else "Likely"
        said.append(f"{how_sure} cause: {lesson(check.likely_cause, result.rules)}")
    if check.first_wrong == "left" and check.counts and check.counts.verdict == "not_tracking":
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
    if case := check.simplest or check.first_unjudged:
        return [_wrong_move(case, result.rules, check) + words.to_see(case.game, show)]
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


def _wrong_move(case: Evidence, rules: Rules, check: Check) -> list[str]:
    if check.unjudged:
        heading = f"It first differs from the handout in game {case.game}."
        verdict = f"step {case.step} would {case.expected}"
    else:
        moves = count(case.times, "move")
        heading = f"Step {case.step} fails in {moves}. The simplest is in game {case.game}."
        verdict = f"it should be {case.expected}"
    lines = [
        heading,
        f"  With {words.ranks(case.hand)} ({words.hand(case.total, case.soft)}) the move was"
        f" {case.move}, and {verdict}.",
        *(f"  {reason}" for reason in _reasons(case, rules)),
        *working.mean_worked_out(rules.position_class(case.hand, case.total, case.soft, case.left)),
    ]
    if case.hit_worth is not None:
        lines.append(f"  With the best play after that card, a hit pays {case.hit_worth:.2f}.")
    than = "more" if case.expected == HIT else "less"
    return [*lines, f"  That is {than} than the {case.reward_for_standing} for standing."]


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
