"""The working of one small hand, by the right method or by a mistaken one.

Steps 4, 5a and 5c all take the mean over the next card of the better of standing and hitting again.
They differ only in their `Leaves`: what the hand is worth where it ends. A `Method` spells that
working out as small steps, so that a mistake in `mistakes/` can change one of them.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dealer.check.findings import Branch
from dealer.lab.questions import Deck, after_each_card
from protocol.cards import DECK, VALUES
from protocol.rules import Position


class Leaves(NamedTuple):
    """Where a hand ends, it is worth its reward, less `charge`, plus the value of the deck left."""

    deck_value: Callable[[Deck], float] = lambda _deck: 0
    """It raises LookupError for a deck whose value is not known."""
    charge: float = 0
    average: float = 0
    """The starter's AVERAGE, which a player may charge where it should not."""


class Draw(NamedTuple):
    """One card that a search imagines drawing."""

    leaves: Leaves
    asked: Position
    """The position that the search started from."""
    before: Position
    after: Position

    @property
    def reward(self) -> int:
        return self.after.rules.reward(self.after.total)

    @property
    def deck(self) -> float:
        return self.leaves.deck_value(self.after.left)

    @property
    def stand(self) -> float:
        return self.reward - self.leaves.charge + self.deck

    @property
    def is_bust(self) -> bool:
        return self.after.total > self.after.rules.target


@dataclass(frozen=True, kw_only=True)
class Method:
    """The defaults are the right way. Two positions are the one asked about and the one reached."""

    weight: Callable[[Position, Position, int], float] = lambda _asked, at, value: at.left[value]
    """How much a next card of some value counts. One that counts 0 is not drawn."""
    draw: Callable[[Position, Position, int], Position] = lambda _asked, at, value: at.draw(
        DECK[value - 1]
    )
    stand: Callable[[Draw], float] = lambda draw: draw.stand
    may_hit: Callable[[Draw], bool] = lambda draw: not draw.is_bust
    choose: Callable[[Draw, float, float], float] = lambda _draw, stand, hit: max(stand, hit)
    add: Callable[[Sequence[float]], float] = sum
    divisor: Callable[[Position, Position], float] = lambda _asked, at: sum(at.left)
    finish: Callable[[Leaves, Position, float], float] = lambda _leaves, _at, mean: mean
    key: Callable[[Position], Hashable] = lambda at: at[1:]
    """What a result is stored under."""
    kept: Callable[[Position, float], float] = lambda _at, result: result
    """What is stored of a hit's result."""


RIGHT = Method()


class Style(NamedTuple):
    """What a right search may do either way. With a mistake, the numbers can depend on it."""

    hits_at_the_target: bool = True
    """Step 5a must try this. In steps 4 and 5c it all but never pays."""
    stores_the_best: bool = False
    """Whether it stores the better of standing and hitting, and not only what a hit is worth."""


@dataclass
class Store:
    """The results that a search remembers: of hits, and of the better of standing and hitting."""

    hits: dict[Hashable, float] = field(default_factory=dict)
    bests: dict[Hashable, float] = field(default_factory=dict)


def worth_of_a_hit(
    asked: Position,
    leaves: Leaves,
    first: Method = RIGHT,
    later: Method = RIGHT,
    style: Style = Style(),  # noqa: B008 (it is frozen)
    store: Store | None = None,
) -> float:
    """Work a hit out, by one method for the next card and by another for the cards after it."""
    store = store or Store()
    hits = store.hits
    bests = store.bests

    def hit(at: Position, method: Method) -> float:
        key = method.key(at)
        if key in hits:
            return hits[key]
        weights = {value: method.weight(asked, at, value) for value in VALUES}
        worths = [weight * best(at, v, method) for v, weight in weights.items() if weight]
        mean = method.add(worths) / method.divisor(asked, at)
        result = method.finish(leaves, at, mean)
        hits[key] = method.kept(at, result)
        return result

    def best(at: Position, value: int, method: Method) -> float:
        draw = Draw(leaves, asked, at, method.draw(asked, at, value))
        key = method.key(draw.after)
        if not (style.stores_the_best and key in bests):
            worth = method.stand(draw)
            stops = draw.after.total == at.rules.target and not style.hits_at_the_target
            if method.may_hit(draw) and any(draw.after.left) and not stops:
                worth = method.choose(draw, worth, hit(draw.after, later))
            bests[key] = worth
        return bests[key]

    return hit(asked, first)


def branches_of(position: Position, leaves: Leaves) -> tuple[Branch, ...]:
    """Lay the right working out as a tree of the next cards."""
    branches = []
    for after in after_each_card(position):
        draw = Draw(leaves, position, position, after)
        value = after.hand[-1].value
        further = () if draw.is_bust else branches_of(after, leaves)
        branch = Branch(
            value=value,
            count=position.left[value],
            total=after.total,
            reward=draw.reward,
            deck=draw.deck,
            stand=draw.stand,
            hit=mean_of_best(further) if further else None,
            branches=further,
        )
        branches.append(branch)
    return tuple(branches)


def mean_of_best(branches: Sequence[Branch]) -> float:
    cards = sum(each.count for each in branches)
    return sum(each.count * each.best for each in branches) / cards
