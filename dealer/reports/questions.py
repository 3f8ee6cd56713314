"""The right working for a question about a search or a deck, as a tree of the next cards."""

from collections.abc import Iterator, Sequence

from dealer.check.findings import Branch, WrongNumber
from dealer.reports import words
from protocol.cards import RANKS, sum_of
from protocol.rules import Rules
from protocol.text import table

_MOST_ROWS = 24


def worked_out(wrong: WrongNumber, rules: Rules) -> list[str]:
    """Show the right working, and what the wrong answers have in common."""
    said = [f"Its number is what comes out if {wrong.pattern}."] if wrong.pattern else []
    said += [f"It first goes wrong only where {wrong.only_where}."] if wrong.only_where else []
    if wrong.part == "search" and not wrong.pattern:
        said.append(
            "Follow this one step in your code. Each next card must join the hand, be out of the"
            " counts while you search on, and be put back."
        )
    lines = _search(wrong.branches) if wrong.part == "search" else _deck(wrong, rules)
    return lines + words.sentence(" ".join(said))


def deck_table(branches: Sequence[Branch]) -> list[str]:
    """Lay out the first hand from a deck as a tree, as many cards deep as fits on a screen."""
    depths = (depth for depth in range(1, 8) if len([*_rows(branches, depth)]) <= _MOST_ROWS)
    heading = "Hand", "Chance", "Reward", "Deck left", "Stand", "Hit", "Best"
    rows = _rows(branches, max(depths, default=1))
    return table([heading, *rows], right=range(1, len(heading)), indent="    ")


def _search(branches: Sequence[Branch]) -> list[str]:
    rows: dict[str, Sequence[object]] = {
        "Next card": [RANKS[each.value - 1] for each in branches],
        "Cards left": [each.count for each in branches],
        "New sum": [each.total for each in branches],
        "Stand": [each.reward for each in branches],
        "Hit again": [_hit(each) for each in branches],
        "Best": [f"{each.best:.2f}" for each in branches],
    }
    lines = words.columns(rows) + words.sentence(_mean(branches, "Best", "a hit is worth"))
    if any(each.branches for each in branches):
        lines += words.sentence("Asked for each number in `Hit again`, it gave the right one.")
    return lines


def _deck(wrong: WrongNumber, rules: Rules) -> list[str]:
    total = f"These cards sum to {sum_of(wrong.left)} with aces as 1"
    if not wrong.branches:
        return words.sentence(
            f"{total}. That is SHUFFLE_AT ({rules.shuffle_at}) or less, so they are shuffled and no"
            " hand is played."
        )
    first = wrong.branches[0]
    return [
        *words.sentence(f"{total}. That is above {rules.shuffle_at}, so a hand is played."),
        *deck_table(wrong.branches),
        *words.sentence(
            f"Stand is the reward, less AVERAGE ({first.reward + first.deck - first.stand:.2f}),"
            " plus the value of the deck left. Hit is the mean of Best over the next cards."
            f" {_mean(wrong.branches, 'Best of the first cards', 'the value is')}"
        ),
        *words.sentence("Asked for each deck that this hand can leave, it gave the right value."),
    ]


def _rows(branches: Sequence[Branch], depth: int, *held: str) -> Iterator[list[object]]:
    cards = sum(each.count for each in branches)
    for each in branches:
        hand = [*held, RANKS[each.value - 1]]
        figures = f"{each.deck:.2f}", f"{each.stand:.2f}", _hit(each), f"{each.best:.2f}"
        yield ["  " * len(held) + " ".join(hand), f"{each.count}/{cards}", each.reward, *figures]
        if depth > 1:
            yield from _rows(each.branches, depth - 1, *hand)


def _hit(branch: Branch) -> str:
    return "bust" if branch.hit is None else f"{branch.hit:.2f}"


def _mean(branches: Sequence[Branch], column: str, so: str) -> str:
    paid, cards = sum(each.count * each.best for each in branches), sum(b.count for b in branches)
    division = f"{paid:.2f} / {cards} = {paid / cards:.2f}"
    return f"Cards left times {column} adds up to {paid:.2f}, so {so} {division}."
