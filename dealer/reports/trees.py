"""The right working for a question about a search or a deck, as a tree of the next cards."""

from collections.abc import Iterator, Sequence

from dealer.check.findings import Branch, WrongNumber
from dealer.reports import words
from dealer.reports.words import Finding
from protocol.cards import RANKS, sum_of
from protocol.rules import Rules
from protocol.text import table

_MOST_ROWS = 24
_DEEPEST = 7


def worked_out(wrong: WrongNumber, rules: Rules) -> Finding:
    """Show the right working, and what the wrong answers have in common."""
    working = _deck(wrong, rules) if wrong.part == "deck" else _search(wrong)
    if wrong.pattern:
        return [*working, f"Its numbers are what comes out if {wrong.pattern}."]
    if wrong.only_where:
        return [*working, f"It first goes wrong only where {wrong.only_where}."]
    return working


def deck_table(branches: Sequence[Branch], indent: str = "    ") -> list[str]:
    """Lay out the first hand from a deck as a tree, as many cards deep as fits on a screen."""
    depths = range(1, _DEEPEST + 1)
    fitting = (depth for depth in depths if len([*_rows(branches, depth)]) <= _MOST_ROWS)
    heading = "Hand", "Chance", "Reward", "Deck", "Stand", "Hit", "Best"
    rows = _rows(branches, max(fitting, default=1))
    return table([heading, *rows], right=range(1, len(heading)), indent=indent)


def _search(wrong: WrongNumber) -> Finding:
    branches = wrong.branches
    rows: dict[str, Sequence[object]] = {
        "Next card": [RANKS[each.value - 1] for each in branches],
        "Cards left": [each.count for each in branches],
        "New sum": [each.total for each in branches],
    }
    said = [_mean(branches, "Best", "a hit is worth")]
    if wrong.part == "learned":
        rows["Reward"] = [each.reward for each in branches]
        rows["Deck left"] = [f"{each.deck:.2f}" for each in branches]
        said.insert(
            0,
            "Deck left is its own learned value of the cards without that one, and Stand is the"
            " reward plus that.",
        )
    rows["Stand"] = [words.points(each.stand) for each in branches]
    rows["Hit again"] = [_hit(each) for each in branches]
    rows["Best"] = [f"{each.best:.2f}" for each in branches]
    if any(each.branches for each in branches):
        said.append("Asked afresh for each number in `Hit again`, it gave the right one.")
    return [words.columns(rows), " ".join(said)]


def _deck(wrong: WrongNumber, rules: Rules) -> Finding:
    total = f"These cards sum to {sum_of(wrong.left)} with aces as 1"
    if not wrong.branches:
        return [
            f"{total}. That is SHUFFLE_AT ({rules.shuffle_at}) or less, so they are shuffled and no"
            " hand is played."
        ]
    first = wrong.branches[0]
    average = first.reward + first.deck - first.stand
    return [
        f"{total}. That is above {rules.shuffle_at}, so a hand is played.",
        deck_table(wrong.branches),
        f"Stand is the reward, less AVERAGE ({average:.2f}), plus Deck, the value of the deck"
        " left. Hit is the mean of Best over the next cards."
        f" {_mean(wrong.branches, 'Best of the first cards', 'the value is')}",
        "Asked for each deck that this hand can leave, it gave the right value.",
    ]


def _rows(branches: Sequence[Branch], depth: int, *held: str) -> Iterator[list[object]]:
    cards = sum(each.count for each in branches)
    for each in branches:
        hand = [*held, RANKS[each.value - 1]]
        figures = f"{each.deck:.2f}", f"{each.stand:.2f}", _hit(each), f"{each.best:.2f}"
        yield [" " * len(held) + " ".join(hand), f"{each.count}/{cards}", each.reward, *figures]
        if depth > 1:
            yield from _rows(each.branches, depth - 1, *hand)


def _hit(branch: Branch) -> str:
    return "bust" if branch.hit is None else f"{branch.hit:.2f}"


def _mean(branches: Sequence[Branch], column: str, so: str) -> str:
    paid = sum(each.count * each.best for each in branches)
    cards = sum(each.count for each in branches)
    division = f"{paid:.2f} / {cards} = {paid / cards:.2f}"
    return f"Cards left times {column} adds up to {paid:.2f}, so {so} {division}."
