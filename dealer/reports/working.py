"""A player's working in words: which parts are right, and how the first wrong one is wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from operator import mul
from typing import TYPE_CHECKING

from dealer.check.fitting import right_rewards
from dealer.reports import questions, words
from dealer.score.result import Result
from protocol.cards import RANKS, VALUES
from protocol.rules import Position
from protocol.text import count

if TYPE_CHECKING:
    from dealer.check.findings import Case, Check, Counts, Formula, Part, WrongNumber

_FUNCTIONS: dict[Part, tuple[str, ...]] = {
    "sum": ("hand_sum", "is_soft"),
    "left": ("track_values",),
    "pays": ("reward",),
    "mean": ("mean_after_hit",),
    "search": ("search_after_hit",),
    "deck": ("deck_value",),
}
"""The starters' functions that each part comes from."""
_FIRST_NEEDED_IN = {
    "sum": "1",
    "left": "3a",
    "pays": "3b",
    "mean": "3b",
    "search": "4",
    "deck": "5",
}
_STATES = {"right": "right", "wrong": "WRONG", "not_reported": "not reported"}
_NOUNS = {
    "sum": "sum",
    "pays": "reward",
    "mean": "mean",
    "search": "search",
    "deck": "value of a deck",
}
_DIVISORS = {
    "without_tens": "the number of cards left without the tens",
    "without_aces": "the number of cards left without the aces",
    "without_busts": "the number of cards left that do not bust the hand",
    "one_more": "one more than the number of cards left",
    "one_fewer": "one fewer than the number of cards left",
}
_PATTERNS_OF_MEANS = {
    "constant": "It reports the same for this hand whatever cards are left.",
    "whole": "Every mean that it reports is a whole number.",
}


def function(name: str, result: Result) -> str:
    """The name of a starter's function in the player's language, if its file shows that."""
    in_java = re.sub("_(.)", lambda found: found[1].upper(), name)
    if result.player.endswith(".py") or in_java == name:
        return name
    return in_java if result.player.endswith(".java") else f"{name} (in Java, {in_java})"


def was_reported(check: Check) -> bool:
    return bool(check.unwritten) or any(each != "not_reported" for each in check.working.values())


def rows(result: Result) -> Iterator[tuple[str, str, str]]:
    """Each part, its verdict, and the functions that it comes from."""
    check = result.check
    for part, verdict in check.working.items() if check else ():
        state = "not written" if check and part in check.unwritten else _STATES[verdict]
        yield part, state, ", ".join(function(name, result) for name in _FUNCTIONS[part])


def explained(result: Result, show: words.ShowCommand | None) -> list[str]:
    """The first wrong number beside the right one, or no lines if none is wrong."""
    check = result.check
    if check and (wrong := check.wrong_number):
        position = position_of(wrong, result)
        lines = [*_wrong_number(wrong, position), *words.sentence(_what_to_open(wrong, result))]
        return lines + (words.to_see(wrong.game, show) if wrong.game else [])
    if check and check.first_wrong == "left" and check.counts and check.counts.game:
        advice = f"Open {function('track_values', result)}, and all else that changes `left`."
        return [
            *_miscount(check.counts),
            *words.sentence(advice),
            *words.to_see(check.counts.game, show),
        ]
    return []


def position_of(case: Case, result: Result) -> Position:
    return result.rules.position_class(case.hand, case.total, case.soft, case.left)


def where_the_move_goes_wrong(result: Result) -> str:
    check = result.check
    assert check and check.evidence
    step = check.evidence.step
    missing = [
        function(_FUNCTIONS[part][0], result)
        for part, verdict in check.working.items()
        if verdict == "not_reported" and _FIRST_NEEDED_IN[part] <= step
    ]
    decides = function("should_hit", result)
    if missing:
        state = "not written" if check.unwritten else "not reported"
        verb, them = ("are", "them") if missing[1:] else ("is", "it")
        needs = f"Step {step} needs {' and '.join(missing)}, which {verb} {state}."
        return f"{needs} Write {them}, and use {them} in {decides}."
    return f"Every number that it reported is right, so look at how it decides, in {decides}."


def mean_worked_out(position: Position, formula: Formula | None = None) -> list[str]:
    """The mean after one more card as a table and a sum, with the player's own rewards if known."""
    left, rewards = position.left[1:], right_rewards(position)
    after = position.rules.after_draw[position.total, position.soft]
    table: list[tuple[str, list[object]]] = [
        ("Next card", [*RANKS[:10]]),
        ("Cards left", [*left]),
        ("New sum", [after[value][0] for value in VALUES]),
        ("Reward", [*rewards]),
    ]
    own = [] if not formula else [("Its reward", formula.rewards)]
    pointers = [words.differences(rewards, given) for _, given in own if given != rewards]
    paid, cards = sum(map(mul, left, rewards)), sum(left)
    return [
        *words.columns(*table, *own, *pointers),
        f"  Cards left times reward adds up to {paid}, so one more card pays {paid} / {cards}"
        f" = {paid / cards:.2f}.",
    ]


def _wrong_number(wrong: WrongNumber, position: Position) -> list[str]:
    right = f"{round(wrong.right, 2) + 0:g}"
    if wrong.part == "sum" and wrong.reported_soft is not None:
        right = words.reported(right, wrong.soft)
    reported = words.reported(wrong.reported, wrong.reported_soft)
    noun = _NOUNS[wrong.part]
    if wrong.game:
        held = words.ranks(wrong.hand)
        held += "" if wrong.part == "sum" else f" ({words.hand(wrong.total, wrong.soft)})"
        lines = [
            f"The {noun} is wrong in {count(wrong.times, 'report')}. The simplest is in game"
            f" {wrong.game}.",
            f"  With {held} it reported {reported}, and it should be {right}.",
        ]
    else:
        lines = questions.question_and_answer(wrong, noun, reported, right)
    if wrong.left_after or wrong.other_answer or wrong.failure:
        return lines
    if raised := re.search(r"\b[A-Z]\w*(Error|Exception)( in line [0-9]+)?$", wrong.reported):
        lines += words.sentence(f"That means that a function failed with {raised[0]}.")
    elif wrong.reported in ("None", "null"):
        lines += words.sentence("That means that the function ended without returning a number.")
    if wrong.part == "mean":
        lines += mean_worked_out(position, wrong.formula)
        lines += words.sentence(_formula(wrong.formula, position)) if wrong.formula else []
        lines += words.sentence(_PATTERNS_OF_MEANS[wrong.pattern]) if wrong.pattern else []
    elif wrong.part in ("search", "deck"):
        lines += questions.worked_out(wrong, position.rules)
    return lines


def _formula(formula: Formula, position: Position) -> str:
    said = ["All its means for this hand fit the row `Its reward`."]
    pairs = zip(RANKS, formula.rewards, right_rewards(position), strict=False)
    if missing := [rank for rank, own, right in pairs if right and not own]:
        said.append(f"It counts nothing for drawing {', '.join(missing)}.")
    if formula.fixed == 1:
        said.append("It does not divide by the number of cards left.")
    elif formula.fixed:
        said.append(f"It always divides by {formula.fixed}, and not by the number of cards left.")
    elif formula.divisor != "cards_left":
        said.append(f"It divides by {_DIVISORS[formula.divisor]}.")
    return " ".join(said)


def _what_to_open(wrong: WrongNumber, result: Result) -> str:
    names = _FUNCTIONS[wrong.part]
    if wrong.part == "sum":
        names = names[1:] if wrong.reported.partition(" ")[0] == str(wrong.total) else names[:1]
    return f"Open {function(names[0], result)}."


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
