"""Find what the questions that a player gets wrong have in common, and its right ones lack."""

from collections.abc import Sequence
from typing import NamedTuple

from dealer.check.findings import Branch
from dealer.check.numbers import Report
from protocol.cards import ACE, TEN, sum_of


class Tree(NamedTuple):
    """An answer, with the right working. A deck that is about to be shuffled has no branches."""

    report: Report
    branches: tuple[Branch, ...]


def common_trait(trees: Sequence[Tree]) -> str | None:
    """Describe what all the wrong cases have, if that makes a wrong answer likelier than not."""
    wrong = [_traits(*each) for each in trees if each.report.is_wrong]
    right = [_traits(*each) for each in trees if not each.report.is_wrong]
    shared = [name for name in wrong[0] if all(each[name] for each in wrong)]
    also_right = {name: sum(each[name] for each in right) for name in shared}
    name = min(shared, key=also_right.__getitem__, default=None)
    return name if name and also_right[name] <= len(wrong) else None


def _traits(report: Report, branches: Sequence[Branch]) -> dict[str, bool]:
    """Say which traits a question has, from the rarest to the commonest."""
    at = report.position
    hits = _most_hits(branches) if at.hand else 0
    reached = list(branches)
    for each in reached:
        reached += each.branches
    leaving = [each for each in reached if each.deck]
    is_at_the_limit = sum_of(at.left) == at.rules.shuffle_at
    return {
        "the deck sums to exactly SHUFFLE_AT": is_at_the_limit and not branches,
        "the deck is about to be shuffled": not branches,
        "a hand can bust and leave a deck that is played on": any(b.hit is None for b in leaving),
        "the hand can leave a deck that is played on, and not shuffled": bool(leaving),
        "the best play can take three or more cards after the next one": hits >= 3,
        "the best play can take two or more cards after the next one": hits >= 2,
        "the best play can hit again after the next card": hits >= 1,
        "the hand is soft": at.soft,
        "an ace is left": at.left[ACE] > 0,
        "a 10 is left": at.left[TEN] > 0,
        "two cards of one value are left": max(at.left) > 1,
        "the hand can reach TARGET": any(each.total == at.rules.target for each in reached),
        "the next card can bust the hand": any(each.hit is None for each in branches),
    }


def _most_hits(branches: Sequence[Branch]) -> int:
    """Count the most cards that the best play can take after the next one."""
    return max((1 + _most_hits(b.branches) for b in branches if b.best > b.stand), default=0)
