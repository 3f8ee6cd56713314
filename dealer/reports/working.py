"""A player's first wrong number or count in words, with the right working beside it."""

import re
from operator import mul
from typing import NamedTuple

from dealer.check.findings import Case, Counts, Formula, WrongNumber
from dealer.check.fitting import CARDS_LEFT
from dealer.check.working import agrees
from dealer.reports import questions, words
from dealer.score.result import Result
from protocol.cards import RANKS
from protocol.rules import Rules
from protocol.text import count


class _Part(NamedTuple):
    noun: str
    step: str
    """The first step that needs it."""
    functions: tuple[str, ...]
    """Where it comes from in the starters."""


PARTS = {
    "sum": _Part("sum", "1", ("hand_sum", "is_soft")),
    "left": _Part("counts", "3a", ("track_values",)),
    "pays": _Part("reward", "3b", ("reward",)),
    "mean": _Part("mean", "3b", ("mean_after_hit",)),
    "search": _Part("search", "4", ("search_after_hit",)),
    "deck": _Part("value of a deck", "5", ("deck_value",)),
}
_EVENTS = {
    "start": "The run had just begun, and the first card was {card}.",
    "shuffle": "The deck had just been shuffled, and the first card was {card}.",
    "bust": "The hand before ({last}) had just bust, and this one began with {card}.",
    "new_hand": "The hand before ({last}) had just ended, and this one began with {card}.",
    "card": "The hand ({hand}) had just drawn {card}.",
}


def function(name: str, result: Result) -> str:
    """Name a starter's function in the player's language, if its file shows that."""
    in_java = re.sub("_(.)", lambda found: found[1].upper(), name)
    if result.player.endswith(".py") or in_java == name:
        return name
    return in_java if result.player.endswith(".java") else f"{name} (in Java, {in_java})"


def miscount(counts: Counts, result: Result) -> list[str]:
    hand, last = words.ranks(counts.hand), words.ranks(counts.last_hand)
    event = _EVENTS[counts.after or "card"].format(card=counts.hand[-1].rank, hand=hand, last=last)
    return [
        f"The counts first go wrong in game {counts.game}.",
        f"  {event}",
        *words.counts_table(counts.left, counts.told),
        f"  Open {function('track_values', result)}, and all else that changes `left`.",
    ]


def wrong_number(wrong: WrongNumber, result: Result) -> list[str]:
    """Say what was asked, what the player said, what is wrong with that, and what to open."""
    noun, _, names = PARTS[wrong.part]
    asked, said = _question(wrong), words.reported(wrong.reported, wrong.reported_soft)
    right = words.right_number(wrong.right, None if wrong.reported_soft is None else wrong.soft)
    if wrong.failure:
        lines = [f"The {noun} gave no answer to a question."]
        lines += words.sentence(f"With {asked}, it should be {right}. Instead, {wrong.failure}.")
    elif wrong.left_after:
        lines = [f"Working out the {noun} changes the counts."]
        lines += words.sentence(f"With {asked}, it answered {said}, and left the counts like this.")
        lines += words.counts_table(wrong.left, wrong.left_after)
        lines += words.sentence(
            "Put back each card that you take out, on every way out of the loop, or work on a copy"
            " of the counts."
        )
    elif wrong.other_answer:
        lines = [f"The {noun} gives two answers to the same question."]
        lines += words.sentence(
            f"With {asked}, it answered {said} at one time and {words.reported(wrong.other_answer)}"
            f" at another. It should be {right}. So it remembers something from earlier calls. If"
            " you store results, their key must hold all that a result depends on: the count of"
            " each value, and for a hand its sum and whether it is soft."
        )
    elif wrong.game:
        held = words.ranks(wrong.hand) if wrong.part == "sum" else words.held(wrong)
        times = count(wrong.times, "report")
        lines = [f"The {noun} is wrong in {times}. The simplest is in game {wrong.game}."]
        lines += words.sentence(f"With {held} it reported {said}, and it should be {right}.")
        lines += _right_working(wrong, result.rules)
    else:
        lines = [f"The {noun} is wrong in {count(wrong.times, 'question')}. This is the simplest."]
        lines += words.sentence(f"With {asked}, it answered {said}, and it should be {right}.")
        lines += _right_working(wrong, result.rules)
    # After a right sum, it is the word from `is_soft` that is wrong.
    name = names[-1] if agrees(wrong.reported.partition(" ")[0], wrong.total) else names[0]
    return [*lines, f"  Open {function(name, result)}."]


def mean_worked_out(case: Case, rules: Rules, formula: Formula | None = None) -> list[str]:
    """Lay out the mean after one more card, beside the player's own formula if that is known."""
    left, sums = case.left[1:], [total for total, _ in rules.after_draw[case.total, case.soft][1:]]
    rewards = tuple(map(rules.reward, sums))
    rows = {"Next card": RANKS[:10], "Cards left": left, "New sum": sums, "Reward": rewards}
    paid, cards = sum(map(mul, left, rewards)), sum(left)
    return [
        *words.columns(rows, ("Its reward", formula.rewards) if formula else None),
        f"  Cards left times reward adds up to {paid}, so one more card pays {paid} / {cards}"
        f" = {paid / cards:.2f}.",
        *words.sentence(_formula(formula, rewards) if formula else ""),
    ]


def _question(wrong: WrongNumber) -> str:
    hand, deck = (
        f"the hand {words.ranks(wrong.hand)}",
        f"the cards {words.each_card(wrong.left)} left",
    )
    simple = {"sum": hand, "pays": f"{hand} (sum {wrong.total})", "deck": deck}
    return simple.get(wrong.part, f"the hand {words.held(wrong)} and {deck}")


def _right_working(wrong: WrongNumber, rules: Rules) -> list[str]:
    lines = []
    if raised := re.search(r"\b[A-Z]\w*(Error|Exception)( in line [0-9]+)?$", wrong.reported):
        lines += words.sentence(f"That means that a function failed with {raised[0]}.")
    elif wrong.reported in ("None", "null"):
        lines += words.sentence("That means that the function ended without returning a number.")
    if wrong.part == "mean":
        lines += mean_worked_out(wrong, rules, wrong.formula) + words.sentence(wrong.pattern)
    elif wrong.part in ("search", "deck"):
        lines += (
            words.counts_table(wrong.left) if wrong.game else questions.worked_out(wrong, rules)
        )
    return lines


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
