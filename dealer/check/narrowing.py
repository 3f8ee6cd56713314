"""Go down from a part's wrong answers to the one step that is wrong.

A search and a deck's value are recursive, so one bug spoils every case above it. We look only at
the answers whose next positions were all answered rightly. The bug is then in one step, and that
step is short enough to show in full.
"""

from collections.abc import Sequence

from dealer.check import mistakes
from dealer.check.answered import Judged
from dealer.check.findings import Branch, WrongNumber
from dealer.check.numbers import Report, number_in
from dealer.check.patterns import Tree, common_trait
from dealer.check.searches import Leaves, branches_of
from dealer.lab.questions import after_each_card, with_all_that_follow
from protocol.cards import sum_of
from protocol.parts import PARTS


def simplest_wrong(questions: Sequence[Judged], leaves: Leaves) -> WrongNumber:
    """Find the case to show. A changed input and two answers come first: they can spoil all."""
    times = sum(each.is_wrong for each in questions)
    for each in questions:
        if each.changes_its_input:
            return each.report.as_finding(
                times=times, left_after=each.left_after, hand_after=each.hand_after
            )
    for each in questions:
        if each.other_answer:
            store = mistakes.store_behind(_by_start(questions), leaves)
            return each.report.as_finding(
                times=times, other_answer=each.other_answer, pattern=store
            )

    wrong = {each.report.position[1:] for each in questions if each.is_wrong}
    steps = [each for each in questions if wrong.isdisjoint(_next_positions(each.report))]
    first = next(each for each in steps if each.is_wrong)
    shown = first.report
    branches = _branches(shown, leaves)
    if not (PARTS[shown.part].is_recursive and shown.is_a_number):
        return shown.as_finding(times=times, failure=first.failure, branches=branches)
    wrong_steps = [each.report for each in steps if each.is_wrong]
    trees = [Tree(each.report, _branches(each.report, leaves)) for each in steps]
    return shown.as_finding(
        times=times,
        failure=first.failure,
        branches=branches,
        pattern=_mistake([each.report for each in questions], wrong_steps, leaves),
        only_where=common_trait(trees),
    )


def _by_start(questions: Sequence[Judged]) -> tuple[list[Report], list[Report]]:
    """List the answers as they came: from one start in order, and from another backwards."""
    in_order = [each.reports[0] for each in questions]
    backwards = [each.reports[1] for each in reversed(questions) if each.reports[1:]]
    return in_order, backwards


def _is_played(report: Report) -> bool:
    """Tell whether an answer is the working of a hand, which a shuffled deck's is not."""
    at = report.position
    is_shuffled = not at.hand and at.rules.needs_shuffle(sum_of(at.left))
    return PARTS[report.part].is_recursive and not is_shuffled


def _next_positions(report: Report) -> list[tuple[object, ...]]:
    """List the questions that an answer is made from, as positions less their hands."""
    at = report.position
    if not _is_played(report):
        return []
    if at.hand:
        return [each[1:] for each in after_each_card(at)]
    hands = with_all_that_follow(at)
    return [(0, False, each.left) for held in hands for each in after_each_card(held)]


def _branches(report: Report, leaves: Leaves) -> tuple[Branch, ...]:
    return branches_of(report.position, leaves) if _is_played(report) else ()


def _mistake(reports: list[Report], wrong_steps: list[Report], leaves: Leaves) -> str | None:
    """Describe the mistake that gives all the answers, if a known one does."""
    if not all(map(_is_played, wrong_steps)):
        return None
    numbered = [each for each in reports if each.is_a_number]
    played = list(filter(_is_played, numbered))
    if wrong_steps[0].part != "deck":
        return mistakes.mistakes_behind(played, leaves)
    # A deck's value is made from the player's own values for the decks that follow it.
    own = {each.position.left: number_in(each.text) for each in numbered}
    own_leaves = leaves._replace(deck_value=lambda deck: own.get(deck, 0))
    return mistakes.mistakes_behind(played, own_leaves) or mistakes.slip_in_a_deck(wrong_steps)
