"""The step check in words: which steps hold, the move that shows one does not, and why."""

from __future__ import annotations

from textwrap import fill
from typing import TYPE_CHECKING

from dealer.grading.handout import STEPS, Step, hard_limit, soft_limit
from dealer.grading.result import Result
from dealer.reports import words
from dealer.table import LAB_GAMES
from protocol.cards import RANKS, VALUES
from protocol.rules import HIT, LAB_RULES, Rules
from protocol.text import count

if TYPE_CHECKING:
    from dealer.grading.faulty import Cause
    from dealer.grading.slips import Counts
    from dealer.grading.steps import Check, Evidence

_BEYOND = {
    "search": "It has gone beyond the handout: where it differs, a deeper search of the hand"
    " agrees with it.",
    "optimal": "It has gone beyond the handout: where it differs, the exact solution agrees"
    " with it.",
}


def demands(rules: Rules) -> dict[Step, str]:
    return {
        "1": f"hits every sum of {hard_limit(rules)} or less",
        "2": f"also hits soft {soft_limit(rules)} or less, and stands on {rules.target}",
        "3a": "also hits every hard hand that no card left can bust",
        "3b": "hits if, and only if, one more card pays more on average than standing",
    }


def states(check: Check) -> dict[Step, str]:
    """A step after the first that fails includes it, so nothing more is known about it."""
    failed = check.evidence.step if check.evidence else None
    return {
        step: "holds" if step in check.held else "FAILS" if step == failed else "-"
        for step in STEPS
    }


def in_brief(check: Check) -> str:
    """For one cell of a table."""
    reached = f"step {check.held[-1]}" if check.held else "no step"
    cause = f" ({check.likely_cause.replace('_', ' ')})" if check.likely_cause else ""
    return ("beyond step 3b" if check.beyond else reached) + cause


def section(result: Result, show: words.ShowCommand | None = None) -> list[str]:
    """The steps, and below them what was found. A run that did not finish gets only the latter."""
    if not (check := result.check):
        return []
    state, demand = states(check), demands(result.rules)
    table = [f"  {step:<3} {state[step]:<6} {demand[step]}" for step in STEPS]
    parts = [["Steps", *table]] if result.status == "ok" else []
    parts += [[fill(said, words.WIDTH)] for said in conclusions(result)]
    return words.paragraphs(*parts, *findings(result, show))


def conclusions(result: Result) -> list[str]:
    """Sentences that sum up the check."""
    check = result.check
    if not check:
        return []
    said = [_BEYOND[check.beyond]] if check.beyond else []
    if "3b" in check.held and result.games < LAB_GAMES:
        said.append(
            f"This was a short run. Some bugs show only once in 500 games, so play {LAB_GAMES:,}"
            " to be sure."
        )
    if check.likely_cause:
        said.append(f"Likely cause: {lesson(check.likely_cause, result.rules)}")
    if check.evidence and check.counts and check.counts.verdict == "not_tracking":
        said.append(
            "Its counts never change, so it is not tracking the cards yet. Steps 1 and 2 do not"
            " need that. For step 3, take each card that is dealt off `left`."
        )
    elif (
        check.evidence
        and check.counts
        and check.counts.verdict == "right"
        and not check.likely_cause
    ):
        said.append("Its counts were right at every move, so look at how it decides.")
    return said


def findings(result: Result, show: words.ShowCommand | None) -> list[list[str]]:
    """The first miscount and the first wrong move, each as lines that keep their columns."""
    check, found = result.check, []
    if check and check.counts and check.counts.game:
        found.append(_miscount(check.counts) + words.to_see(check.counts.game, show))
    if check and check.evidence:
        found.append(
            _evidence(check.evidence, result.rules) + words.to_see(check.evidence.game, show)
        )
    return found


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


def _miscount(counts: Counts) -> list[str]:
    card, last = counts.hand[-1].rank, words.ranks(counts.last_hand)
    event = {
        "start": f"The run had just begun, and the first card was {card}.",
        "shuffle": f"The deck had just been shuffled, and the first card was {card}.",
        "bust": f"The hand before ({last}) had just bust, and this one began with {card}.",
        "new_hand": f"The hand before ({last}) had just ended, and this one began with {card}.",
        "card": f"The hand ({words.ranks(counts.hand)}) had just drawn {card}.",
    }[counts.after or "card"]
    return [
        f"The counts first go wrong in game {counts.game}.",
        f"  {event}",
        *words.counts_table(counts.left, counts.told),
    ]


def _evidence(evidence: Evidence, rules: Rules) -> list[str]:
    total, soft, left = evidence.total, evidence.soft, evidence.left
    others = f", and in {count(evidence.times - 1, 'later move')}" if evidence.times > 1 else ""
    drawn = [(v, rules.after_draw[total, soft][v][0]) for v in VALUES if left[v]]
    paid = sum(left[value] * rules.reward(after) for value, after in drawn)
    than = "more" if evidence.expected == HIT else "less"
    return [
        f"Step {evidence.step} fails first in game {evidence.game}{others}.",
        f"  With {words.ranks(evidence.hand)} ({words.hand(total, soft)}) the move was"
        f" {evidence.move}, and it should be {evidence.expected}.",
        *(f"  {reason}" for reason in _reason(evidence, rules)),
        *words.columns(
            ("Next card", [RANKS[value - 1] for value, _ in drawn]),
            ("Cards left", [left[value] for value, _ in drawn]),
            ("New sum", [after for _, after in drawn]),
            ("Reward", [rules.reward(after) for _, after in drawn]),
        ),
        f"  Cards left times reward adds up to {paid}, so one more card pays {paid} / {sum(left)}"
        f" = {evidence.mean_after_hit:.2f}.",
        f"  That is {than} than the {evidence.reward_for_standing} for standing.",
    ]


def _reason(evidence: Evidence, rules: Rules) -> list[str]:
    if evidence.step == "1":
        return [f"No card can bust a sum of {hard_limit(rules)} or less."]
    if evidence.step == "2" and evidence.move == HIT:
        return [f"No sum pays more than {rules.target}."]
    if evidence.step == "2":
        return ["One more card cannot bust a soft hand, as the ace can go back to 1."]
    if evidence.step == "3a":
        return [f"No card left is above {rules.target - evidence.total}, so none can bust it."]
    if evidence.soft:
        return ["In step 3b the mean decides for soft hands too, in place of step 2's rule."]
    return []
