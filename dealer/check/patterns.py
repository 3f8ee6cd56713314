"""Find what the wrong answers about searches, or about decks, have in common."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dealer.check.findings import Branch
from dealer.check.working import TOLERANCE, Report, agrees, number_in
from protocol.cards import ACE, TEN, sum_of


class Tree(NamedTuple):
    """An answer, with the right working. A deck that is about to be shuffled has no branches."""

    report: Report
    branches: tuple[Branch, ...]


def mistake_in(trees: Sequence[Tree]) -> str | None:
    """Describe the arithmetic that gives every one of the wrong numbers, if some does."""
    wrong = [each for each in trees if each.report.is_wrong and each.report.is_a_number]
    if not all(each.branches for each in wrong):
        return None
    results = [(report.text, _with_each_mistake(report, branches)) for report, branches in wrong]
    for mistake in results[0][1]:
        if all(agrees(text, result[mistake]) for text, result in results):
            return mistake
    offsets = [number_in(report.text) - (report.right or 0) for report, _ in wrong]
    if wrong[0].report.part == "deck" and offsets[2:] and max(offsets) - min(offsets) <= TOLERANCE:
        return "each hand is charged another number than this lab's AVERAGE"
    return None


def common_feature(trees: Sequence[Tree]) -> str | None:
    """Describe what all the wrong cases have, if that makes a wrong answer likelier than not."""
    wrong = [_features(*each) for each in trees if each.report.is_wrong]
    right = [_features(*each) for each in trees if not each.report.is_wrong]
    shared = [name for name in wrong[0] if all(each[name] for each in wrong)]
    also_right = {name: sum(each[name] for each in right) for name in shared}
    name = min(shared, key=also_right.__getitem__, default=None)
    return name if name and also_right[name] <= len(wrong) else None


def _with_each_mistake(report: Report, branches: Sequence[Branch]) -> dict[str, float]:
    """Work a question out with each common mistake."""
    at, right = report.position, report.right or 0
    cards, safe = sum(at.left), sum(each.count for each in branches if each.hit is not None)

    def mean(of: Callable[[Branch], float]) -> float:
        return sum(each.count * of(each) for each in branches) / cards

    def hit(branch: Branch, most: int = at.rules.target - 1) -> float:
        return branch.stand if branch.hit is None or branch.total > most else branch.hit

    paid, bests = cards * mean(lambda b: b.best), [each.best for each in branches]
    stands = "it may stand on the hand as it is. Only a hit counts here, even a poor one"
    always_hits = "the hand always hits again {}, even where standing is better"
    return (_for_a_deck(right, branches) if report.part == "deck" else {}) | {
        stands: max(right, at.rules.reward(at.total)),
        "the hand always stands after the next card": mean(lambda b: b.stand),
        always_hits.format("after the next card"): mean(lambda b: hit(b, at.rules.target)),
        always_hits.format("below TARGET"): mean(hit),
        "it takes the worse of standing and hitting again": mean(lambda b: min(b.stand, hit(b))),
        "it takes the best next card, and not the mean over all of them": max(bests),
        "the sum is not divided by the number of cards left": paid,
        "the sum is divided by 52, and not by the number of cards left": paid / 52,
        "the sum is divided by one fewer than the number of cards left": paid / (cards - 1 or 1),
        "each value counts once, however many such cards are left": sum(bests) / cards,
        "all values are equally likely, however many such cards are left": sum(bests) / len(bests),
        "drawing a 10 counts for nothing": mean(lambda b: b.best * (b.value != TEN)),
        "drawing an ace counts for nothing": mean(lambda b: b.best * (b.value != ACE)),
        "the sum is divided by only those cards that do not bust the hand": paid / (safe or cards),
        "the fraction is dropped": int(right),
    }


def _for_a_deck(right: float, tree: Sequence[Branch]) -> dict[str, float]:
    """Work a deck's value out with each mistake that only a plan can make."""
    average = tree[0].reward + tree[0].deck - tree[0].stand

    def value(deck: Callable[[Branch], float], branches: Sequence[Branch] = tree) -> float:
        """Work the tree out again, with other values for the decks that its hand leaves."""
        paid = 0.0
        for each in branches:
            stand = each.reward - average + deck(each)
            paid += each.count * (
                max(stand, value(deck, each.branches)) if each.branches else stand
            )
        return paid / sum(each.count for each in branches)

    poor = "a poor deck that the hand leaves counts as 0, whether it is left out or raised to 0"
    return {
        "a value below 0 is raised to 0, or the deck is taken for a shuffled one": max(right, 0),
        "the deck is taken for one that is shuffled": 0,
        "the hand is not charged AVERAGE": right + average,
        "the hand is charged AVERAGE twice": right - average,
        "AVERAGE is added to the hand's reward, and not taken off": right + 2 * average,
        "the deck that the hand leaves counts for nothing": value(lambda _: 0),
        poor: value(lambda b: max(b.deck, 0)),
        "the deck left by a bust counts for nothing": value(lambda b: b.deck * (b.hit is not None)),
    }


def _features(report: Report, branches: Sequence[Branch]) -> dict[str, bool]:
    """Say which features a question has, from the rarest to the commonest."""
    at, reached = report.position, list(branches)
    hits = _most_hits(branches) if report.part == "search" else 0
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
